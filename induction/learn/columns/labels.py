"""Captions that do not stand right before their values, and so would seem to name a neighbour's.

    after     <p><b>3</b> beds</p> <p><b>2</b> baths</p>
    above     <tr><td><b>Firm</b></td><td><b>Town</b></td></tr> <tr><td>Acme</td><td>Leeds</td></tr>
    beside    <td>Firm:<br>Town:</td> <td>Acme<br>Leeds</td>

"beds" is the label of 3 and not of 2, and "Town" that of "Leeds" and not of "Acme".
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from induction.learn.columns.nodes import Leaf, Node
from induction.learn.columns.types import kind_of, may_be_caption
from induction.learn.columns.units import PageSet, Unit
from induction.page.model import Element
from induction.page.tokens import COLONS
from induction.wrapper.profile import is_figure

_STRESSING_TAGS = ("b", "strong", "th")
_NEAR_TILES = 3


class Label(NamedTuple):
    leaf: int
    """Its place among the unit's leaves."""
    node: Node
    value: Node


def labels_of(pages: PageSet, unit: Unit) -> Iterator[Label]:
    finder = _Finder(pages, unit)
    for box, (first, end) in unit.spans.items():
        # Nearly all boxes are ruled out by their last text.
        if end - first > 1 and finder.is_label(end - 1):
            yield from finder.after(box) or finder.above(box) or finder.beside(box)


def _style(leaf: Leaf) -> tuple[object, ...]:
    return leaf.node.holder.tag, leaf.node.holder.get("class"), leaf.text.endswith(COLONS)


class _Finder:
    def __init__(self, pages: PageSet, unit: Unit) -> None:
        self._pages, self._leaves, self._spans = pages, unit.leaves, unit.spans

    def is_label(self, at: int) -> bool:
        text = self._leaves[at].text
        return self._pages.is_template_text(text) and may_be_caption(text)

    def after(self, tile: Element) -> list[Label]:
        first, _ = self._spans[tile]
        if not (parts := self._halves(tile)):
            return []
        (value, words), text = parts, self._leaves[first].text
        if words.is_text:
            # After a caption, these are the value's unit.
            is_captioned = first > 0 and self._leaves[first - 1].text.endswith(COLONS)
            is_tile = kind_of(text) == "number" and not is_captioned
        else:
            is_tile = is_figure(text) or words.element.tag == "dt" or self._is_among_tiles(tile)
        return [Label(first + 1, words, value)] if is_tile else []

    def above(self, row: Element) -> list[Label]:
        below = row.getnext()
        if row.tag != "tr" or below is None or below not in self._spans or len(below) != len(row):
            return []
        first, end = self._spans[row]
        if [self._spans.get(cell) for cell in row] != [(at, at + 1) for at in range(first, end)]:
            return []
        is_stressed = partial(self._is_stressed, style=row[0].get("class") if len(row) > 1 else None)
        are_stressed = all(self.is_label(at) and is_stressed(at) for at in range(first, end))
        # A row of headings over many rows is a table's.
        after = below.getnext()
        is_pair = after is None or all(map(is_stressed, range(*self._spans.get(after, (0, 0)))))
        values = range(*self._spans[below])
        if not (are_stressed and is_pair and values) or any(map(is_stressed, values)):
            return []
        return [
            Label(at, Node(cell), Node(own))
            for at, (cell, own) in enumerate(zip(row, below, strict=True), first)
        ]

    def beside(self, box: Element) -> list[Label]:
        (first, end), other = self._spans[box], box.getnext()
        if other is None or self._spans.get(other) != (end, 2 * end - first) or box.tag == "tr":
            return []
        lines = [*self._leaves[first + 1 : end], *self._leaves[end + 1 : 2 * end - first]]
        if any(leaf.gap != "\n" for leaf in lines) or any(leaf.in_link for leaf in self._leaves[first:end]):
            return []
        values = range(end, 2 * end - first)
        if not all(map(self.is_label, range(first, end))) or any(map(self._is_constant, values)):
            return []
        # A caption over a value that most pages share is two template texts too, but in unlike markup.
        if len({_style(leaf) for leaf in self._leaves[first:end]}) > 1:
            return []
        nodes = [leaf.node for leaf in self._leaves[first : values.stop]]
        return [
            Label(first + place, nodes[place], nodes[len(values) + place]) for place in range(len(values))
        ]

    def _halves(self, tile: Element) -> tuple[Node, Node] | None:
        """The value and the words of a box that holds just those, in that order."""
        first, end = self._spans.get(tile, (0, 0))
        if end - first != 2 or not self.is_label(end - 1) or self._leaves[end - 1].text.endswith(COLONS):
            return None
        value = next((child for child in tile if self._spans.get(child) == (first, first + 1)), None)
        if value is None:
            return None
        if self._leaves[end - 1].node == Node(value, "tail"):
            return Node(value), Node(value, "tail")
        words = value.getnext()
        if words is None or self._spans[words][1] != end:
            return None
        # "Add to cart" stands right behind a price, and does not name it.
        if words.tag == "a" or next(words.iter("button"), None) is not None:
            return None
        return Node(value), Node(words)

    def _is_among_tiles(self, tile: Element) -> bool:
        """Whether a like box beside it has a figure over its words, as "30 min" is beside "Easy"."""
        near = (
            *islice(tile.itersiblings(), _NEAR_TILES),
            *islice(tile.itersiblings(preceding=True), _NEAR_TILES),
        )
        for other in near if not self._is_constant(self._spans[tile][0]) else ():
            is_like = other.tag == tile.tag and other.get("class") == tile.get("class")
            if is_like and self._halves(other) and is_figure(self._leaves[self._spans[other][0]].text):
                return True
        return False

    def _is_constant(self, at: int) -> bool:
        return self._pages.census[self._leaves[at].text] == len(self._pages)

    def _is_stressed(self, at: int, style: str | None) -> bool:
        """By its tag, or by the class that the labels' cells have."""
        holder = self._leaves[at].node.holder
        around = (holder, *islice(holder.iterancestors(), 2))
        return any(own.tag in _STRESSING_TAGS or (style and own.get("class") == style) for own in around)
