"""Which blocks of each sampled page are informative, and how that adds up over the site tree."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from induction.content import auto
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.noise import NoiseSet
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.blocks import Block
from induction.page.hints import name_words

# A rotating box shows the same few texts again and again. Variants of a product share their text too,
# so a place without links must repeat far more before it is masked.
_TEASER_ENTROPY = 0.6
_TEASER_LINK_DENSITY = 0.1
_NOTICE_ENTROPY = 0.35
_EDGE_WORDS = ("footer", "nav", "navbar", "navheader")
# A larger element with such a name is a wrapper around the page.
_EDGE_SHARE = 0.15


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    informative: set[Block]
    gain: dict[SiteNode, dict[int, int]]
    """For each node and page, the size of the informative text under the node."""
    size: dict[SiteNode, dict[int, int]]
    """The same for all text."""

    def total(self, node: SiteNode) -> int:
        """The size of the informative text under the node, over all pages."""
        return sum(self.gain[node].values())

    def clutter(self, node: SiteNode) -> int:
        """The same for the rest of its text."""
        return sum(self.size[node].values()) - self.total(node)

    def vote(self, node: SiteNode) -> float:
        """How much of the node's text is informative, with each page that has the node counted alike."""
        sizes = self.size[node]
        return sum(self.gain[node].get(index, 0) / size for index, size in sizes.items()) / len(sizes)


def gather_evidence(tree: SiteTree, noise: NoiseSet, entropy: Mapping[SiteNode, Entropy]) -> Evidence:
    """Single-page extraction on each page, blind to what the site tree shows to be template."""
    masked = {node for node in tree.nodes if node in noise.nodes or _rotates(entropy.get(node.home))}
    masked.update(below for node in tree.nodes if _is_page_edge(node, tree, entropy) for below in node.walk())
    informative: set[Block] = set()
    for page in tree.pages:
        visible = [block for block in page.blocks if tree.node_of[block.holder] not in masked]
        informative.update(auto.extract(page.document, visible).blocks if visible else ())
    gain: dict[SiteNode, dict[int, int]] = {node: defaultdict(int) for node in tree.nodes}
    size: dict[SiteNode, dict[int, int]] = {node: defaultdict(int) for node in tree.nodes}
    for node in reversed(tree.nodes):
        for index, block in node.blocks:
            size[node][index] += (block_size := tree.pages[index].sizes[block.text])
            if block in informative:
                gain[node][index] += block_size
        if node.parent:
            for totals in (gain, size):
                for index, amount in totals[node].items():
                    totals[node.parent][index] += amount
    return Evidence(informative, {node: dict(found) for node, found in gain.items()}, size)


def _rotates(place: Entropy | None) -> bool:
    if place is None:
        return False
    return place.content < (_TEASER_ENTROPY if place.link_density > _TEASER_LINK_DENSITY else _NOTICE_ENTROPY)


def _is_page_edge(node: SiteNode, tree: SiteTree, entropy: Mapping[SiteNode, Entropy]) -> bool:
    """A small footer or bar that every page has. On a page of links its few words would pass for prose."""
    if node not in entropy or len(node.elements) < len(tree.pages):
        return False
    is_named_so = any(word.endswith(_EDGE_WORDS) for word in name_words(str(node.step)))
    return is_named_so and entropy[node].size < _EDGE_SHARE * entropy[tree.root].size
