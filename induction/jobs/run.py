"""Running any extractor over sources."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from induction.files import replacing
from induction.page.model import Page
from induction.page.row import Extraction, blank_row
from induction.sources.read import read_pages
from induction.sources.tally import Tally

Extract = Callable[[Page], Extraction]


@dataclass(slots=True)
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    tally: Tally = field(default_factory=Tally)


def extract_rows(
    extract: Extract, sources: Sequence[str], *, jobs: int | None = 1, summary: Summary | None = None
) -> Iterator[Extraction]:
    """One row for each page, in input order."""
    summary = summary or Summary()
    for page in read_pages(sources, summary.tally):
        try:
            row = extract(page)
        except Exception as error:
            row = blank_row(page, "failed", str(error))
        summary.statuses[row.status] += 1
        yield row


def write_rows(extract: Extract, sources: Sequence[str], output: Path | None, jobs: int | None) -> Summary:
    summary = Summary()
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        for row in extract_rows(extract, sources, jobs=jobs, summary=summary):
            stream.write(msgspec.json.encode(row) + b"\n")
    return summary
