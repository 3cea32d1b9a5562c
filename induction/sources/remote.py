"""Files on other machines. A network failure stops the run, and is never taken for damage in a file.

fsspec reaches S3, and whatever else has a driver installed. HTTP goes through httpx, because fsspec's
driver keeps the headers to itself, asks twice, and decompresses with no bound.
"""

import io
import math
import re
import ssl
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from io import BytesIO
from typing import Any

import fsspec
import httpx
from fsspec.archive import AbstractArchiveFileSystem

from induction.errors import InductionError, require_extra
from induction.page.model import MAX_PAGE_BYTES
from induction.redaction import public_address, without_secrets
from induction.sources.compression import compression_of, decoded
from induction.sources.http import TOO_LARGE, codings_to_undo, decode_body
from induction.sources.kinds import HEAD_BYTES, File, has_hidden_part, is_in_saved_folder, is_page_type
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

# A worker reads a few megabytes of an archive at a time; fsspec's default would fetch 50.
_BLOCK_BYTES = 2 * 2**20
# Run manifests hold these stamps, so another choice would stop a stored run from resuming.
_STAMP_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified")
_CHAIN = re.compile(r"::[\w+.-]+://")

# In lower case, without `_` and `-`. Stores that only ever replace a file may give just its creation.
_TIME_KEYS = (
    "mtime",
    "lastmodified",
    "updated",
    "timemodified",
    "modificationtime",
    "modifiedtime",
    "modifiedat",
    "modified",
    "servermodified",
    "modify",
    "datetime",
    "created",
    "timecreated",
)
# In seconds this is the year 5138, so a larger number counts milliseconds or less.
_MAX_SECONDS = 1e11
_FTP_TIME = re.compile(r"(\d{8})(\d{6}(?:\.\d+)?)")
_LS_TIME = re.compile(r"[A-Z][a-z]{2} \d\d? (?:\d{4}|\d\d:\d\d)")

# For each wait, not for the whole file, which may take hours.
SILENCE_SECONDS = 300
# Real responses have one coding, or two by mistake.
_MAX_CODINGS = 4


def remote_files(source: str) -> Iterator[File]:
    """The files that an address names, in order of name. It may be a file, a folder or a glob."""
    if source.startswith(("s3://", "s3a://")):
        require_extra("s3fs", "s3", f"Reading {without_secrets(source)}")
    with _driver_errors_explained(source):
        system, path = _file_system(source)
        # The driver outlives a run, and would answer from what it listed then.
        system.invalidate_cache()
        is_glob = any(sign in path for sign in "*?[") and not _exists(system, path)
        named = not is_glob and system.isfile(path)
        found = system.glob(path, detail=True) if is_glob else {path: system.info(path)}
        infos: dict[str, Any] = {}
        for top, info in found.items():
            if info["type"] == "file":
                infos[top] = info
            else:
                infos.update(_files_under(system, top))
        if not infos:
            raise FileNotFoundError(source)
    # What the driver strips from an address, such as the protocol and a host, goes back on each path.
    prefix = source[: source.rindex(path)] if path and path in source else system.unstrip_protocol("")

    def file_at(key: str) -> File:
        name, info = without_secrets(prefix + key), infos[key]
        return File(name, source, info["size"], _stamp(info), named, modified_time(info), key)

    return map(file_at, sorted(infos, key=lambda key: key.split("/")))


def open_remote(file: File) -> Stream:
    with _driver_errors_explained(file.name):
        system, _ = _file_system(file.address)
        opened = system.open(file.key, block_size=0 if file.size is None else _BLOCK_BYTES)
    stream = _RemoteFile(opened, file.name, system)
    return Rewindable(stream.read) if file.size is None else stream


def _file_system(source: str) -> tuple[Any, str]:
    """The driver and the path. fsspec takes any `::` for a chain, as in `simplecache::s3://bucket/a`."""
    if "::" in source and not _CHAIN.search(source):
        driver = fsspec.get_filesystem_class(source.partition("://")[0])
        # An archive's driver needs a chain, which may end in a local path.
        if not issubclass(driver, AbstractArchiveFileSystem):
            return driver(**driver._get_kwargs_from_urls(source)), driver._strip_protocol(source)
    system, path = fsspec.url_to_fs(source)
    return system, path


def _exists(system: Any, path: str) -> bool:
    """As on a local disk, a name that exists is no glob."""
    try:
        return bool(system.exists(path))
    except OSError:
        # A store may refuse to say that a key is missing, and still list the others.
        return False


