"""What the browser draws after each change: the schema, the table, and the values on the open page."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.columns.column import Column
from induction.learn.columns.naming import names_for
from induction.learn.columns.nodes import Node
from induction.learn.teach.kept import spec_of
from induction.learn.teach.schema import listed
from induction.marking.desk import Desk
from induction.marking.pages import MarkablePage
from induction.marking.places import Place, find_places
from induction.marking.results import fields_of
from induction.marking.sheet import FieldPath, Mark, PageMarks, Sheet, dotted
from induction.marking.table import Cell, missed_items, read_column
from induction.page.model import Element
from induction.wrapper.fields import Field, Rule, read_field
from induction.wrapper.teaching import Spec

# An empty cell is often right, a refused value never. Found fields are many, and only break ties.
_CONCERN = {"": 0.0, "empty": 1.0, "odd": 2.0, "missed": 3.0, "refused": 3.0}
_FOUND_WEIGHT = 0.001
_OPTION_CHARS = 120


class Option(Struct, frozen=True):
    """A column that is proposed for a schema's field."""

    name: str
    text: str
    """Its value on the open page."""
    filled: int
    """How many of the template's pages have one."""
    taken: bool


class Entry(Struct, frozen=True):
    """A field or group of the schema. Members follow their group."""

    path: FieldPath
    spec: Spec
    found: bool
    """Whether induction found it, and nobody has kept or changed it."""
    waiting: bool
    """Whether it has nothing to be learned from yet."""
    rules: tuple[Rule, ...]
    error: str
    marks: list[str]
    absent: bool
    wrong: tuple[str, ...]
    """These three are what was said about the open page."""
    proposed: bool
    """Whether a schema named it, and nobody has confirmed or marked it."""
    options: list[Option]


class Row(Struct, frozen=True):
    page: int
    cells: list[Cell]
    marked: list[bool]
    concern: float
    """How much the page is worth checking."""
    worst: int
    """The column that most needs it."""


class Spotlight(Struct, frozen=True):
    """A value on the open page."""

    path: FieldPath
    text: str
    nodes: list[int]


class View(Struct, frozen=True):
    page: int
    revision: int
    version: int | None
    unsaved: bool
    can_undo: bool
    can_redo: bool
    has_dropped: bool
    error: str
    entries: list[Entry]
    columns: list[FieldPath]
    rows: list[Row]
    values: list[Spotlight]
    missed: list[int]
    """The nodes that look like items of a taught group, and are not taken."""


def view(desk: Desk, page: MarkablePage) -> View:
    sheet, template = desk.sheet(), desk.results.templates[page.template]
    entries = list(_entries(desk, sheet, page))
    leaves = [entry for entry in entries if not entry.spec.fields]
    return View(
        page.number,
        desk.history.revision,
        desk.previous.version if desk.previous else None,
        desk.history.is_unsaved,
        desk.history.can_undo,
        desk.history.can_redo,
        bool(sheet.drop) or not sheet.discover,
        desk.results.errors.get("", ""),
        entries,
        [entry.path for entry in leaves],
        _rows(desk, sheet, page, leaves),
        [spotlight(place, page) for place in find_places(fields_of(template), page.scope)],
        [page.number_of(Node(item)) for name in sheet.schema for item in _missed(desk, name, page)],
    )


def first_page(desk: Desk) -> MarkablePage | None:
    """One on which a schema's fields are proposed, if there is any."""
    names = desk.results.teaching.named
    return next(
        (page for page in desk.pages if any(desk.proposals.of(page.template, n) for n in names)), None
    )


def page_to_fix(desk: Desk, field: str) -> MarkablePage:
    """The page on which the field does worst, among the templates that have it."""
    firsts = {page.template: page for page in reversed(desk.pages)}.values()
    views = [view(desk, page) for page in sorted(firsts, key=lambda page: page.number)]
    concerns = [
        (_CONCERN[cell.flag], -row.page)
        for own in views
        for row in own.rows
        for path, cell in zip(own.columns, row.cells, strict=True)
        if f"{dotted(path)}.".startswith(f"{field}.")
    ]
    if not concerns:
        names = ", ".join(dict.fromkeys(dotted(path) for own in views for path in own.columns))
        raise InductionError(
            f"There is no field '{field}'. Leave --field out, or name one of: {names or 'none'}."
        )
    return desk.page(-max(concerns)[1])


