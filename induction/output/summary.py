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
ALL_RECORDS = "(records)"
Fills: TypeAlias = dict[str, dict[str, Counter[str]]]
"""By site and template: how many pages had a value in each column, of PAGES in all.

A member of the records, such as `records.price`, is counted by the record, of ALL_RECORDS.
"""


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
                _count_fills(row, counts[template])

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


def _count_fills(row: Extraction, counts: Counter[str]) -> None:
    values = {"title": row.title, "text": row.text, "records": row.records, **row.fields}
    counts.update([PAGES, *(name for name, value in values.items() if value)])
    if row.records:
        counts[ALL_RECORDS] += len(row.records)
        members = Counter([name for record in row.records for name, value in record.items() if value])
        for name, count in members.items():
            counts[f"records.{name}"] += count
