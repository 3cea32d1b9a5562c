"""Which of a rendered page's blocks are its content, by their position, size, font and text."""

from collections.abc import Mapping

from induction.content.growth import grow
from induction.content.importance import Prominence, find_core
from induction.content.listing import index_content
from induction.content.outline import Outline
from induction.content.pruning import prune_chosen
from induction.content.segments import WINDOW_WIDTH, Box, PageKind, Segment
from induction.content.signal import best_run
from induction.content.threads import post_bodies
from induction.content.visual import Visual
from induction.page.blocks import Content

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


def keep(page: Outline, root: Segment, texts: Mapping[int, Visual]) -> tuple[PageKind, Content]:
    """`texts` has the visible text blocks, by their place in the outline."""
    prominence = Prominence(page)
    if index := index_content(page, prominence, grow(page, find_core(page, prominence))):
        shown = {page.blocks[place] for place in texts}
        return "index", Content([block for block in index.blocks if block in shown], index.roots)
    leaves = list(root.leaves())
    main = max(leaves, key=lambda leaf: _importance(page, leaf, texts, prominence))
    model = texts[max(main.indexes, key=page.prose.__getitem__)]
    posts = post_bodies(page, page.around(main.indexes[0], main.indexes[-1]))
    if chosen := [
        i for post in posts for i in post.indexes if i in texts and _in_column(texts[i].box, model)
    ]:
        return "content", Content([page.blocks[i] for i in chosen], [post.element for post in posts])
    column = sorted(
        (leaf for leaf in leaves if leaf is main or _in_column(leaf.box, model)),
        key=lambda leaf: leaf.indexes[0],
    )
    worths = [sum(_worth(page, texts[i], model, prominence) for i in leaf.indexes) for leaf in column]
    first, end = _run_through(worths, column.index(main))
    return "content", prune_chosen(page, sorted(i for leaf in column[first:end] for i in leaf.indexes))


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


def _in_column(box: Box, model: Visual) -> bool:
    """Whether at least half of the box lies in the column of the main text, or covers half of it."""
    overlap = min(box.right, model.column.right) - max(box.left, model.column.left)
    return 2 * overlap >= min(box.width, model.column.width)


def _worth(page: Outline, text: Visual, model: Visual, prominence: Prominence) -> float:
    index = text.first
    prose, size = page.prose[index], page.sizes[index]
    trust = prominence.trust(page.holders[index])
    if trust < prominence.trust(page.holders[model.first]):
        return -_BOILERPLATE_COST * size * (1 - trust)
    if text.font.size < _SMALL_PRINT * model.font.size and page.blocks[index].box.tag != "pre":
        prose = 0
    links = page.link_sizes[index] * page.is_link(index)
    return prose - _BOILERPLATE_COST * links - _LABEL_COST * (size - links - prose)


def _run_through(worths: list[float], place: int) -> tuple[int, int]:
    """The best run of blocks that has this one in it."""
    anchored = [*worths[:place], 1 + sum(map(abs, worths)), *worths[place + 1 :]]
    return best_run(anchored)
