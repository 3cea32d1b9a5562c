"""A schema's types: numbers, prices, dates and links, each written in one canonical way.

The libraries are forgiving, so a text that they would misread is refused before they see it.
"""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from induction.page.origin import Origin
from induction.wrapper.base import Stored

Type: TypeAlias = Literal["text", "number", "price", "date", "url"]
Decimal: TypeAlias = Literal[".", ","]
DateOrder: TypeAlias = Literal["DMY", "MDY", "YMD"]

_NUMBER = re.compile(r"(?:(?<![\w.,])[.,])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*")
_WELL_GROUPED = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, '’]\d{2,3})*[, '’]\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?"),
}
_MULTIPLIER = re.compile(
    r"[kKMB]\b| ?(?i:thousand|[mb]illion\w*|mio|mrd|mln|bn|lakh|crore|тыс|млн)\b| ?[万萬億亿千]"
)
_MINUS = re.compile(r"(?<!\w)[-−](?:[^\w\s] ?)?$")
_YEAR_FIRST = re.compile(r"(?<![\d./-])\d{4} ?[-/.年년]")
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{1,4})[-/.] ?(\d\d?)[-/.] ?(\d{1,4})")
_CLOCK = re.compile(r"\d:\d\d")


class Format(Stored, frozen=True):
    """A type, and the site's habits in writing it."""

    type: Type
    decimal: Decimal = "."
    date_order: DateOrder = "DMY"
    languages: tuple[str, ...] = ()
    """The languages of month names; naming them spares the parser from trying two hundred."""

    def convert(self, text: str, origin: Origin) -> str:
        """`1234.5` for a number or price, ISO 8601 for a date, an absolute URL. Raises ValueError."""
        if self.type == "url":
            return origin.resolve(text)
        if self.type == "date":
            return parse_date(text, self.date_order, self.languages)
        return text if self.type == "text" else parse_number(text, self.decimal)


def parse_number(text: str, decimal: Decimal) -> str:
    from price_parser.parser import parse_number as to_decimal

    text = unicodedata.normalize("NFKC", text)
    numbers = list(_NUMBER.finditer(text))
    if len(numbers) != 1:
        raise ValueError("it holds several numbers" if numbers else "it holds no number")
    number = numbers[0]
    if _MULTIPLIER.match(text, number.end()):
        raise ValueError("the number is abbreviated")
    amount = to_decimal(re.sub("['’]", "", number[0]), decimal)
    if amount is None or not _WELL_GROUPED[decimal].fullmatch(number[0]):
        raise ValueError(f"not a number with the decimal mark '{decimal}'")
    return f"{-amount if _MINUS.search(text, 0, number.start()) else amount:f}"


@lru_cache(maxsize=4096)
def parse_date(text: str, order: DateOrder, languages: tuple[str, ...]) -> str:
    """As precise as the text: a year, a month, a day or a time."""
    order = "YMD" if _YEAR_FIRST.search(text) else order
    found = date_parser(order, languages).get_date_data(text)
    moment: datetime | None = found.date_obj
    if moment is None:
        raise ValueError("not a date with a year")
    # Given 03/25/2020 and DMY, the parser swaps the two without a word.
    if (digits := _NUMERIC_DATE.search(text)) and (
        int(digits[order.index("D") + 1]),
        int(digits[order.index("M") + 1]),
    ) != (moment.day, moment.month):
        raise ValueError(f"not a date in the order {order}")
    if _CLOCK.search(text):
        return moment.isoformat()
    return moment.date().isoformat()[: {"year": 4, "month": 7}.get(found.period, 10)]


@lru_cache(maxsize=64)
def date_parser(order: DateOrder, languages: tuple[str, ...]) -> Any:
    from dateparser.date import DateDataParser

    # "Yesterday" and "3 May" would be read against today's date, not the page's.
    settings = {"DATE_ORDER": order, "PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year"]}
    return DateDataParser(languages=list(languages) or None, try_previous_locales=False, settings=settings)
