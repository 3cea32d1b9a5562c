"""Where the dates stand in a line of any language. Nothing here parses one.

    by Ann on 3 May 2020, 9:15 (edited)

has one, "3 May 2020, 9:15": a day, and the time that follows it closely.
"""

import re
from collections.abc import Iterator

_WORD = r"[^\W\d_]"
_DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th|er|º|\.)?"
_YEAR = r"(?:(?:19|20)\d\d|['’]\d\d)"
# Beside a year any word will do for the month. Without one, only these beginnings are taken.
MONTH = (
    r"(?:jan|jän|gen|ene|fe[bv]|fév|m[aä]r|mrt|a[pbv]r|ma[iyjg]|mei|ju[nli]|giu|lug|au[g]|ago|aoû|se[pt]"
    r"|o[ckut]t|nov|d[eéi][czs]|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)"
    r"(?:uary?|ruary?|ch|il|[eyiz]|ust|[to]?[eo]?m?b(?:er|re)|vier|rier|s|n|llet|t|[а-я]+)?\.?"
)
_ANY_MONTH = rf"(?:{MONTH}|{_WORD}{{3,12}}\.?)"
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
    rf"{_DAY} ?[-–] ?{MONTH} {_DAY}, {_YEAR}",
    rf"{_ANY_MONTH}[ -]{_DAY},?[ -]{_YEAR}",
    rf"{_DAY}{_OF}[ /-]{MONTH}(?:,?[ /-]\d\d(?![:.h]\d))?",
    rf"{MONTH},? (?:{_YEAR}|{_DAY})",
    rf"{MONTH}-\d\d-\d\d",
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
WEEKDAY = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|\w{3,7}tag|mittwoch"
    r"|(?:lun|mar|mer|jeu|ven|sam|dim|mi[eé]|jue|vie|s[aá]b|dom|gio)(?:\w{0,3}(?:d[iìo]|es|to|che|ngo|ica))?"
    r"|пн|вт|ср|чт|пт|сб|вс"
)
_LATIN = "a-zà-ÿа-я"
_PART = re.compile(
    rf"(?<![\d{_LATIN}])(?<!\d[.,])(?:(?:{WEEKDAY})\.?,? (?:{_WORD}{{1,2}} )?)??"
    rf"(?:{'|'.join((*_CALENDAR, _CLOCK, *_RELATIVE))})(?![\d{_LATIN}])",
    re.IGNORECASE,
)
TIME = re.compile(rf"(?:(?:{WEEKDAY})\.?,? )?(?:(?:{_CLOCK})[ ,–-]*)+", re.IGNORECASE)
_ZONE = re.compile(r" (?:[A-Z]{1,3}[TC]|[+-][01]\d:?[03]0)\b")
# The search for a date is slow, and a date has a digit or one of a few words.
_MAY_BE_DATE = re.compile(rf"\d|ago|vor |il y a|hace |{_RELATIVE[-1]}", re.IGNORECASE)
# What may stand between a date and its time: ", ", " at ", "(土) ".
_MAX_JOINT = 7


def date_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each date starts and ends, with its time and zone."""
    parts = _PART.finditer(text) if _MAY_BE_DATE.search(text) else iter(())
    part = next(parts, None)
    while part:
        start, end = part.span()
        while (part := next(parts, None)) and part.start() - end <= _MAX_JOINT:
            end = part.end()
        zone = _ZONE.match(text, end)
        yield start, zone.end() if zone else end
