"""The `auto` method, which tells three kinds of page apart.

An index is mainly a list of titled links to other pages. It gives its entries:

    <li><a href="/1">The wall is to be mended</a> The board has agreed...</li>   (four or more)

A forum thread is like boxes of prose, each after a line with an author and a date. It gives the boxes:

    <div class="post"><b>Ann, 3 May</b><div class="body">Has anyone tried...</div></div>   (two or more)

Any other page is an article, found by block importance. The `blocks` method takes every page for one.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, pairwise

from induction.content.importance import Prominence, find_core, grow
from induction.content.outline import Outline, OutlineNode, outline
from induction.content.pruning import all_text, prune
from induction.page.blocks import Block, Content
from induction.page.model import Document
from induction.page.tags import HEADING_TAGS

# Fewer like siblings than this are columns or boxes, not the entries of an index.
_MIN_ENTRIES = 4
# An entry is a title with a teaser at most; a longer text is there to be read.
_MAX_ENTRY_PROSE = 800
# Menu items are shorter than this; the titles of stories and products are longer, or have a teaser.
_TITLE_SIZE = 12
# An entry's title comes within its first lines, after a section's name or a date at most.
_TITLE_LINES = 6
# The rest of a list may be adverts and odd entries.
_TITLED_SHARE = 0.6
# A forum post starts with links too, but to its author and to itself.
_AUTHOR_OR_POST = re.compile(r"member|profile|\buser|/u/|\bpost-?\d|#\w*\d", re.IGNORECASE)
# Most articles have lists of other stories around them, so an index must outweigh the prose by far.
_INDEX_MARGIN = 4.0
# Text in an <article> is the content even when it is brief.
_DECLARED_ARTICLE_MARGIN = 15.0
# A list with less text than this is a menu.
_MIN_INDEX_SIZE = 150
# Prose that is this prominent introduces the list.
_INTRODUCTION = 0.5

# The longest paragraph may be in a quote within a quote; a post's body is at most this many boxes up.
_BOXES_TRIED = 4
_BODY_TAGS = frozenset({"div", "td", "blockquote", "article", "section", "span"})
# The rest of a thread's prose is signatures and notices.
_BODY_SHARE = 0.6
_BYLINE_SHARE = 0.8


def extract(document: Document, blocks: Sequence[Block] | None = None) -> Content:
    """`blocks`, if given, are `text_blocks(document.body)`, and the content's blocks are some of them."""
    page = outline(document, blocks)
    prominence = Prominence(page)
    core = find_core(page, prominence)
    article = grow(page, core)
    if index := index_content(page, prominence, article):
        return index
    if posts := post_bodies(page, core):
        return all_text(page, posts)
    return prune(page, article)


def extract_article(document: Document) -> Content:
    page = outline(document)
    return prune(page, grow(page, find_core(page, Prominence(page))))


def index_content(page: Outline, prominence: Prominence, article: OutlineNode) -> Content | None:
    """The list of links with its introduction, if that and not `article` is what the page is for."""
    weight, entries = _main_list(page, prominence)
    if not entries:
        return None
    listed = sum(page.prose[i] for entry in entries for i in entry.indexes if article.holds(i))
    is_declared = any(node.tag == "article" for node in article.lineage())
    margin = _DECLARED_ARTICLE_MARGIN if is_declared else _INDEX_MARGIN
    if weight < _MIN_INDEX_SIZE + margin * (article.prose - listed) * prominence.of(article):
        return None
    holder = page.around(entries[0].start, entries[-1].end - 1)
    if article in holder.lineage():
        return all_text(page, [article if article.parent else holder])
    lists = [
        node for node in page.twins(holder) if node is holder or _continues_index(node, page, prominence)
    ]
    introduces = article.end <= lists[0].start and prominence.of(article) > _INTRODUCTION
    return all_text(page, [article, *lists] if introduces else lists)


