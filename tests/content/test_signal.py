import random

import numpy as np

from induction.content.outline import outline
from induction.content.segments import best_run
from induction.content.signal import best_window, markup_before
from induction.page.parse import parse_html


def test_the_best_run_is_as_good_as_any_slice():
    rng = random.Random(1)
    for _ in range(200):
        values = [rng.randint(-9, 9) for _ in range(rng.randint(0, 12))]
        start, end = best_run(values)
        assert sum(values[start:end]) == max(sum(values[a:b]) for b in range(13) for a in range(b + 1))


def test_convolution_finds_the_plateau_and_not_the_spike():
    signal = np.full(100, -5.0)
    signal[3], signal[40:49] = 50, 10
    assert best_window(signal) == (40, 49)


def test_markup_is_counted_between_blocks_but_not_in_text_or_code():
    document = parse_html(
        "<div><img><p>a <b>b</b></p></div><pre><span>c</span></pre><ul><li><a>d</a></li></ul>"
    )
    assert markup_before(outline(document)) == [3, 0, 3]
