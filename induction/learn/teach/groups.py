"""Examples bound to their pages, and a group's items bound to their containers.

    <li><b>Bo</b> <em>4</em></li> <li><b>Cy</b> <em>4</em></li>      reviews: [{who: Bo, stars: "4"}]

An item's container is the common ancestor of its members' values, where they lie closest: the first `<li>`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lxml import etree

from induction.errors import InductionError
from induction.learn.columns.column import match_key
from induction.learn.columns.nodes import Node, is_link_place, select_nodes
from induction.learn.columns.spots import Spot, finder, spots_in
from induction.learn.columns.units import PageSet, record_rows, thinned
from induction.learn.records import discover_records
from induction.learn.rules.containers import container_choices, container_rule
from induction.learn.rules.search import MAX_RULES, MAX_TRIES
from induction.learn.rules.steps import AnchorKind, plain_step
from induction.learn.shares import SOME
from induction.learn.teach.goals import Goal
from induction.learn.teach.schema import listed
from induction.page.hiding import Hiding
from induction.page.model import Element
from induction.page.paths import common_ancestor, lineage
from induction.page.visibility import hiding_on_page
from induction.wrapper.fields import Field, Rule, containers, rule_containers
from induction.wrapper.teaching import RECORDS, Example


class FieldError(InductionError):
    """Why a field, or a member such as `reviews.author`, cannot be learned."""

    def __init__(self, field: str, reason: str, page: str = "") -> None:
        super().__init__(field, reason, page)
        self.field, self.reason, self.page = field, reason, page

    def __str__(self) -> str:
        place = f"example page {self.page}, " if self.page else ""
        return f"{place}field {self.field}: {self.reason}."


@dataclass(frozen=True)
class BoundExample:
    """What one example says about one unit: a page, or a container on it."""

    page: str
    """The page's name in the examples file."""
    unit: int
    values: Mapping[str, Any]
    pins: Mapping[str, Node] = field(default_factory=dict)
    wrong: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    prefix: str = ""
    """The names of the groups around these values, for messages."""

    @classmethod
    def of(cls, example: Example, unit: int, root: Element) -> "BoundExample":
        pins = {}
        for place, xpath in example.at.items():
            try:
                nodes = select_nodes(root, xpath)
            except etree.XPathError:
                continue
            if nodes:
                pins[place] = nodes[0]
        return cls(example.page, unit, example.fields, pins, example.wrong)

    def goal(self, name: str, pages: PageSet) -> Goal:
        """Raises InductionError if one of the field's values is not in the unit."""
        values = tuple(listed(self.values[name])) if name in self.values else None
        pinned = [self.pinned(name, number, value) for number, value in enumerate(values or ())]
        for value, spots in zip(values or (), pinned, strict=True):
            if not spots and not finder(pages, self.unit).holds(value):
                raise self.not_found(name, value, pages)
        return Goal(self.unit, values, tuple(pinned[0] if pinned else ()), self.wrong.get(name, ()))

    def pinned(self, name: str, number: int, value: str) -> list[Spot]:
        """The value's readings at the node that was picked; none if the page has changed since."""
        node = self.pins.get(f"{name}.{number}") or (None if number else self.pins.get(name))
        if node is None:
            return []
        if is_link_place(node.place):
            return spots_in(node, value) or [Spot(node)]
        # A click on an element may mean one of its own text nodes, or all of its text.
        places = [node]
        if not node.place and len(node.element):
            places += [Node(node.element, "text"), *(Node(child, "tail") for child in node.element)]
        return [spot for place in places for spot in spots_in(place, value)]

    def not_found(self, name: str, value: str, pages: PageSet) -> FieldError:
        nearest = finder(pages, self.unit).nearest(value)
        return self.error(
            name,
            f'"{value}" is not on the page. The nearest text is "{nearest}". '
            "Copy the value as the page shows it",
        )

    def error(self, name: str, message: str) -> FieldError:
        return FieldError(self.prefix + name, message, self.page)


