"""A user's own checks of a column, from the schema or from site.yaml.

    price: {min: 1, max: 500}      text: {min_length: 200}      records.state: {allowed: [new, used]}

A value that fails is null, and the row says why. `min_fill` is judged over a whole run.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from induction.page.metadata import Origin
from induction.page.row import Extraction, Value
from induction.page.tokens import fold
from induction.wrapper.base import Stored
from induction.wrapper.fields import quoted
from induction.wrapper.formats import Format

_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Check(Stored, frozen=True, kw_only=True):
    min: str = ""
    max: str = ""
    """The ends of a range, which belong to it: numbers, or days such as 2020-05-03."""
    pattern: str = ""
    """A regular expression that the whole value must match."""
    allowed: tuple[str, ...] = ()
    """The only values, whatever their letter case."""
    min_length: Annotated[int, Meta(ge=0)] = 0
    min_fill: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """The least share of a run's rows that must have a value."""

    def __post_init__(self) -> None:
        ends = [end for end in (self.min, self.max) if end]
        if not (all(map(_PLAIN_NUMBER.fullmatch, ends)) or all(map(_ISO_DATE.fullmatch, ends))):
            raise ValueError("`min` and `max` must be numbers such as 1234.5, or days such as 2020-05-03")
        for day in filter(_ISO_DATE.fullmatch, ends):
            try:
                date.fromisoformat(day)
            except ValueError as error:
                raise ValueError(f"{day} is no day of the calendar") from error
        if len(ends) > 1 and _is_before(self.max, self.min):
            raise ValueError("`min` is above `max`")
        try:
            re.compile(self.pattern)
        except re.error as error:
            raise ValueError(f"`pattern` is no regular expression: {error}") from error

    @property
    def bare(self) -> "Check":
        """The check alone, without what a schema's field adds to it."""
        return Check(**{key: getattr(self, key) for key in Check.__struct_fields__})

    def verify(self, text: str) -> None:
        """Raise ValueError, with the reason, if `text` fails."""
        if len(text) < self.min_length:
            raise ValueError(f"{len(text)} characters, where `min_length` is {self.min_length}")
        if self.allowed and fold(text) not in map(fold, self.allowed):
            raise ValueError("it is not among those `allowed`")
        if self.pattern and not re.fullmatch(self.pattern, text, re.DOTALL):
            raise ValueError("it does not match the `pattern`")
        if self.min or self.max:
            value = _comparable(text, is_day=bool(_ISO_DATE.fullmatch(self.min or self.max)))
            if self.min and _is_before(value, self.min):
                raise ValueError(f"it is below the `min` of {self.min}")
            if self.max and _is_before(self.max, value):
                raise ValueError(f"it is above the `max` of {self.max}")


def checked_row(row: Extraction, checks: Mapping[str, Check]) -> Extraction:
    """`checks` are by column: `price`, `reviews.author`, `records.price`, `title` or `text`."""
    problems = list(row.problems)
    # A field may be called `title` or `text` too, and then it is the one that is meant.
    own = {"title": row.title, "text": row.text}
    title, text = (
        value if name in row.fields else _kept(value, name, name, checks, problems)
        for name, value in own.items()
    )
    fields = _members(row.fields, "", "", checks, problems)
    records = list(_items(row.records, "records", "records", checks, problems))
    if len(problems) == len(row.problems):
        return row
    return replace(
        row,
        status="partial" if row.status == "ok" else row.status,
        title=title,
        text=text,
        content=None if row.content and text is None else row.content,
        fields=fields,
        records=records,
        problems=problems,
    )


def _members(
    values: Mapping[str, Value], prefix: str, place: str, checks: Mapping[str, Check], problems: list[str]
) -> dict[str, Value]:
    members: dict[str, Value] = {}
    for name, value in values.items():
        column, at = prefix + name, place + name
        if isinstance(value, dict):
            members[name] = _members(value, f"{column}.", f"{at}.", checks, problems)
        elif not isinstance(value, list):
            members[name] = _kept(value, column, at, checks, problems)
        elif groups := [item for item in value if isinstance(item, dict)]:
            members[name] = list(_items(groups, column, at, checks, problems))
        else:
            is_right = all(_kept(str(item), column, at, checks, problems) for item in value)
            members[name] = value if is_right else None
    return members


def _items(
    groups: list[dict[str, Value]], column: str, place: str, checks: Mapping[str, Check], problems: list[str]
) -> Iterator[dict[str, Value]]:
    for number, group in enumerate(groups, 1):
        yield _members(group, f"{column}.", f"{place}[{number}].", checks, problems)


def _kept(
    text: str | None, column: str, place: str, checks: Mapping[str, Check], problems: list[str]
) -> str | None:
    if column not in checks:
        return text
    try:
        if text is not None:
            checks[column].verify(text)
    except ValueError as reason:
        problems.append(f"{place}: refused {quoted(text or '')}: {reason}")
        return None
    return text


def _comparable(text: str, *, is_day: bool) -> str:
    """A typed value is so already. Any other is read in every way, and refused if they disagree."""
    if is_day:
        day = _ISO_DATE.match(text)
        return day[0] if day else Format("day", date_order=None).convert(text, Origin())
    return text if _PLAIN_NUMBER.fullmatch(text) else Format("number", decimal=None).convert(text, Origin())


def _is_before(a: str, b: str) -> bool:
    return a < b if _ISO_DATE.fullmatch(a) else Decimal(a) < Decimal(b)
