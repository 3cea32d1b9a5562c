"""Inducing a wrapper for every host of a crawl.

The crawl is read once. Each host's pages are set aside in a temporary database, so memory does not grow
with the number of hosts; then the hosts are induced side by side.
"""

import pickle
import sqlite3
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from induction.errors import InductionError
from induction.jobs.induce import Induced, induce_pages
from induction.jobs.parallel import ordered_map
from induction.jobs.routes import Routes
from induction.jobs.schemas import teaching_for
from induction.learn.sampling import digest
from induction.page.model import Page
from induction.sources.hosts import host_of
from induction.sources.locate import listed
from induction.sources.read import read_pages
from induction.sources.tally import Tally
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
    with tempfile.TemporaryDirectory(prefix="induction-") as folder:
        shelf = _Shelf(Path(folder, "pages.sqlite"))
        shelf.fill(_by_site(read_pages(sources, tally), routes, tally))
        sites = shelf.sites(min_pages, tally)
        if not sites:
            raise InductionError(
                f"{listed(sources)}: no host has {min_pages} different pages. "
                "Lower --min-pages, or name the site: `induction induce SITE SOURCE`."
            )
        yield from ordered_map(_Inducer(shelf, schema, settings, workspace.absolute()), sites, jobs)


def _by_site(pages: Iterable[Page], routes: Routes, tally: Tally) -> Iterator[tuple[str, Page]]:
    for page in pages:
        if page.problem:
            tally.skip("unreadable")
        elif host := host_of(page):
            sites = routes.sites(host)
            yield sites[0] if len(sites) == 1 else host, page
        else:
            tally.skip("no URL")


@dataclass(frozen=True, slots=True)
class _Shelf:
    """For each site, the pages with the lowest digests: a random sample that ignores their order."""

    path: Path

    def fill(self, pages: Iterable[tuple[str, Page]]) -> None:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    "CREATE TABLE page (site, digest, page, UNIQUE (site, digest));"
                )
                for site, page in pages:
                    self._keep(database, site, page)
        except sqlite3.OperationalError as error:
            raise InductionError(f"{self.path}: {error}. Set TMPDIR to a folder with more room.") from error

    @staticmethod
    def _keep(database: sqlite3.Connection, site: str, page: Page) -> None:
        rank = digest(page)
        last = database.execute(
            "SELECT digest FROM page WHERE site = ? ORDER BY digest LIMIT 1 OFFSET ?", (site, KEPT_PAGES - 1)
        ).fetchone()
        if last and rank >= last[0]:
            return
        packed = zlib.compress(pickle.dumps(page), 1)
        added = database.execute("INSERT OR IGNORE INTO page VALUES (?, ?, ?)", (site, rank, packed)).rowcount
        if last and added:
            database.execute("DELETE FROM page WHERE site = ? AND digest = ?", (site, last[0]))

    def sites(self, min_pages: int, tally: Tally) -> list[str]:
        enough = []
        with closing(sqlite3.connect(self.path)) as database:
            for site, pages in database.execute(
                "SELECT site, count(*) FROM page GROUP BY site ORDER BY site"
            ):
                if pages >= min(min_pages, KEPT_PAGES):
                    enough.append(site)
                else:
                    tally.skipped[f"host with under {min_pages} pages"] += pages
        return enough

    def pages(self, site: str) -> Iterator[Page]:
        with closing(sqlite3.connect(self.path)) as database:
            for (packed,) in database.execute("SELECT page FROM page WHERE site = ?", (site,)):
                yield pickle.loads(zlib.decompress(packed))


@dataclass(frozen=True, slots=True)
class _Inducer:
    shelf: _Shelf
    schema: Teaching | None
    settings: Settings | None
    workspace: Path

    def __call__(self, name: str) -> SiteOutcome:
        try:
            site = Site(name, self.workspace)
            teaching = teaching_for(site, None, self.schema)
            return SiteOutcome(name, induce_pages(site, self.shelf.pages(name), teaching, self.settings))
        except InductionError as error:
            return SiteOutcome(name, None, str(error))
