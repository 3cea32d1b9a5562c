import multiprocessing
import os
import signal
from contextlib import closing
from itertools import count, islice

import pytest

from induction.jobs.pool import BYTES_AHEAD, ITEMS_AHEAD, LocalPool, ordered_map


@pytest.mark.parametrize(("weight", "ahead"), [(0, 2 * ITEMS_AHEAD), (BYTES_AHEAD // 2, 2)])
def test_a_slow_reader_holds_back_the_input(weight, ahead):
    source = count()
    with closing(LocalPool(abs, 2)) as pool, closing(pool.map(source, lambda _: weight)) as results:
        assert [result for _, result in islice(results, 100)] == list(range(100))
        assert next(source) == 100 + ahead


def test_workers_killed_while_they_hand_back_large_results():
    sizes, lengths = [4_000_000] * 60, []
    with closing(LocalPool(bytes, 2)) as pool:
        for _, result in pool.map(sizes):
            lengths.append(len(result))
            if len(lengths) in (5, 35):
                os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL)
    assert lengths == sizes


@pytest.mark.parametrize("jobs", [1, 2])
def test_ordered_map(jobs):
    assert list(ordered_map({1: "a", 3: "c"}.get, [3, 2, 1], jobs)) == ["c", None, "a"]


def test_an_item_that_kills_its_worker_gives_what_the_caller_says():
    signals = [signal.SIGWINCH, signal.SIGKILL, signal.SIGWINCH]
    assert list(ordered_map(signal.raise_signal, signals, 2, if_died=int)) == [None, signal.SIGKILL, None]
