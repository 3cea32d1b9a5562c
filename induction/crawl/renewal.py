"""The graph renews itself from the remembered pages.

A term's pull is its correlation with relevance over those pages. The graph grows deeper by the terms that
pull hardest, and wider by terms that are listed beside a concept. Terms that push away become exclusive,
and the titles of off-topic pages that led back to the topic become forecast nodes. What is not found
again fades.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, pstdev

from msgspec.structs import replace

from induction.crawl.graph import ON_TOPIC, Concept, Graph, Judge
from induction.crawl.memory import Visit
from induction.crawl.words import mentions, parts_of

# The most terms that one renewal finds: more add noise, and nobody could read the graph.
_MAX_DEEPER, _MAX_WIDER, _MAX_EXCLUSIVE, _MAX_FORECAST = 30, 10, 10, 10
_MAX_LAYER = 3
# A term that is on fewer pages, or pulls by fewer standard errors, may do so by chance.
_MIN_PAGES = 3
_MIN_STANDARD_ERRORS = 2
# A weaker correlation is true of half the language.
_MIN_PULL = 0.25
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


def renewed(graph: Graph, visits: Sequence[Visit]) -> Graph:
    given = graph.given()
    taken = {" ".join(parts_of(node.term)) for node in given.nodes()}
    pulls = {term: pull for term, pull in _pulls(visits, Judge(given)).items() if term not in taken}
    deeper = _deeper(given.concepts, pulls, visits)
    wider = [node for node in _wider([*given.concepts, *deeper], visits) if node.term not in taken][
        :_MAX_WIDER
    ]
    concepts = _merged(graph.concepts, [*deeper, *wider])
    taken |= {concept.term for concept in concepts}
    forecast = _merged(graph.forecast, [node for node in _leads(concepts, visits) if node.term not in taken])
    taken |= {node.term for node in forecast}
    pushes = {term: -pull for term, pull in pulls.items() if term not in taken}
    exclusive = [
        Concept(term, 1, round(_EXCLUSIVE_WEIGHT * pushes[term], 2), origin="learned")
        for term in _strongest(pushes, _MAX_EXCLUSIVE)
    ]
    return _without_loose_links(Graph(concepts, _merged(graph.exclusive, exclusive), forecast))


def _pulls(visits: Sequence[Visit], theme: Judge) -> dict[str, float]:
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
    # A term that is on every page tells none from another, unless they are all on topic.
    everywhere = len(visits) if min(measures) < ON_TOPIC / 2 else None
    pulls = {
        term: excess[term] / spread / math.sqrt(having * (count - having))
        for term, having in pages.items()
        if having >= _MIN_PAGES and having != everywhere and len(term) > 1
    }
    return {
        term: pull for term, pull in pulls.items() if abs(pull) * math.sqrt(count) >= _MIN_STANDARD_ERRORS
    }


def _deeper(given: Sequence[Concept], pulls: Mapping[str, float], visits: Sequence[Visit]) -> list[Concept]:
    """Each term hangs from the stronger concept whose pages are most like its own."""
    pages_of = {concept: _pages_with(concept.term, visits) for concept in given}
    found = []
    for term in _strongest(pulls, _MAX_DEEPER):
        pages = _pages_with(term, visits)
        likeness = {
            concept: len(pages & other) / max(1, len(pages | other)) * _LAYER_HANDICAP**concept.layer
            for concept, other in pages_of.items()
        }
        parent = max(likeness, key=likeness.__getitem__)
        layer = min(parent.layer + 1, _MAX_LAYER)
        found.append(Concept(term, layer, round(pulls[term], 2), (parent.term,), "deeper"))
        pages_of[found[-1]] = pages
    return found


def _wider(concepts: Sequence[Concept], visits: Sequence[Visit]) -> Iterator[Concept]:
    """A sibling stands beside a concept in a list on an on-topic page, and joins its layer."""
    known = {" ".join(parts_of(concept.term)): concept for concept in concepts}
    pages: Counter[str] = Counter()
    beside: dict[str, Concept] = {}
    for visit in visits:
        pairs = visit.words.neighbours if visit.relevance >= ON_TOPIC else []
        both_ways = (ordered for pair in pairs for ordered in (pair, pair[::-1]))
        here = {item: known[other] for item, other in both_ways if other in known and item not in known}
        pages.update(here.keys())
        beside = here | beside
    mean = fmean(visit.relevance for visit in visits)
    for item, _ in pages.most_common(_SIBLINGS_WEIGHED):
        relevances = [visits[index].relevance for index in _pages_with(item, visits)]
        if len(relevances) >= _MIN_PAGES and fmean(relevances) > mean + _MIN_SIBLING_LIFT:
            yield Concept(item, max(1, beside[item].layer), _MIN_PULL, (beside[item].term,), "wider")


def _leads(concepts: Sequence[Concept], visits: Sequence[Visit]) -> Iterator[Concept]:
    """Title words of off-topic pages, weighed by how often the pages beyond them were on topic."""
    beyond: defaultdict[str, list[Visit]] = defaultdict(list)
    for visit in visits:
        for term in dict.fromkeys(term for title in visit.evidence.detour for term in title if len(term) > 1):
            beyond[term].append(visit)
    yields = {
        term: sum(visit.relevance >= ON_TOPIC for visit in found) / (len(found) + 1)
        for term, found in beyond.items()
    }
    for term in _strongest(yields, _MAX_FORECAST):
        goal = max(
            concepts, key=lambda concept: concept.strength * len(_pages_with(concept.term, beyond[term]))
        )
        yield Concept(term, 1, round(yields[term], 2), (goal.term,), "learned")


def _strongest(pulls: Mapping[str, float], limit: int) -> list[str]:
    strong = [term for term, pull in pulls.items() if pull >= _MIN_PULL]
    return sorted(strong, key=lambda term: -pulls[term])[:limit]


def _pages_with(term: str, visits: Sequence[Visit]) -> set[int]:
    return {index for index, visit in enumerate(visits) if mentions(visit.words.content, term)}


def _merged(old: Sequence[Concept], found: Sequence[Concept]) -> tuple[Concept, ...]:
    """What the user gave, what was just found, and the rest a little fainter."""
    fresh = {concept.term for concept in found}
    given = [concept for concept in old if concept.origin == "given"]
    missed = [concept for concept in old if concept.origin != "given" and concept.term not in fresh]
    faded = [replace(concept, weight=round(concept.weight * _FADE, 2)) for concept in missed]
    return (*given, *found, *(concept for concept in faded if concept.weight > _MIN_WEIGHT))


def _without_loose_links(graph: Graph) -> Graph:
    terms = {concept.term for concept in graph.concepts}

    def tied(node: Concept) -> Concept:
        links = tuple(link for link in node.links if link in terms)
        return node if node.origin == "given" else replace(node, links=links)

    return replace(
        graph, concepts=tuple(map(tied, graph.concepts)), forecast=tuple(map(tied, graph.forecast))
    )
