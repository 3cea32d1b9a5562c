"""The nightly run: check every site, store what is proven, and write the summary and the dashboard.

`maintain.night` judges one site's pages. This module finds those pages, and acts on the verdict.
"""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from msgspec.structs import replace

from induction.errors import InductionError
from induction.jobs.apply import site_extractor
from induction.jobs.pool import ordered_map
from induction.jobs.routes import of_listed_hosts
from induction.maintain.fills import unmet_fills
from induction.maintain.night import run_night
from induction.maintain.verdict import CheckResult, Verdict
from induction.output.summary import Summary
from induction.page.model import Page
from induction.report.dashboard import FORMAT, NightlySummary, write_dashboard
from induction.sources.locate import locate
from induction.sources.read import newest_pages
from induction.sources.tally import Tally
from induction.store.workspace import Site, present_sources, read_crawl, remember_crawl, sites_with_wrappers
from induction.wrapper.baseline import page_key
from induction.wrapper.file import diff_wrappers
from induction.wrapper.model import Wrapper

if TYPE_CHECKING:
    from induction.jobs.shared_crawl import PageSpool

_SHOWN_DAMAGE = 3


def nightly(
    sites: Sequence[str] = (),
    sources: Sequence[str] = (),
    *,
    dry_run: bool = False,
    jobs: int | None = None,
    workspace: Path = Path(),
    announce: Callable[[Verdict], None] = lambda verdict: None,
) -> NightlySummary:
    """Check `sites`, by default all that have a wrapper. With `dry_run`, no file is written.

    `sources` hold new pages. They are remembered: as the site's if one is named, else as part of the crawl.
    """
    places = [Site(name, workspace) for name in dict.fromkeys(sites)] or sites_with_wrappers(workspace)
    if not places:
        raise InductionError(
            f"{workspace / 'wrappers'}: no site has a wrapper. Run `induction induce SITE` first, "
            "or go to the folder that holds wrappers/."
        )
    locate(sources)
    started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    verdicts = []
    for verdict in _verdicts(places, sources, not sites, dry_run, jobs):
        announce(verdict)
        verdicts.append(verdict)
    needs_person = [verdict.site for verdict in verdicts if verdict.needs_person]
    summary = NightlySummary(FORMAT, started, dry_run, needs_person, verdicts)
    if not dry_run:
        every_site = [site.name for site in sites_with_wrappers(workspace)]
        write_dashboard(workspace / "reports", summary, every_site)
    return summary


def _verdicts(
    sites: Sequence[Site], sources: Sequence[str], is_all: bool, dry_run: bool, jobs: int | None
) -> Iterator[Verdict]:
    workspace = sites[0].workspace
    crawl = read_crawl(workspace)
    new_hosts = crawl.new_hosts if is_all else None
    sharing = {site.name for site in sites if _reads_crawl(site)}
    sources_are_the_crawls = bool(sources) and (len(sites) > 1 or new_hosts is not None)
    if not sharing and not sources_are_the_crawls:
        yield from ordered_map(_SiteCheck(dry_run, sources), sites, jobs, if_died=_died)
        return
    # It loads the learner, which a healthy night has no other use for.
    from induction.jobs.shared_crawl import new_sites, newest_by_site, temporary_spool

    tally = Tally()
    with temporary_spool() as spool:
        every_source = [*present_sources(crawl, workspace), *sources]
        spool.fill(newest_by_site(sites, every_source, tally, with_new=new_hosts is not None))
        if sources:
            sharing.update(spool.sizes())
        if not dry_run:
            remember_crawl(workspace, sources)
        check = _SiteCheck(dry_run, (), spool, sharing, tally.damage)
        yield from ordered_map(check, sites, jobs, if_died=_died)
        if new_hosts:
            yield from new_sites(spool, new_hosts, workspace, jobs, dry_run=dry_run)


def _reads_crawl(site: Site) -> bool:
    """A site whose files are damaged fails in its own turn."""
    try:
        return site.reads_crawl
    except InductionError:
        return False


def _known_pages(sources: Sequence[str], wrapper: Wrapper, fresh: Sequence[Page]) -> Iterator[Page]:
    """The other pages whose values the baselines hold. Nothing is read until they are asked for."""
    keys = wrapper.known_keys - set(map(page_key, fresh))
    if keys:
        is_known = partial(filter, lambda page: page_key(page) in keys)
        yield from newest_pages(sources, 2 * len(keys), Tally(), is_known, names=keys)


