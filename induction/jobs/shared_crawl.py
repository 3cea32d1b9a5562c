"""A crawl that many sites share: `induce --all`, and the part of a night that reads it.

The crawl is read once. Each site's pages are set aside in a temporary database, a `PageSpool`, so that memory
does not grow with the number of sites. Then the sites are induced or checked side by side.
"""

import pickle
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from isal import isal_zlib

from induction.errors import InductionError
from induction.jobs.induce import Induced, induce_pages, teaching_for
from induction.jobs.pool import ordered_map
from induction.jobs.routes import Routes, host_of
from induction.learn.sampling import digest
from induction.maintain.verdict import Verdict
from induction.page.model import Page
from induction.sources.locate import listed, locate
from induction.sources.read import Unpacker, read_pages
from induction.sources.tally import Tally
from induction.store.workspace import NewHosts, Site, remember_crawl, sites_with_wrappers
from induction.wrapper.baseline import page_key
from induction.wrapper.model import Settings
from induction.wrapper.teaching import Teaching

_KNOWN = " (known)"
"""Ends the name under which a site's pages of known values are stored."""

# Two pages make a wrapper, but a host with fewer than this is mostly a stray link, not a site.
MIN_PAGES = 5
# A random thousand pages still hold a template that one page in two hundred has.
KEPT_PAGES = 1000

_NEW = " (new)"
"""Ends the name of a host that belongs to no site."""
# A crawl grows every day, and a night asks only how its sites are now.
_RECENT_SECONDS = 7 * 24 * 3600
# Of pages with one time, the later in an archive is the newer.
_TICK_SECONDS = 1e-6


class RankedPage(NamedTuple):
    site: str
    key: str
    """Of a site's pages with one key, only the best is kept."""
    rank: str | float
    """The lower, the better."""
    limit: int
    """How many of the site's pages are kept."""
    page: Page


@dataclass(frozen=True, slots=True)
class PageSpool:
    """The best pages of each site, compressed. It pickles, and any process may read it."""

    path: Path

    def fill(self, entries: Iterable[RankedPage]) -> None:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    "CREATE TABLE page (site, key, rank, page, UNIQUE (site, key));"
                    "CREATE INDEX ranked ON page (site, rank);"
                )
                for entry in entries:
                    _keep(database, entry)
        except sqlite3.OperationalError as error:
            raise InductionError(f"{self.path}: {error}. Set TMPDIR to a folder with more room.") from error

    def sizes(self) -> dict[str, int]:
        """How many pages each site has, in order of name."""
        with closing(sqlite3.connect(self.path)) as database:
            return dict(database.execute("SELECT site, count(*) FROM page GROUP BY site ORDER BY site"))

    def pages(self, site: str) -> Iterator[Page]:
        """The best first."""
        with closing(sqlite3.connect(self.path)) as database:
            for (packed,) in database.execute("SELECT page FROM page WHERE site = ? ORDER BY rank", (site,)):
                yield pickle.loads(isal_zlib.decompress(packed))

    def known_pages(self, site: str) -> Iterator[Page]:
        """Those whose values the site's baselines hold."""
        return self.pages(site + _KNOWN)


@contextmanager
def temporary_spool() -> Iterator[PageSpool]:
    with tempfile.TemporaryDirectory(prefix="induction-") as folder:
        yield PageSpool(Path(folder, "pages.sqlite"))


def _keep(database: sqlite3.Connection, entry: RankedPage) -> None:
    """The page replaces a worse one with its key or, if the site is full, the site's worst."""
    site, key, rank, limit, page = entry
    same_key = "SELECT key, rank FROM page WHERE site = ? AND key = ?"
    worst = "SELECT key, rank FROM page WHERE site = ? ORDER BY rank LIMIT 1 OFFSET ?"
    rival = database.execute(same_key, (site, key)).fetchone()
    rival = rival or database.execute(worst, (site, limit - 1)).fetchone()
    if rival:
        if rank >= rival[1]:
            return
        database.execute("DELETE FROM page WHERE site = ? AND key = ?", (site, rival[0]))
    packed = isal_zlib.compress(pickle.dumps(page), 1)
    database.execute("INSERT INTO page VALUES (?, ?, ?, ?)", (site, key, rank, packed))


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
    with temporary_spool() as spool:
        spool.fill(_by_site(read_pages(sources, tally), routes, tally))
        sites = {}
        for site, pages in spool.sizes().items():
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
        remember_crawl(workspace, sources, how)
        yield from _induce_each(spool, sites, how, workspace, jobs)


