"""A page's text blocks and the elements around them, measured once for every method.

    <div class="menu"><a href="/">Home</a></div>
    <div class="story"><h1>The wall</h1><p>The harbour board has agreed to mend the wall by winter.</p></div>

This page has three blocks. Each gets its size in letters, the size of its links, and its weight as prose:
only the sentence is long enough to have any. Each element that holds text becomes an `OutlineNode` with the
sums of its blocks, and with the roles that its tag and classes suggest, such as navigation for the menu.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from induction.page.blocks import Block, text_blocks
from induction.page.hints import Role, describe
from induction.page.metadata import meta_content, window_title
from induction.page.model import Document, Element
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import fold, text_size

# A line that is a smaller part of the title than this is the site's or the section's name.
_HEADLINE_SHARE = 0.4
_LONGEST_HEADLINE = 300
# A line that repeats the title ranks 2, or more if it is a heading.
_REPEAT_RANKS = dict.fromkeys(HEADING_TAGS, 4) | {"h1": 5}
# Most lines differ from the title within this many characters.
_GLANCE = 8
_FIRST_NAME = re.compile(r"[^\s\d]+")
_NOT_LETTERS = re.compile(r"\W+")
_BOILERPLATE = frozenset(Role) - {Role.CONTENT}

# Labels, dates and menu items are shorter than this many letters; sentences are longer.
_LABEL_SIZE = 25
# Linked words count against a block twice, so that one that is half links has no weight.
_LINK_COST = 2
# A long line with no punctuation is more often a headline or a row of keywords than a sentence.
_UNPUNCTUATED_WEIGHT = 0.4
_PUNCTUATION = re.compile(r"[.,!?;](?!\w)|[。，！？；、।؟،۔։።]|[\u0e00-\u0e7f] ")
_CUT_OFF = re.compile(r"(?:\.\.\.|…)\W{0,3}$")
_CUT_OFF_WEIGHT = 0.5


class OutlineNode(msgspec.Struct, eq=False):
    """An element that holds text. Its blocks are `blocks[start:end]` of the outline."""

    element: Element
    tag: str
    look: tuple[str, str]
    """The tag and classes: what siblings made by one piece of a template have in common."""
    parent: "OutlineNode | None"
    roles: frozenset[Role]
    start: int
    end: int = 0
    children: list["OutlineNode"] = []
    size: int = 0
    link_size: int = 0
    prose: float = 0.0
    """How much of the text reads as running prose."""
    own_prose: float = 0.0
    """The same, less what the children hold."""

    @property
    def count(self) -> int:
        return self.end - self.start

    @property
    def link_share(self) -> float:
        return self.link_size / max(1, self.size)

    @property
    def indexes(self) -> range:
        return range(self.start, self.end)

    @property
    def kind(self) -> tuple[str, str]:
        """The look without the states that follow the first class: "post odd" is a "post"."""
        match = _FIRST_NAME.search(self.look[1])
        return self.tag, match[0] if match else ""

    @property
    def is_boilerplate(self) -> bool:
        """Whether its names say that it is anything but content."""
        return not self.roles.isdisjoint(_BOILERPLATE)

    def lineage(self) -> Iterator["OutlineNode"]:
        """The node, then its ancestors up to the body."""
        node: OutlineNode | None = self
        while node:
            yield node
            node = node.parent

    def holds(self, index: int | None) -> bool:
        return index is not None and self.start <= index < self.end


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    """The lists other than `nodes` have one item for each block."""

    blocks: Sequence[Block]
    sizes: list[int]
    link_sizes: list[int]
    prose: list[float]
    holders: list[OutlineNode]
    nodes: list[OutlineNode]
    """In document order, so that a parent comes before its children; the first is the body."""
    headline: int | None
    """The index of the block that is the page's headline."""

    def around(self, first: int, last: int) -> OutlineNode:
        """The innermost node that holds these two blocks."""
        return next(node for node in self.holders[first].lineage() if node.holds(last))

    def twins(self, model: OutlineNode) -> list[OutlineNode]:
        """The nodes of its kind at the end of the same path of tags, itself among them."""
        level = self.nodes[:1]
        for step in reversed(list(model.lineage())[:-1]):
            level = [child for node in level for child in node.children if child.tag == step.tag]
        kind = _named_kind(model)
        return [node for node in level if _named_kind(node) == kind]

    def is_link(self, index: int) -> bool:
        """Whether most of the block is linked."""
        return 2 * self.link_sizes[index] > self.sizes[index]


