"""Crawling a site into its corpus, and refreshing the sample that a crawl left there."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from induction.crawl.archive import Archive
from induction.crawl.concept import ConceptGuided, ConceptState
from induction.crawl.crawler import Crawler, Progress, Stop
from induction.crawl.fetch import Fetcher, user_agent
from induction.crawl.plan import Plan
from induction.crawl.state import Database, open_database
from induction.crawl.strategies import BestFirst, PatternSampler, PatternTally, Strategy
from induction.crawl.summary import CrawlSummary, Refresh, summarise
from induction.crawl.topic import Graph, dump_topic
from induction.errors import InductionError
from induction.files import write_atomically
from induction.report.crawl import save_crawl_report
from induction.store.workspace import Site

# What is learned is saved after this many answers. A crash forgets that much learning, and no page.
_CHECKPOINT_ANSWERS = 50
# A refresh adds newly linked pages up to this share of the sample, so that new templates show up in it.
_NEW_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Crawled:
    summary: CrawlSummary
    report: Path
    topic_file: Path | None


def crawl(
    site: Site, plan: Plan, progress: Callable[[Progress], None] | None = None, fetcher: Fetcher | None = None
) -> Crawled:
    """Fill the site's corpus with WARC files, going on from where an earlier run stopped."""
    started = time.monotonic()
    with _opened(site, plan) as (database, archive):
        strategy = _resumed_strategy(plan, database)
        crawler = Crawler(site, plan, database, archive, strategy, fetcher)
        if _has_new_aim(plan, database):
            crawler.links.reweigh_all()
        answers = count(1)

        def checkpoint() -> None:
            database.keep_note("aim", (plan.strategy_name, plan.topic))
            database.keep_note(plan.strategy_name, strategy.state())

        def on_answer(so_far: Progress) -> None:
            if next(answers) % _CHECKPOINT_ANSWERS == 0:
                checkpoint()
            if progress:
                progress(so_far)

        def finish(stop: Stop) -> Crawled:
            checkpoint()
            seconds = time.monotonic() - started
            return _save(site, summarise(site.name, plan, crawler, archive, strategy, stop, seconds))

        try:
            stop = asyncio.run(crawler.run(plan.max_pages, on_answer))
        except KeyboardInterrupt:
            finish(Stop.INTERRUPTED)
            raise
        return finish(stop)


def refresh(site: Site) -> Refresh:
    """Bring the sample that `site.yaml` describes up to date, by conditional requests.

    The seeds and the newest pages are asked for again. Pages that have gone are made up for.
    """
    section = site.config().crawl
    if not section:
        raise InductionError(f"{site.corpus / 'site.yaml'}: no crawl section. Add one that lists `seeds`.")
    plan = Plan(seeds=section.seeds, max_pages=section.max_pages, delay=section.delay)
    started = time.time()
    with _opened(site, plan) as (database, archive):
        # With no tallies, links that are new tonight rank first in their patterns.
        crawler = Crawler(site, plan, database, archive, PatternSampler())
        crawler.links.recheck(plan.seed_urls, archive.newest(plan.max_pages))
        stop = asyncio.run(crawler.run(0))
        if stop is Stop.FULL:
            newly_linked = min(crawler.links.found, int(_NEW_SHARE * plan.max_pages))
            stop = asyncio.run(crawler.run(max(plan.max_pages, archive.count + newly_linked)))
        current = frozenset(archive.confirmed_since(started))
    seen = crawler.visits.outcomes
    return Refresh(
        current, seen["unchanged"], seen["changed"], seen["gone"], seen["new"], stop.value, crawler.warnings()
    )


@contextmanager
def _opened(site: Site, plan: Plan) -> Iterator[tuple[Database, Archive]]:
    with open_database(site.corpus) as database:
        archive = Archive(database, site.corpus, user_agent(plan.contact))
        try:
            yield database, archive
        finally:
            archive.seal()


def _has_new_aim(plan: Plan, database: Database) -> bool:
    """Whether the last run had another strategy or topic."""
    return database.note("aim", tuple[str, Graph | None]) != (plan.strategy_name, plan.topic)


def _resumed_strategy(plan: Plan, database: Database) -> Strategy:
    name = plan.strategy_name
    if name == "sample":
        return PatternSampler(database.note(name, dict[str, PatternTally]))
    if name == "breadth" or not plan.topic:
        return Strategy()
    if name == "best":
        return BestFirst(plan.topic)
    learned = database.note(name, ConceptState) or ConceptState(plan.topic)
    if plan.frozen or _has_new_aim(plan, database):
        learned = replace(learned, graph=plan.topic)
    return ConceptGuided(learned, frozen=plan.frozen)


def _save(site: Site, summary: CrawlSummary) -> Crawled:
    topic_file = None
    if summary.graph:
        topic_file = site.reports / "topic.yaml"
        write_atomically(topic_file, dump_topic(summary.graph))
    return Crawled(summary, save_crawl_report(site.reports / "crawl.html", summary), topic_file)
