"""Cutting the input into parts that workers read for themselves.

    1,000 small HTML files       `Files`, 128 at a time
    a 1 GB .warc.gz              a `Stretch` for every 1.6 MB
    JSON Lines, Parquet          `Lines` for every 8 MB, a `RowGroup` for each row group
    a pipe, a .tar.gz            read here from its start, and handed over in `Batch`es of pages

The cuts depend only on the input, never on the number of workers, so a run can be resumed at any cut.
A part's `identity` is what a stored run knows it by.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TypeAlias

from induction.page.model import Page
from induction.sources.kinds import HEAD_BYTES, File, has_page_suffix, is_page, suffix_of
from induction.sources.locate import locate, open_file
from induction.sources.read import Unpacker
from induction.sources.streams import Stream, read_at
from induction.sources.tables import pages_of_lines, parquet_pages, row_group_sizes, starts_with_page
from induction.sources.tally import Tally
from induction.sources.warc import ArchiveRecords, holds_records, record_pages

# About a tenth of a second of work: long beside the cost of a task, short beside that of a run.
PART_BYTES = 8 * 2**20
PART_PAGES = 128
# Pages that travel to a worker are copied on the way, so they go in smaller lots.
_BATCHES_PER_PART = 4
# Pages shrink about this much in gzip.
_GZIP_RATIO = 5
_MAX_ROW_GROUP_BYTES = 256 * 2**20
# A smaller archive is not worth cutting, and goes to a worker along with its neighbours.
_SMALL_FILE_BYTES = 2**18


@dataclass(slots=True)
class PartState:
    """What reading a part showed, besides its pages."""

    tally: Tally = field(default_factory=Tally)
    began: int = 0
    stopped: int = 0
    """For a Stretch: where its first record was, and where the one after its last is."""


@dataclass(frozen=True, slots=True)
class Files:
    """Pages and other small files."""

    files: tuple[File, ...]

    @property
    def size(self) -> int:
        return sum(file.size or 0 for file in self.files)

    @property
    def identity(self) -> str:
        return "".join(map(_identity, self.files))

    def pages(self, reading: PartState) -> Iterator[Page]:
        unpacker = Unpacker(reading.tally)
        return (page for file in self.files for page in unpacker.file_pages(file))


@dataclass(frozen=True, slots=True)
class Stretch:
    """The records of a WARC or ARC file that start between two bytes.

    Its reader has to guess which is the first, and a record quoted inside another can mislead it. So the
    guess is checked against where the stretch before stopped, and a wrong one is read again `starting_at`
    the right byte.
    """

    file: File
    start: int
    end: int
    first_record: int | None = None

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def identity(self) -> str:
        return f"{_identity(self.file)}{self.start}\n"

    def starting_at(self, position: int) -> "Stretch":
        return replace(self, first_record=position)

    def pages(self, reading: PartState) -> Iterator[Page]:
        with open_file(self.file) as stream:
            records = ArchiveRecords(stream, self.file.name, self.end)
            if self.first_record is not None:
                records.position = self.first_record
            else:
                records.start_near(self.start)
            reading.began = records.position
            yield from record_pages(records, self.file.name, reading.tally, is_page)
            reading.stopped = records.position


@dataclass(frozen=True, slots=True)
class Batch:
    """Pages that are read already, from a file that can only be read from its start."""

    read: tuple[Page, ...]
    tally: Tally
    size: int
    file: File | None = None

    @property
    def identity(self) -> str:
        return "".join(f"{page.source} {zlib.crc32(page.body)}\n" for page in self.read)

    def pages(self, reading: PartState) -> Iterator[Page]:
        reading.tally.add(self.tally)
        return iter(self.read)


@dataclass(frozen=True, slots=True)
class Lines:
    """Whole lines of a JSON Lines file that is not compressed."""

    file: File
    start: int
    size: int
    number: int
    """Of the first line."""

    @property
    def identity(self) -> str:
        return f"{_identity(self.file)}{self.start}\n"

    def pages(self, reading: PartState) -> Iterator[Page]:
        with open_file(self.file) as stream:
            yield from pages_of_lines(
                stream, self.file.name, reading.tally, range(self.start, self.start + self.size), self.number
            )


@dataclass(frozen=True, slots=True)
class RowGroup:
    """One of those of a Parquet file."""

    file: File
    index: int
    size: int

    @property
    def identity(self) -> str:
        return f"{_identity(self.file)}{self.index}\n"

    def pages(self, reading: PartState) -> Iterator[Page]:
        with open_file(self.file) as stream:
            yield from parquet_pages(stream, self.file.name, reading.tally, self.index)


Part: TypeAlias = Files | Stretch | Batch | Lines | RowGroup


def plan(sources: Sequence[str]) -> Iterator[Part]:
    """The parts of `sources`, in input order."""
    return parts_of(locate(sources))


def parts_of(files: Iterable[File], *, cuts_tables: bool = True) -> Iterator[Part]:
    """Shard folders in format 1 were begun without `cuts_tables`, and must be resumed without."""
    for are_small, group in groupby(files, _is_small):
        if are_small:
            yield from _grouped(group)
        else:
            for file in group:
                yield from _cut(file, cuts_tables)


def batches_of(
    pages: Iterable[Page], passed: Callable[[], int] = lambda: 0, file: File | None = None
) -> Iterator[Batch]:
    """The last one may be empty. `passed` says how many bytes of the file have been read."""
    batch: list[Page] = []
    held = counted = 0
    for page in pages:
        batch.append(page)
        held += len(page.body)
        if held >= PART_BYTES // _BATCHES_PER_PART or len(batch) >= PART_PAGES:
            position = max(passed(), counted)
            yield Batch(tuple(batch), Tally(), position - counted, file)
            batch, held, counted = [], 0, position
    size = file.size if file and file.size else 0
    yield Batch(tuple(batch), Tally(), max(size - counted, 0), file)


def files_of(part: Part) -> Sequence[File]:
    if isinstance(part, Files):
        return part.files
    return [part.file] if part.file else []


def held_bytes(part: Part) -> int:
    """How much memory the part's pages take before it is read."""
    return sum(len(page.body) for page in part.read) if isinstance(part, Batch) else 0


