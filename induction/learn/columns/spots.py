"""Finding a typed value on a page, whatever its spacing, letter case, entities and Unicode forms."""

import html
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import accumulate, islice

from induction.learn.fields.cuts import cuts_for
from induction.learn.fields.nodes import Cut, Node, Spot, text_nodes
from induction.page.hiding import Hiding
from induction.page.hints import Role, roles
from induction.page.images import is_lazy_attribute, source_address
from induction.page.linked_data import page_data
from induction.page.model import Element
from induction.page.origin import Origin
from induction.page.paths import common_ancestor
from induction.page.tags import BLOCK_TAGS
from induction.page.visibility import hiding, hiding_on_page

# "1" can be on a page thousands of times; whole text nodes are looked at first.
_MAX_OCCURRENCES = 300
# A value is cut from a line or a short paragraph, not from a page.
_MAX_SURROUNDING_CHARS = 600
_MAX_LINE_CHILDREN = 30
_NEAREST_CHARS = 200
_ASIDE_ROLES = frozenset({Role.CHROME, Role.PROMO, Role.COMMENTS})
_ASIDE_COST = 0.5
_UNSEEN_COST = 1.3
_RESPELT_COST = 0.3
_PLAIN = str.maketrans(
    "‘’‚′“”„‐‑‒–—−", "''''\"\"\"------", "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
)


@lru_cache(maxsize=8192)
def match_key(text: str) -> str:
    """The form in which a typed value and a page's text are compared."""
    if "&" in text and ";" in text:
        text = html.unescape(text)
    return "".join(_folded(text).split())


def is_link_place(place: str) -> bool:
    """Whether an attribute, such as `@href`, holds an address."""
    return place in ("@href", "@src", "@poster") or is_lazy_attribute(place.removeprefix("@"))


def _folded(text: str) -> str:
    # Decomposed, not composed: then each character folds alone, and a match can be traced back.
    return (
        text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    )


class PageText:
    def __init__(self, root: Element, texts: Sequence[tuple[Node, str]], origin: Origin) -> None:
        self._root, self._texts, self._origin = root, texts, origin
        self._keys = [match_key(text) for _, text in texts]
        self._distinct = set(self._keys)
        self._starts = [0, *accumulate(map(len, self._keys))]
        self._whole = "".join(self._keys)

    def find(self, value: str) -> list[Spot]:
        """Every reading of the value, likeliest first: in the visible text, or failing that in the markup."""
        if not (key := match_key(value)):
            return []
        spots = self._find_in_text(value, key)
        if not any(spot.cut == Cut() for spot in spots):
            spots += self.find_unseen(value) + self._find_hidden(value, key)
        return sorted(spots, key=lambda spot: spot.cost)

    def holds(self, value: str) -> bool:
        """A quicker `find`, for the items of a long list."""
        return match_key(value) in self._distinct or bool(self.find(value))

    def find_unseen(self, value: str) -> list[Spot]:
        """The value in attributes, the window's title and JSON-LD."""
        key, link = match_key(value), self._origin.resolve(value)
        found: list[Spot] = []
        for element in self._root.iter():
            if element.tag == "title":
                found += spots_in(Node(element, "text"), value)
            elif element.tag == "script" and "ld+json" in element.get("type", "").lower():
                paths = page_data(element).items()
                found += (Spot(Node(element), Cut(p)) for p, texts in paths if key in map(match_key, texts))
            attributes = dict(element.items())
            if element.tag == "img":
                attributes["src"] = source_address(element)
            for name, text in attributes.items():
                node = Node(element, f"@{name}")
                if is_link_place(node.place) and text[-8:] == value[-8:] and self._is_link(text, link):
                    found.append(Spot(node, cost=_region_cost(element)))
                elif name != "style" and key in match_key(text):
                    found += spots_in(node, value)
        return [spot.dearer(_UNSEEN_COST) for spot in found[:_MAX_OCCURRENCES]]

    def nearest(self, value: str) -> str:
        """The text on the page that is most like the value."""
        matcher = SequenceMatcher(b=match_key(value)[:_NEAREST_CHARS], autojunk=False)
        best, nearest = 0.0, ""
        for (_, text), key in zip(self._texts, self._keys, strict=True):
            matcher.set_seq1(key[:_NEAREST_CHARS])
            if matcher.real_quick_ratio() > best and matcher.quick_ratio() > best and matcher.ratio() > best:
                best, nearest = matcher.ratio(), text
        return nearest[:_NEAREST_CHARS]

    def _find_in_text(self, value: str, key: str) -> list[Spot]:
        nodes = dict(pair for run in self._runs(key) for pair in _around(run))
        return [spot.dearer(cost) for node, cost in nodes.items() for spot in spots_in(node, value)]

    def _find_hidden(self, value: str, key: str) -> list[Spot]:
        """The value in parts of the page that are switched off."""
        spots = self._with_hidden._find_in_text(value, key)
        return [spot.dearer(_UNSEEN_COST) for spot in spots if spot.cut.hidden]

    @cached_property
    def _with_hidden(self) -> "PageText":
        return PageText(self._root, list(text_nodes(self._root, with_hidden=True)), self._origin)

    def _is_link(self, text: str, link: str) -> bool:
        return self._origin.resolve(text) == link

    def _runs(self, key: str) -> Iterator[Sequence[Node]]:
        """The text nodes that each occurrence touches."""
        whole = [(index, index) for index, other in enumerate(self._keys) if other == key]
        spans = dict.fromkeys([*whole, *islice(self._spans(key), _MAX_OCCURRENCES)])
        for first, last in islice(spans, _MAX_OCCURRENCES):
            yield [node for node, _ in self._texts[first : last + 1]]

    def _spans(self, key: str) -> Iterator[tuple[int, int]]:
        at = self._whole.find(key)
        while at >= 0:
            yield bisect_right(self._starts, at) - 1, bisect_right(self._starts, at + len(key) - 1) - 1
            at = self._whole.find(key, at + len(key))


