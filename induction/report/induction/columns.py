"""Each field and record column with its rules, its fill rate and some of its values."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct, to_builtins

from induction.page.row import Extraction, Value
from induction.report.induction.clip import clip
from induction.wrapper.fields import Field, Rule
from induction.wrapper.records import TEXT_KEY, Records, record_keys

_VALUES = 3
_LINES = 4
_VALUE_CHARS = 110


class RuleText(Struct, frozen=True):
    xpath: str
    steps: dict[str, Any]
    """What is done with the selection, in the wrapper file's words: `after`, `split`."""


class ColumnSummary(Struct, frozen=True):
    name: str
    """A group's member is `group.member`."""
    traits: list[str]
    """Such as `list`, `date` or `required`."""
    fill: float
    """The share of pages, groups or records in which it has a value."""
    values: list[str]
    rules: list[RuleText]


class Heading(Struct, frozen=True):
    name: str
    fill: float
    is_doubted: bool
    """Whether some page that needs a look names it."""


class Preview(Struct, frozen=True):
    """The first lines of a table."""

    columns: list[Heading]
    rows: list[list[str | None]]


class RecordList(Struct, frozen=True):
    each: list[str]
    """The XPath of a record, for each layout."""
    fewest: int
    most: int
    """Records on one page."""
    columns: list[ColumnSummary]
    table: Preview


def rule_text(rule: Rule) -> RuleText:
    steps = to_builtins(rule)
    return RuleText(steps.pop("xpath"), steps)


def field_columns(
    fields: Sequence[Field], holders: Sequence[Mapping[str, Value]], prefix: str = ""
) -> list[ColumnSummary]:
    """`holders` are what the fields were read into: one mapping for each page, group or record."""
    columns = []
    for field in fields:
        values = [holder.get(field.name) for holder in holders]
        shown = [] if field.members else _some(values)
        rules = list(map(rule_text, field.rules))
        columns.append(ColumnSummary(prefix + field.name, list(_traits(field)), _fill(values), shown, rules))
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        groups = [item for item in items if isinstance(item, dict)]
        columns += field_columns(field.members, groups, f"{prefix}{field.name}.")
    return columns


def record_list(layouts: tuple[Records, ...], rows: Sequence[Extraction]) -> RecordList | None:
    if not layouts or not rows:
        return None
    records = [record for row in rows for record in row.records]
    fields = {field.name: field for layout in reversed(layouts) for field in layout.fields}
    keys = record_keys(layouts)
    columns = field_columns([fields[key] for key in keys if key in fields], records)
    if passages := [layout.text for layout in layouts if layout.text]:
        texts = [record[TEXT_KEY] for record in records]
        rules = [RuleText(p.keep, {k: v for k, v in to_builtins(p).items() if k != "keep"}) for p in passages]
        columns.append(ColumnSummary(TEXT_KEY, [], _fill(texts), _some(texts), rules))
    counts = [len(row.records) for row in rows]
    table = preview(keys, records)
    return RecordList([layout.each for layout in layouts], min(counts), max(counts), columns, table)


def preview(
    names: Sequence[str], lines: Sequence[Mapping[str, Value]], doubted: Collection[str] = ()
) -> Preview:
    headings = [Heading(name, _fill([line.get(name) for line in lines]), name in doubted) for name in names]
    return Preview(headings, [[_shown(line.get(name)) for name in names] for line in lines[:_LINES]])


def _traits(field: Field) -> Iterator[str]:
    if field.members:
        yield "group"
    if field.many:
        yield "list"
    if field.format:
        yield field.format.type
    if field.required:
        yield "required"


def _fill(values: Sequence[Value]) -> float:
    return round(sum(value is not None for value in values) / max(1, len(values)), 4)


def _some(values: Sequence[Value]) -> list[str]:
    return list(islice(dict.fromkeys(filter(None, map(_shown, values))), _VALUES))


def _shown(value: Value) -> str | None:
    if value is None or isinstance(value, str):
        return value and clip(value, _VALUE_CHARS)
    items = value.values() if isinstance(value, dict) else value
    return clip(" · ".join(filter(None, map(_shown, items))), _VALUE_CHARS)
