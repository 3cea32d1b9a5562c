"""Files that fsspec reaches: S3, and whatever else has a driver installed."""

import io
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import fsspec
from fsspec.archive import AbstractArchiveFileSystem

from induction.errors import InductionError, require_extra
from induction.redaction import without_secrets
from induction.sources.kinds import File, has_hidden_part, is_in_saved_folder
from induction.sources.streams import Rewindable, Stream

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


def remote_files(source: str) -> Iterator[File]:
    """The files that an address names, in order of name. It may be a file, a folder or a glob."""
    if source.startswith(("s3://", "s3a://")):
        require_extra("s3fs", "s3", f"Reading {without_secrets(source)}")
    with _explained(source):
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
    with _explained(file.name):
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
    """Stops the run when the network fails, which must not be taken for damage in the file."""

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
        with _explained(self._name):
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
def _explained(source: str) -> Iterator[None]:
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