def spotlight(place: Place, page: MarkablePage) -> Spotlight:
    return Spotlight(
        place.path, place.text, [page.number_of(node) for node in place.nodes if page.holds(node)]
    )


def _entries(desk: Desk, sheet: Sheet, page: MarkablePage) -> Iterator[Entry]:
    specs = dict(sheet.schema)
    for field in fields_of(desk.results.templates[page.template]):
        specs.setdefault(field.name, spec_of(field))
    said = sheet.page(page.name)
    for path, spec in _groups_first(specs, ()):
        found, learned = path[0] not in sheet.schema, desk.results.field(page.template, path)
        yield Entry(
            path,
            spec,
            found,
            not found and not desk.is_named(path[0]) and sheet.is_waiting(path),
            learned.rules if learned else spec.rules,
            desk.results.errors.get(dotted(path), ""),
            [mark.text for mark in said.marks(path) if isinstance(mark, Mark)],
            said.is_absent(path),
            said.wrong.get(dotted(path), ()),
            desk.is_named(path[0]),
            [_option(own, learned, page) for own in desk.proposals.of(page.template, dotted(path))],
        )


def _option(field: Field, learned: Field | None, page: MarkablePage) -> Option:
    column = Column.read(field, page.peers)
    values = listed(read_field(field, page.scope, page.origin, []))
    is_taken = learned is not None and learned.rules[: len(field.rules)] == field.rules
    name = next(iter(names_for(column)), "")
    return Option(name, " · ".join(values)[:_OPTION_CHARS], len(column.cells), is_taken)


def _missed(desk: Desk, name: str, page: MarkablePage) -> list[Element]:
    """Only for a repeated group that is learned from marks, since more marks are what mends it."""
    spec, group = desk.results.teaching.schema.get(name), desk.results.field(page.template, (name,))
    if not spec or not group or spec.rules or not (group.many and group.members) or desk.is_named(name):
        return []
    examples = (own for own in desk.results.teaching.examples if own.page == page.name)
    return [] if any(own.fields.get(name, "") is None for own in examples) else missed_items(group, page)


def _groups_first(specs: Mapping[str, Spec], path: FieldPath) -> Iterator[tuple[FieldPath, Spec]]:
    for name, spec in specs.items():
        yield (*path, name), spec
        yield from _groups_first(spec.fields, (*path, name))


def _rows(desk: Desk, sheet: Sheet, page: MarkablePage, entries: Sequence[Entry]) -> list[Row]:
    pages, template = desk.siblings(page), desk.results.templates[page.template]
    columns = [
        read_column(template, entry.path, pages, desk.read)
        if _has_rule(desk.results.field(page.template, entry.path))
        else [Cell()] * len(pages)
        for entry in entries
    ]
    firsts = {entry.path[0]: at for at, entry in reversed(list(enumerate(entries)))}
    for index, own in enumerate(pages):
        for name, at in firsts.items():
            if count := len(_missed(desk, name, own)):
                why = f"{count} more look like items of {name}, and are not taken. Mark a value in one"
                columns[at][index] = replace(columns[at][index], flag="missed", why=why)
    return [
        _row(own, [column[index] for column in columns], entries, sheet.page(own.name))
        for index, own in enumerate(pages)
    ]


def _has_rule(field: Field | None) -> bool:
    """One that was lost counts, as each of its cells then says so."""
    return field is not None and (bool(field.rules) or not field.absent)


def _row(page: MarkablePage, cells: list[Cell], entries: Sequence[Entry], said: PageMarks) -> Row:
    marked = [bool(said.marks(entry.path)) or said.is_absent(entry.path) for entry in entries]
    concerns = [
        0.0
        if is_marked and cell.flag != "missed"
        else _CONCERN[cell.flag] * (_FOUND_WEIGHT if entry.found or entry.spec.optional else 1)
        for cell, entry, is_marked in zip(cells, entries, marked, strict=True)
    ]
    return Row(page.number, cells, marked, sum(concerns), concerns.index(max(concerns)) if concerns else 0)
