"""The sample's pages as light trees that know how much of each part's text is the page's own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from induction.learn.records.names import Name, names_of, words_of
from induction.page.hiding import Hiding
from induction.page.model import Document, Element
from induction.page.tags import INVISIBLE_TAGS
from induction.page.tokens import squeeze, text_size
from induction.page.visibility import hiding

TEXT_TAG = "text()"
XML_SPACE = " \t\r\n"
CAPTION = re.compile(r"[^\d:：]{1,40}[:：](?!//)")
# Forums that are applications serve their threads to crawlers inside <noscript>.
_SKIPPED_TAGS = INVISIBLE_TAGS - {"noscript"}
# A text on more than this share of the pages belongs to the template.
_STOCK_SHARE = 0.4


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """An element, or a text node that is not blank."""

    element: Element
    """For a text node, the element that holds it."""
    tag: str
    names: tuple[Name, ...]
    parent: "Node | None"
    page: int
    start: int
    """The node's text nodes are `Outline.texts[start:end]`."""
    end: int = 0
    place: int = 0
    """The index among the parent's children."""
    label: str = ""
    """What kind of part this is: its own name, else its tag under the nearest named ancestor."""
    text: str = ""
    """Only a text node has text."""
    in_link: bool = False
    children: list["Node"] = field(default_factory=list)

    @property
    def words(self) -> str:
        return words_of(self.names)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def holds(self, other: "Node") -> bool:
        """Whether all the other's text is inside this node."""
        return self.start <= other.start and other.end <= self.end


class Outline:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.texts: list[Node] = []
        """Every text node of every page, in order."""
        self.nodes: dict[Element, Node] = {}
        self.bodies = [self._add_page(document.body, page) for page, document in enumerate(documents)]
        self.labels = [node.label for node in self.texts]
        self.uses = Counter(node.text for node in self.texts)
        self.captions = Counter(found[0] for node in self.texts if (found := CAPTION.match(node.text)))
        pages = Counter(text for text, _ in {(node.text, node.page) for node in self.texts})
        most_pages = max(1.0, _STOCK_SHARE * len(documents))
        self.weights = [text_size(n.text) if pages[n.text] <= most_pages else 0 for n in self.texts]
        """The size of each text node, or 0 if it is the template's."""
        self._totals = [0, *accumulate(self.weights)]

    def mass(self, start: int, end: int) -> int:
        """How much the text nodes in this range say that the template does not."""
        return self._totals[end] - self._totals[start]

    def texts_of(self, node: Node) -> list[Node]:
        return self.texts[node.start : node.end]

    def _add_page(self, body: Element, page: int) -> Node:
        top = self.nodes[body] = Node(body, "body", (), None, page, len(self.texts), label="body")
        self._add_text(top, body.text)
        open_nodes = [(top, iter(body))]
        while open_nodes:
            parent, children = open_nodes[-1]
            element = next(children, None)
            if element is None:
                open_nodes.pop()
                parent.end = len(self.texts)
                if parent.parent:
                    self._add_text(parent.parent, parent.element.tail)
            elif element.tag in _SKIPPED_TAGS:
                self._add_text(parent, element.tail)
            elif hiding(element) == Hiding.SWITCHED_OFF:
                # It keeps its place among its siblings, since rules count those.
                open_nodes.append((self._add_element(parent, element, None), iter(())))
            else:
                open_nodes.append((self._add_element(parent, element, element.text), iter(element)))
        return top

    def _add_element(self, parent: Node, element: Element, text: str | None) -> Node:
        tag, names = str(element.tag), names_of(element)
        node = Node(element, tag, names, parent, parent.page, len(self.texts), place=len(parent.children))
        node.label = f"{tag}.{names[0].word}" if names and names[0].word else _unnamed_label(node, parent)
        node.in_link = parent.in_link or (tag == "a" and element.get("href") is not None)
        parent.children.append(node)
        self.nodes[element] = node
        self._add_text(node, text)
        return node

    def _add_text(self, parent: Node, text: str | None) -> None:
        # XPath counts a no-break space as text, so positions here must count it too.
        if text and text.strip(XML_SPACE):
            index, place = len(self.texts), len(parent.children)
            node = Node(parent.element, TEXT_TAG, (), parent, parent.page, index, index, place, parent.label)
            node.text, node.in_link = squeeze(text), parent.in_link
            parent.children.append(node)
            if node.text:
                node.end += 1
                self.texts.append(node)


def _unnamed_label(node: Node, parent: Node) -> str:
    named, _, cell = parent.label.partition(" ")[0].partition("|")
    if node.tag in ("td", "th"):
        cell = str(node.place)
    return f"{named}|{cell} {node.tag}"
