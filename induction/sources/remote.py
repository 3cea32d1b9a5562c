"""Files that fsspec reaches: S3, HTTP and whatever else has a driver installed."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import fsspec

from induction.errors import InductionError, require_extra
from induction.sources.kinds import is_hidden, is_in_saved_folder
from induction.sources.locate import File, without_secrets
from induction.sources.streams import Rewindable, Stream

# A worker reads a few megabytes of an archive at a time; fsspec's default would fetch 50.
_BLOCK_BYTES = 2 * 2**20
_STAMP_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified")


def remote_files(source: str) -> Iterator[File]:
    if source.startswith(("s3://", "s3a://")):
        require_extra("s3fs", "s3", f"Reading {source}")
    if source.startswith(("http://", "https://")):
        require_extra("aiohttp", "s3", f"Reading {without_secrets(source)}")
        # Not every server answers range requests, so the file is read once, from its start.
        return iter([File(without_secrets(source), source, None, named=True)])
    with _explained(source):
        system, path = fsspec.url_to_fs(source)
        is_glob = any(sign in path for sign in "*?[")
        named = not is_glob and system.isfile(path)
        found = system.glob(path, detail=True) if is_glob else {path: system.info(path)}
        infos = {
            name: info
            for top, top_info in found.items()
            for name, info in (_under(system, top) if top_info["type"] != "file" else {top: top_info}).items()
        }
        if not infos:
            raise FileNotFoundError(source)
    # What the driver strips from an address, such as the protocol and a host, goes back on each path.
    fixed = re.split(r"[*?\[]", path)[0]
    prefix = source[: source.rindex(fixed)] if fixed in source else system.unstrip_protocol("")
    return (
        File(without_secrets(prefix + name), prefix + name, info["size"], _stamp(info), named)
        for name, info in sorted(infos.items(), key=lambda item: item[0].split("/"))
    )


def open_remote(file: File) -> Stream:
    with _explained(file.name):
        system, path = fsspec.url_to_fs(file.address)
        opened = system.open(path, block_size=0 if file.size is None else _BLOCK_BYTES)
    stream = _RemoteFile(opened, file.name)
    return Rewindable(stream.read) if file.size is None else stream


class _RemoteFile(io.BufferedIOBase):
    """Stops the run when the network fails, which must not be taken for damage in the file."""

    def __init__(self, file: Any, name: str) -> None:
        self._file = file
        self._name = name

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
