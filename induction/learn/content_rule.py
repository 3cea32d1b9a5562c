"""Compiling the final queue and the noise set to a content rule."""

from collections.abc import Iterator, Sequence

from induction.learn.evidence import Evidence
from induction.learn.locate import locate, named_tests, path
from induction.learn.noise import NoiseSet
from induction.learn.sitetree import SiteNode, SiteTree
from induction.page.blocks import HEADING_TAGS
from induction.wrapper.content import content_roots
from induction.wrapper.model import ContentRule

# A part of the content is dropped when less than this share of its text is informative.
_MINORITY = 0.4
# A listing shows more articles than this; an article is seldom cut into as many unless always.
_LISTED_ARTICLES = 3


def content_rule(
    tree: SiteTree, queue: Sequence[SiteNode], evidence: Evidence, noise: NoiseSet
) -> ContentRule | None:
    if not queue:
        return None
    keep = tuple(dict.fromkeys(locate(tree, part) for part in queue))
    drop = [_drop_xpath(part, node, evidence) for part in queue for node in _clutter(part, evidence, noise)]
    homes = {node for part in queue for node in part.walk()}
    lines = sorted({text for node, text in noise.stock_lines if node in homes})
    counts = [len(content_roots(ContentRule(keep), page.document.root)) for page in tree.pages]
    most = _LISTED_ARTICLES + len(keep) - 1 if max(counts) <= len(keep) else None
    return ContentRule(keep, most, 0 in counts, tuple(dict.fromkeys(drop)), tuple(lines))


def _clutter(part: SiteNode, evidence: Evidence, noise: NoiseSet) -> Iterator[SiteNode]:
    stack = part.children[::-1]
    while stack:
        node = stack.pop()
        named = bool(named_tests(node) or node.position)
        if node.step.tag in HEADING_TAGS - {"h1"} and not named:
            continue
        if (
            (named or not node.is_prose)
            and evidence.vote(node) < _MINORITY
            and _is_small(node, part, evidence)
        ):
            yield node
        else:
            stack += node.children[::-1]


def _is_small(node: SiteNode, part: SiteNode, evidence: Evidence) -> bool:
    return 2 * evidence.total(node) < evidence.total(part)


def _drop_xpath(part: SiteNode, node: SiteNode, evidence: Evidence) -> str:
    """By name alone, wherever in the content it is, unless content goes by that name too."""
    kept = {test for other in part.walk() if evidence.vote(other) >= _MINORITY for test in named_tests(other)}
    test = next((test for test in named_tests(node) if test not in kept), None)
    return f".//{test}" if test else f"./{path(part, node)}"
