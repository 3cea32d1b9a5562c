"""Finding the page that each row of a labels file means."""

import difflib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from induction.classify.labels import Labelled, Labels
from induction.errors import InductionError
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.redaction import public_address
from induction.sources.locate import is_remote, listed

# Enough of the source's names to suggest the one that was meant.
_REMEMBERED_NAMES = 5000
_LISTED_ROWS = 5
# How well a name fits a page, best first.
_WHOLE_PATH, _URL, _END_OF_PATH, _OTHER_CASE = range(4)


class PageIdentity(NamedTuple):
    """What tells a page from the others of its sources."""

    source: str
    offset: int | None


def place_of(page: Page) -> PageIdentity:
    return PageIdentity(page.source, page.offset)


def match_pages(
    labels: Labels, pages: Iterable[Page], sources: Sequence[str]
) -> dict[PageIdentity, Labelled]:
    """A row may give a page's path under a source, its URL, or an end of its path that no other page has."""
    wanted = {_plain(row.page) for row in labels.rows}
    wanted |= {name.casefold() for name in wanted}
    roots = [f"{_absolute(source).rstrip('/')}/" for source in sources]
    has_urls = any("://" in name for name in wanted)
    found: dict[tuple[str, int], dict[PageIdentity, None]] = defaultdict(dict)
    seen: list[str] = []
    for page in pages:
        names = list(_names(page, roots, _url(page) if has_urls else page.url))
        if len(seen) < _REMEMBERED_NAMES:
            seen.append(names[0][0])
        for name, rank in names:
            if name in wanted:
                found[name, rank][place_of(page)] = None
    matched: dict[PageIdentity, Labelled] = {}
    unknown = []
    for row in labels.rows:
        if (place := _best_place(labels.path, row, found)) is None:
            unknown.append(row)
        elif (first := matched.setdefault(place, row)).label != row.label:
            raise InductionError(
                f"{labels.path}: line {row.line}: '{row.page}' is labelled '{row.label}' here and "
                f"'{first.label}' on line {first.line}. A page has one label: remove a row."
            )
    if unknown:
        raise InductionError(_unknown_pages(labels.path, unknown, sources, seen))
    return matched


def _names(page: Page, roots: Sequence[str], url: str | None) -> Iterator[tuple[str, int]]:
    """Everything that a row could call the page, the usual name first."""
    path = _absolute(page.source)
    if page.url:
        yield _plain(page.url), _URL
    yield from ((path.removeprefix(root), _WHOLE_PATH) for root in roots if path.startswith(root))
    yield _plain(page.source), _WHOLE_PATH
    if url:
        yield _plain(url), _URL
    for start in (0, *(boundary.end() for boundary in re.finditer("/", path))):
        yield path[start:], _END_OF_PATH
        yield path[start:].casefold(), _OTHER_CASE


def _best_place(
    path: Path, row: Labelled, found: dict[tuple[str, int], dict[PageIdentity, None]]
) -> PageIdentity | None:
    name = _plain(row.page)
    for key in ((name, _WHOLE_PATH), (name, _URL), (name, _END_OF_PATH), (name.casefold(), _OTHER_CASE)):
        if key in found:
            first, *others = found[key]
            # Several captures of one URL are the same page.
            if others and key[1] != _URL:
                raise InductionError(
                    f"{path}: line {row.line}: '{row.page}' could be {first.source} or {others[0].source}. "
                    "Give more of its path, or its URL."
                )
            return first
    return None


def _unknown_pages(path: Path, rows: Sequence[Labelled], sources: Sequence[str], seen: list[str]) -> str:
    if not seen:
        return f"{listed(sources)}: found no HTML pages. Name the folder or archive that {path} is about."
    names = ", ".join(f"'{row.page}' (line {row.line})" for row in rows[:_LISTED_ROWS])
    more = f" and {len(rows) - _LISTED_ROWS:,} more" if len(rows) > _LISTED_ROWS else ""
    [nearest] = difflib.get_close_matches(_plain(rows[0].page), seen, 1, 0)
    return (
        f"{path}: no such page in {listed(sources)}: {names}{more}. "
        f"Give each page's path under the source or its URL, such as '{nearest}'."
    )


def _url(page: Page) -> str | None:
    try:
        return page.url or parse(page, only_links=True).url
    except UnreadablePageError:
        return None


def _absolute(source: str) -> str:
    # Not Path.resolve: a link keeps the name under which the user sees it.
    return _plain(source if is_remote(source) else os.path.abspath(source))  # noqa: PTH100


def _plain(name: str) -> str:
    """One spelling for Windows' backslashes and for macOS's decomposed accents."""
    return unicodedata.normalize("NFC", public_address(name)).replace("\\", "/").removeprefix("./")
