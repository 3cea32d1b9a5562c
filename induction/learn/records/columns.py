"""Aligning records into a tree of columns, after Zhai and Liu's partial tree alignment."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from induction.learn.records.outline import TEXT_TAG, Node, Outline
from induction.learn.records.regions import Region
from induction.learn.records.rows import Record
from induction.learn.records.siblings import Cells, Mark, Step, deal
from induction.page.blocks import shown_text
from induction.page.model import Element
from induction.wrapper.xpath import select

STRUCK_TAGS = ("del", "s", "strike")
# Real records are under 15 levels deep; below that are unclosed tags.
_MAX_DEPTH = 24
# An element with more text nodes is no value: an unclosed tag has swallowed the records after it.
_MAX_TEXT_NODES = 80


@dataclass(eq=False)
class Column:
    """The nodes that play one part in the records."""

    step: Step
    parent: "Column | None"
    cells: Cells
    outline: Outline
    origins: frozenset[Element]
    """The elements of the aligned records."""
    records: frozenset[Element]
    """Those, and the elements of any records of another layout."""
    is_row: bool = False
    """Whether each node is a whole record and a row of a table."""

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for nodes in self.cells.values() for node in nodes]

    @property
    def tag(self) -> str:
        return self.nodes[0].tag

    @property
    def is_single(self) -> bool:
        """Whether no record has two."""
        return len(self.nodes) == len(self.cells)

    @property
    def has_text(self) -> bool:
        return any(node.start < node.end for node in self.nodes)

    @property
    def is_struck(self) -> bool:
        return self.tag in STRUCK_TAGS

    @property
    def first_texts(self) -> list[Node]:
        return [self.outline.texts[node.start] for node in self.nodes if node.start < node.end]

    @cached_property
    def lineage(self) -> list["Column"]:
        """The columns from the record's element, or one of its other rows, down to this one."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @cached_property
    def words(self) -> str:
        """The words in the names that most of the nodes have."""
        counts = Counter(word for node in self.nodes for word in dict.fromkeys(node.words.split()))
        return " ".join(word for word, count in counts.items() if count > len(self.nodes) / 2)

    @cached_property
    def values(self) -> dict[int, str]:
        """The first text of each record that has one."""
        texts = {
            number: next(filter(None, map(self.text_of, nodes)), "") for number, nodes in self.cells.items()
        }
        return {number: text for number, text in texts.items() if text}

    @cached_property
    def children(self) -> list["Column"]:
        if len(self.lineage) >= _MAX_DEPTH:
            return []
        families = [(number, node.children) for number, nodes in self.cells.items() for node in nodes]
        columns = []
        for step, cells in deal(families, self.outline, is_row=self.is_row):
            own = {n: [node for node in nodes if not self._is_record(node)] for n, nodes in cells.items()}
            if cells := {number: nodes for number, nodes in own.items() if nodes}:
                columns.append(Column(step, self, cells, self.outline, self.origins, self.records))
        return sorted(columns, key=lambda column: sum(n.place for n in column.nodes) / len(column.nodes))

    def _is_record(self, node: Node) -> bool:
        """A record inside another is a reply, or follows an unclosed tag; it is no part of the outer one."""
        return node.tag != TEXT_TAG and node.element in self.records

    def text_of(self, node: Node) -> str:
        if node.tag == TEXT_TAG:
            return node.text
        return shown_text(node.element) if 0 < node.end - node.start <= _MAX_TEXT_NODES else ""

    def xpath(self, start: "Column | None" = None) -> str:
        """The path from the record's element, or from a column above.

        The steps above the last name or caption keep their tests only if the sample needs them.
        """
        steps = [column.step for column in self.lineage[len(start.lineage) if start else 0 :]]
        origins = [node.element for node in start.nodes] if start else self.origins
        last_named = max((n for n, s in enumerate(steps) if s.mark in (Mark.CAPTION, Mark.NAME)), default=0)
        path = [step.xpath for step in steps]
        selected = _count(path, origins)
        for place, step in enumerate(steps[:last_named]):
            looser = [*path[:place], step.select, *path[place + 1 :]]
            if looser != path and step.mark is not Mark.CAPTION and _count(looser, origins) == selected:
                path = looser
        return _joined(path)


def _joined(steps: list[str]) -> str:
    return "/".join(step for step in steps if step != ".") or "."


def _count(steps: list[str], origins: Collection[Element]) -> int:
    xpath = _joined(steps)
    return sum(len(select(origin, xpath)) for origin in origins)


def align(
    records: list[Record], outline: Outline, region: Region | None = None, others: Iterable[Record] = ()
) -> list[Column]:
    """A column for the records' own elements, and one for each of their other rows, in page order."""
    cells = {number: [record.node] for number, record in enumerate(records)}
    origins = frozenset(record.node.element for record in records)
    known = origins.union(record.node.element for record in others)
    is_row = not any(record.rows for record in records)
    tops = {0: Column(Step(".", "", Mark.TAG), None, cells, outline, origins, known, is_row)}
    offsets = {offset for record in records for offset in record.rows} if region else set()
    start = region.start_test if region else ""
    leading = "".join(f" or following-sibling::*[{-n}]/self::*[{start}]" for n in sorted(offsets) if n < 0)
    for offset in offsets:
        # Each hop stops at the next record, so a record that lacks a row never gets its neighbour's.
        axis, stop = ("following", start + leading) if offset > 0 else ("preceding", start)
        hop = f"{axis}-sibling::*[1]/self::*[not({stop})]"
        path = "/".join([hop] * abs(offset))
        cells = {n: [record.rows[offset]] for n, record in enumerate(records) if offset in record.rows}
        tops[offset] = Column(Step(path, "", Mark.POSITION), None, cells, outline, origins, known)
    return [tops[offset] for offset in sorted(tops)]


def walk(columns: list[Column], enter: Callable[[Column], bool] = bool) -> Iterator[Column]:
    """The columns and, where `enter` agrees, those under them, in page order."""
    for column in columns:
        yield column
        if enter(column):
            yield from walk(column.children, enter)
