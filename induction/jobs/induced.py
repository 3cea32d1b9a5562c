"""What an induction gives."""

import dataclasses
from pathlib import Path

from induction.wrapper.model import Wrapper


@dataclasses.dataclass(frozen=True, slots=True)
class Induced:
    """What an induction left in the workspace."""

    wrapper: Wrapper
    """The current version."""
    is_new: bool
    """False when the rules came out as they were, so that no version was written."""
    path: Path | None
    report: Path | None
    """None, as is `path`, if nothing was stored."""
    pages: dict[str, int]
    """How many sampled pages each template has."""
    strays: int
    """How many sampled pages share a template with no other."""
    problems: tuple[str, ...] = ()
    """What needs a person: edits that no longer apply, and hand-written rules that match nothing."""
    ended_pin: int | None = None
    """The version that was pinned, if the new one has replaced it."""

    @property
    def pin_note(self) -> str:
        """What to tell a person whose pin has ended; empty if none has."""
        if self.ended_pin is None:
            return ""
        return (
            f"This ended the pin on version {self.ended_pin}. "
            f"To go back: `induction wrappers pin {self.wrapper.site} --to {self.ended_pin}`."
        )
