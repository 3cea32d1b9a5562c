"""Reading a user's file within a limit, and writing so that a crash or a full disk leaves a whole file."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from stat import S_IMODE
from typing import BinaryIO

from induction.errors import InductionError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_at_most(path: Path, limit: int, advice: str = "Check the path.") -> bytes:
    """The file's bytes. A larger file is refused without being read whole."""
    try:
        with path.open("rb") as stream:
            raw = stream.read(limit + 1)
    except OSError as error:
        raise InductionError(f"{path}: cannot read: {error.strerror}. {advice}") from error
    if len(raw) > limit:
        raise InductionError(f"{path}: larger than the limit of {limit >> 20} MB. {advice}")
    return raw


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if path.is_file():
                draft.chmod(S_IMODE(path.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    try:
        with replacing(path) as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise InductionError(
            f"{path}: cannot write: {error.strerror}. Check the free space and the folder's permissions."
        ) from error


@contextmanager
def writing(place: Path | str, advice: str = "Make room, or write elsewhere.") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise InductionError(f"{place}: cannot write: {error.strerror}. {advice}") from error


def writing_scratch() -> AbstractContextManager[None]:
    return writing(tempfile.gettempdir(), "Set TMPDIR to a folder with more room.")
