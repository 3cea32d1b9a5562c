"""Tree edit distance between the skeletons of two pages.

zss takes 25 ms at 40 nodes and 30 s at 500, so a skeleton is only the few places that hold most of a
page's own text, and each pair is measured once.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from induction.learn.tree.site_tree import SiteNode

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
