"""The forecast of a link: a logistic model over its evidence, corrected by every fetch.

Some signals compare the link with the graph. The others ask how links like it have turned out.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from induction.crawl.evidence import LinkEvidence
from induction.crawl.graph import Judge
from induction.crawl.memory import Visit, Yields
from induction.crawl.urls import url_pattern
from induction.crawl.words import words

# One fetch moves a weight by at most this much, so it takes dozens to overturn one.
_LEARNING_RATE = 0.1
# Pieces of this many letters let "chemist" speak for "chemistry".
_PIECE = 4
_MAX_ADDRESS_WORDS = 12


class Signals(NamedTuple):
    """A value for each thing that bears on a forecast, or the weight of each."""

    bias: float
    anchor: float
    address: float
    context: float
    block: float
    parents: float
    forecast_nodes: float
    common_noun: float
    detour: float
    navigation: float
    anchor_in_texts: float
    like_blocks: float
    like_pieces: float
    like_ending: float
    like_shape: float
    like_context: float
    like_place: float


# Fitted by logistic regression on crawls of an encyclopedia, and rounded. It has no navigation and one
# URL pattern, so those two weights are set by judgement.
STARTING_WEIGHTS = Signals(
    bias=-3.4,
    anchor=1.6,
    address=2.0,
    context=1.0,
    block=0.3,
    parents=3.5,
    forecast_nodes=0.5,
    common_noun=0.5,
    detour=-0.6,
    navigation=-2.0,
    anchor_in_texts=3.5,
    like_blocks=3.0,
    like_pieces=3.5,
    like_ending=5.0,
    like_shape=3.5,
    like_context=2.2,
    like_place=3.0,
)


class Forecaster:
    """Good for one state of the graph; `weights` carry over to the next."""

    def __init__(self, judge: Judge, visits: Iterable[Visit], weights: Signals) -> None:
        self.weights = weights
        self._judge = judge
        self._texts = Yields()
        self._likenesses = [Yields() for _ in _traits("", LinkEvidence())]
        self._count, self._total = 0, 0.0
        for visit in visits:
            self.remember(visit)

    def forecast(self, url: str, link: LinkEvidence) -> float:
        """The relevance that the page is expected to have."""
        return self._chance(self.signals(url, link))

    def correct(self, url: str, link: LinkEvidence, relevance: float) -> None:
        signals = self.signals(url, link)
        step = _LEARNING_RATE * (relevance - self._chance(signals))
        self.weights = Signals(*(w + step * signal for w, signal in zip(self.weights, signals, strict=True)))

    def remember(self, visit: Visit) -> None:
        self._count += 1
        self._total += visit.relevance
        self._texts.add(visit.words.content, visit.relevance)
        for yields, traits in zip(self._likenesses, _traits(visit.url, visit.evidence), strict=True):
            yields.add(traits, visit.relevance)
        self.credit_blocks(visit.later_blocks, visit.relevance)

    def credit_blocks(self, blocks: Iterable[int], relevance: float) -> None:
        self._likenesses[0].add(blocks, relevance)

    def signals(self, url: str, link: LinkEvidence) -> Signals:
        mean = self._total / (self._count + 1)
        address = _address_words(url)
        label = link.anchor or address
        alike = zip(self._likenesses, _traits(url, link), strict=True)
        return Signals(
            1,
            self._judge.label(label),
            self._judge.label(address),
            link.context_relevance,
            link.block_relevance,
            link.parent_relevance / (link.parents + 0.5),
            self._judge.forecast.in_label(label),
            link.is_common_noun,
            len(link.detour),
            link.in_navigation,
            self._texts.lift(label, mean),
            *(yields.lift(traits, mean) for yields, traits in alike),
        )

    def _chance(self, signals: Signals) -> float:
        # The logistic function, in the form that cannot overflow.
        return (1 + math.tanh(sum(map(mul, self.weights, signals)) / 2)) / 2


def _traits(url: str, link: LinkEvidence) -> list[Sequence[Hashable]]:
    """The ways in which links can be alike, in the order of the `like_` signals."""
    label = link.anchor or _address_words(url)
    ending = [word[-3:] for word in label[-1:]]
    return [link.blocks, _pieces(label), ending, [link.shape], link.context, _places(url)]


@lru_cache(maxsize=8192)
def _pieces(label: tuple[str, ...]) -> list[str]:
    pieces = (
        word[start : start + _PIECE] for word in label for start in range(max(1, len(word) - _PIECE + 1))
    )
    return list(dict.fromkeys(pieces))


@lru_cache(maxsize=8192)
def _places(url: str) -> list[str]:
    """The link's URL pattern, which names its host, and its folder."""
    return [url_pattern(url), url.partition("?")[0].rstrip("/").rpartition("/")[0]]


@lru_cache(maxsize=8192)
def _address_words(url: str) -> tuple[str, ...]:
    parts = urlsplit(url)
    return tuple(words(unquote(f"{parts.path} {parts.query}"))[-_MAX_ADDRESS_WORDS:])