def _named_kind(node: OutlineNode) -> tuple[str, str]:
    """A node with no class of its own goes by its parent's."""
    if node.kind[1] or not node.parent:
        return node.kind
    return node.parent.kind


def outline(document: Document, blocks: Sequence[Block] | None = None) -> Outline:
    """`blocks`, if given, are `text_blocks(document.body)`."""
    if blocks is None:
        blocks = text_blocks(document.body)
    sizes = [text_size(block.text) for block in blocks]
    link_sizes = [text_size(block.link_text) if block.link_text else 0 for block in blocks]
    prose = list(map(_prose_weight, blocks, sizes, link_sizes))
    nodes, holders = _nodes(document.body, blocks)
    for index, node in enumerate(holders):
        node.end = index + 1
        node.size += sizes[index]
        node.link_size += link_sizes[index]
        node.own_prose += prose[index]
    _add_up(nodes)
    return Outline(blocks, sizes, link_sizes, prose, holders, nodes, find_headline(document, blocks))


def _nodes(body: Element, blocks: Sequence[Block]) -> tuple[list[OutlineNode], list[OutlineNode]]:
    """Every node in document order, and the innermost node of each block."""
    known = {body: OutlineNode(body, "body", ("body", ""), None, frozenset(), 0)}
    holders = []
    for index, block in enumerate(blocks):
        element = block.holder
        # Half of a page's blocks are one link in a box, and the box says all there is to say.
        if element.tag == "a" and len(block.box) == 1 and element.getparent() is block.box:
            element = block.box
        new = []
        while element not in known and (parent := element.getparent()) is not None:
            new.append(element)
            element = parent
        node = known[element]
        for element in reversed(new):
            look, roles = describe(element)
            known[element] = child = OutlineNode(element, look[0], look, node, roles, index)
            node.children.append(child)
            node = child
        holders.append(node)
    return list(known.values()), holders


def _add_up(nodes: list[OutlineNode]) -> None:
    for node in reversed(nodes):
        node.prose += node.own_prose
        if parent := node.parent:
            if node.end > parent.end:
                parent.end = node.end
            parent.size += node.size
            parent.link_size += node.link_size
            parent.prose += node.prose


def _letters(text: str) -> str:
    """Titles and headlines often differ in their quotes and dashes."""
    return _NOT_LETTERS.sub("", fold(text))


def find_headline(document: Document, blocks: Sequence[Block]) -> int | None:
    """The line that repeats the page's title, a heading for choice; else the first `h1`."""
    titles = [_letters(t) for t in (meta_content(document, "og:title"), window_title(document)) if t]
    shortest = _HEADLINE_SHARE * min(map(len, titles), default=0)
    longest = 2 * max(map(len, titles), default=0)
    letters = "".join(titles)
    best, best_rank = None, 0.0
    for index, block in enumerate(blocks):
        tag = block.box.tag
        rank = 1.0 if tag == "h1" and not block.link_text else 0.0
        if shortest <= len(block.text) <= longest and _letters(block.text[:_GLANCE]) in letters:
            text = _letters(block.text)
            if len(text) >= shortest and any(text in title for title in titles):
                rank += _REPEAT_RANKS.get(str(tag), 2)
                if block.link_text:
                    rank -= 0.5
                rank += len(text) / _LONGEST_HEADLINE
        if rank > best_rank:
            best, best_rank = index, rank
    return best


def _prose_weight(block: Block, size: int, link_size: int) -> float:
    """How many letters of running text the block is worth."""
    tag = block.box.tag
    if tag == "pre":
        return size
    weight = size - _LINK_COST * link_size - _LABEL_SIZE
    if weight <= 0:
        return 0.0
    if tag in HEADING_TAGS or not _PUNCTUATION.search(block.text):
        return weight * _UNPUNCTUATED_WEIGHT
    if _CUT_OFF.search(block.text[-8:]):
        return weight * _CUT_OFF_WEIGHT
    return weight
