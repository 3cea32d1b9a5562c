"""The block tree that both segmentation methods give, and the same tree as plain data for writing out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import msgspec

from induction.content.outline import Outline, OutlineNode
from induction.page.blocks import Block, Content, join_blocks
from induction.page.model import Document

Direction: TypeAlias = Literal["horizontal", "vertical"]
PageKind: TypeAlias = Literal["content", "index"]

# The window that pages are laid out in, in CSS pixels: wide enough for desktop layouts.
WINDOW_WIDTH = 1280
WINDOW_HEIGHT = 900
LANDMARK_TAGS = frozenset({"header", "footer", "nav", "aside", "main", "article"})


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle on the page, in CSS pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


def bounding(boxes: Iterable[Box]) -> Box:
    """The smallest box around these, of which there is at least one."""
    lefts, tops, rights, bottoms = zip(*((b.left, b.top, b.right, b.bottom) for b in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def follows_rule(node: OutlineNode) -> bool:
    """Whether an `<hr>` comes just before the node."""
    previous = node.element.getprevious()
    return previous is not None and previous.tag == "hr"


def best_run(values: Iterable[float]) -> tuple[int, int]:
    """The start and end of the slice with the greatest sum; empty if no value is positive."""
    best, best_sum = (0, 0), 0.0
    start, running = 0, 0.0
    for end, value in enumerate(values, 1):
        running += value
        if running > best_sum:
            best, best_sum = (start, end), running
        elif running <= 0:
            start, running = end, 0.0
    return best


@dataclass(frozen=True, slots=True)
class Separator:
    """The bars between a segment's children."""

    direction: Direction
    weight: int


@dataclass(slots=True, eq=False)
class Segment:
    """A part of the page that a reader sees as one."""

    box: Box
    indexes: Sequence[int]
    """Its text blocks, as places in the outline."""
    children: list["Segment"] = field(default_factory=list)
    separator: Separator | None = None
    coherence: int | None = None
    """From 1 for a whole page to 10 for text that is all alike; never less than its parent's."""

    def leaves(self) -> Iterator["Segment"]:
        """In reading order."""
        stack = [self]
        while stack:
            segment = stack.pop()
            stack += reversed(segment.children)
            if not segment.children:
                yield segment


@dataclass(frozen=True, slots=True, eq=False)
class Segmentation:
    page: Outline
    root: Segment
    kind: PageKind
    content: Content

    def leaf_blocks(self) -> list[list[Block]]:
        """The text blocks of each undivided segment; between them, every block that the page shows."""
        return [[self.page.blocks[index] for index in leaf.indexes] for leaf in self.root.leaves()]


class BlockNode(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    """Its place in the tree: 1.3.2 is the second part of the third part of the page."""
    xpath: str
    """The innermost element around the block."""
    x: int
    y: int
    width: int
    height: int
    letters: int
    link_share: float
    content: bool
    """Whether any of its text is the page's main content."""
    coherence: int | None = None
    separator: Separator | None = None
    text: str | None = None
    """Only undivided blocks have it."""
    children: list["BlockNode"] = []


class BlockTree(msgspec.Struct, frozen=True, kw_only=True):
    version: int = 1
    source: str
    url: str | None
    method: str
    kind: PageKind
    problems: tuple[str, ...]
    root: BlockNode


def block_tree(document: Document, method: str, segmentation: Segmentation) -> BlockTree:
    page = segmentation.page
    kept = set(segmentation.content.blocks)
    tree = document.root.getroottree()

    def describe(segment: Segment, name: str) -> BlockNode:
        indexes, box = segment.indexes, segment.box
        node = page.around(indexes[0], indexes[-1]) if indexes else page.nodes[0]
        letters = sum(page.sizes[index] for index in indexes)
        return BlockNode(
            id=name,
            xpath=tree.getpath(node.element),
            x=round(box.left),
            y=round(box.top),
            width=round(box.width),
            height=round(box.height),
            letters=letters,
            link_share=round(sum(page.link_sizes[index] for index in indexes) / max(1, letters), 2),
            content=any(page.blocks[index] in kept for index in indexes),
            coherence=segment.coherence,
            separator=segment.separator,
            text=None if segment.children else join_blocks(page.blocks[index] for index in indexes),
            children=[describe(child, f"{name}.{place}") for place, child in enumerate(segment.children, 1)],
        )

    return BlockTree(
        source=document.page.source,
        url=document.url,
        method=method,
        kind=segmentation.kind,
        problems=document.problems,
        root=describe(segmentation.root, "1"),
    )