def _continues_index(twin: OutlineNode, page: Outline, prominence: Prominence) -> bool:
    """Whether a box like the main list is another column or section of the index."""
    return bool(twin.children) and _may_be_main(twin, prominence) and bool(_entries(twin, page))


def _may_be_main(node: OutlineNode, prominence: Prominence) -> bool:
    """A table of contents is navigation on any page but its own."""
    if prominence.trust(node) == 1:
        return True
    return any("toc" in box.look[1].split() for box in (node, node.parent) if box)


def _main_list(page: Outline, prominence: Prominence) -> tuple[float, list[OutlineNode]]:
    """The weight and the entries of the weightiest list that is not named as boilerplate."""
    best_weight, best = 0.0, []
    for node in page.nodes:
        if len(node.children) >= _MIN_ENTRIES and node.size > best_weight and _may_be_main(node, prominence):
            entries = _entries(node, page)
            weight = _size(entries) * prominence.nearness(node.start, node.end)
            if weight > best_weight:
                best_weight, best = weight, entries
    return best_weight, best


def _entries(node: OutlineNode, page: Outline) -> list[OutlineNode]:
    """The node's largest set of like children, if most of them are titled links."""
    kinds: defaultdict[tuple[str, str], list[OutlineNode]] = defaultdict(list)
    for child in node.children:
        kinds[child.kind].append(child)
    alike = max(kinds.values(), key=_size)
    titled = [child for child in alike if _is_entry(child, page)]
    if len(titled) < _MIN_ENTRIES or _size(titled) < _TITLED_SHARE * _size(alike):
        return []
    return titled


def _size(nodes: list[OutlineNode]) -> int:
    return sum(node.size for node in nodes)


def _is_entry(node: OutlineNode, page: Outline) -> bool:
    linked = [index for index in node.indexes[:_TITLE_LINES] if page.link_sizes[index]]
    if not linked or node.prose > _MAX_ENTRY_PROSE or node.holds(page.headline):
        return False
    first = page.blocks[linked[0]]
    if node.count > 1 and _AUTHOR_OR_POST.search(_address(first)):
        return False
    has_teaser = linked[0] == node.start and node.prose > page.prose[node.start]
    if has_teaser and first.text[0] == first.link_text[0]:
        return True
    return any(page.is_link(index) and page.link_sizes[index] >= _TITLE_SIZE for index in linked)


def _address(block: Block) -> str:
    return next(chain(block.holder.iter("a"), block.holder.iterancestors("a"))).get("href", "")


def post_bodies(page: Outline, core: OutlineNode) -> list[OutlineNode]:
    """The body of each post in document order, if `core` is a thread or part of one; else nothing."""
    if not core.prose:
        return []
    longest = max(range(core.start, core.end), key=page.prose.__getitem__)
    boxes = (node for node in page.holders[longest].lineage() if node.tag in _BODY_TAGS)
    for box in islice(boxes, _BOXES_TRIED):
        bodies = page.twins(box)
        # Any two columns of a layout look alike; two posts are no bigger than the core.
        if len(bodies) > (1 if box.count <= core.count else 2) and _is_thread(page, bodies, core):
            return bodies
    return []


def _is_thread(page: Outline, bodies: list[OutlineNode], core: OutlineNode) -> bool:
    thread = page.around(bodies[0].start, bodies[-1].end - 1)
    if sum(body.prose for body in bodies) < _BODY_SHARE * max(thread.prose, core.prose):
        return False
    if any(body.parent is thread or body.holds(page.headline) for body in bodies):
        return False
    if not _is_byline(page, range(thread.start, bodies[0].start)):
        return False
    bylines = sum(_is_byline(page, range(before.end, after.start)) for before, after in pairwise(bodies))
    return bylines >= _BYLINE_SHARE * (len(bodies) - 1)


def _is_byline(page: Outline, between: range) -> bool:
    """Whether the blocks between two bodies could say who wrote one and when."""
    for index in between:
        block = page.blocks[index]
        if block.box.tag not in HEADING_TAGS and any(map(str.isdigit, block.text)):
            return True
    return False
