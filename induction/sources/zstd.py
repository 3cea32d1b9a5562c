"""Zstandard frames, with the dictionary that a .warc.zst file may start with.

The format is the IIPC's "Zstandard Compression for WARC Files". The dictionary lies in a skippable frame,
plain or as one compressed frame. Other readers skip that frame, and then cannot decode the rest.
"""

import sys
from collections.abc import Iterator
from io import BufferedIOBase
from typing import IO

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdError = zstd.ZstdError

# The format has readers take 8 MB, and lets writers go further.
MAX_DICTIONARY_BYTES = 32 * 2**20

_FRAME_MAGIC = b"\x28\xb5\x2f\xfd"
_SKIPPABLE_MAGICS = [bytes([first]) + b"\x2a\x4d\x18" for first in range(0x50, 0x60)]
_DICTIONARY_FRAME_MAGIC = b"\x5d\x2a\x4d\x18"
_DICTIONARY_MAGIC = b"\x37\xa4\x30\xec"
_INPUT_BYTES = 2**14
_OUTPUT_BYTES = 2**18


def zstd_pieces(stream: IO[bytes] | BufferedIOBase, *, allow_trailing: bool = False) -> Iterator[bytes]:
    """What the frames hold, from the stream's position on. Raises EOFError or ZstdError."""
    dictionary = None
    has_content = False
    while magic := stream.read(len(_FRAME_MAGIC)):
        if magic == _DICTIONARY_FRAME_MAGIC:
            # `cat` of several files puts a new dictionary in the middle.
            dictionary = _read_dictionary(stream)
            has_content = False
        elif magic == _FRAME_MAGIC or magic in _SKIPPABLE_MAGICS or not allow_trailing:
            yield from _frame_pieces(stream, magic, dictionary)
            has_content = True
        else:
            break
    if not has_content:
        raise EOFError


def _frame_pieces(
    stream: IO[bytes] | BufferedIOBase, magic: bytes, dictionary: zstd.ZstdDict | None
) -> Iterator[bytes]:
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


def _read_dictionary(stream: IO[bytes] | BufferedIOBase) -> zstd.ZstdDict | None:
    """None if the frame holds something else, as it may outside WARC files."""
    size = int.from_bytes(_read_exactly(stream, 4), "little")
    _check_size(size)
    content = _read_exactly(stream, size)
    if content.startswith(_FRAME_MAGIC):
        decompressor = zstd.ZstdDecompressor()
        content = decompressor.decompress(content, MAX_DICTIONARY_BYTES + 1)
        _check_size(len(content))
        if not decompressor.eof:
            raise ZstdError("its dictionary is cut short")
    if not content.startswith(_DICTIONARY_MAGIC):
        return None
    try:
        return zstd.ZstdDict(content)
    except ValueError as error:
        raise ZstdError("its dictionary is not valid") from error


def _check_size(size: int) -> None:
    if size > MAX_DICTIONARY_BYTES:
        raise ZstdError(f"its dictionary is larger than the limit of {MAX_DICTIONARY_BYTES >> 20} MB")


def _read_exactly(stream: IO[bytes] | BufferedIOBase, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data
