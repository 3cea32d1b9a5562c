"""Which blocks of each sampled page are informative, and how that adds up over the site tree."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from induction.content import auto
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.noise import NoiseSet
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.blocks import Block
from induction.page.hints import Role, name_words, roles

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


# A place whose own paragraphs are this much of the informative text under it is taken whole.
_WHOLE_SHARE = 0.25
# A part with less of a page's informative text than this is a stray line.
_STRAY_SHARE = 0.02
# A part joins the final queue if most of its text is informative on the pages that have it.
_MAJORITY = 0.5
# Text spread over more places than this is one body with sections, not a few parts.
_MAX_BRANCHES = 4
# A part is widened to a wrapper, a step or two up, that adds at most this share of other text.
_WIDENING_SHARE = 0.02
_WIDENING_STEPS = 2


@dataclass(frozen=True, slots=True)
class Queue:
    parts: tuple[SiteNode, ...]
    """The expressions of a page's informative blocks, in document order."""
    support: float
    """The share of the sampled pages that have its main part."""
    information: float
    """How well it covers the informative text of those pages, and nothing else: an F1."""

    @property
    def weight(self) -> float:
        return self.support * self.information


def page_queues(tree: SiteTree, evidence: Evidence) -> list[Queue]:
    """The distinct queues of the sampled pages, in the pages' order."""
    own = _own_gain(tree, evidence)
    proposals = dict.fromkeys(_propose(tree, evidence, own, index) for index in range(len(tree.pages)))
    return [_weigh(tree, evidence, parts) for parts in proposals if parts]


def final_queue(
    tree: SiteTree, evidence: Evidence, entropy: Mapping[SiteNode, Entropy], queues: Sequence[Queue]
) -> list[SiteNode]:
    """The heaviest queue, merged with the optional parts and other layouts that the rest propose."""
    final: list[SiteNode] = []
    for queue in sorted(queues, key=lambda queue: -queue.weight):
        covered = {index for part in final for index in part.elements}
        main = _main_part(evidence, queue.parts)
        for part in queue.parts:
            if any(
                part is other or part in other.ancestors() or other in part.ancestors() for other in final
            ):
                continue
            only_content = part is main and covered.isdisjoint(part.elements)
            confirmed = len(evidence.gain[part]) > 1 and evidence.vote(part) > _MAJORITY
            if only_content or confirmed:
                final.append(part)
    widened = {_widened(_with_other_columns(part, entropy), evidence) for part in final}
    return [node for node in tree.nodes if node in widened and widened.isdisjoint(node.ancestors())]


def _with_other_columns(part: SiteNode, entropy: Mapping[SiteNode, Entropy]) -> SiteNode:
    """An index set in columns is one list, though each page proposes only its longest column."""
    if part.parent and part.step.tag == "td":
        columns = [entropy[cell] for cell in part.parent.children]
        if all(min(column.content, column.link_density) > _MAJORITY for column in columns):
            return part.parent
    return part


def _widened(part: SiteNode, evidence: Evidence) -> SiteNode:
    """The named wrapper around a part, if it adds little else: other pages may put more parts in it."""
    allowed = evidence.clutter(part) + _WIDENING_SHARE * evidence.total(part)
    for parent in islice(part.ancestors(), _WIDENING_STEPS):
        if not parent.parent or evidence.clutter(parent) > allowed:
            break
        if parent.step.id or parent.step.classes or parent.step.tag == "article":
            return parent
    return part


def _own_gain(tree: SiteTree, evidence: Evidence) -> dict[SiteNode, Counter[int]]:
    """For each place and page, the informative text that is not in a deeper place."""
    own: dict[SiteNode, Counter[int]] = defaultdict(Counter)
    for node in tree.nodes:
        for index, block in node.blocks:
            if block in evidence.informative:
                own[node.home][index] += tree.pages[index].sizes[block.text]
    return own


def _propose(
    tree: SiteTree, evidence: Evidence, own: dict[SiteNode, Counter[int]], index: int
) -> tuple[SiteNode, ...]:
    total = evidence.gain[tree.root].get(index, 0)
    stray = _STRAY_SHARE * total
    parts, stack = [], [tree.root] if stray else []
    while stack:
        node = stack.pop()
        gains = {
            child: gain for child in node.children if (gain := evidence.gain[child].get(index, 0)) > stray
        }
        gain = evidence.gain[node][index]
        own_share = max(own[node][index] / gain, own[node].total() / evidence.total(node))
        is_scattered = len(gains) > _MAX_BRANCHES or sum(gains.values()) < (1 - _WHOLE_SHARE) * gain
        if node.is_prose or node.is_data_table or is_scattered or own_share >= _WHOLE_SHARE:
            parts.append(node)
        else:
            stack += reversed(gains)
    if sum(evidence.gain[part][index] for part in parts) < (1 - _WHOLE_SHARE) * total:
        # Tags left open nest each paragraph in the last, so that every step down leaves a little behind.
        return ([node for node in tree.nodes if evidence.gain[node].get(index, 0) == total][-1],)
    return tuple(parts)


def _main_part(evidence: Evidence, parts: Sequence[SiteNode]) -> SiteNode:
    return max(parts, key=evidence.total)


def _weigh(tree: SiteTree, evidence: Evidence, parts: tuple[SiteNode, ...]) -> Queue:
    pages = _main_part(evidence, parts).elements
    scores = []
    for index in pages:
        found = sum(evidence.gain[part].get(index, 0) for part in parts)
        taken = sum(evidence.size[part].get(index, 0) for part in parts)
        scores.append(2 * found / (taken + evidence.gain[tree.root].get(index, 0)))
    return Queue(parts, len(pages) / len(tree.pages), sum(scores) / len(scores))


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
