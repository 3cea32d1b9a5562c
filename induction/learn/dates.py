"""Spotting a date or time in a line of text, by its shape, in any language. Nothing here parses one."""

import re
from functools import lru_cache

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
    rf"{_ANY_MONTH}[ -]{_DAY},?[ -]{_YEAR}",
    rf"{_DAY}{_OF}[ /-]{_MONTH}(?:,?[ /-]\d\d(?![:.h]\d))?",
    rf"{_MONTH},? (?:{_YEAR}|{_DAY})",
)
_CLOCK = r"(?<=\d{4} )\d\d?\.\d\d|\d\d?[:h]\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?|\d\d? ?[ap]m"
_AMOUNT = rf"(?:\d+ ?|an? |one |eine[mr] |une?a? ){_WORD}+\.?"
_RELATIVE = (
    rf"(?:{_AMOUNT},? )+(?:ago|назад|тому|temu|geleden|fa|sedan|siden|sitten|önce|atrás|lalu|trước)",
    rf"(?:vor|il y a|hace|há|před|pred|prije|för|acum|πριν|منذ|قبل|לפני) {_AMOUNT}",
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
_SHORT_DATE = r"(?<![\d.])\d\d?([-/.])\d\d?\1\d\d(?!\d|\.\d)"
_HAS_YEAR = re.compile(rf"(?:19|20)\d\d|{_SHORT_DATE}")
_DAY_AND_YEAR = re.compile(rf"\d\D+(?:19|20)\d\d|(?:19|20)\d\d\D+\d|{_SHORT_DATE}")
_ZONE = re.compile(r" [A-Z]{1,3}[TC]\b")
EDITED = re.compile(
    r"edit|édit|modif|bearbeit|geändert|bewerkt|edytow|редакт|изменен|编辑|編集|수정", re.IGNORECASE
)
# What may stand between a date and its time: ", ", " at ", "(土) ".
_MAX_JOINT = 7
# A longer line is prose that mentions a date.
MAX_DATELINE = 200
# A date in a text as short as this is what the text is about.
DATELINE_CHARS = 70


@lru_cache(maxsize=4096)
def date_span(text: str) -> tuple[int, int] | None:
    """Where the first date in a short line starts and ends, with its time."""
    if len(text) > MAX_DATELINE or not (first := _PART.search(text)):
        return None
    end = first.end()
    for part in _PART.finditer(text, end):
        if part.start() - end > _MAX_JOINT:
            break
        end = part.end()
    return first.start(), end


def full_date_span(text: str) -> tuple[int, int] | None:
    """`date_span` for a date that has its day and its year, and with the time zone that follows it."""
    if not _HAS_YEAR.search(text) or not (span := date_span(text)):
        return None
    start, end = span
    if not _DAY_AND_YEAR.search(text, start, end):
        return None
    return start, zone.end() if (zone := _ZONE.match(text, end)) else end


def is_dateline(text: str) -> bool:
    """Whether the text is there to give a date, unlike a sentence that has "today" in it."""
    if len(text) > DATELINE_CHARS or not (span := date_span(text)):
        return False
    return any(map(str.isdigit, text[span[0] : span[1]])) or span[1] - span[0] > len(text) / 3


def is_edit_note(text: str) -> bool:
    return bool(EDITED.search(text) and date_span(text))
