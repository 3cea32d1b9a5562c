"""How a page reads, as attributes for its XML, so that a stylesheet need not work that out again."""

from collections import defaultdict
from collections.abc import Sequence

from induction.output.export.groups import is_noted, rule_name
from induction.page.blocks import shown_text
from induction.page.images import source_address
from induction.page.model import Element
from induction.page.stand_ins import stand_in
from induction.page.struck import struck_on_page
from induction.page.tokens import squeeze
from induction.page.visibility import hiding
from induction.wrapper.fields import Rule, lacks_value, rule_containers, uncut_texts
from induction.wrapper.nodes import joined_text, pieces_of
from induction.wrapper.scope import Scope

HIDING = "data-induction-hiding"
PASSAGE = "data-induction-passage"
PLACE = "data-induction-place"
STRUCK = "data-induction-struck"


class Readings:
    def __init__(self, root: Element) -> None:
        self.attributes: dict[Element, dict[str, str]] = defaultdict(dict)
        self.texts: dict[str, list[str]] = {}
        """What noted rules read, by the place that each starts from and its name."""
        self.objects: dict[str, list[str]] = {}
        """In the same way, the places that stand for the objects of a group in JSON."""
        self._places: dict[Element, str] = {}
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
            if is_noted(rule):
                self.texts[self._key(rule, scope)] = uncut_texts(rule, scope)
            elif rule.join:
                self._add_pieces(rule, scope.nodes(rule.xpath))
            else:
                for element in scope.elements(rule.xpath):
                    self._add_text(element)

    def add_containers(self, rules: Sequence[Rule], scope: Scope) -> None:
        """Note what a group's rules select."""
        for rule in rules:
            if rule.json:
                self.objects[self._key(rule, scope)] = list(map(self._place, rule_containers(rule, scope)))
            elif rule.unstruck:
                for element in filter(struck_on_page, scope.elements(rule.xpath)):
                    self.attributes[element][STRUCK] = "true"

    def _key(self, rule: Rule, scope: Scope) -> str:
        return f"{self._place(scope.element)} {rule_name(rule)}"

    def _place(self, element: Element) -> str:
        place = self._places.setdefault(element, str(len(self._places) + 1))
        self.attributes[element][PLACE] = place
        return place

    def _add_text(self, element: Element) -> None:
        shown, whole = shown_text(element), shown_text(element, with_hidden=True)
        if shown != whole or shown != squeeze("".join(element.itertext())):
            self.attributes[element] |= {"data-induction-text": shown, "data-induction-whole": whole}

    def _add_pieces(self, rule: Rule, nodes: list[Element | str]) -> None:
        with_hidden = rule.hidden and lacks_value(rule, joined_text(nodes))
        for node, piece in zip(nodes, pieces_of(nodes, with_hidden=with_hidden), strict=True):
            if not isinstance(node, str):
                self.attributes[node]["data-induction-piece"] = piece
