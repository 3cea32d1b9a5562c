"""A topic as the user gives it, in words or as a file, and the file that a crawl leaves."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from induction import yamlfile
from induction.crawl.graph import Concept, Graph
from induction.crawl.words import parts_of
from induction.errors import InductionError
from induction.page.tokens import squeeze
from induction.wrapper.base import Stored

# Each renewal compares every learned term with every given one.
MAX_TERMS = 1000

_COMMAS = re.compile("[,;，、；]")
_HEADER = """\
# A crawl's concept graph. Copy it, edit it, and give the copy to `induction crawl --topic-file`.
# Only terms whose origin is `given` stay as they are; the others can change and fade.
"""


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
    excluded = {parts_of(node.term) for node in exclusive if node.origin == "given"}
    concepts = _distinct(node for node in [*theme, *_parts(theme)] if parts_of(node.term) not in excluded)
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
    return [Concept(squeeze(item)) if isinstance(item, str) else item for item in written or () if item]


def _parts(theme: Iterable[Concept]) -> Iterable[Concept]:
    """The words of each phrase, a layer further out, so that a page with part of it earns something."""
    for phrase in theme:
        parts = parts_of(phrase.term)
        if len(parts) > 1 and phrase.origin == "given":
            yield from (Concept(part, phrase.layer + 1, phrase.weight, (phrase.term,)) for part in parts)


def _distinct(nodes: Iterable[Concept]) -> tuple[Concept, ...]:
    first: dict[tuple[str, ...], Concept] = {}
    for node in nodes:
        if parts := parts_of(node.term):
            first.setdefault(parts, node)
    return tuple(first.values())
