"""Saving: the examples file is written, and the ordinary induction is run on it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

import msgspec

from induction.errors import InductionError
from induction.files import write_atomically
from induction.learn.teach.examples import read_teaching
from induction.marking.examples_file import examples_text, teaching_in
from induction.store.versions import same_rules
from induction.store.workspace import Site
from induction.wrapper.diff import diff_wrappers
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching


class InducedWrapper(NamedTuple):
    """What an induction gives."""

    wrapper: Wrapper
    notes: list[str]
    """What a person should know of it: an ended pin, edits that no longer apply, rules that match nothing."""


class Review(msgspec.Struct, frozen=True):
    """What a save would change."""

    examples: list[str]
    wrapper: list[str]
    """Both are unified diffs."""
    notes: list[str]
    seal: str
    """Stands for what was compared, so that nothing is saved that was not shown."""


@dataclass(frozen=True)
class Saver:
    site: Site
    path: Path
    """The examples file."""
    command: str
    """The command line that gives the same wrapper."""
    rehearse: Callable[[Teaching], InducedWrapper]
    """The wrapper that an induction would store."""
    induce: Callable[[], InducedWrapper]
    """Induce from the examples file, and store the result."""

    def review(self, teaching: Teaching) -> Review:
        if not teaching.schema and not teaching.discover:
            raise InductionError(
                "There is nothing to save yet. Mark a value, or bring back the found fields."
            )
        seal, old, new = self._seal(teaching), self._on_disk(), examples_text(self.path, teaching)
        examples = unified_diff(old.splitlines(), new.splitlines(), lineterm="")
        current = self.site.store.current()
        wrapper, notes = self.rehearse(teaching_in(new, self.path))
        if current and self.site.store.is_pinned() and not same_rules(current, wrapper):
            notes = [f"Version {current.version} is pinned. Saving ends the pin.", *notes]
        return Review(list(examples), diff_wrappers(current, wrapper), notes, seal)

    def save(self, teaching: Teaching, seal: str) -> InducedWrapper:
        if seal != self._seal(teaching):
            raise InductionError(
                "The marks, the examples file or the wrapper changed after the review. Press Save again."
            )
        write_atomically(self.path, examples_text(self.path, teaching))
        return self.induce()

    def in_file(self) -> Teaching | None:
        return read_teaching(self.path) if self.path.exists() else None

    def _on_disk(self) -> str:
        return self.path.read_text("utf-8-sig", "replace") if self.path.exists() else ""

    def _seal(self, teaching: Teaching) -> str:
        compared = [teaching, self._on_disk(), self.site.store.current()]
        return hashlib.sha256(msgspec.json.encode(compared)).hexdigest()
