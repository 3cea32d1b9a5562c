"""What the browser draws: the schema, the table, the values on the open page, and a typed rule's results."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from lxml import etree
from msgspec import Struct
from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.columns.column import Column
from induction.learn.columns.naming import names_for
from induction.learn.columns.nodes import Node
from induction.learn.teach.kept import spec_of
from induction.learn.teach.schema import listed
from induction.marking.editor import Editor
from induction.marking.pages import MarkablePage, ValuePlace, find_places, rule_places
from induction.marking.results import fields_of
from induction.marking.sheet import FieldPath, Mark, PageMarks, Sheet, dotted
from induction.marking.table import TableCell, missed_items, read_column
from induction.page.model import Element
from induction.wrapper.fields import Field, Rule, read_field
from induction.wrapper.scope import Scope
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


class Highlight(Struct, frozen=True):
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
    values: list[Highlight]
    missed: list[int]
    """The nodes that look like items of a taught group, and are not taken."""


def view(editor: Editor, page: MarkablePage) -> View:
    sheet, template = editor.sheet(), editor.results.templates[page.template]
    entries = list(_entries(editor, sheet, page))
    leaves = [entry for entry in entries if not entry.spec.fields]
    return View(
        page=page.number,
        revision=editor.history.revision,
        version=editor.previous.version if editor.previous else None,
        unsaved=editor.history.is_unsaved,
        can_undo=editor.history.can_undo,
        can_redo=editor.history.can_redo,
        has_dropped=bool(sheet.drop) or not sheet.discover,
        error=editor.results.errors.get("", ""),
        entries=entries,
        columns=[entry.path for entry in leaves],
        rows=_rows(editor, sheet, page, leaves),
        values=[_highlight(place, page) for place in find_places(fields_of(template), page.scope)],
        missed=[page.number_of(Node(item)) for name in sheet.schema for item in _missed(editor, name, page)],
    )


def first_page(editor: Editor) -> MarkablePage | None:
    """One on which a schema's fields are proposed, if there is any."""
    names = editor.results.teaching.named
    for page in editor.pages:
        if any(editor.proposals.of(page.template, name) for name in names):
            return page
    return None


def page_to_fix(editor: Editor, field: str) -> MarkablePage:
    """The page on which the field does worst, among the templates that have it."""
    firsts: dict[str, MarkablePage] = {}
    for page in editor.pages:
        firsts.setdefault(page.template, page)
    concerns, names = [], []
    for page in firsts.values():
        table = view(editor, page)
        for column, path in enumerate(table.columns):
            names.append(dotted(path))
            if f"{dotted(path)}.".startswith(f"{field}."):
                concerns += [(_CONCERN[row.cells[column].flag], -row.page) for row in table.rows]
    if not concerns:
        choices = ", ".join(dict.fromkeys(names)) or "none"
        raise InductionError(f"There is no field '{field}'. Leave --field out, or name one of: {choices}.")
    return editor.page(-max(concerns)[1])


def _highlight(place: ValuePlace, page: MarkablePage) -> Highlight:
    return Highlight(
        place.path, place.text, [page.number_of(node) for node in place.nodes if page.holds(node)]
    )


def _entries(editor: Editor, sheet: Sheet, page: MarkablePage) -> Iterator[FieldView]:
    specs = dict(sheet.schema)
    for field in fields_of(editor.results.templates[page.template]):
        specs.setdefault(field.name, spec_of(field))
    said = sheet.page(page.name)
    for path, spec in _groups_first(specs, ()):
        found, learned = path[0] not in sheet.schema, editor.results.field(page.template, path)
        proposals = editor.proposals.of(page.template, dotted(path))
        yield FieldView(
            path=path,
            spec=spec,
            found=found,
            waiting=not found and not editor.is_named(path[0]) and sheet.is_waiting(path),
            rules=learned.rules if learned else spec.rules,
            error=editor.results.errors.get(dotted(path), ""),
            marks=[mark.text for mark in said.marks(path) if isinstance(mark, Mark)],
            absent=said.is_absent(path),
            wrong=said.wrong.get(dotted(path), ()),
            proposed=editor.is_named(path[0]),
            options=[_option(proposal, learned, page) for proposal in proposals],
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
    columns: list[list[TableCell]] = []
    first_column: dict[str, list[TableCell]] = {}
    for entry in entries:
        field = editor.results.field(page.template, entry.path)
        # A field that was lost is read too, as each of its cells then says so.
        if field and (field.rules or not field.absent):
            columns.append(read_column(template, entry.path, pages, editor.read))
        else:
            columns.append([TableCell()] * len(pages))
        first_column.setdefault(entry.path[0], columns[-1])
    rows = []
    for index, own in enumerate(pages):
        for name, column in first_column.items():
            count = len(_missed(editor, name, own))
            if count:
                why = f"{count} more look like items of {name}, and are not taken. Mark a value in one"
                column[index] = replace(column[index], flag="missed", why=why)
        rows.append(_row(own, [column[index] for column in columns], entries, sheet.page(own.name)))
    return rows


def _row(page: MarkablePage, cells: list[TableCell], entries: Sequence[FieldView], said: PageMarks) -> Row:
    marked = [bool(said.marks(entry.path)) or said.is_absent(entry.path) for entry in entries]
    concerns = []
    for cell, entry, is_marked in zip(cells, entries, marked, strict=True):
        if is_marked and cell.flag != "missed":
            concerns.append(0.0)
        elif entry.found or entry.spec.optional:
            concerns.append(_CONCERN[cell.flag] * _FOUND_WEIGHT)
        else:
            concerns.append(_CONCERN[cell.flag])
    return Row(page.number, cells, marked, sum(concerns), concerns.index(max(concerns)) if concerns else 0)


class RuleTrial(Struct, frozen=True):
    error: str = ""
    """Why the rule cannot be used; then nothing else is set."""
    filled: int = 0
    several: int = 0
    """On how many pages it gives a value, and on how many it gives different ones in one place."""
    values: list[Highlight] = []
    """What it gives on the open page."""


def try_rule(editor: Editor, page: MarkablePage, path: FieldPath, typed: dict[str, Any]) -> RuleTrial:
    """Run a rule on the template's pages while it is being typed."""
    filled, several, values = 0, 0, []
    try:
        rule = msgspec.convert(typed, Rule)
        for other in editor.siblings(page):
            found = [list(rule_places(rule, scope, path)) for scope in _scopes(editor, other, path)]
            filled += any(found)
            several += any(len({place.text for place in places}) > 1 for places in found)
            if other is page:
                values = [_highlight(place, page) for places in found for place in places]
    except msgspec.ValidationError as error:
        return RuleTrial(str(error))
    except etree.XPathError as error:
        return RuleTrial(f"{typed['xpath']!r} cannot be run ({error})")
    return RuleTrial(filled=filled, several=several, values=values)


def _scopes(editor: Editor, page: MarkablePage, path: FieldPath) -> list[Scope]:
    """Fresh ones, so that the learner's do not keep the results of every keystroke."""
    if len(path) == 1:
        return [Scope(page.document.root)]
    return [Scope(item.nodes[0].element) for item in editor.results.places(path[:-1], page)]
