"""Leaving out the clutter inside a region that holds the content."""

import re
from collections.abc import Iterable, Sequence

from induction.content.outline import Node, Outline
from induction.page.blocks import HEADING_TAGS, Content
from induction.page.hints import Role

# A name on an element that holds more of the region's prose than this is about the layout.
_MISNAMED_SHARE = 0.5
_LINK_BOX_SHARE = 0.5
# Authors write these, links and all; templates put their link lists in boxes.
_AUTHORED_TAGS = (
    frozenset("p ul ol li dl dt dd table tbody thead tr td th pre blockquote".split()) | HEADING_TAGS
)
_BOX_TAGS = frozenset({"div", "form", "header", "section", "center", "span"})
_TEXT_TAGS = frozenset({"p", "li", "td", "th", "dd", "dt", "pre", "blockquote"})
# What introduces links to other stories, in the web's most used languages.
_POINTER = re.compile(
    r"\W*(?:related|(?:also )?read (?:more|also|next)|also (?:read|on)|more (?:on|from|stories|:)|recommended"
    r"|you (?:may|might) (?:also )?like|don.t miss|(?:most )?popular|share|tags|filed under|posted in"
    r"|lesen sie auch|mehr zum thema|[àa] lire aussi|lire aussi|le[ei]a? tambi?[ée][mn]|leggi anche|czytaj (?:też|także)"
    r"|читайте (?:также|ещ[её])|по теме)\b|\W*(?:相[关關]|推[荐薦]|延伸|関連|관련)",
    re.IGNORECASE,
)
_POINTER_SIZE = 40
# Text above the headline is the page's furniture, unless it is this much of the prose.
_ABOVE_HEADLINE_SHARE = 0.25


def prune(page: Outline, root: Node, chosen: Iterable[int] | None = None) -> Content:
    """The blocks under `root`, or the `chosen` ones among them, less the headline and the clutter."""
    clutter = _clutter(page, root)
    dropped = {index for node in clutter for index in range(node.start, node.end)}
    indexes = [i for i in (range(root.start, root.end) if chosen is None else chosen) if i not in dropped]
    indexes = _trim(page, _without_pointers(page, _below_headline(page, indexes)))
    return Content([page.blocks[i] for i in indexes], [root.element], {node.element for node in clutter})


def whole(page: Outline, nodes: Sequence[Node]) -> Content:
    """All the text of these nodes but the headline."""
    indexes = (i for node in nodes for i in range(node.start, node.end) if i != page.headline)
    return Content([page.blocks[i] for i in indexes], [node.element for node in nodes])


def _clutter(page: Outline, root: Node) -> list[Node]:
    found = []
    stack = list(root.children)
    while stack:
        node = stack.pop()
        if _is_clutter(node, root, page):
            found.append(node)
        elif node.tag != "pre":
            stack += node.children
    return found


def _is_clutter(node: Node, root: Node, page: Outline) -> bool:
    if node.is_clutter:
        if Role.COMMENTS in node.roles and not node.holds(page.headline):
            return node.prose < 0.98 * root.prose
        return node.prose <= _MISNAMED_SHARE * root.prose
    if node.tag not in _BOX_TAGS or node.prose > _MISNAMED_SHARE * root.prose:
        return False
    if node.tag == "section" or (node.parent and node.parent.tag in _TEXT_TAGS and node.count == 1):
        return False
    return node.link_share > _LINK_BOX_SHARE and node.element.find("table") is None


def _below_headline(page: Outline, indexes: list[int]) -> list[int]:
    headline = page.headline
    if headline is None:
        return indexes
    above = sum(page.prose[i] for i in indexes if i < headline)
    if above <= _ABOVE_HEADLINE_SHARE * sum(page.prose[i] for i in indexes):
        return [i for i in indexes if i > headline]
    return [i for i in indexes if i != headline]


def _without_pointers(page: Outline, indexes: list[int]) -> list[int]:
    """Drop "Related:" and its like, with the links that follow."""
    kept = []
    pointing = False
    for index in indexes:
        is_link = page.link_sizes[index] > _LINK_BOX_SHARE * page.sizes[index]
        is_label = page.sizes[index] - page.link_sizes[index] < _POINTER_SIZE
        if is_label and _POINTER.match(page.blocks[index].text) and (is_link or _link_follows(page, index)):
            pointing = True
        elif not (pointing and is_link):
            pointing = False
            kept.append(index)
    return kept


def _link_follows(page: Outline, index: int) -> bool:
    return (
        index + 1 < len(page.blocks) and page.link_sizes[index + 1] > _LINK_BOX_SHARE * page.sizes[index + 1]
    )


def _trim(page: Outline, indexes: list[int]) -> list[int]:
    """Drop the labels and links before the first piece of text and after the last."""
    solid = [place for place, index in enumerate(indexes) if _is_solid(page, index)]
    if not solid:
        return indexes
    first = solid[0]
    while first and page.blocks[indexes[first - 1]].box.tag in HEADING_TAGS:
        first -= 1
    return indexes[first : solid[-1] + 1]


def _is_solid(page: Outline, index: int) -> bool:
    block = page.blocks[index]
    if page.prose[index] > 0:
        return block.box.tag not in HEADING_TAGS
    return block.box.tag in _TEXT_TAGS and page.link_sizes[index] < 0.8 * page.sizes[index]
