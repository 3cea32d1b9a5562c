"""Cutting the input into parts that workers read for themselves.

The cuts depend only on the input, never on the number of workers, so a run can be resumed at any cut.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TypeAlias

from induction.page.model import Page
from induction.sources.framing import Records, holds_records
from induction.sources.kinds import HEAD_BYTES, has_page_suffix, is_page
from induction.sources.locate import File, locate
from induction.sources.streams import Stream, read_at
from induction.sources.tally import Tally
from induction.sources.unpack import Unpacker
from induction.sources.warc import record_pages

# About a tenth of a second of work: long beside the cost of a task, short beside that of a run.
PART_BYTES = 8 * 2**20
PART_PAGES = 128
# Pages that travel to a worker are copied on the way, so they go in smaller lots.
_BATCHES_PER_PART = 4
# Pages shrink about this much in gzip.
_GZIP_RATIO = 5
# A smaller archive is not worth cutting, and goes to a worker along with its neighbours.
_SMALL_FILE_BYTES = 2**18


@dataclass(slots=True)
class Reading:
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

    def pages(self, reading: Reading) -> Iterator[Page]:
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

    def pages(self, reading: Reading) -> Iterator[Page]:
        with self.file.open() as stream:
            records = Records(stream, self.file.name, self.end)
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

    @property
    def identity(self) -> str:
        return "".join(f"{page.source} {zlib.crc32(page.body)}\n" for page in self.read)

    def pages(self, reading: Reading) -> Iterator[Page]:
        reading.tally.add(self.tally)
        return iter(self.read)


Part: TypeAlias = Files | Stretch | Batch


def plan(sources: Sequence[str]) -> Iterator[Part]:
    """The parts of `sources`, in input order."""
    groups = groupby(locate(sources), _is_small)
    return (part for small, files in groups for part in (_grouped(files) if small else _cut(files)))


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


def _cut(files: Iterator[File]) -> Iterator[Part]:
    for file in files:
        try:
            stream = file.open()
        except OSError:
            yield Files((file,))
            continue
        with stream:
            yield from _stretches(file, stream) or _batches(file, stream)


def _stretches(file: File, stream: Stream) -> Iterator[Part] | None:
    if file.size is None or not holds_records(stream, read_at(stream, 0, HEAD_BYTES), file.name):
        return None
    records = Records(stream, file.name)
    if not records.can_split():
        return None
    size, step = file.size, PART_BYTES // _GZIP_RATIO if records.gzipped else PART_BYTES
    return (Stretch(file, at, min(at + step, size), None if at else 0) for at in range(0, size, step))


def _batches(file: File, stream: Stream) -> Iterator[Part]:
    tally = Tally()
    pages: list[Page] = []
    held = passed = 0
    for page in Unpacker(tally).stream_pages(stream, file):
        pages.append(page)
        held += len(page.body)
        if held >= PART_BYTES // _BATCHES_PER_PART or len(pages) >= PART_PAGES:
            position = max(stream.tell(), passed)
            yield Batch(tuple(pages), Tally(), position - passed)
            pages, held, passed = [], 0, position
    yield Batch(tuple(pages), tally, max((file.size or 0) - passed, 0))
