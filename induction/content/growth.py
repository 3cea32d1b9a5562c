"""Growing the core over the rest of the content, which templates often set in boxes beside it."""

from collections import Counter
from collections.abc import Hashable
from itertools import accumulate

from induction.content.outline import Node, Outline
from induction.page.blocks import HEADING_TAGS
from induction.page.hints import Role

# An ancestor is worth taking if it adds this share to the paragraphs that are set like the core's,
_GAIN_SHARE = 0.1
# and they are at least this much of the other text that comes with them.
_GAIN_TO_LOSS = 0.7
# These are parts of a text, never the whole of it.
_PART_TAGS = frozenset("p pre code ul ol li dl dd blockquote span".split())
_STANDARD_TAGS = frozenset({"div", "section", "article"})


def grow(page: Outline, core: Node) -> Node:
    """The element that holds all of the content around `core`."""
    best = _over_like_paragraphs(page, core)
    node = best
    while (parent := node.parent) and not node.holds(page.headline):
        if node.count < parent.count:
            if _is_section(node, parent, page) or (node is best and _continues(node, parent)):
                best = parent
        elif node is best:
            best = parent
        node = parent
    return best


def _over_like_paragraphs(page: Outline, core: Node) -> Node:
    clean: dict[Node | None, bool] = {None: True}
    for node in page.nodes:
        clean[node] = node.holds(core.start) or (clean[node.parent] and not node.is_clutter)
    settings = [_setting(page, i) if clean[node] else None for i, node in enumerate(page.holders)]
    weights: Counter[Hashable] = Counter()
    for index in range(core.start, core.end):
        if settings[index]:
            weights[settings[index]] += int(page.prose[index])
    if not weights:
        return core
    [(usual, _)] = weights.most_common(1)
    alike = [0, *accumulate(w * (s == usual) for w, s in zip(page.prose, settings, strict=True))]
    other = [0, *accumulate(w * (s not in (usual, None)) for w, s in zip(page.sizes, settings, strict=True))]
    best, ancestor = core, core.parent
    while ancestor:
        held = alike[best.end] - alike[best.start]
        gain = alike[ancestor.end] - alike[ancestor.start] - held
        loss = other[ancestor.end] - other[ancestor.start] - (other[best.end] - other[best.start])
        if gain > _GAIN_SHARE * held and gain > _GAIN_TO_LOSS * loss:
            best = ancestor
        ancestor = ancestor.parent
    return best


def _setting(page: Outline, index: int) -> Hashable:
    """How a block is set: its box and the boxes around it, up to one with a class."""
    node = page.holders[index]
    while node.element is not page.blocks[index].box and node.parent:
        node = node.parent
    parent = node.parent or node
    grandparent = parent.parent or parent
    return node.look, parent.look, None if parent.look[1] else grandparent.look


def _is_section(node: Node, parent: Node, page: Outline) -> bool:
    """Whether the node starts with a heading, and its parent or a sibling is another such section."""
    if not _has_heading(node, page):
        return False
    return any(
        other is not node and other.look == node.look and other.prose > 0 and _has_heading(other, page)
        for other in (parent, *parent.children)
    )


def _has_heading(node: Node, page: Outline) -> bool:
    return page.blocks[node.start].box.tag in HEADING_TAGS


def _continues(node: Node, parent: Node) -> bool:
    """Whether the parent adds prose and little else."""
    if node.tag in _PART_TAGS:
        return True
    others = [child for child in parent.children if child is not node and not child.is_clutter]
    prose = sum(child.prose for child in others if Role.CONTENT in child.roles or child.tag == "p")
    return prose + parent.own_prose > 0.5 * sum(child.size for child in others)
