"""The `fft` method: the best contiguous range of the page, found by convolution.

The page is a signal that is high along text and low along tags and links. Convolving it with a box
gives the sum of every range of the box's width at once; the best peak over a ladder of widths is the
content, whose two ends are then moved to the best block boundaries nearby.
"""

import numpy as np
from numpy.typing import NDArray

from induction.content.importance import Prominence
from induction.content.outline import Outline, outline
from induction.content.pruning import prune_chosen
from induction.content.signal import best_run, markup_before
from induction.page.blocks import Content
from induction.page.model import Document

# A tag cancels this many letters: articles have some hundreds to a tag, and menus under ten.
_LETTERS_PER_TAG = 15
# Each box is this much wider than the last, so one of them is within a fifth of the content's width.
_WIDTH_STEP = 1.4


def extract(document: Document) -> Content:
    page = outline(document)
    if not page.blocks:
        return Content([])
    signal = _signal(page)
    start, end = best_window(signal)
    slack = (end - start) // 2 + 1
    offset = max(0, start - slack)
    first, last = best_run(signal[offset : end + slack].tolist())
    return prune_chosen(page, range(offset + first, offset + last) or range(len(page.blocks)))


def _signal(page: Outline) -> NDArray[np.float64]:
    """One sample for each block."""
    trust = np.array(list(map(Prominence(page).trust, page.holders)))
    sizes, links = np.array(page.sizes), np.array(page.link_sizes)
    signal: NDArray[np.float64] = (
        (sizes - links) * trust - links - _LETTERS_PER_TAG * np.array(markup_before(page))
    )
    return signal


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
