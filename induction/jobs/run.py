"""Running any extractor over the parts of the input, in order: here, in worker processes or on a cluster."""

import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeGuard

from induction.errors import InductionError, require_extra
from induction.jobs.pool import BasePool, Died
from induction.jobs.worker import PAGE_SECONDS, Done, Extract, Worker, alarms_handled
from induction.output.summary import Summary
from induction.page.model import Page
from induction.page.row import Extraction
from induction.sources.locate import as_sources
from induction.sources.parts import Batch, Part, Stretch, batches_of, held_bytes, plan
from induction.sources.tally import Tally

# Workers take half a second to start, so a job of a few parts stays here for as long as it is quick.
_SMALL_JOB_PARTS = 4
_SMALL_JOB_SECONDS = 1.0
# Only a page this large can hold lxml past the time limit, so it always gets a process that can be ended.
_HEAVY_PAGE_BYTES = 4 * 2**20


@dataclass(frozen=True, slots=True)
class Execution:
    """What a run may use. None of it changes the rows of pages that keep to the time limit."""

    jobs: int | None = None
    """Worker processes; by default one a core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then do the job."""
    page_seconds: float = PAGE_SECONDS


class Runner:
    def __init__(self, extract: Extract, sources: Sequence[str], execution: Execution) -> None:
        self._worker = Worker(extract, execution.page_seconds)
        self._sources = sources
        self._execution = execution
        self._pool: BasePool[Part, Done] | None = None
        self._next_record = 0

    def run(self, parts: Iterable[Part], next_record: int = 0) -> Generator[tuple[Part, Done]]:
        """`next_record` is where the part before these stopped, when a run is resumed."""
        self._next_record = next_record
        try:
            for part, done in self._results(iter(parts)):
                self._next_record = done.reading.stopped
                yield part, done
        finally:
            if self._pool:
                self._pool.close()

    def _results(self, parts: Iterator[Part]) -> Iterator[tuple[Part, Done]]:
        few = 0 if self._execution.scheduler else 1 if self._execution.jobs else _SMALL_JOB_PARTS
        ahead = deque(islice(parts, few + 1))
        deadline = time.monotonic() + (_SMALL_JOB_SECONDS if len(ahead) <= few else 0)
        while ahead and (time.monotonic() < deadline or self._has_one_process()):
            part = ahead.popleft()
            yield part, self._run_here(part)
            ahead.extend(islice(parts, 1))
        if ahead:
            yield from self._run_in_workers(chain(ahead, parts))

    def _run_in_workers(self, parts: Iterator[Part]) -> Iterator[tuple[Part, Done]]:
        for part, done in self._workers().map(parts, held_bytes):
            if isinstance(done, Died):
                yield part, self._run_here(part, isolated=True)
            elif _goes_on(part) and done.reading.began != self._next_record:
                # The worker guessed wrong where its stretch's first record is.
                yield part, self._run_here(part)
            else:
                yield part, done

    def _run_here(self, part: Part, *, isolated: bool = False) -> Done:
        """Read the part in this process. If `isolated`, each page goes to a worker on its own."""
        if _goes_on(part):
            part = part.starting_at(self._next_record)
        done = Done()
        with alarms_handled():
            for page in part.pages(done.reading):
                if isolated or len(page.body) > _HEAVY_PAGE_BYTES:
                    self._isolate(page, done)
                else:
                    done.add(self._worker.outcome(page))
        return done

    def _isolate(self, page: Page, done: Done) -> None:
        alone = self._workers().call(Batch((page,), Tally(), 0))
        if isinstance(alone, Died):
            limit = f"{self._worker.page_seconds:g} s"
            done.add(self._worker.failure(page, f"the page ran past {limit} or killed its worker"))
        else:
            done.rows += alone.rows
            done.reading.tally.add(alone.reading.tally)

    def _has_one_process(self) -> bool:
        return not self._execution.scheduler and self._jobs() == 1

    def _jobs(self) -> int:
        if self._execution.jobs:
            return self._execution.jobs
        from induction.jobs.parallel import cores

        return cores()

    def _workers(self) -> BasePool[Part, Done]:
        if self._pool is None and self._execution.scheduler:
            require_extra("distributed", "dask", "--scheduler")
            from induction.jobs.cluster import ClusterPool

            self._pool = ClusterPool(self._worker, self._execution.scheduler, self._sources)
        elif self._pool is None:
            from induction.jobs.parallel import Pool

            self._pool = Pool(self._worker, self._jobs())
        return self._pool


def _goes_on(part: Part) -> TypeGuard[Stretch]:
    """Whether the part continues the archive of the part before it."""
    return isinstance(part, Stretch) and part.start > 0


def count(done: Done, summary: Summary) -> None:
    summary.count(done.rows)
    summary.tally.add(done.reading.tally)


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
        count(done, counts)
        yield from done.rows
    counts.check_found_something(sources)
    if counts.tally.damaged and not summary:
        raise InductionError(
            f"{counts.tally.damage[0]} (damaged places: {counts.tally.damaged:,}). "
            "Every readable page was given. Fetch or copy the damaged input again for the rest."
        )
