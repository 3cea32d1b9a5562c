"""A crawl's topic as a concept graph: reading it, writing it, and scoring a page's relevance to it.

    layer 0     sail        boat            the theme, as the user gave it
    layer 1     mast        keel            each counts for 0.4 of its weight
    exclusive   toy                         counts against a page
    forecast    regatta                     counts for a link, never for a page

A page's support is a weighted sum of the terms in its title, headings, description and main content.
Exclusive terms lower it, and an S-shaped curve turns it into a relevance from 0 to 1.
"""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from induction import yamlfile
from induction.crawl.reading import Bag, PageWords, mentions, parts_of
from induction.errors import InductionError
from induction.page.tokens import squeeze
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

# Each renewal compares every learned term with every given one.
MAX_TERMS = 1000

_COMMAS = re.compile("[,;，、；]")
_HEADER = """\
# A crawl's concept graph. Copy it, edit it, and give the copy to `induction crawl --topic-file`.
# Only terms whose origin is `given` stay as they are; the others can change and fade.
"""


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
        return Graph(_given(self.concepts), _given(self.exclusive), _given(self.forecast))


class TermMatcher:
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

    def _found(self, bag: Bag) -> Iterator[tuple[int, float]]:
        """The mentions and the strength of each term that the bag holds."""
        for word in filter(self._by_word.__contains__, bag):
            for term, strength in self._by_word[word]:
                if count := mentions(bag, term):
                    yield count, strength


class Scorer:
    """Relevance to one graph, from 0 to 1."""

    def __init__(self, graph: Graph) -> None:
        self.concepts = TermMatcher(graph.concepts)
        self.exclusive = TermMatcher(graph.exclusive)
        self.forecast = TermMatcher(graph.forecast)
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


class _TopicFile(Stored, frozen=True, omit_defaults=False):
    """In a list, a term by itself will do for a node; for a list, words as on the command line."""

    format: Literal[1] = 1
    concepts: tuple[Concept | str | None, ...] | str | None = None
    exclusive: tuple[Concept | str | None, ...] | str | None = None
    forecast: tuple[Concept | str | None, ...] | str | None = None


def read_topic(words: str = "", path: Path | None = None, exclude: str = "") -> Graph:
    """The graph that a crawl starts from: the file's, if there is one, and the words."""
    written = yamlfile.read_model(path, _TopicFile) if path else _TopicFile()
    exclusive = _distinct([*_nodes(exclude), *_nodes(written.exclusive)])
    theme = [*_nodes(words), *_nodes(written.concepts)]
    theme += list(_words_of_phrases(theme))
    # A word that the user excludes is no concept, and a concept outranks an exclusion that was learned.
    excluded = {parts_of(node.term) for node in _given(exclusive)}
    concepts = _distinct(node for node in theme if parts_of(node.term) not in excluded)
    wanted = {parts_of(node.term) for node in concepts}
    exclusive = tuple(node for node in exclusive if parts_of(node.term) not in wanted)
    graph = Graph(concepts, exclusive, _distinct(_nodes(written.forecast)))
    place = path or "--topic"
    if not any(concept.weight for concept in graph.given().concepts):
        example = "`concepts: [bird, nest]`" if path else "'bird nest'"
        raise InductionError(f"{place}: the topic has no word of your own. Give some, such as {example}.")
    if len(graph.nodes()) > MAX_TERMS:
        raise InductionError(f"{place}: more terms than the limit of {MAX_TERMS:,}. Keep the telling ones.")
    return graph


def dump_topic(graph: Graph) -> str:
    return _HEADER + yamlfile.dump(_TopicFile(1, graph.concepts, graph.exclusive, graph.forecast))


def _nodes(written: Iterable[Concept | str | None] | str | None) -> list[Concept]:
    """Commas, if there are any, set phrases apart; otherwise each word is a term."""
    if isinstance(written, str):
        written = _COMMAS.split(written) if _COMMAS.search(written) else written.split()
    nodes = []
    for item in filter(None, written or ()):
        nodes.append(Concept(squeeze(item)) if isinstance(item, str) else item)
    return nodes


def _given(nodes: Iterable[Concept]) -> tuple[Concept, ...]:
    return tuple(node for node in nodes if node.origin == "given")


def _words_of_phrases(theme: Iterable[Concept]) -> Iterator[Concept]:
    """The words of each phrase, a layer further out, so that a page with part of it earns something."""
    for phrase in _given(theme):
        parts = parts_of(phrase.term)
        if len(parts) > 1:
            for part in parts:
                yield Concept(part, phrase.layer + 1, phrase.weight, (phrase.term,))


def _distinct(nodes: Iterable[Concept]) -> tuple[Concept, ...]:
    first: dict[tuple[str, ...], Concept] = {}
    for node in nodes:
        if parts := parts_of(node.term):
            first.setdefault(parts, node)
    return tuple(first.values())
