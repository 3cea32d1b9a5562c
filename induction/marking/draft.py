"""Unsaved marks: their undo history, and the file by which they outlast a restart."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import write_atomically
from induction.marking.sheet import Sheet
from induction.wrapper.teaching import Teaching

FORMAT = 2


class _Header(msgspec.Struct, frozen=True):
    format: int


class Draft(_Header, frozen=True):
    teaching: Teaching
    base: Teaching | None = None
    """The saved marks that it was made from. Format 1 does not have them."""
    named: tuple[str, ...] = ()
    """The fields that a schema asked for, and that need no mark."""


def read_draft(path: Path) -> Draft | None:
    if not path.exists():
        return None
    try:
        raw = path.read_bytes()
        if (stated := msgspec.json.decode(raw, type=_Header).format) > FORMAT:
            raise InductionError(
                f"{path}: written in format {stated}, and this release reads up to format {FORMAT}. "
                "Upgrade induction, or delete the file to give up its unsaved marks."
            )
        return msgspec.json.decode(raw, type=Draft)
    except msgspec.DecodeError as error:
        raise InductionError(
            f"{path}: damaged: {error}. Delete the file to give up its unsaved marks."
        ) from error


def merged(base: Teaching, ours: Teaching, theirs: Teaching) -> tuple[Teaching, list[str]]:
    """Both sets of changes to `base`, and the fields of which both say something new. There `ours` wins."""
    old, sheet, other = Sheet(base), Sheet(ours), Sheet(theirs)
    clashes: list[str] = []
    schema = _merged(old.schema, sheet.schema, other.schema, clashes)
    for name in dict.fromkeys([*sheet.pages, *other.pages]):
        before, own, their = (each.page(name) for each in (old, sheet, other))
        own.values = _merged(before.values, own.values, their.values, clashes)
        own.wrong = _merged(before.wrong, own.wrong, their.wrong, clashes)
        # A field that one side dropped stays if the other has marked it since.
        for field in [field for field in own.values if field not in schema]:
            schema[field] = sheet.schema.get(field) or other.schema[field]
    sheet.schema = schema
    brought_back = set(old.drop) - set(sheet.drop).intersection(other.drop)
    sheet.drop = [name for name in (*sheet.drop, *other.drop) if name not in brought_back]
    sheet.discover = other.discover if sheet.discover == old.discover else sheet.discover
    sheet.needs = other.needs if sheet.needs == old.needs else sheet.needs
    return sheet.teaching(), list(dict.fromkeys(clashes))


def _merged(
    base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any], clashes: list[str]
) -> dict[str, Any]:
    result = {}
    for key in dict.fromkeys([*ours, *theirs]):
        before, own, their = base.get(key), ours.get(key), theirs.get(key)
        if before != own != their != before:
            clashes.append(key)
        if (chosen := their if own == before else own) is not None:
            result[key] = chosen
    return result


class UndoHistory:
    """The states of the teaching. Once one has been changed, the current one is on disk until it is saved."""

    def __init__(self, states: Sequence[Teaching], path: Path, draft: Draft) -> None:
        """The first of the `states` is the saved one. `draft` has what is stored beside the current one."""
        self._saved, self._path, self._draft = states[0], path, draft
        self._states, self._at = list(states), len(states) - 1
        self.revision = 0
        """Counts the changes, so that a tab can tell whether another has made one."""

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

    def mark_saved(self, in_file: Teaching) -> None:
        self._saved, self._draft = self.current, replace(self._draft, base=in_file)
        self._store(self.current)

    def _store(self, teaching: Teaching) -> None:
        if teaching == self._saved:
            self._path.unlink(missing_ok=True)
        else:
            write_atomically(self._path, msgspec.json.encode(replace(self._draft, teaching=teaching)))
        self.revision += 1
