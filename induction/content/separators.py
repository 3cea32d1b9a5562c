"""The `separators` method: top-down segmentation by separator bars alone, with no browser.

    <header>Site</header>                                        +---------------+
    <div>                                                        | header        |
      <aside>Menu</aside>                                        +=======+=======+
      <div><p>First...</p><p>Second...</p></div>                 | aside |  p p  |
    </div>                                                       +-------+-------+

First a layout is sketched. Widths and columns come from the markup, and each part gets as many lines as its
text needs. There is a bar between any two neighbouring parts, weighed by how much the markup sets them
apart: much between the columns, and nothing between the paragraphs.

The largest block is cut along its heaviest bars, again and again, until the page has enough blocks or each
is too short, narrow or low to cut. The content is the run of blocks with the most prose.
"""

import heapq
import re
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from math import ceil

from induction.content.auto import index_content
from induction.content.importance import Prominence, find_core, grow
from induction.content.outline import Outline, OutlineNode, outline
from induction.content.pruning import prune_chosen
from induction.content.segments import (
    LANDMARK_TAGS,
    WINDOW_WIDTH,
    Box,
    Segment,
    Segmentation,
    Separator,
    best_run,
    bounding,
    follows_rule,
)
from induction.page.blocks import Content
from induction.page.hints import Role
from induction.page.model import Document
from induction.page.tags import HEADING_TAGS

# A letter and a line of 16-pixel text.
_LETTER_WIDTH = 8
_LINE_HEIGHT = 24
# A side bar's usual share of its row.
_SIDE_BAR_SHARE = 0.25
# Browsers widen a column to its longest word, whatever the markup says.
_NARROWEST = 40

_ROW_STYLE = re.compile(r"display\s*:\s*flex(?!.*column)|grid-template-columns", re.IGNORECASE)
_FLOAT_STYLE = re.compile(r"float\s*:\s*(?:left|right)", re.IGNORECASE)
_WIDTH_STYLE = re.compile(r"(?<![\w-])width\s*:\s*([^;]+)", re.IGNORECASE)
_LENGTH = re.compile(r"\s*(\d{1,5}(?:\.\d+)?)\s*(%|px|)\s*", re.IGNORECASE)
_TWELFTHS = re.compile(r"\b(?:col-(?:[a-z]{2}-)?|span-?|grid[-_])(1[0-2]|[1-9])\b")
_SIDE_BAR = re.compile(r"(?<!\S)side-?bar", re.IGNORECASE)

_TEXT_TAGS = frozenset("p ul ol li dl dt dd pre blockquote tr".split()) | HEADING_TAGS
# What a bar weighs for each thing that sets its two sides apart; bars between paragraphs weigh nothing.
_COLUMN_BAR = 5
_LANDMARK_BAR = 3
_RULE_BAR = 3
_BOX_BAR = 2
_LINKS_BAR = 1
_HEADING_BAR = 1
# A letter that is not prose costs a run of blocks this many that are; a line of links costs double.
_BOILERPLATE_COST = 0.5


@dataclass(frozen=True, slots=True)
class Limits:
    """When cutting stops. The defaults leave a menu, a teaser or a few paragraphs in one piece."""

    max_blocks: int = 150
    min_text: int = 200
    min_width: int = 200
    min_height: int = 72


DEFAULT_LIMITS = Limits()


def segment(document: Document, limits: Limits = DEFAULT_LIMITS) -> Segmentation:
    page = outline(document)
    root = _Cutter(page, limits).cut(_sketch(page))
    prominence = Prominence(page)
    if index := index_content(page, prominence, grow(page, find_core(page, prominence))):
        return Segmentation(page, root, "index", index)
    return Segmentation(page, root, "content", _main_run(page, list(root.leaves()), prominence))


def extract(document: Document) -> Content:
    return segment(document).content


@dataclass(slots=True, eq=False)
class _Part:
    """An element, or a line of text that has none of its own, with its place."""

    node: OutlineNode | None
    start: int
    end: int
    parts: list["_Part"] = field(default_factory=list)
    is_row: bool = False
    left: float = 0
    top: float = 0
    width: float = WINDOW_WIDTH
    height: float = 0

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.left + self.width, self.top + self.height)


def _sketch(page: Outline) -> _Part:
    """The body, laid out."""
    # Widths go down the tree, heights come back up, and then places go down.
    parts = [_Part(page.nodes[0], 0, len(page.blocks))]
    for part in parts:
        if part.node and part.node.count > 1:
            part.parts = _parts_of(part.node)
            _share_width(part, part.node)
            parts += part.parts
    for part in reversed(parts):
        if part.parts:
            heights = [inner.height for inner in part.parts]
            part.height = max(heights) if part.is_row else sum(heights)
        elif part.end > part.start:
            part.height = _LINE_HEIGHT * ceil(page.sizes[part.start] * _LETTER_WIDTH / part.width)
    for part in parts:
        _place_parts(part)
    return parts[0]


def _parts_of(node: OutlineNode) -> list[_Part]:
    """Its children, and the lines of its own text between them, in document order."""
    parts = []
    index = node.start
    for child in node.children:
        parts += [_Part(None, own, own + 1) for own in range(index, child.start)]
        parts.append(_Part(child, child.start, child.end))
        index = child.end
    return parts + [_Part(None, own, own + 1) for own in range(index, node.end)]


