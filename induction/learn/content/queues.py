"""Finding a template's main text: each page proposes where it is, and the heaviest proposal wins.

    <h1>Ferry returns</h1><p class="lead">After a winter away, it sails on Monday.</p>
    <div class="body"><p>…</p><p>…</p></div><div class="side"><p>…</p></div>

1. Single-page extraction runs on each page, blind to what the site tree shows to be boilerplate. The
   blocks that it picks are the page's informative text.
2. The places that hold them are the page's queue: here `div.body`. A page with a brief article may
   propose `div.side` instead, but that queue covers little of the other pages' informative text.
3. The heaviest queue is merged with the optional parts and other layouts that the rest propose.
4. One page cannot tell `p.lead` from a notice. Across the site it is the prose between the headline and
   the body that changes with every article: a standfirst.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mean

from induction.content import auto
from induction.learn.shares import A_LITTLE, HARDLY_ANY, MOST, NEARLY_ALL, SOME
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.noise import NoiseSet
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.blocks import Block
from induction.page.hints import Role, name_words, roles

_EDGE_WORDS = ("footer", "nav", "navbar", "navheader")
# A shorter line under the headline is a label or a name.
_MIN_STANDFIRST_SIZE = 35
# With more lines than this between headline and body, the stretch holds something else.
_MAX_GAP_BLOCKS = 40
# Bylines and time stamps have more digits than this.
_MAX_DIGIT_SHARE = 0.06


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """How much text each node of the site tree holds, by the page's index in the sample."""

    size: dict[SiteNode, Counter[int]]
    """All the text under the node."""
    gain: dict[SiteNode, Counter[int]]
    """The informative text under it."""
    own_gain: dict[SiteNode, Counter[int]]
    """The informative text that is not in a deeper place."""

    def total(self, node: SiteNode) -> int:
        """The size of the informative text under the node, over all pages."""
        return self.gain[node].total()

    def boilerplate(self, node: SiteNode) -> int:
        """The same for the rest of its text."""
        return self.size[node].total() - self.total(node)

    def vote(self, node: SiteNode) -> float:
        """How much of the node's text is informative, with each page that has the node counted alike."""
        sizes = self.size[node]
        return sum(self.gain[node][index] / size for index, size in sizes.items()) / len(sizes)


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


def gather_evidence(tree: SiteTree, noise: NoiseSet, entropy: Mapping[SiteNode, Entropy]) -> Evidence:
    informative = _informative_blocks(tree, noise, entropy)
    evidence = Evidence(defaultdict(Counter), defaultdict(Counter), defaultdict(Counter))
    for node in reversed(tree.nodes):
        sizes, gains, own_gains = evidence.size[node], evidence.gain[node], evidence.own_gain[node.home]
        for index, block in node.blocks:
            size = tree.pages[index].sizes[block.text]
            sizes[index] += size
            if block in informative:
                gains[index] += size
                own_gains[index] += size
        if node.parent:
            evidence.size[node.parent].update(sizes)
            evidence.gain[node.parent].update(gains)
    return evidence


def _informative_blocks(tree: SiteTree, noise: NoiseSet, entropy: Mapping[SiteNode, Entropy]) -> set[Block]:
    masked = set(noise.nodes)
    for node in tree.nodes if entropy else ():
        if _rotates(entropy[node.home]):
            masked.add(node)
        if _is_page_edge(node, tree, entropy):
            masked.update(node.walk())
    informative: set[Block] = set()
    for page in tree.pages:
        visible = [block for block in page.blocks if tree.node_of[block.holder] not in masked]
        if visible:
            informative.update(auto.extract(page.document, visible).blocks)
    return informative


def _rotates(place: Entropy) -> bool:
    """Whether the place shows the same few teasers or notices again and again."""
    if place.link_density > A_LITTLE:
        return place.content < MOST
    # Variants of a product share their text too, so a place without links must repeat far more.
    return place.content < SOME


def _is_page_edge(node: SiteNode, tree: SiteTree, entropy: Mapping[SiteNode, Entropy]) -> bool:
    """A small footer or bar that every page has. On a page of links its few words would pass for prose."""
    if len(node.elements) < len(tree.pages) or entropy[node].size > A_LITTLE * entropy[tree.root].size:
        return False
    return any(word.endswith(_EDGE_WORDS) for word in name_words(str(node.step)))


def page_queues(tree: SiteTree, evidence: Evidence) -> list[Queue]:
    """The distinct queues of the sampled pages, in the pages' order."""
    proposals = dict.fromkeys(_propose(tree, evidence, index) for index in range(len(tree.pages)))
    return [_weigh(tree, evidence, parts) for parts in proposals if parts]


def _propose(tree: SiteTree, evidence: Evidence, index: int) -> tuple[SiteNode, ...]:
    """Walk down from the root to the places that hold the page's informative text themselves."""
    total = evidence.gain[tree.root][index]
    if not total:
        return ()
    parts, stack = [], [tree.root]
    while stack:
        node = stack.pop()
        branches = [child for child in node.children if evidence.gain[child][index] > HARDLY_ANY * total]
        if _is_taken_whole(node, branches, evidence, index):
            parts.append(node)
        else:
            stack += reversed(branches)
    if sum(evidence.gain[part][index] for part in parts) < NEARLY_ALL * total:
        # Tags left open nest each paragraph in the last, so that every step down leaves a little behind.
        around_all = [node for node in tree.nodes if evidence.gain[node][index] == total]
        return (around_all[-1],)
    return tuple(parts)


