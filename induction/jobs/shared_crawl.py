"""Reading the crawl that several sites share, once a night for them all."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from induction.errors import InductionError
from induction.jobs.induce_all import KEPT_PAGES, induce_shelved
from induction.jobs.routes import Routes
from induction.jobs.shelf import KNOWN, Shelf, ShelvedPage
from induction.maintain.verdict import Verdict
from induction.sources.hosts import host_of
from induction.sources.locate import locate
from induction.sources.read import Unpacker, moment_of
from induction.sources.tally import Tally
from induction.store.origins import NewHosts
from induction.store.workspace import Site, sites_with_wrappers
from induction.wrapper.baseline import page_key

_NEW = " (new)"
"""Ends the name of a host that belongs to no site."""
# A crawl grows every day, and a night asks only how its sites are now.
_RECENT_SECONDS = 7 * 24 * 3600
# Of pages with one time, the later in an archive is the newer.
_TICK_SECONDS = 1e-6


def crawl_entries(
    sites: Sequence[Site], sources: Sequence[str], tally: Tally, *, with_new: bool
) -> Iterator[ShelvedPage]:
    """The newest pages of each of the sites, and `with_new` those of hosts that have no site."""
    workspace, wrappers, rooms = sites[0].workspace, {}, {}
    for site in sites_with_wrappers(workspace):
        # A damaged site fails in its own turn.
        with suppress(InductionError):
            rooms[site.name], wrappers[site.name] = site.config().settings.sample_size, site.store.load()
    routes = Routes(wrappers.values(), workspace)
    known = {site.name: wrappers[site.name].known_keys for site in sites if site.name in wrappers}
    taken = {site.name for site in sites_with_wrappers(workspace)}
    files = sorted({own.address: own for own in locate(sources)}.values(), key=lambda own: own.modified)
    oldest = max((file.modified for file in files), default=-math.inf) - _RECENT_SECONDS
    unpacker, count = Unpacker(tally), 0
    for file in (own for own in files if own.modified >= oldest or not own.modified):
        for page in unpacker.file_pages(file):
            host = None if page.problem else host_of(page)
            names, address = routes.sites(host) if host else [], page.url or page.source
            count += 1
            rank = -moment_of(page, file) - count * _TICK_SECONDS
            if host and not names and with_new and host not in taken:
                yield ShelvedPage(host + _NEW, address, rank, KEPT_PAGES, page)
            elif len(names) == 1 and names[0] in known:
                yield ShelvedPage(names[0], address, rank, rooms[names[0]], page)
                if page_key(page) in known[names[0]]:
                    yield ShelvedPage(names[0] + KNOWN, address, rank, KEPT_PAGES, page)


def new_sites(
    shelf: Shelf, how: NewHosts, workspace: Path, jobs: int | None, *, dry_run: bool
) -> Iterator[Verdict]:
    """Give a wrapper to each host that has newly reached enough pages."""
    sizes = {name: size for name, size in shelf.sizes().items() if name.endswith(_NEW)}
    hosts = {name.removesuffix(_NEW): name for name in sizes if sizes[name] >= min(how.min_pages, KEPT_PAGES)}
    if dry_run:
        yield from (Verdict(site=host, verdict="new", pages=sizes[name]) for host, name in hosts.items())
        return
    for outcome in induce_shelved(shelf, hosts, how, workspace, jobs):
        # A host whose pages share no template is tried again each night, and is nobody's fault.
        if induced := outcome.induced:
            yield Verdict(
                site=outcome.site,
                verdict="new",
                needs_person=bool(induced.problems),
                reasons=list(induced.problems),
                checked=induced.wrapper.version,
                version=induced.wrapper.version,
                pages=sum(induced.pages.values()),
            )
