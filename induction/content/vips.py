"""The `vips` method: vision-based page segmentation, after Cai, Yu, Wen and Ma, on a browser's layout.

Each round extracts visual blocks, finds the gaps that cross none of them, and weighs those separators.
The tree is built by cutting at the heaviest, which gives the same tree as merging across the lightest.
A block whose degree of coherence is too low gets a round of its own. The extraction rules depart from
the paper's, which predate HTML5 elements, flex boxes and grids.
"""

from bisect import bisect
from itertools import pairwise

from induction.content.keeping import keep
from induction.content.outline import outline
from induction.content.rendering import render_layout
from induction.content.segments import (
    Box,
    Direction,
    Segment,
    Segmentation,
    Separator,
    bounding,
    follows_rule,
)
from induction.content.styles import ReadSheet, no_sheets
from induction.content.visual import Visual, extract_blocks, visual_tree
from induction.page.blocks import Content
from induction.page.model import Document

FULL_COHERENCE = 10
# Blocks this coherent are not divided: they have no more than the gap between paragraphs inside.
PERMITTED_COHERENCE = 8
# Real pages give trees of some twenty levels; the bound keeps the work in line with the page's size.
MAX_DEPTH = 60
# A gap gains a point at each of these widths in pixels: paragraphs, sections, and parts of the page.
_GAP_STEPS = (8, 36, 80)
# Lines of large type reach this many pixels into their neighbours.
_OVERLAP = 3
# What a separator gains for each thing that sets its two sides apart.
_CONTAINERS = 3
_LANDMARK = 2
_RULE = 2
_BACKGROUND = 2
_COLUMNS = 2
_FONT = 1
_LARGER_FONT_FOLLOWS = 1


def segment(
    document: Document, read_sheet: ReadSheet = no_sheets, permitted_coherence: int = PERMITTED_COHERENCE
) -> Segmentation:
    page = outline(document)
    body = visual_tree(page, render_layout(document, page, read_sheet))
    if body is None:
        return Segmentation(
            page, Segment(Box(0, 0, 0, 0), [], coherence=FULL_COHERENCE), "content", Content([])
        )
    root = _build([body], permitted_coherence)
    return Segmentation(page, root, *keep(page, root, {text.first: text for text in body.texts()}))


def extract(document: Document, read_sheet: ReadSheet = no_sheets) -> Content:
    return segment(document, read_sheet).content


def _build(pool: list[Visual], permitted: int, least_coherence: int = 1, depth: int = 0) -> Segment:
    indexes = sorted(text.first for visual in pool for text in visual.texts())
    block = Segment(bounding(visual.box for visual in pool), indexes, coherence=FULL_COHERENCE)
    if len(pool) == 1:
        if pool[0].is_whole:
            return block
        pool = extract_blocks(pool[0])
    separator, groups = _heaviest_cut(pool)
    coherence = FULL_COHERENCE - separator.weight
    block.coherence = max(least_coherence, coherence)
    if coherence < permitted and depth < MAX_DEPTH:
        block.separator = separator
        block.children = [_build(group, permitted, block.coherence, depth + 1) for group in groups]
    return block


def _heaviest_cut(pool: list[Visual]) -> tuple[Separator, list[list[Visual]]]:
    """The heaviest separators of two or more blocks, and the groups of blocks between them."""
    cuts = [cut for direction in ("horizontal", "vertical") if (cut := _cut(pool, direction))]
    if cuts:
        return max(cuts, key=lambda cut: cut[0].weight)
    # Floats and positioned boxes overlap, and only the markup tells them apart.
    weight = max(_contrast(before, after) for before, after in pairwise(pool))
    return Separator("horizontal", weight), [[visual] for visual in pool]


def _cut(pool: list[Visual], direction: Direction) -> tuple[Separator, list[list[Visual]]] | None:
    ordered = sorted(pool, key=lambda visual: _span(visual.box, direction)[0])
    weights = {}
    farthest = ordered[0]
    for place, visual in enumerate(ordered[1:], 1):
        start, end = _span(visual.box, direction)
        reach = _span(farthest.box, direction)[1]
        if start >= reach - _OVERLAP:
            gap = bisect(_GAP_STEPS, start - reach)
            weights[place] = gap + _contrast(farthest, visual) + _COLUMNS * (direction == "vertical")
        if end >= reach:
            farthest = visual
    if not weights:
        return None
    heaviest = max(weights.values())
    places = [place for place, weight in weights.items() if weight == heaviest]
    return Separator(direction, heaviest), [ordered[a:b] for a, b in pairwise([0, *places, None])]


def _span(box: Box, direction: Direction) -> tuple[float, float]:
    """The box's extent across separators of this direction."""
    return (box.top, box.bottom) if direction == "horizontal" else (box.left, box.right)


def _contrast(before: Visual, after: Visual) -> int:
    sides = (before, after)
    return (
        _CONTAINERS * any(not side.is_whole for side in sides)
        + _LANDMARK * any(side.is_landmark for side in sides)
        + _RULE * (any(side.is_bordered for side in sides) or any(map(follows_rule, after.nodes)))
        + _BACKGROUND * (before.background != after.background)
        + _FONT * (before.font != after.font)
        + _LARGER_FONT_FOLLOWS * (after.font.size > before.font.size)
    )