def _identity(file: File) -> str:
    return f"{file.name} {file.size} {file.stamp}\n"


def _is_small(file: File) -> bool:
    return file.size is not None and (file.size <= _SMALL_FILE_BYTES or has_page_suffix(file.name))


def _grouped(files: Iterator[File]) -> Iterator[Part]:
    group: list[File] = []
    size = 0
    for file in files:
        group.append(file)
        size += file.size or 0
        if size >= PART_BYTES or len(group) >= PART_PAGES:
            yield Files(tuple(group))
            group, size = [], 0
    if group:
        yield Files(tuple(group))


def _cut(file: File, cuts_tables: bool) -> Iterator[Part]:
    try:
        stream = open_file(file)
    except OSError:
        # The worker fails to open it too, and reports that in its turn.
        yield Files((file,))
        return
    with stream:
        tables = _table_parts(file, stream) if cuts_tables and file.size else None
        yield from tables or _stretches(file, stream) or _batches(file, stream)


def _table_parts(file: File, stream: Stream) -> Iterator[Part] | None:
    """None unless it plainly holds pages. Any other table is read from its start, and its faults named."""
    head = read_at(stream, 0, HEAD_BYTES)
    if head.startswith(b"PAR1"):
        sizes = row_group_sizes(stream, file.name)
        # A row group's rows come back at once, so a very large one is read in batches.
        if len(sizes) > 1 and max(expanded for _, expanded in sizes) <= _MAX_ROW_GROUP_BYTES:
            return (RowGroup(file, index, stored) for index, (stored, _) in enumerate(sizes))
    elif suffix_of(file.name) in ("jsonl", "ndjson") and starts_with_page(stream):
        return _lines(file, stream)
    return None


def _lines(file: File, stream: Stream) -> Iterator[Part]:
    start = end = lines_before = 0
    while piece := read_at(stream, end, PART_BYTES):
        if b"\n" in piece:
            cut = end + piece.rindex(b"\n") + 1
            yield Lines(file, start, cut - start, lines_before + 1)
            start = cut
            lines_before += piece.count(b"\n")
        end += len(piece)
    if end > start:
        yield Lines(file, start, end - start, lines_before + 1)


def _stretches(file: File, stream: Stream) -> Iterator[Part] | None:
    if file.size is None or not holds_records(stream, read_at(stream, 0, HEAD_BYTES), file.name):
        return None
    records = ArchiveRecords(stream, file.name)
    if not records.can_split():
        return None
    size, step = file.size, PART_BYTES // _GZIP_RATIO if records.gzipped else PART_BYTES
    return (Stretch(file, at, min(at + step, size), None if at else 0) for at in range(0, size, step))


def _batches(file: File, stream: Stream) -> Iterator[Part]:
    """The last one has the file's tally."""
    tally = Tally()
    batches = batches_of(Unpacker(tally).stream_pages(stream, file), stream.tell, file)
    for batch in batches:
        is_full = len(batch.read) >= PART_PAGES or held_bytes(batch) >= PART_BYTES // _BATCHES_PER_PART
        yield batch if is_full else replace(batch, tally=tally)
