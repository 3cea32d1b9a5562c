"""What a text looks like, in any language: a date, a price, a telephone number, an address on the web."""

import re

from induction.learn.dates import full_date_span
from induction.page.paths import literal
from induction.page.tokens import text_size
from induction.wrapper.profile import has_digit, is_figure

BY = r"\b(?:by|von|par|por|door|przez|av|от)\b"
"""The word before an author's name."""

# A date line may add a weekday, a time and a zone.
_MAX_DATE_SIZE = 60
CURRENCIES = frozenset("$€£¥₹₽￥")
_NAMED_CURRENCY = re.compile(r"\d ?(?:[円元]|zł|руб)")
_RATING = re.compile(r"\d[.,]?\d* ?(?:out of |/ ?)(?:5|10)\b(?!/)|[★☆]+$")
# A range of prices, or a telephone number with its country.
_MAX_FIGURE_CHARS = 25
_DIGIT = re.compile("[0-9]")
_PHONE = re.compile(r"\+[\d ()./-]{9,}|\(\d{2,4}\) ?\d[\d -]{6,}|\d{3}[/.-]\d{3}[.-]\d{4}")
_WEBSITE = re.compile(r"(?:https?://|www\.)\S+")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]+")


def is_date(text: str) -> bool:
    return text_size(text) <= _MAX_DATE_SIZE and full_date_span(text) is not None


def kind_of(text: str) -> str:
    """A name for a column of such texts; empty if the text says nothing of itself."""
    kinds = {
        "website": _WEBSITE.fullmatch(text),
        "email": _EMAIL.fullmatch(text),
        "date": is_date(text),
        "price": is_figure(text) and (not CURRENCIES.isdisjoint(text) or _NAMED_CURRENCY.search(text)),
        "rating": _RATING.match(text),
        "phone": _PHONE.fullmatch(text),
    }
    return next((kind for kind, applies in kinds.items() if applies), "")


def looks_test(text: str) -> str:
    """An XPath test by which a price or a telephone number is told from its nameless siblings."""
    if len(text) > _MAX_FIGURE_CHARS or not has_digit(text):
        return ""
    if _PHONE.fullmatch(text):
        return f'translate(normalize-space(), "012345678", "999999999")={literal(_DIGIT.sub("9", text))}'
    sign = next(filter(CURRENCIES.__contains__, text), "")
    return f"contains(., {literal(sign)})" if sign and is_figure(text) else ""
