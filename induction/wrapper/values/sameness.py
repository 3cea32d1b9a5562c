"""Whether two texts state the same value, however each is written.

"£12.50" is 12.5, and "3 May 2020" is 2020-05-03. No locale is known here, so a text has several keys.
"""

import re
from functools import lru_cache

from induction.page.tokens import fold, tokens
from induction.wrapper.values.availability import is_availability, read_availability
from induction.wrapper.values.date_words import MONTHS

_NUMBER = re.compile(r"\d+(?:[.,'’]\d+| \d{3}(?!\d))*")
_IDLE_DECIMALS = re.compile(r"[.,]0{1,2}$|(?<=[.,]\d)0$|(?<=[.,]\d\d)0{2,}$|[.,]0{4,}$")
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?!\d)|(?<=\d\.\d\d\.)(?:19|20)\d\d(?!\d)")
_ISO_DAY = re.compile(r"(\d{4})-\d\d-(\d\d)(?!\d)")
_SMALL_NUMBER = re.compile(r"(?<![\d:])\d\d?(?![\d:])")
_DECLARED_STOCK = re.compile(r"(?:^|/)(?:InStock|OutOfStock|SoldOut|LimitedAvailability|PreOrder|BackOrder)$")
# A longer text is prose that happens to hold a number.
_FIGURE_CHARS = 40
_KEY_CHARS = 60
_LONGEST_MONTH = 31


@lru_cache(maxsize=4096)
def keys_of(text: str) -> list[str]:
    """The forms by which another spelling may be recognised, the likeliest first."""
    text = fold(text)
    # "€€" and "★★★" have no words, and are not one value for that.
    plain = "".join(tokens(text[: 2 * _KEY_CHARS]) or text.split())[:_KEY_CHARS]
    if len(text) > _FIGURE_CHARS:
        return [plain]
    if iso := _ISO_DAY.match(text):
        return [f"{iso[1]} {int(iso[2])}"]
    year, days = _YEAR.search(text), _days_in(text)
    if year and days:
        keys = [f"{year[0]} {day}" for day in days]
        # "06/2010" is "June 2010".
        if len(days) == 1 and days[0] <= len(MONTHS) and plain.isdecimal():
            keys.append(f"{MONTHS[days[0] - 1]}{year[0]}")
        return keys
    numbers = _NUMBER.findall(text)
    is_amount = len(numbers) == 1 and len(text) <= 3 * len(numbers[0]) + 3
    if is_amount and year and any(map(str.isalpha, text)):
        # "June 2010" is likelier than 2010 of something.
        return [plain, _digits(numbers[0])]
    return [_digits(numbers[0])] if is_amount else [plain]


def contradicts(shown: str, declared: str) -> bool:
    """Whether the two cannot be one value. A shortened name, or a day in another zone, can."""
    if shown == declared:
        return False
    if is_stock_pair(shown, declared):
        return {read_availability(shown), read_availability(declared)} == {"in_stock", "out_of_stock"}
    shown, declared = fold(shown), fold(declared)
    if iso := _ISO_DAY.match(declared):
        year, days = _YEAR.search(shown), _days_in(shown)
        return bool(year and days) and not _is_near(
            int(iso[1]), int(iso[2]), int(year[0] if year else 0), days
        )
    if _NUMBER.fullmatch(declared) and (numbers := _NUMBER.findall(shown)):
        return _digits(declared) not in (*map(_digits, numbers), _digits("".join(numbers)))
    ours, theirs = tokens(shown), tokens(declared)
    if set(keys_of(shown)) & set(keys_of(declared)) or "".join(theirs) in "".join(ours):
        return False
    return 2 * len(set(ours) & set(theirs)) <= min(len(set(ours)), len(set(theirs))) and bool(ours)


def is_stock_pair(shown: str, declared: str) -> bool:
    """Whether both say if a thing can be bought, as "Only 3 left" and `schema.org/InStock` do."""
    return _DECLARED_STOCK.search(declared) is not None and is_availability(shown)


def _is_near(year: int, day: int, shown_year: int, shown_days: list[int]) -> bool:
    is_month_end = any(min(day, own) == 1 and max(day, own) >= _LONGEST_MONTH - 3 for own in shown_days)
    is_next = year == shown_year and any(abs(day - own) <= 1 for own in shown_days)
    return is_next or (is_month_end and abs(year - shown_year) <= 1)


def _days_in(text: str) -> list[int]:
    """The numbers that may be the day of a date. Of two, the larger is likelier."""
    numbers = [int(number) for number in _SMALL_NUMBER.findall(text)[:2]]
    return sorted((number for number in numbers if 0 < number <= _LONGEST_MONTH), reverse=True)


def _digits(number: str) -> str:
    return re.sub(r"\D", "", _IDLE_DECIMALS.sub("", number))
