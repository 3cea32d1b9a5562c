"""Where on a page each field's values come from, so that the page and the tree can light them up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from induction.learn.columns.nodes import Node, select_nodes
from induction.marking.sheet import FieldPath
from induction.wrapper.fields import Field, Rule, containers, rule_texts
from induction.wrapper.scope import Scope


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
        elif rule := next((rule for rule in field.rules if rule_texts(rule, scope)), None):
            yield from (place for place in rule_places(rule, scope, own) if place.text not in field.blanks)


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
