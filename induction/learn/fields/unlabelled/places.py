"""Aligning pages: elements in the same place of the template get the same key, on every page."""

import re
from dataclasses import dataclass

from induction.learn.fields.nodes import Node
from induction.learn.fields.steps import link_folder
from induction.learn.tree.vocabulary import Vocabulary
from induction.page.hints import Role, roles
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS
from induction.page.visibility import hiding

# Classes far above a value follow the page's state more often than they tell two places apart.
_NAMED_LEVELS = 3
_ASIDE_ROLES = frozenset({Role.CHROME, Role.PROMO, Role.COMMENTS})
_CONTROL_TAGS = frozenset({"button", "option", "sup"})
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Place:
    """Where an element is."""

    trunk: int
    """Stands for the tags and ids from the root down."""
    steps: tuple[str, ...]
    """The last few steps, with their classes."""
    box: Element
    """The block that the element is in, or is."""
    link: Element | None
    aside: bool
    """In a menu, an advert, a teaser box, the comments or a control."""
    hidden: bool

    @property
    def key(self) -> tuple[int, tuple[str, ...]]:
        return self.trunk, self.steps


class Places:
    def __init__(self, vocabulary: Vocabulary, central: set[Element]) -> None:
        """`central` holds the elements around each page's headline, whose names make nothing an aside."""
        self._vocabulary, self._central = vocabulary, central
        self._trunks: dict[tuple[int, str, str], int] = {}
        self._known: dict[Element, Place] = {}

    def of(self, node: Node) -> Place:
        element: Element | None = node.holder
        unknown = []
        while element is not None and element not in self._known:
            unknown.append(element)
            element = element.getparent()
        place = Place(0, (), unknown[-1], None, False, False) if element is None else self._known[element]
        for element in reversed(unknown):
            place = self._known[element] = self._below(place, element)
        return place

    def _below(self, above: Place, element: Element) -> Place:
        tag, name, classes = self._vocabulary.step(element)
        if tag in ("html", "body"):
            return Place(0, (), element, None, False, False)
        trunk = self._trunks.setdefault((above.trunk, tag, name), len(self._trunks) + 1)
        step = element.get("itemprop") or ".".join(c for c in classes if not _DIGIT.search(c))
        if tag == "a":
            step += link_folder(element)
        attributed = bool(element.attrib)
        aside = tag in _CONTROL_TAGS or (
            element not in self._central and not _ASIDE_ROLES.isdisjoint(roles(element))
        )
        return Place(
            trunk,
            (*above.steps[1 - _NAMED_LEVELS :], step),
            element if tag in BLOCK_TAGS else above.box,
            element if tag == "a" else above.link,
            above.aside or aside,
            above.hidden or (attributed and bool(hiding(element))),
        )
