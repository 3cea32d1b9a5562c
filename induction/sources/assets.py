"""A page's style sheets, images and fonts, from its own source and from nowhere else."""

import mimetypes
import posixpath
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from w3lib.url import canonicalize_url

from induction.page.links import absolute_url
from induction.page.model import MAX_PAGE_BYTES, Page
from induction.redaction import public_address
from induction.sources.kinds import File, is_hidden, media_type, suffix_of
from induction.sources.locate import STANDARD_INPUT, is_remote, locate
from induction.sources.read import Unpacker
from induction.sources.tally import Tally

# A crawl's files share their assets. Searching more than this for them would take minutes.
MAX_SEARCHED_BYTES = 2**30

_ARCHIVES = frozenset({"warc", "arc", "wacz", "zip", "tar", "tgz"})
_ASSET_TYPES = ("text/css", "image/", "font/", "application/font-", "application/x-font-")
_TYPES_BY_SUFFIX = {
    **mimetypes.MimeTypes().types_map[True],
    **{f".{font}": f"font/{font}" for font in ("woff", "woff2", "ttf", "otf")},
    ".webp": "image/webp",
}


@dataclass(frozen=True, slots=True)
class Asset:
    body: bytes
    content_type: str


class Assets:
    """Finds what the pages of `sources` link to. It pickles, and threads may share it."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = tuple(source for source in sources if source != STANDARD_INPUT)
        self._lock = threading.Lock()
        self._archived: sqlite3.Connection | None = None
        self._searched: set[str] = set()
        self._archives: list[File] | None = None

    def __reduce__(self) -> tuple[type["Assets"], tuple[Sequence[str]]]:
        return Assets, (self._sources,)

    def get(self, page: Page, link: str) -> Asset | None:
        """`link` is as the page writes it, or a whole URL. Only styles, images and fonts are given."""
        try:
            if not is_remote(page.source) and Path(page.source).is_file():
                return self._from_folder(Path(page.source), link)
            with self._lock:
                return self._from_archives(page, link)
        except (OSError, ValueError):
            return None

    def _from_folder(self, page: Path, link: str) -> Asset | None:
        page = page.parent.resolve() / page.name
        folders = [Path(source).resolve() for source in self._sources if Path(source).is_dir()]
        root = next((folder for folder in folders if page.is_relative_to(folder)), page.parent)
        for candidate in _candidates(f"/{page.relative_to(root).as_posix()}", link):
            path = (root / candidate.lstrip("/")).resolve()
            content_type = _asset_type(path.name, None)
            is_inside = path.is_relative_to(root) and not any(map(is_hidden, path.relative_to(root).parts))
            if content_type and is_inside and path.is_file() and path.stat().st_size <= MAX_PAGE_BYTES:
                return Asset(path.read_bytes(), content_type)
        return None

    def _from_archives(self, page: Page, link: str) -> Asset | None:
        archived = self._search(page)
        by_url = [canonicalize_url(public_address(absolute_url(page.url, link)))] if page.url else []
        for key in by_url or _candidates(f"/{page.source}", link):
            if found := archived.execute("SELECT body, type FROM asset WHERE key = ?", (key,)).fetchone():
                return Asset(*found)
        return None

    def _search(self, page: Page) -> sqlite3.Connection:
        """Copy the assets of the page's archive, and of the others if they are few, to a temporary table."""
        if self._archived is None or self._archives is None:
            self._archived = sqlite3.connect("", check_same_thread=False)
            self._archived.execute("CREATE TABLE asset (key PRIMARY KEY, body, type)")
            self._archives = [f for f in locate(self._sources) if f.size and suffix_of(f.name) in _ARCHIVES]
        are_few = sum(file.size or 0 for file in self._archives) <= MAX_SEARCHED_BYTES
        for file in self._archives:
            if file.name not in self._searched and (are_few or page.source.startswith(file.name)):
                self._searched.add(file.name)
                self._archived.executemany("INSERT OR REPLACE INTO asset VALUES (?, ?, ?)", _assets_in(file))
        return self._archived


def _assets_in(file: File) -> Iterator[tuple[str, bytes, str | None]]:
    """Each one's URL or path, its bytes and its type."""
    for found in Unpacker(Tally(), _is_asset).file_pages(file):
        if not found.problem:
            key = canonicalize_url(found.url) if found.url else _rooted(found.source)
            yield key, found.body, _asset_type(found.url or found.source, found.content_type)


def _is_asset(name: str, content_type: str | None, head: bytes) -> bool:
    return _asset_type(name, content_type) is not None


def _asset_type(name: str, declared: str | None) -> str | None:
    content_type = declared or _TYPES_BY_SUFFIX.get(f".{suffix_of(name)}", "")
    return content_type if media_type(content_type).startswith(_ASSET_TYPES) else None


def _candidates(page: str, link: str) -> Iterator[str]:
    """Where a mirror may have put `link`. The site's root may be any folder above the page.

    For the page /site/news/1.html, the link /a.css gives /site/news/a.css, /site/a.css and /a.css.
    """
    parts = urlsplit(link.strip())
    path = unquote(parts.path)
    folders = [str(folder) for folder in Path("/", page.lstrip("/")).parents]
    if parts.netloc:
        folders = [f"{folder}/{parts.netloc}" for folder in folders] + folders
    elif not path.startswith("/"):
        folders = folders[:1]
    for folder in folders:
        # wget keeps the query in the file's name.
        if parts.query:
            yield _rooted(f"{folder}/{path}?{parts.query}")
            yield _rooted(f"{folder}/{path}?{parts.query}.css")
        yield _rooted(f"{folder}/{path}")


def _rooted(path: str) -> str:
    return posixpath.normpath(f"/{path.lstrip('/')}")