def _induce_each(
    spool: PageSpool, sites: Mapping[str, str], how: NewHosts, workspace: Path, jobs: int | None
) -> Iterator[SiteOutcome]:
    """`sites` gives the name under which each one's pages are stored."""
    return ordered_map(partial(_induce_site, spool, sites, how, workspace.absolute()), list(sites), jobs)


def _induce_site(
    spool: PageSpool, stored_as: Mapping[str, str], how: NewHosts, workspace: Path, name: str
) -> SiteOutcome:
    try:
        site = Site(name, workspace)
        teaching = teaching_for(site, None, how.schema)
        induced = induce_pages(site, spool.pages(stored_as[name]), teaching, how.settings)
        site.remember(in_crawl=True)
    except InductionError as error:
        return SiteOutcome(name, None, str(error))
    return SiteOutcome(name, induced)


def _by_site(pages: Iterable[Page], routes: Routes, tally: Tally) -> Iterator[RankedPage]:
    """For each site, the pages with the lowest digests: a random sample that ignores their order."""
    for page in pages:
        if page.problem:
            tally.skip("unreadable")
            continue
        host = host_of(page)
        if not host:
            tally.skip("no URL")
            continue
        sites, key = routes.sites(host), digest(page)
        yield RankedPage(sites[0] if len(sites) == 1 else host, key, key, KEPT_PAGES, page)


def newest_by_site(
    sites: Sequence[Site], sources: Sequence[str], tally: Tally, *, with_new: bool
) -> Iterator[RankedPage]:
    """The newest pages of each of the sites, and `with_new` those of hosts that have no site."""
    workspace = sites[0].workspace
    taken, limits, wrappers = set(), {}, {}
    for site in sites_with_wrappers(workspace):
        taken.add(site.name)
        # A damaged site fails in its own turn.
        with suppress(InductionError):
            limits[site.name] = site.config().settings.sample_size
            wrappers[site.name] = site.store.load()
    routes = Routes(wrappers.values(), workspace)
    known = {site.name: wrappers[site.name].known_keys for site in sites if site.name in wrappers}
    for page, rank in _recent_pages(sources, tally):
        host = None if page.problem else host_of(page)
        if not host:
            continue
        names, address = routes.sites(host), page.url or page.source
        if not names and with_new and host not in taken:
            yield RankedPage(host + _NEW, address, rank, KEPT_PAGES, page)
        elif len(names) == 1 and names[0] in known:
            yield RankedPage(names[0], address, rank, limits[names[0]], page)
            if page_key(page) in known[names[0]]:
                yield RankedPage(names[0] + _KNOWN, address, rank, KEPT_PAGES, page)


def _recent_pages(sources: Sequence[str], tally: Tally) -> Iterator[tuple[Page, float]]:
    """The pages of the last days' files, each with a rank that is lowest for the newest."""
    files = sorted({file.address: file for file in locate(sources)}.values(), key=lambda file: file.modified)
    unpacker, count = Unpacker(tally), 0
    for file in files:
        if not file.modified or file.modified >= files[-1].modified - _RECENT_SECONDS:
            for page in unpacker.dated_pages(file):
                count += 1
                yield page, -page.moment - count * _TICK_SECONDS


def new_sites(
    spool: PageSpool, how: NewHosts, workspace: Path, jobs: int | None, *, dry_run: bool
) -> Iterator[Verdict]:
    """Give a wrapper to each host that has newly reached enough pages."""
    sizes = {name: size for name, size in spool.sizes().items() if name.endswith(_NEW)}
    hosts = {name.removesuffix(_NEW): name for name in sizes if sizes[name] >= min(how.min_pages, KEPT_PAGES)}
    if dry_run:
        yield from (Verdict(site=host, verdict="new", pages=sizes[name]) for host, name in hosts.items())
        return
    for outcome in _induce_each(spool, hosts, how, workspace, jobs):
        # A host whose pages share no template is tried again each night, and is nobody's fault.
        induced = outcome.induced
        if induced:
            yield Verdict(
                site=outcome.site,
                verdict="new",
                needs_person=bool(induced.problems),
                reasons=list(induced.problems),
                checked=induced.wrapper.version,
                version=induced.wrapper.version,
                pages=sum(induced.pages.values()),
            )