def _is_taken_whole(node: SiteNode, branches: list[SiteNode], evidence: Evidence, index: int) -> bool:
    gain, own = evidence.gain[node][index], evidence.own_gain[node]
    if node.is_prose or own[index] >= SOME * gain or own.total() >= SOME * evidence.total(node):
        return True
    # Text that is scattered over many small places is one body.
    in_branches = sum(evidence.gain[branch][index] for branch in branches)
    return in_branches < NEARLY_ALL * gain or node.is_data_table


def _weigh(tree: SiteTree, evidence: Evidence, parts: tuple[SiteNode, ...]) -> Queue:
    pages = max(parts, key=evidence.total).elements
    scores = []
    for index in pages:
        found = sum(evidence.gain[part][index] for part in parts)
        taken = sum(evidence.size[part][index] for part in parts)
        scores.append(2 * found / (taken + evidence.gain[tree.root][index]))
    return Queue(parts, len(pages) / len(tree.pages), mean(scores))


def final_queue(
    tree: SiteTree, evidence: Evidence, queues: Sequence[Queue], title: SiteNode | None
) -> list[SiteNode]:
    """The heaviest queue, merged with the optional parts and other layouts that the rest propose."""
    final: list[SiteNode] = []
    for queue in sorted(queues, key=lambda queue: -queue.weight):
        covered = {index for part in final for index in part.elements}
        main = max(queue.parts, key=evidence.total)
        for part in queue.parts:
            if any(_overlap(part, other) for other in final):
                continue
            is_only_text = covered.isdisjoint(part.elements) or len(evidence.gain[part].keys() - covered) > 1
            is_confirmed = len(evidence.gain[part]) > 1 and evidence.vote(part) > MOST
            if (part is main and is_only_text) or is_confirmed:
                final.append(part)
    widened = {_widened(part, title, evidence) for part in final}
    return [node for node in tree.nodes if node in widened and widened.isdisjoint(node.ancestors())]


def _overlap(a: SiteNode, b: SiteNode) -> bool:
    return a is b or a in b.ancestors() or b in a.ancestors()


def _widened(part: SiteNode, title: SiteNode | None, evidence: Evidence) -> SiteNode:
    """The named wrapper around a part, if it adds little else: other pages may put more parts in it."""
    for parent in part.ancestors():
        # The headline's box has the byline too, which is short and reads like prose.
        allowed = HARDLY_ANY if title and parent in title.ancestors() else A_LITTLE
        added = evidence.boilerplate(parent) - evidence.boilerplate(part)
        if not parent.parent or added > allowed * evidence.total(part):
            break
        if _is_named(parent) or (parent.step.tag == "article" and not _is_named(part)):
            return parent
    return part


def _is_named(node: SiteNode) -> bool:
    return bool(node.step.id or node.step.classes)


def standfirsts(
    tree: SiteTree, title: SiteNode, queue: Sequence[SiteNode], entropy: Mapping[SiteNode, Entropy]
) -> list[SiteNode]:
    """The places between the headline and the `queue` that hold a summary of the article."""
    heading = set(title.walk())
    body = {node for part in queue for node in part.walk()}
    pages_with_summary: Counter[SiteNode] = Counter()
    for page in tree.pages:
        blocks = _between(tree, page.blocks, heading, body)
        places = dict.fromkeys(tree.node_of[block.box] for block in blocks if _is_summary(block))
        pages_with_summary.update(list(places))
    spine = {node for part in (title, *queue) for node in part.ancestors()}
    found = []
    for node, pages in pages_with_summary.items():
        if pages < max(2, MOST * len(node.elements)) or node in spine or node in heading:
            continue
        is_own_prose = entropy[node].content >= NEARLY_ALL and entropy[node].link_density <= SOME
        if is_own_prose and not _is_named_as_boilerplate(node, spine):
            found.append(node)
    return found


def _between(tree: SiteTree, blocks: list[Block], heading: set[SiteNode], body: set[SiteNode]) -> list[Block]:
    """A page's blocks after its headline and before its body."""
    start = len(blocks)
    for index, block in enumerate(blocks):
        node = tree.node_of[block.holder]
        if node in body:
            return blocks[start:index] if index - start <= _MAX_GAP_BLOCKS else []
        if node in heading:
            start = min(start, index + 1)
    return []


def _is_summary(block: Block) -> bool:
    if block.box.tag == "h1":
        return False
    digits = sum(map(str.isdigit, block.text))
    return block.size >= _MIN_STANDFIRST_SIZE and digits <= _MAX_DIGIT_SHARE * block.size


def _is_named_as_boilerplate(node: SiteNode, spine: set[SiteNode]) -> bool:
    return any(boilerplate_roles(box) for box in (node, *node.ancestors()) if box not in spine)


def boilerplate_roles(node: SiteNode) -> frozenset[Role]:
    """What the node's names say that it is, other than content."""
    return roles(next(iter(node.elements.values()))[0]) - {Role.CONTENT}
