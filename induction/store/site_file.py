"""A site's optional `site.yaml`."""

from typing import Annotated

from msgspec import Meta

from induction.wrapper.base import Stored
from induction.wrapper.model import Settings


class CrawlSection(Stored, frozen=True):
    """How `nightly` refreshes the site's sample."""

    seeds: tuple[str, ...]
    max_pages: Annotated[int, Meta(ge=1)] = 100
    delay: Annotated[float, Meta(ge=0)] = 1.0


class SiteFile(Stored, frozen=True):
    hosts: tuple[str, ...] = ()
    """The site's hosts. Archived pages of other hosts are not learned from."""
    sources: tuple[str, ...] = ()
    """Where the pages are, relative to the site's folder; by default the folder itself."""
    settings: Settings = Settings()
    crawl: CrawlSection | None = None
