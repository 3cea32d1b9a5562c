"""What a run did, in numbers."""

from collections import Counter
from dataclasses import dataclass, field

from induction.sources.tally import Tally


@dataclass(slots=True)
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    """How many pages had each status."""
    tally: Tally = field(default_factory=Tally)

    @property
    def pages(self) -> int:
        return self.statuses.total()

    @property
    def needs_person(self) -> bool:
        """A few failed pages are part of any crawl. Damage, or nothing but failures, is not."""
        return bool(self.tally.damaged) or 0 < self.statuses["failed"] == self.pages
