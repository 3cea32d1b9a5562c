"""An ordered map over worker processes, with bounded memory, that outlives a dead worker.

    with closing(LocalPool(len, workers=2)) as pool:
        list(pool.map(["a", "bc"]))    # [("a", 1), ("bc", 2)]

When a worker dies, each item that was under way is run again alone, which shows the one that is to blame.
"""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from induction.errors import InductionError
from induction.files import writing_scratch

T = TypeVar("T")
R = TypeVar("R")

# Items in hand for each worker. joblib takes three at once; the rest cover a slow item.
ITEMS_AHEAD = 6
# Items that carry their pages would otherwise fill memory on a machine with many cores.
BYTES_AHEAD = 64 * 2**20
_FUNCTION_FILE = "function"
_ORPHAN_CHECK_SECONDS = 0.5


class WorkerDiedError(Exception):
    """A pool gives one in place of the result of an item that kills its worker."""


class Pool(ABC, Generic[T, R]):
    """Runs one function, which each worker is sent once, on many items."""

    workers: int

    def map(
        self, items: Iterable[T], weigh: Callable[[T], int] = lambda _: 0
    ) -> Iterator[tuple[T, R | WorkerDiedError]]:
        """Each item with its result, in order. `weigh` gives the bytes that an item holds."""
        rest = iter(items)
        in_hand: deque[tuple[T, int]] = deque()
        unsent: deque[T] = deque()

        def refill() -> None:
            # Only the reader of the results calls this, so a slow reader holds back the input.
            while len(in_hand) < ITEMS_AHEAD * self.workers and sum(n for _, n in in_hand) < BYTES_AHEAD:
                try:
                    item = next(rest)
                except StopIteration:
                    return
                in_hand.append((item, weigh(item)))
                unsent.append(item)

        refill()
        while unsent:
            try:
                with closing(self._results(unsent)) as results:
                    for result in results:
                        item, _ = in_hand.popleft()
                        refill()
                        yield item, result
            except WorkerDiedError:
                while len(in_hand) > len(unsent):
                    item, _ = in_hand.popleft()
                    yield item, self.call(item)
            refill()

    def call(self, item: T) -> R | WorkerDiedError:
        try:
            [result] = self._results(deque([item]))
        except WorkerDiedError as error:
            return error
        return result

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _results(self, unsent: deque[T]) -> Generator[R]:
        """Take items off the queue until it runs dry, and give their results. Raises WorkerDiedError."""


class LocalPool(Pool[T, R]):
    """Processes on this machine, through joblib.

    Results come back as files, since joblib waits for ever for a long message whose sender was killed.
    """

    def __init__(self, function: Callable[[T], R], workers: int) -> None:
        # With one worker, joblib would run the function in this process.
        self.workers = max(workers, 2)
        self._scratch = tempfile.TemporaryDirectory(prefix="induction-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name)
        _store(function, self._folder / _FUNCTION_FILE)

    def close(self) -> None:
        self._scratch.cleanup()

    def _results(self, unsent: deque[T]) -> Generator[R]:
        # joblib loads numpy, which a job that needs no worker should not wait for.
        from joblib import Parallel, delayed
        from joblib.externals.loky.process_executor import BrokenProcessPool

        def calls() -> Iterator[Any]:
            while unsent:
                yield delayed(_run)(self._folder, unsent.popleft())

        # joblib replaces a worker whose memory has grown. Nothing is lost, but its thread warns of it.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        parallel = Parallel(
            self.workers,
            backend="loky",
            return_as="generator",
            batch_size=1,
            max_nbytes=None,
            initializer=_start_worker,
            initargs=(self._folder, os.getpid()),
        )
        try:
            with _interrupts_ignored(), _tracker_silenced():
                files = parallel(calls())
            try:
                for file in files:
                    result = pickle.loads(file.read_bytes())
                    file.unlink()
                    yield result
            finally:
                # joblib warns when a reader stops early, as `head` does.
                with warnings.catch_warnings(action="ignore"):
                    files.close()
        except BrokenProcessPool as error:
            raise WorkerDiedError from error


def cores() -> int:
    """The cores that this process may use, also inside a container."""
    from joblib import cpu_count

    return int(cpu_count())


def ordered_map(
    function: Callable[[T], R],
    items: Sequence[T],
    jobs: int | None = None,
    if_died: Callable[[T], R] | None = None,
) -> Iterator[R]:
    """`function` of each item, in order, on `jobs` processes (by default one a core).

    An item that kills its worker gives `if_died(item)`, or else stops the run.
    """
    if len(items) <= 1 or (jobs or cores()) == 1:
        yield from map(function, items)
        return
    with closing(LocalPool(function, min(jobs or cores(), len(items)))) as pool:
        for item, result in pool.map(items):
            if not isinstance(result, WorkerDiedError):
                yield result
            elif if_died:
                yield if_died(item)
            else:
                raise InductionError(f"{item}: its worker died twice, perhaps out of memory. Try --jobs 1.")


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
    """joblib starts a process that tidies up after a stopped run, and would warn that it did."""
    before = os.environ.get("PYTHONWARNINGS")
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, [before, "ignore:resource_tracker"]))
    try:
        yield
    finally:
        del os.environ["PYTHONWARNINGS"]
        if before is not None:
            os.environ["PYTHONWARNINGS"] = before


def _start_worker(folder: Path, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(folder, parent), daemon=True).start()


def _exit_after(folder: Path, parent: int) -> None:
    """joblib's workers would outlive a killed parent by minutes, and hold its output open."""
    while os.getppid() == parent:
        time.sleep(_ORPHAN_CHECK_SECONDS)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _run(folder: Path, item: object) -> Path:
    return _store(_function(folder)(item), folder / os.urandom(8).hex())


def _store(value: object, path: Path) -> Path:
    with writing_scratch():
        path.write_bytes(pickle.dumps(value))
    return path


@lru_cache(maxsize=1)
def _function(folder: Path) -> Any:
    return pickle.loads((folder / _FUNCTION_FILE).read_bytes())
