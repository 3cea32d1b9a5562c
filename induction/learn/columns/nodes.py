"""The places in a page that can hold a value: elements, text nodes and attributes."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from induction.page.blocks import shown_text
from induction.page.hiding import Hiding
from induction.page.images import is_lazy_attribute
from induction.page.model import Element
from induction.page.parse import is_more_than_notice
from induction.page.paths import tag_test
from induction.page.stand_ins import NOTHING, StandIn, stand_in, stand_in_of_root
from induction.page.struck import is_struck
from induction.page.tags import BLOCK_TAGS
from induction.page.tokens import squeeze
from induction.page.visibility import hiding
from induction.page.xpath import standard_xpath
from induction.wrapper.scope import Scope, source_of

Span = tuple[int, int]
"""A stretch of leaves: the first, and the one past the last."""


class Node(NamedTuple):
    element: Element
    place: str = ""
    """Empty for the element itself, `text` or `tail` for a text node, `@name` for an attribute."""

    @property
    def is_text(self) -> bool:
        return self.place in ("text", "tail")

    @property
    def is_attribute(self) -> bool:
        return self.place.startswith("@")

    @property
    def attribute_step(self) -> str:
        """The XPath step, also for a name such as `addthis:title`. Empty if it is no attribute."""
        return f"@{tag_test(self.place[1:])}" if self.is_attribute else ""

    @property
    def holder(self) -> Element:
        """The element itself, or the one that the text node or attribute belongs to."""
        parent = self.element.getparent() if self.place == "tail" else None
        return self.element if parent is None else parent

    @property
    def parent(self) -> Element | None:
        return self.element.getparent() if self.place in ("", "tail") else self.element

    @property
    def raw(self) -> str:
        """The node's string value, as XPath sees it."""
        if self.is_text:
            return (self.element.text if self.place == "text" else self.element.tail) or ""
        return self.element.get(self.place[1:], "") if self.place else "".join(self.element.itertext())

    @property
    def text(self) -> str:
        """The node's text, as a rule gives it."""
        if self.place == "@src":
            return squeeze(source_of(self.element))
        return squeeze(self.raw) if self.place else shown_text(self.element)


class Leaf(NamedTuple):
    """A text node that is not blank, or an element that stands for one, as a formula does."""

    node: Node
    text: str
    gap: str
    """What separates it from the leaf before: nothing, a space or a line break."""
    in_link: bool
    is_unseen: bool
    """Whether it is for screen readers. Such a text is often a value's only caption."""
    is_struck: bool


def read_leaves(
    rows: Sequence[Element], stops: Collection[Element] = (), *, with_hidden: bool = False
) -> tuple[list[Leaf], dict[Element, Span]]:
    """The leaves under `rows` in order, and each element's span. Nothing under `stops` is read."""
    reader = _LeafReader(stops, with_hidden)
    for row in rows:
        reader.read(row)
    return reader.leaves, reader.spans


def is_link_place(place: str) -> bool:
    """Whether an attribute, such as `@href`, holds an address."""
    return place in ("@href", "@src", "@poster") or is_lazy_attribute(place.removeprefix("@"))


def select_nodes(context: Element, xpath: str) -> list[Node]:
    """The nodes that `xpath` selects; none if it computes a value instead."""
    found: Any = _tracing(xpath)(context)
    return _as_nodes(found) if isinstance(found, list) else []


def nodes_of(scope: Scope, xpath: str) -> list[Node]:
    """The same, from what the scope has selected already, where that knows its elements."""
    found = scope.nodes(xpath)
    if all(isinstance(item, Element | etree._ElementUnicodeResult) for item in found):
        return _as_nodes(found)
    owners, _, attribute = xpath.rpartition("/@")
    if owners and attribute.replace("-", "").isalnum() and "|" not in owners and not owners.endswith("/"):
        return [Node(element, f"@{attribute}") for element in scope.elements(owners)]
    return select_nodes(scope.element, xpath)


def _as_nodes(found: list[Any]) -> list[Node]:
    nodes = []
    for item in found:
        if isinstance(item, Element):
            nodes.append(Node(item))
        elif isinstance(item, tuple):
            raise etree.XPathEvalError("a namespace holds no value")
        elif item.getparent() is None:
            continue
        elif item.is_attribute:
            nodes.append(Node(item.getparent(), f"@{item.attrname}"))
        else:
            nodes.append(Node(item.getparent(), "tail" if item.is_tail else "text"))
    return nodes


def pin_of(node: Node) -> str:
    """The XPath that an example's `at` holds for a picked node."""
    path = ""
    for element in (node.holder, *node.holder.iterancestors()):
        parent = element.getparent()
        path = f"/*[{1 if parent is None else parent.index(element) + 1}]{path}"
    if not node.is_text:
        return f"{path}/{node.attribute_step}" if node.place else path
    earlier = []
    if node.place == "tail":
        earlier = [node.holder.text, *(other.tail for other in node.element.itersiblings(preceding=True))]
    return f"{path}/text()[{1 + sum(map(bool, earlier))}]"


@lru_cache
def _tracing(xpath: str) -> etree.XPath:
    """The XPath in the slower form whose texts and attributes know their elements."""
    return etree.XPath(standard_xpath(xpath), regexp=False)


def _is_link(element: Element) -> bool:
    return element.tag == "a" and "href" in element.attrib


class _LeafReader:
    def __init__(self, stops: Collection[Element], with_hidden: bool) -> None:
        self.leaves: list[Leaf] = []
        self.spans: dict[Element, Span] = {}
        self._stops, self._with_hidden = stops, with_hidden
        self._gap = ""
        # For each open element: its first leaf, and whether it is in a link, unseen, struck out.
        self._open = [(0, False, False, False)]

    def read(self, row: Element) -> None:
        walk = etree.iterwalk(row, events=("start", "end"))
        for event, element in walk:
            if element.tag in BLOCK_TAGS:
                self._gap = "\n"
            if event == "end":
                self.spans[element] = (self._open.pop()[0], len(self.leaves))
                if element.tail and element is not row:
                    self._add(element, "tail", element.tail)
            elif substitute := self._enter(element, row):
                if substitute.text:
                    self._gap = "" if substitute.is_cents else self._gap
                    self._add(element, "", substitute.text)
                walk.skip_subtree()
            elif element.text:
                self._add(element, "text", element.text)

    def _enter(self, element: Element, row: Element) -> StandIn | None:
        _, in_link, is_unseen, struck = self._open[-1]
        if element is row:
            substitute = stand_in_of_root(row)
        elif element in self._stops:
            substitute = NOTHING
        elif element.tag == "noscript" and is_more_than_notice(element):
            # Applications serve their lists and threads to crawlers in one.
            substitute = None
        else:
            substitute = stand_in(element, self._with_hidden)
            if substitute is NOTHING and hiding(element) == Hiding.OTHER_READER:
                substitute, is_unseen = stand_in(element, with_hidden=True), True
        self._open.append(
            (len(self.leaves), in_link or _is_link(element), is_unseen, struck or is_struck(element))
        )
        return substitute

    def _add(self, element: Element, place: str, raw: str) -> None:
        if raw[0].isspace():
            self._gap = self._gap or " "
        if text := squeeze(raw):
            _, in_link, is_unseen, struck = self._open[-1]
            self.leaves.append(Leaf(Node(element, place), text, self._gap, in_link, is_unseen, struck))
            self._gap = " " if raw[-1].isspace() else ""
