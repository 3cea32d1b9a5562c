"""The newest pages of some sources, found without opening the older files.

A page's time is when it was captured, else when its file last changed. No page is newer than its file,
so files are opened newest first, until the next is too old to hold a page that would count.
"""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import PurePath
from typing import TypeAlias

from induction.page.model import Page
from induction.sources.kinds import File, has_page_suffix
from induction.sources.locate import locate
from induction.sources.tally import Tally
from induction.sources.unpack import Unpacker

Filter: TypeAlias = Callable[[Iterator[Page]], Iterable[Page]]


def newest_pages(
    sources: Sequence[str], count: int, tally: Tally, keep: Filter = iter, names: Container[str] | None = None
) -> list[Page]:
    """The `count` newest readable pages that `keep` lets through, newest first, and one for each address.

    With `names`, a file that is a single page is opened only if its name, less its folder, is among them.
    """
    unpacker = Unpacker(tally)
    newest: dict[str, tuple[float, Page]] = {}
    for file in sorted(locate(sources), key=lambda file: -(file.modified or math.inf)):
        if names is not None and _has_other_name(file, names):
            continue
        if len(newest) == count and 0 < file.modified <= min(moment for moment, _ in newest.values()):
            break
        for page in keep(page for page in unpacker.file_pages(file) if not page.problem):
            moment, address = moment_of(page, file), page.url or page.source
            if address not in newest or moment >= newest[address][0]:
                newest[address] = moment, page
            if len(newest) > count:
                del newest[min(newest, key=lambda key: newest[key][0])]
    return [page for _, page in sorted(newest.values(), key=lambda entry: -entry[0])]


def moment_of(page: Page, file: File) -> float:
    try:
        moment = datetime.fromisoformat(page.captured or "")
    except ValueError:
        return file.modified
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _has_other_name(file: File, names: Container[str]) -> bool:
    """A stream's page may have an address of its own, and an archive may hold any page."""
    return file.size is not None and has_page_suffix(file.name) and PurePath(file.name).name not in names
