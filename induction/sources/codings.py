"""HTTP's content codings, undone piece by piece.

Caches and scripts append bytes to a compressed body, such as a line end or `<!-- cached -->`. Browsers
stop where the compressed data ends, and so do these readers.
"""

import zlib
from collections.abc import Iterator

import brotli

from induction.sources.streams import GZIP_MAGIC, Rewindable, Stream, from_pieces, read_at
from induction.sources.zstd import ZstdError, zstd_pieces

_INPUT_BYTES = 2**14
_OUTPUT_BYTES = 2**18


def decoded(stream: Stream, coding: str) -> Rewindable:
    """What `stream` holds. `coding` is gzip, zstd, deflate or br; only br allows no bytes after its end."""
    stream.seek(0)
    if coding == "gzip":
        pieces = _gzip_pieces(stream)
    elif coding == "zstd":
        pieces = zstd_pieces(stream, allow_trailing=True)
    elif coding == "deflate":
        pieces = _deflate_pieces(stream)
    else:
        pieces = _brotli_pieces(stream)
    return from_pieces(pieces, stream, ZstdError, brotli.error)


def has_zlib_header(head: bytes) -> bool:
    return len(head) >= 2 and head[0] & 0x0F == 8 and int.from_bytes(head[:2]) % 31 == 0


def _gzip_pieces(stream: Stream) -> Iterator[bytes]:
    while True:
        yield from _inflated(stream, 16 + zlib.MAX_WBITS)
        end = stream.tell()
        if stream.read(len(GZIP_MAGIC)) != GZIP_MAGIC:
            return
        stream.seek(end)


def _deflate_pieces(stream: Stream) -> Iterator[bytes]:
    """Servers send `deflate` both with the zlib header that the standard asks for and without."""
    window_bits = zlib.MAX_WBITS if has_zlib_header(read_at(stream, 0, 2)) else -zlib.MAX_WBITS
    stream.seek(0)
    return _inflated(stream, window_bits)


def _inflated(stream: Stream, window_bits: int) -> Iterator[bytes]:
    """Leaves the stream just after the compressed data."""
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
