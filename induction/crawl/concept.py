"""The `concept` strategy: best first by each link's forecast, on a graph that renews itself.

A forecast is a logistic model over what is known of a link, and every fetch corrects its weights.

    <p>Most <a href="/wiki/Yawl">yawls</a> carry a small sail.</p>        with the theme "sail boat"

Some features compare the link with the graph: here the anchor says nothing, but the context has "sail".
The others ask how links like it have turned out: those from the same visual block, with the same letters
in their anchor, or under /wiki/.
"""

import math
import zlib
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import msgspec

from induction.crawl.reading import Link, VisitedPage, bag_of, words
from induction.crawl.renewal import Visit, renewed
from induction.crawl.state import PARKED, Entry, LinkEvidence
from induction.crawl.strategies import Strategy
from induction.crawl.topic import ON_TOPIC, Graph, Scorer
from induction.crawl.urls import url_pattern

# Enough to tell a term of the topic from chance. A fixed number keeps the cost of a page the same however
# long the crawl runs.
REMEMBERED_PAGES = 200
# A trait is believed by half once this many pages have had it.
_DOUBT = 2

# One fetch moves a weight by at most this much, so it takes dozens to overturn one.
_LEARNING_RATE = 0.1
# Runs of this many letters let "chemist" speak for "chemistry".
_RUN_LETTERS = 4
_MAX_ADDRESS_WORDS = 12

# The most off-topic pages in a row that are crossed. A home page, a section and a listing are three.
MAX_DETOUR = 3
# The graph is renewed often while each page is news, and less often once the memory is full.
_RENEW_EARLY, _RENEW_LATE = 5, 20
_FORECAST_BANDS = 5
_LABEL_WORDS = 12


class _RelevanceByTrait:
    """How relevant the pages with each trait turned out to be."""

    def __init__(self) -> None:
        self._tallies: dict[Hashable, tuple[int, float]] = {}

    def add(self, traits: Iterable[Hashable], relevance: float) -> None:
        for trait in traits:
            count, total = self._tallies.get(trait, (0, 0))
            self._tallies[trait] = (count + 1, total + relevance)

    def lift(self, traits: Iterable[Hashable], mean: float) -> float:
        """How far above `mean` these traits point. They overlap, so four count as two."""
        lifts = []
        for count, total in filter(None, map(self._tallies.get, traits)):
            lifts.append((total - count * mean) / (count + _DOUBT))
        return sum(lifts) / math.sqrt(len(lifts)) if lifts else 0


