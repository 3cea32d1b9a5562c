"""Reading a date, with every part taken from the text and none from today.

`Fri, 3rd of May 2019 at 4:05 pm ET` loses its clock and zone, and the rest becomes a shape, in which
`n` is a number of one or two digits, `Y` one of four, and `M` a month's name:

    Fri, 3rd of May 2019 at pm    ->    n M Y, on a Friday, after noon

Only a few shapes are dates. So a range, a season, a missing year or an unknown word is refused with no
rule of its own.
"""

import re
from datetime import date, datetime, time, timedelta, timezone
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from induction.page.locales import DateOrder, language_of
from induction.wrapper.values import zones
from induction.wrapper.values.date_words import Word, cldr_words_of, fold, words_of
from induction.wrapper.values.text import plain

_CLOCK = re.compile(
    r"""(?P<iso>(?<=\d)T)? (?<!\d)(?<!\d:) (?P<hour>\d\d?)
    (?: (?::|h|[ ]h[ ]) (?P<minute>\d\d) (?::(?P<second>\d\d) (?:[.,](?P<part>\d+))?)?  # 16:05:30, 16h05
      | (?=[ ]?(?i:[ap]\.?[ ]?m|uhr|h)\b)                                                # 4 pm
    )(?!:?\d)""",
    re.VERBOSE,
)
_CJK_CLOCK = re.compile(r"(\d\d?)[時时点點시](?: ?(\d\d?)[分분](?: ?(\d\d?)[秒초])?)?")
# "10.30" is a time only after a year, and "12.05.20" is a date.
_DOTTED_CLOCK = re.compile(r"(\d{4}\D* \d\d?)\.(\d\d)(?:\.(\d\d))?(?![-/.]?\d)")
_NOON = re.compile(r"\b(?:12(?::00)? ?)?noon\b", re.IGNORECASE)
_OFFSET = re.compile(
    r"(?P<lead> ?(?:[AaPp][Mm] )?)(?P<utc>\(?(?:GMT|UTC) ?)?"
    r"(?P<sign>[-+−])(?P<hours>\d\d?)(?P<colon>:?)(?P<minutes>\d\d)?(?!\d)"
)
_ZONE_NAME = re.compile(rf"(?<![^\W\d])(?:{'|'.join(zones.NAMES)}|utc|gmt)\b")
_LAST_ZONE_NAME = re.compile(f"{_ZONE_NAME.pattern}$")
_CAPTION = re.compile(r"^[^\d:]*on: ")
_RAISED = re.compile("[⁰¹²³⁴-⁹]+")
_CJK_DATE = re.compile(r"(?<!\d)(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号號])?")
_MARKS = " -/.,;:'@|()[]·•»、،"
_NUMERIC = re.compile(r"[nY]([-/.]) ?n\1 ?[nY]\.?|Y n n|n n Y")
_MONTH_AND_YEAR = re.compile(r"Y[-/.] ?n\.?|n[-/.] ?Y\.?")
_SHORT_YEAR = re.compile(r"n([-/]|\.? )M[-/ ]n|.*'n")
_LONGEST = 200
_MAX_READINGS = 64
# Years outside these belong to other calendars: 1399/02/24 is Persian, and 5780 Hebrew.
_FIRST_NUMERIC_YEAR, _LAST_YEAR = 1500, 2200
_BUDDHIST_YEARS, _BUDDHIST_ERA = range(2484, 2700), 543
# Years in which a language's pages are likelier to mean their own calendar.
_OTHER_YEARS = dict.fromkeys(("fa", "ps", "ar", "ur"), range(1500)) | {"ne": range(2035, _LAST_YEAR)}
_NO_DATE = "not a date with a year"


class UnsureError(ValueError):
    """The text is a date in the order that was tried, but which one is in doubt."""


class _Token(NamedTuple):
    shape: str
    values: tuple[int, ...] = ()


