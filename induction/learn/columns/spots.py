"""Finding a typed value in a unit, whatever its spacing, letter case, entities and Unicode forms.

    <p>Sold by <b>Ann Lee</b> (new)</p>

"ann lee" is the whole of the `<b>`, and a part of the `<p>` that several cuts give. Each is a spot.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from induction.learn.columns.column import match_key
from induction.learn.columns.cuts import SEPARATORS, Cut, cuts_for
from induction.learn.columns.nodes import Leaf, Node, is_link_place, read_leaves
from induction.learn.columns.types import LINE_CHARS
from induction.learn.columns.units import PageSet, Unit
from induction.page.hiding import Hiding
from induction.page.images import source_address
from induction.page.paths import common_ancestor
from induction.page.tags import BLOCK_TAGS
from induction.page.tokens import COLONS
from induction.page.visibility import hiding_on_page

# "1" can be on a page thousands of times; whole leaves are looked at first.
_MAX_OCCURRENCES = 300
_LIST_STARTS = (*COLONS, *"(|•·▪")
_LIST_ENDS = "|•·▪)"
_BYLINE_ENDS = (" on ", " at ", "|", ",")


class Spot(NamedTuple):
    """One reading of a value: a node, and how the value is cut from its text."""

    node: Node
    cut: Cut = Cut()
    xpath: str = ""
    """For embedded JSON, the path to its script or attribute."""


class Finder:
    """One unit, ready to be searched."""

    def __init__(self, unit: Unit, leaves: Sequence[Leaf] | None = None) -> None:
        self._unit, self._leaves = unit, unit.leaves if leaves is None else leaves
        self._keys = [match_key(leaf.text) for leaf in self._leaves]
        self._starts = [0, *accumulate(map(len, self._keys))]
        self._whole = "".join(self._keys)

    def find(self, value: str) -> list[Spot]:
        """Every reading of the value, the likeliest first: whole before cut, and shown before unseen."""
        if not match_key(value):
            return []
        shown, stated = self._in_text(value), self._stated.get(match_key(value), [])
        spots = [spot for spot in shown if spot.cut.is_whole] + stated
        if not any(spot.cut == Cut() for spot in shown):
            spots += self._links(value) + [
                spot for spot in self._with_hidden._in_text(value) if spot.cut.hidden
            ]
        parts = [spot for spot in shown if not spot.cut.is_whole]
        return list(dict.fromkeys(spots + (parts if spots or parts else self._in_unseen(value))))

    def holds(self, value: str) -> bool:
        """A quicker `find`, for the items of a long list."""
        return match_key(value) in self._keys or bool(self.find(value))

    def nearest(self, value: str) -> str:
        """The unit's text that is most like the value."""
        matcher = SequenceMatcher(b=match_key(value)[:LINE_CHARS], autojunk=False)
        best, nearest = 0.0, ""
        for leaf, key in zip(self._leaves, self._keys, strict=True):
            matcher.set_seq1(key[:LINE_CHARS])
            if matcher.real_quick_ratio() > best and matcher.quick_ratio() > best and matcher.ratio() > best:
                best, nearest = matcher.ratio(), leaf.text
        return nearest[:LINE_CHARS]

    def _in_text(self, value: str) -> list[Spot]:
        spots: list[Spot] = []
        seen: set[Node] = set()
        for run in self._runs(match_key(value)):
            found = [spot for node in _around(run) if node not in seen for spot in spots_in(node, value)]
            seen.update(_around(run))
            if len(run) > 1 and not any(spot.cut.is_whole for spot in found):
                first = (
                    run[0] if run[0].holder is common_ancestor(n.holder for n in run) else Node(run[0].holder)
                )
                found.append(Spot(first, Cut(join=True)))
            spots += found
        return spots

    def _runs(self, key: str) -> Iterator[list[Node]]:
        """The leaves that each occurrence touches."""
        spans = [(index, index) for index, other in enumerate(self._keys) if other == key]
        at = self._whole.find(key)
        while at >= 0 and len(spans) < _MAX_OCCURRENCES:
            spans.append(
                (bisect_right(self._starts, at) - 1, bisect_right(self._starts, at + len(key) - 1) - 1)
            )
            at = self._whole.find(key, at + len(key))
        for first, last in islice(dict.fromkeys(spans), _MAX_OCCURRENCES):
            yield [leaf.node for leaf in self._leaves[first : last + 1]]

    @cached_property
    def _with_hidden(self) -> "Finder":
        return Finder(self._unit, read_leaves(self._unit.rows, with_hidden=True)[0])

    @cached_property
    def _unseen(self) -> list[tuple[Spot, str]]:
        """The window's title, each attribute, and each value of embedded JSON, with its text."""
        found = []
        for element in (element for row in self._unit.rows for element in row.iter()):
            if element.tag == "title":
                found.append((Spot(Node(element, "text")), element.text or ""))
            attributes = dict(element.items())
            if element.tag == "img":
                attributes["src"] = source_address(element)
            found += (
                (Spot(Node(element, f"@{name}")), text)
                for name, text in attributes.items()
                if name != "style"
            )
        for source in self._unit.json:
            for path, texts in source.paths.items():
                found += ((Spot(Node(source.element), Cut(json=path), source.xpath), text) for text in texts)
        return found

    @cached_property
    def _stated(self) -> dict[str, list[Spot]]:
        index = defaultdict(list)
        for spot, text in self._unseen:
            index[match_key(text)].append(spot)
        return dict(index)

    def _links(self, value: str) -> list[Spot]:
        """A link may be typed relative or absolute."""
        resolve, ending = self._unit.origin.resolve, value[-8:]
        links = (
            (spot, text)
            for spot, text in self._unseen
            if text.endswith(ending) and is_link_place(spot.node.place)
        )
        return [spot for spot, text in links if resolve(text) == resolve(value)]

    def _in_unseen(self, value: str) -> list[Spot]:
        key, spots = match_key(value), list[Spot]()
        for spot, text in self._unseen:
            if len(spots) < _MAX_OCCURRENCES and key in match_key(text):
                spots += (
                    spot._replace(cut=cut._replace(json=spot.cut.json))
                    for cut in _cuts(" ".join(text.split()), value)
                )
        return spots


