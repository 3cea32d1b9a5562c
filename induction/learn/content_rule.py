"""Compiling the final queue and the noise set to a content rule."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from induction.learn.clutter import MINORITY, clutter
from induction.learn.evidence import Evidence
from induction.learn.locate import locate, named_tests, path
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.noise import NoiseSet
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.model import Element
from induction.page.tags import HEADING_TAGS
from induction.wrapper.content import content_roots, read_content
from induction.wrapper.model import ContentRule

# An index shows more articles than this; an article is seldom cut into as many unless always.
_LISTED_ARTICLES = 3
# A stock line opens or closes the text on at least this share of the pages.
_EDGE_SHARE = 0.4


def content_rule(
    tree: SiteTree,
    queue: Sequence[SiteNode],
    title: SiteNode | None,
    evidence: Evidence,
    entropy: Mapping[SiteNode, Entropy],
    noise: NoiseSet,
) -> ContentRule | None:
    if not queue:
        return None
    keep = tuple(dict.fromkeys(locate(tree, part) for part in queue))
    roots = [content_roots(ContentRule(keep), scope) for scope in tree.scopes]
    drop = [xpath for part in queue for xpath in _drops(part, title, evidence, entropy)]
    rule = ContentRule(
        keep,
        most=_LISTED_ARTICLES + len(keep) - 1 if max(map(len, roots)) <= len(keep) else None,
        optional=not all(roots),
        drop=tuple(dict.fromkeys(drop)),
    )
    return replace(rule, drop_lines=_edge_lines(rule, roots, noise))


def _drops(
    part: SiteNode, title: SiteNode | None, evidence: Evidence, entropy: Mapping[SiteNode, Entropy]
) -> list[str]:
    """Each by name alone, wherever in the content it is, unless content goes by that name too."""
    nodes = list(clutter(part, title, evidence, entropy))
    dropped = {below for node in nodes for below in node.walk()}
    content = (node for node in part.walk() if node not in dropped and evidence.vote(node) >= MINORITY)
    taken = {test for node in content for test in named_tests(node)}
    xpaths = []
    for node in nodes:
        test = next((test for test in named_tests(node) if test not in taken), None)
        xpath = f".//{test}" if test else f"./{path(part, node)}"
        # A longer page may have more headings like the one that is dropped.
        is_heading = node.step.tag in HEADING_TAGS or (title is not None and node in title.ancestors())
        xpaths.append(f"({xpath})[1]" if is_heading else xpath)
    return xpaths


def _edge_lines(rule: ContentRule, roots: list[list[Element]], noise: NoiseSet) -> tuple[str, ...]:
    stock = {text for _, text in noise.lines}
    at_edge: Counter[str] = Counter()
    for found in roots if stock else ():
        lines = [block.text for block in read_content(rule, found, None).blocks]
        edges = {line for side in (lines, lines[::-1]) for line in takewhile(stock.__contains__, side)}
        at_edge.update(edges if len(edges) < len(set(lines)) else ())
    return tuple(sorted(line for line, pages in at_edge.items() if pages >= max(2, _EDGE_SHARE * len(roots))))
