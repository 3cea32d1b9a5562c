"""Saving: the examples file is written, and the ordinary induction is run on it."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

import msgspec

from induction.errors import InductionError
from induction.files import write_atomically
from induction.learn.teach.examples import FORMAT, dump_teaching
from induction.store.workspace import Site
from induction.wrapper.diff import diff_wrappers
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching


class Review(msgspec.Struct, frozen=True):
    """What a save would change."""

    examples: list[str]
    wrapper: list[str]
    """Both are unified diffs."""
    seal: str
    """Stands for what was compared, so that nothing is saved that was not shown."""


@dataclass(frozen=True)
class Saver:
    site: Site
    path: Path
    """The examples file."""
    command: str
    """The command line that gives the same wrapper."""
    rehearse: Callable[[Teaching], Wrapper]
    """The wrapper that an induction would store."""
    induce: Callable[[], Wrapper]
    """Induce from the examples file, and store the result."""

    def review(self, teaching: Teaching) -> Review:
        if not teaching.schema and not teaching.discover:
            raise InductionError(
                "There is nothing to save yet. Mark a value, or bring back the found fields."
            )
        seal, old, new = self._seal(teaching), self._on_disk(), self._text(teaching)
        examples = unified_diff(old.splitlines(), new.splitlines(), lineterm="")
        return Review(list(examples), diff_wrappers(self.site.store.current(), self.rehearse(teaching)), seal)

    def save(self, teaching: Teaching, seal: str) -> Wrapper:
        if seal != self._seal(teaching):
            raise InductionError(
                "The marks, the examples file or the wrapper changed after the review. Press Save again."
            )
        write_atomically(self.path, self._text(teaching))
        return self.induce()

    def _text(self, teaching: Teaching) -> str:
        if self.path.suffix.lower() != ".json":
            return dump_teaching(teaching)
        return (
            json.dumps({"format": FORMAT, **msgspec.to_builtins(teaching)}, indent=2, ensure_ascii=False)
            + "\n"
        )

    def _on_disk(self) -> str:
        return self.path.read_text("utf-8-sig", "replace") if self.path.exists() else ""

    def _seal(self, teaching: Teaching) -> str:
        compared = [teaching, self._on_disk(), self.site.store.current_version()]
        return hashlib.sha256(msgspec.json.encode(compared)).hexdigest()
