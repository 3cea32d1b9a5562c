"""Unsaved marks: their undo history, and the file by which they outlast a restart."""

from pathlib import Path

import msgspec

from induction.errors import InductionError
from induction.files import write_atomically
from induction.wrapper.teaching import Teaching

FORMAT = 1


class _Header(msgspec.Struct):
    format: int


class _Draft(_Header):
    teaching: Teaching


def read_draft(path: Path) -> Teaching | None:
    if not path.exists():
        return None
    try:
        raw = path.read_bytes()
        if (stated := msgspec.json.decode(raw, type=_Header).format) != FORMAT:
            raise InductionError(
                f"{path}: written in format {stated}, not format {FORMAT}, which this release reads. "
                "Upgrade induction, or delete the file to give up its unsaved marks."
            )
        return msgspec.json.decode(raw, type=_Draft).teaching
    except msgspec.DecodeError as error:
        raise InductionError(
            f"{path}: damaged: {error}. Delete the file to give up its unsaved marks."
        ) from error


class History:
    """The states of the teaching. The current one is on disk whenever it is not the saved one."""

    def __init__(self, saved: Teaching, path: Path) -> None:
        self._saved, self._path = saved, path
        self._states, self._at = [saved], 0

    @property
    def current(self) -> Teaching:
        return self._states[self._at]

    @property
    def before(self) -> Teaching:
        return self._states[max(0, self._at - 1)]

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._states) - 1

    @property
    def is_unsaved(self) -> bool:
        return self.current != self._saved

    def push(self, teaching: Teaching, *, amend: bool = False) -> None:
        """Add a state, or with `amend` put it in the place of the current one."""
        kept = self._states[: max(1, self._at) if amend else self._at + 1]
        self._store(teaching)
        self._states, self._at = [*kept, teaching], len(kept)

    def step(self, by: int) -> None:
        """Undo with -1, redo with 1."""
        at = min(max(0, self._at + by), len(self._states) - 1)
        self._store(self._states[at])
        self._at = at

    def mark_saved(self) -> None:
        self._saved = self.current
        self._store(self.current)

    def _store(self, teaching: Teaching) -> None:
        if teaching == self._saved:
            self._path.unlink(missing_ok=True)
        else:
            write_atomically(self._path, msgspec.json.encode(_Draft(FORMAT, teaching)))
