"""The method's steps, in order, for the pages of one template."""

from collections.abc import Sequence
from dataclasses import dataclass

from induction.learn.content_rule import content_rule
from induction.learn.evidence import gather_evidence
from induction.learn.locate import locate
from induction.learn.marks import choose_marks
from induction.learn.pages import SampledPage
from induction.learn.queues import Queue, final_queue, page_queues
from induction.learn.standfirst import standfirsts
from induction.learn.title import title_place
from induction.learn.tree.entropy import Entropy, line_surprisal, site_entropy
from induction.learn.tree.noise import NoiseSet, noise_set
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.learn.tree.vocabulary import Vocabulary
from induction.page.hints import name_words
from induction.page.model import Document
from induction.wrapper.fields import Rule
from induction.wrapper.model import Settings, Template

# Prose has a tenth of its text in links at most; teasers have their headlines.
_LIST_LINK_DENSITY = 0.25
_KINDS = frozenset(
    "article story product book movie recipe job event profile review thread topic post".split()
)


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    """A template, and the evidence behind it."""

    template: Template
    """As yet without fields or records, and named only by its kind."""
    tree: SiteTree
    noise: NoiseSet
    entropy: dict[SiteNode, Entropy]
    queues: list[Queue]
    """The competing queues, heaviest first."""
    final: list[SiteNode]


def analyse(pages: Sequence[SampledPage], strangers: Sequence[Document], settings: Settings) -> Analysis:
    """`strangers` are the site's pages of other templates."""
    tree = SiteTree(pages, Vocabulary([page.document for page in pages]))
    noise = NoiseSet() if "noise" in settings.without else noise_set(tree, settings.seed)
    entropy = site_entropy(tree, line_surprisal(pages))
    evidence = gather_evidence(tree, noise, {} if "entropy" in settings.without else entropy)
    queues = page_queues(tree, evidence)
    if "weights" in settings.without:
        final = list(queues[0].parts) if queues else []
    else:
        final = final_queue(tree, evidence, entropy, queues)
    title = title_place(tree)
    if title and final and "entropy" not in settings.without:
        final = [*standfirsts(tree, title, final, entropy), *final]
    template = Template(
        name=_kind(final, entropy),
        marks=choose_marks(tree, entropy, evidence, strangers),
        title=(Rule(locate(tree, title)),) if title else (),
        content=content_rule(tree, final, title, evidence, entropy, noise),
    )
    return Analysis(template, tree, noise, entropy, sorted(queues, key=lambda q: -q.weight), final)


def _kind(final: Sequence[SiteNode], entropy: dict[SiteNode, Entropy]) -> str:
    """What the markup around the content calls it."""
    main = max(final, key=lambda node: entropy[node].size, default=None)
    if main is None:
        return "page"
    if entropy[main].link_density > _LIST_LINK_DENSITY:
        return "list"
    words = (word for node in (main, *main.ancestors()) for word in name_words(str(node.step)))
    return next((word for word in words if word in _KINDS), "page")
