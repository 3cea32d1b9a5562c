"""The last pages of a crawl, from which the graph and the forecasts learn.

Holding a fixed number keeps the cost of a page the same however long the crawl runs.
"""

import math
from collections.abc import Hashable, Iterable

import msgspec

from induction.crawl.evidence import LinkEvidence
from induction.crawl.reading import PageWords

# Enough to tell a term of the topic from chance, and few enough to go through again and again.
REMEMBERED_PAGES = 200
# A trait is believed by half once this many pages have had it.
_DOUBT = 2


class Visit(msgspec.Struct):
    url: str
    words: PageWords
    evidence: LinkEvidence
    """What was known before the fetch."""
    relevance: float
    """By the graph as it is now."""
    later_blocks: list[int] = []
    """Blocks that were found to link here after the fetch."""


class Yields:
    """How relevant the pages with each trait turned out to be."""

    def __init__(self) -> None:
        self._tallies: dict[Hashable, tuple[int, float]] = {}

    def add(self, traits: Iterable[Hashable], relevance: float) -> None:
        for trait in traits:
            count, total = self._tallies.get(trait, (0, 0))
            self._tallies[trait] = (count + 1, total + relevance)

    def lift(self, traits: Iterable[Hashable], mean: float) -> float:
        """How far above `mean` these traits point. They overlap, so four count as two."""
        tallies = filter(None, map(self._tallies.get, traits))
        lifts = [(total - count * mean) / (count + _DOUBT) for count, total in tallies]
        return sum(lifts) / math.sqrt(len(lifts)) if lifts else 0
