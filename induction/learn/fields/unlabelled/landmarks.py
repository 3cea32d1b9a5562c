"""Where each page's headline and main text are, and how far a value stands from them."""

from collections.abc import Sequence
from itertools import islice
from statistics import median

from induction.learn.fields.nodes import Node, text_nodes
from induction.learn.fields.study import Study
from induction.learn.fields.unlabelled.columns import Column
from induction.learn.sample import TemplateSample
from induction.page.model import Element
from induction.page.paths import lineage

# A column is in the same place on every page, so a few are enough to measure it.
_MEASURED_PAGES = 5
_FAR = 1000.0


class Landmarks:
    """Distances are counted in text nodes."""

    def __init__(self, sample: TemplateSample, study: Study) -> None:
        self._order = [{node: index for index, (node, _) in enumerate(page)} for page in study.texts]
        self._in_text: set[Node] = set()
        self._spans: list[tuple[int, int, int]] = []
        self.central: set[Element] = set()
        """The elements around a headline, or around the start of a main text."""
        for texts, order, title, content in zip(
            study.texts, self._order, sample.titles, sample.contents, strict=True
        ):
            body = [
                Node(element, "tail" if is_tail else "text")
                for b in content.blocks
                for element, is_tail in b.slots
            ]
            marks = [*filter(None, [_headline(texts, title)]), *body[:1]]
            self._in_text.update(body)
            self.central.update(element for node in marks for element in lineage(node.holder))
            places = [order[node] for node in (*marks, *body[-1:]) if node in order] or [0]
            self._spans.append((places[0], min(places), max(places)))

    def from_headline(self, column: Column) -> float:
        return median([abs(at - headline) for at, (headline, _, _) in self._positions(column)] or [_FAR])

    def is_below(self, column: Column) -> bool:
        """Whether it follows the headline."""
        return all(at > headline for at, (headline, _, _) in self._positions(column))

    def is_past(self, column: Column, marks: Sequence[Element | None]) -> bool:
        """Whether it is in or after the element that is given for its page."""
        page, cells = next(iter(column.cells.items()))
        mark, order = marks[page], self._order[page]
        start, node = None if mark is None else _first_text(Node(mark)), _first_text(cells[0].node)
        return start in order and node in order and order[node] >= order[start]

    def from_article(self, column: Column) -> float:
        """The distance from the headline, the main text and what lies between them."""
        return median(
            [max(0, start - at, at - end) for at, (_, start, end) in self._positions(column)] or [_FAR]
        )

    def is_in_text(self, column: Column) -> bool:
        node = _first_text(column.first.node)
        return node in self._in_text

    def _positions(self, column: Column) -> list[tuple[int, tuple[int, int, int]]]:
        firsts = (
            (page, _first_text(cells[0].node))
            for page, cells in islice(column.cells.items(), _MEASURED_PAGES)
        )
        return [
            (self._order[page][node], self._spans[page]) for page, node in firsts if node in self._order[page]
        ]


def _headline(texts: Sequence[tuple[Node, str]], title: str | None) -> Node | None:
    echoes = [
        node
        for node, text in texts
        if title and len(title) < 2 * len(text) < 4 * len(title) and (text in title or title in text)
    ]
    for tag in ("h1", "h2", "h3"):
        for node in echoes:
            if node.holder.tag == tag or next(node.holder.iterancestors(tag), None) is not None:
                return node
    return next(iter(echoes), None)


def _first_text(node: Node) -> Node | None:
    """The node's first text, or for a picture the first text near it."""
    if node.is_text:
        return node
    around = (node.element, *islice(node.element.iterancestors(), 4))
    return next((first for element in around for first, _ in text_nodes(element)), None)