def read_date(text: str, order: DateOrder, languages: tuple[str, ...], tag: str) -> str:
    """ISO 8601, as precise as the text: a year, a month, a day or a time."""
    if len(text) > _LONGEST:
        raise ValueError(_NO_DATE)
    text = _CAPTION.sub("", _RAISED.sub(" ", plain(text)))
    text, clock, zone = _take_clock(text)
    text = fold(_CJK_DATE.sub(lambda found: f" {'.'.join(filter(None, found.groups()))} ", text))
    found, reasons = set(), []
    for language in languages:
        for tokens in _readings(text, language, tag):
            try:
                found.add(_iso(tokens, clock, zone, order, language, tag))
            except UnsureError:
                raise
            except ValueError as reason:
                reasons.append(str(reason))
    if len(found) > 1:
        raise UnsureError(f"it may be {' or '.join(sorted(found))}")
    if not found:
        raise ValueError(next((reason for reason in reasons if reason != _NO_DATE), _NO_DATE))
    return found.pop()


def _take_clock(text: str) -> tuple[str, time | None, timedelta | str | None]:
    """The text without them, the time as it is shown, and the zone's offset or name."""
    text = _CJK_CLOCK.sub(lambda found: " {}:{:0>2}:{:0>2} ".format(*found.groups("")), text)
    text = _DOTTED_CLOCK.sub(lambda found: ":".join(filter(None, found.groups())), _NOON.sub("12:00", text))
    clock = _CLOCK.search(text)
    if clock is None:
        return _LAST_ZONE_NAME.sub("", text), None, None
    microsecond = int((clock["part"] or "")[:6].ljust(6, "0"))
    shown = time(int(clock["hour"]), int(clock["minute"] or 0), int(clock["second"] or 0), microsecond)
    before, after = text[: clock.start()], text[clock.end() :]
    zone: timedelta | str | None = None
    if offset := _OFFSET.match(after):
        zone = _offset(offset, is_technical=bool(offset["utc"] or clock["iso"] or clock["second"]))
        after = f"{offset['lead']} {after[offset.end() :]}"
    if name := _ZONE_NAME.search(after):
        zone = name[0].upper() if zone is None else zone
        after = after[: name.start()] + after[name.end() :]
    return f"{before} @ {after}", shown, zone


def _offset(found: re.Match[str], *, is_technical: bool) -> timedelta:
    """In plain writing, "10:00-11:00" is a range, and "10:00 +1" the next day."""
    may_be_range = found["sign"] != "+" and (found["colon"] or not found["lead"])
    if not is_technical and (may_be_range or not found["minutes"]):
        raise ValueError("it may be a range of times")
    offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    if offset > timedelta(hours=14 if found["sign"] == "+" else 12):
        raise ValueError("no time zone has that offset")
    return offset if found["sign"] == "+" else -offset


def _readings(text: str, language: str, tag: str) -> list[tuple[_Token, ...]]:
    """The text's tokens, once for each choice of its words' meanings; none if a word is unknown."""
    words, pattern = _vocabulary(language, tag if language_of(tag) == language_of(language) else "")
    choices: list[list[_Token]] = []
    count = 1
    for word, digits, other in pattern.findall(text):
        if word:
            choices.append([_Token(*meaning) for meaning in words[word]])
            count *= len(words[word])
        elif digits:
            choices.append(
                [_Token({1: "n", 2: "n", 4: "Y"}.get(len(digits), "?"), (int(digits), len(digits)))]
            )
        elif other in _MARKS:
            choices.append([_Token(other)])
        else:
            return []
    return list(product(*choices)) if count <= _MAX_READINGS else []


@lru_cache(maxsize=256)
def _vocabulary(language: str, tag: str) -> tuple[dict[str, frozenset[Word]], re.Pattern[str]]:
    words = cldr_words_of(tag) | words_of(language)
    for word, meanings in cldr_words_of(tag).items():
        words[word] |= {meaning for meaning in meanings if meaning.kind != "P"}
    patterns = []
    for word in sorted(words, key=len, reverse=True):
        # Only scripts with no spaces between words let one word run into the next.
        end = r"(?!\d)" if word[-1].isdigit() else "" if word[-1] >= "ก" else r"(?![^\W\d])"
        patterns.append(re.escape(word) + end)
    return words, re.compile(rf"({'|'.join(patterns)})|(\d+)|(.)")