class _RemoteFile(io.BufferedIOBase):
    """A driver's file, with its errors raised as InductionError."""

    def __init__(self, file: Any, name: str, system: Any) -> None:
        self._file = file
        self._name = name
        # An archive's driver closes its files once nothing refers to it.
        self._system = system

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(position, whence)
        return int(self._file.tell())

    def read(self, size: int | None = -1) -> bytes:
        with _driver_errors_explained(self._name):
            return bytes(self._file.read(-1 if size is None else size))

    def close(self) -> None:
        self._file.close()


def _files_under(system: Any, folder: str) -> dict[str, Any]:
    found = system.find(folder, detail=True)
    files = {}
    for name, info in found.items():
        if info["type"] != "file" or name.endswith("/"):
            continue
        if not has_hidden_part(name.removeprefix(folder)) and not is_in_saved_folder(name, found):
            files[name] = info
    return files


def _stamp(info: dict[str, Any]) -> str:
    return next((str(info[key]) for key in _STAMP_KEYS if key in info), "")


@contextmanager
def _driver_errors_explained(source: str) -> Iterator[None]:
    # Each driver raises errors of its own.
    try:
        yield
    except FileNotFoundError as error:
        raise InductionError(
            f"{without_secrets(source)}: not found, or out of reach. Check the address."
        ) from error
    except Exception as error:
        raise InductionError(
            without_secrets(
                f"{source}: cannot be read: {error}. Check the address, the network and your credentials."
            )
        ) from error


def modified_time(info: Mapping[str, object]) -> float:
    """When a listed file last changed, in seconds since 1970; 0 if its entry does not say.

    fsspec has no common key for this, and its `modified` method can cost a request for each file.
    A time with no zone is taken as UTC.
    """
    values = {}
    for key, value in info.items():
        values[key.lower().replace("_", "").replace("-", "")] = value
    for key in _TIME_KEYS:
        with suppress(ValueError, TypeError, OverflowError):
            if seconds := _seconds(values.get(key)):
                return seconds
    return 0.0


def _seconds(value: object) -> float:
    if isinstance(value, str):
        value = _parse_time(value.strip())
    if isinstance(value, tuple):
        value = datetime(*value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=value.tzinfo or UTC).timestamp()
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        return 0.0
    seconds = float(value)
    while seconds > _MAX_SECONDS:
        seconds /= 1000
    return seconds


def _parse_time(text: str) -> datetime | float:
    if ftp := _FTP_TIME.fullmatch(text):
        return datetime.fromisoformat(f"{ftp[1]}T{ftp[2]}")
    if _LS_TIME.fullmatch(text):
        return _ls_time(text)
    with suppress(ValueError):
        return float(text)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return parsedate_to_datetime(text)


def _ls_time(text: str) -> datetime:
    """An old FTP server lists as `ls -l` does: `May 6 2024`, or `May 6 07:08` within the last half year."""
    month, day, last = text.split()
    if ":" not in last:
        return parsedate_to_datetime(f"{day} {month} {last} 00:00 GMT")
    # The server's zone may be a day ahead.
    latest = datetime.now(UTC) + timedelta(days=1)
    with suppress(ValueError):
        moment = parsedate_to_datetime(f"{day} {month} {latest.year} {last} GMT")
        if moment <= latest:
            return moment
    return parsedate_to_datetime(f"{day} {month} {latest.year - 1} {last} GMT")


def download(file: File) -> Download:
    """The file at an http:// or https:// address, with what the server says about it."""
    headers = {"user-agent": f"induction/{version('induction')}", "accept-encoding": "identity"}
    with ExitStack() as opened, _http_errors_explained(file.name):
        client = opened.enter_context(
            httpx.Client(headers=headers, timeout=SILENCE_SECONDS, verify=_certificates(), trust_env=False)
        )
        response = opened.enter_context(client.stream("GET", file.address, follow_redirects=True))
        _check_status(response, file.name)
        url = public_address(str(response.url.copy_with(fragment=None)))
        served = Served(url, response.headers.get("content-type") or None)
        pieces = _body_pieces(response, file.name)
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


def _body_pieces(response: httpx.Response, name: str) -> Iterator[bytes]:
    """The body less its Content-Encoding, which some servers use whatever they are asked for."""
    codings = response.headers.get("content-encoding", "")
    # Raw, because httpx decompresses with no bound and takes a cut body for a whole one.
    chunks = response.iter_raw()
    raw = Rewindable(lambda _: next(chunks, b""))
    with _http_errors_explained(name):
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
def _http_errors_explained(name: str) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = without_secrets(str(error)).rstrip(".") or type(error).__name__
        raise InductionError(
            f"{name}: cannot be read: {cause}. Check the address, the network and your credentials."
        ) from error
