"""What a text looks like, in any language: a date, a price, a telephone number, an address on the web."""

import re

from induction.page.tokens import text_size
from induction.wrapper.profile import is_figure

DATE = re.compile(
    r"(?:(?<!\d)(?:19|20)\d\d ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?[日일]?"
    r"|(?<![\d.])\d\d?([-/.])\d\d?\1(?:19|20)?\d\d(?!\d|\.\d)"
    r"|\b\d\d?(?:\.|st|nd|rd|th)?[ -](?:de |of )?[^\W\d]{3,}\.?,?[ -](?:de )?(?:19|20)\d\d\b"
    r"|\b(?:[^\W\d]{3,}\.?|\d\d?月) \d\d?(?:st|nd|rd|th)?,? (?:19|20)\d\d\b)"
    r"(?:\W{0,3}(?:\w{1,2}\W{1,3}|T)?\d\d?:\d\d(?::\d\d[\d.:Z+-]*)?"
    r"(?: ?(?i:[ap]\.?m)\b\.?)?(?: [A-Z]{1,3}[TC]\b)?)?"
)
"""A date with its year, and the time that follows it."""

# A date line may add a weekday, a time and a zone.
_MAX_DATE_SIZE = 60
_CURRENCIES = frozenset("$€£¥₹")
_PHONE = re.compile(r"\+[\d ()./-]{9,}|\(\d{2,4}\) ?\d[\d -]{6,}|\d{3}[/.-]\d{3}[.-]\d{4}")
_WEBSITE = re.compile(r"(?:https?://|www\.)\S+")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]+")


def is_date(text: str) -> bool:
    return text_size(text) <= _MAX_DATE_SIZE and DATE.search(text) is not None


def kind_of(text: str) -> str:
    """A name for a column of such texts; empty if the text says nothing of itself."""
    kinds = {
        "website": _WEBSITE.fullmatch(text),
        "email": _EMAIL.fullmatch(text),
        "date": is_date(text),
        "price": is_figure(text) and not _CURRENCIES.isdisjoint(text),
        "phone": _PHONE.fullmatch(text),
    }
    return next((kind for kind, applies in kinds.items() if applies), "")
