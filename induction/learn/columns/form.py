"""Whether a column's cells are whole values, by their markup.

    <div><a>Kettle</a> <span>£12</span></div>         the <div> is a box of two values
    <p>It boils <b>fast</b> and stays quiet.</p>      the <b> is a fragment of one
    <td>Ann</td> <td>1990</td> <td>Oslo</td>          the cells are a mixed list

None of the three is a column that a person would ask for, though any may be taught.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import islice, pairwise, takewhile

from induction.learn.columns.captions import captions_of, stem
from induction.learn.columns.column import SAMPLED_CELLS, Column
from induction.learn.columns.icons import icon_before
from induction.learn.columns.nodes import Leaf, Node
from induction.learn.columns.types import LINE_CHARS, SHORT_CHARS, has_content, kind_of, look_of
from induction.learn.shares import MOST, NEARLY_ALL
from induction.page.model import Element
from induction.page.paths import classes_of, common_ancestor
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS

_EMPHASIS_TAGS = frozenset({"b", "strong", "em", "i", "mark", "u", "sup", "sub", "font", "wbr"})
_HIGHLIGHT = re.compile(r"match|highlight|keyword|^h$", re.IGNORECASE)
_WHOLE_KINDS = ("price", "date")


def form_features(column: Column) -> dict[str, float]:
    """For each flaw, the share of the sampled cells that have it."""
    uncut = column.whole or column
    return {
        "box": _share(uncut, _is_box),
        "fragment": _share(uncut, _is_fragment),
        "in_prose": _share(uncut, _is_in_prose),
        "mixed_list": _share(uncut, _is_mixed) if uncut.many else 0.0,
        "scattered": _scattered_share(uncut) if uncut.many else 0.0,
    }


def _share(column: Column, has_flaw: Callable[[Column, int], bool]) -> float:
    units = [index for index, _ in column.sample if index in column.spans][::2]
    return sum(has_flaw(column, index) for index in units) / max(1, len(units))


def _scattered_share(column: Column) -> float:
    """Of the cells with several items, the share that have other values between those."""
    several = [(index, spans) for index, spans in column.spans.items() if len(spans) > 1][:SAMPLED_CELLS]
    scattered = 0
    for index, spans in several:
        leaves = column.pages.units[index].leaves
        gaps = [leaves[end:start] for (_, end), (start, _) in pairwise(spans[:SAMPLED_CELLS])]
        scattered += any(_is_word(leaf) for gap in gaps for leaf in gap)
    return scattered / max(1, len(several))


def _is_word(leaf: Leaf) -> bool:
    """Whether it is more than "and", a comma or a screen reader's hint."""
    return not leaf.is_unseen and len(leaf.text.strip(",; ")) > len("and")


def _is_box(column: Column, index: int) -> bool:
    """Whether the cell holds several values side by side, and is not one text with markup in it."""
    start, end = column.spans[index][0]
    if end - start < 2 or kind_of(column.cells[index].values[0]):
        return False
    leaves = []
    for leaf in column.pages.units[index].leaves[start : min(end, start + SHORT_CHARS)]:
        if has_content(leaf.text) and not (leaf.is_unseen or leaf.is_struck):
            leaves.append(leaf)
    if len(leaves) < 2:
        return False
    outer = common_ancestor(leaf.node.holder for leaf in leaves)
    holders = {leaf.node.holder for leaf in leaves if not column.pages.is_template_text(leaf.text)}
    inner = holders - {outer}
    if 2 * max(len(leaf.text) for leaf in leaves) > LINE_CHARS:
        named = [element for element in inner if element.get("class") and not _is_emphasis(element)]
        return outer.tag == "tr" or sum(element.tag not in ("p", "a") for element in named) > 1
    if any(leaf.gap == "\n" for leaf in leaves[1:]):
        return len(holders) > 1 or outer in holders
    is_measure = leaves[0].text[0].isnumeric() and all(leaf.gap for leaf in leaves[1:])
    if column.many and outer.tag == "li" and (outer in holders or is_measure):
        return False  # "<b>200</b> <b>g</b> flour" is one item.
    # Whatever the class of a search's highlights, the sentence runs on around them.
    is_sentence = _loose_text_size(column, outer) > SHORT_CHARS and all(own.tag == "span" for own in inner)
    return len(holders) > 1 and not (outer in holders and (is_sentence or all(map(_is_emphasis, inner))))


def _is_emphasis(element: Element) -> bool:
    classes = element.get("class", "")
    return element.tag in _EMPHASIS_TAGS or _HIGHLIGHT.search(classes) is not None or _is_bare_span(element)


