"""The site tree and the competing queues, cut down to what a person can read."""

import heapq
from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from induction.learn.content.analysis import Analysis
from induction.learn.tree.site_tree import SiteNode
from induction.learn.tree.vocabulary import Step
from induction.report.html import clip

Role: TypeAlias = Literal["content", "noise", ""]

# A real site's tree has hundreds of nodes. Those with the most text show how the page is built.
_TREE_ROWS = 28
_QUEUES = 6
# A list page's queue can have a part for each item.
_PARTS = 5
# The last steps of an expression are the ones that tell it from the others.
_EXPRESSION_STEPS = 5
_EXAMPLE_CHARS = 80


class TreeRow(Struct, frozen=True):
    depth: int
    steps: list[str]
    """Several where each node has only the next one under it."""
    role: Role
    entropy: float
    link_density: float
    text_share: float
    example: str
    """A line of its text."""


class QueuePart(Struct, frozen=True):
    steps: list[str]
    """The end of its prefix expression."""
    is_final: bool


class QueueRow(Struct, frozen=True):
    parts: list[QueuePart]
    hidden: int
    """How many more parts it has."""
    support: float
    information: float
    weight: float


def tree_rows(analysis: Analysis) -> list[TreeRow]:
    """The largest nodes and the way to the content, parents first."""
    shown = _shown_nodes(analysis)
    rows, stack = [], [(analysis.tree.root, 0)]
    while stack:
        node, depth = stack.pop()
        chain = _chain(analysis, node)
        rows.append(_tree_row(analysis, chain, depth))
        stack += [(child, depth + 1) for child in reversed(chain[-1].children) if child in shown]
    return rows


def queue_rows(analysis: Analysis) -> list[QueueRow]:
    return [
        QueueRow(
            [QueuePart(_last_steps(part), part in analysis.final) for part in queue.parts[:_PARTS]],
            len(queue.parts[_PARTS:]),
            round(queue.support, 4),
            round(queue.information, 4),
            round(queue.weight, 4),
        )
        for queue in analysis.queues[:_QUEUES]
    ]


def _shown_nodes(analysis: Analysis) -> set[SiteNode]:
    """Nothing inside noise, and no author's markup below the paragraph."""
    candidates = []
    for node in analysis.tree.nodes:
        parent = node.parent
        if parent is None or parent in analysis.noise.nodes or _only_leads_on(analysis, parent):
            continue
        if not (parent.is_prose and node.is_prose):
            candidates.append(node)
    chosen = _largest(analysis, candidates, _TREE_ROWS) + _largest(analysis, analysis.final, _PARTS)
    return {ancestor for node in chosen for ancestor in (node, *node.ancestors())}


def _largest(analysis: Analysis, nodes: Sequence[SiteNode], count: int) -> list[SiteNode]:
    return heapq.nlargest(count, nodes, key=lambda node: analysis.entropy[node].size)


def _only_leads_on(analysis: Analysis, node: SiteNode) -> bool:
    return len(node.children) == 1 and not node.blocks and not _role(analysis, node)


def _chain(analysis: Analysis, node: SiteNode) -> list[SiteNode]:
    chain = [node]
    while _only_leads_on(analysis, chain[-1]):
        chain += chain[-1].children
    return chain


def _role(analysis: Analysis, node: SiteNode) -> Role:
    if node in analysis.final:
        return "content"
    return "noise" if node in analysis.noise.nodes else ""


def _tree_row(analysis: Analysis, chain: list[SiteNode], depth: int) -> TreeRow:
    node = chain[-1]
    entropy = analysis.entropy[node]
    example = next((below.blocks[0][1].text for below in node.walk() if below.blocks), "")
    return TreeRow(
        depth=depth,
        steps=list(map(_label, chain)),
        role=_role(analysis, node),
        entropy=round(entropy.content, 4),
        link_density=round(entropy.link_density, 4),
        text_share=round(entropy.size / max(1, analysis.entropy[analysis.tree.root].size), 4),
        example=clip(example, _EXAMPLE_CHARS),
    )


def _label(node: SiteNode) -> str:
    """An id, or two classes, are enough to find the element in a browser."""
    step = node.step
    short = Step(step.tag, step.id, () if step.id else step.classes[:2])
    return node.label.replace(str(step), str(short))


def _last_steps(node: SiteNode) -> list[str]:
    steps = [_label(step) for step in reversed([node, *node.ancestors()])]
    return steps if len(steps) <= _EXPRESSION_STEPS else ["…", *steps[-_EXPRESSION_STEPS:]]
