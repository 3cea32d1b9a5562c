"""The `separators` method: top-down segmentation by separator bars alone, with no browser.

There is a bar between any two neighbouring parts of a block, weighed by how much the markup sets them
apart. The largest block is cut along its heaviest bars, again and again, until the page has enough
blocks or each is too short, narrow or low to cut.
"""

import heapq
from dataclasses import dataclass
from itertools import accumulate, count, pairwise

from induction.content.growth import grow
from induction.content.importance import Prominence, find_core
from induction.content.listing import index_content
from induction.content.outline import Outline, outline
from induction.content.pruning import prune_chosen
from induction.content.segments import LANDMARK_TAGS, Segment, Segmentation, Separator, bounding, follows_rule
from induction.content.signal import best_run
from induction.content.sketch import Part, sketch
from induction.page.blocks import Content
from induction.page.model import Document
from induction.page.tags import HEADING_TAGS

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
    root = _Cutter(page, limits).cut(sketch(page))
    prominence = Prominence(page)
    if index := index_content(page, prominence, grow(page, find_core(page, prominence))):
        return Segmentation(page, root, "index", index)
    return Segmentation(page, root, "content", _main_run(page, list(root.leaves()), prominence))


def extract(document: Document) -> Content:
    return segment(document).content


class _Cutter:
    def __init__(self, page: Outline, limits: Limits) -> None:
        self._page = page
        self._limits = limits
        self._text_before = [0, *accumulate(page.sizes)]
        self._largest_first: list[tuple[float, int, Segment, list[Part], bool]] = []
        self._order = count()

    def cut(self, body: Part) -> Segment:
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

    def _block(self, parts: list[Part], is_row: bool) -> Segment:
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

    def _weight(self, before: Part, after: Part, is_row: bool) -> int:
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
    first, end = best_run([_worth(page, leaf, prominence) for leaf in leaves])
    return prune_chosen(page, [index for leaf in leaves[first:end] or leaves for index in leaf.indexes])


def _worth(page: Outline, leaf: Segment, prominence: Prominence) -> float:
    prose = sum(page.prose[i] * prominence.trust(page.holders[i]) for i in leaf.indexes)
    boilerplate = sum(page.sizes[i] for i in leaf.indexes) - prose
    links = sum(page.link_sizes[i] for i in leaf.indexes if page.is_link(i))
    return prose - _BOILERPLATE_COST * (boilerplate + links)
