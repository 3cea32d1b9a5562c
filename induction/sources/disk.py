"""Saying which place has no room. The system's error for a failed write names no file."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from induction.errors import InductionError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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
