"""What a crawl did: the data of its report."""

import math
from collections import Counter

import msgspec

from induction.crawl.archive import Archive
from induction.crawl.concept import Band, ConceptGuided
from induction.crawl.crawler import Crawler, Stop
from induction.crawl.plan import Plan
from induction.crawl.state import Problem
from induction.crawl.strategies import Strategy
from induction.crawl.topic import Graph
from induction.crawl.urls import url_pattern
from induction.redaction import public_address

_CURVE_POINTS = 200
_PATTERNS_SHOWN = 15


class CrawlSummary(msgspec.Struct, frozen=True, kw_only=True):
    """Covers every run of the site's crawl, but for `new_pages`, `stop`, `warnings` and `seconds`."""

    format: int = 1
    site: str
    seeds: list[str]
    strategy: str
    pages: int
    new_pages: int
    queued: int
    seconds: float
    stop: str
    """Why the run ended, as the rest of a sentence."""
    warnings: list[str]
    """What needs a person: seeds that failed, and hosts that were left."""
    problems: list[Problem]
    patterns: list[tuple[str, int]]
    """The commonest URL patterns, each with its pages."""
    graph: Graph | None = None
    harvest: list[tuple[int, float]] = []
    """After so many pages, this share was on topic."""
    rivals: dict[str, list[tuple[int, float]]] = {}
    """The harvest of the workspace's other crawls with the same seeds and topic."""
    forecasts: list[Band] = []


class Refresh(msgspec.Struct, frozen=True):
    """What refreshing a sample found."""

    current: frozenset[str]
    """The addresses whose captures are known to be up to date."""
    unchanged: int
    changed: int
    gone: int
    new: int
    stop: str
    warnings: list[str]

    @property
    def needs_person(self) -> bool:
        return bool(self.warnings)


def summarise(
    site: str, plan: Plan, crawler: Crawler, archive: Archive, strategy: Strategy, stop: Stop, seconds: float
) -> CrawlSummary:
    learned = strategy.state() if isinstance(strategy, ConceptGuided) else None
    return CrawlSummary(
        site=site,
        seeds=list(map(public_address, plan.seed_urls)),
        strategy=plan.strategy_name + (", frozen" if plan.frozen and learned else ""),
        pages=archive.count,
        new_pages=crawler.visits.outcomes["new"],
        queued=crawler.links.frontier.queued_count(),
        seconds=round(seconds, 1),
        stop=stop.value,
        warnings=crawler.warnings(),
        problems=crawler.links.frontier.problems(),
        patterns=Counter(url_pattern(url) for url, _ in archive.captures()).most_common(_PATTERNS_SHOWN),
        graph=learned.graph if learned else plan.topic,
        harvest=_harvest(archive) if plan.topic else [],
        forecasts=[band for band in learned.bands if band.pages] if learned else [],
    )


def _harvest(archive: Archive) -> list[tuple[int, float]]:
    """Evenly spaced points, of which the last is the whole crawl's."""
    step = math.ceil(archive.count / _CURVE_POINTS)
    points = []
    hits = 0
    for pages, (_, on_topic) in enumerate(archive.captures(), 1):
        hits += on_topic
        if (archive.count - pages) % step == 0:
            points.append((pages, round(hits / pages, 3)))
    return points
