"""An HTTP response's body, as a browser would see it.

Crawlers often store the decoded body under the original headers. So a coding is undone only when the
body really has it.
"""

import io
import re
from bisect import bisect_left
from collections.abc import Callable
from typing import Literal

import brotli

from induction.page.model import MAX_PAGE_BYTES
from induction.sources.compression import compression_of, decoded, decompressed, has_zlib_header
from induction.sources.kinds import looks_like_html
from induction.sources.streams import DamagedDataError

TOO_LARGE = f"the page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB"

_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_LINE_END = re.compile(rb"\r?\n")
# Scripts and comments can follow a page's last tag.
_END_BYTES = 4096


def decode_body(body: bytes, codings: str) -> bytes:
    """`codings` lists the content and transfer codings as they were applied. Raises DamagedDataError."""
    for coding in codings_to_undo(codings):
        if body and coding in _DECODERS:
            body = _DECODERS[coding](body)
        if len(body) > MAX_PAGE_BYTES:
            raise DamagedDataError(TOO_LARGE)
    return body


def codings_to_undo(header: str) -> list[str]:
    """The last that was applied comes first."""
    return re.findall(r"[\w-]+", header.lower())[::-1]


def has_page_end(body: bytes) -> bool:
    return b"</html" in body[-_END_BYTES:].lower()


def _unchunk(body: bytes) -> bytes:
    if not _CHUNK_SIZE.match(body):
        return body
    joined = bytearray()
    position = 0
    while size_line := _CHUNK_SIZE.match(body, position):
        size = int(size_line[1], 16)
        if size == 0:
            return bytes(joined)
        end = min(size_line.end() + size, len(body))
        if not (line_end := _LINE_END.match(body, end)):
            break
        joined += body[size_line.end() : end]
        position = line_end.end()
    if not joined and looks_like_html(body):
        return body
    raise DamagedDataError("the chunked body is cut short")


def _decompress(body: bytes) -> bytes:
    """The body's signature counts, since servers also name the wrong coding."""
    name = compression_of(body)
    source = io.BytesIO(body)
    stream = decoded(source, name) if name in ("gzip", "zstd") else decompressed(source, body)
    if stream is None:
        return body
    plain = stream.read(MAX_PAGE_BYTES + 1)
    if stream.failure:
        raise DamagedDataError(stream.failure)
    return plain


def _inflate(body: bytes) -> bytes:
    source = io.BytesIO(body)
    stream = decoded(source, "deflate")
    plain = stream.read(MAX_PAGE_BYTES + 1)
    if not stream.failure and (has_zlib_header(body) or _is_believable(plain, source.read())):
        return plain
    return _if_already_decoded(body)


def _unbrotli(body: bytes) -> bytes:
    plain = _try_brotli(body)
    if plain:
        return plain
    # The library fails on bytes after the end, and does not say where that is.
    end = bisect_left(range(len(body)), True, key=lambda size: _try_brotli(body[:size]) is not None)
    plain = _try_brotli(body[:end])
    if isinstance(plain, bytes) and _is_believable(plain, body[end:]):
        return plain
    return _if_already_decoded(body)


def _try_brotli(data: bytes) -> bytes | Literal[False] | None:
    """What `data` holds. None if it stops too early; False if it is corrupt or goes on after its end."""
    decompressor = brotli.Decompressor()
    try:
        plain: bytes = decompressor.process(data, output_buffer_limit=MAX_PAGE_BYTES + 1)
    except brotli.error:
        return False
    return plain if decompressor.is_finished() or len(plain) > MAX_PAGE_BYTES else None


def _is_believable(plain: bytes, trailing: bytes) -> bool:
    """Brotli and bare deflate have no checksum, and a corrupt body can seem to end early too."""
    if not trailing or len(plain) > MAX_PAGE_BYTES or compression_of(plain):
        return True
    return has_page_end(plain) or (looks_like_html(plain) and trailing.isascii())


def _if_already_decoded(body: bytes) -> bytes:
    """Brotli and bare deflate have no signature, so only a failure shows that they were not used."""
    if looks_like_html(body) or body[:64].isascii():
        return body
    raise DamagedDataError("the compressed body is corrupt or cut short")


_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "chunked": _unchunk,
    "gzip": _decompress,
    "x-gzip": _decompress,
    "zstd": _decompress,
    "deflate": _inflate,
    "br": _unbrotli,
}
