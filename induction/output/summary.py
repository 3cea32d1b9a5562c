"""What a run did, in numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from induction.errors import InductionError
from induction.sources.locate import listed
from induction.sources.tally import NOT_HTML, Tally


@dataclass(slots=True)
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    """How many pages had each status."""
    tally: Tally = field(default_factory=Tally)
    mislabelled: int = 0
    """How many pages failed for being UTF-8 under another name."""

    @property
    def pages(self) -> int:
        return self.statuses.total()

    @property
    def needs_person(self) -> bool:
        """Any crawl has a few failed pages. Damage, a wrong encoding or nothing but failures is more."""
        return bool(self.tally.damaged or self.mislabelled) or 0 < self.statuses["failed"] == self.pages

    def check_found_something(self, sources: Sequence[str]) -> None:
        """An archive may rightly hold no page. A source with neither pages nor records is a mistake."""
        if not self.pages and not self.tally.damaged and self.tally.skipped.keys() <= {NOT_HTML}:
            raise InductionError(f"{listed(sources)}: found no HTML pages. Name pages, folders or archives.")
