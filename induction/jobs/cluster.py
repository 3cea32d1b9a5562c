"""The pool on a Dask cluster.

joblib's Dask backend is not used. It runs tasks in this process when one worker is left, scatters large
arguments so that they are lost with their worker, and waits for ever for a task that kills workers.
"""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError

from induction.errors import InductionError
from induction.jobs.pool import Pool, R, T, WorkerDiedError
from induction.sources.locate import STANDARD_INPUT, is_remote

# Time for a cluster that was started a moment ago to come up.
CONNECT_SECONDS = 30
# Workers may join or leave, so they are counted again after this many items for each.
_RECOUNT_ITEMS = 100
# In a worker: the function of each pool that is open.
_functions: dict[str, Callable[[Any], Any]] = {}


class ClusterPool(Pool[T, R]):
    def __init__(self, function: Callable[[T], R], scheduler: str, sources: Sequence[str]) -> None:
        self._key = f"induction-{uuid4().hex}"
        self._client = _connect(scheduler)
        try:
            self._check_workers(scheduler, sources)
            self._client.register_plugin(_Install(self._key, function), name=self._key)
            self._count_workers()
        except BaseException:
            self._client.close()
            raise

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.unregister_worker_plugin(self._key)
        self._client.close()

    def _results(self, unsent: deque[T]) -> Generator[R]:
        # A thread fetches the next results while the caller writes this one.
        fetcher = ThreadPoolExecutor(1)
        futures: deque[Future[R]] = deque()
        try:
            while unsent or futures:
                if self._sent > _RECOUNT_ITEMS * self.workers:
                    self._count_workers()
                while unsent:
                    # As an argument of `submit`, an item would be searched for other tasks.
                    task = partial(_run, self._key, unsent.popleft())
                    futures.append(fetcher.submit(self._client.submit(task, pure=False).result))
                    self._sent += 1
                yield futures.popleft().result()
        except KilledWorker as error:
            raise WorkerDiedError from error
        except (CancelledError, CommClosedError, ClosedClientError) as error:
            raise InductionError(
                "The Dask scheduler was lost. Start it again and repeat the command; "
                "a run into a folder goes on where it stopped."
            ) from error
        finally:
            fetcher.shutdown(wait=False, cancel_futures=True)

    def _count_workers(self) -> None:
        self.workers = max(len(self._client.nthreads()), 1)
        self._sent: int = 0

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
