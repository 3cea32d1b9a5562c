"""The `fft` method: the best contiguous range of the page, found by convolution.

The page is a signal that is high along text and low along tags and links. Convolving it with a box
gives the sum of every range of the box's width at once; the best peak over a ladder of widths is the
content, whose two ends are then moved to the best block boundaries nearby.
"""

import numpy as np
from numpy.typing import NDArray

from induction.content.outline import outline
from induction.content.pruning import prune_chosen
from induction.content.signal import best_run, text_signal
from induction.page.blocks import Content
from induction.page.model import Document

# Each box is this much wider than the last, so one of them is within a fifth of the content's width.
_WIDTH_STEP = 1.4


def extract(document: Document) -> Content:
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
