"""The places in a tree that can hold a value: elements, text nodes and attributes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from induction.page.blocks import shown_text
from induction.page.hiding import Hiding
from induction.page.model import Element
from induction.page.stand_ins import NOTHING, StandIn, stand_in, stand_in_of_root
from induction.page.tokens import squeeze
from induction.page.visibility import hiding
from induction.wrapper.nodes import source_of

_XML_SPACE = re.compile(r"[ \t\r\n]+")


class Node(NamedTuple):
    element: Element
    place: str = ""
    """Empty for the element itself, `text` or `tail` for a text node, `@name` for an attribute."""

    @property
    def is_text(self) -> bool:
        return self.place in ("text", "tail")

    @property
    def holder(self) -> Element:
        """The element itself, or the one that the text node or attribute belongs to."""
        parent = self.element.getparent() if self.place == "tail" else None
        return self.element if parent is None else parent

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

    @property
    def parent(self) -> Element | None:
        return self.element.getparent() if self.place in ("", "tail") else self.element


class Cut(NamedTuple):
    """The steps of a rule that follow its XPath."""

    json: str = ""
    after: str = ""
    before: str = ""
    split: str = ""
    part: int = 0
    through: int = 0
    hidden: bool = False


class Spot(NamedTuple):
    """One reading of a value: a node, and how the value is cut from its text."""

    node: Node
    cut: Cut = Cut()
    cost: float = 0.0
    """How much less likely than a plain, visible occurrence this reading is to be the one meant."""

    def dearer(self, cost: float) -> "Spot":
        return Spot(self.node, self.cut, self.cost + cost)


def normalize_space(text: str) -> str:
    """XPath's function, which leaves no-break spaces alone."""
    return _XML_SPACE.sub(" ", text).strip(" ")


def nodes_before(node: Node) -> Iterator[Node]:
    """The node's earlier siblings, nearest first, without text nodes that XPath finds blank."""
    parent = node.parent
    if node.place == "text" or parent is None:
        return
    if node.place == "tail":
        yield Node(node.element)
    for sibling in node.element.itersiblings(preceding=True):
        if normalize_space(sibling.tail or ""):
            yield Node(sibling, "tail")
        yield Node(sibling)
    if normalize_space(parent.text or ""):
        yield Node(parent, "text")


def nodes_after(node: Node) -> Iterator[Node]:
    """The node's later siblings, without text nodes that XPath finds blank."""
    if not node.place and normalize_space(node.element.tail or ""):
        yield Node(node.element, "tail")
    for sibling in node.element if node.place == "text" else node.element.itersiblings():
        yield Node(sibling)
        if normalize_space(sibling.tail or ""):
            yield Node(sibling, "tail")


def text_nodes(root: Element, *, with_hidden: bool = False) -> Iterator[tuple[Node, str]]:
    """The text nodes under `root`, in document order, each with its text.

    Those for screen readers are among them, since they are often a value's only caption.
    """
    # Lazy, because callers often want only the first few texts of an element with thousands of children.
    pending: list[tuple[Element, Iterator[Element]]] = [(root, iter((root,)))]
    while pending:
        parent, children = pending[-1]
        element = next(children, None)
        if element is None:
            pending.pop()
            if parent is not root and (tail := parent.tail) and not tail.isspace():
                yield Node(parent, "tail"), squeeze(tail)
        elif substitute := (stand_in_of_root(root) if element is root else _stand_in(element, with_hidden)):
            if substitute.text:
                yield Node(element), squeeze(substitute.text)
            pending.append((element, iter(())))
        else:
            if (text := element.text) and not text.isspace():
                yield Node(element, "text"), squeeze(text)
            pending.append((element, iter(element)))


def _stand_in(element: Element, with_hidden: bool) -> StandIn | None:
    substitute = stand_in(element, with_hidden)
    if substitute is NOTHING and hiding(element) == Hiding.OTHER_READER:
        return stand_in(element, with_hidden=True)
    return substitute


def tightest(node: Node) -> Node:
    """The element, where the text node is all that it holds."""
    return Node(node.element) if node.place == "text" and not len(node.element) else node
