"""The noise set, in three steps: candidates from pairs of pages, a vote by the others, a check of place.

Noise is a mask over the site tree. Nothing is deleted, so paths hold and captions still anchor fields.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.blocks import Block

Line: TypeAlias = tuple[SiteNode, str]
"""A line of text at a place in the site tree."""

# One pair misses the noise that either of its pages lacks; with eight, a part on half the pages is found.
_PAIRS = 8
# On fewer of the pages that have the place, a repeated line is a coincidence, such as a shared author.
_MIN_SHARE = 0.5
# A place is template when this much of its text repeats; the rest may be a date or a counter.
_NOISY_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class NoiseSet:
    nodes: frozenset[SiteNode] = frozenset()
    """Places whose text, with all below them, is template."""
    lines: frozenset[Line] = frozenset()
    """Every line that repeats in its place, also a stock sentence in an article."""

    def covers(self, tree: SiteTree, block: Block) -> bool:
        return tree.node_of[block.holder] in self.nodes

    def outermost(self, tree: SiteTree) -> list[SiteNode]:
        return [node for node in tree.nodes if node in self.nodes and node.parent not in self.nodes]


def noise_set(tree: SiteTree, seed: int) -> NoiseSet:
    lines = [{(tree.node_of[block.holder], block.text) for block in page.blocks} for page in tree.pages]
    return confirm_by_place(tree, drop_false(candidates(lines, Random(seed)), lines))


def candidates(lines: list[set[Line]], random: Random) -> set[Line]:
    """Step 1: what two random pages have in the same place."""
    pairs = [random.sample(lines, 2) for _ in range(_PAIRS)] if len(lines) > 1 else []
    return {line for a, b in pairs for line in a & b}


def drop_false(found: set[Line], lines: Iterable[set[Line]]) -> set[Line]:
    """Step 2: keep the candidates that most of the other pages have too."""
    votes = Counter(line for page in lines for line in page & found)
    return {line for line, count in votes.items() if count >= _MIN_SHARE * len(line[0].elements)}


def confirm_by_place(tree: SiteTree, repeated: set[Line]) -> NoiseSet:
    """Step 3: a line is noise only where the text around it repeats as well."""
    noisy: set[SiteNode] = set()
    holds_content: dict[SiteNode | None, bool] = defaultdict(bool)
    for node in reversed(tree.nodes):
        sizes = [
            ((node, block.text) in repeated, tree.pages[i].sizes[block.text]) for i, block in node.blocks
        ]
        varies = sum(size for repeats, size in sizes if repeats) < _NOISY_SHARE * sum(s for _, s in sizes)
        if varies or holds_content[node]:
            holds_content[node.parent] = True
        else:
            noisy.add(node)
    return NoiseSet(frozenset(noisy), frozenset(repeated))
