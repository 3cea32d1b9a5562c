"""What the browser draws after each change: the schema, the table, and the values on the open page."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from induction.errors import InductionError
from induction.marking.desk import Desk
from induction.marking.pages import MarkablePage
from induction.marking.places import Place, find_places
from induction.marking.results import fields_of, spec_of
from induction.marking.sheet import FieldPath, Mark, PageMarks, Sheet, dotted
from induction.marking.table import Cell, read_column
from induction.wrapper.fields import Rule
from induction.wrapper.teaching import Spec

# An empty cell is often right, a refused value never. Found fields are many, and only break ties.
_CONCERN = {"": 0.0, "empty": 1.0, "odd": 2.0, "refused": 3.0}
_FOUND_WEIGHT = 0.001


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


def view(desk: Desk, page: MarkablePage) -> View:
    sheet, template = Sheet(desk.history.current), desk.results.templates[page.template]
    entries = list(_entries(desk, sheet, page))
    leaves = [entry for entry in entries if not entry.spec.fields]
    return View(
        page.number,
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
            not found and sheet.is_waiting(path),
            learned.rules if learned else spec.rules,
            desk.results.errors.get(path[0], "") if len(path) == 1 else "",
            [mark.text for mark in said.marks(path) if isinstance(mark, Mark)],
            said.is_absent(path),
            said.wrong.get(dotted(path), ()),
        )


def _groups_first(specs: Mapping[str, Spec], path: FieldPath) -> Iterator[tuple[FieldPath, Spec]]:
    for name, spec in specs.items():
        yield (*path, name), spec
        yield from _groups_first(spec.fields, (*path, name))


def _rows(desk: Desk, sheet: Sheet, page: MarkablePage, entries: Sequence[Entry]) -> list[Row]:
    pages, template = desk.siblings(page), desk.results.templates[page.template]
    columns = [
        read_column(template, entry.path, pages, desk.read)
        if desk.results.field(page.template, entry.path)
        else [Cell()] * len(pages)
        for entry in entries
    ]
    return [
        _row(own, [column[index] for column in columns], entries, sheet.page(own.name))
        for index, own in enumerate(pages)
    ]


def _row(page: MarkablePage, cells: list[Cell], entries: Sequence[Entry], said: PageMarks) -> Row:
    marked = [bool(said.marks(entry.path)) or said.is_absent(entry.path) for entry in entries]
    concerns = [
        0.0 if is_marked else _CONCERN[cell.flag] * (_FOUND_WEIGHT if entry.found else 1)
        for cell, entry, is_marked in zip(cells, entries, marked, strict=True)
    ]
    return Row(page.number, cells, marked, sum(concerns), concerns.index(max(concerns)) if concerns else 0)
