"""What a text looks like, in any language: a date, a price, a telephone number. Nothing here parses one.

kind_of("£12.50") is "price"
date_span("by Ann on 3 May 2020, 9:15") covers "3 May 2020, 9:15"
"""

import re
from functools import lru_cache

from induction.page.hints import REMEMBERED_NAMES
from induction.wrapper.profile import is_figure
from induction.wrapper.values.prices import FIGURE, PRICE

_WORD = r"[^\W\d_]"
_DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th|er|º|\.)?"
_YEAR = r"(?:(?:19|20)\d\d|['’]\d\d)"
# Beside a year any word will do for the month. Without one, only these beginnings are taken.
_MONTH = (
    r"(?:jan|jän|gen|ene|fe[bv]|fév|m[aä]r|mrt|a[pbv]r|ma[iyjg]|mei|ju[nli]|giu|lug|au[g]|ago|aoû|se[pt]"
    r"|o[ckut]t|nov|d[eéi][czs]|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)"
    r"(?:uary?|ruary?|ch|il|[eyiz]|ust|[to]?[eo]?m?b(?:er|re)|vier|rier|s|n|llet|t|[а-я]+)?\.?"
)
_ANY_MONTH = rf"(?:{_MONTH}|{_WORD}{{3,12}}\.?)"
_OF = r"(?: de| of)?"
_CALENDAR = (
    r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?",
    r"\d\d?[./-]\d\d?\.?(?=,? \d\d?:\d\d)",
    r"\d{4}(?:[./-] ?\d\d?){2}\.?",
    r"\d\d?([./-])\d\d?\1(?:\d{4}|\d\d)",
    r"\d\d?\. \d\d?\. \d{4}",
    r"(?:\d{2,4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]",
    r"\d{4} ?[年년] ?\d\d? ?[月월]",
    rf"(?:19|20)\d\d(?:\.| m\.) {_ANY_MONTH} {_DAY}",
    rf"{_DAY}{_OF}[ /-]{_ANY_MONTH}{_OF},?[ /-]{_YEAR}",
    # A run of days, whose last is no year.
    rf"{_DAY} ?[-–] ?{_MONTH} {_DAY}, {_YEAR}",
    rf"{_ANY_MONTH}[ -]{_DAY},?[ -]{_YEAR}",
    rf"{_DAY}{_OF}[ /-]{_MONTH}(?:,?[ /-]\d\d(?![:.h]\d))?",
    rf"{_MONTH},? (?:{_YEAR}|{_DAY})",
    rf"{_MONTH}-\d\d-\d\d",
)
_CLOCK = r"(?<=\d{4} )\d\d?\.\d\d|\d\d?[:h]\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?|\d\d? ?[ap]m"
_AMOUNT = rf"(?:\d+ ?|an? |one |eine[mr] |une?a? ){_WORD}+\.?"
_RELATIVE = (
    rf"(?:{_AMOUNT},? )+(?:ago|назад|тому|temu|geleden|fa|sedan|siden|sitten|önce|atrás|lalu|trước)",
    rf"(?:vor|il y a|hace|há|před|pred|prije|för|acum|πριν|منذ|قبل|לפני) {_AMOUNT}(?:,? \d+ {_WORD}{{3,}})?",
    rf"\d+ ?{_WORD}{{1,3}} ?[前전]",
    r"\d+ (?:perce|órája|napja|hete|hónapja|éve)",
    r"today|yesterday|just now|heute|gestern|aujourd['’]hui|hier(?=,| à)|hoy|ayer|oggi|ieri|hoje|ontem"
    r"|vandaag|gisteren|dzisiaj|wczoraj|сегодня|вчера|bugün|dün|今天|昨天|前天|今日|昨日|오늘|어제",
)
_WEEKDAY = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|\w{3,7}tag|mittwoch"
    r"|(?:lun|mar|mer|jeu|ven|sam|dim|mi[eé]|jue|vie|s[aá]b|dom|gio)(?:\w{0,3}(?:d[iìo]|es|to|che|ngo|ica))?"
    r"|пн|вт|ср|чт|пт|сб|вс"
)
_LATIN = "a-zà-ÿа-я"
_PART = re.compile(
    rf"(?<![\d{_LATIN}])(?<!\d[.,])(?:(?:{_WEEKDAY})\.?,? (?:{_WORD}{{1,2}} )?)??"
    rf"(?:{'|'.join((*_CALENDAR, _CLOCK, *_RELATIVE))})(?![\d{_LATIN}])",
    re.IGNORECASE,
)
_MONTH_OR_WEEKDAY = re.compile(rf"\b(?:{_MONTH}|{_WEEKDAY})(?!\w)", re.IGNORECASE)
_MONTH_AND_YEAR = re.compile(r"[01]?\d[/.-](?:19|20)\d\d|(?:19|20)\d\d[/.-][01]\d")
_YEAR_OR_FULL_DATE = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d")
_AGE = re.compile(r"\d\d?(?:[hdwy]|mo)")
_LONG_WORD = re.compile(rf"{_WORD}{{4}}")
_ZONE = re.compile(r" (?:[A-Z]{1,3}[TC]|[+-][01]\d:?[03]0)\b")
# The search for a date is slow, and a date has a digit or one of a few words.
_MAY_BE_DATE = re.compile(rf"\d|ago|vor |il y a|hace |{_RELATIVE[-1]}", re.IGNORECASE)
EDITED = re.compile(
    r"edit(?!ion|or)|édit|modif|updat|bearbeit|geändert|bewerkt|edytow|редакт|изменен|编辑|編集|更新|수정",
    re.IGNORECASE,
)
# What may stand between a date and its time: ", ", " at ", "(土) ".
_MAX_JOINT = 7
LINE_CHARS = 200
"""A longer text is prose: no value is cut from it."""
SHORT_CHARS = 60
"""A caption, a name, or a text that is there to give a date, is no longer than this."""

_TIME = re.compile(rf"(?:(?:{_WEEKDAY})\.?,? )?(?:(?:{_CLOCK})[ ,–-]*)+", re.IGNORECASE)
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
        return "time" if _TIME.fullmatch(text) else "date"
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
    if len(text) > LINE_CHARS or not _MAY_BE_DATE.search(text) or not (first := _PART.search(text)):
        return None
    end = first.end()
    for part in _PART.finditer(text, end):
        if part.start() - end > _MAX_JOINT:
            break
        end = part.end()
    zone = _ZONE.match(text, end)
    return first.start(), zone.end() if zone else end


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
    return span is not None and _TIME.fullmatch(text, *span) is not None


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
    return "%20" in text and " " not in text and "/" not in text


def is_placeholder(text: str) -> bool:
    """Whether the text is one of the usual ways to say that there is no value."""
    return _PLACEHOLDER.fullmatch(text) is not None


@lru_cache(maxsize=REMEMBERED_NAMES)
def may_be_caption(text: str) -> bool:
    if len(text) > SHORT_CHARS or text[0].isdigit() or not any(map(str.isalpha, text)):
        return False
    return not (is_placeholder(text) or kind_of(text) or PRICE.search(text))
