"""Site-level entropy: how much each node of the site tree varies from page to page.

It runs from 0 (the same on every page) to 1 (never the same twice).
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from induction.learn.sampling import SampledPage
from induction.learn.tree.site_tree import SiteNode, SiteTree


@dataclass(frozen=True, slots=True)
class Entropy:
    content: float
    """The mean surprisal of the lines under the node, each weighed by its size."""
    size: int
    """All the text under the node, over the whole sample."""
    link_density: float
    """With `content`, this tells a rotating teaser box from an article."""


def line_surprisal(pages: Sequence[SampledPage]) -> dict[str, float]:
    """For each line, 1 if one page has it, down to 0 if all do."""
    counts = Counter(line for page in pages for line in page.sizes)
    return {line: _surprisal(count, len(pages)) for line, count in counts.items()}


def site_entropy(tree: SiteTree, surprisal: dict[str, float]) -> dict[SiteNode, Entropy]:
    entropy: dict[SiteNode, Entropy] = {}
    for node in reversed(tree.nodes):
        size, information, links = 0, 0.0, 0.0
        for index, block in node.blocks:
            block_size = tree.pages[index].sizes[block.text]
            size += block_size
            information += block_size * surprisal[block.text]
            links += block.link_size
        for child in map(entropy.__getitem__, node.children):
            size += child.size
            information += child.size * child.content
            links += child.size * child.link_density
        entropy[node] = Entropy(information / max(1, size), size, links / max(1, size))
    return entropy


def _surprisal(count: int, total: int) -> float:
    return 1 - log(count) / log(total) if total > 1 else 1.0
