"""A schema's types: numbers, prices, dates, links and a few more, each written in one canonical way.

A format holds the habits of the sample. A page with another language tag may keep those habits or have
its own, so there a text is read both ways, and refused if the two disagree.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal, TypeAlias, TypeVar, get_args

from induction.page import locales
from induction.page.locales import is_currency_code
from induction.page.metadata import Origin
from induction.wrapper.base import Stored
from induction.wrapper.profile import FREE_WORDS
from induction.wrapper.values import currencies
from induction.wrapper.values.availability import read_availability
from induction.wrapper.values.date_words import languages_for
from induction.wrapper.values.dates import UnsureError, read_date
from induction.wrapper.values.languages import read_language
from induction.wrapper.values.measures import check_unit
from induction.wrapper.values.numbers import Habits, read_number, take_apart
from induction.wrapper.values.periods import read_period
from induction.wrapper.values.ranges import End, end_of

Type: TypeAlias = Literal[
    "text",
    "number",
    "integer",
    "price",
    "currency",
    "date",
    "day",
    "url",
    "availability",
    "language",
    "period",
]
NUMBER_TYPES, DATE_TYPES = ("number", "integer", "price"), ("date", "day")
Precision: TypeAlias = Literal["day", "time", "zone"]
Decimal: TypeAlias = locales.DecimalMark
DateOrder: TypeAlias = locales.DateOrder

_Way = TypeVar("_Way")
_DAY_CHARS = len("2020-05-03")


class Format(Stored, frozen=True):
    """A type, and the site's habits in writing it."""

    type: Type
    decimal: Decimal | None = "."
    date_order: DateOrder | None = "DMY"
    """None, as for `decimal`, where nothing settles it: a text that can be read in two ways is refused."""
    languages: tuple[str, ...] = ()
    """The languages of month names."""
    locale: str | None = None
    """The sample's language tag, empty if it had none. With None, the habits hold for every page."""
    currency: str | None = None
    """The mark of the sample's prices, empty if they had none. With None, any currency is accepted.

    For the type `currency`, the ISO code that a shared sign stands for.
    """
    unit: str = ""
    """A letter that looks like a magnitude and is a unit here, such as `m`."""
    measure: str = ""
    """The unit of the numbers, such as `kg`. A number in another unit of that quantity is refused."""
    compact: bool = False
    """Whether such letters are magnitudes here, as in `12K`."""
    accounting: bool = False
    """Whether brackets are rare enough here to make an amount negative."""
    thousandths: bool = False
    """Whether prices have three decimals here. Elsewhere, 1.299 may be another way to write 1,299."""
    end: End | None = None
    """The end of a range that is given."""
    precision: Precision | None = None
    """What the sample's dates had: a day, a time too, or all of them a zone. None if some had no day."""

    def convert(self, text: str, origin: Origin) -> str:
        """`1234.5` for a number or price, ISO 8601 for a date, an absolute URL. Raises ValueError.

        It is empty for the open end of a range, and for the period of an amount that has none.
        """
        if self.type == "text":
            return text
        if self.type == "url":
            return origin.resolve(text)
        if self.type == "availability":
            return read_availability(text)
        if self.type == "language":
            return read_language(text)
        if self.type == "period":
            return read_period(text)
        if self.type == "currency":
            return self._currency(text, origin.locale)
        if self.type == "price" and text.casefold() in FREE_WORDS:
            return "0"
        text = end_of(text, self.end) if self.end else text
        value = text and self.read(text, origin.locale)
        if self.type == "day" and len(value) < _DAY_CHARS:
            raise ValueError("it has no day")
        if self.type == "integer" and value.partition(".")[2].strip("0"):
            raise ValueError("it is no whole number")
        return {"day": value[:_DAY_CHARS], "integer": value.partition(".")[0]}.get(self.type, value)

    def read(self, text: str, tag: str = "") -> str:
        """The number or date in `text`, on a page with this language tag."""
        # "en" says no more than the sample's "en-gb" did.
        if self.locale is not None and tag in ("", locales.language_of(self.locale)):
            tag = self.locale
        return _date(self, text, tag) if self.type in DATE_TYPES else _number(self, text, tag)

    def _currency(self, text: str, tag: str) -> str:
        mark = currency_mark(text, tag)
        if is_currency_code(mark):
            return mark
        is_at_home = not self.is_abroad(tag) or tag in ("", locales.language_of(self.locale or ""))
        if self.currency and is_at_home and currencies.may_be_same(mark, self.currency):
            return self.currency
        raise ValueError(f"{mark} may be one of several currencies" if mark else "it shows no currency")

    def is_abroad(self, tag: str) -> bool:
        return self.locale is not None and tag != self.locale


def precision_of(date: str) -> Precision | None:
    """Of a date in ISO form; None if it has no day."""
    if len(date) <= _DAY_CHARS:
        return "day" if len(date) == _DAY_CHARS else None
    return "zone" if any(sign in date[_DAY_CHARS:] for sign in "Z+-") else "time"


def currency_mark(text: str, tag: str) -> str:
    """The currency that a code or an amount shows, as an ISO code or a shared sign. Raises ValueError."""
    if is_currency_code(text.upper()):
        return text.upper()
    marks = {
        take_apart(own, Habits(True, tag)).currency for end in get_args(End) if (own := end_of(text, end))
    }
    codes = set(filter(is_currency_code, marks))
    if len(codes) > 1:
        raise ValueError("it names several currencies")
    return max(codes or marks, default="")


@lru_cache(maxsize=4096)
def _number(form: Format, text: str, tag: str) -> str:
    unit = None if form.locale is None else form.unit
    thousandths = form.thousandths or form.currency is None or form.is_abroad(tag)
    is_price = form.type == "price"
    habits = Habits(is_price, tag, form.currency, unit, form.compact, form.accounting, thousandths)
    figure = take_apart(text, habits)
    if form.measure:
        check_unit(text, form.measure)
    if form.currency is not None:
        currencies.check_currency(
            figure.mark, tag, form.currency, tag if form.locale is None else form.locale
        )
    marks = [form.decimal, locales.decimal_mark(tag)] if form.is_abroad(tag) else [form.decimal]
    if None in marks:
        marks = list(get_args(Decimal))
    return _agreed(lambda mark: read_number(figure, mark, habits), marks)


@lru_cache(maxsize=4096)
def _date(form: Format, text: str, tag: str) -> str:
    orders = [form.date_order, locales.date_order(tag)] if form.is_abroad(tag) else [form.date_order]
    # Where the year comes first by habit, nothing is known of dates that end with it.
    if None in orders or (len(orders) > 1 and "YMD" in orders):
        orders = list(get_args(DateOrder))
    languages = tuple(dict.fromkeys((*languages_for(tag), *(form.languages or ["en"]))))
    return _agreed(lambda order: read_date(text, order, languages, tag), orders)


def _agreed(read: Callable[[_Way], str], ways: Iterable[_Way | None]) -> str:
    """The value, if some of the ways read it, and those agree."""
    values, reasons = set(), []
    for way in dict.fromkeys(filter(None, ways)):
        try:
            values.add(read(way))
        except UnsureError:
            raise
        except ValueError as reason:
            reasons.append(reason)
    if len(values) > 1:
        raise ValueError(f"it may be {' or '.join(sorted(values))}")
    if not values:
        raise reasons[0]
    return values.pop()
