"""What a click on the page means: which value, and which item of a repeated group.

    <li><b>ISBN</b> 978-1</li>     a click on the number offers "978-1", then "ISBN 978-1", and the name isbn

Members of a group can be clicked in any order. Two clicks are in different items when they sit in twin
branches of the tree, that is, siblings built alike:

    <tr><td>Ann</td><td>1 May</td></tr>     "Ann" and "1 May" are one item
    <tr><td>Bob</td><td>2 May</td></tr>     "Ann" and "2 May" are not
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from induction.learn.columns.naming import slug
from induction.learn.columns.nodes import Node, is_link_place, read_leaves, select_nodes
from induction.marking.pages import MarkablePage
from induction.marking.sheet import FieldPath, Mark, Marks, all_marks
from induction.page.model import Element
from induction.page.paths import classes_of, common_ancestor, lineage

_CAPTIONED = re.compile(r"([^:：]{0,40}[:：])(?!//)\s*(.+)")
_MAX_CAPTION_CHARS = 30
# These say how an element looks or behaves, and hold no data.
_NOT_DATA = re.compile(r"style|on\w+|width|height|v?align|border|target|rel|cell\w+|\w+span")

# Two siblings with other classes are the halves of one item; three are rows, called odd and even.
_MIN_ROWS = 3


class ClickedValue(Struct, frozen=True):
    label: str
    text: str
    node: int
    attribute: str = ""


class ClickedValues(Struct, frozen=True):
    choices: list[ClickedValue]
    """The likeliest first."""
    name: str
    """A name for the field, from the caption before the value; empty if there is none."""


def clicked_values(page: MarkablePage, number: int) -> ClickedValues:
    """What a click on that node may mean: its element's text, the text under the pointer, or an attribute."""
    key = page.json_node(number)
    if key:
        return ClickedValues([ClickedValue("value", text, number) for text in key.texts[:1]], slug(key.key))
    node = page.node(number)
    texts, name = _texts(page, node), _suggested_name(page, node)
    parts = _CAPTIONED.fullmatch(texts[0].text) if texts else None
    if parts and _is_caption(page, node, parts[1]):
        texts.insert(0, ClickedValue("no caption", parts[2], texts[0].node))
        name = slug(parts[1]) or name
    return ClickedValues([*texts, *_attributes(page, node)], name)


def _texts(page: MarkablePage, node: Node) -> list[ClickedValue]:
    element = Node(node.holder)
    found = [ClickedValue("whole text", element.text, page.number_of(element))] if element.text else []
    if node.is_text and node.text not in ("", element.text):
        own = ClickedValue("clicked text", node.text, page.number_of(node))
        found.insert(0 if _follows_caption(page, node) else 1, own)
    return found


def _attributes(page: MarkablePage, node: Node) -> list[ClickedValue]:
    """Links come first, with that of a link around the element."""
    nodes = [Node(node.holder, f"@{name}") for name in node.holder.attrib if not _NOT_DATA.fullmatch(name)]
    nodes += [Node(link, "@href") for link in node.holder.iterancestors("a")][:1]
    nodes.sort(key=lambda own: (not is_link_place(own.place), own.place in ("@class", "@id")))
    return [
        ClickedValue(own.place, own.text, page.number_of(own), own.place[1:]) for own in nodes if own.text
    ]


def _follows_caption(page: MarkablePage, node: Node) -> bool:
    """Whether the element holds template text before the node, as in `<li><b>ISBN</b> 978…`."""
    for other, text, *_ in read_leaves([node.holder])[0]:
        if other == node:
            break
        if len(text) <= _MAX_CAPTION_CHARS and slug(text) and page.peers.is_template_text(text):
            return True
    return False


def _is_caption(page: MarkablePage, node: Node, caption: str) -> bool:
    """Whether the words open such an element on most pages, unlike those before a title's own colon."""
    kind = node.holder.tag, node.holder.get("class")
    pages = 0
    for unit in page.peers.units:
        for other, text, *_ in unit.leaves:
            if text.startswith(caption) and (other.holder.tag, other.holder.get("class")) == kind:
                pages += 1
                break
    return 2 * pages > len(page.peers)


def _suggested_name(page: MarkablePage, node: Node) -> str:
    if node.holder.tag == "h1" or any(True for _ in node.holder.iterancestors("h1")):
        return "title"
    first = node if node.is_text else next((leaf.node for leaf in read_leaves([node.element])[0]), None)
    texts = page.peers.units[page.index].leaves
    at = next((at for at, leaf in enumerate(texts) if leaf.node == first), 0)
    caption = texts[at - 1][1] if at else ""
    if len(caption) <= _MAX_CAPTION_CHARS and page.peers.is_template_text(caption):
        return slug(caption)
    return ""


def item_for(
    items: Sequence[Marks], member: FieldPath, mark: Mark, page: MarkablePage, *, many: bool
) -> Marks | None:
    """The marked item that `mark` of `member` belongs to; None if it starts another."""
    element = element_of(mark, page)
    if element is None:
        return None
    fitting: list[tuple[tuple[int, bool, int], Marks]] = []
    for item in items:
        placed = []
        for path, other_mark in all_marks(item):
            other = element_of(other_mark, page)
            if other is not None:
                placed.append((path, other))
        if many:
            # The values of a list inside an item are twins too, so its other members have the say.
            placed = [(path, other) for path, other in placed if path != member] or placed
        if placed and not any(_in_twins(other, element, same=path == member) for path, other in placed):
            fitting.append((max(_closeness(other, element) for _, other in placed), item))
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else None


def element_of(mark: Mark, page: MarkablePage) -> Element | None:
    nodes = select_nodes(page.document.root, mark.pin) if mark.pin else []
    nodes = nodes or [spot.node for spot in page.text.find(mark.text)]
    return nodes[0].holder if nodes else None


def _branches(marked: Element, clicked: Element) -> tuple[Element, list[Element], list[Element]]:
    """The common ancestor, and the way down from it to each."""
    top = common_ancestor([marked, clicked])
    depth = len(lineage(top))
    return top, lineage(marked)[depth:], lineage(clicked)[depth:]


def _closeness(marked: Element, clicked: Element) -> tuple[int, bool, int]:
    """Where an item spans several rows, a click belongs to the nearest one that starts above it."""
    top, own, other = _branches(marked, clicked)
    gap = top.index(other[0]) - top.index(own[0]) if own and other else 0
    return len(lineage(top)), gap >= 0, -abs(gap)


def _in_twins(marked: Element, clicked: Element, *, same: bool) -> bool:
    """`same` says that both are values of one member."""
    top, own, other = _branches(marked, clicked)
    if not own or not other or own[0].tag != other[0].tag:
        return False
    are_alike = _kind(own[0]) == _kind(other[0])
    if not are_alike and sum(child.tag == own[0].tag for child in top) < _MIN_ROWS:
        return False
    if same:
        return are_alike or list(map(_kind, own[1:] or own)) == list(map(_kind, other[1:] or other))
    counterparts = [other[0]]
    for step in own[1:]:
        counterparts = [child for parent in counterparts for child in parent if _kind(child) == _kind(step)]
    return any(counterpart not in other for counterpart in counterparts)


def _kind(element: Element) -> tuple[object, list[str]]:
    return element.tag, classes_of(element)[:1]
