"""The nightly run: check every site, store what is proven, and write the summary and the dashboard."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from induction.errors import InductionError
from induction.jobs.apply import site_extractor
from induction.maintain.fills import unmet_fills
from induction.maintain.night import run_night
from induction.maintain.verdict import Night, Verdict
from induction.output.summary import Summary
from induction.page.model import Page
from induction.report.dashboard import NightlySummary, write_dashboard
from induction.sources.newest import newest_pages
from induction.sources.tally import Tally
from induction.store.workspace import Site, sites_with_wrappers
from induction.wrapper.baseline import page_key
from induction.wrapper.model import Wrapper

_SHOWN_DAMAGE = 3


def nightly(
    sites: Sequence[str] = (),
    *,
    dry_run: bool = False,
    jobs: int | None = None,
    workspace: Path = Path(),
    announce: Callable[[Verdict], None] = lambda verdict: None,
) -> NightlySummary:
    """Check `sites`, by default all that have a wrapper. With `dry_run`, no file is written."""
    places = [Site(name, workspace) for name in dict.fromkeys(sites)] or sites_with_wrappers(workspace)
    if not places:
        raise InductionError(
            f"{workspace / 'wrappers'}: no site has a wrapper. Run `induction induce SITE` first, "
            "or go to the folder that holds wrappers/."
        )
    started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    verdicts = []
    for verdict in _verdicts(_Visitor(dry_run), places, jobs):
        announce(verdict)
        verdicts.append(verdict)
    summary = NightlySummary.of(started, verdicts, dry_run=dry_run)
    if not dry_run:
        write_dashboard(
            workspace / "reports", summary, [site.name for site in sites_with_wrappers(workspace)]
        )
    return summary


def _fresh_pages(site: Site, tally: Tally) -> list[Page]:
    config = site.config()
    if not config.hosts:
        return newest_pages(site.sources(), config.settings.sample_size, tally)
    from induction.jobs.induce import own_pages

    return newest_pages(
        site.sources(), config.settings.sample_size, tally, lambda p: own_pages(site, p, tally)
    )


def _known_pages(site: Site, wrapper: Wrapper, fresh: Sequence[Page]) -> Iterator[Page]:
    """The other pages whose values the baselines hold. Nothing is read until they are asked for."""
    keys = wrapper.known_keys - set(map(page_key, fresh))
    if keys:
        is_known = partial(filter, lambda page: page_key(page) in keys)
        yield from newest_pages(site.sources(), 2 * len(keys), Tally(), is_known, names=keys)


@dataclass(frozen=True, slots=True)
class _Visitor:
    """Does one site's night. It pickles, and whatever goes wrong becomes that site's verdict."""

    dry_run: bool

    def __call__(self, site: Site) -> Verdict:
        start = time.monotonic()
        try:
            site.store.load()
            with self._alone(site):
                verdict = self._visit(site)
        except InductionError as error:
            verdict = _failed(site, str(error))
        except Exception as error:
            verdict = _failed(site, f"{type(error).__name__}: {error}")
        return replace(verdict, seconds=round(time.monotonic() - start, 2))

    def _visit(self, site: Site) -> Verdict:
        warnings = [] if self.dry_run else _refreshed(site)
        current, written = site.store.load_with_edits()
        tally = Tally()
        pages = _fresh_pages(site, tally)
        night = run_night(current, pages, _known_pages(site, current, pages), written)
        verdict = self._stored(site, current, night)
        warnings += _unmet_checks(site, pages)
        warnings += (f"Damaged: {place}" for place in tally.damage[:_SHOWN_DAMAGE])
        return replace(
            verdict, reasons=verdict.reasons + warnings, needs_person=verdict.needs_person or bool(warnings)
        )

    def _stored(self, site: Site, current: Wrapper, night: Night) -> Verdict:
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
        if saved := store.succeed(current, night.candidate):
            if night.proposal:
                store.hold(store.load_with_edits().wrapper, night.proposal)
                verdict = _with_offer(verdict)
            return replace(verdict, version=saved.version)
        reason = "The current version was changed during the check. Run `induction nightly` again."
        return replace(
            verdict, verdict="held", needs_person=True, version=store.current_version(), reasons=[reason]
        )

    @contextmanager
    def _alone(self, site: Site) -> Iterator[None]:
        """A second run waits, and then checks what the first has left. The lock dies with its process."""
        if self.dry_run:
            yield
            return
        with FileLock(site.store.folder / ".nightly.lock"):
            yield


def _verdicts(visit: _Visitor, sites: Sequence[Site], jobs: int | None) -> Iterator[Verdict]:
    if jobs == 1 or len(sites) == 1:
        yield from map(visit, sites)
        return
    from induction.jobs.parallel import Pool, cores
    from induction.jobs.pool import Died

    died = "Its worker process died twice, perhaps out of memory. Lower sample_size in its site.yaml."
    with closing(Pool(visit, min(jobs or cores(), len(sites)))) as pool:
        for site, verdict in pool.map(sites):
            yield _failed(site, died) if isinstance(verdict, Died) else verdict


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
