"""An ordered map through joblib, with bounded memory, that outlives a dead worker.

joblib takes its input as fast as workers free up, however slowly results are used. So it is fed from a
short queue that only the consumer refills; when that runs dry the call ends, and another starts.
"""

import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# With one worker, joblib would run the function in this process.
MIN_WORKERS = 2
# Items in hand for each worker. joblib takes three at once; the rest cover a slow item.
ITEMS_AHEAD = 6


class Died:
    """Stands for the result of an item whose worker died."""


class BasePool(ABC, Generic[T, R]):
    """Runs one function, which each worker is sent once, on many items."""

    def __init__(self, workers: int, death: type[Exception]) -> None:
        """`death` is the error by which the backend says that a worker died."""
        self._workers = max(workers, MIN_WORKERS)
        self._death = death

    def map(self, items: Iterable[T]) -> Iterator[tuple[T, R | Died]]:
        """Each item with its result, or with Died if it kills its worker even when run alone."""
        rest = iter(items)
        waiting: deque[T] = deque()
        running: deque[T] = deque()

        def refill() -> bool:
            waiting.extend(islice(rest, max(ITEMS_AHEAD * self._workers - len(waiting) - len(running), 0)))
            return bool(waiting)

        def feed() -> Iterator[T]:
            while waiting:
                running.append(waiting[0])
                yield waiting.popleft()

        while refill():
            try:
                with self._results(feed()) as results:
                    for result in results:
                        item = running.popleft()
                        refill()
                        yield item, result
            except self._death:
                while running:
                    item = running.popleft()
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
