"""The concept strategy: best first by forecast, on a graph that renews itself."""

import zlib

import msgspec

from induction.crawl.evidence import LinkEvidence
from induction.crawl.forecast import STARTING_WEIGHTS, Forecaster, Signals
from induction.crawl.frontier import PARKED, Entry
from induction.crawl.graph import ON_TOPIC, Graph, Judge
from induction.crawl.memory import REMEMBERED_PAGES, Visit
from induction.crawl.reading import Link, VisitedPage
from induction.crawl.renewal import renewed
from induction.crawl.strategies import Strategy
from induction.crawl.words import bag_of, words

# The most off-topic pages in a row that are crossed. A home page, a section and a listing are three.
MAX_DETOUR = 3
# The graph is renewed often while each page is news, and less often once the memory is full.
_RENEW_EARLY, _RENEW_LATE = 5, 20
_FORECAST_BANDS = 5
_LABEL_WORDS = 12


class Band(msgspec.Struct):
    """The fetches whose forecast lay in one range."""

    pages: int = 0
    forecast: float = 0
    relevance: float = 0
    """Like `forecast`, a sum over the pages."""


class ConceptState(msgspec.Struct):
    graph: Graph
    visits: dict[str, Visit] = {}
    weights: Signals = STARTING_WEIGHTS
    bands: list[Band] = msgspec.field(default_factory=lambda: [Band() for _ in range(_FORECAST_BANDS)])
    pages: int = 0


class ConceptGuided(Strategy):
    def __init__(self, learned: ConceptState, *, frozen: bool = False) -> None:
        self._learned = learned
        self._frozen = frozen
        self._rejudge()

    def learn(self, entry: Entry, page: VisitedPage) -> list[LinkEvidence]:
        learned = self._learned
        visit = Visit(entry.url, page.words, entry.evidence, self._judge.page(page.words))
        if not entry.is_seed:
            self._correct_forecast(visit)
        learned.visits[visit.url] = visit
        self._forecaster.remember(visit)
        learned.pages += 1
        if learned.pages % (_RENEW_EARLY if learned.pages < REMEMBERED_PAGES else _RENEW_LATE) == 0:
            learned.visits = dict(list(learned.visits.items())[-REMEMBERED_PAGES:])
            if not self._frozen:
                learned.graph = renewed(learned.graph, list(learned.visits.values()))
            self._rejudge()
        return self._sightings(visit, page, is_detour=visit.relevance < ON_TOPIC and not entry.is_seed)

    def priority(self, entry: Entry) -> float:
        forecast = self._forecaster.forecast(entry.url, entry.evidence)
        # A link that names the topic is worth a request wherever it was found.
        is_lost = len(entry.evidence.detour) > MAX_DETOUR and not self._judge.label(entry.evidence.anchor)
        return PARKED if is_lost else forecast

    def state(self) -> ConceptState:
        return self._learned

    def _rejudge(self) -> None:
        self._judge = Judge(self._learned.graph)
        visits = self._learned.visits.values()
        for visit in visits:
            visit.relevance = self._judge.page(visit.words)
        self._forecaster = Forecaster(self._judge, visits, self._learned.weights)

    def _correct_forecast(self, visit: Visit) -> None:
        forecast = self._forecaster.forecast(visit.url, visit.evidence)
        band = self._learned.bands[min(int(forecast * _FORECAST_BANDS), _FORECAST_BANDS - 1)]
        band.pages += 1
        band.forecast += forecast
        band.relevance += visit.relevance
        self._forecaster.correct(visit.url, visit.evidence, visit.relevance)
        self._learned.weights = self._forecaster.weights

    def _sightings(self, visit: Visit, page: VisitedPage, *, is_detour: bool) -> list[LinkEvidence]:
        title = tuple(visit.words.title)[:_LABEL_WORDS]
        detour = (*visit.evidence.detour[-MAX_DETOUR:], title) if is_detour else ()
        segments = {link.segment for link in page.links if not link.in_navigation}
        relevances = {segment: self._judge.text(bag_of(page.segment_text(segment))) for segment in segments}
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
                    context_relevance=self._judge.text(context),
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
