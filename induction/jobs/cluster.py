"""The pool on a Dask cluster, through a small joblib backend.

joblib's own Dask backend is not used. It runs tasks in this process when one worker is left, scatters
large arguments so that they are lost with their worker, and waits for ever for a task that kills workers.
"""

import logging
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError
from joblib import Parallel, ParallelBackendBase, delayed

from induction.errors import InductionError
from induction.jobs.pool import MIN_WORKERS, BasePool, Died, R, T
from induction.sources.locate import STANDARD_INPUT, is_remote

# Time for a cluster that was started a moment ago to come up.
CONNECT_SECONDS = 30
# After this many items a worker, some seconds of work, the workers are counted again.
_ROUND_ITEMS = 100


# In a worker: the function of each pool that is open.
_functions: dict[str, Callable[[Any], Any]] = {}


class ClusterPool(BasePool[T, R]):
    def __init__(self, function: Callable[[T], R], scheduler: str, sources: Sequence[str]) -> None:
        super().__init__(MIN_WORKERS, KilledWorker)
        self._key = f"induction-{uuid4().hex}"
        self._client = _connect(scheduler)
        try:
            self._check_workers(scheduler, sources)
            self._client.register_plugin(_Install(self._key, function), name=self._key)
        except BaseException:
            self._client.close()
            raise

    def map(
        self, items: Iterable[T], weigh: Callable[[T], int] = lambda _: 0
    ) -> Iterator[tuple[T, R | Died]]:
        rest = iter(items)
        try:
            for first in rest:
                self._workers = max(len(self._client.nthreads()), MIN_WORKERS)
                yield from super().map(chain([first], islice(rest, _ROUND_ITEMS * self._workers)), weigh)
        except (CancelledError, CommClosedError, ClosedClientError) as error:
            raise InductionError(
                "The Dask scheduler was lost. Start it again and repeat the command; "
                "a run into a folder goes on where it stopped."
            ) from error

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.unregister_worker_plugin(self._key)
        self._client.close()

    def _start(self, items: Iterable[T]) -> Generator[Any]:
        parallel = Parallel(
            self._workers, backend=_Backend(self._client), return_as="generator", batch_size=1
        )
        answers: Generator[Any] = parallel(delayed(_run)(self._key, item) for item in items)
        return answers

    def _result(self, answer: R) -> R:
        return answer

    def _check_workers(self, scheduler: str, sources: Sequence[str]) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise InductionError(
                f"{scheduler}: no worker has joined. Start some with `dask worker {scheduler} --nthreads 1`."
            ) from error
        local = [Path(s).absolute() for s in sources if s != STANDARD_INPUT and not is_remote(s)]
        shared = [path for path in local if path.is_file() or path.is_dir()]
        release = version("induction")
        for worker, found in self._client.run(version, "induction", on_error="return").items():
            if found != release:
                raise InductionError(f"{worker}: this worker lacks induction {release}. Install it there.")
        for worker, missing in self._client.run(_missing, shared).items():
            if missing:
                raise InductionError(
                    f"{missing[0]}: the worker {worker} does not see it. Mount the input at the same path "
                    "on every machine, or read it from object storage."
                )


class _Backend(ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self._client = client

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def submit(self, func: Callable[[], object], callback: Callable[[Any], None]) -> Any:
        future = self._client.submit(func, pure=False)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> object:
        try:
            return future.result()
        finally:
            future.release()


class _Install(WorkerPlugin):
    """Gives the function to every worker, also to one that joins or restarts later."""

    def __init__(self, key: str, function: Callable[[Any], Any]) -> None:
        self._key = key
        self._pickled = pickle.dumps(function)

    def setup(self, worker: object) -> None:
        _functions[self._key] = pickle.loads(self._pickled)

    def teardown(self, worker: object) -> None:
        _functions.pop(self._key, None)


def _run(key: str, item: object) -> object:
    return _functions[key](item)


def _connect(scheduler: str) -> Any:
    # The client logs a traceback for each lost connection, which is also reported in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InductionError(
            f"{scheduler}: no Dask scheduler answers ({error}). Check the address, such as tcp://HOST:8786."
        ) from error


def _missing(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not path.exists()]
