"""An archived HTTP response's body, as the client would have seen it.

Crawlers often store the decoded body under the original headers. So a coding is undone only when the
body really has it.
"""

import io
import re
import zlib
from collections.abc import Callable

from induction.page.model import MAX_PAGE_BYTES
from induction.sources.kinds import looks_like_html
from induction.sources.streams import DamagedDataError, decompressed

TOO_LARGE = f"the page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB"

_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
_LINE_END = re.compile(rb"\r?\n")


def decode_body(body: bytes, codings: str) -> bytes:
    """`codings` lists the content and transfer codings as they were applied. Raises DamagedDataError."""
    for coding in reversed(re.findall(r"[\w-]+", codings.lower())):
        if body and coding in _DECODERS:
            body = _DECODERS[coding](body)
        if len(body) > MAX_PAGE_BYTES:
            raise DamagedDataError(TOO_LARGE)
    return body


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
    stream = decompressed(io.BytesIO(body), body)
    if stream is None:
        return body
    plain = stream.read(MAX_PAGE_BYTES + 1)
    if stream.failure:
        raise DamagedDataError(stream.failure)
    return plain


def _inflate(body: bytes) -> bytes:
    """Servers send `deflate` both with the zlib header that the standard asks for and without."""
    has_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
    inflater = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    try:
        plain = inflater.decompress(body, MAX_PAGE_BYTES + 1)
    except zlib.error:
        return _if_already_decoded(body)
    return plain if inflater.eof or len(plain) > MAX_PAGE_BYTES else _if_already_decoded(body)


def _unbrotli(body: bytes) -> bytes:
    import brotli

    decompressor = brotli.Decompressor()
    try:
        plain: bytes = decompressor.process(body, output_buffer_limit=MAX_PAGE_BYTES + 1)
    except brotli.error:
        return _if_already_decoded(body)
    return plain if decompressor.is_finished() or len(plain) > MAX_PAGE_BYTES else _if_already_decoded(body)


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
