"""The site tree: the sample's DOM trees merged into one.

A node stands for one prefix expression: the path from the root, written with tags and stable names.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from induction.learn.columns.lexicon import is_fragile
from induction.learn.sampling import SampledPage
from induction.learn.shares import MOST
from induction.learn.tree.vocabulary import Step, Vocabulary
from induction.page.blocks import Block
from induction.page.model import Element
from induction.page.paths import classes_of, tag_of
from induction.page.xpath import select_elements
from induction.wrapper.scope import Scope

# Unnamed elements that lay a page out; where their number is fixed, position tells them apart.
_LAYOUT_TAGS = frozenset({"div", "table", "tr", "td", "section", "center"})
_PROSE_TAGS = frozenset(
    "p a b i u em strong small sub sup span font code pre blockquote ul ol li dl dt dd h2 h3 h4 h5 h6".split()
)
# A table that only lays a page out has no more rows than this.
_LAYOUT_ROWS = 5
# Sampled pages must agree this often on the number of siblings for positions to mean anything.
_STEADY_SHARE = 0.75
# More like siblings than this are a list, even if every page has as many.
_MAX_PANELS = 24
_FEWEST_CARDS = 4


@dataclass(slots=True, eq=False)
class SiteNode:
    step: Step
    parent: "SiteNode | None"
    elements: dict[int, list[Element]]
    """The elements that it stands for, by the page's index in the sample."""
    position: int | None = None
    """Its place among the siblings with its tag, from 1, where that is what identifies it."""
    children: list["SiteNode"] = field(default_factory=list)
    blocks: list[tuple[int, Block]] = field(default_factory=list)
    """The blocks that its elements hold directly, each with its page's index."""

    @property
    def label(self) -> str:
        return f"{self.step}[{self.position}]" if self.position else str(self.step)

    @property
    def is_prose(self) -> bool:
        """Whether it is markup that an author puts in a text, not a place that the template made."""
        return self.step.tag in _PROSE_TAGS and not self.step.id and not self.position

    @property
    def is_data_table(self) -> bool:
        """Whether it is a table with headings and many rows, which is read whole."""
        if self.step.tag != "table":
            return False
        rows = select_elements(next(iter(self.elements.values()))[0], "tr | */tr")
        return len(rows) > _LAYOUT_ROWS and len(rows[0].findall("th")) > 2

    @property
    def home(self) -> "SiteNode":
        """The place that the template made for this node's text."""
        node = self
        while node.is_prose and node.parent:
            node = node.parent
        return node

    def ancestors(self) -> Iterator["SiteNode"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def walk(self) -> Iterator["SiteNode"]:
        """This node and all below it, parents first."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.children)


class SiteTree:
    """Only elements that hold text are merged."""

    def __init__(self, pages: Sequence[SampledPage], vocabulary: Vocabulary) -> None:
        self.pages = pages
        self.vocabulary = vocabulary
        self.root = SiteNode(Step("body"), None, {i: [page.document.body] for i, page in enumerate(pages)})
        self.scopes = [Scope(page.document.root) for page in pages]
        self.node_of: dict[Element, SiteNode] = {}
        self._with_text = _text_holders(pages) - {row for page in pages for row in page.rows}
        self.nodes: list[SiteNode] = []
        """Parents come before their children."""
        for node in self.root.walk():
            self.nodes.append(node)
            self.node_of.update((e, node) for elements in node.elements.values() for e in elements)
            node.children = self._rows() if node is self.root and pages[0].rows else self._children(node)
        for index, page in enumerate(pages):
            for block in page.blocks:
                self.node_of[block.holder].blocks.append((index, block))

    def _rows(self) -> list[SiteNode]:
        """Records are alike by choice, whatever stripes their classes give them."""
        nodes: dict[tuple[int, str], SiteNode] = {}
        for index, page in enumerate(self.pages):
            for offset, row in enumerate(page.rows):
                tag = tag_of(row)
                if (offset, tag) not in nodes:
                    nodes[offset, tag] = SiteNode(Step(tag), self.root, {})
                nodes[offset, tag].elements[index] = [row]
        return list(nodes.values())

    def _children(self, parent: SiteNode) -> list[SiteNode]:
        groups: dict[Step, dict[int, list[Element]]] = defaultdict(lambda: defaultdict(list))
        for index, elements in parent.elements.items():
            for element in elements:
                for child in element:
                    if child in self._with_text:
                        groups[self.vocabulary.step(child)][index].append(child)
        nodes = [SiteNode(step, parent, dict(found)) for step, found in groups.items()]
        positions: dict[Element, int] = {}
        merged = _merge_variants(nodes, len(parent.elements))
        return [part for node in merged for part in _split_by_position(node, positions)]


def _text_holders(pages: Sequence[SampledPage]) -> set[Element]:
    found: set[Element] = set()
    for page in pages:
        # What is around a record is no part of it, though it may be of another that was left unclosed.
        found.update(page.rows)
        for block in page.blocks:
            element: Element | None = block.holder
            while element is not None and element not in found:
                found.add(element)
                element = element.getparent()
    return found


def _merge_variants(nodes: list[SiteNode], pages: int) -> list[SiteNode]:
    """Join siblings that share a name and never share a page: one element with an optional class."""
    merged: list[SiteNode] = []
    for node in nodes:
        others = merged if len(node.elements) < pages else ()
        twin = next((other for other in others if _are_variants(node, other)), None)
        if twin is None:
            merged.append(node)
            continue
        shared = tuple(name for name in twin.step.classes if name in node.step.classes)
        twin.step = Step(node.step.tag, node.step.id if node.step.id == twin.step.id else "", shared)
        twin.elements = dict(sorted((twin.elements | node.elements).items()))
    return merged


def _are_variants(a: SiteNode, b: SiteNode) -> bool:
    if a.step.tag != b.step.tag or not a.elements.keys().isdisjoint(b.elements):
        return False
    if a.step.id and b.step.id:
        return a.step.id == b.step.id
    shared = set(a.step.classes) & set(b.step.classes)
    if shared and 2 * len(shared) >= min(len(a.step.classes), len(b.step.classes)):
        return True
    return _are_two_builds(a, b)


def _are_two_builds(a: SiteNode, b: SiteNode) -> bool:
    """Whether they have the same place on different pages, and differ only in generated classes."""
    differing = set(a.step.classes) ^ set(b.step.classes)
    if not differing or not all(map(is_fragile, differing)):
        return False
    ours, theirs = ([own[0] for own in node.elements.values()] for node in (a, b))
    if {e.getroottree().getroot() for e in ours} & {e.getroottree().getroot() for e in theirs}:
        return False
    return _place_among_siblings(ours[0]) == _place_among_siblings(theirs[0])


def _place_among_siblings(element: Element) -> int:
    return len(list(element.itersiblings(tag_of(element), preceding=True)))


def _split_by_position(node: SiteNode, positions: dict[Element, int]) -> list[SiteNode]:
    """`positions` keeps each element's place among its tag's, for the node's siblings to use too."""
    if node.step.id or node.step.tag not in _LAYOUT_TAGS or len(node.elements) < 2:
        return [node]
    if any(len(node.parent.elements[index]) > 1 for index in node.elements if node.parent):
        return [node]
    counts = [len(elements) for elements in node.elements.values()]
    usual = max(counts, key=counts.count)
    if not 1 < usual <= _MAX_PANELS or counts.count(usual) < _STEADY_SHARE * len(counts):
        return [node]
    if _are_cards(max(node.elements.values(), key=len)):
        return [node]
    places: dict[int, dict[int, list[Element]]] = defaultdict(dict)
    for index, elements in node.elements.items():
        if elements[0] not in positions:
            siblings = next(elements[0].iterancestors()).iterchildren(node.step.tag)
            positions.update((sibling, number) for number, sibling in enumerate(siblings, 1))
        for element in elements:
            places[positions[element]][index] = [element]
    if sum(len(found) >= _STEADY_SHARE * len(counts) for found in places.values()) < usual:
        return [node]
    return [SiteNode(node.step, node.parent, found, place) for place, found in sorted(places.items())]


def _are_cards(siblings: Sequence[Element]) -> bool:
    """Whether they are made alike, and each leads elsewhere. Every full page of a list has as many."""
    if len(siblings) < _FEWEST_CARDS:
        return False
    links = {next((link.get("href") for link in own.iter("a")), None) for own in siblings}
    if None in links or len(links) < len(siblings):
        return False
    names = [{name for part in own.iterdescendants() for name in classes_of(part)} for own in siblings]
    shared = set.intersection(*names)
    return len(shared) > 1 and len(shared) * len(siblings) > MOST * sum(map(len, names))
