"""The concept graph renews itself from the last pages of the crawl.

Each term is correlated with relevance over those pages. With the theme "boat":

    on topic     "A boat with a keel..."           keel correlates, so the graph grows deeper by it
    on topic     "Yawls, boats and canoes..."      canoe is listed beside a concept: the graph grows wider
    off topic    "The oven bakes..."               oven correlates inversely, and becomes exclusive
    off topic    "Regattas", linking to boats      regatta led back to the topic: a forecast node

A learned term that is not found again fades.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from statistics import fmean, pstdev

import msgspec
from msgspec.structs import replace

from induction.crawl.reading import PageWords, mentions, parts_of
from induction.crawl.state import LinkEvidence
from induction.crawl.topic import ON_TOPIC, Concept, Graph, Scorer

# The most terms that one renewal finds: more add noise, and nobody could read the graph.
_MAX_DEEPER, _MAX_WIDER, _MAX_EXCLUSIVE, _MAX_FORECAST = 30, 10, 10, 10
_MAX_LAYER = 3
# A term that is on fewer pages, or correlates by fewer standard errors, may do so by chance.
_MIN_PAGES = 3
_MIN_STANDARD_ERRORS = 2
# A weaker correlation is true of half the language.
_MIN_CORRELATION = 0.25
# A crawl that goes well sees few off-topic pages. Counting some empty ones lets the topic's words show.
_EMPTY_PAGES = 5
# A term hangs from a learned concept only if their pages are clearly more alike than its and the theme's.
_LAYER_HANDICAP = 0.7
# A learned exclusive term is a hint, where the user's is a verdict.
_EXCLUSIVE_WEIGHT = 0.2
# A sibling's pages must be this much more relevant than the rest.
_MIN_SIBLING_LIFT = 0.1
_SIBLINGS_WEIGHED = 50
# A term that is not found again keeps this share of its weight, and is gone after about three renewals.
_FADE = 0.5
_MIN_WEIGHT = 0.05


class Visit(msgspec.Struct):
    """One of the last pages of a crawl, from which the graph and the forecasts learn."""

    url: str
    words: PageWords
    evidence: LinkEvidence
    """What was known before the fetch."""
    relevance: float
    """By the graph as it is now."""
    later_blocks: list[int] = []
    """Blocks that were found to link here after the fetch."""


def renewed(graph: Graph, visits: Sequence[Visit]) -> Graph:
    given = graph.given()
    # A term has one place in the graph, so each step leaves out those that are taken.
    taken = {_spelling(node) for node in given.nodes()}
    correlations = _correlations(visits, Scorer(given), taken)

    deeper = _deeper(given.concepts, correlations, visits)
    wider = [node for node in _wider([*given.concepts, *deeper], visits) if node.term not in taken]
    concepts = _merged(graph.concepts, deeper + wider[:_MAX_WIDER])
    taken.update(concept.term for concept in concepts)

    leads = [node for node in _forecast_nodes(concepts, visits) if node.term not in taken]
    forecast = _merged(graph.forecast, leads)
    taken.update(node.term for node in forecast)

    inverse = {term: -correlation for term, correlation in correlations.items() if term not in taken}
    exclusive = []
    for term in _strongest(inverse, _MAX_EXCLUSIVE):
        exclusive.append(Concept(term, 1, round(_EXCLUSIVE_WEIGHT * inverse[term], 2), origin="learned"))
    return Graph(
        _linked_within(concepts, concepts),
        _merged(graph.exclusive, exclusive),
        _linked_within(forecast, concepts),
    )


def _correlations(visits: Sequence[Visit], theme: Scorer, taken: set[str]) -> dict[str, float]:
    """Pearson's correlation of each term's presence with relevance, where it is more than chance."""
    # Half of the measure is the theme alone, so that learned terms cannot carry the graph away from it.
    measures = [(theme.page(visit.words) + visit.relevance) / 2 for visit in visits]
    padded = measures + [0.0] * _EMPTY_PAGES
    count, mean, spread = len(padded), fmean(padded), pstdev(padded) or 1
    pages: Counter[str] = Counter()
    excess: defaultdict[str, float] = defaultdict(float)
    for visit, measure in zip(visits, measures, strict=True):
        pages.update(visit.words.content.keys())
        for term in visit.words.content:
            excess[term] += measure - mean
    has_off_topic = min(measures) < ON_TOPIC / 2
    correlations = {}
    for term, having in pages.items():
        if having < _MIN_PAGES or len(term) < 2 or term in taken:
            continue
        # A term that is on every page tells none from another, unless they are all on topic.
        if having == len(visits) and has_off_topic:
            continue
        correlation = excess[term] / spread / math.sqrt(having * (count - having))
        if abs(correlation) * math.sqrt(count) >= _MIN_STANDARD_ERRORS:
            correlations[term] = correlation
    return correlations


def _deeper(
    given: Sequence[Concept], correlations: Mapping[str, float], visits: Sequence[Visit]
) -> list[Concept]:
    """Each term hangs from the stronger concept whose pages are most like its own."""
    pages_of = {concept: _pages_with(concept.term, visits) for concept in given}
    found = []
    for term in _strongest(correlations, _MAX_DEEPER):
        pages = _pages_with(term, visits)
        likeness = {}
        for concept, other in pages_of.items():
            overlap = len(pages & other) / max(1, len(pages | other))
            likeness[concept] = overlap * _LAYER_HANDICAP**concept.layer
        parent = max(likeness, key=likeness.__getitem__)
        layer = min(parent.layer + 1, _MAX_LAYER)
        concept = Concept(term, layer, round(correlations[term], 2), (parent.term,), "deeper")
        found.append(concept)
        pages_of[concept] = pages
    return found


def _wider(concepts: Sequence[Concept], visits: Sequence[Visit]) -> Iterator[Concept]:
    """A sibling stands beside a concept in a list on an on-topic page, and joins its layer."""
    known = {_spelling(concept): concept for concept in concepts}
    pages: Counter[str] = Counter()
    beside: dict[str, Concept] = {}
    for visit in visits:
        if visit.relevance < ON_TOPIC:
            continue
        here = {}
        for left, right in visit.words.neighbours:
            if right in known and left not in known:
                here[left] = known[right]
            elif left in known and right not in known:
                here[right] = known[left]
        pages.update(here.keys())
        beside = here | beside
    mean = fmean(visit.relevance for visit in visits)
    for item, _ in pages.most_common(_SIBLINGS_WEIGHED):
        relevances = [visits[index].relevance for index in _pages_with(item, visits)]
        if len(relevances) >= _MIN_PAGES and fmean(relevances) > mean + _MIN_SIBLING_LIFT:
            yield Concept(item, max(1, beside[item].layer), _MIN_CORRELATION, (beside[item].term,), "wider")


def _forecast_nodes(concepts: Sequence[Concept], visits: Sequence[Visit]) -> Iterator[Concept]:
    """Title words of off-topic pages, weighed by how often the pages beyond them were on topic."""
    beyond: defaultdict[str, list[Visit]] = defaultdict(list)
    for visit in visits:
        for term in dict.fromkeys(chain.from_iterable(visit.evidence.detour)):
            if len(term) > 1:
                beyond[term].append(visit)
    shares = {}
    for term, found in beyond.items():
        shares[term] = sum(visit.relevance >= ON_TOPIC for visit in found) / (len(found) + 1)
    for term in _strongest(shares, _MAX_FORECAST):
        found = beyond[term]
        goal = max(concepts, key=lambda concept: concept.strength * len(_pages_with(concept.term, found)))
        yield Concept(term, 1, round(shares[term], 2), (goal.term,), "learned")


def _strongest(scores: Mapping[str, float], limit: int) -> list[str]:
    strong = [term for term, score in scores.items() if score >= _MIN_CORRELATION]
    return sorted(strong, key=lambda term: -scores[term])[:limit]


def _spelling(concept: Concept) -> str:
    """Its term as a page's words spell it: `Tall Ships` is `tall ship`."""
    return " ".join(parts_of(concept.term))


def _pages_with(term: str, visits: Sequence[Visit]) -> set[int]:
    return {index for index, visit in enumerate(visits) if mentions(visit.words.content, term)}


def _merged(old: Sequence[Concept], found: Sequence[Concept]) -> tuple[Concept, ...]:
    """What the user gave, what was just found, and the rest a little fainter."""
    fresh = {concept.term for concept in found}
    given, faded = [], []
    for concept in old:
        weight = round(concept.weight * _FADE, 2)
        if concept.origin == "given":
            given.append(concept)
        elif concept.term not in fresh and weight > _MIN_WEIGHT:
            faded.append(replace(concept, weight=weight))
    return (*given, *found, *faded)


def _linked_within(nodes: Sequence[Concept], concepts: Sequence[Concept]) -> tuple[Concept, ...]:
    """The nodes, less the learned ones' links to concepts that have faded away."""
    terms = {concept.term for concept in concepts}
    kept = []
    for node in nodes:
        if node.origin != "given":
            node = replace(node, links=tuple(link for link in node.links if link in terms))
        kept.append(node)
    return tuple(kept)
