"""How a page reads, as attributes for its XML, so that a stylesheet need not work that out again."""

from collections import defaultdict
from collections.abc import Sequence

from lxml.etree import iselement

from induction.page.blocks import shown_text
from induction.page.images import source_address
from induction.page.model import Element
from induction.page.stand_ins import stand_in
from induction.page.tokens import squeeze
from induction.page.visibility import hiding
from induction.wrapper.fields import Rule, lacks_value, linked_values
from induction.wrapper.nodes import holder_of, joined_text, pieces_of
from induction.wrapper.scope import Scope

HIDING = "data-induction-hiding"
PASSAGE = "data-induction-passage"


class Readings:
    def __init__(self, root: Element) -> None:
        self.attributes: dict[Element, dict[str, str]] = defaultdict(dict)
        self.linked: dict[Element, dict[str, list[str]]] = defaultdict(dict)
        """The values at the JSON-LD paths that rules take, by the first script that each selects."""
        for element in root.iter():
            if level := hiding(element):
                self.attributes[element][HIDING] = str(level.value)
            if element.tag == "img" and (address := source_address(element)):
                self.attributes[element]["src"] = address
            if (substitute := stand_in(element)) and substitute.is_cents:
                self.attributes[element]["data-induction-cents"] = substitute.text

    def add(self, rules: Sequence[Rule], scope: Scope) -> None:
        """Note the text of what these rules select."""
        for rule in rules:
            if rule.json:
                for script in filter(iselement, map(holder_of, scope.nodes(rule.xpath)[:1])):
                    self.linked[script][rule.json] = linked_values(rule, scope)
            elif rule.join:
                self._add_pieces(rule, scope.nodes(rule.xpath))
            else:
                for element in scope.elements(rule.xpath):
                    self._add_text(element)

    def _add_text(self, element: Element) -> None:
        shown, whole = shown_text(element), shown_text(element, with_hidden=True)
        if shown != whole or shown != squeeze("".join(element.itertext())):
            self.attributes[element] |= {"data-induction-text": shown, "data-induction-whole": whole}

    def _add_pieces(self, rule: Rule, nodes: list[Element | str]) -> None:
        with_hidden = rule.hidden and lacks_value(rule, joined_text(nodes))
        for node, piece in zip(nodes, pieces_of(nodes, with_hidden=with_hidden), strict=True):
            if not isinstance(node, str):
                self.attributes[node]["data-induction-piece"] = piece
