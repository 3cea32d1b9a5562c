"""Candidate lists, and how well each explains the pages.

As in Liu's MDR, a list is a run of like subtrees. Here likeness is judged across all the sampled pages at
once, so a record that is alone on its page counts too. Each repeated kind of element is an anchor: it grows
into the largest elements that hold one anchor each, which then take in the sibling rows between them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from math import sqrt
from statistics import median
from typing import NamedTuple

from induction.learn.records.kinds import Kinds, Route, named_step
from induction.learn.records.names import Name
from induction.learn.records.outline import Node, Outline
from induction.learn.records.rows import Record, gather_rows
from induction.page.paths import tag_test

# The main list holds much of a page's text, so only the heaviest kinds can be its anchors.
_MAX_ANCHORS = 60
# A part that this share of the records have is part of their common core.
_CORE_SHARE = 0.7
# A record with less of the core than this is something else: an advert, a heading row.
_REGULAR_SHARE = 0.5
# Just under 1, so that cards beat the rows of a grid that hold the same text.
_SIZE_EXPONENT = 0.85
# A record with one part shows less of a pattern than one with several.
_BARE_WEIGHT = 0.5
# The wrappers that layouts put around a post's text come to about ten.
_MAX_LEVELS = 14
# Unclosed tags nest each record's wrappers in the one before; the element inside them is the better choice.
_NESTING_PENALTY = 0.1
# Of routes that select the same elements, or nearly, a few are enough to try.
_MAX_ROUTES = 4
# The best few are mostly one list seen at several levels.
_MAX_REGIONS = 6
# What taking in the less usual records of a list may cost in score.
_WIDER_SHARE = 0.8


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """A candidate for the main list."""

    route: Route
    anchor: str
    """XPath of what an element must hold to be a record; empty if the route says it all."""
    records: list[Record]
    likeness: float
    """How much the records have the same parts, from 0 to 1."""
    score: float

    @property
    def each(self) -> str:
        return "//" + "/".join(self.route) + (f"[{self.anchor}]" if self.anchor else "")

    @property
    def start_test(self) -> str:
        """An XPath predicate that tells a record's own element from its other rows."""
        return f"self::{self.route[-1]}" + (f"[{self.anchor}]" if self.anchor else "")


def find_regions(outline: Outline, kinds: Kinds) -> list[Region]:
    """The best first."""
    anchors = sorted(kinds.repeated(), key=lambda nodes: -sum(outline.mass(n.start, n.end) for n in nodes))
    grown: set[tuple[Node, ...]] = set()
    regions: dict[tuple[Node, ...], Region | None] = {}
    for nodes in anchors[:_MAX_ANCHORS]:
        for roots in _grow(nodes, kinds):
            if (key := tuple(roots)) not in grown:
                grown.add(key)
                for route, anchor, members in _selections(roots, kinds):
                    if (key := tuple(members)) not in regions:
                        regions[key] = _judge(route, anchor, members, outline)
    ranked = sorted(filter(None, regions.values()), key=lambda region: (-region.score, len(region.route)))
    return list(dict.fromkeys(_widest(region, ranked) for region in ranked[:_MAX_REGIONS]))


def _widest(region: Region, ranked: list[Region]) -> Region:
    """Records that share an optional part look more alike than the whole list does; take the whole list."""
    nodes = {record.node for record in region.records}
    wider = [
        other
        for other in ranked
        if other.score >= _WIDER_SHARE * region.score and nodes < {record.node for record in other.records}
    ]
    return max(wider, key=lambda other: len(other.records), default=region)


def _grow(anchors: list[Node], kinds: Kinds) -> Iterator[dict[Node, Node]]:
    """Ancestors of the anchors that could be records, each with an anchor that it holds.

    Two levels are offered before each step at which roots would merge: the last that added text, and the top.
    """
    level = fullest = {anchor: anchor for anchor in anchors}
    for _ in range(_MAX_LEVELS):
        if len(level) == len({root.page for root in level}):
            return
        parents = {root.parent: anchor for root, anchor in level.items() if root.parent}
        routes = _shared_routes(list(parents), kinds)
        merges = any(b.parent and a.page == b.page and b.parent.start <= a.start for a, b in pairwise(level))
        if merges or not routes:
            yield from (fullest, level)
        if not routes:
            return
        gains = [_has_more_text(root, following) for root, following in zip_longest(level, list(level)[1:])]
        level = {parent: anchor for parent, anchor in parents.items() if routes[0] in kinds.routes(parent)}
        if merges or sum(gains) > len(gains) / 2:
            fullest = level
    yield fullest