@dataclass(frozen=True, slots=True)
class _SiteCheck:
    """Does one site's night. It pickles, and whatever goes wrong becomes that site's verdict."""

    dry_run: bool
    sources: Sequence[str] = ()
    """New ones of the site's own."""
    crawl: "PageSpool | None" = None
    sharing: Collection[str] = ()
    """The sites whose pages are in the shared crawl."""
    damage: Sequence[str] = ()
    """The crawl's damaged places."""

    def __call__(self, site: Site) -> Verdict:
        start = time.monotonic()
        try:
            site.store.load()
            # A second run waits, and then checks what the first has left. The lock dies with its process.
            with nullcontext() if self.dry_run else FileLock(site.store.folder / ".nightly.lock"):
                verdict = self._check(site)
        except InductionError as error:
            verdict = _failed(site, str(error))
        except Exception as error:
            verdict = _failed(site, f"{type(error).__name__}: {error}")
        return replace(verdict, seconds=round(time.monotonic() - start, 2))

    def _check(self, site: Site) -> Verdict:
        warnings = [] if self.dry_run else _refreshed(site)
        current, written = site.store.load_with_edits()
        tally = Tally()
        pages, known = self._pages(site, current, tally)
        night = run_night(current, pages, known, written)
        verdict = self._stored(site, current, night)
        warnings += _unmet_checks(site, pages)
        warnings += (f"Damaged: {place}" for place in tally.damage[:_SHOWN_DAMAGE])
        return replace(
            verdict, reasons=verdict.reasons + warnings, needs_person=verdict.needs_person or bool(warnings)
        )

    def _pages(self, site: Site, wrapper: Wrapper, tally: Tally) -> tuple[list[Page], Iterable[Page]]:
        """The newest, and the others whose values are known."""
        if self.crawl and site.name in self.sharing:
            if not self.dry_run:
                site.remember(in_crawl=True)
            tally.damage += self.damage
            fresh = list(self.crawl.pages(site.name))
            keys = set(map(page_key, fresh))
            return fresh, (page for page in self.crawl.known_pages(site.name) if page_key(page) not in keys)
        sources = self.sources or site.sources()
        if self.sources and not self.dry_run:
            site.remember(self.sources)
        config = site.config()
        if config.hosts:
            is_listed = partial(of_listed_hosts, site, tally)
            fresh = newest_pages(sources, config.settings.sample_size, tally, is_listed)
        else:
            fresh = newest_pages(sources, config.settings.sample_size, tally)
        return fresh, _known_pages(sources, wrapper, fresh)

    def _stored(self, site: Site, current: Wrapper, night: CheckResult) -> Verdict:
        """Make the night's candidate current, or hold it, and give the verdict that says which."""
        verdict, store = night.verdict, site.store
        if night.candidate is None:
            if verdict.verdict == "healthy" and not (self.dry_run or night.keeps_candidate):
                store.discard_candidate()
            return verdict
        if verdict.verdict == "repaired" and store.is_pinned():
            reason = f"Version {current.version} is pinned, or was rolled back to, so the repair waits."
            verdict = replace(
                verdict, verdict="held", needs_person=True, has_candidate=True, reasons=[reason, *night.notes]
            )
        if self.dry_run:
            return verdict
        if verdict.verdict == "held":
            store.hold(current, night.candidate)
            return _with_offer(verdict)
        saved = store.succeed(current, night.candidate)
        if saved:
            if night.proposal:
                store.hold(store.load_with_edits().wrapper, night.proposal)
                verdict = _with_offer(verdict)
            return replace(verdict, version=saved.version, diff=diff_wrappers(current, saved))
        reason = "The current version was changed during the check. Run `induction nightly` again."
        return replace(
            verdict, verdict="held", needs_person=True, version=store.current_version(), reasons=[reason]
        )


def _refreshed(site: Site) -> list[str]:
    """Crawl for fresh pages if site.yaml says how, and return what went wrong."""
    if not site.config().crawl:
        return []
    from induction.jobs.crawl import refresh

    return refresh(site).warnings


def _with_offer(verdict: Verdict) -> Verdict:
    offer = f"To accept the candidate: `induction wrappers promote {verdict.site}`."
    return replace(verdict, reasons=[*verdict.reasons, offer])


def _unmet_checks(site: Site, pages: Sequence[Page]) -> list[str]:
    """Each `min_fill` of the user's that the current version does not meet on these pages."""
    extract = site_extractor(site, site.store.load())
    if not any(check.min_fill for check in extract.checks.values()):
        return []
    summary = Summary()
    summary.count(list(map(extract, pages)))
    return [f"{problem}." for problem in unmet_fills(extract, summary.fills)]


def _failed(site: Site, reason: str) -> Verdict:
    return Verdict(site=site.name, verdict="failed", needs_person=True, reasons=[reason])


def _died(site: Site) -> Verdict:
    return _failed(
        site, "Its worker process died twice, perhaps out of memory. Lower sample_size in its site.yaml."
    )
