"""Decompression in small pieces, so that neither a large archive nor a bomb fills the memory.

Each reader gives a `Rewindable`. Damaged data does not raise: the stream ends there, and its `failure`
says why.

A .warc.zst file may start with a dictionary in a skippable frame, as the IIPC's "Zstandard Compression
for WARC Files" describes. The library skips that frame and then cannot decode the rest, so the frames
are walked here.
"""

import re
import sys
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import cast

import brotli
from isal import isal_zlib

from induction.sources.streams import DamagedDataError, Rewindable, Stream, read_at

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


# The format has readers take 8 MB, and lets writers go further.
MAX_DICTIONARY_BYTES = 32 * 2**20

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SKIPPABLE_MAGICS = [bytes([first]) + b"\x2a\x4d\x18" for first in range(0x50, 0x60)]
_DICTIONARY_FRAME_MAGIC = b"\x5d\x2a\x4d\x18"
_DICTIONARY_MAGIC = b"\x37\xa4\x30\xec"

GZIP_MAGIC = b"\x1f\x8b\x08"
# Named after their modules. A zstd file may open with a frame that readers skip.
_SIGNATURES = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bz2>BZh\d1AY&SY)|(?P<lzma>\xfd7zXZ\x00)|(?P<zstd>\(\xb5/\xfd|[P-_]\*M\x18)"
)
# Most gzipped records are shorter than this, and zlib gives nothing of a piece that has a fault.
_INPUT_BYTES = 2**14
_OUTPUT_BYTES = 2**18
_CORRUPT = "the compressed data is corrupt"


def checked(read: Callable[[int], bytes], *errors: type[Exception]) -> Callable[[int], bytes]:
    """A decompressor's `read`, with its complaints about the data raised as DamagedDataError."""
    # isal's stubs take its error class for an instance.
    isal_error = cast(type[Exception], isal_zlib.error)
    complaints: tuple[type[Exception], ...] = (OSError, zlib.error, isal_error, zstd.ZstdError, brotli.error)
    complaints += errors

    def read_piece(size: int) -> bytes:
        try:
            return read(size)
        except EOFError as error:
            raise DamagedDataError("the compressed data is cut short") from error
        except complaints as error:
            # gzip and bz2 raise OSError for bad data. One with a number is the disk's.
            if isinstance(error, OSError) and error.errno:
                raise
            raise DamagedDataError(f"{_CORRUPT} ({error})") from error

    return read_piece


def compression_of(head: bytes) -> str | None:
    """The format that a stream's first bytes name, if any."""
    signature = _SIGNATURES.match(head)
    return signature.lastgroup if signature else None


def decompressed(stream: Stream, head: bytes, *, is_check: bool = False) -> Rewindable | None:
    """What a compressed file holds. None if `head`, its first bytes, names no compression.

    A check may use isal, which is quicker but withholds the last bytes before a cut.
    """
    name = compression_of(head)
    if name is None:
        return None
    stream.seek(0)
    if name == "zstd":
        return from_pieces(_zstd_pieces(stream), stream.tell)
    # Imported only now, because some builds of Python lack bz2 or lzma.
    module = import_module("isal.igzip" if is_check and name == "gzip" else name)
    errors = [module.LZMAError] if name == "lzma" else []
    return Rewindable(checked(module.open(stream).read1, *errors), stream.tell)


def is_corrupt(stream: Stream, head: bytes) -> bool:
    """Whether a compressed file fails its checksum, or has another fault than an early end."""
    position, content = stream.tell(), decompressed(stream, head, is_check=True)
    while content and content.read(_OUTPUT_BYTES):
        pass
    stream.seek(position)
    return content is not None and (content.failure or "").startswith(_CORRUPT)


def from_pieces(pieces: Iterator[bytes], compressed_size: Callable[[], int]) -> Rewindable:
    """A decompressor's output as a stream. `compressed_size` says how many bytes it was made from."""
    # An empty piece would be taken for the end.
    filled = filter(None, pieces)
    return Rewindable(checked(lambda _: next(filled, b"")), compressed_size)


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
                data = read_at(self._stream, self.end, _INPUT_BYTES)
                self.end += len(data)
            piece = self._inflater.decompress(data, size)
            self.end -= len(self._inflater.unused_data)
            if piece:
                return piece
            if not data:
                raise EOFError
        return b""


