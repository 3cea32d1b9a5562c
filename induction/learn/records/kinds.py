"""Kinds of element: each way to select many elements of a site with a short XPath."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from induction.learn.records.names import Name
from induction.learn.records.outline import Node, Outline
from induction.page.paths import tag_test

Route: TypeAlias = tuple[str, ...]
"""XPath steps, each a child of the one before; the first may be anywhere on the page."""

# Longer routes break too easily; they are cut to their last steps.
_MAX_STEPS = 7
# Routes through the parent multiply with the element's own names.
_MAX_PARENT_ROUTES = 3


class Kinds:
    """An element's routes are its names, and its tag or name under the nearest named ancestor."""

    def __init__(self, outline: Outline) -> None:
        self._routes: dict[Node, tuple[Route, ...]] = {}
        self._members: dict[Route, list[list[Node]]] = defaultdict(list)
        bases: dict[Node | None, tuple[Route, ...]] = {None: ()}
        shapes: dict[object, tuple[tuple[Route, ...], tuple[Route, ...], list[Node]]] = {}
        for node in outline.nodes.values():
            if node.start == node.end and node.parent:
                continue
            key = (bases[node.parent], node.tag, node.names)
            if (shape := shapes.get(key)) is None:
                shape = shapes[key] = (*_routes(*key), [])
                for route in shape[0]:
                    self._members[route].append(shape[2])
            self._routes[node], bases[node], alike = shape
            alike.append(node)

    def routes(self, node: Node) -> tuple[Route, ...]:
        return self._routes.get(node, ())

    def members(self, route: Route) -> list[Node]:
        """The elements with text that the route selects, in document order."""
        return _in_order(self._members[route])

    def route_to(self, nodes: list[Node]) -> Route | None:
        """The first route that selects these nodes and no others."""
        return next((route for route in self.routes(nodes[0]) if self.members(route) == nodes), None)

    def repeated(self) -> list[list[Node]]:
        """The members of each kind that occurs more than once on some page."""
        distinct = {tuple(map(id, shapes)): shapes for shapes in self._members.values()}
        kinds = (_in_order(shapes) for shapes in distinct.values() if len(shapes) > 1 or len(shapes[0]) > 1)
        return [nodes for nodes in kinds if len({node.page for node in nodes}) < len(nodes)]


def named_step(tag: str, name: Name) -> str:
    return f"{tag_test(tag)}[{name.test}]"


def _routes(
    above: tuple[Route, ...], tag: str, names: tuple[Name, ...]
) -> tuple[tuple[Route, ...], tuple[Route, ...]]:
    """All the routes to an element, and those that its children build on."""
    own = tuple((named_step(tag, name),) for name in names)
    plain = tuple(dict.fromkeys((*route, tag_test(tag))[-_MAX_STEPS:] for route in above or ((),)))
    scoped = tuple((*route, *step) for route in above for step in own)
    if not any(name.word for name in names):
        return scoped + plain, plain
    # An id comes last among the names, and is the surest scope.
    return own + scoped + plain, (*own[:-1][: _MAX_PARENT_ROUTES - 1], own[-1])


def _in_order(shapes: Iterable[list[Node]]) -> list[Node]:
    return sorted((node for shape in shapes for node in shape), key=lambda node: (node.start, -node.end))