def _iso(
    tokens: tuple[_Token, ...],
    clock: time | None,
    zone: timedelta | str | None,
    order: DateOrder,
    language: str,
    tag: str,
) -> str:
    year, month, day = _year_month_day(tokens, order, tag if language == "en" else language, tag)
    weekdays = {token.values[0] for token in tokens if token.shape == "W"}
    periods = [token.values for token in tokens if token.shape == "P"]
    if (day is None and (clock or weekdays)) or len(periods) > (clock is not None):
        raise ValueError(_NO_DATE)
    if month is None:
        return f"{year:04}"
    if day is None:
        return date(year, month, 1).isoformat()[:7]
    found = date(year, month, day)
    if weekdays - {found.weekday()}:
        raise ValueError("the weekday is not the date's")
    if clock is None:
        return found.isoformat()
    moment = datetime.combine(found, _on_24_hours(clock, periods[0]) if periods else clock)
    if zone is None:
        return moment.isoformat()
    offset = zones.offset_of(zone, moment, tag) if isinstance(zone, str) else zone
    return moment.replace(tzinfo=timezone(offset)).isoformat()


def _on_24_hours(clock: time, hours: tuple[int, ...]) -> time:
    for hour in (clock.hour,) if clock.hour > 12 else (clock.hour % 12, clock.hour % 12 + 12):
        if hour in hours:
            return clock.replace(hour=hour)
    raise ValueError("the time is not in that part of the day")


def _year_month_day(
    tokens: tuple[_Token, ...], order: DateOrder, language: str, tag: str
) -> tuple[int, int | None, int | None]:
    parts = [token for token in tokens if token.shape in "nYM?"]
    roles = _roles(tokens, "".join(part.shape for part in parts), order)
    shown = dict(zip(roles, parts, strict=True))
    year, digits = shown["Y"].values
    month = shown["M"].values[0] if "M" in shown else None
    day = shown["D"].values[0] if "D" in shown else None
    is_numeric = month is not None and shown["M"].shape == "n"
    try:
        date(2000, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        raise ValueError(f"not a date in the order {order}" if is_numeric and day else _NO_DATE) from None
    is_dotted = any(token.shape == "." for token in tokens)
    if is_numeric and roles == "YM" and month == (year + 1) % 100 and not is_dotted:
        raise ValueError("it may be a season")
    if digits < 4:
        return _with_century(year, digits, language, tag), month, day
    if language_of(language) == "th" and year in _BUDDHIST_YEARS:
        return year - _BUDDHIST_ERA, month, day
    first_year = _FIRST_NUMERIC_YEAR if is_numeric else 1
    is_local = any(year in _OTHER_YEARS.get(language_of(name), ()) for name in (language, tag))
    if is_local or not first_year <= year < _LAST_YEAR:
        raise ValueError("the year may be of another calendar")
    return year, month, day


def _roles(tokens: tuple[_Token, ...], parts: str, order: DateOrder) -> str:
    """Which of year, month and day each part is, such as `MDY` for the parts `MnY`."""
    shape = "".join(token.shape for token in tokens)
    if "Y-" in shape and shape.rstrip().endswith("-"):
        raise ValueError(_NO_DATE)
    core = re.sub("^[^nYM']*|[^nYM]*$", "", shape)
    if parts in ("Y", "MY", "YM", "nMY", "MnY", "YMn", "YnM"):
        return parts.replace("n", "D")
    if parts in ("Yn", "nY") and _MONTH_AND_YEAR.fullmatch(core):
        return parts.replace("n", "M")
    if _NUMERIC.fullmatch(core):
        if parts == "Ynn":
            return "YMD"
        if parts == "nnn" or (parts == "nnY" and order != "YMD"):
            return order
        raise ValueError(f"not a date in the order {order}")
    if parts in ("Mn", "nMn", "Mnn") and _SHORT_YEAR.fullmatch(core):
        if order == "YMD" and "'" not in core:
            raise ValueError(f"not a date in the order {order}")
        return parts[:-1].replace("n", "D") + "Y"
    raise ValueError(_NO_DATE)


def _with_century(year: int, digits: int, language: str, tag: str) -> int:
    if digits < 2:
        raise ValueError(_NO_DATE)
    has_own_era = {language_of(language), language_of(tag)} & {"th", "fa", "ps", "ne"} or tag.endswith("-tw")
    if 30 <= year < 70 or has_own_era:
        raise UnsureError("the year has two digits, and its century is in doubt")
    return year + (2000 if year < 30 else 1900)
