"""Selecting and reading nodes for many rules in one place, with one search for each shared anchor."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar

from lxml import etree

from induction.page.blocks import shown_text
from induction.page.embedded import EmbeddedJson, ParsedNodes
from induction.page.hiding import Hiding, own_hiding
from induction.page.hints import is_side_box
from induction.page.images import source_address
from induction.page.model import Element
from induction.page.paths import classes_of, in_document_order, outermost
from induction.page.regions import BOX_TAGS
from induction.page.stand_ins import may_be_hidden, stand_in
from induction.page.struck import STRUCK_TAGS, struck_on_page, struck_parts
from induction.page.tags import BLOCK_TAGS, INVISIBLE_TAGS
from induction.page.tokens import squeeze
from induction.page.visibility import hiding
from induction.page.xpath import compiled, outline, searches, select, select_elements

_Node = TypeVar("_Node", bound=Element | str)

_FEW_STARTS = 40
_ITEM_BOXES = ("ul", "ol", "article")
_PLAIN_PATH = re.compile(r"\.?/(?:[\w/:@*.\[\]-]|(?<=text|node)\(\))*")
_NAME_SEARCH = re.compile(r'\.?//([a-z]\w*)\[(?:@([a-z][\w-]*)="([^"]+)"|has-class\("([^"\s]+)"\))\]')

# Only a style sheet parts the two in `3 May 2020<b>4:29</b>`, and in `<b>Step 1</b>Heat`.
_GLUED = re.compile(r"(\b(?:19|20)\d\d(?=\d\d?:\d\d\b)|^[^\W\d]+ \d\d?(?=[A-Z][a-z]))")
_SOURCE_STEP = re.compile(r"/@src(?=\s*(?:\||$))")


class Scope:
    """A page's root, or a container in it, with what has been selected from it so far."""

    __slots__ = (
        "_attributes",
        "_hidings",
        "_json",
        "_parsed",
        "_raw_text",
        "_selected",
        "_side_boxes",
        "_texts",
        "element",
        "veiled",
    )

    def __init__(self, element: Element) -> None:
        self.element = element
        self.veiled: list[Element] = []
        """Around the nodes that were read, the elements that may hide them, as their surroundings decide."""
        self._selected: dict[str, list[Element | str]] = {}
        self._texts: dict[tuple[str, bool, bool], list[str]] = {}
        self._json: dict[str, EmbeddedJson] = {}
        self._parsed: ParsedNodes = {}
        self._side_boxes: dict[Element | None, int] = {None: 0}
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

    def union(self, xpaths: Sequence[str]) -> list[Element]:
        """The elements that any of the paths selects, in document order."""
        found = [elements for xpath in xpaths if (elements := self.elements(xpath))]
        if len(found) < 2:
            return found[0] if found else []
        return in_document_order(set(chain.from_iterable(found)), self.element)

    def has(self, xpath: str) -> bool:
        return bool(self.nodes(xpath))

    def shown(self, xpath: str) -> list[Element]:
        """The selected elements that a reader gets, such as one list of two for different screens."""
        return self.least_hidden(self.elements(xpath))

    def texts(self, xpath: str, *, hidden: bool = False, unstruck: bool = False) -> list[str]:
        """Each selected node's text as a reader sees it. Nodes that are switched off count if `hidden`."""
        if (found := self._texts.get((xpath, hidden, unstruck))) is None:
            found = self._texts[xpath, hidden, unstruck] = self._read(xpath, hidden, unstruck)
        return found

    def joined(self, xpath: str, *, hidden: bool = False, unstruck: bool = False) -> str:
        nodes = self.unstruck(xpath) if unstruck else self.nodes(xpath)
        return joined_text(nodes if hidden else self.least_hidden(nodes), unstruck=unstruck)

    def json(self, xpath: str, *, unstruck: bool = False) -> EmbeddedJson:
        """The JSON in the selected scripts or attributes."""
        if unstruck:
            return EmbeddedJson(self.unstruck(xpath), self._parsed)
        if (found := self._json.get(xpath)) is None:
            # `//div/@data-x` is quicker in one search than from each of the page's `div`.
            nodes = select(self.element, xpath) if "/@" in xpath else self.nodes(xpath)
            found = self._json[xpath] = EmbeddedJson(nodes, self._parsed)
        return found

    def side_boxes(self, element: Element) -> int:
        """How many of the boxes around it may be about another thing than the page is, as a card is."""
        # Only boxes are sure to stay when a page is cut to its regions.
        box, unknown = next(element.iterancestors(*BOX_TAGS), None), []
        while box is not None and box not in self._side_boxes:
            unknown.append(box)
            box = next(box.iterancestors(*BOX_TAGS), None)
        count = self._side_boxes[box]
        for box in reversed(unknown):
            is_aside = box.tag in _ITEM_BOXES or is_side_box(box)
            count += is_aside and next(box.iter("h1"), None) is None
            self._side_boxes[box] = count
        return count

    def _read(self, xpath: str, hidden: bool, unstruck: bool) -> list[str]:
        owners = owners_of_sources(xpath)
        nodes = self.unstruck(owners or xpath) if unstruck else self.nodes(owners or xpath)
        if not nodes:
            return []
        if owners:
            return [squeeze(source_of(node)) for node in nodes if isinstance(node, Element)]
        if len(nodes) == 1:
            is_seen = hidden or self._hiding(holder_of(nodes[0])) <= Hiding.OTHER_READER
            return [node_text(nodes[0], unstruck=unstruck)] if is_seen else []
        seen = nodes if hidden else self.least_hidden(nodes)
        return [node_text(node, unstruck=unstruck) for node in seen]

    def least_hidden(self, nodes: list[_Node]) -> list[_Node]:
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
        while unknown:
            element = unknown.pop()
            if may_be_hidden(element):
                level = max(level, hiding(element))
                self.veiled += [element] if element.tag in STRUCK_TAGS or own_hiding(element) else []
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
    # Only an element can be the start of the rest.
    if end < len(xpath) and not xpath.startswith("//text()", start):
        return xpath[:end], f".{xpath[end:]}"
    return (xpath[:start], f".{xpath[start:]}") if start > 1 else ("", xpath)


def node_text(
    node: Element | str, *, with_hidden: bool = False, unstruck: bool = False, drop: str = ""
) -> str:
    """Less the parts that `drop` selects. If `unstruck`, less what is struck out, node or part."""
    if unstruck and is_struck_node(node):
        return ""
    if not isinstance(node, str):
        skip = struck_parts(node) if unstruck else ()
        skip = {*skip, *select_elements(node, drop)} if drop else skip
        text = shown_text(node, skip, with_hidden=with_hidden)
        return _GLUED.sub(r"\1 ", text) if len(node) and (":" in text or _GLUED.match(text)) else text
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
    # The rule may not select the space between two elements.
    whole = "".join(node.itertext()) + (node.tail if node.tail and node.tail.isspace() else "")
    return " " * whole[:1].isspace() + text + " " * whole[-1:].isspace()
