"""Applying stored wrappers to pages."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from induction.jobs.run import extract_rows
from induction.page.markup import ContentFormat
from induction.page.row import Extraction
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor


def apply(
    site: str,
    sources: Sequence[str] = (),
    *,
    version: int | None = None,
    content: ContentFormat | None = None,
    jobs: int | None = 1,
    workspace: Path = Path(),
) -> Iterator[Extraction]:
    """One row for each page of `sources` (by default the site's own pages), in input order."""
    place = Site(site, workspace)
    extractor = Extractor(place.store.load(version), content)
    return extract_rows(extractor, sources or place.sources(), jobs=jobs)
