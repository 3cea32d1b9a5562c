"""Choosing the marks by which `apply` knows a template's pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from urllib.parse import urlsplit

from induction.learn.content.queues import Evidence
from induction.learn.locate import locate, named_tests
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.metadata import meta_content
from induction.page.model import Document
from induction.page.tokens import tokens
from induction.wrapper.model import Template
from induction.wrapper.routing import route
from induction.wrapper.xpath import exists

# Enough that an optional part or two may go missing; each costs a search on every page.
_MARKS = 6
_CANDIDATES = 30
# Menus and footers, which every template of the site has, vary less than this.
_MIN_ENTROPY = 0.5
# Searches on this many pages of other templates show whether a mark tells them apart.
_MAX_STRANGERS = 12


def choose_marks(
    tree: SiteTree,
    entropy: Mapping[SiteNode, Entropy],
    evidence: Evidence,
    strangers: Sequence[Document],
) -> tuple[str, ...]:
    """Places near the content that all of the template's pages fill, and `strangers` lack for choice."""
    distance = _distance_from_content(tree, evidence)
    steady = [
        node
        for node in tree.nodes[1:]
        if len(node.elements) == len(tree.pages) and (_is_named(node) or not node.is_prose)
    ]
    steady.sort(
        key=lambda node: (
            entropy[node].content < _MIN_ENTROPY,
            not _is_named(node),
            distance[node],
            entropy[node].size / len(node.elements) // 50,
        )
    )
    strangers = strangers[:: max(1, len(strangers) // _MAX_STRANGERS)]
    marks = dict.fromkeys(_mark(tree, node) for node in steady[: _CANDIDATES if strangers else _MARKS + 2])
    ranked = sorted(marks, key=lambda mark: 2 * sum(exists(d.root, mark) for d in strangers) > len(strangers))
    return tuple(ranked[:_MARKS])


def _mark(tree: SiteTree, node: SiteNode) -> str:
    """With its parent, since a name such as `entry-title` is on a million other sites too."""
    if not _is_named(node):
        return locate(tree, node)
    parent = node.parent
    context = f"{named_tests(parent)[0]}/" if parent and named_tests(parent) else ""
    return f"//{context}{named_tests(node)[0]}"


def _is_named(node: SiteNode) -> bool:
    return bool(node.step.id or node.step.classes)


def _distance_from_content(tree: SiteTree, evidence: Evidence) -> dict[SiteNode, int]:
    """How many steps up from the heart of the content each node branches off."""
    total = evidence.total(tree.root)
    spine = [node for node in tree.nodes if 2 * evidence.total(node) > total] or [tree.root]
    distance = {node: steps for steps, node in enumerate(reversed(spine))}
    for node in tree.nodes:
        if node not in distance and node.parent:
            distance[node] = distance[node.parent]
    return distance


_MAJORITY = 0.5
# Every page of many sites declares this type, so it tells no two templates apart.
_VAGUE_TYPE = "website"


def template_names(
    groups: Sequence[Sequence[Document]], kinds: Sequence[str], previous: Sequence[Template]
) -> list[str]:
    """The name of the old template that most of a group fits, else what its pages say, else its kind."""
    inherited: list[str | None] = []
    for documents in groups:
        fits = [route(previous, document.root) for document in documents]
        name = _majority([fit.template.name for fit in fits if fit], len(documents))
        inherited.append(None if name in inherited else name)
    names: list[str] = []
    for documents, name in zip(groups, inherited, strict=True):
        if name is None:
            stem = _url_word(documents) or _declared_type(documents) or kinds[len(names)]
            numbered = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(n for n in numbered if n not in names and n not in inherited)
        names.append(name)
    return names


def _url_word(documents: Sequence[Document]) -> str | None:
    words = [word for document in documents for word in dict.fromkeys(_path_words(document.url or ""))]
    return _majority(words, max(2, len(documents)))


def _declared_type(documents: Sequence[Document]) -> str | None:
    types = [tokens(meta_content(document, "og:type") or "") for document in documents]
    return _majority([words[-1] for words in types if words and words[-1] != _VAGUE_TYPE], len(documents))


def _path_words(url: str) -> list[str]:
    try:
        path = urlsplit(url).path
    except ValueError:
        return []
    stem = path.rpartition(".")[0] if "." in path.rpartition("/")[2] else path
    return [word for word in tokens(stem) if word.isalpha() and len(word) > 2]


def _majority(names: list[str], total: int) -> str | None:
    return next((name for name, votes in Counter(names).most_common(1) if votes > _MAJORITY * total), None)
