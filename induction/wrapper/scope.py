"""Running many rules in one place of a page, at the price of one search for each anchor that they share."""

import re
from functools import lru_cache
from typing import Any, TypeVar

from lxml import etree

from induction.page.embedded import EmbeddedJson, ParsedNodes
from induction.page.hiding import Hiding, own_hiding
from induction.page.model import Element
from induction.page.paths import classes_of, outermost
from induction.page.stand_ins import may_be_hidden
from induction.page.tokens import squeeze
from induction.page.visibility import hiding
from induction.page.xpath import compiled, outline, searches, select
from induction.wrapper.nodes import (
    holder_of,
    is_struck_node,
    joined_text,
    node_text,
    owners_of_sources,
    source_of,
)

_Node = TypeVar("_Node", bound=Element | str)

_FEW_STARTS = 40
_PLAIN_PATH = re.compile(r"\.?/(?:[\w/:@*.\[\]-]|(?<=text|node)\(\))*")
_NAME_SEARCH = re.compile(r'\.?//([a-z]\w*)\[(?:@([a-z][\w-]*)="([^"]+)"|has-class\("([^"\s]+)"\))\]')


class Scope:
    """A page's root, or a container in it, with what has been selected from it so far."""

    __slots__ = (
        "_attributes",
        "_hidings",
        "_json",
        "_parsed",
        "_raw_text",
        "_selected",
        "_texts",
        "element",
        "veiled",
    )

    def __init__(self, element: Element) -> None:
        self.element = element
        self.veiled: list[Element] = []
        """Around the nodes that were read, the elements whose attributes would hide them."""
        self._selected: dict[str, list[Element | str]] = {}
        self._texts: dict[tuple[str, bool, bool], list[str]] = {}
        self._json: dict[str, EmbeddedJson] = {}
        self._parsed: ParsedNodes = {}
        self._raw_text: str | None = None
        self._hidings: dict[Element | None, Hiding] = dict.fromkeys(
            (None, element, element.getparent()), Hiding.NONE
        )
        self._attributes: dict[tuple[str, str], list[tuple[Element, str]]] = {}

    @classmethod
    def of(cls, place: "Element | Scope") -> "Scope":
        return place if isinstance(place, Scope) else cls(place)

    @property
    def raw_text(self) -> str:
        """All of its text nodes, shown or not."""
        if self._raw_text is None:
            self._raw_text = etree.tostring(self.element, method="text", encoding=str)
        return self._raw_text

    def nodes(self, xpath: str) -> list[Element | str]:
        if (found := self._selected.get(xpath)) is None:
            found = self._selected[xpath] = self._select(xpath)
        return found

    def unstruck(self, xpath: str) -> list[Element | str]:
        """The selected nodes that are not struck out."""
        nodes = self.nodes(xpath)
        if nodes and type(nodes[0]) is str:
            nodes = select(self.element, xpath, smart=True)
        return [node for node in nodes if not is_struck_node(node)]

    def elements(self, xpath: str) -> list[Element]:
        return [node for node in self.nodes(xpath) if not isinstance(node, str)]

    def has(self, xpath: str) -> bool:
        return bool(self.nodes(xpath))

    def shown(self, xpath: str) -> list[Element]:
        """The selected elements that a reader gets, such as one list of two for different screens."""
        return self._least_hidden(self.elements(xpath))

    def texts(self, xpath: str, *, hidden: bool = False, unstruck: bool = False) -> list[str]:
        """Each selected node's text as a reader sees it. Nodes that are switched off count if `hidden`."""
        if (found := self._texts.get((xpath, hidden, unstruck))) is None:
            found = self._texts[xpath, hidden, unstruck] = self._read(xpath, hidden, unstruck)
        return found

    def joined(self, xpath: str, *, hidden: bool = False, unstruck: bool = False) -> str:
        nodes = self.unstruck(xpath) if unstruck else self.nodes(xpath)
        return joined_text(nodes if hidden else self._least_hidden(nodes), unstruck=unstruck)

    def json(self, xpath: str, *, unstruck: bool = False) -> EmbeddedJson:
        """The JSON in the selected scripts or attributes."""
        if unstruck:
            return EmbeddedJson(self.unstruck(xpath), self._parsed)
        if (found := self._json.get(xpath)) is None:
            # `//div/@data-x` is quicker in one search than from each of the page's `div`.
            nodes = select(self.element, xpath) if "/@" in xpath else self.nodes(xpath)
            found = self._json[xpath] = EmbeddedJson(nodes, self._parsed)
        return found

    def _read(self, xpath: str, hidden: bool, unstruck: bool) -> list[str]:
        owners = owners_of_sources(xpath)
        nodes = self.unstruck(owners or xpath) if unstruck else self.nodes(owners or xpath)
        if not nodes:
            return []
        if owners:
            return [squeeze(source_of(node)) for node in nodes if isinstance(node, Element)]
        seen = nodes if hidden else self._least_hidden(nodes)
        return [node_text(node, unstruck=unstruck) for node in seen]

    def _least_hidden(self, nodes: list[_Node]) -> list[_Node]:
        """A copy for screen readers or small screens is taken only where there is no other."""
        levels = [self._hiding(holder_of(node)) for node in nodes]
        if not any(levels):
            return nodes
        has_shown_text = any(not level and node_text(node) for node, level in zip(nodes, levels, strict=True))
        allowed = Hiding.NONE if has_shown_text else Hiding.OTHER_READER
        return [node for node, level in zip(nodes, levels, strict=True) if level <= allowed]

    def _hiding(self, element: Element | None) -> Hiding:
        """Of the element or one around it, short of the scope's own, which was chosen already."""
        known, unknown = self._hidings, []
        while element is not None and element not in known:
            unknown.append(element)
            element = element.getparent()
        level = known[element]
        for element in reversed(unknown):
            if may_be_hidden(element):
                level = max(level, hiding(element))
                self.veiled += [element] if own_hiding(element) else []
            known[element] = level
        return level

    def _select(self, xpath: str) -> list[Element | str]:
        start, rest, search = _plan(xpath)
        if start:
            found = self.nodes(start)
            if len(found) == 1 and isinstance(found[0], Element):
                return select(found[0], rest)
            return _select_from_each(self.elements(start), rest) if found else []
        if search and (xpath[0] == "." or self.element.getparent() is None):
            return self._named(*search)
        return select(self.element, rest)

    def _named(self, tag: str, attribute: str, value: str, is_word: bool) -> list[Element | str]:
        """One pass over a tag's elements serves every search for that tag, ten times as fast as XPath."""
        if (pairs := self._attributes.get((tag, attribute))) is None:
            pairs = [(e, found) for e in self.element.iterdescendants(tag) if (found := e.get(attribute))]
            self._attributes[tag, attribute] = pairs
        if is_word:
            return [e for e, found in pairs if value in found and (found == value or value in classes_of(e))]
        return [e for e, found in pairs if found == value]