def finder(pages: PageSet, index: int) -> Finder:
    known = pages.remembered(_finders)
    if index not in known:
        known[index] = Finder(pages.units[index])
    return known[index]


def _finders(_: PageSet) -> dict[int, Finder]:
    return {}


def spots_in(node: Node, value: str) -> list[Spot]:
    """The readings of a value that is all or part of this node's text."""
    cuts = _cuts(node.text, value)
    is_hidden = bool(cuts) and not node.is_attribute and hiding_on_page(node.holder) == Hiding.SWITCHED_OFF
    return [Spot(node, cut._replace(hidden=is_hidden)) for cut in cuts]


def list_spots(spots: Sequence[Spot], first: str) -> list[Spot]:
    """The spots of a list's first item, and those in which one text holds the whole list."""
    found = []
    for spot in spots:
        is_byline = spot.cut.after.lower().endswith("by ")
        after = spot.cut.after if is_byline or spot.cut.after.endswith(_LIST_STARTS) else ""
        text = spot.node.text.partition(after)[2] if after else spot.node.text
        # The list may end where the line's next value starts, or with its brackets.
        ends = [mark for mark in (_BYLINE_ENDS if is_byline else _LIST_ENDS) if after and mark in text]
        for separator in () if spot.cut.json else (*SEPARATORS, ",", "/", " and ", " & "):
            for before in ("", *(mark for mark in ends[:1] if mark != separator)):
                cut = Cut(after=after, before=before, split=separator, hidden=spot.cut.hidden)
                parts = cut.apply(spot.node.text)
                if len(parts) > 1 and match_key(first) in map(match_key, parts):
                    found.append(Spot(spot.node, cut))
        if not spot.cut.part and not spot.cut.join:
            found.append(spot)
    return list(dict.fromkeys(found))


def _cuts(text: str, value: str) -> list[Cut]:
    key = match_key(value)
    if match_key(text) == key:
        return [Cut()]
    # A value is cut from a line or a short paragraph, not from a page.
    span = _span(text, key) if len(text) <= len(value) + 3 * LINE_CHARS else None
    return cuts_for(text, *span) if span else []


def _around(run: Sequence[Node]) -> list[Node]:
    """The nodes from which an occurrence could be read: its text node, its element, and its line."""
    holder = common_ancestor(node.holder for node in run)
    nodes = [run[0], Node(holder)] if len(run) == 1 and len(holder) else [Node(holder)]
    parent = holder.getparent()
    if parent is not None and (holder.tag not in BLOCK_TAGS or len(parent) == 1):
        nodes.append(Node(parent))
    return [node for node in nodes if node.place or len(node.element) <= len(run) + _MAX_OCCURRENCES // 10]


def _span(text: str, key: str) -> tuple[int, int] | None:
    """Where the key first stands in the text as whole words."""
    pieces = [match_key(char) for char in text]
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
