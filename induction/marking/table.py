"""The table of results on the sampled pages, with the cells that a person should look at flagged.

    1.5 kg   2 kg   0.4 kg   3 kg   ask us   (none)

Here "ask us" is `odd`, since most values have a digit, and the last cell is `empty`.
"""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from statistics import median
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from induction.learn.rules.steps import plain_step
from induction.learn.shares import MOST
from induction.learn.teach.groups import item_around, item_rows, parts_of
from induction.learn.teach.learner import column_of
from induction.learn.teach.schema import listed
from induction.marking.pages import MarkablePage
from induction.marking.sheet import FieldPath, dotted
from induction.page.model import Element
from induction.wrapper.fields import Field, containers, read_field
from induction.wrapper.model import Template
from induction.wrapper.profile import has_digit, shape_of
from induction.wrapper.records import read_records
from induction.wrapper.teaching import RECORDS

Flag: TypeAlias = Literal["", "empty", "odd", "missed", "refused"]
Trait: TypeAlias = Callable[[str], object]

# A cell has room for a line; the JSON tab has the rest.
_SHOWN_VALUES = 4
_SHOWN_CHARS = 120
# A column has a habit when this share of at least this many values agree.
_HABIT_SHARE = 0.8
_HABIT_VALUES = 5
# Titles and names vary threefold; beyond this, the rule has most likely taken in a neighbour.
_LENGTH_FACTOR = 5
_LENGTH_SLACK = 40


class TableCell(Struct, frozen=True, omit_defaults=True):
    texts: tuple[str, ...] = ()
    """The first few values, shortened."""
    count: int = 0
    flag: Flag = ""
    why: str = ""
    suspect: str = ""
    """The value that is odd."""


def read_column(
    template: Template, path: FieldPath, pages: Sequence[MarkablePage], read: "ValueCache"
) -> list[TableCell]:
    """One cell for each of the template's pages."""
    readings = [read(template, path[0], page) for page in pages]
    values = [_values(value, path[1:]) for value, _ in readings]
    texts = [text for own in values for text in own if text]
    oddity = _oddity(texts, _boilerplate(values) if len(path) == 1 else set())
    return [
        _cell(own, _doubt(problems, path), oddity)
        for own, (_, problems) in zip(values, readings, strict=True)
    ]


def missed_items(group: Field, page: MarkablePage) -> list[Element]:
    """The elements that are named and built like the group's items, and that it does not take."""
    template_items = (item for unit in page.peers.units for item in containers(group, unit.scope)[:1])
    taken = containers(group, page.scope)
    model = next(iter(taken), None) if taken else next(template_items, None)
    parent = None if model is None else model.getparent()
    if model is None or parent is None:
        return []
    step, parts = plain_step(model).xpath, parts_of(model)
    path = f"//{step}" if "[" in step else f"//{plain_step(parent).xpath}/{step}"
    rows, around = item_rows(taken), {outer for item in taken for outer in item.iterancestors()}
    others = (own for own in page.scope.shown(path) if own not in around and item_around(own, rows) is None)
    return [own for own in others if len(parts & parts_of(own)) > MOST * len(parts | parts_of(own))]


class ValueCache:
    """Runs one field or list on one page, once: a mark changes one column and leaves the rest."""

    def __init__(self) -> None:
        self._read: dict[tuple[object, int], tuple[Any, list[str]]] = {}

    def __call__(self, template: Template, name: str, page: MarkablePage) -> tuple[Any, list[str]]:
        """The value, and the problems that its row would have."""
        field = next((field for field in template.fields if field.name == name), None)
        layouts = template.records if name == RECORDS else ()
        key = (field or layouts, page.number)
        if key not in self._read:
            problems: list[str] = []
            if field:
                self._read[key] = read_field(field, page.scope, page.origin, problems), problems
            else:
                self._read[key] = read_records(layouts, page.document.root, page.origin, problems), problems
        return self._read[key]


def _values(value: Any, members: FieldPath) -> list[str | None]:
    """A member's texts in all of a group's items, with None for each item that lacks it."""
    items = listed(value)
    for name in members:
        inner: list[Any] = []
        for item in items:
            found = listed(item.get(name)) if item else []
            inner += found or [None]
        items = inner
    return items


def _doubt(problems: Sequence[str], path: FieldPath) -> str:
    """The first problem that is about this column, or about a group around it."""
    for problem in problems:
        place, _, reason = problem.partition(": ")
        if f"{dotted(path)}.".startswith(f"{column_of(place)}.") and not reason.startswith("missing"):
            return reason
    return ""


def _cell(values: Sequence[str | None], doubt: str, oddity: Callable[[str], str]) -> TableCell:
    texts = [text for text in values if text is not None]
    cell = TableCell(tuple(text[:_SHOWN_CHARS] for text in texts[:_SHOWN_VALUES]), len(texts))
    if doubt:
        return replace(cell, flag="refused", why=doubt)
    if not texts:
        return replace(cell, flag="empty", why="no value")
    suspect = next(filter(oddity, texts), None)
    if suspect:
        return replace(cell, flag="odd", why=f"“{suspect:.40}” {oddity(suspect)}", suspect=suspect)
    if len(texts) < len(values):
        return replace(cell, flag="odd", why=f"empty in {len(values) - len(texts)} of {len(values)} items")
    return cell


def _boilerplate(lists: Sequence[Sequence[str | None]]) -> set[str]:
    """Items that every page's list has among others that vary: the rule has most likely caught a menu too."""
    pages = Counter(text for own in lists for text in set(own) if text)
    boilerplate = {text for text, count in pages.items() if count == len(lists) >= _HABIT_VALUES}
    return boilerplate if len(boilerplate) < len(pages) else set()


def _oddity(texts: Sequence[str], boilerplate: Container[str]) -> Callable[[str], str]:
    """A function that says how a value breaks the column's habits, if it does."""
    if len(texts) < _HABIT_VALUES:
        return lambda text: ""
    longest = _LENGTH_FACTOR * median(map(len, texts)) + _LENGTH_SLACK
    # The traits that most values share, each with a value that shows it.
    habits: list[tuple[Trait, str]] = []
    for trait in (has_digit, _has_letter, _pattern):
        traits = list(map(trait, texts))
        usual, count = Counter(traits).most_common(1)[0]
        if usual and count >= _HABIT_SHARE * len(texts):
            habits.append((trait, texts[traits.index(usual)]))

    def describe(text: str) -> str:
        if text in boilerplate:
            return "is on every page, so it may be from a menu"
        if len(text) > longest:
            return "is much longer than the other values"
        example = next((usual for trait, usual in habits if trait(text) != trait(usual)), None)
        return f"is unlike the other values, such as “{example:.40}”" if example else ""

    return describe


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _pattern(text: str) -> str:
    """Figures are written to a pattern; words are not."""
    return shape_of(text) if has_digit(text) else ""
