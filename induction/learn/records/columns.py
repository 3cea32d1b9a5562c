"""Aligning records into a tree of columns, after Zhai and Liu's partial tree alignment.

The children of a column's nodes are dealt into columns by what marks them out: a caption, a name, a tag, and
only then a position. A position is used with the number of siblings it was seen among, so that a missing
sibling gives no value and not the next one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple, TypeAlias

from induction.learn.records.kinds import named_step
from induction.learn.records.names import Name
from induction.learn.records.outline import CAPTION, TEXT_TAG, XML_SPACE, Node, Outline
from induction.learn.records.regions import Region
from induction.learn.records.rows import Record
from induction.page.blocks import CELL_TAGS, shown_text
from induction.page.paths import literal, tag_test

Cells: TypeAlias = dict[int, list[Node]]
"""Nodes by the number of their record."""

# Real records are under 15 levels deep; below that are unclosed tags.
_MAX_DEPTH = 24
# Like siblings are told apart by position when this share of their parents have the same number of them.
_FIXED_COUNT_SHARE = 0.75
# More like siblings than this are a list of values, unless they are the cells of a row.
_MAX_POSITIONS = 8
_XML_SPACES = re.compile(f"[{XML_SPACE}]+")


class Mark(Enum):
    """What tells a column's nodes from their siblings, the surest first."""

    CAPTION = 0
    NAME = 1
    TAG = 2
    POSITION = 3
    NOTHING = 4


class Step(NamedTuple):
    xpath: str
    mark: Mark
    loose: str
    """The step with no test, for where nothing else could be selected."""
    caption: str = ""
    name: Name | None = None


@dataclass(eq=False)
class Column:
    """The nodes that play one part in the records."""

    step: Step
    parent: "Column | None"
    cells: Cells
    outline: Outline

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
        texts = {number: next(filter(None, map(text_of, nodes)), "") for number, nodes in self.cells.items()}
        return {number: text for number, text in texts.items() if text}

    @cached_property
    def children(self) -> list["Column"]:
        if len(self.lineage) >= _MAX_DEPTH:
            return []
        families = [(number, node.children) for number, nodes in self.cells.items() for node in nodes]
        columns = [Column(step, self, cells, self.outline) for step, cells in _deal(families, self.outline)]
        return sorted(columns, key=lambda column: sum(n.place for n in column.nodes) / len(column.nodes))

    def xpath(self, start: "Column | None" = None) -> str:
        """The path from the record's element, or from a column above; only steps that need a test have one."""
        columns = self.lineage[len(start.lineage) :] if start else self.lineage
        tested = [column for column in columns if column.step.mark in (Mark.CAPTION, Mark.NAME)][-1:]
        steps = [
            column.step.xpath if column in tested or column._has_rival(self, tested) else column.step.loose
            for column in columns
        ]
        return "/".join(step for step in steps if step != ".") or "."

    def _has_rival(self, target: "Column", tested: list["Column"]) -> bool:
        """Whether a sibling column leads by the same tags and last name to nodes like the target's."""
        path = target.lineage[len(self.lineage) :]
        is_named_below = any(column in tested for column in path)
        if self.parent is None or (self.step.mark is not Mark.TAG and not is_named_below):
            return True
        rivals = [column for column in self.parent.children if column is not self and column.tag == self.tag]
        for below in path:
            tags = {node.tag for node in below.nodes}
            rivals = [child for rival in rivals for child in rival.children if child.tag in tags]
            if below in tested and (name := below.step.name):
                rivals = [rival for rival in rivals if any(name in node.names for node in rival.nodes)]
        return bool(rivals) or "*" in self.step.xpath


def text_of(node: Node) -> str:
    return node.text if node.tag == TEXT_TAG else shown_text(node.element)


def align(records: list[Record], outline: Outline, region: Region | None = None) -> list[Column]:
    """A column for the records' own elements, and one for each of their other rows, in page order."""
    cells = {number: [record.node] for number, record in enumerate(records)}
    tops = {0: Column(Step(".", Mark.TAG, "."), None, cells, outline)}
    for offset in {offset for record in records for offset in record.rows} if region else ():
        # Each hop stops at the next record, so a record that lacks a row never gets its neighbour's.
        axis = "following" if offset > 0 else "preceding"
        hop = f"{axis}-sibling::*[1]/self::*[not({region and region.start_test})]"
        path = "/".join([hop] * abs(offset))
        cells = {n: [record.rows[offset]] for n, record in enumerate(records) if offset in record.rows}
        tops[offset] = Column(Step(path, Mark.POSITION, path), None, cells, outline)
    return [tops[offset] for offset in sorted(tops)]


def walk(columns: list[Column], enter: Callable[[Column], bool] = bool) -> Iterator[Column]:
    """The columns and, where `enter` agrees, those under them, in page order."""
    for column in columns:
        yield column
        if enter(column):
            yield from walk(column.children, enter)


_Family: TypeAlias = tuple[int, list[Node]]
"""A record's number, and the children of one of its nodes."""


