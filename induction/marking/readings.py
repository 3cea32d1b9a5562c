"""What a click may mean: the element's text, the text under the pointer, or an attribute."""

import re

from msgspec import Struct

from induction.learn.columns.naming import slug
from induction.learn.columns.nodes import Node, is_link_place, read_leaves
from induction.marking.pages import MarkablePage

_CAPTIONED = re.compile(r"([^:：]{0,40}[:：])(?!//)\s*(.+)")
_MAX_CAPTION_CHARS = 30
# These say how an element looks or behaves, and hold no data.
_NOT_DATA = re.compile(r"style|on\w+|width|height|v?align|border|target|rel|cell\w+|\w+span")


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


def readings(page: MarkablePage, number: int) -> ClickedValues:
    if stated := page.json_node(number):
        return ClickedValues(
            [ClickedValue("value", text, number) for text in stated.texts[:1]], slug(stated.key)
        )
    node = page.node(number)
    texts, name = _texts(page, node), _name(page, node)
    if texts and (parts := _CAPTIONED.fullmatch(texts[0].text)) and _is_caption(page, node, parts[1]):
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
    pages = sum(
        any(
            text.startswith(caption) and (own.holder.tag, own.holder.get("class")) == kind
            for own, text, *_ in unit.leaves
        )
        for unit in page.peers.units
    )
    return 2 * pages > len(page.peers)


def _name(page: MarkablePage, node: Node) -> str:
    if node.holder.tag == "h1" or any(True for _ in node.holder.iterancestors("h1")):
        return "title"
    first = node if node.is_text else next((leaf.node for leaf in read_leaves([node.element])[0]), None)
    texts = page.peers.units[page.index].leaves
    at = next((at for at, leaf in enumerate(texts) if leaf.node == first), 0)
    caption = texts[at - 1][1] if at else ""
    return (
        slug(caption) if len(caption) <= _MAX_CAPTION_CHARS and page.peers.is_template_text(caption) else ""
    )
