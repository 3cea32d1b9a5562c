"""Finding a group's containers: the common ancestor of its members' values, where they lie closest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from induction.learn.fields.candidates import Footing
from induction.learn.fields.choose import Effort, choose_rules
from induction.learn.fields.goals import Goal
from induction.learn.fields.nodes import Cut, Node, Spot
from induction.learn.fields.study import Study
from induction.learn.teach.lessons import Lesson
from induction.learn.teach.schema import listed
from induction.page.hiding import Hiding
from induction.page.model import Element
from induction.page.paths import common_ancestor, lineage
from induction.page.visibility import hiding_on_page
from induction.wrapper.fields import Field, Rule, containers

# Each try reads a whole container's text, and containers have few good paths.
_CONTAINER_EFFORT = Effort(tries=150, fits=8)
_MAX_OCCURRENCES = 60


@dataclass(frozen=True)
class Item:
    """One group of values in an example."""

    lesson: Lesson
    """Its values, with the index of the page, or outer container, that it is on."""
    nodes: Mapping[str, Node]
    """Where each of its values was found, by the value's place."""
    container: Element
    spans_siblings: bool = False


def locate_items(name: str, lessons: Sequence[Lesson], study: Study) -> list[Item]:
    """Every typed item of the group, each with its container."""
    items: list[Item] = []
    for lesson in lessons:
        own: list[Item] = []
        for inner in _item_lessons(name, lesson):
            if nodes := _closest_nodes(inner, study, {node for item in own for node in item.nodes.values()}):
                own.append(Item(inner, nodes, common_ancestor(node.holder for node in nodes.values())))
        items += _apart(own)
    if any(item.spans_siblings for item in items):
        return items
    # An item that lacks a member has a tighter common ancestor than a whole one.
    fullest = max(items, key=lambda item: len(item.nodes), default=None)
    return [_widened(item, fullest) for item in items] if fullest else []


def container_rules(
    name: str, items: Sequence[Item], lessons: Sequence[Lesson], study: Study, *, many: bool
) -> tuple[Rule, ...]:
    """Rules that select the items' containers. A single group widens until it can be found by name."""
    absent = [
        Goal(lesson.index, ()) for lesson in lessons if name in lesson.values and not lesson.values[name]
    ]
    by_page: dict[int, list[Element]] = {}
    for item in items:
        by_page.setdefault(item.lesson.index, []).append(item.container)
    if many:
        choices = choose_rules([*_goals(by_page), *absent], study, many=True, effort=_CONTAINER_EFFORT)
        choices = choices or choose_rules(_goals(by_page), study, many=True, effort=_CONTAINER_EFFORT)
        return tuple(choice.rule for choice in choices)
    if all(len(item.nodes) == 1 for item in items):
        by_page = _parents(by_page)
    while all(
        study.roots[page] in found[0].iterancestors() and found[0].tag != "body"
        for page, found in by_page.items()
    ):
        choices = choose_rules(_goals(by_page), study, many=False, effort=_CONTAINER_EFFORT)
        if choices and choices[0].footing <= Footing.NAME and not choices[0].rule.join:
            return (choices[0].rule,)
        by_page = _parents(by_page)
    return (Rule("."),)


def inner_study(group: Field, study: Study) -> Study:
    """The group's containers on all the pages, as a study for its members."""
    found = [
        (c, origin)
        for scope, origin in zip(study.scopes, study.origins, strict=True)
        for c in containers(group, scope)
    ]
    return Study([c for c, _ in found], [origin for _, origin in found], study.vocabulary, relative=True)


def inner_lesson(item: Item, inner: Study) -> Lesson | None:
    """The item as a lesson about its container; None if the group's rules do not select that."""
    container = next((e for e in reversed(lineage(item.container)) if e in inner.roots), None)
    if container is None:
        return None
    # Values beside the container cannot be searched for under it.
    pins = item.nodes if item.spans_siblings else item.lesson.pins
    return replace(item.lesson, index=inner.roots.index(container), pins=pins)


def _item_lessons(name: str, lesson: Lesson) -> Iterator[Lesson]:
    for number, values in enumerate(listed(lesson.values.get(name))):
        pins = _under(lesson.pins, f"{name}.") | _under(lesson.pins, f"{name}.{number}.")
        yield replace(
            lesson,
            values=values,
            pins=pins,
            wrong=_under(lesson.wrong, f"{name}."),
            prefix=f"{lesson.prefix}{name}.",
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


def _closest_nodes(lesson: Lesson, study: Study, taken: set[Node]) -> dict[str, Node]:
    """One occurrence of each value, chosen so that together they take up the least of the page."""
    options: dict[str, list[Node]] = {}
    for name, number, value in _leaves(lesson.values):
        spots = lesson.pinned(name, number, value) or study.page_text(lesson.index).find(value)
        if not spots:
            raise lesson.not_found(name, value, study)
        nodes = list(dict.fromkeys(spot.node for spot in spots))
        options[f"{name}.{number}"] = ([node for node in nodes if node not in taken] or nodes)[
            :_MAX_OCCURRENCES
        ]
    if not options:
        return {}
    rarest = min(options.values(), key=len)
    choices = [{place: _nearest(pivot, nodes) for place, nodes in options.items()} for pivot in rarest]
    return choices[0] if len(options) == 1 else max(choices, key=lambda nodes: _depth(*nodes.values()))


def _nearest(pivot: Node, nodes: Sequence[Node]) -> Node:
    return max(nodes, key=lambda node: _depth(pivot, node))


def _depth(*nodes: Node) -> int:
    return len(lineage(common_ancestor(node.holder for node in nodes)))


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


def _goals(by_page: Mapping[int, list[Element]]) -> list[Goal]:
    is_hidden = any(hiding_on_page(e) == Hiding.SWITCHED_OFF for found in by_page.values() for e in found)
    goals = []
    for page, found in by_page.items():
        first = Spot(Node(found[0]), Cut(hidden=is_hidden))
        goals.append(Goal(page, tuple(Node(element).text for element in found), (first,), in_part=True))
    return goals


def _parents(by_page: Mapping[int, list[Element]]) -> dict[int, list[Element]]:
    return {page: [next(found[0].iterancestors(), found[0])] for page, found in by_page.items()}