@dataclass(frozen=True)
class Item:
    """One group of values in an example."""

    example: BoundExample
    """Its values, with the page, or outer container, that it is in."""
    nodes: Mapping[str, Node]
    """Where each of its values was found, by the value's place."""
    container: Element
    spans_siblings: bool = False
    rule: Rule | None = None
    """If it is an object of embedded JSON, the rule for its like."""


def locate_items(name: str, examples: Sequence[BoundExample], pages: PageSet) -> list[Item]:
    """Every typed item of the group, each with its container."""
    items: list[Item] = []
    for example in examples:
        own: list[Item] = []
        for inner in _item_examples(name, example):
            taken = {node for item in own for node in item.nodes.values()}
            if stated := _json_item(inner, pages):
                own.append(stated)
            elif nodes := _closest_nodes(inner, pages, taken):
                own.append(Item(inner, nodes, common_ancestor(node.holder for node in nodes.values())))
        if not any(item.rule for item in own):
            own = _apart([_with_echoes(item, own, pages) for item in own])
        items += own
    if any(item.spans_siblings or item.rule for item in items):
        return items
    # An item that lacks a member has a tighter common ancestor than a whole one.
    fullest = max(items, key=lambda item: len(item.nodes), default=None)
    return [_widened(item, fullest) for item in items] if fullest else []


def group_rules(
    name: str, items: Sequence[Item], examples: Sequence[BoundExample], pages: PageSet, *, many: bool
) -> tuple[Rule, ...]:
    """Rules that select the items' containers. A single group widens until it can be found by name."""
    if items[0].rule:
        return (items[0].rule,)
    absent = [example.unit for example in examples if name in example.values and not example.values[name]]
    by_unit: dict[int, list[Element]] = {}
    for item in items:
        by_unit.setdefault(item.example.unit, []).append(item.container)
    if many:
        rules = _list_rules(by_unit, absent, pages)
        may_be_main = not pages.outer and not absent and (name == RECORDS or len(items) == 1)
        return _as_found(rules, by_unit, pages) if may_be_main else rules
    if all(len(item.nodes) == 1 for item in items):
        by_unit = _parents(by_unit)
    while all(
        pages.units[unit].root in own[0].iterancestors() and own[0].tag != "body"
        for unit, own in by_unit.items()
    ):
        choice = container_rule(pages, {unit: own[:1] for unit, own in by_unit.items()}, many=False)
        if choice and choice.anchor <= AnchorKind.PHRASE and choice.rule.xpath.endswith("]"):
            return (choice.rule,)
        by_unit = _parents(by_unit)
    return (Rule("."),)


def bind_items(group: Field, items: Sequence[Item], pages: PageSet) -> tuple[PageSet, list[BoundExample]]:
    """The group's containers on all the pages, and each item as an example about its container."""
    own_containers = []
    for item in items:
        rows = item_rows(containers(group, pages.units[item.example.unit].scope))
        homes = {item_around(node.holder, rows) for node in item.nodes.values()}
        container = item_around(item.container, rows)
        if container is None and len(homes) == 1:
            container = homes.pop()
        if container is None:
            text = next(iter(item.nodes.values())).text
            raise item.example.error(
                "*",
                f'no rule selects the item around "{text:.200}" along with the others. '
                "Check that its values belong together",
            )
        own_containers.append(container)
    inner = pages.inside(group, keep=own_containers)
    roots = [unit.root for unit in inner.units]
    return inner, [
        replace(item.example, unit=roots.index(own)) for item, own in zip(items, own_containers, strict=True)
    ]


