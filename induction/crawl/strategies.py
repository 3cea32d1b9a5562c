"""The order in which links are fetched: what a strategy is, and the three simple ones."""

import msgspec

from induction.crawl.reading import VisitedPage
from induction.crawl.state import Entry, LinkEvidence
from induction.crawl.topic import Graph, Scorer
from induction.crawl.urls import url_pattern

# A site has dozens of patterns; beyond this many, the rest count as one.
_MAX_PATTERNS = 10_000


class Strategy:
    """By itself, breadth first."""

    def learn(self, entry: Entry, page: VisitedPage) -> list[LinkEvidence]:
        """Take in a fetched page, and say what it tells of each of `page.links`."""
        return [LinkEvidence(depth=entry.evidence.depth + 1)] * len(page.links)

    def rank(self, url: str) -> int:
        """Called once for each new address; the answer stays in its evidence."""
        return 0

    def priority(self, entry: Entry) -> float:
        """From 0 to 1, or PARKED."""
        return 1 / (1 + entry.evidence.depth)

    def state(self) -> object:
        """What a later run needs in order to go on."""
        return None


class BestFirst(Strategy):
    """A link is as good as the pages that hold it, by the topic as it was given."""

    def __init__(self, graph: Graph) -> None:
        self._scorer = Scorer(graph)

    def learn(self, entry: Entry, page: VisitedPage) -> list[LinkEvidence]:
        return [LinkEvidence(parents=1, parent_relevance=self._scorer.page(page.words))] * len(page.links)

    def priority(self, entry: Entry) -> float:
        return entry.evidence.parent_relevance / max(1, entry.evidence.parents)


class PatternTally(msgspec.Struct, array_like=True):
    found: int = 0
    fetched: int = 0
    content_pages: int = 0


class PatternSampler(Strategy):
    """A sample for induction: URL patterns take turns, and those that give content pages get more."""

    def __init__(self, tallies: dict[str, PatternTally] | None = None) -> None:
        self._tallies = tallies or {}

    def learn(self, entry: Entry, page: VisitedPage) -> list[LinkEvidence]:
        tally = self._tally(entry.url)
        tally.fetched += 1
        tally.content_pages += not page.is_index
        return super().learn(entry, page)

    def rank(self, url: str) -> int:
        tally = self._tally(url)
        tally.found += 1
        return tally.found - 1

    def priority(self, entry: Entry) -> float:
        tally = self._tally(entry.url)
        # A pattern gets the benefit of the doubt, and one of index pages still gets a few turns.
        content_share = (tally.content_pages + 1) / (tally.fetched + 1)
        return content_share / (1 + entry.evidence.rank)

    def state(self) -> dict[str, PatternTally]:
        return self._tallies

    def _tally(self, url: str) -> PatternTally:
        pattern = url_pattern(url)
        has_room = pattern in self._tallies or len(self._tallies) < _MAX_PATTERNS
        return self._tallies.setdefault(pattern if has_room else "", PatternTally())
