"""An ordered map through joblib, with bounded memory, that outlives a dead worker.

joblib takes its input as fast as workers free up, however slowly results are used. So it is fed from a
short queue that only the consumer refills; when that runs dry the call ends, and another starts.
"""

import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# With one worker, joblib would run the function in this process.
MIN_WORKERS = 2
# Items in hand for each worker. joblib takes three at once; the rest cover a slow item.
ITEMS_AHEAD = 6
# Items that carry their pages would otherwise fill memory on a machine with many cores.
BYTES_AHEAD = 64 * 2**20


class Died:
    """Stands for the result of an item whose worker died."""


class _Window(Generic[T]):
    """The items in hand. joblib calls `feed` from a thread of its own; the rest is the consumer's."""

    def __init__(self, items: Iterator[T], size: int, weigh: Callable[[T], int]) -> None:
        self.running: deque[T] = deque()
        self._waiting: deque[T] = deque()
        self._items = items
        self._weigh = weigh
        self._free_places = size
        self._free_bytes = BYTES_AHEAD

    def refill(self) -> bool:
        """Take in what fits, and tell whether anything waits."""
        while self._free_places and self._free_bytes > 0 and (taken := list(islice(self._items, 1))):
            self._free_places -= 1
            self._free_bytes -= self._weigh(taken[0])
            self._waiting += taken
        return bool(self._waiting)

    def feed(self) -> Iterator[T]:
        while self._waiting:
            self.running.append(item := self._waiting.popleft())
            yield item

    def finish(self) -> T:
        item = self.running.popleft()
        self._free_places += 1
        self._free_bytes += self._weigh(item)
        return item


class BasePool(ABC, Generic[T, R]):
    """Runs one function, which each worker is sent once, on many items."""

    def __init__(self, workers: int, death: type[Exception]) -> None:
        """`death` is the error by which the backend says that a worker died."""
        self._workers = max(workers, MIN_WORKERS)
        self._death = death

    def map(
        self, items: Iterable[T], weigh: Callable[[T], int] = lambda _: 0
    ) -> Iterator[tuple[T, R | Died]]:
        """Each item with its result, or with Died if it kills its worker even when run alone.

        `weigh` gives the bytes that an item holds.
        """
        window = _Window(iter(items), ITEMS_AHEAD * self._workers, weigh)
        while window.refill():
            try:
                with self._results(window.feed()) as results:
                    for result in results:
                        item = window.finish()
                        window.refill()
                        yield item, result
            except self._death:
                while window.running:
                    item = window.finish()
                    yield item, self.call(item)

    def call(self, item: T) -> R | Died:
        """The result for one item, or Died if its worker does."""
        try:
            with self._results([item]) as results:
                [result] = results
                return result
        except self._death:
            return Died()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _start(self, items: Iterable[T]) -> Generator[Any]:
        """One call of joblib, which gives an answer for each item in order."""

    @abstractmethod
    def _result(self, answer: Any) -> R: ...

    @contextmanager
    def _results(self, items: Iterable[T]) -> Iterator[Iterator[R]]:
        answers = self._start(items)
        try:
            yield map(self._result, answers)
        finally:
            # joblib warns when a reader stops early, as `head` does.
            with warnings.catch_warnings(action="ignore"):
                answers.close()