class Features(NamedTuple):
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
STARTING_WEIGHTS = Features(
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

    def __init__(self, scorer: Scorer, visits: Iterable[Visit], weights: Features) -> None:
        self.weights = weights
        self._scorer = scorer
        self._texts = _RelevanceByTrait()
        self._histories = [_RelevanceByTrait() for _ in _traits("", LinkEvidence())]
        self._count, self._total = 0, 0.0
        for visit in visits:
            self.remember(visit)

    def forecast(self, url: str, link: LinkEvidence) -> float:
        """The relevance that the page is expected to have."""
        return self._probability(self.features(url, link))

    def correct(self, url: str, link: LinkEvidence, relevance: float) -> None:
        """One step of gradient descent, towards the relevance that the page turned out to have."""
        features = self.features(url, link)
        step = _LEARNING_RATE * (relevance - self._probability(features))
        pairs = zip(self.weights, features, strict=True)
        self.weights = Features(*(weight + step * value for weight, value in pairs))

    def remember(self, visit: Visit) -> None:
        self._count += 1
        self._total += visit.relevance
        self._texts.add(visit.words.content, visit.relevance)
        for history, traits in zip(self._histories, _traits(visit.url, visit.evidence), strict=True):
            history.add(traits, visit.relevance)
        self.credit_blocks(visit.later_blocks, visit.relevance)

    def credit_blocks(self, blocks: Iterable[int], relevance: float) -> None:
        self._histories[0].add(blocks, relevance)

    def features(self, url: str, link: LinkEvidence) -> Features:
        mean = self._total / (self._count + 1)
        address = _address_words(url)
        label = link.anchor or address
        alike = zip(self._histories, _traits(url, link), strict=True)
        return Features(
            1,
            self._scorer.label(label),
            self._scorer.label(address),
            link.context_relevance,
            link.block_relevance,
            link.parent_relevance / (link.parents + 0.5),
            self._scorer.forecast.in_label(label),
            link.is_common_noun,
            len(link.detour),
            link.in_navigation,
            self._texts.lift(label, mean),
            *(history.lift(traits, mean) for history, traits in alike),
        )

    def _probability(self, features: Features) -> float:
        # The logistic function, in the form that cannot overflow.
        return (1 + math.tanh(sum(map(mul, self.weights, features)) / 2)) / 2


def _traits(url: str, link: LinkEvidence) -> list[Sequence[Hashable]]:
    """The ways in which links can be alike, in the order of the `like_` features."""
    label = link.anchor or _address_words(url)
    ending = [word[-3:] for word in label[-1:]]
    return [link.blocks, _letter_runs(label), ending, [link.shape], link.context, _places(url)]


@lru_cache(maxsize=8192)
def _letter_runs(label: tuple[str, ...]) -> list[str]:
    runs = []
    for word in label:
        for start in range(max(1, len(word) - _RUN_LETTERS + 1)):
            runs.append(word[start : start + _RUN_LETTERS])
    return list(dict.fromkeys(runs))


@lru_cache(maxsize=8192)
def _places(url: str) -> list[str]:
    """The link's URL pattern, which names its host, and its folder."""
    return [url_pattern(url), url.partition("?")[0].rstrip("/").rpartition("/")[0]]


@lru_cache(maxsize=8192)
def _address_words(url: str) -> tuple[str, ...]:
    parts = urlsplit(url)
    return tuple(words(unquote(f"{parts.path} {parts.query}"))[-_MAX_ADDRESS_WORDS:])


class Band(msgspec.Struct):
    """The fetches whose forecast lay in one range."""

    pages: int = 0
    forecast: float = 0
    relevance: float = 0
    """Like `forecast`, a sum over the pages."""


class ConceptState(msgspec.Struct):
    graph: Graph
    visits: dict[str, Visit] = {}
    weights: Features = STARTING_WEIGHTS
    bands: list[Band] = msgspec.field(default_factory=lambda: [Band() for _ in range(_FORECAST_BANDS)])
    pages: int = 0


class ConceptGuided(Strategy):
    def __init__(self, learned: ConceptState, *, frozen: bool = False) -> None:
        self._learned = learned
        self._frozen = frozen
        self._rescore()

    def learn(self, entry: Entry, page: VisitedPage) -> list[LinkEvidence]:
        learned = self._learned
        visit = Visit(entry.url, page.words, entry.evidence, self._scorer.page(page.words))
        if not entry.is_seed:
            self._correct_forecast(visit)
        learned.visits[visit.url] = visit
        self._forecaster.remember(visit)
        learned.pages += 1
        period = _RENEW_EARLY if learned.pages < REMEMBERED_PAGES else _RENEW_LATE
        if learned.pages % period == 0:
            learned.visits = dict(list(learned.visits.items())[-REMEMBERED_PAGES:])
            if not self._frozen:
                learned.graph = renewed(learned.graph, list(learned.visits.values()))
            self._rescore()
        return self._link_evidence(visit, page, is_detour=visit.relevance < ON_TOPIC and not entry.is_seed)

    def priority(self, entry: Entry) -> float:
        forecast = self._forecaster.forecast(entry.url, entry.evidence)
        # A link that names the topic is worth a request wherever it was found.
        is_lost = len(entry.evidence.detour) > MAX_DETOUR and not self._scorer.label(entry.evidence.anchor)
        return PARKED if is_lost else forecast

    def state(self) -> ConceptState:
        return self._learned

    def _rescore(self) -> None:
        self._scorer = Scorer(self._learned.graph)
        visits = self._learned.visits.values()
        for visit in visits:
            visit.relevance = self._scorer.page(visit.words)
        self._forecaster = Forecaster(self._scorer, visits, self._learned.weights)

    def _correct_forecast(self, visit: Visit) -> None:
        forecast = self._forecaster.forecast(visit.url, visit.evidence)
        band = self._learned.bands[min(int(forecast * _FORECAST_BANDS), _FORECAST_BANDS - 1)]
        band.pages += 1
        band.forecast += forecast
        band.relevance += visit.relevance
        self._forecaster.correct(visit.url, visit.evidence, visit.relevance)
        self._learned.weights = self._forecaster.weights

    def _link_evidence(self, visit: Visit, page: VisitedPage, *, is_detour: bool) -> list[LinkEvidence]:
        title = tuple(visit.words.title)[:_LABEL_WORDS]
        detour = (*visit.evidence.detour[-MAX_DETOUR:], title) if is_detour else ()
        segments = {link.segment for link in page.links if not link.in_navigation}
        relevances = {segment: self._scorer.text(bag_of(page.segment_text(segment))) for segment in segments}
        found = []
        for link in page.links:
            anchor = tuple(words(link.anchor)[:_LABEL_WORDS])
            if link.in_navigation:
                found.append(LinkEvidence(anchor=anchor, detour=detour, in_navigation=True))
                continue
            block = zlib.crc32(f"{visit.url} {link.segment}".encode())
            self._credit_block(block, link)
            context = bag_of(link.context)
            found.append(
                LinkEvidence(
                    anchor=anchor,
                    shape="".join("A" if word[0].isupper() else "a" for word in link.anchor.split()[:3]),
                    is_common_noun=bool(context) and link.anchor[:1].islower(),
                    context=tuple(context),
                    context_relevance=self._scorer.text(context),
                    blocks=(block,),
                    block_relevance=relevances[link.segment],
                    parents=1,
                    parent_relevance=visit.relevance,
                    detour=detour,
                )
            )
        return found

    def _credit_block(self, block: int, link: Link) -> None:
        """A block that links to a page already judged has shown what its links are worth."""
        if known := self._learned.visits.get(link.url):
            known.later_blocks.append(block)
            self._forecaster.credit_blocks([block], known.relevance)