def _list_rules(
    wanted: Mapping[int, list[Element]], absent: Sequence[int], pages: PageSet
) -> tuple[Rule, ...]:
    """The rule that selects the typed items, the most others like them, and the fewest unlike them."""
    unit, first = next((unit, own[0]) for unit, own in wanted.items())
    is_hidden = hiding_on_page(first) == Hiding.SWITCHED_OFF
    parts = Counter(part for own in wanted.values() for element in own for part in parts_of(element))
    core = {part for part, count in parts.items() if count == sum(map(len, wanted.values()))}

    def is_foreign(element: Element) -> bool:
        return 2 * len(core & parts_of(element)) < len(core)

    best: tuple[tuple[bool, bool, float], Rule] | None = None
    for choice in container_choices(pages, unit, first, wanted, is_foreign, many=True):
        rule = Rule(choice.rule.xpath, hidden=is_hidden)
        if all(set(own) <= set(rule_containers(rule, pages.units[at].scope)) for at, own in wanted.items()):
            selected = [
                own
                for each in thinned(pages.units, MAX_TRIES // 5)
                for own in rule_containers(rule, each.scope)
            ]
            likes = [not is_foreign(own) for own in thinned(selected, MAX_TRIES)]
            # What only a weaker anchor adds is more often another list than more of this one.
            surplus = len(selected) * (2 * sum(likes) / max(1, len(likes)) - 1)
            gain = surplus * SOME ** max(0, choice.anchor - AnchorKind.NAME)
            is_absent = not any(rule_containers(rule, pages.units[at].scope) for at in absent)
            merit = (_keeps_whole(rule, wanted, pages), is_absent, gain)
            if best is None or merit > best[0]:
                best = (merit, rule)
    if best:
        return (best[1],)
    rules = (
        next(container_choices(pages, at, own[0], wanted, is_foreign, many=True)).rule
        for at, own in wanted.items()
    )
    return tuple(dict.fromkeys(rules))


def _as_found(
    rules: tuple[Rule, ...], wanted: Mapping[int, list[Element]], pages: PageSet
) -> tuple[Rule, ...]:
    """The rule of the main list that induction finds, if it has the typed items and more than `rules` do."""
    for layout in discover_records(pages)[:1]:
        found = Field("", (Rule(layout.each, hidden=layout.hidden),))
        for unit, elements in wanted.items():
            rows = item_rows(containers(found, pages.units[unit].scope))
            if len({item_around(element, rows) for element in elements} - {None}) < len(elements):
                return rules
        ours, theirs = (
            sum(len(containers(group, unit.scope)) for unit in pages.units)
            for group in (Field("", rules), found)
        )
        if theirs > ours:
            return found.rules
    return rules


def item_rows(items: Sequence[Element]) -> dict[Element, Element]:
    """For each item's element, and each sibling row that belongs to it, that element."""
    return {row: start for start, rows in record_rows([items]).items() for row in rows}


def item_around(element: Element, rows: Mapping[Element, Element]) -> Element | None:
    return next((rows[own] for own in reversed(lineage(element)) if own in rows), None)


def _keeps_whole(rule: Rule, wanted: Mapping[int, list[Element]], pages: PageSet) -> bool:
    """Whether the rule selects nothing inside the typed items, other than typed items."""
    for unit, own in wanted.items():
        for element in rule_containers(rule, pages.units[unit].scope):
            if element not in own and any(outer in own for outer in element.iterancestors()):
                return False
    return True


def parts_of(element: Element) -> set[str]:
    return {plain_step(part).xpath for part in thinned(list(element.iter()), MAX_TRIES)}


def _json_item(example: BoundExample, pages: PageSet) -> Item | None:
    """The object of embedded JSON that holds the item's values, if the page does not show them all."""
    unit, values = pages.units[example.unit], [value for _, _, value in _leaves(example.values)]
    spots = [finder(pages, example.unit).find(value) for value in values]
    if example.pins or all(any(not spot.cut.json for spot in own) for own in spots):
        return None
    keys = set(map(match_key, values))
    for spot in (spot for spot in spots[0] if spot.cut.json):
        path = spot.cut.json
        while path := path.rpartition(".")[0]:
            rule = Rule(spot.xpath, json=path)
            for container in rule_containers(rule, unit.scope):
                inner = pages.records([[container] if own is unit else [] for own in pages.units]).units[0]
                if keys <= {
                    match_key(text) for source in inner.json for own in source.paths.values() for text in own
                }:
                    return Item(example, {"": Node(container)}, container, rule=rule)
    return None


def _item_examples(name: str, example: BoundExample) -> Iterator[BoundExample]:
    for number, values in enumerate(listed(example.values.get(name))):
        pins = _under(example.pins, f"{name}.") | _under(example.pins, f"{name}.{number}.")
        yield replace(
            example,
            values=values,
            pins=pins,
            wrong=_under(example.wrong, f"{name}."),
            prefix=f"{example.prefix}{name}.",
        )


def _under(entries: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    return {place.removeprefix(prefix): entry for place, entry in entries.items() if place.startswith(prefix)}


def _leaves(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, int, str]]:
    """The name, item number and text of every value in a group, those of inner groups too."""
    for name, value in values.items():
        for number, item in enumerate(listed(value)):
            if isinstance(item, dict):
                yield from _leaves(
                    item, f"{prefix}{name}.{number}." if isinstance(value, list) else f"{prefix}{name}."
                )
            else:
                yield prefix + name, number, item


def _closest_nodes(example: BoundExample, pages: PageSet, taken: set[Node]) -> dict[str, Node]:
    """One occurrence of each value, chosen so that together they take up the least of the page."""
    options: dict[str, list[Node]] = {}
    for name, number, value in _leaves(example.values):
        spots = example.pinned(name, number, value) or finder(pages, example.unit).find(value)
        if not spots:
            raise example.not_found(name, value, pages)
        shown = [spot for spot in spots if not spot.cut.json and not spot.node.is_attribute]
        nodes = list(dict.fromkeys(spot.node for spot in shown or spots))
        options[f"{name}.{number}"] = ([node for node in nodes if node not in taken] or nodes)[:MAX_TRIES]
    if not options:
        return {}
    rarest = min(options.values(), key=len)
    choices = [{place: _nearest(pivot, nodes) for place, nodes in options.items()} for pivot in rarest]
    return choices[0] if len(options) == 1 else max(choices, key=lambda nodes: _depth(*nodes.values()))


def _nearest(pivot: Node, nodes: Sequence[Node]) -> Node:
    return max(nodes, key=lambda node: _depth(pivot, node))


def _depth(*nodes: Node) -> int:
    return len(lineage(common_ancestor(node.holder for node in nodes)))


def _with_echoes(item: Item, items: Sequence[Item], pages: PageSet) -> Item:
    """A tile may have its name twice, in two like boxes. The item is then the element around both."""
    others = {element for other in items if other is not item for element in lineage(other.container)}
    step, value = plain_step(item.container), next(iter(item.nodes.values())).text
    for spot in finder(pages, item.example.unit).find(value) if "[" in step.xpath else ():
        line = lineage(spot.node.holder)
        if item.container not in line and spot.cut.is_whole and step in map(plain_step, line[-MAX_RULES:]):
            outer = common_ancestor([item.container, spot.node.holder])
            if outer not in others and len(lineage(item.container)) - len(lineage(outer)) <= MAX_RULES:
                return replace(item, container=outer)
    return item


def _apart(items: list[Item]) -> list[Item]:
    """Items that share their common ancestor have no container: each starts at one of its children."""
    if len(items) < 2:
        return items
    shared = common_ancestor(item.container for item in items)
    if all(item.container is not shared for item in items):
        return items
    return [replace(item, container=_first_child(shared, item), spans_siblings=True) for item in items]


def _first_child(parent: Element, item: Item) -> Element:
    around = {element for node in item.nodes.values() for element in lineage(node.element)}
    return next((child for child in parent if child in around), parent)


def _widened(item: Item, fullest: Item) -> Item:
    line, depth = lineage(item.container), len(lineage(fullest.container))
    if (
        len(line) > depth
        and len(item.nodes) < len(fullest.nodes)
        and line[depth - 1].tag == fullest.container.tag
    ):
        return replace(item, container=line[depth - 1])
    return item


def _parents(by_unit: Mapping[int, list[Element]]) -> dict[int, list[Element]]:
    return {unit: [next(found[0].iterancestors(), found[0])] for unit, found in by_unit.items()}