def spots_in(node: Node, value: str) -> list[Spot]:
    """The readings of a value that is all or part of this node's text."""
    spots = _readings(node, value)
    if spots and not node.place.startswith("@") and hiding_on_page(node.holder) == Hiding.SWITCHED_OFF:
        return [Spot(node, spot.cut._replace(hidden=True), spot.cost) for spot in spots]
    return spots


def _readings(node: Node, value: str) -> list[Spot]:
    text, key = node.text, match_key(value)
    if match_key(text) == key:
        respelt = text != " ".join(value.split())
        return [Spot(node, cost=_region_cost(node.holder) + _RESPELT_COST * respelt)]
    if len(text) > len(value) + _MAX_SURROUNDING_CHARS or not (span := _span(text, key)):
        return []
    return [Spot(node, cut, cost + _region_cost(node.holder)) for cut, cost in cuts_for(text, *span)]


def _around(run: Sequence[Node]) -> Iterator[tuple[Node, float]]:
    """The nodes from which an occurrence could be read, with their costs: its text node, element and line."""
    holder = common_ancestor(node.holder for node in run)
    if len(run) == 1 and len(holder):
        yield run[0], 0.0
    if len(holder) > _MAX_LINE_CHILDREN + len(run):
        return
    yield Node(holder), 0.0
    parent = holder.getparent()
    if holder.tag not in BLOCK_TAGS and parent is not None and len(parent) <= _MAX_LINE_CHILDREN:
        yield Node(parent), 0.1


def _span(text: str, key: str) -> tuple[int, int] | None:
    """Where the key first stands in the text as whole words."""
    pieces = ["".join(_folded(char).split()) for char in text]
    origins = [index for index, piece in enumerate(pieces) for _ in piece]
    folded = "".join(pieces)
    at = folded.find(key)
    while at >= 0:
        start, end = origins[at], origins[at + len(key) - 1] + 1
        if _is_boundary(text, start) and _is_boundary(text, end):
            return start, end
        at = folded.find(key, at + 1)
    return None


def _is_boundary(text: str, at: int) -> bool:
    if at in (0, len(text)):
        return True
    left, right = text[at - 1], text[at]
    if left.isalpha() and right.isalpha():
        # Scripts without letter case include those that put no spaces between words.
        return left.lower() == left.upper() or right.lower() == right.upper()
    digits = (text[max(0, at - 2) : at + 1], text[at - 1 : at + 2])
    inside_number = any(len(d) == 3 and d[0].isdigit() and d[1] == "." and d[2].isdigit() for d in digits)
    return not inside_number and not (left.isdigit() and right.isdigit())


def _region_cost(element: Element) -> float:
    """Menus, teasers and hidden boxes repeat values that belong elsewhere."""
    around = [element, *islice(element.iterancestors(), 6)]
    return _ASIDE_COST * any(e.tag != "body" and (roles(e) & _ASIDE_ROLES or hiding(e)) for e in around)
