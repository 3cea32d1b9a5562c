"""Streams that can be looked at and rewound, even when they come from a pipe or a decompressor."""

import io
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple, TypeAlias

from induction.files import writing_scratch

Stream: TypeAlias = IO[bytes] | io.BufferedIOBase

# How far a pipe or a decompressor can be rewound to look for the records after a damaged one.
REWIND_BYTES = 8 * 2**20
# Pages compress 5 to 50 times, and bombs 1,000 times or more. Less than the floor does no harm.
BOMB_RATIO = 500
BOMB_FLOOR_BYTES = 256 * 2**20

_PIECE_BYTES = 2**18
_SCAN_BYTES = 2**16
_LONGEST_MATCH_BYTES = 2**13


class Rewindable(io.BufferedIOBase):
    """A forward-only source as a stream that can seek within its latest bytes.

    Damage in the source ends the stream early and sets `failure`, so every byte before it is read.
    """

    def __init__(self, read: Callable[[int], bytes], compressed_size: Callable[[], int] | None = None):
        self.failure: str | None = None
        self._read = read
        self._compressed_size = compressed_size
        self._kept = bytearray()
        self._kept_from = 0
        self._position = 0
        self._ended = False

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        """Go to `position`, or as far back as is still kept."""
        if whence != io.SEEK_SET:
            raise io.UnsupportedOperation("the stream's length is not known")
        self._position = max(position, self._kept_from)
        return self._position

    def read(self, size: int | None = -1) -> bytes:
        end = sys.maxsize if size is None or size < 0 else self._position + size
        while not self._ended and self._kept_from + len(self._kept) < end:
            self._fetch()
        with memoryview(self._kept) as kept:
            data = bytes(kept[self._position - self._kept_from : end - self._kept_from])
        self._position += len(data)
        return data

    read1 = read

    def _fetch(self) -> None:
        stale = min(self._position - REWIND_BYTES - self._kept_from, len(self._kept))
        if stale > 0:
            del self._kept[:stale]
            self._kept_from += stale
        try:
            piece = self._read(_PIECE_BYTES)
        except DamagedDataError as error:
            self.failure, piece = str(error), b""
        self._kept += piece
        size = self._kept_from + len(self._kept)
        if size > BOMB_FLOOR_BYTES and self._compressed_size and size > BOMB_RATIO * self._compressed_size():
            self.failure = f"refused as a compression bomb: it expands more than {BOMB_RATIO} times"
        self._ended = not piece or self.failure is not None


class Served(NamedTuple):
    """What a web server said of a file."""

    url: str
    """Where the redirects ended."""
    content_type: str | None


class Download(Rewindable):
    """The body of an HTTP response."""

    def __init__(self, read: Callable[[int], bytes], served: Served, hang_up: Callable[[], None]) -> None:
        super().__init__(read)
        self.served = served
        self._hang_up = hang_up

    def close(self) -> None:
        self._hang_up()
        super().close()


class DamagedDataError(Exception):
    """Bytes that cannot be decoded; the message says why."""


def read_at(stream: Stream, position: int, size: int) -> bytes:
    stream.seek(position)
    return stream.read(size)


def read_up_to(stream: Stream, size: int) -> bytes:
    """The stream from its start. One large `read` would reserve `size` bytes for every small file."""
    stream.seek(0)
    pieces = []
    while size and (piece := stream.read(min(size, _PIECE_BYTES))):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def matches(stream: Stream, pattern: re.Pattern[bytes], start: int, end: int = sys.maxsize) -> Iterator[int]:
    """Where `pattern`, whose matches are short, is found from `start` on and before `end`."""
    for at in range(stream.seek(start), end, _SCAN_BYTES):
        piece = read_at(stream, at, _SCAN_BYTES + _LONGEST_MATCH_BYTES)
        if not piece:
            return
        for match in pattern.finditer(piece):
            if match.start() < min(_SCAN_BYTES, end - at):
                yield at + match.start()


def failure_of(stream: Stream) -> str | None:
    return stream.failure if isinstance(stream, Rewindable) else None


@contextmanager
def seekable(stream: Stream) -> Iterator[Stream]:
    """Zip and Parquet keep their index at the end, so a pipe is first copied to a temporary file."""
    if not isinstance(stream, Rewindable):
        yield stream
        return
    with writing_scratch(), tempfile.TemporaryFile() as copy:
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        copy.flush()
        yield copy
