"""The pages of the given sources, whatever holds them.

A file's first bytes say what it is, and each layer is opened in turn until pages are left:

    crawl.tar.gz -> gzip -> tar -> day1.warc.gz -> WARC -> a page for each HTML response

Whatever gives no page is counted in a `Tally`.
"""

import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import PurePath
from typing import TypeAlias

from induction.page.model import MAX_PAGE_BYTES, Page
from induction.sources.compression import compression_of, decompressed, is_corrupt
from induction.sources.http import TOO_LARGE
from induction.sources.kinds import (
    HEAD_BYTES,
    File,
    Wanted,
    deciding_type,
    has_page_suffix,
    is_page,
    is_page_type,
    starts_with_tag,
    suffix_of,
)
from induction.sources.locate import locate, open_file, printable
from induction.sources.streams import Download, Served, Stream, failure_of, read_at, read_up_to, seekable
from induction.sources.tables import NoPagesInTableError, json_array_pages, json_lines_pages, parquet_pages
from induction.sources.tally import NOT_HTML, Tally
from induction.sources.warc import ArchiveRecords, holds_records, record_pages

# A gzipped tar of WACZ files is four layers; an archive that holds itself has no end.
MAX_LAYERS = 6

# Office files and books are zip files too, but not bundles of pages.
_NEVER_CONTAINERS = frozenset({"docx", "xlsx", "pptx", "odt", "ods", "odp", "epub", "jar", "apk", "whl"})
# With no bytes at all, such a file is a download or a copy that failed.
_NEVER_EMPTY = re.compile(r"\.w?arc(?:\.\w+)?$|\.(?:jsonl|ndjson|tar)\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_JSON_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{ ?"')
_JSON_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*(?:null\s*,\s*)*[{\]]")

_ALTERED = "the file that holds the page is corrupt, so the page may be altered; fetch or copy it again"

Filter: TypeAlias = Callable[[Iterator[Page]], Iterable[Page]]


def read_pages(sources: Sequence[str], tally: Tally | None = None) -> Iterator[Page]:
    """In input order. What is not a page is counted in `tally`; an unreadable page has a `problem`."""
    unpacker = Unpacker(tally or Tally())
    return (page for file in locate(sources) for page in unpacker.dated_pages(file))


@dataclass(frozen=True, slots=True)
class Unpacker:
    """Yields what is `wanted`, and accounts for the rest in `tally`."""

    tally: Tally
    wanted: Wanted = is_page

    def dated_pages(self, file: File) -> Iterator[Page]:
        return (replace(page, modified=file.modified) for page in self.file_pages(file))

    def file_pages(self, file: File) -> Iterator[Page]:
        try:
            stream = open_file(file)
        except OSError as error:
            problem = f"cannot be read: {error.strerror}"
            self.tally.note_damage(file.name, problem)
            if has_page_suffix(file.name):
                yield Page(b"", file.name, problem=f"the file {problem}")
            return
        with stream:
            yield from self.stream_pages(stream, file)

    def stream_pages(self, stream: Stream, file: File) -> Iterator[Page]:
        served = stream.served if isinstance(stream, Download) else None
        return self._layer_pages(stream, file.name, file.named, 0, served)

    def _layer_pages(
        self, stream: Stream, name: str, named: bool, depth: int, served: Served | None = None
    ) -> Iterator[Page]:
        """`named` says that the user named this very file; `depth` counts the layers around it."""
        head = read_at(stream, 0, HEAD_BYTES)
        if depth > MAX_LAYERS:
            self.tally.note_damage(name, f"archives are nested deeper than the limit of {MAX_LAYERS} layers")
        elif not head and not failure_of(stream) and _NEVER_EMPTY.search(name) and depth == 0:
            self.tally.note_damage(name, "the file is empty")
        elif served and is_page_type(served.content_type or "") and starts_with_tag(head):
            # Whatever its address ends in. The type alone is not enough: some servers call everything HTML.
            yield from self._single_page(stream, head, name, named, served)
        elif not has_page_suffix(name) and _holds_single_records(stream, head, name):
            yield from record_pages(ArchiveRecords(stream, name), name, self.tally, self.wanted)
        elif compression_of(head) and has_page_suffix(name):
            # One page is read to its checksum before it is given.
            yield from self._decompressed_pages(stream, head, name, named, depth, served)
        elif compression_of(head):
            with seekable(stream) as file:
                pages = self._decompressed_pages(file, head, name, named, depth, served)
                yield from _doubted_if_corrupt(pages, file, head)
        elif (held := self._container_pages(stream, head, name, named, depth)) is not None:
            try:
                yield from held
            except NoPagesInTableError:
                if named:
                    raise
                self.tally.skip(NOT_HTML)
        else:
            yield from self._single_page(stream, head, name, named, served)
        if failure := failure_of(stream):
            self.tally.note_damage(name, failure)

    def _decompressed_pages(
        self, stream: Stream, head: bytes, name: str, named: bool, depth: int, served: Served | None
    ) -> Iterator[Page]:
        if not has_page_suffix(name) and holds_records(stream, head, name):
            yield from record_pages(ArchiveRecords(stream, name), name, self.tally, self.wanted)
        elif content := decompressed(stream, head):
            yield from self._layer_pages(content, name, named, depth + 1, _once_decompressed(served))

    def _container_pages(
        self, stream: Stream, head: bytes, name: str, named: bool, depth: int
    ) -> Iterator[Page] | None:
        """None if the stream is no container."""
        suffix = suffix_of(name)
        if suffix in _NEVER_CONTAINERS or has_page_suffix(name):
            return None
        if head.startswith(b"PK\x03\x04") or suffix in ("zip", "wacz"):
            return self._bundle_pages(stream, name, depth, is_zip=True)
        if head[257:262] == b"ustar" or suffix in ("tar", "tgz"):
            return self._bundle_pages(stream, name, depth, is_zip=False)
        if head.startswith(b"PAR1") or suffix == "parquet":
            return parquet_pages(stream, name, self.tally)
        if _JSON_ARRAY.match(head) and (named or suffix in ("json", "jsonl", "ndjson")):
            return json_array_pages(stream, name, self.tally, is_expected=named or suffix != "json")
        if suffix in ("jsonl", "ndjson") or (named and _JSON_LINE.match(head)):
            return json_lines_pages(stream, name, self.tally)
        if suffix in ("mht", "mhtml") and self.wanted is is_page:
            from induction.sources.bundles import mhtml_page

            return iter([mhtml_page(stream, name)])
        return None

    def _bundle_pages(self, stream: Stream, name: str, depth: int, *, is_zip: bool) -> Iterator[Page]:
        from induction.sources.bundles import tar_members, without_frames, zip_members

        def pages_by_path() -> Iterator[tuple[str, Page]]:
            for path, member in (zip_members if is_zip else tar_members)(stream, name, self.tally):
                for page in self._layer_pages(member, f"{name}/{printable(path)}", False, depth + 1):
                    yield path, page

        if not is_zip and self.wanted is is_page:
            return without_frames(pages_by_path())
        return (page for _, page in pages_by_path())

    def _single_page(
        self, stream: Stream, head: bytes, name: str, named: bool, served: Served | None
    ) -> Iterator[Page]:
        url, content_type = served or (None, None)
        declared = deciding_type(name, content_type)
        is_named_page = named and self.wanted is is_page and not suffix_of(name) and bool(head)
        if not (self.wanted(name, declared, head) or (is_named_page and not declared)):
            self.tally.skip(NOT_HTML)
            return
        body = read_up_to(stream, MAX_PAGE_BYTES + 1)
        problem = TOO_LARGE if len(body) > MAX_PAGE_BYTES else failure_of(stream)
        yield Page(b"" if problem else body, name, url, content_type, problem=problem)


def _holds_single_records(stream: Stream, head: bytes, name: str) -> bool:
    """Whether it is a WARC or ARC file that is plain, or has a checksum for each record."""
    return holds_records(stream, head, name) and ArchiveRecords(stream, name).can_split()


def _doubted_if_corrupt(pages: Iterator[Page], stream: Stream, head: bytes) -> Iterator[Page]:
    """A file that is compressed as a whole has its checksum at its end, and any page may hold the fault."""
    # A file that holds no page is not worth the check.
    first = list(islice(pages, 1))
    is_doubted = bool(first) and is_corrupt(stream, head)
    for page in chain(first, pages):
        yield replace(page, doubt=_ALTERED) if is_doubted else page


def _once_decompressed(served: Served | None) -> Served | None:
    """A type such as application/gzip says nothing of what is inside."""
    if served and not is_page_type(served.content_type or ""):
        return Served(served.url, None)
    return served


def newest_pages(
    sources: Sequence[str], count: int, tally: Tally, keep: Filter = iter, names: Container[str] | None = None
) -> list[Page]:
    """The `count` newest readable pages that `keep` lets through, newest first, and one for each address.

    No page is newer than its file, so files are opened newest first, until the next is too old to count.
    With `names`, a file that is a single page is opened only if its name, less its folder, is among them.
    """
    unpacker = Unpacker(tally)
    newest: dict[str, tuple[float, Page]] = {}
    for file in sorted(locate(sources), key=lambda file: -(file.modified or math.inf)):
        if names is not None and _has_other_name(file, names):
            continue
        if len(newest) == count and 0 < file.modified <= min(moment for moment, _ in newest.values()):
            break
        for page in keep(page for page in unpacker.dated_pages(file) if not page.problem):
            moment, address = page.moment, page.url or page.source
            if address not in newest or moment >= newest[address][0]:
                newest[address] = moment, page
            if len(newest) > count:
                del newest[min(newest, key=lambda key: newest[key][0])]
    return [page for _, page in sorted(newest.values(), key=lambda entry: -entry[0])]


def _has_other_name(file: File, names: Container[str]) -> bool:
    """A stream's page may have an address of its own, and an archive may hold any page."""
    return file.size is not None and has_page_suffix(file.name) and PurePath(file.name).name not in names
