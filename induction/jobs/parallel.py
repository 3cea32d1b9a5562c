"""Worker processes on this machine, through joblib's loky backend."""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky.process_executor import BrokenProcessPool

from induction.errors import InductionError
from induction.jobs.pool import BasePool, Died, R, T
from induction.sources.disk import writing_scratch

_FUNCTION_FILE = "function"
_ORPHAN_CHECK_SECONDS = 0.5


class Pool(BasePool[T, R]):
    """Results come back as files, since loky waits for ever for a long message whose sender was killed."""

    def __init__(self, function: Callable[[T], R], workers: int) -> None:
        super().__init__(workers, BrokenProcessPool)
        self._scratch = tempfile.TemporaryDirectory(prefix="induction-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name)
        _store(function, self._folder / _FUNCTION_FILE)

    def close(self) -> None:
        self._scratch.cleanup()

    def _start(self, items: Iterable[T]) -> Generator[Any]:
        parallel = Parallel(
            self._workers,
            backend="loky",
            return_as="generator",
            batch_size=1,
            max_nbytes=None,
            initializer=_start_worker,
            initargs=(self._folder, os.getpid()),
        )
        with _interrupts_ignored(), _tracker_silenced():
            answers: Generator[Any] = parallel(delayed(_run)(self._folder, item) for item in items)
        return answers

    def _result(self, answer: Path) -> R:
        result: R = pickle.loads(answer.read_bytes())
        answer.unlink()
        return result


def cores() -> int:
    """The cores that this process may use, also inside a container."""
    return int(cpu_count())


def ordered_map(function: Callable[[T], R], items: Sequence[T], jobs: int | None = None) -> Iterator[R]:
    """`function` of each item, in order, on `jobs` processes (by default one a core)."""
    workers = min(jobs or cores(), len(items)) if len(items) > 1 else 1
    if workers == 1:
        yield from map(function, items)
        return
    with closing(Pool(function, workers)) as pool:
        for item, result in pool.map(items):
            if isinstance(result, Died):
                raise InductionError(f"{item}: its worker died twice, perhaps out of memory. Try --jobs 1.")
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


def _start_worker(folder: Path, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(folder, parent), daemon=True).start()


def _exit_after(folder: Path, parent: int) -> None:
    """loky's workers would outlive a killed parent by minutes, and hold its output open."""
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
def _function(folder: Path) -> Callable[[object], object]:
    function: Callable[[object], object] = pickle.loads((folder / _FUNCTION_FILE).read_bytes())
    return function
