"""Finding the element that holds a page's article, by block importance.

    <main>
      <div class="text"><p>Long paragraph.</p><p>Long paragraph.</p><p>Long paragraph.</p></div>
      <div class="advert">Buy now</div>
      <div class="text"><p>Long paragraph.</p></div>
    </main>

A block's importance is its weight as prose. An element inherits all the importance of its paragraphs and
part of that of its deeper boxes, so importance peaks at the first `div.text`. That is the core. Class names
and the distance from the headline decide between several peaks.

The core then grows to `<main>`, which adds a paragraph that is set like the core's and little else.
"""

from collections import Counter
from itertools import accumulate
from typing import TypeAlias

from induction.content.outline import Outline, OutlineNode
from induction.page.hints import Role
from induction.page.model import Element
from induction.page.tags import HEADING_TAGS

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

# An ancestor is worth taking if it adds this share to the paragraphs that are set like the core's,
_GAIN_SHARE = 0.1
# and they are at least this much of the other text that comes with them.
_GAIN_TO_LOSS = 0.7
# These are parts of a text, never the whole of it.
_PART_TAGS = frozenset("p pre code ul ol li dl dd blockquote span".split())

_Signature: TypeAlias = tuple[tuple[str, str], ...]
"""The tag and classes of a block's box, and of the boxes around it."""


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
        if not score or score * _CONTENT_FACTOR < best_score:
            continue
        score *= prominence.of(node) * (1 - node.link_share)
        if Role.CONTENT in node.roles:
            score *= _CONTENT_FACTOR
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
            share = 1 if node.count in (1, parent.count) or _is_running_text(node) else _BOX_SHARE
            importance[parent] += importance[node] * share * factors.get(node, 1)
    return importance


def _is_running_text(node: OutlineNode) -> bool:
    """Whether the node is part of running text. A list item that is built of boxes is a record."""
    if node.tag == "li":
        return all(child.tag in _FLOW_TAGS or child.tag == "code" for child in node.children)
    return node.tag in _FLOW_TAGS


def grow(page: Outline, core: OutlineNode) -> OutlineNode:
    """The element that holds all of the content around `core`."""
    best = _over_like_paragraphs(page, core)
    for node in best.lineage():
        parent = node.parent
        if parent is None or node.holds(page.headline):
            break
        if parent.count == node.count:
            if node is best and node.tag in _PART_TAGS:
                best = parent
        elif _is_section(node, parent, page) or (
            node.count == best.count and _continues_outside(best, node, parent)
        ):
            best = parent
    return best


def _over_like_paragraphs(page: Outline, core: OutlineNode) -> OutlineNode:
    """The outermost ancestor that is worth taking for its paragraphs that are set like the core's."""
    signatures = _signatures(page, core)
    weights: Counter[_Signature] = Counter()
    for index in core.indexes:
        if signature := signatures[index]:
            weights[signature] += int(page.prose[index])
    if not weights:
        return core
    [(usual, _)] = weights.most_common(1)
    # Running totals of the like paragraphs' prose, and of the other text that is not boilerplate.
    alike, other = [0.0], [0]
    for signature, prose, size in zip(signatures, page.prose, page.sizes, strict=True):
        alike.append(alike[-1] + prose * (signature == usual))
        other.append(other[-1] + size * (signature not in (usual, None)))
    best = core
    for ancestor in core.lineage():
        held = alike[best.end] - alike[best.start]
        gain = alike[ancestor.end] - alike[ancestor.start] - held
        loss = other[ancestor.end] - other[ancestor.start] - (other[best.end] - other[best.start])
        if gain > _GAIN_SHARE * held and gain > _GAIN_TO_LOSS * loss:
            best = ancestor
        # Beyond the headline's box, only a class shows that paragraphs are of the same text.
        if ancestor.holds(page.headline) and not any(classes for _, classes in usual):
            break
    return best


def _signatures(page: Outline, core: OutlineNode) -> list[_Signature | None]:
    """One for each block; None for a block in boilerplate."""
    around_core = set(core.lineage())
    in_boilerplate: set[int] = set()
    for node in page.nodes:
        if (
            node.roles
            and node.start not in in_boilerplate
            and node.is_boilerplate
            and node not in around_core
        ):
            in_boilerplate.update(node.indexes)
    signatures: list[_Signature | None] = [None] * len(page.blocks)
    for index, block in enumerate(page.blocks):
        if index not in in_boilerplate:
            signatures[index] = _signature(page.holders[index], block.box)
    return signatures


def _signature(node: OutlineNode, box: Element) -> _Signature:
    while node.element is not box and node.parent:
        node = node.parent
    parent = node.parent or node
    if parent.look[1]:
        return node.look, parent.look
    # A parent with no class says little, so its own parent counts too.
    return node.look, parent.look, (parent.parent or parent).look


def _is_section(node: OutlineNode, parent: OutlineNode, page: Outline) -> bool:
    """Whether the node starts with a heading, and its parent or a sibling is another such section."""
    if not _has_heading(node, page):
        return False
    for other in (parent, *parent.children):
        if other is not node and other.look == node.look and other.prose > 0 and _has_heading(other, page):
            return True
    return False


def _has_heading(node: OutlineNode, page: Outline) -> bool:
    return page.blocks[node.start].box.tag in HEADING_TAGS


def _continues_outside(text: OutlineNode, wrapper: OutlineNode, parent: OutlineNode) -> bool:
    """Whether `text` goes on outside its `wrapper`: most of what the parent adds is paragraphs."""
    if text.tag in _PART_TAGS:
        return True
    others = [child for child in parent.children if child is not wrapper and not child.is_boilerplate]
    prose = parent.own_prose + sum(n.prose for n in others if Role.CONTENT in n.roles or n.tag == "p")
    return 2 * prose > sum(child.size for child in others)
