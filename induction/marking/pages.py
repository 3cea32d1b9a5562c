"""The sampled pages, with a number for each node, and the nodes that each field's values come from.

The browser and the learner speak of a node by its number: `<p>Price <b>5</b></p>` has the nodes 0 `<p>`,
1 "Price ", 2 `<b>` and 3 "5".
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from induction.errors import InductionError
from induction.learn.columns.nodes import Node, select_nodes
from induction.learn.columns.spots import Finder, finder
from induction.learn.columns.units import PageSet
from induction.learn.teach.learner import ExampleLearner
from induction.marking.sheet import FieldPath
from induction.page.metadata import Origin
from induction.page.model import Document, Element, Page
from induction.wrapper.fields import Field, Rule, containers, rule_texts
from induction.wrapper.scope import Scope
from induction.wrapper.teaching import Example


class JsonNode(NamedTuple):
    """A key of embedded JSON. It is numbered after the page's own nodes."""

    parent: int
    key: str
    rule: Rule
    texts: Sequence[str]
    """Empty for a key that only holds others."""


@dataclass(frozen=True, eq=False)
class MarkablePage:
    number: int
    name: str
    """What the examples file calls it."""
    template: str
    document: Document
    peers: PageSet
    """The pages of its template, among which it stands at `index`."""
    index: int

    @property
    def scope(self) -> Scope:
        return self.peers.units[self.index].scope

    @property
    def origin(self) -> Origin:
        return self.peers.units[self.index].origin

    @property
    def text(self) -> Finder:
        return finder(self.peers, self.index)

    @cached_property
    def nodes(self) -> list[Node]:
        """Elements and text nodes in document order. A node's place here is its number."""
        return list(_walk(self.document.root))

    @cached_property
    def json_nodes(self) -> list[JsonNode]:
        """Each key comes after the one that holds it, and the outermost belong to the script's element."""
        found: list[JsonNode] = []
        for source in self.peers.units[self.index].json:
            numbers = {"": self.number_of(Node(source.element))}
            for whole in source.paths:
                for path in accumulate(whole.split("."), lambda outer, key: f"{outer}.{key}"):
                    if path not in numbers:
                        outer, _, key = path.rpartition(".")
                        numbers[path] = len(self.nodes) + len(found)
                        rule = Rule(source.xpath, json=path)
                        found.append(JsonNode(numbers[outer], key, rule, source.paths.get(path, ())))
        return found

    def json_node(self, number: int | None) -> JsonNode | None:
        """None if the number is not that of a JSON key."""
        if number is None or number < len(self.nodes):
            return None
        place = number - len(self.nodes)
        return self.json_nodes[place] if place < len(self.json_nodes) else None

    @cached_property
    def _numbers(self) -> dict[Node, int]:
        return {node: number for number, node in enumerate(self.nodes)}

    def number_of(self, node: Node) -> int:
        """An attribute has the number of its element."""
        return self._numbers[node if node.is_text else Node(node.element)]

    def holds(self, node: Node) -> bool:
        """False for an object of embedded JSON, which is on no page."""
        return (node if node.is_text else Node(node.element)) in self._numbers

    def node(self, number: int, attribute: str = "") -> Node:
        if not 0 <= number < len(self.nodes):
            raise InductionError(f"{self.name} has no node {number}. Reload the page.")
        node = self.nodes[number]
        return Node(node.holder, f"@{attribute}") if attribute else node


def markable_pages(
    documents: Mapping[str, Sequence[Document]],
    learner: ExampleLearner,
    sources: Sequence[str],
    given_names: Sequence[str],
) -> list[MarkablePage]:
    """Each template's pages by name, the commonest template first. A page keeps a name it was given."""
    given = {find_document(learner, name): name for name in reversed(given_names)}
    captures = Counter(document.page.url for group in documents.values() for document in group)
    pages: list[MarkablePage] = []
    for template, group in sorted(documents.items(), key=lambda item: -len(item[1])):
        names = [given.get(d) or _name(d.page, sources, captures[d.page.url]) for d in group]
        for index in sorted(range(len(group)), key=names.__getitem__):
            peers = learner.pages(template)
            pages.append(MarkablePage(len(pages), names[index], template, group[index], peers, index))
    return pages


def find_document(learner: ExampleLearner, name: str) -> Document | None:
    try:
        return learner.find(Example(name))[1]
    except InductionError:
        return None


def _name(page: Page, sources: Sequence[str], captures: int) -> str:
    """A URL outlasts a new crawl, so it is preferred wherever it means one page."""
    if page.url and captures == 1:
        return page.url
    for source in sources:
        for folder in (Path(source), Path(source).parent):
            if page.source.startswith(f"{folder}/"):
                return page.source.removeprefix(f"{folder}/")
    return page.source


def _walk(root: Element) -> Iterator[Node]:
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            yield Node(element)
            if element.text:
                yield Node(element, "text")
        elif element.tail and element is not root:
            yield Node(element, "tail")


class ValuePlace(NamedTuple):
    path: FieldPath
    text: str
    """The value before its type is applied; empty for a group's container."""
    nodes: Sequence[Node]
    """One node, unless the rule joins several or computes its value."""


def find_places(fields: Sequence[Field], scope: Scope, path: FieldPath = ()) -> Iterator[ValuePlace]:
    """Values that a field refuses are among them: those are the ones that a person wants to see."""
    for field in fields:
        own = (*path, field.name)
        if field.members:
            for container in containers(field, scope):
                yield ValuePlace(own, "", [Node(container)])
                yield from find_places(field.members, Scope(container), own)
            continue
        for rule in field.rules:
            if rule_texts(rule, scope):
                yield from (
                    place for place in rule_places(rule, scope, own) if place.text not in field.blanks
                )
                break


def rule_places(rule: Rule, scope: Scope, path: FieldPath) -> Iterator[ValuePlace]:
    nodes = select_nodes(scope.element, rule.xpath)
    texts = rule_texts(rule, scope)
    if rule.join or rule.json or not nodes:
        yield from (ValuePlace(path, text, nodes) for text in texts)
        return
    # Values come in the order of their nodes, and a node gives several only if the rule splits it.
    wholes, start = [node.text for node in nodes], 0
    for text in texts:
        at = next((at for at in range(start, len(nodes)) if text in wholes[at]), len(nodes) - 1)
        yield ValuePlace(path, text, [nodes[at]])
        start = at if rule.split and not rule.part else at + 1
