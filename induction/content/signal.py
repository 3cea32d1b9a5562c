"""The `density` and `fft` methods: content is where markup is thin for the amount of text.

Both read the page as a signal with two samples for each block: its tags count against it, and so do its
linked letters, while its other letters count for it.

    <li><a href="/">Home</a></li>   <p>300 letters</p>   <p>200 letters</p>   <div><a>Top</a></div>
    -30  -4                         0  300               0  200               -30  -3

`density` takes the element whose samples have the greatest sum. `fft` takes the best range, wherever its
ends lie. Convolving the signal with a box gives the sum of every range of the box's width at once. The
highest peak over a ladder of widths is the content, whose ends then move to the best boundaries nearby.
"""

from itertools import accumulate

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from induction.content.importance import Prominence
from induction.content.outline import Outline, outline
from induction.content.pruning import prune, prune_chosen
from induction.content.segments import best_run
from induction.page.blocks import Content
from induction.page.model import Document
from induction.page.tags import INVISIBLE_TAGS

# Each box is this much wider than the last, so one of them is within a fifth of the content's width.
_WIDTH_STEP = 1.4

# A tag cancels this many letters: articles have some hundreds to a tag, and menus under ten.
_LETTERS_PER_TAG = 15
# Tags that authors write inside their text say nothing against it.
_TEXT_TAGS = frozenset("p br b i em strong code pre blockquote sub sup font u var kbd".split())


def extract_by_density(document: Document) -> Content:
    page = outline(document)
    if not page.blocks:
        return Content([])
    before = [0.0, *accumulate(text_signal(page))]
    # The tags that lead up to an element are not its own.
    return prune(page, max(page.nodes, key=lambda node: before[2 * node.end] - before[2 * node.start + 1]))


def extract_by_fft(document: Document) -> Content:
    page = outline(document)
    if not page.blocks:
        return Content([])
    signal = text_signal(page)
    start, end = best_window(np.array(signal))
    slack = (end - start) // 2 + 2
    offset = max(0, start - slack)
    first, last = best_run(signal[offset : end + slack])
    chosen = range((offset + first) // 2, (offset + last) // 2)
    return prune_chosen(page, chosen or range(len(page.blocks)))


def best_window(signal: NDArray[np.float64]) -> tuple[int, int]:
    """The start and end of the window with the greatest sum, among those whose width is on the ladder."""
    size = len(signal)
    padded = 1 << (2 * size).bit_length()
    spectrum = np.fft.rfft(signal, padded)
    best, best_sum = (0, size), -np.inf
    width = 1
    while width <= size:
        sums = np.fft.irfft(spectrum * np.fft.rfft(np.ones(width), padded), padded)[width - 1 : size]
        start = int(sums.argmax())
        if sums[start] > best_sum:
            best, best_sum = (start, start + width), sums[start]
        width = max(width + 1, int(width * _WIDTH_STEP))
    return best


def text_signal(page: Outline) -> list[float]:
    """Unlinked letters count only as far as the names around them are trusted."""
    trust = Prominence(page).trust
    signal: list[float] = []
    for index, tags in enumerate(markup_before(page)):
        links = page.link_sizes[index]
        signal.append(-_LETTERS_PER_TAG * tags)
        signal.append((page.sizes[index] - links) * trust(page.holders[index]) - links)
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
