"""Grouping pages by template.

Menus and footers make all of a site's pages look alike, so a page's fingerprint is the set of places
that hold its own text. Two pages share a template when each has the places that the other fills.
Tree edit distance settles the close calls.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import sqrt
from statistics import mean
from typing import NamedTuple

from induction.learn.pages import SampledPage
from induction.learn.tree.entropy import line_surprisal
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.learn.tree.vocabulary import Vocabulary

# Pages of one template mostly overlap by more than the first, and of two by less than the second.
_SURELY_SAME = 0.7
_SURELY_DIFFERENT = 0.35
_SKELETON_LIKENESS = 0.6
# Pages with less of their whole structure in common than this are not from one site.
_SAME_SITE = 0.1
# Each page is compared with this many of a group's pages, which keeps the cost linear.
_REPRESENTATIVES = 5
# Linked text is mostly teasers, which pages of every template have.
_LINK_WEIGHT = 0.2


@dataclass(frozen=True, eq=False)
class Fingerprint:
    page: SampledPage
    root: SiteNode
    places: set[SiteNode]
    """Every place where the page has text."""
    own: dict[SiteNode, float]
    """The places that hold text that other pages lack, weighed by how much."""

    @cached_property
    def skeleton(self) -> "Skeleton":
        return skeleton(self.root, self.own)

    def share_in(self, other: "Fingerprint") -> float:
        """How much of this page's own text has a place in the other page."""
        total = sum(self.own.values())
        return sum(w for place, w in self.own.items() if place in other.places) / total if total else 0.0


def group_by_template(
    pages: Sequence[SampledPage], required: Collection[SampledPage] = ()
) -> list[list[SampledPage]]:
    """Groups of two pages or more, largest first. A `required` page is never left out."""
    prints = fingerprints(pages)
    groups: list[list[Fingerprint]] = []
    for fingerprint in prints:
        if group := _closest(fingerprint, groups):
            group.append(fingerprint)
        else:
            groups.append([fingerprint])
    groups = _merged(groups)
    if all(len(group) == 1 for group in groups) and _are_one_site(prints):
        groups = [prints]
    kept = [group for group in groups if len(group) > 1 or group[0].page in required]
    members = [{fingerprint.page for fingerprint in group} for group in sorted(kept, key=len, reverse=True)]
    return [[page for page in pages if page in group] for group in members]


def fingerprints(pages: Sequence[SampledPage]) -> list[Fingerprint]:
    # A rare template's names are on few of the site's pages, so two pages make a name stable here.
    tree = SiteTree(pages, Vocabulary([page.document for page in pages], stable_share=0))
    surprisal = line_surprisal(pages)
    places: list[set[SiteNode]] = [set() for _ in pages]
    own: list[dict[SiteNode, float]] = [defaultdict(float) for _ in pages]
    for node in tree.nodes:
        for index in node.elements:
            places[index].add(node)
        home = node.home
        for index, block in node.blocks:
            if surprisal[block.text] == 1:
                own[index][home] += pages[index].sizes[block.text] - (1 - _LINK_WEIGHT) * block.link_size
    # The square root keeps one long text from drowning out the page's other parts.
    weights = [{place: sqrt(max(0, size)) for place, size in sizes.items()} for sizes in own]
    return [Fingerprint(page, tree.root, places[i], weights[i]) for i, page in enumerate(pages)]


def _overlap(a: Fingerprint, b: Fingerprint) -> float:
    return (a.share_in(b) + b.share_in(a)) / 2


def _closest(fingerprint: Fingerprint, groups: list[list[Fingerprint]]) -> list[Fingerprint] | None:
    nearest = [(max(g[:_REPRESENTATIVES], key=lambda other: _overlap(fingerprint, other)), g) for g in groups]
    if not nearest:
        return None
    other, group = max(nearest, key=lambda pair: _overlap(fingerprint, pair[0]))
    overlap = _overlap(fingerprint, other)
    if _SURELY_DIFFERENT <= overlap < _SURELY_SAME:
        return group if likeness(fingerprint.skeleton, other.skeleton) >= _SKELETON_LIKENESS else None
    return group if overlap >= _SURELY_SAME else None


def _merged(groups: list[list[Fingerprint]]) -> list[list[Fingerprint]]:
    """Join groups that differ only in optional parts, such as reader comments."""
    merged: list[list[Fingerprint]] = []
    for group in sorted(groups, key=len, reverse=True):
        host = next((other for other in merged if _differ_in_options(group, other)), None)
        if host:
            host += group
        else:
            merged.append(group)
    return merged


def _differ_in_options(a: list[Fingerprint], b: list[Fingerprint]) -> bool:
    """Whether one group has a place for nearly all that the other says, and the other for much of its."""
    pairs = [(x, y) for x in a[:_REPRESENTATIVES] for y in b[:_REPRESENTATIVES]]
    low, high = sorted((mean(x.share_in(y) for x, y in pairs), mean(y.share_in(x) for x, y in pairs)))
    return high >= _SURELY_SAME and low >= _SURELY_DIFFERENT


def _are_one_site(prints: Sequence[Fingerprint]) -> bool:
    shared = set.intersection(*(fingerprint.places for fingerprint in prints)) - {prints[0].root}
    named = [place for place in shared if not place.is_prose]
    return len(named) >= max(3, _SAME_SITE * min(len(fingerprint.places) for fingerprint in prints))


MAX_SKELETON_NODES = 24


class Skeleton(NamedTuple):
    tag: str
    label: str
    children: tuple["Skeleton", ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)


def skeleton(root: SiteNode, weights: Mapping[SiteNode, float]) -> Skeleton:
    """The heaviest places, less the wrappers that hold just one of the others."""
    below: dict[SiteNode, float] = defaultdict(float)
    for place, weight in weights.items():
        for node in (place, *place.ancestors()):
            below[node] += weight

    def branches(node: SiteNode) -> list[SiteNode]:
        return [child for child in node.children if child in below]

    forks = [node for node in below if node in weights or len(branches(node)) > 1]
    kept = set(sorted(forks, key=below.__getitem__, reverse=True)[: MAX_SKELETON_NODES - 1])
    children: dict[SiteNode, list[Skeleton]] = defaultdict(list)
    for node in reversed([node for node in root.walk() if node in kept and node is not root]):
        parent = next((ancestor for ancestor in node.ancestors() if ancestor in kept), root)
        children[parent].insert(0, Skeleton(node.step.tag, str(node.step), tuple(children[node])))
    return Skeleton("body", "body", tuple(children[root]))


@lru_cache(maxsize=4096)
def likeness(a: Skeleton, b: Skeleton) -> float:
    """1 for equal skeletons, down to 0 where no node of one can stand for a node of the other."""
    import zss

    distance = zss.distance(
        a,
        b,
        get_children=lambda node: list(node.children),
        insert_cost=lambda _: 1,
        remove_cost=lambda _: 1,
        update_cost=_relabel_cost,
    )
    return 1 - float(distance) / (a.size + b.size)


def _relabel_cost(a: Skeleton, b: Skeleton) -> float:
    """Another tag costs as much as removing one node and inserting the other."""
    return 0 if a.label == b.label else 1.5 if a.tag == b.tag else 2
