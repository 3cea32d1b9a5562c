"""The account of what was read but gave no page."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Tally:
    skipped: Counter[str] = field(default_factory=Counter)
    """How many files and records were passed over, by reason."""
    damage: list[str] = field(default_factory=list)
    """Each damaged place in an input. A run that met one needs a person."""
