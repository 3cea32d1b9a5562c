"""What a night found for one site, as it is reported."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import msgspec

from induction.wrapper.model import Wrapper

Outcome: TypeAlias = Literal["healthy", "repaired", "held", "new", "too few pages", "failed"]


class Sighting(msgspec.Struct, frozen=True):
    """One page's value under the old version and under the new."""

    source: str
    before: str | None
    after: str | None
    earlier: str | None = None
    """What this page had before the site changed, if that is known."""


class Change(msgspec.Struct, frozen=True):
    """What became of one field, or of a template's title or text."""

    template: str
    name: str
    is_lost: bool
    sightings: list[Sighting]
    earlier: list[str]
    """A few values from before the site changed, of any pages."""
    is_reformatted: bool = False
    """Whether its values are now written in a shape that the earlier ones never had."""


class Verdict(msgspec.Struct, frozen=True, kw_only=True):
    site: str
    verdict: Outcome
    needs_person: bool = False
    reasons: list[str] = []
    """What happened and what to do about it, in sentences."""
    checked: int | None = None
    """The version that was checked."""
    version: int | None = None
    """The version that is current now."""
    has_candidate: bool = False
    """Whether there is a candidate that was not promoted."""
    pages: int = 0
    matched: float | None = None
    """The share of the pages that the checked version has a template for."""
    filled: float | None = None
    """The values that it found, as a share of those that its baselines promise."""
    matched_after: float | None = None
    filled_after: float | None = None
    """The same two for a repaired version."""
    drifts: list[str] = []
    lost: list[str] = []
    """The fields that are null on every new page. One that nobody asked for is listed only once."""
    gate: dict[str, int] = {}
    """How many pages were held out, and on how many the candidate was better and worse."""
    changes: list[Change] = []
    diff: list[str] = []
    seconds: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class CheckResult:
    verdict: Verdict
    """`repaired` means that the candidate passed the gate; storing it is the caller's job."""
    candidate: Wrapper | None = None
    notes: Sequence[str] = ()
    """Those of the verdict's reasons that are about a person's edits."""
    proposal: Wrapper | None = None
    """A repaired candidate with unproven rules too. It is held for a person."""
    doubted: Sequence[str] = ()
    """On a held night: the fields that a person asked for and that are gone, or whose values are unproven."""
    keeps_candidate: bool = False
    """Whether a candidate of an earlier night may still be of use, though this one is healthy."""
