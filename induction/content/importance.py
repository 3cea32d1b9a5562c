"""The `blocks` method: block importance, computed bottom-up.

A block's importance is its weight as prose. An element inherits all the importance of its paragraphs
and part of that of its deeper boxes, so importance peaks at the element that holds the article's
paragraphs. That core then grows over the parts of the article that a template set beside it.
"""

from collections import Counter
from itertools import accumulate

from induction.content.outline import Node, Outline
from induction.page.hints import Role

# Under a half, so that an element outranks its best box only if it has several as good.
_BOX_SHARE = 0.45
FLOW_TAGS = frozenset("p ul ol dl li dd dt blockquote pre font span b i em strong center".split())
# Names can mislead ("with-sidebar"), so they lower a score and never rule an element out.
_ROLE_FACTORS = {
    Role.COMMENTS: 0.1,
    Role.CHROME: 0.35,
    Role.PROMO: 0.35,
    Role.HIDDEN: 0.35,
    Role.META: 0.5,
    Role.CAPTION: 0.6,
}
_CONTENT_FACTOR = 1.3
# The article follows its headline. This much prose in between halves a score.
_HALVING_DISTANCE = 1000
_BEFORE_HEADLINE_FACTOR = 0.3
# A parent joins the core if it adds this share of the core's prose, in text that is like the core's.
_GROWTH_SHARE = 0.15


def main_node(page: Outline) -> Node:
    """The element that holds the main content, and perhaps some clutter."""
    factors = {node: role_factor(node, page) for node in page.nodes}
    return _grow(_core(page, factors), page, factors)


def role_factor(node: Node, page: Outline) -> float:
    """How far the node's names speak against it: 1 for not at all."""
    if not node.roles or node.holds(page.headline):
        return 1.0
    return min(_ROLE_FACTORS.get(role, 1.0) for role in node.roles)


def _importance(page: Outline, factors: dict[Node, float]) -> dict[Node, float]:
    importance = {node: node.own_prose for node in page.nodes}
    for node in reversed(page.nodes):
        if parent := node.parent:
            flows = node.count in (1, parent.count) or (node.tag in FLOW_TAGS and not _holds_boxes(node))
            importance[parent] += importance[node] * factors[node] * (1 if flows else _BOX_SHARE)
    return importance


def _holds_boxes(node: Node) -> bool:
    return node.tag == "li" and any(child.tag not in FLOW_TAGS for child in node.children)


def _core(page: Outline, factors: dict[Node, float]) -> Node:
    importance = _importance(page, factors)
    before = [0.0, *accumulate(page.prose)]
    trust: dict[Node | None, float] = {None: 1.0}
    best, best_score = page.nodes[0], 0.0
    for node in page.nodes:
        trust[node] = min(trust[node.parent], factors[node])
        score = importance[node] * trust[node] * (1 - node.link_share)
        if Role.CONTENT in node.roles:
            score *= _CONTENT_FACTOR
        if page.headline is not None:
            if node.end <= page.headline + 1:
                score *= _BEFORE_HEADLINE_FACTOR
            elif node.start > page.headline:
                score /= 1 + (before[node.start] - before[page.headline + 1]) / _HALVING_DISTANCE
        if score >= best_score and score:
            best, best_score = node, score
    return best


def _grow(core: Node, page: Outline, factors: dict[Node, float]) -> Node:
    """The outermost ancestor that adds enough paragraphs set in the same way as the core's."""
    settings: dict[Node | None, object] = {}
    clean: dict[Node | None, bool] = {None: True}
    for node in page.nodes:
        clean[node] = node.holds(core.start) or (clean[node.parent] and factors[node] == 1)
    weights: Counter[object] = Counter()
    looks = [_setting(node, block.box) for node, block in zip(page.holders, page.blocks)]
    for index in range(core.start, core.end):
        if clean[page.holders[index]]:
            weights[looks[index]] += page.prose[index]
    if not weights:
        return core
    usual = weights.most_common(1)[0][0]
    alike = [
        0.0,
        *accumulate(
            w if look == usual and clean[h] else 0 for w, look, h in zip(page.prose, looks, page.holders)
        ),
    ]
    other = [
        0.0,
        *accumulate(
            s if look != usual and clean[h] else 0 for s, look, h in zip(page.sizes, looks, page.holders)
        ),
    ]
    best, node = core, core.parent
    while node:
        held = alike[best.end] - alike[best.start]
        gain = alike[node.end] - alike[node.start] - held
        loss = other[node.end] - other[node.start] - (other[best.end] - other[best.start])
        if gain > _GROWTH_SHARE * held and gain > 0.7 * loss:
            best = node
        node = node.parent
    return best


def _setting(node: Node, box) -> object:
    while node.element is not box and node.parent:
        node = node.parent
    parent = node.parent
    if parent is None:
        return None
    return node.look, parent.look, (parent.parent.look if parent.parent and not parent.look[1] else None)
