"""Growing the core over the rest of the content, which templates often set in boxes beside it."""

from collections import Counter
from itertools import accumulate
from typing import TypeAlias

from induction.content.outline import Outline, OutlineNode
from induction.page.hints import Role
from induction.page.model import Element
from induction.page.tags import HEADING_TAGS

# An ancestor is worth taking if it adds this share to the paragraphs that are set like the core's,
_GAIN_SHARE = 0.1
# and they are at least this much of the other text that comes with them.
_GAIN_TO_LOSS = 0.7
# These are parts of a text, never the whole of it.
_PART_TAGS = frozenset("p pre code ul ol li dl dd blockquote span".split())

_Setting: TypeAlias = tuple[tuple[str, str], ...]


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
        elif _is_section(node, parent, page) or (node.count == best.count and _goes_on(best, node, parent)):
            best = parent
    return best


def _over_like_paragraphs(page: Outline, core: OutlineNode) -> OutlineNode:
    settings = _settings(page, core)
    weights: Counter[_Setting] = Counter()
    for index in range(core.start, core.end):
        if setting := settings[index]:
            weights[setting] += int(page.prose[index])
    if not weights:
        return core
    [(usual, _)] = weights.most_common(1)
    alike = [0, *accumulate(w * (s == usual) for w, s in zip(page.prose, settings, strict=True))]
    other = [0, *accumulate(w * (s not in (usual, None)) for w, s in zip(page.sizes, settings, strict=True))]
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


def _settings(page: Outline, core: OutlineNode) -> list[_Setting | None]:
    """How each block is set: the look of its box and of those around it. None for a block in boilerplate."""
    around_core = set(core.lineage())
    in_boilerplate = [False] * len(page.blocks)
    clear_from = 0
    for node in page.nodes:
        if node.roles and node.start >= clear_from and node.is_boilerplate and node not in around_core:
            in_boilerplate[node.start : node.end] = [True] * node.count
            clear_from = node.end
    triples = zip(page.blocks, page.holders, in_boilerplate, strict=True)
    return [None if is_out else _setting(holder, block.box) for block, holder, is_out in triples]


def _setting(node: OutlineNode, box: Element) -> _Setting:
    while node.element is not box and node.parent:
        node = node.parent
    parent = node.parent or node
    return node.look, parent.look, ("", "") if parent.look[1] else (parent.parent or parent).look


def _is_section(node: OutlineNode, parent: OutlineNode, page: Outline) -> bool:
    """Whether the node starts with a heading, and its parent or a sibling is another such section."""
    return _has_heading(node, page) and any(
        other is not node and other.look == node.look and other.prose > 0 and _has_heading(other, page)
        for other in (parent, *parent.children)
    )


def _has_heading(node: OutlineNode, page: Outline) -> bool:
    return page.blocks[node.start].box.tag in HEADING_TAGS


def _goes_on(text: OutlineNode, wrapper: OutlineNode, parent: OutlineNode) -> bool:
    """Whether `text` goes on outside its `wrapper`: most of what the parent adds is paragraphs."""
    if text.tag in _PART_TAGS:
        return True
    others = [child for child in parent.children if child is not wrapper and not child.is_boilerplate]
    prose = parent.own_prose + sum(n.prose for n in others if Role.CONTENT in n.roles or n.tag == "p")
    return 2 * prose > sum(child.size for child in others)
