"""Leaving out the headline and the boilerplate inside a region that holds the content.

<article>
  <h1>The wall</h1>                           goes: the headline
  <p>The harbour board has agreed...</p>      stays
  <div class="share">Share this</div>         goes: named as boilerplate
  <p>Related: <a href="/2">The pier</a></p>   goes: a pointer to another story
  <p>Work starts in May, and...</p>           stays
  <div>Top</div>                              goes: a label after the last text
</article>
"""

import re
from collections.abc import Iterable, Sequence

from induction.content.outline import Outline, OutlineNode
from induction.page.blocks import Block, Content
from induction.page.hints import Role
from induction.page.tags import HEADING_TAGS

# A name on an element that holds more of the region's text than this is about the layout.
_MISNAMED_SHARE = 0.5
# Templates put their link lists in boxes. A bare list or table is the author's, links and all.
_BOX_TAGS = frozenset({"div", "form", "header", "center", "span"})
_LINK_BOX_SHARE = 0.5
_TEXT_TAGS = frozenset({"p", "li", "td", "th", "dd", "dt", "pre", "blockquote"})
_LIST_TAGS = frozenset({"p", "ul", "ol", "li", "dl", "dt", "dd"})
# Text above the headline is the page's boilerplate, unless it is this much of the prose.
_ABOVE_HEADLINE_SHARE = 0.25

# What introduces links to other stories, in the web's most used languages.
_POINTER = re.compile(
    r"\W*(?:related|read (?:more|also|next)|also (?:read|on)|more (?:on|from|stories)|recommended|don.t miss"
    r"|you (?:may|might) (?:also )?like|(?:most )?popular|share|tags|filed under|posted in|lesen sie auch"
    r"|mehr zum thema|(?:[àa] )?lire aussi|le[ei]a? tambi?[ée][mn]|leggi anche|czytaj (?:też|także)"
    r"|читайте (?:также|ещ[её])|(?:\w+ )?по теме)\b|\W*(?:相[关關]|推[荐薦]|延伸|関連|관련)",
    re.IGNORECASE,
)
# A longer line that starts with such a word is a sentence.
_POINTER_LENGTH = 40


def prune(page: Outline, root: OutlineNode, chosen: Iterable[int] | None = None) -> Content:
    """The blocks under `root`, or the `chosen` ones among them, less the headline and the boilerplate."""
    if chosen is None:
        chosen = root.indexes
    boilerplate = _boilerplate(page, root)
    dropped: set[int] = set()
    for node in boilerplate:
        dropped.update(node.indexes)
    indexes = _below_headline(page, [index for index in chosen if index not in dropped])
    kept = set(without_pointers([page.blocks[index] for index in indexes]))
    indexes = _trim(page, [index for index in indexes if page.blocks[index] in kept])
    return Content([page.blocks[i] for i in indexes], [root.element], {node.element for node in boilerplate})


def prune_chosen(page: Outline, chosen: Sequence[int]) -> Content:
    """The same for blocks that a method picked one by one."""
    if not chosen:
        return Content([])
    return prune(page, page.around(min(chosen), max(chosen)), chosen)


def all_text(page: Outline, nodes: Sequence[OutlineNode]) -> Content:
    """All the text of these nodes but the headline."""
    blocks = []
    for node in nodes:
        blocks += [page.blocks[index] for index in node.indexes if index != page.headline]
    return Content(blocks, [node.element for node in nodes])


def _boilerplate(page: Outline, root: OutlineNode) -> list[OutlineNode]:
    found = []
    stack = list(root.children)
    while stack:
        node = stack.pop()
        if _is_boilerplate(node, root, page):
            found.append(node)
        elif not _is_data(node):
            stack += node.children
    return found


def _is_data(node: OutlineNode) -> bool:
    """Whether it is code or a row of values, in which names such as "comment" and "date" mean nothing."""
    return node.tag in ("pre", "code") or (node.tag == "tr" and 1 < node.count == len(node.children))


def _is_boilerplate(node: OutlineNode, root: OutlineNode, page: Outline) -> bool:
    if Role.COMMENTS in node.roles and not node.holds(page.headline):
        return node.prose < root.prose or not node.prose
    if node.prose > _MISNAMED_SHARE * root.prose:
        return False
    if node.size > _MISNAMED_SHARE * root.size and _is_table_of_contents(node):
        return False
    return node.is_boilerplate or _is_link_box(node)


def _is_table_of_contents(node: OutlineNode) -> bool:
    """Whether the node could be a chapter's table of contents."""
    return node.roles <= {Role.CHROME} and all(child.tag in _LIST_TAGS for child in node.children)


def _is_link_box(node: OutlineNode) -> bool:
    if node.tag not in _BOX_TAGS or node.link_share <= _LINK_BOX_SHARE:
        return False
    is_in_text = node.parent is not None and node.parent.tag in _TEXT_TAGS and node.count == 1
    return not is_in_text and all(child.tag != "table" for child in node.children)


def _below_headline(page: Outline, indexes: list[int]) -> list[int]:
    headline = page.headline
    if headline is None:
        return indexes
    above = sum(page.prose[i] for i in indexes if i < headline)
    if above <= _ABOVE_HEADLINE_SHARE * sum(page.prose[i] for i in indexes):
        return [i for i in indexes if i > headline]
    return [i for i in indexes if i != headline]


def _trim(page: Outline, indexes: list[int]) -> list[int]:
    """Drop the labels and links before the first piece of text and after the last.

    A closing list stays if a colon announces it, or if it is most of the text.
    """
    texts = [place for place, index in enumerate(indexes) if _is_text(page, index)]
    if not texts:
        return indexes
    first, end = texts[0], texts[-1] + 1
    while first and page.blocks[indexes[first - 1]].box.tag in HEADING_TAGS:
        first -= 1
    if page.blocks[indexes[end - 1]].text.endswith((":", "：")):
        while end < len(indexes) and page.blocks[indexes[end]].box.tag in _TEXT_TAGS:
            end += 1
    tail = [index for index in indexes[end:] if page.blocks[index].box.tag in _TEXT_TAGS]
    if sum(page.sizes[i] for i in tail) > sum(page.sizes[i] for i in indexes[first:end]):
        return indexes[first:]
    return indexes[first:end]


def _is_text(page: Outline, index: int) -> bool:
    tag = page.blocks[index].box.tag
    if page.prose[index] > 0:
        return tag not in HEADING_TAGS
    return tag in _TEXT_TAGS and page.link_sizes[index] < page.sizes[index]


def without_pointers(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, less each line such as "Related:" and the links that follow it."""
    is_link = [2 * len(block.link_text) > len(block.text) for block in blocks]
    if not any(is_link):
        return list(blocks)
    kept = []
    after_pointer = False
    for index, block in enumerate(blocks):
        if after_pointer and is_link[index]:
            continue
        after_pointer = any(is_link[index : index + 2]) and _is_pointer(block)
        if not after_pointer:
            kept.append(block)
    return kept


def _is_pointer(block: Block) -> bool:
    if len(block.text) - len(block.link_text) >= _POINTER_LENGTH:
        return False
    words = _POINTER.match(block.text)
    if not words:
        return False
    # A link's own title may start with such a word: "Popular songs", "share()".
    rest = block.text[words.end() :].strip(" .…»›→>")
    return not block.link_text.startswith(words[0]) or not rest or rest.startswith((":", "："))
