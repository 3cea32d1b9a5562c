"""What a text looks like, in any language: a date, a price, a telephone number. Nothing here parses one.

kind_of("£12.50") is "price"
date_span("by Ann on 3 May 2020, 9:15") covers "3 May 2020, 9:15"
"""

import re
from functools import lru_cache

from induction.page.hints import REMEMBERED_NAMES
from induction.wrapper.profile import is_figure
from induction.wrapper.values.date_spans import MONTH, TIME, WEEKDAY, date_spans
from induction.wrapper.values.prices import FIGURE, PRICE

_MONTH_OR_WEEKDAY = re.compile(rf"\b(?:{MONTH}|{WEEKDAY})(?!\w)", re.IGNORECASE)
_MONTH_AND_YEAR = re.compile(r"[01]?\d[/.-](?:19|20)\d\d|(?:19|20)\d\d[/.-][01]\d")
_YEAR_OR_FULL_DATE = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d")
_AGE = re.compile(r"\d\d?(?:[hdwy]|mo)")
_LONG_WORD = re.compile(r"[^\W\d_]{4}")
EDITED = re.compile(
    r"edit(?!ion|or)|édit|modif|updat|bearbeit|geändert|bewerkt|edytow|редакт|изменен|编辑|編集|更新|수정",
    re.IGNORECASE,
)
LINE_CHARS = 200
"""A longer text is prose: no value is cut from it."""
SHORT_CHARS = 60
"""A caption, a name, or a text that is there to give a date, is no longer than this."""

_KINDS = {
    "website": re.compile(r"(?:https?://|www\.)\S+"),
    "email": re.compile(r"[\w.+-]+@[\w-]+\.[\w.]+"),
    "price": re.compile(rf"(?:{PRICE.pattern})(?: ?[-–] ?(?:{PRICE.pattern}|{FIGURE}))?(?: ?\*)?"),
    "rating": re.compile(r"\d[.,]?\d* ?(?:out of |/ ?)(?:5|10)\b(?!/)\D*|[★☆]+"),
    "phone": re.compile(
        r"\+[\d ()./-]{9,}|\(\d{2,5}\) ?\d[\d -]{5,}|(?:1-)?\d{3}[/.-]\d{3}[.-]\d{4}"
        # Most countries dial a 0 before the area code.
        r"|(?=(?:\D*\d){9,12}$)0[1-9]\d{0,3}(?:(?: ?/ ?|[ .-])\d{2,8}){1,4}"
    ),
    "year": re.compile(r"(?:19|20)\d\d"),
    "number": re.compile(rf"[#(+-]?{FIGURE}[%)]?"),
}
KINDS = (*_KINDS, "date", "time")
_PLACEHOLDER = re.compile(
    r"[-–—?.…\s]+|n/?a|n\.a\.|null|tb[adc]|unknown|unspecified"
    r"|not (?:available|disclosed|specified|stated|provided|given|known|applicable)"
    r"|keine angaben?|unbekannt|non renseignée?|не указан[ао]?|k\. ?a\.|n\. ?v\.|n/d|н/д|\? .*",
    re.IGNORECASE,
)


@lru_cache(maxsize=REMEMBERED_NAMES)
def kind_of(text: str) -> str:
    """One of `KINDS` if the whole text is such a value, else empty."""
    if len(text) > SHORT_CHARS and not text.startswith("http"):
        return ""
    if is_date(text):
        return "time" if TIME.fullmatch(text) else "date"
    for kind, pattern in _KINDS.items():
        if pattern.fullmatch(text):
            return kind
    return ""


def look_of(text: str) -> str:
    """Coarser than the kind: a price, a date, another figure, or words."""
    kind = kind_of(text)
    if kind in ("price", "date"):
        return kind
    return "figure" if is_figure(text) and not _LONG_WORD.search(text) else "words"


def is_in_words(text: str) -> bool:
    """Whether its form is free, as that of "V6, 3.5 litre" is, for all its digits."""
    return look_of(text) == "words"


@lru_cache(maxsize=REMEMBERED_NAMES)
def date_span(text: str) -> tuple[int, int] | None:
    """Where the first date in a short line starts and ends, with its time and zone."""
    return next(date_spans(text), None) if len(text) <= LINE_CHARS else None


def calendar_words(text: str) -> list[str]:
    """The month and the weekday in a line's date, which a sample from one day has on every page."""
    span = date_span(text)
    return [word.rstrip(".") for word in _MONTH_OR_WEEKDAY.findall(text, *span)] if span else []


def is_calendar_word(text: str) -> bool:
    return _MONTH_OR_WEEKDAY.fullmatch(text) is not None


def is_date(text: str) -> bool:
    """Whether two thirds of the text are a date."""
    span = date_span(text)
    if span is None:
        return _MONTH_AND_YEAR.fullmatch(text) is not None
    return 3 * (span[1] - span[0]) >= 2 * len(text)


def has_only_time(text: str) -> bool:
    """Whether it gives a time of day, and no day."""
    span = date_span(text)
    return span is not None and TIME.fullmatch(text, *span) is not None


def has_year(date: str) -> bool:
    return _YEAR_OR_FULL_DATE.search(date) is not None


def is_dateline(text: str) -> bool:
    """Whether the text is there to give a date, unlike a sentence that has "today" in it."""
    if len(text) > SHORT_CHARS or not (span := date_span(text)):
        return _AGE.fullmatch(text) is not None
    return any(map(str.isdigit, text[span[0] : span[1]])) or span[1] - span[0] > len(text) / 3


def is_edit_note(text: str) -> bool:
    return bool(EDITED.search(text) and date_span(text))


def is_url_escaped(text: str) -> bool:
    """Whether it is a copy of some text for use in an address, as "Tin%20lantern" is."""
    return ("%20" in text or "%2F" in text) and " " not in text and "/" not in text


def is_placeholder(text: str) -> bool:
    """Whether the text is one of the usual ways to say that there is no value."""
    return _PLACEHOLDER.fullmatch(text) is not None


@lru_cache(maxsize=REMEMBERED_NAMES)
def may_be_caption(text: str) -> bool:
    if len(text) > SHORT_CHARS or text[:1].isdigit() or not any(map(str.isalpha, text)):
        return False
    return not (is_placeholder(text) or kind_of(text) or PRICE.search(text))


def has_content(text: str) -> bool:
    """Whether the text is more than punctuation. `€€` and `★★` are values."""
    return bool(text.strip(" :：,;.|·•▪/\\-–—()[]{}<>«»›*\"'\u200b\u200e\u200f"))


def is_filler(text: str) -> bool:
    """Whether it only leads from a caption to its value, or opens a note on it."""
    return text in ("?", "ⓘ") or not has_content(text)
