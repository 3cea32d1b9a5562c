"""The newest pages of some sources, found without opening the older files.

A page's time is when it was captured, else when its file last changed. No page is newer than its file,
so files are opened newest first, until the next is too old to hold a page that would count.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import TypeAlias

from induction.page.model import Page
from induction.sources.locate import File, is_remote, locate
from induction.sources.tally import Tally
from induction.sources.unpack import Unpacker

Filter: TypeAlias = Callable[[Iterator[Page]], Iterable[Page]]


def newest_pages(sources: Sequence[str], count: int, tally: Tally, keep: Filter = iter) -> list[Page]:
    """The `count` newest readable pages that `keep` lets through, newest first, and one for each address."""
    unpacker = Unpacker(tally)
    newest: dict[str, tuple[float, Page]] = {}
    for file in sorted(locate(sources), key=lambda file: -(_modified(file) or math.inf)):
        modified = _modified(file)
        if len(newest) == count and 0 < modified <= min(moment for moment, _ in newest.values()):
            break
        for page in keep(page for page in unpacker.file_pages(file) if not page.problem):
            moment, address = _captured(page) or modified, page.url or page.source
            if address not in newest or moment >= newest[address][0]:
                newest[address] = moment, page
            if len(newest) > count:
                del newest[min(newest, key=lambda key: newest[key][0])]
    return [page for _, page in sorted(newest.values(), key=lambda entry: -entry[0])]


def _captured(page: Page) -> float | None:
    try:
        moment = datetime.fromisoformat(page.captured or "")
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _modified(file: File) -> float:
    """0 if it is not known."""
    return int(file.stamp) / 1e9 if file.stamp and not is_remote(file.address) else 0.0