def _deal(families: list[_Family], outline: Outline) -> Iterator[tuple[Step, Cells]]:
    marked: dict[Step, list[tuple[int, Node]]] = defaultdict(list)
    for number, siblings in families:
        for node in siblings:
            for step in _marks(node, siblings, outline):
                marked[step].append((number, node))
    is_grid = len({sum(node.tag in CELL_TAGS for node in siblings) for _, siblings in families}) == 1
    dealt: set[Node] = set()
    used: dict[str, list[str]] = defaultdict(list)
    for step, found in sorted(marked.items(), key=lambda item: _rank(*item)):
        nodes = [node for _, node in found]
        # A class on the cells of some rows is a stripe or a highlight; their place says what they are.
        is_stripe = nodes[0].tag in CELL_TAGS and is_grid and len(nodes) < len(families)
        if len({node.parent for node in nodes}) == len(nodes) and dealt.isdisjoint(nodes) and not is_stripe:
            dealt.update(nodes)
            for tag in {node.tag for node in nodes}:
                used[tag].append(step.xpath)
            yield step, _cells(found)
    rest: dict[str, list[_Family]] = defaultdict(list)
    for number, siblings in families:
        by_tag = defaultdict(list)
        for node in siblings:
            if node not in dealt:
                by_tag[node.tag].append(node)
        for tag, nodes in by_tag.items():
            rest[tag].append((number, nodes))
    for tag, groups in rest.items():
        yield from _by_position(tag, used[tag], groups)


def _rank(step: Step, found: list[tuple[int, Node]]) -> tuple[bool, int, int]:
    """Captions first; then what takes in the most nodes, which passes over a class that marks a state."""
    return step.mark is not Mark.CAPTION, -len(found), step.mark.value


def _marks(node: Node, siblings: list[Node], outline: Outline) -> Iterator[Step]:
    tag = _tag_step(node.tag)
    if captioned := _caption_step(node, siblings, outline):
        yield captioned
    for name in node.names:
        yield Step(named_step(node.tag, name), Mark.NAME, tag, name=name)
    for name in node.names:
        # A member's name is a link and a guest's a span, with one class.
        if name.word:
            yield Step(named_step("*", name), Mark.NAME, "*", name=name)
    if len(node.names) > 1 and (classes := node.element.get("class")):
        yield Step(f"{tag}[@class={literal(classes)}]", Mark.NAME, tag)
    yield Step(tag, Mark.TAG, tag)


def _tag_step(tag: str) -> str:
    return f"{TEXT_TAG}[normalize-space()]" if tag == TEXT_TAG else tag_test(tag)


def _caption_step(node: Node, siblings: list[Node], outline: Outline) -> Step | None:
    """For a node that has no name, the caption in the element before it or at its own start."""
    if node.start == node.end or any(name.word for name in node.names):
        return None
    tag = _tag_step(node.tag)
    before = siblings[node.place - 1] if node.place else None
    if before and before.tag != TEXT_TAG and before.end - before.start == 1:
        caption = outline.texts[before.start].text
        is_caption = before.tag in ("dt", "th") or CAPTION.fullmatch(caption)
        if is_caption and before.tag != node.tag and outline.uses[caption] > 2:
            raw = _XML_SPACES.sub(" ", "".join(before.element.itertext())).strip(" ")
            test = f"preceding-sibling::*[1][normalize-space()={literal(raw)}]"
            return Step(f"{tag}[{test}]", Mark.CAPTION, tag, caption)
    found = CAPTION.match(outline.texts[node.start].text)
    if found and outline.captions[found[0]] > 2 and node.tag not in CELL_TAGS and node.end - node.start <= 2:
        test = f'starts-with(normalize-space(translate(., "\xa0", " ")), {literal(found[0])})'
        return Step(f"{tag}[{test}]", Mark.CAPTION, tag, found[0])
    return None


def _by_position(tag: str, used: list[str], groups: list[_Family]) -> Iterator[tuple[Step, Cells]]:
    """Columns for the siblings of one tag that nothing marks out; `used` are the steps of those with a mark."""
    loose = _tag_step(tag)
    step = loose + "".join(f"[not(self::{xpath})]" for xpath in used)
    count, parents = Counter(len(nodes) for _, nodes in groups).most_common(1)[0]
    is_fixed = parents >= _FIXED_COUNT_SHARE * len(groups) and (count <= _MAX_POSITIONS or tag in CELL_TAGS)
    if not is_fixed or count == 1:
        found = [(number, node) for number, nodes in groups for node in nodes]
        yield Step(step, Mark.TAG if len(found) == len(groups) else Mark.NOTHING, loose), _cells(found)
        return
    for index in range(count):
        found = [(number, nodes[index]) for number, nodes in groups if len(nodes) == count]
        yield Step(f"{step}[last()={count}][{index + 1}]", Mark.POSITION, loose), _cells(found)


def _cells(found: list[tuple[int, Node]]) -> Cells:
    cells: Cells = {}
    for number, node in found:
        cells.setdefault(number, []).append(node)
    return cells
