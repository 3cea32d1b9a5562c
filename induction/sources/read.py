"""Every page of the given sources."""

import heapq
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from induction.page.model import Page
from induction.sources.locate import File, is_remote, locate
from induction.sources.tally import Tally
from induction.sources.unpack import Unpacker


def read_pages(sources: Sequence[str], tally: Tally | None = None) -> Iterator[Page]:
    """In input order. What is not a page is counted in `tally`; an unreadable page has a `problem`."""
    unpacker = Unpacker(tally or Tally())
    return (page for file in locate(sources) for page in unpacker.file_pages(file))


def timed_pages(sources: Sequence[str], tally: Tally | None = None) -> Iterator[tuple[float, Page]]:
    """Each page with its POSIX time: when it was captured, else when its file last changed, else 0."""
    unpacker = Unpacker(tally or Tally())
    for file in locate(sources):
        for page in unpacker.file_pages(file):
            yield _captured(page) or _modified(file), page


def newest_pages(sources: Sequence[str], count: int, tally: Tally | None = None) -> list[Page]:
    """The `count` newest pages, newest first. Only that many are held at a time."""
    return [page for _, page in heapq.nlargest(count, timed_pages(sources, tally), key=lambda pair: pair[0])]


def _captured(page: Page) -> float | None:
    try:
        moment = datetime.fromisoformat(page.captured or "")
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _modified(file: File) -> float:
    is_local = file.stamp and not is_remote(file.address)
    return int(file.stamp) / 1e9 if is_local else 0.0
