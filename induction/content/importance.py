"""Block importance, computed bottom-up.

A block's importance is its weight as prose. An element inherits all the importance of its paragraphs
and part of that of its deeper boxes, so importance peaks at the element that holds the article's
paragraphs. Names and the distance from the headline then decide between the peaks.
"""

from itertools import accumulate

from induction.content.outline import Outline, OutlineNode
from induction.page.hints import Role

# Under a half, so that an element outranks its best box only if it has several as good.
_BOX_SHARE = 0.45
_FLOW_TAGS = frozenset("p ul ol dl li dd dt blockquote pre font span b i em strong center".split())
# Names can mislead, so they lower a score and never rule an element out.
_ROLE_FACTORS = {
    Role.COMMENTS: 0.05,
    Role.CHROME: 0.2,
    Role.PROMO: 0.3,
    Role.HIDDEN: 0.3,
    Role.META: 0.7,
    Role.CAPTION: 0.7,
}
_CONTENT_FACTOR = 1.3
# A "main left-nav" that holds this much of the page is the frame around content and menu.
_FRAME_SHARE = 0.3
# The article follows its headline: this many letters in between halve a score.
_HALVING_DISTANCE = 1000
_BEFORE_HEADLINE_FACTOR = 0.2
# Short lines count a little, so that a page with no sentence on it still has a core.
_PLAIN_TEXT_WEIGHT = 0.1


class Prominence:
    """How likely text is to be the content, going by the names around it and its place on the page."""

    def __init__(self, page: Outline) -> None:
        self._headline = page.headline
        self._before = [0, *accumulate(page.sizes)]
        self._trust: dict[OutlineNode | None, float] = {None: 1.0}
        self.factors = {node: _role_factor(node, page) for node in page.nodes if node.roles}
        """How far each node's own names speak against it; 1 where it has none."""
        for node in page.nodes:
            inherited = self._trust[node.parent]
            self._trust[node] = min(inherited, self.factors[node]) if node.roles else inherited

    def of(self, node: OutlineNode) -> float:
        return self._trust[node] * self.nearness(node.start, node.end)

    def trust(self, node: OutlineNode) -> float:
        """From the names of the node and its ancestors: 1 if none speaks against it."""
        return self._trust[node]

    def nearness(self, start: int, end: int) -> float:
        """From the place of these blocks: 1 if they follow the headline at once."""
        if self._headline is None:
            return 1.0
        if end <= self._headline + 1:
            return _BEFORE_HEADLINE_FACTOR
        return 1 / (1 + max(0, self._before[start] - self._before[self._headline + 1]) / _HALVING_DISTANCE)


def find_core(page: Outline, prominence: Prominence) -> OutlineNode:
    """The element in which the page's prose is most concentrated; the innermost of equals."""
    best, best_score = page.nodes[0], 0.0
    for node, score in _importance(page, prominence.factors).items():
        if score and score * _CONTENT_FACTOR >= best_score:
            score *= prominence.of(node) * (1 - node.link_share)
            score *= _CONTENT_FACTOR if Role.CONTENT in node.roles else 1
            if score and score >= best_score:
                best, best_score = node, score
    return best


def _role_factor(node: OutlineNode, page: Outline) -> float:
    """How far the node's names speak against it: 1 for not at all."""
    if node.holds(page.headline):
        return 1.0
    if node.roles == {Role.CONTENT, Role.CHROME} and node.size > _FRAME_SHARE * page.nodes[0].size:
        return 1.0
    return min(_ROLE_FACTORS.get(role, 1.0) for role in node.roles)


def _importance(page: Outline, factors: dict[OutlineNode, float]) -> dict[OutlineNode, float]:
    importance = {node: node.own_prose for node in page.nodes}
    for index, node in enumerate(page.holders):
        if index != page.headline:
            importance[node] += _PLAIN_TEXT_WEIGHT * (page.sizes[index] - page.link_sizes[index])
    for node in reversed(page.nodes):
        if importance[node] and (parent := node.parent):
            share = 1 if node.count in (1, parent.count) or _flows(node) else _BOX_SHARE
            importance[parent] += importance[node] * share * factors.get(node, 1)
    return importance


def _flows(node: OutlineNode) -> bool:
    """Whether the node is part of running text. A list item that is built of boxes is a record."""
    if node.tag == "li":
        return all(child.tag in _FLOW_TAGS or child.tag == "code" for child in node.children)
    return node.tag in _FLOW_TAGS
