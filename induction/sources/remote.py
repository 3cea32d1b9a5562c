"""Files that fsspec reaches: S3, and whatever else has a driver installed."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import fsspec
from fsspec.archive import AbstractArchiveFileSystem

from induction.errors import InductionError, require_extra
from induction.redaction import without_secrets
from induction.sources.kinds import File, is_hidden, is_in_saved_folder
from induction.sources.modified import modified_time
from induction.sources.streams import Rewindable, Stream

# A worker reads a few megabytes of an archive at a time; fsspec's default would fetch 50.
_BLOCK_BYTES = 2 * 2**20
# Run manifests hold these stamps, so another choice would stop a stored run from resuming.
_STAMP_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified")
_CHAIN = re.compile(r"::[\w+.-]+://")


def remote_files(source: str) -> Iterator[File]:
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
            infos.update({top: info} if info["type"] == "file" else _under(system, top))
        if not infos:
            raise FileNotFoundError(source)
    # What the driver strips from an address, such as the protocol and a host, goes back on each path.
    prefix = source[: source.rindex(path)] if path and path in source else system.unstrip_protocol("")
    return (
        File(
            without_secrets(prefix + key), source, info["size"], _stamp(info), named, modified_time(info), key
        )
        for key, info in sorted(infos.items(), key=lambda item: item[0].split("/"))
    )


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


def _under(system: Any, folder: str) -> dict[str, Any]:
    found = system.find(folder, detail=True)
    return {
        name: info
        for name, info in found.items()
        if info["type"] == "file"
        and not name.endswith("/")
        and not any(map(is_hidden, name.removeprefix(folder).split("/")))
        and not is_in_saved_folder(name, found)
    }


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
