"""The `vips` method: vision-based page segmentation, after Cai, Yu, Wen and Ma, on a browser's layout.

    +------------------+      The gap under the header crosses no block, and has a border and a change
    | header           |      of background, so it is the heaviest separator and the first cut. The gap
    +======+===========+      between the columns is the next. The paragraphs have only a small gap
    | menu | paragraph |      between them, so their block is coherent and stays whole.
    |      | paragraph |
    +------+-----------+

Each round extracts visual blocks, finds the gaps that cross none of them, and weighs those separators.
The tree is built by cutting at the heaviest, which gives the same tree as merging across the lightest.
A block whose degree of coherence is too low gets a round of its own. The extraction rules depart from
the paper's, which predate HTML5 elements, flex boxes and grids.

The content is the most important block, by position, size, font and text, and its neighbours in its column.
"""

from bisect import bisect
from collections.abc import Mapping
from itertools import pairwise

from induction.content.auto import index_content, post_bodies
from induction.content.importance import Prominence, find_core, grow
from induction.content.outline import Outline, outline
from induction.content.pruning import prune_chosen
from induction.content.rendering import Visual, visual_tree
from induction.content.segments import (
    WINDOW_WIDTH,
    Box,
    Direction,
    Segment,
    Segmentation,
    Separator,
    best_run,
    bounding,
    follows_rule,
)
from induction.content.styles import ReadSheet, no_sheets
from induction.page.blocks import Content
from induction.page.model import Document

FULL_COHERENCE = 10
# Blocks this coherent are not divided: they have no more than the gap between paragraphs inside.
PERMITTED_COHERENCE = 8
# Real pages give trees of some twenty levels; the bound keeps the work in line with the page's size.
MAX_DEPTH = 60
# A part with less of its round's area than this stays whole until a later round.
_SMALL_SHARE = 0.25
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

# Main columns are at least this wide; side bars are narrower.
_MAIN_COLUMN = 0.4 * WINDOW_WIDTH
# Text that does not reach the middle of the window counts for this much.
_OFF_CENTRE = 0.5
# Text under this share of the main text's font size is small print, and not prose, unless it is code.
_SMALL_PRINT = 0.85
# Type smaller than this many pixels is seldom an article's.
_READING_SIZE = 13
# A letter of a link or of boilerplate costs a run of blocks this many letters of prose,
_BOILERPLATE_COST = 0.7
# and another letter that is not prose, such as a heading's or a table's, this many.
_LABEL_COST = 0.1


def segment(
    document: Document, read_sheet: ReadSheet = no_sheets, permitted_coherence: int = PERMITTED_COHERENCE
) -> Segmentation:
    page = outline(document)
    body = visual_tree(document, page, read_sheet)
    if body is None:
        empty = Segment(Box(0, 0, 0, 0), [], coherence=FULL_COHERENCE)
        return Segmentation(page, empty, "content", Content([]))
    root = _build([body], permitted_coherence)
    texts = {text.first: text for text in body.texts()}
    prominence = Prominence(page)
    if index := index_content(page, prominence, grow(page, find_core(page, prominence))):
        shown = {page.blocks[place] for place in texts}
        blocks = [block for block in index.blocks if block in shown]
        return Segmentation(page, root, "index", Content(blocks, index.roots))
    return Segmentation(page, root, "content", _main_content(page, root, texts, prominence))


def extract(document: Document, read_sheet: ReadSheet = no_sheets) -> Content:
    return segment(document, read_sheet).content


def _build(pool: list[Visual], permitted: int, least_coherence: int = 1, depth: int = 0) -> Segment:
    indexes = sorted(text.first for visual in pool for text in visual.texts())
    block = Segment(bounding(visual.box for visual in pool), indexes, coherence=FULL_COHERENCE)
    if len(pool) == 1:
        if pool[0].is_whole:
            return block
        pool = _extract_blocks(pool[0])
    separator, groups = _heaviest_cut(pool)
    coherence = FULL_COHERENCE - separator.weight
    block.coherence = max(least_coherence, coherence)
    if coherence < permitted and depth < MAX_DEPTH:
        block.separator = separator
        block.children = [_build(group, permitted, block.coherence, depth + 1) for group in groups]
    return block


