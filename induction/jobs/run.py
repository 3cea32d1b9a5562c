"""Running any extractor over the parts of the input, in order: here, in worker processes or on a cluster.

A page that raises, or that runs past its time, gives a `failed` row and costs no other. An alarm stops Python
code. Code inside lxml cannot be interrupted, so a worker process also sets a later timer that ends it.
"""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import TypeAlias, TypeGuard

import msgspec

from induction.errors import InductionError, require_extra
from induction.jobs.pool import LocalPool, Pool, WorkerDiedError, cores
from induction.output.summary import Summary
from induction.page.model import Page, UnreadablePageError
from induction.page.row import Extraction, blank_row
from induction.sources.locate import as_sources
from induction.sources.parts import Batch, Part, PartState, Stretch, batches_of, held_bytes, plan
from induction.sources.tally import Tally

Extract: TypeAlias = Callable[[Page], Extraction]

# The largest pages take a few seconds.
PAGE_SECONDS = 60.0
# How long the alarm has to work before the process is ended.
_GRACE_SECONDS = 1.0

_HAS_TIMERS = hasattr(signal, "setitimer")
# Timers belong to the process, so the threads of a Dask worker take turns.
_ONE_PART_AT_A_TIME = threading.Lock()

# Workers take half a second to start, so a job of a few parts stays here for as long as it is quick.
_SMALL_JOB_PARTS = 4
_SMALL_JOB_SECONDS = 1.0
# Only a page this large can hold lxml past the time limit, so it always gets a process that can be ended.
_HEAVY_PAGE_BYTES = 4 * 2**20


class SkippedPageError(Exception):
    """Raised by an extractor for a page that should be counted, under this reason, and give no row."""


class _OutOfTime(BaseException):
    """Not an Exception, so that no extractor catches it."""


@dataclass(slots=True)
class PartResult:
    """A part's rows, and what reading it showed."""

    rows: list[Extraction] = field(default_factory=list)
    reading: PartState = field(default_factory=PartState)

    def add(self, outcome: Extraction | str) -> None:
        if isinstance(outcome, str):
            self.reading.tally.skip(outcome)
        else:
            self.rows.append(outcome)

    def count_in(self, summary: Summary) -> None:
        summary.count(self.rows)
        summary.tally.add(self.reading.tally)


@dataclass(frozen=True, slots=True)
class Worker:
    """What each worker is sent once."""

    extract: Extract
    page_seconds: float = PAGE_SECONDS

    def __call__(self, part: Part) -> PartResult:
        """Run in a worker process, which may be ended."""
        done = PartResult()
        with _ONE_PART_AT_A_TIME, _alarms_handled():
            for page in part.pages(done.reading):
                _set_deadline(self.page_seconds + _GRACE_SECONDS)
                try:
                    done.add(self.outcome(page))
                finally:
                    _set_deadline(0)
        return done

    def outcome(self, page: Page) -> Extraction | str:
        """The page's row, or the reason why it is skipped. Call it inside `_alarms_handled`."""
        try:
            try:
                _set_alarm(self.page_seconds)
                row = self.extract(page)
                # A lone surrogate in a value must fail its own page, not the writer.
                msgspec.json.encode(row)
                return row
            finally:
                _set_alarm(0)
        except _OutOfTime:
            return self.failure(page, f"the page took longer than the limit of {self.page_seconds:g} s")
        except SkippedPageError as reason:
            return str(reason)
        except InductionError:
            raise
        except UnreadablePageError as error:
            return self.failure(page, str(error))
        except Exception as error:
            return self.failure(page, f"the extractor failed: {type(error).__name__}: {error}")

    def failure(self, page: Page, problem: str) -> Extraction:
        """The extractor makes the row if it can, because it knows the site and the version."""
        try:
            row = self.extract(replace(page, body=b"", problem=problem))
        except Exception:
            row = None
        return row if row and row.status == "failed" else blank_row(page, "failed", problem)


@contextmanager
def _alarms_handled() -> Iterator[None]:
    if not _can_alarm():
        yield
        return
    handler = signal.signal(signal.SIGALRM, _raise_out_of_time)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, handler)


def _can_alarm() -> bool:
    return _HAS_TIMERS and threading.current_thread() is threading.main_thread()


def _raise_out_of_time(*_: object) -> None:
    raise _OutOfTime


def _set_alarm(seconds: float) -> None:
    if _can_alarm():
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _set_deadline(seconds: float) -> None:
    """After this much processor time, SIGPROF's default action ends the process."""
    if _HAS_TIMERS:
        signal.setitimer(signal.ITIMER_PROF, seconds)


