"""What a run did, in numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from induction.errors import InductionError
from induction.page.decoding import ENCODING_ADVICE
from induction.page.row import Extraction
from induction.sources.locate import listed
from induction.sources.tally import NOT_HTML, Tally

PAGES = "(pages)"
Fills: TypeAlias = dict[str, dict[str, Counter[str]]]
"""By site and template: on how many pages each column had a value, and under PAGES how many there were."""


@dataclass(slots=True)
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    """How many pages had each status."""
    tally: Tally = field(default_factory=Tally)
    mislabelled: int = 0
    """How many pages failed for being UTF-8 under another name."""
    fills: Fills = field(default_factory=dict)

    def count(self, rows: Sequence[Extraction]) -> None:
        for row in rows:
            self.statuses[row.status] += 1
            if row.status == "failed":
                self.mislabelled += any(problem.endswith(ENCODING_ADVICE) for problem in row.problems)
            elif row.site:
                counts, template = self.fills.setdefault(row.site, {}), row.template or ""
                if template not in counts:
                    counts[template] = Counter()
                counts[template].update(_filled_columns(row))

    def add(self, other: "Summary") -> None:
        self.statuses += other.statuses
        self.tally.add(other.tally)
        self.mislabelled += other.mislabelled
        for site, templates in other.fills.items():
            for template, counts in templates.items():
                self.fills.setdefault(site, {}).setdefault(template, Counter()).update(counts)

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


def _filled_columns(row: Extraction) -> list[str]:
    """The records of one page are alike, so the middle one speaks for them."""
    values = {"title": row.title, "text": row.text, "records": row.records, **row.fields}
    if row.records:
        values |= {f"records.{name}": value for name, value in row.records[len(row.records) // 2].items()}
    return [PAGES, *(name for name, value in values.items() if value)]
