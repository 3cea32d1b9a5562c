"""The method's steps for the pages of one template, and the check on pages held back from them.

    <div id="menu">…</div><h1>Ferry returns</h1>
    <div class="story"><p>…</p><div class="share">…</div></div>

From a few pages like this, `analyse` gives a template of the kind "story" whose title is `//h1`, and whose
content is `div.story` less `div.share`. `check_page` says whether another page fits it, and how far its
text agrees with single-page extraction.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from induction.content import auto
from induction.learn.content.queues import (
    Evidence,
    Queue,
    final_queue,
    gather_evidence,
    page_queues,
    standfirsts,
)
from induction.learn.content.rule import content_rule
from induction.learn.content.title import title_place
from induction.learn.rules.locate import locate
from induction.learn.sampling import SampledPage
from induction.learn.shares import A_LITTLE, SOME
from induction.learn.templates.marks import with_marks
from induction.learn.tree.entropy import Entropy, line_surprisal, site_entropy
from induction.learn.tree.noise import NoiseSet, noise_set
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.learn.tree.vocabulary import Vocabulary
from induction.page.blocks import Content
from induction.page.hints import name_words
from induction.page.model import Document
from induction.wrapper.content import content_roots, read_content
from induction.wrapper.executor import read_title
from induction.wrapper.fields import Rule
from induction.wrapper.model import Settings, Template
from induction.wrapper.routing import STRICT_MARK_SHARE, fit

# One page in this many is held back, from a sample that can spare two.
_HELD_BACK = 5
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
    title = title_place(tree)
    queues = page_queues(tree, evidence)
    if "weights" in settings.without:
        final = list(queues[0].parts) if queues else []
    else:
        final = final_queue(tree, evidence, queues, title)
    if title and final and "entropy" not in settings.without:
        final = [*standfirsts(tree, title, final, entropy), *final]
    template = Template(
        name=_kind(final, entropy),
        marks=(),
        title=(Rule(locate(tree, title)),) if title else (),
        content=content_rule(tree, final, title, evidence, entropy, noise),
    )
    centres = [node for node in (title, _opening(final, evidence)) if node]
    template = with_marks(template, tree, entropy, centres, strangers)
    return Analysis(template, tree, noise, entropy, sorted(queues, key=lambda q: -q.weight), final)


def _opening(final: Sequence[SiteNode], evidence: Evidence) -> SiteNode | None:
    """The first sizeable part of the content. Later parts, such as replies, are more often missing."""
    largest = max(map(evidence.total, final), default=0)
    return next((part for part in final if evidence.total(part) >= A_LITTLE * largest), None)


def _kind(final: Sequence[SiteNode], entropy: dict[SiteNode, Entropy]) -> str:
    """What the markup around the content calls it."""
    main = max(final, key=lambda node: entropy[node].size, default=None)
    if main is None:
        return "page"
    # Prose has a tenth of its text in links at most; teasers have their headlines.
    if entropy[main].link_density > SOME:
        return "list"
    for node in (main, *main.ancestors()):
        for word in name_words(str(node.step)):
            if word in _KINDS:
                return word
    return "page"


@dataclass(frozen=True, slots=True)
class PageCheck:
    matched: bool
    """Whether the page fits the template well and gives some text."""
    agreement: float
    """The F1 of its lines against those of single-page extraction, which is a second opinion."""


def hold_out(pages: Sequence[SampledPage]) -> tuple[list[SampledPage], list[SampledPage]]:
    """The pages to induce from, and those to check on."""
    held = list(pages[_HELD_BACK - 1 :: _HELD_BACK])
    if len(held) < 2:
        return list(pages), []
    return [page for page in pages if page not in held], held


def check_page(template: Template, page: SampledPage) -> PageCheck:
    found = fit(template, page.document.root)
    if not found or found.share < STRICT_MARK_SHARE:
        return PageCheck(False, 0.0)
    _, content = title_and_content(template, page.document)
    ours = _letters(content)
    theirs = _letters(auto.extract(page.document, page.blocks))
    agreement = 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())
    return PageCheck(bool(content.blocks) or template.content is None, agreement)


def check_figures(checks: Sequence[PageCheck]) -> dict[str, float]:
    if not checks:
        return {"pages": 0}
    return {
        "pages": len(checks),
        "matched": round(mean(check.matched for check in checks), 3),
        "agreement": round(mean(check.agreement for check in checks), 3),
    }


def title_and_content(template: Template, document: Document) -> tuple[str | None, Content]:
    title, rule = read_title(template.title, document), template.content
    if rule is None:
        return title, Content([])
    return title, read_content(rule, content_roots(rule, document.root), title)


def _letters(content: Content) -> Counter[str]:
    return Counter({block.text: block.size for block in content.blocks})