def _has_more_text(node: Node, following: Node | None) -> bool:
    """Whether the parent has text besides the node's and that of the records nested in it."""
    parent = node.parent or node
    end = min(parent.end, following.start) if following else parent.end
    return parent.start < node.start or end > node.end


def _shared_routes(nodes: Sequence[Node], kinds: Kinds) -> list[Route]:
    """The routes that most of the nodes have, the commonest first."""
    counts: Counter[Route] = Counter()
    for routes, count in Counter(map(kinds.routes, nodes)).items():
        counts.update(dict.fromkeys(routes, count))
    return [route for route, count in counts.most_common() if count >= _CORE_SHARE * len(nodes)]


def _selections(roots: dict[Node, Node], kinds: Kinds) -> Iterator[tuple[Route, str, list[Node]]]:
    """Ways to select the roots: by a route alone, or by a route and the anchor inside."""
    by_members: dict[tuple[Node, ...], Route] = {}
    for route in _shared_routes(list(roots), kinds):
        by_members.setdefault(tuple(kinds.members(route)), route)
    closest = sorted(by_members, key=lambda members: len(roots.keys() ^ members))
    for members in closest[:_MAX_ROUTES]:
        yield by_members[members], "", list(members)
    if closest and (path := _anchor_path(roots)):
        holders = [member for member in closest[0] if _has_path(member, path)]
        # The less that is asked of a record, the fewer are missed on other pages.
        while len(path) > 1 and sum(_has_path(member, path[:-1]) for member in closest[0]) == len(holders):
            path.pop()
        yield by_members[closest[0]], "/".join(step.xpath for step in path), holders


class _PathStep(NamedTuple):
    tag: str
    name: Name | None

    @property
    def xpath(self) -> str:
        return named_step(self.tag, self.name) if self.name else tag_test(self.tag)

    def selects(self, node: Node) -> bool:
        return node.tag == self.tag and (self.name is None or self.name in node.names)


def _anchor_path(roots: dict[Node, Node]) -> list[_PathStep]:
    """The steps from every root towards its anchor; the last one that has a name is tested for it."""
    path: list[_PathStep] = []
    nodes = [anchor for root, anchor in roots.items() if root is not anchor]
    while nodes:
        if any(node.tag != nodes[0].tag for node in nodes):
            path.clear()
        else:
            shared = (name for name in nodes[0].names if all(name in node.names for node in nodes))
            is_tested = any(step.name for step in path)
            path.insert(0, _PathStep(nodes[0].tag, None if is_tested else next(shared, None)))
        nodes = [node.parent for node in nodes if node.parent and node.parent not in roots]
    return path


def _has_path(node: Node, path: list[_PathStep]) -> bool:
    nodes = [node]
    for step in path:
        nodes = [child for parent in nodes for child in parent.children if step.selects(child)]
    return bool(nodes)


def _judge(route: Route, anchor: str, members: list[Node], outline: Outline) -> Region | None:
    """Score the records by how much text they hold and how alike they are."""
    records = gather_rows(members, outline)
    parts = [set(outline.labels[record.start : record.end]) for record in records]
    counts = Counter(label for labels in parts for label in labels)
    core = frozenset(label for label, count in counts.items() if count >= _CORE_SHARE * len(records))
    # Paragraphs are not records, but a bare list of links is, if nothing better is there.
    is_bare = len(core) < 2
    if is_bare and not (
        core and all(text.in_link for r in records for text in outline.texts[r.start : r.end])
    ):
        return None
    regular, likenesses, total = [], [], 0.0
    for record, labels in zip(records, parts, strict=True):
        shared = len(labels & core)
        if shared >= max(2, _REGULAR_SHARE * len(core)) or shared == len(labels) > 0:
            regular.append(record)
            likeness = sqrt(shared / len(core) * shared / len(labels))
            likenesses.append(likeness)
            total += likeness * outline.mass(record.start, record.end) ** _SIZE_EXPONENT
    if len({record.node.page for record in regular}) == len(regular):
        return None
    if not median(outline.mass(record.start, record.end) for record in regular):
        return None
    nesting = sum(record.end < record.node.end for record in regular) / len(regular)
    score = (
        (_BARE_WEIGHT if is_bare else 1)
        * total
        * len(regular)
        / len(records)
        * (1 - _NESTING_PENALTY * nesting)
    )
    return Region(route, anchor, regular, median(likenesses), score)
