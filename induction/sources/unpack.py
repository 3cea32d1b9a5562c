"""The pages in one file, whatever holds them. The file's first bytes say what it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from induction.page.model import MAX_PAGE_BYTES, Page
from induction.sources.framing import ArchiveRecords, holds_records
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
from induction.sources.locate import open_file, printable
from induction.sources.streams import Download, Served, Stream, decompressed, failure_of, read_at, read_up_to
from induction.sources.tables import NoPagesInTableError, json_array_pages, json_lines_pages, parquet_pages
from induction.sources.tally import NOT_HTML, Tally
from induction.sources.warc import record_pages

# A gzipped tar of WACZ files is four layers; an archive that holds itself has no end.
MAX_LAYERS = 6

# Office files and books are zip files too, but not bundles of pages.
_NEVER_CONTAINERS = frozenset({"docx", "xlsx", "pptx", "odt", "ods", "odp", "epub", "jar", "apk", "whl"})
# With no bytes at all, such a file is a download or a copy that failed.
_NEVER_EMPTY = re.compile(r"\.w?arc(?:\.\w+)?$|\.(?:jsonl|ndjson|tar)\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_JSON_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{ ?"')
_JSON_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*(?:null\s*,\s*)*[{\]]")


@dataclass(frozen=True, slots=True)
class Unpacker:
    """Yields what is `wanted`, and accounts for the rest in `tally`."""

    tally: Tally
    wanted: Wanted = is_page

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
        return self._layer(stream, file.name, file.named, 0, served)

    def _layer(
        self, stream: Stream, name: str, named: bool, depth: int, served: Served | None = None
    ) -> Iterator[Page]:
        head = read_at(stream, 0, HEAD_BYTES)
        if depth > MAX_LAYERS:
            self.tally.note_damage(name, f"archives are nested deeper than the limit of {MAX_LAYERS} layers")
        elif not head and not failure_of(stream) and _NEVER_EMPTY.search(name) and depth == 0:
            self.tally.note_damage(name, "the file is empty")
        elif served and is_page_type(served.content_type or "") and starts_with_tag(head):
            # Whatever its address ends in. The type alone is not enough: some servers call everything HTML.
            yield from self._single_page(stream, head, name, named, served)
        elif not has_page_suffix(name) and holds_records(stream, head, name):
            yield from record_pages(ArchiveRecords(stream, name), name, self.tally, self.wanted)
        elif content := decompressed(stream, head):
            yield from self._layer(content, name, named, depth + 1, _once_decompressed(served))
        elif (pages := self._container_pages(stream, head, name, named, depth)) is not None:
            try:
                yield from pages
            except NoPagesInTableError:
                if named:
                    raise
                self.tally.skip(NOT_HTML)
        else:
            yield from self._single_page(stream, head, name, named, served)
        if failure := failure_of(stream):
            self.tally.note_damage(name, failure)

    def _container_pages(
        self, stream: Stream, head: bytes, name: str, named: bool, depth: int
    ) -> Iterator[Page] | None:
        suffix = suffix_of(name)
        if suffix in _NEVER_CONTAINERS or has_page_suffix(name):
            return None
        if head.startswith(b"PK\x03\x04") or suffix in ("zip", "wacz"):
            return self._bundle_pages(stream, name, depth, is_zip=True)
        if head[257:262] == b"ustar" or suffix in ("tar", "tgz"):
            return self._bundle_pages(stream, name, depth, is_zip=False)
        if head.startswith(b"PAR1") or suffix == "parquet":
            return self._parquet_pages(stream, name)
        if _JSON_ARRAY.match(head) and (named or suffix in ("json", "jsonl", "ndjson")):
            return json_array_pages(stream, name, self.tally, is_expected=named or suffix != "json")
        if suffix in ("jsonl", "ndjson") or (named and _JSON_LINE.match(head)):
            return json_lines_pages(stream, name, self.tally)
        if suffix in ("mht", "mhtml") and self.wanted is is_page:
            from induction.sources.mhtml import mhtml_page

            return iter([mhtml_page(stream, name)])
        return None

    def _bundle_pages(self, stream: Stream, name: str, depth: int, *, is_zip: bool) -> Iterator[Page]:
        from induction.sources.bundles import tar_members, zip_members

        for path, member in (zip_members if is_zip else tar_members)(stream, name, self.tally):
            yield from self._layer(member, f"{name}/{printable(path)}", False, depth + 1)

    def _parquet_pages(self, stream: Stream, name: str) -> Iterator[Page]:
        from induction.sources.bundles import seekable

        with seekable(stream) as file:
            yield from parquet_pages(file, name, self.tally)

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


def _once_decompressed(served: Served | None) -> Served | None:
    """A type such as application/gzip says nothing of what is inside."""
    if served and not is_page_type(served.content_type or ""):
        return Served(served.url, None)
    return served
