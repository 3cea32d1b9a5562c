"""Finding a template's standfirst: the summary that stands between the headline and the body.

One page cannot tell it from a promotion or a notice. Across the site it is the prose in that stretch
that changes with every article.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from induction.learn.tree.entropy import Entropy
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.blocks import Block
from induction.page.hints import Role, roles

_MIN_SIZE = 35
_MIN_ENTROPY = 0.9
_MAX_LINK_DENSITY = 0.2
# Bylines and time stamps are short lines with many digits.
_MAX_DIGIT_SHARE = 0.06
# With more text than this between headline and body, the stretch holds something else.
_MAX_GAP_BLOCKS = 40


def standfirsts(
    tree: SiteTree, title: SiteNode, queue: Sequence[SiteNode], entropy: Mapping[SiteNode, Entropy]
) -> list[SiteNode]:
    heading, body = set(title.walk()), {node for part in queue for node in part.walk()}
    found: Counter[SiteNode] = Counter()
    for page in tree.pages:
        nodes = [tree.node_of[block.holder] for block in page.blocks]
        start = next((i + 1 for i, node in enumerate(nodes) if node in heading), len(nodes))
        end = next((i for i, node in enumerate(nodes) if node in body), 0)
        if end - start <= _MAX_GAP_BLOCKS:
            found.update({tree.node_of[b.box] for b in page.blocks[start:end] if _is_summary(b)})
    spine = {node for part in (title, *queue) for node in part.ancestors()}
    return [
        node
        for node, pages in found.items()
        if pages >= max(2, len(node.elements) / 2)
        and node not in spine
        and node not in heading
        and entropy[node].content >= _MIN_ENTROPY
        and entropy[node].link_density <= _MAX_LINK_DENSITY
        and not _is_named_as_clutter(node, spine)
    ]


def _is_summary(block: Block) -> bool:
    return block.size >= _MIN_SIZE and sum(map(str.isdigit, block.text)) <= _MAX_DIGIT_SHARE * block.size


def _is_named_as_clutter(node: SiteNode, spine: set[SiteNode]) -> bool:
    elements = [next(iter(n.elements.values()))[0] for n in (node, *node.ancestors()) if n not in spine]
    return any(roles(element) - {Role.CONTENT} for element in elements)
