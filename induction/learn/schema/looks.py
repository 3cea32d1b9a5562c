"""How the values of each meaning look: a price has a currency, a GTIN a check digit, a name no full stop."""

import re
from collections.abc import Callable
from contextlib import suppress
from statistics import fmean

from induction.learn.columns.column import Column
from induction.learn.columns.types import KINDS, LINE_CHARS, SHORT_CHARS, date_span, is_url_escaped, kind_of
from induction.learn.rules.search import is_priced
from induction.learn.schema.meanings import Meaning, currency_in, unit_in
from induction.learn.shares import MOST
from induction.page.locales import is_currency_code
from induction.wrapper.formats import currency_mark
from induction.wrapper.profile import has_digit, is_figure
from induction.wrapper.values.availability import is_availability
from induction.wrapper.values.currencies import may_be_same
from induction.wrapper.values.measures import rival_units, unit_words

_DURATION = re.compile(
    r"P[\dDT]*\d[HM][\dMS]*|\d+:\d\d(?::\d\d)?"
    # One part of a line such as "PG - 95 min - Drama".
    r"|(?!\D+ [-|·•] |.* [-|·•](?: \D|$))"
    r".{0,8}\d ?(?:h(?:(?:ou)?rs?|eures?|oras?)?(?![a-z])|m\b|std|sec|min|мин|ч\b|分|時間|小时).{0,24}",
    re.IGNORECASE,
)
_EMPLOYMENT = re.compile(
    r"(?:full|part).?time|contract|permanent|temporary|intern|freelance|[vt]..[il]l?zeit|festanstellung|\bCD[DI]\b"
    r"|temps (?:plein|partiel)|completa|parcial|indefinido|полная|частичная|正社員|全职"
    r"|casual|seasonal|fixed.term|apprentice|employee|(?:vol|deel)tijd|tempo (?:pieno|integral)|determinato"
    r"|etat\b|[hd]eltid|契約社員|アルバイト|兼职",
    re.IGNORECASE,
)
_ISBN = re.compile(r"97[89]\d{10}|\d{9}[\dX]")
_POSTCODE = re.compile(r"\d{3,6}(?:[- ]\d{2,4})?|[A-Z\d]{2,4} ?[A-Z\d]{2,3}")
_FOR_MACHINES = re.compile(r"</?[a-z][a-z\d]*(?:>| \w+=| ?/>)|^(?=.*[a-f])[\da-f-]{24,}$")
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b", re.IGNORECASE)
_PICTURE = re.compile(rf"{_PICTURE_FILE.pattern}|image|img", re.IGNORECASE)


def _is_date(text: str) -> bool:
    return kind_of(text) == "date" or (len(text) <= SHORT_CHARS and date_span(text) is not None)


def _is_count(text: str) -> bool:
    is_short_figure = has_digit(text[:2]) and 2 * len(text) <= SHORT_CHARS
    return is_short_figure and kind_of(text) not in ("price", "date") and not text.endswith("%")


def _is_rating(text: str) -> bool:
    return kind_of(text) == "rating" or re.fullmatch(r"(?:\d|10)[.,]\d\d?|[1-5]", text) is not None


def _is_words(text: str) -> bool:
    return len(text) <= SHORT_CHARS and not (is_figure(text) or kind_of(text) or text.startswith("/"))


def _is_name(text: str) -> bool:
    return _is_words(text) and text.count(" ") < 7 and not (date_span(text) or text[0] in "@#")


def _is_code(text: str) -> bool:
    return 2 * len(text) <= SHORT_CHARS and text.count(" ") < 2 and (has_digit(text) or text.isupper())


def _is_gtin(text: str) -> bool:
    digits = text.replace("-", "")
    if not (digits.isascii() and digits.isdecimal() and len(digits) in (8, 12, 13, 14)):
        return False
    return sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(reversed(digits))) % 10 == 0