def decoded(stream: Stream, coding: str) -> Rewindable:
    """What an HTTP body holds. `coding` is gzip, zstd, deflate or br.

    Caches append bytes to a compressed body, such as `<!-- cached -->`. Like a browser, this stops where
    the compressed data ends; only br cannot.
    """
    stream.seek(0)
    if coding == "gzip":
        pieces = _gzip_pieces(stream)
    elif coding == "zstd":
        pieces = _zstd_pieces(stream, allow_trailing=True)
    elif coding == "deflate":
        pieces = _deflate_pieces(stream)
    else:
        pieces = _brotli_pieces(stream)
    return from_pieces(pieces, stream.tell)


def has_zlib_header(head: bytes) -> bool:
    return len(head) >= 2 and head[0] & 0x0F == 8 and int.from_bytes(head[:2]) % 31 == 0


def _gzip_pieces(stream: Stream) -> Iterator[bytes]:
    while True:
        yield from inflated(stream, 16 + zlib.MAX_WBITS)
        end = stream.tell()
        if stream.read(len(GZIP_MAGIC)) != GZIP_MAGIC:
            return
        stream.seek(end)


def _deflate_pieces(stream: Stream) -> Iterator[bytes]:
    """Servers send `deflate` both with the zlib header that the standard asks for and without."""
    window_bits = zlib.MAX_WBITS if has_zlib_header(read_at(stream, 0, 2)) else -zlib.MAX_WBITS
    stream.seek(0)
    return inflated(stream, window_bits)


def inflated(stream: Stream, window_bits: int) -> Iterator[bytes]:
    """What the deflate data at the stream's position holds. Leaves the stream just after that data."""
    inflater = zlib.decompressobj(window_bits)
    while not inflater.eof:
        data = inflater.unconsumed_tail or stream.read(_INPUT_BYTES)
        piece = inflater.decompress(data, _OUTPUT_BYTES)
        if not (data or piece or inflater.eof):
            raise EOFError
        yield piece
    stream.seek(stream.tell() - len(inflater.unused_data))


def _brotli_pieces(stream: Stream) -> Iterator[bytes]:
    decompressor = brotli.Decompressor()
    while not decompressor.is_finished():
        data = stream.read(_INPUT_BYTES) if decompressor.can_accept_more_data() else b""
        piece = decompressor.process(data, output_buffer_limit=_OUTPUT_BYTES)
        if not (data or piece or decompressor.is_finished()):
            raise EOFError
        yield piece


def _zstd_pieces(stream: Stream, *, allow_trailing: bool = False) -> Iterator[bytes]:
    """What the frames hold, from the stream's position on. Raises EOFError or zstd.ZstdError."""
    dictionary = None
    has_content = False
    while magic := stream.read(len(_ZSTD_MAGIC)):
        if magic == _DICTIONARY_FRAME_MAGIC:
            # `cat` of several files puts a new dictionary in the middle.
            dictionary = _read_dictionary(stream)
            has_content = False
        elif magic == _ZSTD_MAGIC or magic in _SKIPPABLE_MAGICS or not allow_trailing:
            yield from _zstd_frame_pieces(stream, magic, dictionary)
            has_content = True
        else:
            break
    if not has_content:
        raise EOFError


def _zstd_frame_pieces(stream: Stream, magic: bytes, dictionary: zstd.ZstdDict | None) -> Iterator[bytes]:
    """Leaves the stream just after the frame."""
    decompressor = zstd.ZstdDecompressor(dictionary)
    decompressor.decompress(magic)
    while not decompressor.eof:
        data = b""
        if decompressor.needs_input:
            data = stream.read(_INPUT_BYTES)
            if not data:
                raise EOFError
        yield decompressor.decompress(data, _OUTPUT_BYTES)
    stream.seek(stream.tell() - len(decompressor.unused_data))


def _read_dictionary(stream: Stream) -> zstd.ZstdDict | None:
    """None if the frame holds something else, as it may outside WARC files."""
    size = int.from_bytes(_read_exactly(stream, 4), "little")
    _check_dictionary_size(size)
    content = _read_exactly(stream, size)
    if content.startswith(_ZSTD_MAGIC):
        decompressor = zstd.ZstdDecompressor()
        content = decompressor.decompress(content, MAX_DICTIONARY_BYTES + 1)
        _check_dictionary_size(len(content))
        if not decompressor.eof:
            raise zstd.ZstdError("its dictionary is cut short")
    if not content.startswith(_DICTIONARY_MAGIC):
        return None
    try:
        return zstd.ZstdDict(content)
    except ValueError as error:
        raise zstd.ZstdError("its dictionary is not valid") from error


def _check_dictionary_size(size: int) -> None:
    if size > MAX_DICTIONARY_BYTES:
        raise zstd.ZstdError(f"its dictionary is larger than the limit of {MAX_DICTIONARY_BYTES >> 20} MB")


def _read_exactly(stream: Stream, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data