def _is_bare_span(element: Element) -> bool:
    return element.tag == "span" and not element.attrib


def _is_fragment(column: Column, index: int) -> bool:
    """Whether it is a piece of a title, a price, a date or an amount that markup happens to divide."""
    unit, cell = column.pages.units[index], column.cells[index]
    node, kind = cell.nodes[0], kind_of(cell.values[0])
    whole = node.parent
    while whole in unit.spans and unit.spans[whole] == column.spans[index][0] and whole not in unit.rows:
        whole = whole.getparent()
    if whole not in unit.spans or whole is None or column.cut.join or unit.spans[whole] == unit.span(node):
        return False
    if kind not in _WHOLE_KINDS and kind_of(unit.text(Node(whole))) in _WHOLE_KINDS:
        return True
    if kind == "number" and column.caption and _has_more_figures(column, index, unit.spans[whole][1]):
        return True
    is_title = whole.tag == "a" or whole.tag in HEADING_TAGS
    if is_title and len(whole) and all(_is_emphasis(child) and not child.get("itemprop") for child in whole):
        return not column.is_marked and _loose_text_size(column, whole) > 0
    return False


def _has_more_figures(column: Column, index: int, end: int) -> bool:
    """Whether the line goes on with a unit and another figure, as "1 hr 40 min" does."""
    start = column.spans[index][0][1]
    rest = column.pages.units[index].leaves[start : min(end, start + 2)]
    if len(rest) < 2 or any(leaf.gap == "\n" for leaf in rest):
        return False
    caption = captions_of(column.pages).of(index).get(start)
    return rest[0].text.isalpha() and rest[1].text[0].isdigit() and not (caption and caption.is_marked)


def _is_in_prose(column: Column, index: int) -> bool:
    """Whether it is a link, a stressed word or the words between those, in a running text."""
    nodes = column.cells[index].nodes
    node = nodes[0]
    if node.is_text:
        beside = node.element.getnext() if node.place == "tail" else next(iter(node.element), None)
        is_broken_off = beside is not None and (beside.tag == "a" or _is_emphasis(beside))
        return is_broken_off and not column.is_marked and _loose_text_size(column, node.holder, node) > 0
    if node.element.tag in BLOCK_TAGS or column.is_marked:
        return False
    return node.parent is not None and _loose_text_size(column, node.parent) > SHORT_CHARS


def _loose_text_size(column: Column, element: Element, but: Node | None = None) -> int:
    """The length of the element's own text nodes, other than the template's words."""
    nodes = [Node(element, "text"), *(Node(child, "tail") for child in islice(element, SHORT_CHARS))]
    texts = [node.text for node in nodes if node != but]
    return sum(len(text) for text in texts if has_content(text) and not column.pages.is_template_text(text))


def _class_path(node: Node, items: Sequence[Node]) -> tuple[str, ...]:
    """The first classes of the elements that hold this item and no other."""
    others = {element for item in items if item != node for element in item.holder.iterancestors()}
    path: list[str] = []
    for element in takewhile(lambda own: own not in others, (node.holder, *node.holder.iterancestors())):
        path += classes_of(element)[:1]
    return tuple(path)


def _item_names(column: Column, index: int) -> set[Hashable]:
    """The template's captions, and the icons, that stand right before its items."""
    unit, captions = column.pages.units[index], captions_of(column.pages)
    names: set[Hashable] = set()
    for start, end in column.spans[index][:SAMPLED_CELLS]:
        caption = captions.before(index, start)
        if caption and caption.is_marked and column.pages.is_template_text(caption.text):
            names.add(stem(caption.text))
        elif start < end and (icon := icon_before(unit, start)):
            names.add(icon.meanings)
    return names


def _is_mixed(column: Column, index: int) -> bool:
    """Whether its items are different values in a row: unlike in their markup, or in how they look."""
    cell = column.cells[index]
    nodes, values = cell.nodes[:SAMPLED_CELLS], cell.values[:SAMPLED_CELLS]
    for first, second in pairwise(nodes):
        if first.element.tag == "td" and not first.is_text and first.parent is second.parent:
            return True
    if len({_class_path(node, nodes) for node in nodes}) > max(1, MOST * len(nodes)):
        return True
    if len(_item_names(column, index)) > 1:
        return True
    looks = Counter(map(look_of, values))
    return max(map(len, values)) <= SHORT_CHARS and max(looks.values()) < NEARLY_ALL * len(values)
