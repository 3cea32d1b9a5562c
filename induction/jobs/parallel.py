"""An ordered map over worker processes, with bounded memory, that outlives a dead worker.

joblib takes its input as fast as workers free up, however slowly results are used. So it is fed from a
short queue that only the consumer refills; when that runs dry the call ends, and another starts.
"""

import os
import pickle
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any, Generic, TypeVar

from induction.errors import InductionError

T = TypeVar("T")
R = TypeVar("R")

# With one worker, joblib would run the function in this process.
MIN_WORKERS = 2
# Items in hand for each worker. joblib takes three at once; the rest cover a slow item.
_AHEAD = 6
_ORPHAN_CHECK_SECONDS = 0.5

# In a worker: each pool's pickled function, which is sent once rather than with every item.
installed: dict[str, bytes] = {}


class Died:
    """Stands for the result of an item whose worker died."""


class Pool(Generic[T, R]):
    """Runs one function in `workers` processes on this machine."""

    def __init__(self, function: Callable[[T], R], workers: int) -> None:
        self.workers = max(workers, MIN_WORKERS)
        self.key = os.urandom(8).hex()
        self.pickled = pickle.dumps(function)

    def map(self, items: Iterable[T]) -> Iterator[tuple[T, R | Died]]:
        """Each item with its result, or with Died if it kills its worker even when run alone."""
        rest = iter(items)
        waiting: deque[T] = deque()
        running: deque[T] = deque()

        def refill() -> bool:
            waiting.extend(islice(rest, max(_AHEAD * self.workers - len(waiting) - len(running), 0)))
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
            except self.worker_death():
                while running:
                    yield running[0], self.call(running.popleft())

    def call(self, item: T) -> R | Died:
        """The result for one item, or Died if its worker does."""
        try:
            with self._results([item]) as results:
                [result] = results
                return result
        except self.worker_death():
            return Died()

    def close(self) -> None:
        """Local workers stay for the next pool, and end with this process."""

    def worker_death(self) -> type[Exception]:
        from joblib.externals.loky.process_executor import BrokenProcessPool

        error: type[Exception] = BrokenProcessPool
        return error

    def backend_options(self) -> dict[str, Any]:
        start = (self.key, self.pickled, os.getpid())
        return {"backend": "loky", "max_nbytes": None, "initializer": _start_worker, "initargs": start}

    @contextmanager
    def _results(self, items: Iterable[T]) -> Iterator[Iterator[R]]:
        from joblib import Parallel, delayed

        parallel = Parallel(self.workers, return_as="generator", batch_size=1, **self.backend_options())
        with _interrupts_ignored(), _tracker_silenced():
            results = parallel(delayed(_run)(self.key, item) for item in items)
        try:
            yield results
        finally:
            # joblib warns when a reader stops early, as `head` does.
            with warnings.catch_warnings(action="ignore"):
                results.close()


def cores() -> int:
    """The cores that this process may use, also inside a container."""
    from joblib import cpu_count

    return int(cpu_count())


def ordered_map(function: Callable[[T], R], items: Sequence[T], jobs: int | None = None) -> Iterator[R]:
    """`function` of each item, in order, on `jobs` processes (by default one a core)."""
    workers = min(jobs or cores(), len(items)) if len(items) > 1 else 1
    if workers == 1:
        yield from map(function, items)
        return
    for item, result in Pool(function, workers).map(items):
        if isinstance(result, Died):
            raise InductionError(
                f"{item}: the worker process died twice, perhaps out of memory. Try --jobs 1."
            )
        yield result


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Workers that start meanwhile inherit this, so that Ctrl-C reaches only the process that stops them."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def _tracker_silenced() -> Iterator[None]:
    """loky starts a process that tidies up after a stopped run, and would warn that it did."""
    before = os.environ.get("PYTHONWARNINGS")
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, [before, "ignore:resource_tracker"]))
    try:
        yield
    finally:
        del os.environ["PYTHONWARNINGS"]
        os.environ.update({} if before is None else {"PYTHONWARNINGS": before})


def _start_worker(key: str, pickled: bytes, parent: int) -> None:
    installed[key] = pickled
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: int) -> None:
    """loky's workers would outlive a killed parent by minutes, and hold its output open."""
    while os.getppid() == parent:
        time.sleep(_ORPHAN_CHECK_SECONDS)
    os._exit(1)


def _run(key: str, item: object) -> object:
    return _function(key)(item)


@lru_cache(maxsize=4)
def _function(key: str) -> Callable[[object], object]:
    function: Callable[[object], object] = pickle.loads(installed[key])
    return function
