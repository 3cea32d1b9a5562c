"""Leaving out the clutter inside a region that holds the content."""

import re

from induction.content.outline import Node, Outline
from induction.page.blocks import HEADING_TAGS, Content
from induction.page.hints import Role

_CLUTTER = frozenset(Role) - {Role.CONTENT}
_LINK_BOX_SHARE = 0.5
_AUTHORED = frozenset("p ul ol dl table pre blockquote h1 h2 h3 h4 h5 h6".split())


def prune(page: Outline, root: Node) -> Content:
    kept = [root.holds(i) for i in range(len(page.blocks))]
    skip = set()
    stack = list(root.children)
    while stack:
        node = stack.pop()
        if _is_clutter(node, root):
            kept[node.start : node.end] = [False] * node.count
            skip.add(node.element)
        elif node.tag != "pre":
            stack += node.children
    indexes = [i for i in range(root.start, root.end) if kept[i]]
    indexes = _after_headline(page, indexes)
    indexes = _trim(page, indexes)
    return Content([page.blocks[i] for i in indexes], [root.element], skip)


def _is_clutter(node: Node, root: Node) -> bool:
    if node.prose > 0.5 * root.prose and Role.COMMENTS not in node.roles:
        return False
    if node.roles & _CLUTTER:
        return node.prose < 0.95 * root.prose
    return node.tag in ("div", "section", "form", "header") and node.link_share > _LINK_BOX_SHARE


def _after_headline(page, indexes):
    h = page.headline
    if h is None:
        return indexes
    before = sum(page.prose[i] for i in indexes if i < h)
    if before < 0.25 * sum(page.prose[i] for i in indexes):
        return [i for i in indexes if i > h]
    return [i for i in indexes if i != h]


def _trim(page, indexes):
    solid = [
        k
        for k, i in enumerate(indexes)
        if page.prose[i] > 0 or (page.blocks[i].box.tag in ("p", "li", "td") and not page.link_sizes[i])
    ]
    return indexes[solid[0] : solid[-1] + 1] if solid else indexes
