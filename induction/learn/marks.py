"""Choosing the marks by which `apply` knows a template's pages."""

from collections.abc import Mapping, Sequence

from induction.learn.evidence import Evidence
from induction.learn.locate import locate, named_tests
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.model import Document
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
