"""Running many rules in one place of a page, at the price of one search for each anchor that they share."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from induction.page.blocks import BLOCK_TAGS, INVISIBLE_TAGS, shown_text
from induction.page.model import Element
from induction.page.tokens import squeeze
from induction.wrapper.xpath import compiled, select

# A first step that searches the whole page for a name: //div[@id="main"], //ul[has-class("x")].
_ANCHORED = re.compile(r'//([\w-]+\[(?:@[\w-]+="[^"]*"|has-class\("[^"]*"\))\])(/.*)?', re.DOTALL)


class Scope:
    """A page's root, or a container in it, with what has been selected from it so far."""

    __slots__ = ("_selected", "_texts", "element")

    def __init__(self, element: Element) -> None:
        self.element = element
        self._selected: dict[str, list[Element | str]] = {}
        self._texts: dict[str, list[str]] = {}

    def nodes(self, xpath: str) -> list[Element | str]:
        if (found := self._selected.get(xpath)) is None:
            found = self._selected[xpath] = self._select(xpath)
        return found

    def elements(self, xpath: str) -> list[Element]:
        return [node for node in self.nodes(xpath) if isinstance(node, Element)]

    def texts(self, xpath: str) -> list[str]:
        """Each selected node's text as a reader sees it."""
        if (found := self._texts.get(xpath)) is None:
            nodes = self.nodes(xpath)
            found = self._texts[xpath] = [squeeze(n) if isinstance(n, str) else shown_text(n) for n in nodes]
        return found

    def joined(self, xpath: str) -> str:
        return joined_text(self.nodes(xpath))

    def scripts(self, xpath: str) -> list[str]:
        """Each selected node's text, untouched."""
        return [node if isinstance(node, str) else node.text or "" for node in self.nodes(xpath)]

    def _select(self, xpath: str) -> list[Element | str]:
        anchor, rest = _split(xpath)
        if not anchor:
            return select(self.element, xpath)
        anchors = self.nodes(anchor)
        if not rest:
            return anchors
        result: Any = compiled(rest)(self.element, anchors=anchors)  # type: ignore[arg-type]
        return result if isinstance(result, list) else []


def joined_text(nodes: Iterable[Element | str]) -> str:
    """The nodes as one text, spaced as the page spaces them."""
    return squeeze("".join(map(_spaced_text, nodes)))


@lru_cache(maxsize=16384)
def _split(xpath: str) -> tuple[str, str]:
    """The anchor in the form that libxml2 searches fastest, and the rest of the path."""
    match = _ANCHORED.fullmatch(xpath)
    if not match:
        return "", ""
    return f"/descendant::{match[1]}", f"$anchors{match[2]}" if match[2] else ""


def _spaced_text(node: Element | str) -> str:
    if isinstance(node, str):
        return node
    if node.tag in INVISIBLE_TAGS:
        return ""
    if node.tag in BLOCK_TAGS:
        return f" {shown_text(node)} "
    whole = "".join(node.itertext())
    return " " * whole[:1].isspace() + shown_text(node) + " " * whole[-1:].isspace()