def _share_width(part: _Part, node: OutlineNode) -> None:
    for inner in part.parts:
        inner.width = part.width
    if not 1 < len(part.parts) == len(node.children) <= part.width / _NARROWEST:
        return
    part.is_row = _is_row(node)
    if part.is_row:
        shares = [_declared_share(child, part.width) for child in node.children]
        rest = max(1 - sum(shares), _SIDE_BAR_SHARE) / max(1, shares.count(0))
        shares = [share or rest for share in shares]
        total = sum(shares)
        for inner, share in zip(part.parts, shares, strict=True):
            inner.width = max(_NARROWEST, part.width * share / total)


def _is_row(node: OutlineNode) -> bool:
    if node.tag == "tr" or _ROW_STYLE.search(node.element.get("style", "")):
        return True
    columns = sum(map(is_column, node.children))
    # One column of a row is often left to take what the others leave.
    return len(node.children) <= 3 and columns >= len(node.children) - 1


def is_column(node: OutlineNode) -> bool:
    """Whether the markup says that the node stands beside its neighbours."""
    return bool(_is_side_bar(node) or _FLOAT_STYLE.search(node.element.get("style", "")) or _twelfths(node))


def _is_side_bar(node: OutlineNode) -> bool:
    if Role.CHROME not in node.roles:
        return False
    names = f"{node.element.get('id', '')} {node.element.get('class', '')}"
    return node.tag == "aside" or bool(_SIDE_BAR.search(names))


def _twelfths(node: OutlineNode) -> int:
    """The width in a twelve-column grid, if less than all of it."""
    return int(match[1]) % 12 if (match := _TWELFTHS.search(node.look[1])) else 0


def _declared_share(node: OutlineNode, row_width: float) -> float:
    """The node's share of its row; 0 if the markup does not say."""
    styled = _WIDTH_STYLE.search(node.element.get("style", ""))
    if length := _LENGTH.fullmatch(styled[1] if styled else node.element.get("width", "")):
        return float(length[1]) / (100 if length[2] == "%" else row_width)
    return _SIDE_BAR_SHARE if _is_side_bar(node) else _twelfths(node) / 12


def _place_parts(part: _Part) -> None:
    left, top = part.left, part.top
    for inner in part.parts:
        inner.left, inner.top = left, top
        if part.is_row:
            left += inner.width
        else:
            top += inner.height


class _Cutter:
    def __init__(self, page: Outline, limits: Limits) -> None:
        self._page = page
        self._limits = limits
        self._text_before = [0, *accumulate(page.sizes)]
        self._largest_first: list[tuple[float, int, Segment, list[_Part], bool]] = []
        self._order = count()

    def cut(self, body: _Part) -> Segment:
        root = self._block([body], is_row=False)
        blocks = 1
        while self._largest_first:
            *_, block, parts, is_row = heapq.heappop(self._largest_first)
            while len(parts) == 1:
                parts, is_row = parts[0].parts, parts[0].is_row
            bars = [self._weight(a, b, is_row) for a, b in pairwise(parts)]
            heaviest = max(bars, default=0)
            cuts = [place for place, bar in enumerate(bars, 1) if bar == heaviest]
            if heaviest and blocks + len(cuts) <= self._limits.max_blocks:
                blocks += len(cuts)
                block.separator = Separator("vertical" if is_row else "horizontal", heaviest)
                block.children = [self._block(parts[a:b], is_row) for a, b in pairwise([0, *cuts, None])]
        return root

    def _block(self, parts: list[_Part], is_row: bool) -> Segment:
        """A segment of these parts, queued for cutting if it is large enough."""
        start, end = parts[0].start, parts[-1].end
        box = bounding(part.box for part in parts)
        block = Segment(box, range(start, end))
        limits = self._limits
        size = self._text_before[end] - self._text_before[start]
        if size >= limits.min_text and box.width >= limits.min_width and box.height >= limits.min_height:
            area = box.width * box.height
            heapq.heappush(self._largest_first, (-area, next(self._order), block, parts, is_row))
        return block

    def _weight(self, before: _Part, after: _Part, is_row: bool) -> int:
        page = self._page
        nodes = [part.node for part in (before, after) if part.node]
        return (
            _COLUMN_BAR * is_row
            + _LANDMARK_BAR * any(node.tag in LANDMARK_TAGS or node.is_boilerplate for node in nodes)
            + _RULE_BAR * bool(after.node and follows_rule(after.node))
            + _BOX_BAR * any(node.count > 1 and node.tag not in _TEXT_TAGS for node in nodes)
            + _LINKS_BAR * (page.is_link(before.end - 1) != page.is_link(after.start))
            + _HEADING_BAR * (page.blocks[after.start].box.tag in HEADING_TAGS)
        )


def _main_run(page: Outline, leaves: list[Segment], prominence: Prominence) -> Content:
    """The run of blocks with the most prose for the least boilerplate."""
    first, end = best_run([_score(page, leaf, prominence) for leaf in leaves])
    return prune_chosen(page, [index for leaf in leaves[first:end] or leaves for index in leaf.indexes])


def _score(page: Outline, leaf: Segment, prominence: Prominence) -> float:
    prose = sum(page.prose[i] * prominence.trust(page.holders[i]) for i in leaf.indexes)
    boilerplate = sum(page.sizes[i] for i in leaf.indexes) - prose
    links = sum(page.link_sizes[i] for i in leaf.indexes if page.is_link(i))
    return prose - _BOILERPLATE_COST * (boilerplate + links)
