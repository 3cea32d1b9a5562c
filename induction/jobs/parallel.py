"""An ordered map over processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def ordered_map(function: Callable[[T], R], items: Sequence[T], jobs: int | None = None) -> Iterator[R]:
    """`function` of each item, in order, on `jobs` processes (by default one a core)."""
    if jobs == 1 or len(items) < 2:
        return map(function, items)
    from joblib import Parallel, delayed

    results: Iterator[R] = Parallel(jobs or -1, return_as="generator")(delayed(function)(i) for i in items)
    return results
