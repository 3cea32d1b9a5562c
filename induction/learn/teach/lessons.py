"""An example tied to its page, and the goals and error messages that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from induction.errors import InductionError
from induction.learn.fields.goals import Goal
from induction.learn.fields.locate import is_link_place, spots_in
from induction.learn.fields.nodes import Node, Spot
from induction.learn.fields.seeds import list_readings
from induction.learn.fields.study import Study
from induction.learn.teach.schema import listed
from induction.page.model import Element
from induction.wrapper.teaching import Example


@dataclass(frozen=True)
class Lesson:
    """What one example says about one page, or about one container on it."""

    page: str
    """The page's name in the examples file."""
    index: int
    """The page's, or the container's, place in the study."""
    values: Mapping[str, Any]
    pins: Mapping[str, Node] = field(default_factory=dict)
    wrong: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    prefix: str = ""
    """The names of the groups around these values, for messages."""

    @classmethod
    def of(cls, example: Example, index: int, root: Element) -> "Lesson":
        pins = {place: node for place, xpath in example.at.items() if (node := _node_at(root, xpath))}
        return cls(example.page, index, example.fields, pins, example.wrong)

    def goal(self, name: str, study: Study, *, many: bool) -> Goal:
        """Raises InductionError if one of the field's values is not on the page."""
        values = tuple(listed(self.values[name])) if name in self.values else None
        pinned = [self.pinned(name, number, value) for number, value in enumerate(values or ())]
        for value, spots in zip(values or (), pinned, strict=True):
            if not spots and not study.page_text(self.index).holds(value):
                raise self.not_found(name, value, study)
        spots = pinned[0] if pinned else []
        if many and values:
            spots = list_readings(spots, values[0])
        return Goal(self.index, values, tuple(spots), self.wrong.get(name, ()), in_part=bool(spots))

    def pinned(self, name: str, number: int, value: str) -> list[Spot]:
        """The value's readings at the node that was picked; none if the page has changed since."""
        node = self.pins.get(f"{name}.{number}") or (None if number else self.pins.get(name))
        if node is None:
            return []
        if is_link_place(node.place):
            return spots_in(node, value) or [Spot(node)]
        # A click on an element may mean one of its own text nodes, or all of its text.
        own = (
            []
            if node.place
            else [Node(node.element, "text"), *(Node(child, "tail") for child in node.element)]
        )
        return [spot for place in (node, *(own if len(own) > 1 else ())) for spot in spots_in(place, value)]

    def not_found(self, name: str, value: str, study: Study) -> InductionError:
        nearest = study.page_text(self.index).nearest(value)
        return self.error(
            name,
            f'"{value}" is not on the page. The nearest text is "{nearest}". '
            "Copy the value as the page shows it",
        )

    def error(self, name: str, message: str) -> InductionError:
        return InductionError(f"example page {self.page}, field {self.prefix}{name}: {message}.")


def pin_of(node: Node) -> str:
    """The XPath that an example's `at` holds for a picked node."""
    steps = [
        f"*[{1 + sum(1 for _ in element.itersiblings(preceding=True))}]"
        for element in (node.holder, *node.holder.iterancestors())
    ]
    path = "/" + "/".join(reversed(steps))
    if not node.is_text:
        return f"{path}/{node.place}" if node.place else path
    earlier = (
        []
        if node.place == "text"
        else [node.holder.text, *(e.tail for e in node.element.itersiblings(preceding=True))]
    )
    return f"{path}/text()[{1 + sum(map(bool, earlier))}]"


def _node_at(root: Element, xpath: str) -> Node | None:
    try:
        found: Any = root.xpath(xpath)
    except etree.XPathError:
        return None
    if not isinstance(found, list) or not found:
        return None
    first = found[0]
    if isinstance(first, Element):
        return Node(first)
    place = f"@{first.attrname}" if first.is_attribute else "tail" if first.is_tail else "text"
    return Node(first.getparent(), place)
