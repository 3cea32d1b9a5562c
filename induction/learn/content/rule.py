"""Compiling the final queue and the noise set to a content rule."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from induction.learn.content.queues import Evidence
from induction.learn.locate import locate, named_tests, path
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.noise import NoiseSet
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.hints import Role, name_words, roles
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


# A part can be left out when less than this share of its text is informative.
MINORITY = 0.4
# What a template writes is on at least this share of its pages.
_STEADY_SHARE = 0.5
_LINK_BOX_DENSITY = 0.5
_DATA_TAGS = frozenset({"pre", "th", "caption"})
_CONTENTS_WORDS = frozenset({"toc", "toctree", "contents"})
_NOTE_WORDS = frozenset("note footnote footnotes tip warning caution admonition".split())
_FOREIGN_ROLES = frozenset({Role.COMMENTS, Role.PROMO})


def clutter(
    part: SiteNode, title: SiteNode | None, evidence: Evidence, entropy: Mapping[SiteNode, Entropy]
) -> Iterator[SiteNode]:
    """The outermost nodes under `part` that are left out."""
    stack = _inside(part)
    while stack:
        node = stack.pop()
        if node is title:
            yield node
        elif not _is_outvoted(node, part, evidence) or not _has_reason(node, part, entropy[node]):
            stack += _inside(node)
        elif _roles(node) & _FOREIGN_ROLES or not _carries_a_page(node, part, evidence):
            yield node


def _inside(node: SiteNode) -> list[SiteNode]:
    return [] if node.is_data_table else node.children[::-1]


def _is_outvoted(node: SiteNode, part: SiteNode, evidence: Evidence) -> bool:
    return evidence.vote(node) < MINORITY and 2 * evidence.total(node) < evidence.total(part)


def _carries_a_page(node: SiteNode, part: SiteNode, evidence: Evidence) -> bool:
    """A table of contents is clutter beside a chapter, and all there is on the chapter's own page."""
    amounts = evidence.size if _CONTENTS_WORDS.intersection(name_words(str(node.step))) else evidence.gain
    return any(2 * amount > amounts[part][page] for page, amount in amounts[node].items())


def _has_reason(node: SiteNode, part: SiteNode, entropy: Entropy) -> bool:
    named, tags = _roles(node), {below.step.tag for below in node.walk()}
    if named & _FOREIGN_ROLES:
        return True
    if named <= {Role.CHROME} and _is_note(_first(node)):
        return False
    if named and "pre" not in tags:
        return True
    if tags & _DATA_TAGS or _is_authored(node):
        return False
    if entropy.link_density > _LINK_BOX_DENSITY and node.step.tag not in ("a", "span"):
        return True
    is_once_a_page = all(len(elements) == 1 for elements in node.elements.values())
    is_label = entropy.content == 0 and not tags & HEADING_TAGS
    is_steady = len(node.elements) >= max(min(3, len(part.elements)), _STEADY_SHARE * len(part.elements))
    return is_steady and (is_once_a_page or is_label)


def _is_authored(node: SiteNode) -> bool:
    is_in_list = node.parent is not None and node.parent.step.tag in ("li", "dt", "dd")
    return node.step.tag in HEADING_TAGS or (node.is_prose and (is_in_list or not node.step.classes))


def _is_note(element: Element) -> bool:
    """An author's tip or footnote. An aside with no name at all is one more often than a side bar."""
    names = name_words(f"{element.get('class', '')} {element.get('role', '')}")
    return not _NOTE_WORDS.isdisjoint(names) or (
        element.tag == "aside" and not names and element.find(".//a") is None
    )


def _roles(node: SiteNode) -> frozenset[Role]:
    return roles(_first(node)) - {Role.CONTENT}


def _first(node: SiteNode) -> Element:
    return next(iter(node.elements.values()))[0]