LOOKS: dict[str, Callable[[str], object]] = {
    "address": lambda text: has_digit(text) and " " in text and len(text) < LINE_CHARS and not kind_of(text),
    "availability": is_availability,
    "code": _is_code,
    "count": _is_count,
    "currency": is_currency_code,
    "date": _is_date,
    "duration": _DURATION.fullmatch,
    "email": lambda text: kind_of(text) == "email",
    "employment": lambda text: len(text) <= SHORT_CHARS and _EMPLOYMENT.search(text),
    "gtin": _is_gtin,
    "image": lambda text: " " not in text and _PICTURE.search(text),
    "isbn": lambda text: _ISBN.fullmatch(text.replace("-", "")),
    "line": lambda text: len(text) <= LINE_CHARS and kind_of(text) in ("", "year"),
    "link": lambda text: text.startswith(("http", "/")) and not _PICTURE_FILE.search(text),
    "name": _is_name,
    "phone": lambda text: kind_of(text) == "phone",
    "postcode": lambda text: has_digit(text) and _POSTCODE.fullmatch(text),
    "price": is_priced,
    "prose": lambda text: len(text) > SHORT_CHARS and kind_of(text) == "",
    "rating": _is_rating,
    "time": lambda text: kind_of(text) == "time",
    "website": lambda text: kind_of(text) == "website",
    "words": _is_words,
    "year": lambda text: kind_of(text) == "year",
}
# Most texts have one of the other looks, so those prove nothing.
_VAGUE = frozenset({"", "address", "code", "count", "line", "name", "postcode", "words"})


def is_for_machines(text: str) -> bool:
    """Whether it is markup, a hash or escaped for an address, which scripts keep under any name."""
    return _FOR_MACHINES.search(text) is not None or is_url_escaped(text)


def look_share(meaning: Meaning, column: Column) -> float:
    """The share of the column's values that look as the meaning's do; -1 if that is not known."""
    # The unit or currency of a bare number may stand elsewhere.
    is_measure = meaning.unit or meaning.look in ("duration", "price")
    if is_measure and {kind_of(text) for text in column.texts} == {"number"}:
        return MOST
    if meaning.look == "date" and {kind_of(text) for text in column.texts} == {"year"}:
        return MOST
    if meaning.unit:
        return fmean(len(text) <= SHORT_CHARS and has_unit(meaning, text) for text in column.texts)
    if column.is_link:
        is_picture = column.node.holder.tag in ("img", "video")
        return float(meaning.look == "image" if is_picture else meaning.look in ("link", "website"))
    if not meaning.look:
        return -1.0
    return fmean(bool(LOOKS[meaning.look](text)) for text in column.texts)


def is_in_another_unit(name: str, column: Column) -> bool:
    """Whether the name asks for a unit or a currency, and the values or their caption show only others."""
    unit, currency = unit_in(name), currency_in(name)
    if not (unit or currency):
        return False
    texts = [f"{column.cut.after}{text}{column.cut.before}" for text in column.texts]
    if unit:
        words = [word for text in texts for word in unit_words(text)]
        return bool(rival_units(words or column.caption.strip(":) ").replace("(", " ").split()[-1:], unit))
    marks = set()
    for text in texts:
        with suppress(ValueError):
            marks.add(currency_mark(text, ""))
    return any(marks) and not any(may_be_same(mark, currency) for mark in marks if mark)


def has_unit(meaning: Meaning, text: str) -> bool:
    return re.search(rf"\d ?(?:{meaning.unit})(?![^\W\d])", text, re.IGNORECASE) is not None


def has_typical_values(meaning: Meaning, column: Column) -> bool:
    """Whether most of its values are such as only that meaning has: "PG-13", "Thriller", "Reno, NV"."""
    if not meaning.typical or column.distinct < 2 or not column.is_shown:
        return False
    share = typical_share(meaning, column)
    # Where a value is counted to, one of another sort is a neighbour that has moved into its place.
    return share == 1 if column.position else share > MOST


def typical_share(meaning: Meaning, column: Column) -> float:
    typical = re.compile(meaning.typical, re.IGNORECASE | re.VERBOSE)
    return fmean(len(text) <= SHORT_CHARS and bool(typical.fullmatch(text)) for text in column.values)


def exact_share(meaning: Meaning, column: Column) -> float:
    """The share of its values that are just such a price or date, with no other words."""
    return fmean(kind_of(text) == meaning.look for text in column.texts) if meaning.look in KINDS else -1.0


def is_firm(meaning: Meaning) -> bool:
    """Whether its look says what sort of value it is, as that of a date or a count does."""
    return bool(meaning.unit) or meaning.look not in ("", "line", "name", "prose", "words")


def is_telling(meaning: Meaning) -> bool:
    """Whether few other values look like it. A deadline looks like any date."""
    return (bool(meaning.unit) or meaning.look not in _VAGUE) and (meaning.usual or not meaning.kind_of)
