"""The text of what an XPath selects: an element, a text node or an attribute."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lxml import etree

from induction.page.blocks import shown_text
from induction.page.images import source_address
from induction.page.model import Element
from induction.page.stand_ins import stand_in
from induction.page.struck import struck_on_page, struck_parts
from induction.page.tags import BLOCK_TAGS, INVISIBLE_TAGS
from induction.page.tokens import squeeze

_SOURCE_STEP = re.compile(r"/@src(?=\s*(?:\||$))")


def node_text(node: Element | str, *, with_hidden: bool = False, unstruck: bool = False) -> str:
    """If `unstruck`, what is struck out is left out, be it the node or a part of it."""
    if unstruck and is_struck_node(node):
        return ""
    if not isinstance(node, str):
        return shown_text(node, struck_parts(node) if unstruck else (), with_hidden=with_hidden)
    text = squeeze(node)
    return text + _cents_after(node) if text[-1:].isdigit() or text.endswith((".", ",")) else text


def joined_text(nodes: Iterable[Element | str], *, with_hidden: bool = False, unstruck: bool = False) -> str:
    """The nodes as one text, spaced as the page spaces them."""
    return squeeze("".join(pieces_of(nodes, with_hidden=with_hidden, unstruck=unstruck)))


def pieces_of(nodes: Iterable[Element | str], *, with_hidden: bool, unstruck: bool = False) -> list[str]:
    """What each node adds to a joined text."""
    pieces: list[str] = []
    for node in nodes:
        if unstruck and is_struck_node(node):
            pieces.append("")
            continue
        substitute = None if isinstance(node, str) or not pieces else stand_in(node, with_hidden=True)
        if substitute and substitute.is_cents:
            pieces[-1] = pieces[-1].rstrip()
        pieces.append(substitute.text if substitute else _spaced_text(node, with_hidden, unstruck))
    return pieces


def holder_of(node: Element | str) -> Element | None:
    """The element whose hiding hides the node. An attribute has none: whoever asks for one means it."""
    if not isinstance(node, str):
        return node
    if not isinstance(node, etree._ElementUnicodeResult) or node.is_attribute:
        return None
    element = node.getparent()
    return element.getparent() if element is not None and node.is_tail else element


def is_struck_node(node: Element | str) -> bool:
    """An attribute is struck with its element: the `content` of a former price is that price."""
    element = holder_of(node)
    if isinstance(node, etree._ElementUnicodeResult) and node.is_attribute:
        element = node.getparent()
    return element is not None and struck_on_page(element)


@lru_cache(maxsize=16384)
def owners_of_sources(xpath: str) -> str:
    """For a path to `src` attributes, the path to their elements, since a lazy image may have no `src`."""
    owners, count = _SOURCE_STEP.subn("", xpath)
    is_all = count == xpath.count("|") + 1 and not owners.endswith("/")
    return owners if is_all else ""


def source_of(element: Element) -> str:
    return source_address(element) if element.tag == "img" else element.get("src", "")


def _cents_after(node: str) -> str:
    """The text node of `$19<sup>99</sup>` is not the price without them."""
    holder = holder_of(node)
    if holder is None or not isinstance(node, etree._ElementUnicodeResult):
        return ""
    before = node.getparent() if node.is_tail else None
    following = next(iter(holder), None) if before is None else before.getnext()
    substitute = None if following is None else stand_in(following)
    return substitute.text if substitute and substitute.is_cents else ""


def _spaced_text(node: Element | str, with_hidden: bool, unstruck: bool) -> str:
    if isinstance(node, str):
        return node
    if node.tag in INVISIBLE_TAGS:
        return ""
    text = node_text(node, with_hidden=with_hidden, unstruck=unstruck)
    if node.tag in BLOCK_TAGS:
        return f" {text} "
    whole = "".join(node.itertext())
    return " " * whole[:1].isspace() + text + " " * whole[-1:].isspace()
