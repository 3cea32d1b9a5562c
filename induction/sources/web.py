"""One file from an http:// or https:// address, with what the server says about it.

fsspec's driver keeps the headers to itself, asks twice, and decompresses with no bound.
"""

import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.metadata import version
from io import BytesIO

import httpx

from induction.errors import InductionError
from induction.page.model import MAX_PAGE_BYTES
from induction.redaction import public_address, without_secrets
from induction.sources.compression import compression_of, decoded
from induction.sources.http import TOO_LARGE, codings_to_undo, decode_body
from induction.sources.kinds import HEAD_BYTES, File, is_page_type
from induction.sources.streams import (
    DamagedDataError,
    Download,
    Rewindable,
    Served,
    Stream,
    failure_of,
    read_at,
    read_up_to,
)

# For each wait, not for the whole file, which may take hours.
SILENCE_SECONDS = 300
# Real responses have one coding, or two by mistake.
_MAX_CODINGS = 4


def download(file: File) -> Download:
    headers = {"user-agent": f"induction/{version('induction')}", "accept-encoding": "identity"}
    with ExitStack() as opened, _explained(file.name):
        client = opened.enter_context(
            httpx.Client(headers=headers, timeout=SILENCE_SECONDS, verify=_certificates(), trust_env=False)
        )
        response = opened.enter_context(client.stream("GET", file.address, follow_redirects=True))
        _check_status(response, file.name)
        url = public_address(str(response.url.copy_with(fragment=None)))
        served = Served(url, response.headers.get("content-type") or None)
        pieces = _pieces(response, file.name)
        return Download(lambda _: next(pieces, b""), served, opened.pop_all().close)


@cache
def _certificates() -> ssl.SSLContext:
    """The system's, so that a company's own authority counts."""
    return ssl.create_default_context()


def _check_status(response: httpx.Response, name: str) -> None:
    if response.status_code in (404, 410):
        raise InductionError(f"{name}: not found, or out of reach. Check the address.")
    if not response.is_success or response.status_code == 206:
        raise InductionError(
            f"{name}: cannot be read: HTTP {response.status_code} {response.reason_phrase}. "
            "Check the address and your credentials."
        )


def _pieces(response: httpx.Response, name: str) -> Iterator[bytes]:
    """The body less its Content-Encoding, which some servers use whatever they are asked for."""
    codings = response.headers.get("content-encoding", "")
    # Raw, because httpx decompresses with no bound and takes a cut body for a whole one.
    chunks = response.iter_raw()
    raw = Rewindable(lambda _: next(chunks, b""))
    with _explained(name):
        if codings and is_page_type(response.headers.get("content-type", "")):
            layers: list[Stream] = [_decoded_page(raw, codings)]
        else:
            layers = _decoded_layers(raw, codings)
        layers[-1].seek(0)
        while piece := layers[-1].read(HEAD_BYTES):
            yield piece
    for layer in layers:
        if failure := failure_of(layer):
            raise DamagedDataError(failure)


def _decoded_page(raw: Stream, codings: str) -> Stream:
    """By the same rules as a page in an archive."""
    body = read_up_to(raw, MAX_PAGE_BYTES + 1)
    if len(body) > MAX_PAGE_BYTES:
        raise DamagedDataError(TOO_LARGE)
    return BytesIO(decode_body(body, codings))


def _decoded_layers(raw: Stream, codings: str) -> list[Stream]:
    """Each is read from the one before it. An archive may be of any size, so none is held whole."""
    layers = [raw]
    for coding in codings_to_undo(codings)[:_MAX_CODINGS]:
        signature = compression_of(read_at(layers[-1], 0, HEAD_BYTES))
        if coding in ("deflate", "br"):
            layers.append(decoded(layers[-1], coding))
        elif coding in ("gzip", "x-gzip", "zstd") and signature in ("gzip", "zstd"):
            layers.append(decoded(layers[-1], signature))
    return layers


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """A network failure stops the run, and must not be taken for damage in the file."""
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = without_secrets(str(error)).rstrip(".") or type(error).__name__
        raise InductionError(
            f"{name}: cannot be read: {cause}. Check the address, the network and your credentials."
        ) from error
