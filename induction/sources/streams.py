"""Streams that can be looked at and rewound, and decompression that cannot run away."""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import IO, NamedTuple, TypeAlias, cast

from isal import isal_zlib

Stream: TypeAlias = IO[bytes] | io.BufferedIOBase

GZIP_MAGIC = b"\x1f\x8b\x08"
# How far a pipe or a decompressor can be rewound to look for the records after a damaged one.
REWIND_BYTES = 8 * 2**20
# Pages compress 5 to 50 times, and bombs 1,000 times or more. Less than the floor does no harm.
BOMB_RATIO = 500
BOMB_FLOOR_BYTES = 256 * 2**20

# Named after their modules. A zstd file may open with a frame that readers skip.
_SIGNATURES = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bz2>BZh\d1AY&SY)|(?P<lzma>\xfd7zXZ\x00)|(?P<zstd>\(\xb5/\xfd|[P-_]\*M\x18)"
)
_PIECE_BYTES = 2**18
_SCAN_BYTES = 2**16
_LONGEST_MATCH_BYTES = 2**13
# Most gzipped records are shorter than this, and zlib gives nothing of a piece that has a fault.
_COMPRESSED_PIECE_BYTES = 2**14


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
        limit = min(_SCAN_BYTES, end - at)
        yield from (at + match.start() for match in pattern.finditer(piece) if match.start() < limit)


def failure_of(stream: Stream) -> str | None:
    return stream.failure if isinstance(stream, Rewindable) else None


def checked(read: Callable[[int], bytes], *errors: type[Exception]) -> Callable[[int], bytes]:
    """A decompressor's `read`, with its complaints about the data raised as DamagedDataError."""
    # isal's stubs take its error class for an instance.
    isal_error = cast(type[Exception], isal_zlib.error)
    complaints: tuple[type[Exception], ...] = (OSError, zlib.error, isal_error, *errors)

    def read_piece(size: int) -> bytes:
        try:
            return read(size)
        except EOFError as error:
            raise DamagedDataError("the compressed data is cut short") from error
        except complaints as error:
            if isinstance(error, OSError) and error.errno:
                raise
            raise DamagedDataError(f"the compressed data is corrupt ({error})") from error

    return read_piece


def compression_of(head: bytes) -> str | None:
    """The format that a stream's first bytes name, if any."""
    signature = _SIGNATURES.match(head)
    return signature.lastgroup if signature else None


def decompressed(stream: Stream, head: bytes) -> Rewindable | None:
    """What `stream` holds, if it is compressed."""
    name = compression_of(head)
    if name is None:
        return None
    stream.seek(0)
    if name == "zstd":
        from induction.sources.zstd import ZstdError, zstd_pieces

        return from_pieces(zstd_pieces(stream), stream, ZstdError)
    module = import_module(name)
    errors = [module.LZMAError] if name == "lzma" else []
    return Rewindable(checked(module.open(stream).read1, *errors), stream.tell)


def from_pieces(pieces: Iterator[bytes], compressed: Stream, *errors: type[Exception]) -> Rewindable:
    """The pieces that a decompressor makes of `compressed`, as a stream. `errors` are its complaints."""
    # An empty piece would be taken for the end.
    filled = filter(None, pieces)
    return Rewindable(checked(lambda _: next(filled, b""), *errors), compressed.tell)


class GzipMember:
    """One of the gzip members that follow each other in a stream."""

    def __init__(self, stream: Stream, start: int) -> None:
        self.end = start
        """Where the next member starts, once this one has been read."""
        self._stream = stream
        self._start = start
        self._inflater = isal_zlib.decompressobj(16 + zlib.MAX_WBITS)

    def open(self) -> Rewindable:
        return Rewindable(checked(self._inflate), lambda: self.end - self._start)

    def _inflate(self, size: int) -> bytes:
        while not self._inflater.eof:
            data = self._inflater.unconsumed_tail
            if not data:
                data = read_at(self._stream, self.end, _COMPRESSED_PIECE_BYTES)
                self.end += len(data)
            piece = self._inflater.decompress(data, size)
            self.end -= len(self._inflater.unused_data)
            if piece:
                return piece
            if not data:
                raise EOFError
        return b""