def _select_from_each(starts: list[Element], path: str) -> list[Element | str]:
    # libxml2 merges the answers in quadratic time, which those from separate subtrees do not need.
    if len(starts) > _FEW_STARTS and _is_downward(path) and len(outermost(starts)) == len(starts):
        return [node for start in starts for node in select(start, path)]
    result: Any = compiled(f"$found/{path}")(starts[0], found=starts) if starts else []
    return [node for node in result if not isinstance(node, tuple)]


@lru_cache(maxsize=16384)
def _is_downward(path: str) -> bool:
    shape = outline(path).replace("descendant::", "")
    return "::" not in shape and ".." not in shape


@lru_cache(maxsize=16384)
def _plan(xpath: str) -> tuple[str, str, tuple[str, str, str, bool] | None]:
    return (*_split(xpath), None if "//html[" in xpath else _name_search(xpath))


def _name_search(xpath: str) -> tuple[str, str, str, bool] | None:
    """For `//tag[@name="value"]` or `//tag[has-class("value")]`: the three, and which it is."""
    match = _NAME_SEARCH.fullmatch(xpath)
    return match and (match[1], match[2] or "class", match[3] or match[4], not match[2])


def _split(xpath: str) -> tuple[str, str]:
    """The path up to its last search, which other rules may share, and the rest, relative to that."""
    found = searches(xpath) if _PLAIN_PATH.fullmatch(outline(xpath)) else []
    if not found:
        return "", xpath
    start, end = found[-1]
    if end < len(xpath):
        return xpath[:end], f".{xpath[end:]}"
    return (xpath[:start], f".{xpath[start:]}") if start > 1 else ("", xpath)
