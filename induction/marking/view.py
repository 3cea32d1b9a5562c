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
from induction.marking.editor import Editor
from induction.marking.pages import MarkablePage
from induction.marking.places import ValuePlace, find_places
from induction.marking.results import fields_of
from induction.marking.sheet import FieldPath, Mark, PageMarks, Sheet, dotted
from induction.marking.table import TableCell, missed_items, read_column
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


class FieldView(Struct, frozen=True):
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
    cells: list[TableCell]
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
    entries: list[FieldView]
    columns: list[FieldPath]
    rows: list[Row]
    values: list[Spotlight]
    missed: list[int]
    """The nodes that look like items of a taught group, and are not taken."""


def view(editor: Editor, page: MarkablePage) -> View:
    sheet, template = editor.sheet(), editor.results.templates[page.template]
    entries = list(_entries(editor, sheet, page))
    leaves = [entry for entry in entries if not entry.spec.fields]
    return View(
        page.number,
        editor.history.revision,
        editor.previous.version if editor.previous else None,
        editor.history.is_unsaved,
        editor.history.can_undo,
        editor.history.can_redo,
        bool(sheet.drop) or not sheet.discover,
        editor.results.errors.get("", ""),
        entries,
        [entry.path for entry in leaves],
        _rows(editor, sheet, page, leaves),
        [spotlight(place, page) for place in find_places(fields_of(template), page.scope)],
        [page.number_of(Node(item)) for name in sheet.schema for item in _missed(editor, name, page)],
    )


def first_page(editor: Editor) -> MarkablePage | None:
    """One on which a schema's fields are proposed, if there is any."""
    names = editor.results.teaching.named
    return next(
        (page for page in editor.pages if any(editor.proposals.of(page.template, n) for n in names)), None
    )


def page_to_fix(editor: Editor, field: str) -> MarkablePage:
    """The page on which the field does worst, among the templates that have it."""
    firsts = {page.template: page for page in reversed(editor.pages)}.values()
    views = [view(editor, page) for page in sorted(firsts, key=lambda page: page.number)]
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
    return editor.page(-max(concerns)[1])


def spotlight(place: ValuePlace, page: MarkablePage) -> Spotlight:
    return Spotlight(
        place.path, place.text, [page.number_of(node) for node in place.nodes if page.holds(node)]
    )


def _entries(editor: Editor, sheet: Sheet, page: MarkablePage) -> Iterator[FieldView]:
    specs = dict(sheet.schema)
    for field in fields_of(editor.results.templates[page.template]):
        specs.setdefault(field.name, spec_of(field))
    said = sheet.page(page.name)
    for path, spec in _groups_first(specs, ()):
        found, learned = path[0] not in sheet.schema, editor.results.field(page.template, path)
        yield FieldView(
            path,
            spec,
            found,
            not found and not editor.is_named(path[0]) and sheet.is_waiting(path),
            learned.rules if learned else spec.rules,
            editor.results.errors.get(dotted(path), ""),
            [mark.text for mark in said.marks(path) if isinstance(mark, Mark)],
            said.is_absent(path),
            said.wrong.get(dotted(path), ()),
            editor.is_named(path[0]),
            [_option(own, learned, page) for own in editor.proposals.of(page.template, dotted(path))],
        )


def _option(field: Field, learned: Field | None, page: MarkablePage) -> Option:
    column = Column.read(field, page.peers)
    values = listed(read_field(field, page.scope, page.origin, []))
    is_taken = learned is not None and learned.rules[: len(field.rules)] == field.rules
    name = next(iter(names_for(column)), "")
    return Option(name, " · ".join(values)[:_OPTION_CHARS], len(column.cells), is_taken)


def _missed(editor: Editor, name: str, page: MarkablePage) -> list[Element]:
    """Only for a repeated group that is learned from marks, since more marks are what mends it."""
    spec, group = editor.results.teaching.schema.get(name), editor.results.field(page.template, (name,))
    if not spec or not group or spec.rules or not (group.many and group.members) or editor.is_named(name):
        return []
    examples = (own for own in editor.results.teaching.examples if own.page == page.name)
    return [] if any(own.fields.get(name, "") is None for own in examples) else missed_items(group, page)


def _groups_first(specs: Mapping[str, Spec], path: FieldPath) -> Iterator[tuple[FieldPath, Spec]]:
    for name, spec in specs.items():
        yield (*path, name), spec
        yield from _groups_first(spec.fields, (*path, name))


def _rows(editor: Editor, sheet: Sheet, page: MarkablePage, entries: Sequence[FieldView]) -> list[Row]:
    pages, template = editor.siblings(page), editor.results.templates[page.template]
    columns = [
        read_column(template, entry.path, pages, editor.read)
        if _has_rule(editor.results.field(page.template, entry.path))
        else [TableCell()] * len(pages)
        for entry in entries
    ]
    firsts = {entry.path[0]: at for at, entry in reversed(list(enumerate(entries)))}
    for index, own in enumerate(pages):
        for name, at in firsts.items():
            if count := len(_missed(editor, name, own)):
                why = f"{count} more look like items of {name}, and are not taken. Mark a value in one"
                columns[at][index] = replace(columns[at][index], flag="missed", why=why)
    return [
        _row(own, [column[index] for column in columns], entries, sheet.page(own.name))
        for index, own in enumerate(pages)
    ]


def _has_rule(field: Field | None) -> bool:
    """One that was lost counts, as each of its cells then says so."""
    return field is not None and (bool(field.rules) or not field.absent)


def _row(page: MarkablePage, cells: list[TableCell], entries: Sequence[FieldView], said: PageMarks) -> Row:
    marked = [bool(said.marks(entry.path)) or said.is_absent(entry.path) for entry in entries]
    concerns = [
        0.0
        if is_marked and cell.flag != "missed"
        else _CONCERN[cell.flag] * (_FOUND_WEIGHT if entry.found or entry.spec.optional else 1)
        for cell, entry, is_marked in zip(cells, entries, marked, strict=True)
    ]
    return Row(page.number, cells, marked, sum(concerns), concerns.index(max(concerns)) if concerns else 0)
