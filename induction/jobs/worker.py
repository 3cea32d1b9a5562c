"""What a worker does with one part of the input, and how a page is kept from costing more than itself.

A page that raises, or that runs past its time, gives a `failed` row. An alarm stops Python code. Code
inside lxml cannot be interrupted, so a worker process also sets a later timer that ends the process.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import msgspec

from induction.errors import InductionError
from induction.page.model import Page, UnreadablePageError
from induction.page.row import Extraction, blank_row
from induction.sources.parts import Part, PartState

Extract: TypeAlias = Callable[[Page], Extraction]

# The largest pages take a few seconds.
PAGE_SECONDS = 60.0
# How long the alarm has to work before the process is ended.
_GRACE_SECONDS = 1.0

_HAS_TIMERS = hasattr(signal, "setitimer")
# Timers belong to the process, so the threads of a Dask worker take turns.
_ONE_PART_AT_A_TIME = threading.Lock()


class SkippedPageError(Exception):
    """Raised by an extractor for a page that should be counted, under this reason, and give no row."""


class _OutOfTime(BaseException):
    """Not an Exception, so that no extractor catches it."""


@dataclass(slots=True)
class Done:
    """A part's rows, and what reading it showed."""

    rows: list[Extraction] = field(default_factory=list)
    reading: PartState = field(default_factory=PartState)

    def add(self, outcome: Extraction | str) -> None:
        if isinstance(outcome, str):
            self.reading.tally.skip(outcome)
        else:
            self.rows.append(outcome)


@dataclass(frozen=True, slots=True)
class Worker:
    extract: Extract
    page_seconds: float = PAGE_SECONDS

    def __call__(self, part: Part) -> Done:
        """Run in a worker process, which may be ended."""
        done = Done()
        with _ONE_PART_AT_A_TIME, alarms_handled():
            for page in part.pages(done.reading):
                _set_deadline(self.page_seconds + _GRACE_SECONDS)
                try:
                    done.add(self.outcome(page))
                finally:
                    _set_deadline(0)
        return done

    def outcome(self, page: Page) -> Extraction | str:
        """The page's row, or the reason why it is skipped. Call it inside `alarms_handled`."""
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
def alarms_handled() -> Iterator[None]:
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