def _extract_blocks(visual: Visual) -> list[Visual]:
    """One round of block extraction: the pieces between which separators are then sought."""
    pool = []
    stack = [(part, visual) for part in reversed(visual.parts)]
    while stack:
        part, parent = stack.pop()
        if _divides(part, parent, visual.box):
            stack += [(inner, part) for inner in reversed(part.parts)]
        else:
            pool.append(part)
    return pool


def _divides(part: Visual, parent: Visual, round_box: Box) -> bool:
    """Whether the part is a mere wrapper, which a reader does not see as a block."""
    if part.is_whole or part.is_landmark or parent.arranges_parts:
        return False
    if part.is_bordered or part.background != parent.background:
        return False
    if part.box.width * part.box.height < _SMALL_SHARE * round_box.width * round_box.height:
        return False
    # What holds nothing but text is a block of running text.
    return not all(inner.is_whole for inner in part.parts)


def _heaviest_cut(pool: list[Visual]) -> tuple[Separator, list[list[Visual]]]:
    """The heaviest separators of two or more blocks, and the groups of blocks between them."""
    cuts = list(filter(None, [_cut(pool, "horizontal"), _cut(pool, "vertical")]))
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


def _main_content(
    page: Outline, root: Segment, texts: Mapping[int, Visual], prominence: Prominence
) -> Content:
    """`texts` has the visible text blocks, by their place in the outline."""
    leaves = list(root.leaves())
    main = max(leaves, key=lambda leaf: _importance(page, leaf, texts, prominence))
    main_text = texts[max(main.indexes, key=lambda index: page.prose[index])]

    posts = post_bodies(page, page.around(main.indexes[0], main.indexes[-1]))
    blocks = []
    for post in posts:
        for index in post.indexes:
            if index in texts and _in_column(texts[index].box, main_text):
                blocks.append(page.blocks[index])
    if blocks:
        return Content(blocks, [post.element for post in posts])

    column = [leaf for leaf in leaves if leaf is main or _in_column(leaf.box, main_text)]
    column.sort(key=lambda leaf: leaf.indexes[0])
    scores = []
    for leaf in column:
        scores.append(sum(_score(page, texts[index], main_text, prominence) for index in leaf.indexes))
    # The main block outweighs all others, so that the best run has it.
    scores[column.index(main)] = 1 + sum(map(abs, scores))
    first, end = best_run(scores)
    return prune_chosen(page, sorted(index for leaf in column[first:end] for index in leaf.indexes))


def _importance(page: Outline, leaf: Segment, texts: Mapping[int, Visual], prominence: Prominence) -> float:
    total = 0.0
    for index in leaf.indexes:
        column, font = texts[index].column, texts[index].font
        total += (
            (page.prose[index] + _LABEL_COST * (page.sizes[index] - page.link_sizes[index]))
            * prominence.trust(page.holders[index])
            * min(1, column.width / _MAIN_COLUMN)
            * (1 if column.left <= WINDOW_WIDTH / 2 <= column.right else _OFF_CENTRE)
            * min(1, font.size / _READING_SIZE)
        )
    return total * prominence.nearness(leaf.indexes[0], leaf.indexes[-1] + 1)


def _in_column(box: Box, main_text: Visual) -> bool:
    """Whether at least half of the box lies in the column of the main text, or covers half of it."""
    overlap = min(box.right, main_text.column.right) - max(box.left, main_text.column.left)
    return 2 * overlap >= min(box.width, main_text.column.width)


def _score(page: Outline, text: Visual, main_text: Visual, prominence: Prominence) -> float:
    index = text.first
    prose, size = page.prose[index], page.sizes[index]
    trust = prominence.trust(page.holders[index])
    if trust < prominence.trust(page.holders[main_text.first]):
        return -_BOILERPLATE_COST * size * (1 - trust)
    if text.font.size < _SMALL_PRINT * main_text.font.size and page.blocks[index].box.tag != "pre":
        prose = 0
    links = page.link_sizes[index] * page.is_link(index)
    return prose - _BOILERPLATE_COST * links - _LABEL_COST * (size - links - prose)
