"""The account of what was read but gave no page."""

from collections import Counter
from dataclasses import dataclass, field

NOT_HTML = "not HTML"
# A ruined archive has millions of damaged places; a person looks at the first few.
MAX_NAMED_DAMAGE = 1000


@dataclass(slots=True)
class Tally:
    skipped: Counter[str] = field(default_factory=Counter)
    """How many files and records were passed over, by reason."""
    damage: list[str] = field(default_factory=list)
    """The first damaged places in the input. A run that met one needs a person."""
    damaged: int = 0
    """How many damaged places there were."""
    gone: list[tuple[str, str]] = field(default_factory=list)
    """The addresses that answered 404 or 410, and when."""

    def skip(self, reason: str) -> None:
        self.skipped[reason] += 1

    def note_damage(self, place: str, cause: str) -> None:
        self.add(Tally(damage=[f"{place}: {cause}"], damaged=1))

    def add(self, other: "Tally") -> None:
        self.skipped.update(other.skipped)
        self.damage += other.damage[: MAX_NAMED_DAMAGE - len(self.damage)]
        self.damaged += other.damaged
        self.gone += other.gone
