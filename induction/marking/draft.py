"""The marks between two saves: those that the page opens with, their undo history, and their file.

Unsaved marks outlast a restart, and are then merged with what the examples file says by that time:

    the file, then:  price      unsaved:  price, isbn      the file, now:  price, author
    gives            price, isbn, author

Marks that their pages no longer show, after a new crawl or a redesign, are left out with a note.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import write_atomically
from induction.learn.teach.examples import example_pages, read_teaching
from induction.learn.teach.kept import spec_of
from induction.marking.pages import MarkablePage
from induction.marking.results import fields_of
from induction.marking.sheet import Sheet, all_marks, dotted
from induction.wrapper.fields import Field
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching

FORMAT = 2

# A note has room for a few; the review before saving shows them all.
_NAMED_LOSSES = 3


class _Header(msgspec.Struct, frozen=True):
    format: int


class Draft(_Header, frozen=True):
    teaching: Teaching
    base: Teaching | None = None
    """The saved marks that it was made from. Format 1 does not have them."""
    named: tuple[str, ...] = ()
    """The fields that a schema asked for, and that need no mark."""


def _read_draft(path: Path) -> Draft | None:
    if not path.exists():
        return None
    try:
        raw = path.read_bytes()
        stated = msgspec.json.decode(raw, type=_Header).format
        if stated > FORMAT:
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
    schema = _merged_keys(old.schema, sheet.schema, other.schema, clashes)
    for name in dict.fromkeys([*sheet.pages, *other.pages]):
        before, own, their = (each.page(name) for each in (old, sheet, other))
        own.values = _merged_keys(before.values, own.values, their.values, clashes)
        own.wrong = _merged_keys(before.wrong, own.wrong, their.wrong, clashes)
        # A field that one side dropped stays if the other has marked it since.
        for field in [field for field in own.values if field not in schema]:
            schema[field] = sheet.schema.get(field) or other.schema[field]
    sheet.schema = schema
    brought_back = set(old.drop) - set(sheet.drop).intersection(other.drop)
    sheet.drop = [name for name in (*sheet.drop, *other.drop) if name not in brought_back]
    sheet.discover = other.discover if sheet.discover == old.discover else sheet.discover
    sheet.needs = other.needs if sheet.needs == old.needs else sheet.needs
    return sheet.teaching(), list(dict.fromkeys(clashes))


def _merged_keys(
    base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any], clashes: list[str]
) -> dict[str, Any]:
    result = {}
    for key in dict.fromkeys([*ours, *theirs]):
        before, own, their = base.get(key), ours.get(key), theirs.get(key)
        if own != before and their not in (before, own):
            clashes.append(key)
        chosen = their if own == before else own
        if chosen is not None:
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


@dataclass(frozen=True)
class InitialMarks:
    states: Sequence[Teaching]
    """The saved marks; then those with the unsaved ones, and with a schema, where that is a change."""
    named: tuple[str, ...]
    """The fields that are found by their names."""
    draft_path: Path
    notes: Sequence[str]

    @classmethod
    def read(
        cls, examples: Path, draft_path: Path, previous: Wrapper | None, schema: Teaching | None
    ) -> "InitialMarks":
        """With no examples file, the saved marks are what the current version was taught."""
        taught = (previous and previous.teaching) or Teaching(discover=True)
        saved = read_teaching(examples) if examples.exists() else taught
        states, named, notes = [saved], [*saved.named], []
        draft = _read_draft(draft_path)
        if draft:
            restored, clashes = merged(draft.base or taught, draft.teaching, saved)
            states.append(restored)
            named += draft.named
            notes.append("Your unsaved marks are restored. Undo goes back to the saved ones.")
            if clashes:
                notes.append(f"They take the place of what {examples} now says of {', '.join(clashes)}.")
        if schema:
            own = states[-1]
            is_blank = not own.schema and not own.examples
            specs, needs = schema.schema | own.schema, own.needs or schema.needs
            asked = replace(own, schema=specs, needs=needs, discover=own.discover and not is_blank)
            if asked != own:
                states.append(asked)
            named += schema.named
        notes += _version_notes(previous, saved)
        return cls(states, tuple(dict.fromkeys(named)), draft_path, notes)

    @property
    def page_names(self) -> list[str]:
        return [name for state in self.states for name in example_pages(state)]

    @property
    def draft(self) -> Draft:
        return Draft(FORMAT, self.states[-1], self.states[0], self.named)


def _version_notes(previous: Wrapper | None, saved: Teaching) -> list[str]:
    notes = []
    if previous and previous.teaching and previous.teaching != saved:
        notes.append(f"Version {previous.version} was taught from other examples than the file holds now.")
    if previous and previous.is_edited:
        notes.append(
            f"Version {previous.version} was edited by hand. The table may not show those edits, "
            "but Save keeps them."
        )
    return notes


def loss_note(losses: Sequence[str]) -> str:
    more = f"; and {len(losses) - _NAMED_LOSSES} more" if len(losses) > _NAMED_LOSSES else ""
    return f"Some marks are not used, and Save leaves them out: {'; '.join(losses[:_NAMED_LOSSES])}{more}."


def without_stale_marks(
    teaching: Teaching, pages: Mapping[str, MarkablePage], previous: Wrapper | None
) -> tuple[Teaching, list[str]]:
    """The teaching without the marks that their pages no longer show, and a note on each that is of no use.

    `pages` are those that the examples name and that still exist. A field that loses its last mark
    keeps the rules of the current version, or is `lost` if that has none.
    """
    notes, examples = [], []
    for example in teaching.examples:
        if example.page in pages:
            examples.append(replace(example, page=pages[example.page].name))
        else:
            examples.append(example)
            notes.append(f"{example.page} is not among the pages")
    existing = {page.name: page for page in pages.values()}
    whole, sheet = Sheet(teaching), Sheet(replace(teaching, examples=tuple(examples)), existing)
    for name, page in existing.items():
        for path, mark in list(all_marks(sheet.page(name).values)):
            if not page.text.holds(mark.text):
                sheet.page(name).unmark(path, mark)
                notes.append(f"{name} does not show “{mark.text:.60}” for {dotted(path)}")
    stored: dict[str, Field] = {}
    for template in previous.templates if previous else ():
        for field in fields_of(template):
            stored.setdefault(field.name, field)
    for name, spec in sheet.schema.items():
        if name in stored and sheet.is_waiting((name,)) and not whole.is_waiting((name,)):
            kept = spec_of(stored[name])
            sheet.schema[name] = replace(spec, rules=kept.rules, fields=kept.fields, lost=not kept.rules)
    return sheet.teaching(), notes
