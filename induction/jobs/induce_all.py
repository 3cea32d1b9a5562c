"""Inducing a wrapper for every host of a crawl.

The crawl is read once. Each host's pages are set aside in a temporary database, so memory does not grow
with the number of hosts; then the hosts are induced side by side.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from induction.errors import InductionError
from induction.jobs.induce import induce_pages
from induction.jobs.induced import Induced
from induction.jobs.parallel import ordered_map
from induction.jobs.routes import Routes
from induction.jobs.schemas import teaching_for
from induction.jobs.shelf import Shelf, ShelvedPage, temporary_shelf
from induction.learn.sampling import digest
from induction.page.model import Page
from induction.sources.hosts import host_of
from induction.sources.locate import listed
from induction.sources.read import read_pages
from induction.sources.tally import Tally
from induction.store.origins import NewHosts, crawl_path, read_crawl, with_sources, write_origin
from induction.store.workspace import Site, sites_with_wrappers
from induction.wrapper.model import Settings
from induction.wrapper.teaching import Teaching

# Two pages make a wrapper, but a host with fewer than this is mostly a stray link, not a site.
MIN_PAGES = 5
# A random thousand pages still hold a template that one page in two hundred has.
KEPT_PAGES = 1000


@dataclass(frozen=True, slots=True)
class SiteOutcome:
    site: str
    induced: Induced | None
    problem: str | None = None
    """Why the site got no wrapper."""


def induce_all(
    sources: Sequence[str],
    *,
    min_pages: int = MIN_PAGES,
    schema: Teaching | None = None,
    settings: Settings | None = None,
    jobs: int | None = None,
    tally: Tally | None = None,
    workspace: Path = Path(),
) -> Iterator[SiteOutcome]:
    """Each site with `min_pages` different pages, by name. A new site is named after its host."""
    tally = tally or Tally()
    routes = Routes((site.store.load() for site in sites_with_wrappers(workspace)), workspace)
    with temporary_shelf() as shelf:
        shelf.fill(_by_site(read_pages(sources, tally), routes, tally))
        sites = {}
        for site, pages in shelf.sizes().items():
            if pages >= min(min_pages, KEPT_PAGES):
                sites[site] = site
            else:
                tally.skipped[f"host with under {min_pages} pages"] += pages
        if not sites:
            raise InductionError(
                f"{listed(sources)}: no host has {min_pages} different pages. "
                "Lower --min-pages, or name the site: `induction induce SITE SOURCE`."
            )
        how = NewHosts(min_pages, schema, settings)
        crawl = with_sources(read_crawl(workspace), sources, workspace)
        write_origin(crawl_path(workspace), replace(crawl, new_hosts=how))
        yield from induce_shelved(shelf, sites, how, workspace, jobs)


def induce_shelved(
    shelf: Shelf, sites: Mapping[str, str], how: NewHosts, workspace: Path, jobs: int | None
) -> Iterator[SiteOutcome]:
    """`sites` gives the name under which each one's pages are shelved."""
    return ordered_map(_Inducer(shelf, sites, how, workspace.absolute()), list(sites), jobs)


def _by_site(pages: Iterable[Page], routes: Routes, tally: Tally) -> Iterator[ShelvedPage]:
    """For each site, the pages with the lowest digests: a random sample that ignores their order."""
    for page in pages:
        if page.problem:
            tally.skip("unreadable")
        elif host := host_of(page):
            sites = routes.sites(host)
            yield ShelvedPage(
                sites[0] if len(sites) == 1 else host, digest(page), digest(page), KEPT_PAGES, page
            )
        else:
            tally.skip("no URL")


@dataclass(frozen=True, slots=True)
class _Inducer:
    shelf: Shelf
    shelved_as: Mapping[str, str]
    how: NewHosts
    workspace: Path

    def __call__(self, name: str) -> SiteOutcome:
        try:
            site = Site(name, self.workspace)
            teaching = teaching_for(site, None, self.how.schema)
            induced = induce_pages(site, self.shelf.pages(self.shelved_as[name]), teaching, self.how.settings)
            site.remember(in_crawl=True)
            return SiteOutcome(name, induced)
        except InductionError as error:
            return SiteOutcome(name, None, str(error))
