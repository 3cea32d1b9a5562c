"""Each field and record column with its rules, its fill rate, some of its values and the ones it missed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any

from msgspec import Struct, to_builtins

from induction.files import replacing
from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import Column
from induction.learn.columns.types import kind_of
from induction.learn.columns.units import PageSet
from induction.learn.teach.examples import is_example_page
from induction.maintain.losses import is_asked_for
from induction.output.formats import write_csv
from induction.page.row import Extraction, Value
from induction.report.html import clip
from induction.wrapper.fields import Field, Rule, quoted
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import TEXT_KEY, Records, record_keys
from induction.wrapper.teaching import Teaching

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
    passages = [layout.text for layout in layouts if layout.text]
    if passages:
        texts = [record[TEXT_KEY] for record in records]
        rules = [RuleText(steps.pop("keep"), steps) for steps in to_builtins(passages)]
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


def gaps(template: Template, teaching: Teaching, pages: PageSet) -> Iterator[tuple[int, str]]:
    """The places of the pages that seem to show a value for an empty taught field, each with a sentence.

        taught on:  <b class="price">£12</b>        empty on:  <b class="sale">£9</b>

    The row is `ok`, since the sample says that the price is optional. But a column of the site tree has a
    value of that kind on just those pages, or has the field's values and these too.
    """
    for field in template.fields:
        if not field.rules or field.members or not is_asked_for(field.name, template, teaching):
            continue
        column = Column.read(field, pages)
        if not 0 < column.fill < 1:
            continue
        absent = [own.page for own in teaching.examples if own.fields.get(field.name, "") is None]
        for place, text in _missed_values(column).items():
            page = pages.units[place].document.page
            if text not in field.blanks and not any(is_example_page(name, page) for name in absent):
                yield place, f"{field.name}: empty, though the page shows {quoted(text)}"


def _missed_values(column: Column) -> dict[int, str]:
    kind, missed = mode(map(kind_of, column.texts)), dict[int, str]()
    for other in sorted(candidates(column.pages), key=lambda own: own.crowd):
        if other.many or not other.is_shown or other.crowd > 2 or other.distinct < 2:
            continue
        takes_turns = bool(kind) and other.crowd == 1 and other.cells.keys().isdisjoint(column.cells)
        is_fuller = column.distinct > 1 and column.repeats(other)
        if not (takes_turns or is_fuller):
            continue
        for place, cell in other.cells.items():
            if place not in column.cells and kind_of(cell.values[0]) == kind:
                missed.setdefault(place, cell.values[0])
    return missed


def column_fill(wrapper: Wrapper, name: str) -> float:
    """The share of the sampled detail pages with a value; for a site that has none, that of its records."""
    for prefix in ("", "records."):
        traces = [t.baseline.fields.get(prefix + name) for t in wrapper.templates if t.baseline]
        looks = [trace.look for trace in traces if trace]
        if looks:
            return sum(look.filled for look in looks) / max(1, sum(look.pages for look in looks))
    return 0.0


def write_coverage(wrappers: Sequence[Wrapper], names: Sequence[str]) -> Path:
    """A line for each site, with the percentage that each column is filled."""
    path = Path("reports", "columns.csv")
    lines = [[own.site, *(round(100 * column_fill(own, name)) for name in names)] for own in wrappers]
    with replacing(path) as stream:
        write_csv(["site", *names], lines, stream)
    return path
