"""The block tree that both segmentation methods give."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from induction.content.outline import Outline, OutlineNode
from induction.page.blocks import Block, Content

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
