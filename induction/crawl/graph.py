"""The concept graph: a theme, the terms around it in layers, and a page's relevance to them."""

import math
from collections.abc import Collection, Iterable
from typing import Annotated, Literal

from msgspec import Meta

from induction.crawl.reading import PageWords
from induction.crawl.words import Bag, mentions, parts_of
from induction.wrapper.base import Stored

# Each layer counts for this share of the one before it.
LAYER_DECAY = 0.4
# A page this relevant is on topic.
ON_TOPIC = 0.5
# The main content says most; the other fields are short, and repeat one another.
_TITLE, _HEADINGS, _DESCRIPTION, _CONTENT = 0.45, 0.1, 0.3, 1.0
# A term earns half its weight with this many mentions in a text of ordinary length, in words.
_HALF_MENTIONS = 1.5
_ORDINARY_LENGTH = 300
# A page is on topic with this much support for a theme of one word: two mentions, or one and the title.
_ENOUGH = 0.55
# One exclusive term in the title and the text cancels about four fifths of a page's support.
_EXCLUSION = 2
# Twice enough support gives a relevance of 0.89, and half 0.11: most pages are clearly on topic or off.
_STEEPNESS = 3


class Concept(Stored, frozen=True, omit_defaults=False):
    term: str
    layer: Annotated[int, Meta(ge=0, le=100)] = 0
    """Its distance from the theme."""
    weight: Annotated[float, Meta(ge=0, le=100)] = 1.0
    links: tuple[str, ...] = ()
    """The concepts that it hangs from."""
    origin: Literal["given", "deeper", "wider", "learned"] = "given"
    """Only what the crawl found by itself can change or fade."""

    @property
    def strength(self) -> float:
        return self.weight * LAYER_DECAY**self.layer


class Graph(Stored, frozen=True):
    concepts: tuple[Concept, ...]
    exclusive: tuple[Concept, ...] = ()
    """Terms of another subject: they count against a page."""
    forecast: tuple[Concept, ...] = ()
    """Terms that are not on topic but lead to it: they count for a link, never for a page."""

    def nodes(self) -> tuple[Concept, ...]:
        return (*self.concepts, *self.exclusive, *self.forecast)

    def given(self) -> "Graph":
        """The graph less all that crawls have learned."""
        parts = (self.concepts, self.exclusive, self.forecast)
        return Graph(*(tuple(node for node in nodes if node.origin == "given") for nodes in parts))


class Matcher:
    """A weighted sum of terms, at a cost that follows the text and not the number of terms."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self._by_word: dict[str, list[tuple[str, float]]] = {}
        for concept in concepts:
            for word in parts_of(concept.term)[:1]:
                self._by_word.setdefault(word, []).append((concept.term, concept.strength))

    def in_label(self, words: Collection[str]) -> float:
        """For a title or an anchor, where one mention says it all."""
        if self._by_word.keys().isdisjoint(words):
            return 0
        return sum(strength for _, strength in self._found(dict.fromkeys(words, 1)))

    def in_text(self, bag: Bag) -> float:
        half = _HALF_MENTIONS * max(0.5, math.sqrt(sum(bag.values()) / _ORDINARY_LENGTH))
        return sum(strength * count / (count + half) for count, strength in self._found(bag))

    def in_page(self, page: PageWords) -> float:
        return (
            _TITLE * self.in_label(page.title)
            + _HEADINGS * self.in_label(page.headings)
            + _DESCRIPTION * self.in_label(page.description)
            + _CONTENT * self.in_text(page.content)
        )

    def _found(self, bag: Bag) -> list[tuple[int, float]]:
        candidates = (
            pair for word in filter(self._by_word.__contains__, bag) for pair in self._by_word[word]
        )
        return [(count, strength) for term, strength in candidates if (count := mentions(bag, term))]


class Judge:
    """Relevance to one graph, from 0 to 1."""

    def __init__(self, graph: Graph) -> None:
        self.concepts = Matcher(graph.concepts)
        self.exclusive = Matcher(graph.exclusive)
        self.forecast = Matcher(graph.forecast)
        # No page uses every term, so what is asked of one grows slower than the graph.
        self._enough = _ENOUGH * math.sqrt(sum(concept.strength for concept in graph.concepts)) or 1

    def page(self, page: PageWords) -> float:
        return self._squash(self.concepts.in_page(page), self.exclusive.in_page(page))

    def text(self, bag: Bag) -> float:
        return self._squash(self.concepts.in_text(bag), self.exclusive.in_text(bag))

    def label(self, words: Collection[str]) -> float:
        return self._squash(self.concepts.in_label(words), self.exclusive.in_label(words))

    def _squash(self, support: float, against: float) -> float:
        ratio = (support / self._enough * math.exp(-_EXCLUSION * against)) ** _STEEPNESS
        return ratio / (1 + ratio)
