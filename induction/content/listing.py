"""Index pages: those whose main part is a list of titled links to other pages."""

import re
from collections import defaultdict
from itertools import chain

from induction.content.importance import Prominence
from induction.content.outline import Node, Outline

# Fewer like siblings than this are columns or boxes, not the entries of an index.
_MIN_ENTRIES = 4
# An entry is a title with a teaser at most; a longer text is there to be read.
_MAX_ENTRY_PROSE = 600
# Menu items are shorter than this; the titles of stories and products are longer.
_TITLE_SIZE = 12
# An entry's title comes within its first lines, after a section's name or a date at most.
_TITLE_LINES = 6
_TITLED_SHARE = 0.6
# A forum post starts with links too, but to its author and to itself.
_AUTHOR_OR_POST = re.compile(r"member|profile|\buser|/u/|\bpost-?\d|#\w*\d", re.IGNORECASE)
# Most articles have lists of other stories around them, so an index must outweigh the prose by far.
_INDEX_MARGIN = 4.0
_DECLARED_ARTICLE_MARGIN = 15.0
# A list with less text than this is a menu.
_MIN_INDEX_SIZE = 150


def index_node(page: Outline, prominence: Prominence, article: Node) -> Node | None:
    """The list of links to other pages, if that and not the `article` is what the page is for."""
    best, best_weight, entries = None, 0.0, []
    for node in page.nodes:
        if len(node.children) >= _MIN_ENTRIES and prominence.trust(node) == 1 and node.size > best_weight:
            found = _entries(node, page)
            weight = sum(entry.size for entry in found) * prominence.of(node)
            if weight > best_weight:
                best, best_weight, entries = node, weight, found
    listed = (i for entry in entries for i in range(entry.start, entry.end))
    prose = article.prose - sum(page.prose[index] for index in listed if article.holds(index))
    declared = article.holds(page.headline) or prominence.of(article) > 0.5
    declared = declared and any(node.tag == "article" and node not in entries for node in article.lineage())
    margin = _DECLARED_ARTICLE_MARGIN if declared else _INDEX_MARGIN
    if best_weight < _MIN_INDEX_SIZE + margin * prose * prominence.of(article):
        return None
    return best


def _entries(node: Node, page: Outline) -> list[Node]:
    """The node's largest set of like children, if most of them are titled links."""
    kinds: defaultdict[object, list[Node]] = defaultdict(list)
    for child in node.children:
        kinds[child.kind].append(child)
    alike = max(kinds.values(), key=_size)
    titled = [child for child in alike if _is_entry(child, page)]
    return titled if len(titled) >= _MIN_ENTRIES and _size(titled) >= _TITLED_SHARE * _size(alike) else []


def _size(nodes: list[Node]) -> int:
    return sum(node.size for node in nodes)


def _is_entry(node: Node, page: Outline) -> bool:
    first_lines = range(node.start, node.end)[:_TITLE_LINES]
    return node.prose <= _MAX_ENTRY_PROSE and any(_is_title(index, node, page) for index in first_lines)


def _is_title(index: int, entry: Node, page: Outline) -> bool:
    has_teaser = index == entry.start and entry.count > 1 and entry.prose > 0
    if not page.is_link(index) or (page.link_sizes[index] < _TITLE_SIZE and not has_teaser):
        return False
    holder = page.blocks[index].holder
    link = next(chain(holder.iter("a"), holder.iterancestors("a")))
    return entry.count == 1 or not _AUTHOR_OR_POST.search(link.get("href", ""))
