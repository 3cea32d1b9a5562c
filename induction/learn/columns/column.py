"""A column: one place in the template, a cut, and a cell for each unit that has a value there."""

import html
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from induction.learn.columns.cuts import Cut
from induction.learn.columns.nodes import Node, Span, is_link_place, nodes_of
from induction.learn.columns.units import PageSet, thinned
from induction.learn.shares import NEARLY_ALL
from induction.page.hints import REMEMBERED_NAMES
from induction.page.metadata import Origin
from induction.wrapper.fields import Field, checked_value, field_texts, rule_texts
from induction.wrapper.scope import Scope

SAMPLED_CELLS = 8
"""This many cells, or items of a list, show what the rest are like."""
_PLAIN = str.maketrans(
    "‘’‚′“”„‐‑‒–—−", "''''\"\"\"------", "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
)


class Cell(NamedTuple):
    nodes: Sequence[Node]
    values: tuple[str, ...]


@dataclass(eq=False)
class Column:
    pages: PageSet
    cells: dict[int, Cell]
    """By unit."""
    cut: Cut = Cut()  # noqa: RUF009
    many: bool = False
    caption: str = ""
    """The template's words for it: a caption, a table's heading, or a label beneath."""
    is_marked: bool = False
    """Whether the markup says that those words are its caption."""
    is_labelled: bool = False
    """Whether those words are at least a heading above it, or stand on its own line."""
    is_headed: bool = False
    """Whether it is a table's column, whole, under its heading."""
    crowd: float = 1
    """How many nodes like its own a unit has. Many mean a list of teasers or comments."""
    position: int = 0
    """Which of those it is: 1 is the first, -1 the last; 0 if it needs no counting."""
    stands_apart: bool = False
    """Whether its values are of another sort than those in the other positions."""
    twins: list[dict[int, Sequence[Node]]] = field(default_factory=list)
    """Other nodes that hold the same leaves, such as wrappers. A rule may select any of them."""
    whole: "Column | None" = None
    """The column that it is cut from."""
    reader: Field | None = None
    """The field that reads it, if there is one already."""

    @classmethod
    def read(cls, reader: Field, pages: PageSet, *, checked: bool = False) -> "Column":
        """What a field gives. With `checked`, less the values that its profile or type refuses."""
        cells = {}
        for index, unit in enumerate(pages.units):
            if values := texts_of(reader, unit.scope, unit.origin if checked else None):
                rule = next(rule for rule in reader.rules if rule_texts(rule, unit.scope))
                nodes = nodes_of(unit.scope, rule.xpath) or [Node(unit.root)]
                # Some of the selected nodes may be hidden, or passed over by a cut.
                sought = rule.after or ("" if reader.many else values[0])
                if sought and len(nodes) > 1 and not rule.join and not rule.json:
                    nodes = [node for node in nodes if sought in node.text] or nodes
                cells[index] = Cell(nodes, tuple(values))
        cut = Cut.of(reader.rules[0]) if reader.rules else Cut()
        return cls(pages, cells, cut, reader.many, reader=reader)

    @property
    def fill(self) -> float:
        return len(self.cells) / len(self.pages)

    @cached_property
    def sample(self) -> Sequence[tuple[int, Cell]]:
        return thinned(list(self.cells.items()), SAMPLED_CELLS)

    @cached_property
    def values(self) -> list[str]:
        return [value for cell in self.cells.values() for value in cell.values]

    @cached_property
    def texts(self) -> list[str]:
        """Some of its values."""
        return [value for _, cell in self.sample for value in cell.values[:2]]

    @property
    def node(self) -> Node:
        return self.sample[0][1].nodes[0]

    @property
    def is_link(self) -> bool:
        return is_link_place(self.node.place) and self.cut.is_whole and not self.cut.json

    @property
    def is_link_text(self) -> bool:
        return self.is_shown and all(cell.nodes[0].holder.tag == "a" for _, cell in self.sample)

    @property
    def is_shown(self) -> bool:
        return not self.cut.json and not self.node.is_attribute

    @cached_property
    def distinct(self) -> int:
        return len({cell.values for cell in self.cells.values()})

    @cached_property
    def keys(self) -> dict[int, str]:
        """Each cell in the form in which they are compared. Whether a list has commas does not count."""
        found = {}
        for index, cell in self.cells.items():
            found[index] = "".join(map(match_key, dict.fromkeys(cell.values))).replace(",", "")
        return found

    @cached_property
    def spans(self) -> dict[int, list[Span]]:
        """The leaves that each cell is read from."""
        found = {}
        for index, cell in self.cells.items() if self.cells and self.is_shown else ():
            if spans := list(filter(None, map(self.pages.units[index].span, cell.nodes))):
                found[index] = spans
        return found

    @property
    def has_own_caption(self) -> bool:
        """A part of a line has only the line's, but each half of "Height/Weight: 6-2/180" has its own."""
        return self.whole is None or (bool(self.cut.part) and self.caption != self.whole.caption)

    def repeats(self, other: "Column") -> bool:
        """Whether `other` has the same values in most of the units that this column fills."""
        others = other.keys
        same = sum(others.get(index) == key for index, key in self.keys.items())
        return same > NEARLY_ALL * len(self.cells)

    def overlaps(self, other: "Column") -> bool:
        """Whether most of its cells share a leaf with those of `other`."""
        shared = 0
        for index, _ in self.sample:
            theirs = other.spans.get(index, ())
            own = self.spans.get(index, ())[:SAMPLED_CELLS]
            shared += any(a < d and c < b for a, b in own for c, d in theirs)
        return 2 * shared > len(self.sample)


def texts_of(reader: Field, scope: Scope, origin: Origin | None = None) -> list[str]:
    """The field's texts as shown; none where it would have to guess or, given an `origin`, refuses them."""
    try:
        texts = field_texts(reader, scope)
        for text in texts if origin else ():
            checked_value(reader, text, origin or Origin())
    except ValueError:
        return []
    return texts


@lru_cache(maxsize=REMEMBERED_NAMES)
def match_key(text: str) -> str:
    """The form in which values are compared: spacing, letter case, entities and quotes do not count."""
    if "&" in text and ";" in text:
        text = html.unescape(text)
    if text.isascii():
        return "".join(text.lower().split())
    # Decomposed, not composed: then each character folds alone, and a match can be traced back.
    return "".join(unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN).split())
