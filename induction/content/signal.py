"""Text and markup along the page, as numbers."""

from collections.abc import Iterable

from lxml import etree

from induction.content.importance import Prominence
from induction.content.outline import Outline
from induction.page.tags import INVISIBLE_TAGS

# A tag cancels this many letters: articles have some hundreds to a tag, and menus under ten.
_LETTERS_PER_TAG = 15
# Tags that authors write inside their text say nothing against it.
_TEXT_TAGS = frozenset("p br b i em strong code pre blockquote sub sup font u var kbd".split())


def text_signal(page: Outline) -> list[float]:
    """Two samples for each block: one below zero for the tags before it, and one for its own text.

    Unlinked letters raise a block's sample, as far as the names around them are trusted, and links lower it.
    """
    trust = Prominence(page).trust
    signal: list[float] = []
    for index, tags in enumerate(markup_before(page)):
        links = page.link_sizes[index]
        signal += (-_LETTERS_PER_TAG * tags, (page.sizes[index] - links) * trust(page.holders[index]) - links)
    return signal


def markup_before(page: Outline) -> list[int]:
    """For each block, the number of tags from the end of the block before it to its own end."""
    last_slots = {block.slots[-1]: index for index, block in enumerate(page.blocks)}
    counts = [0] * len(page.blocks)
    tags = 0
    walk = etree.iterwalk(page.nodes[0].element, events=("start", "end"))
    in_code = 0
    for event, element in walk:
        is_end = event == "end"
        if element.tag in ("pre", "code"):
            in_code += -1 if is_end else 1
        if not is_end:
            tags += not in_code and element.tag not in _TEXT_TAGS
            if element.tag in INVISIBLE_TAGS:
                walk.skip_subtree()
        if (index := last_slots.get((element, is_end))) is not None:
            counts[index], tags = tags, 0
    return counts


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