@dataclass(frozen=True, slots=True)
class Execution:
    """What a run may use. None of it changes the rows of pages that keep to the time limit."""

    jobs: int | None = None
    """Worker processes; by default one a core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then do the job."""
    page_seconds: float = PAGE_SECONDS


class Runner:
    """One pass over the input. It starts workers only when they are worth their cost."""

    def __init__(self, extract: Extract, sources: Sequence[str], execution: Execution) -> None:
        self._worker = Worker(extract, execution.page_seconds)
        self._sources = sources
        self._execution = execution
        self._pool: Pool[Part, PartResult] | None = None
        self._next_record = 0

    def run(self, parts: Iterable[Part], next_record: int = 0) -> Generator[tuple[Part, PartResult]]:
        """`next_record` is where the part before these stopped, when a run is resumed."""
        self._next_record = next_record
        try:
            for part, done in self._results(iter(parts)):
                self._next_record = done.reading.stopped
                yield part, done
        finally:
            if self._pool:
                self._pool.close()

    def _results(self, parts: Iterator[Part]) -> Iterator[tuple[Part, PartResult]]:
        scheduler = self._execution.scheduler
        small_job = 1 if self._execution.jobs else _SMALL_JOB_PARTS
        ahead = deque(islice(parts, small_job + 1))
        deadline = time.monotonic() + (_SMALL_JOB_SECONDS if len(ahead) <= small_job else 0)
        while ahead and not scheduler and (time.monotonic() < deadline or self._jobs() == 1):
            part = ahead.popleft()
            yield part, self._run_here(part)
            ahead.extend(islice(parts, 1))
        if ahead:
            yield from self._run_in_workers(chain(ahead, parts))

    def _run_in_workers(self, parts: Iterator[Part]) -> Iterator[tuple[Part, PartResult]]:
        for part, done in self._workers().map(parts, held_bytes):
            if isinstance(done, WorkerDiedError):
                yield part, self._run_here(part, isolated=True)
            elif _goes_on(part) and done.reading.began != self._next_record:
                # The worker guessed wrong where its stretch's first record is.
                yield part, self._run_here(part)
            else:
                yield part, done

    def _run_here(self, part: Part, *, isolated: bool = False) -> PartResult:
        """Read the part in this process. If `isolated`, each page goes to a worker on its own."""
        if _goes_on(part):
            part = part.starting_at(self._next_record)
        done = PartResult()
        with _alarms_handled():
            for page in part.pages(done.reading):
                if isolated or len(page.body) > _HEAVY_PAGE_BYTES:
                    self._isolate(page, done)
                else:
                    done.add(self._worker.outcome(page))
        return done

    def _isolate(self, page: Page, done: PartResult) -> None:
        alone = self._workers().call(Batch((page,), Tally(), 0))
        if isinstance(alone, WorkerDiedError):
            limit = f"{self._worker.page_seconds:g} s"
            done.add(self._worker.failure(page, f"the page ran past {limit} or killed its worker"))
        else:
            done.rows += alone.rows
            done.reading.tally.add(alone.reading.tally)

    def _jobs(self) -> int:
        return self._execution.jobs or cores()

    def _workers(self) -> Pool[Part, PartResult]:
        if self._pool is None and self._execution.scheduler:
            require_extra("distributed", "dask", "--scheduler")
            from induction.jobs.cluster import ClusterPool

            self._pool = ClusterPool(self._worker, self._execution.scheduler, self._sources)
        elif self._pool is None:
            self._pool = LocalPool(self._worker, self._jobs())
        return self._pool


def _goes_on(part: Part) -> TypeGuard[Stretch]:
    """Whether the part continues the archive of the part before it."""
    return isinstance(part, Stretch) and part.start > 0


def extract_rows(
    extract: Extract,
    sources: Sequence[str] | Iterator[Page],
    *,
    jobs: int | None = 1,
    summary: Summary | None = None,
) -> Iterator[Extraction]:
    """One row for each page, in input order.

    `summary` is filled in as they are given. A caller that keeps none learns of damage by an error, which
    comes after the last row that could be read.
    """
    if isinstance(sources, Iterator):
        for _, done in Runner(extract, (), Execution(jobs)).run(batches_of(sources)):
            yield from done.rows
        return
    sources, counts = as_sources(sources), summary or Summary()
    for _, done in Runner(extract, sources, Execution(jobs)).run(plan(sources)):
        done.count_in(counts)
        yield from done.rows
    counts.check_found_something(sources)
    if counts.tally.damaged and not summary:
        raise InductionError(
            f"{counts.tally.damage[0]} (damaged places: {counts.tally.damaged:,}). "
            "Every readable page was given. Fetch or copy the damaged input again for the rest."
        )
