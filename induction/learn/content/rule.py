"""Compiling the final queue to a content rule: what to keep, and the boilerplate to drop inside it.

    <div class="body">
      <div class="share">Send this to a friend</div>
      <p>…</p><h3>Note</h3><p>…</p>
      <p>Follow us for more.</p>
    </div>

This gives `keep: //div[has-class("body")]`, `drop: .//div[has-class("share")]` and, if many pages end so,
`drop_lines: Follow us for more.` The heading stays, however many pages have it: a part is dropped only for
a reason, since documentation repeats its notes, table heads and headings from page to page.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from induction.learn.content.queues import Evidence, boilerplate_roles
from induction.learn.rules.locate import locate, named_tests
from induction.learn.shares import MOST, SOME
from induction.learn.tree.entropy import Entropy
from induction.learn.tree.noise import NoiseSet
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.page.hints import Role, name_words
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import squeeze
from induction.wrapper.content import content_roots, read_content
from induction.wrapper.model import ContentRule

# An index shows more articles than this; an article is seldom cut into as many unless always.
_LISTED_ARTICLES = 3
# A part may be this many characters longer than any that was sampled, and still be the same boilerplate.
_LENGTH_MARGIN = 200
_DATA_TAGS = frozenset({"pre", "th", "caption"})
_CONTENTS_WORDS = frozenset({"toc", "toctree", "contents"})
_NOTE_WORDS = frozenset("note footnote footnotes tip warning caution admonition".split())
_FOREIGN_ROLES = frozenset({Role.COMMENTS, Role.PROMO})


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
    drop: list[str] = []
    for part in queue:
        drop += _drops(tree, part, title, evidence, entropy)
    rule = ContentRule(keep, optional=not all(roots), drop=tuple(dict.fromkeys(drop)))
    if max(map(len, roots)) <= len(keep):
        rule = replace(rule, most=_LISTED_ARTICLES + len(keep) - 1)
    return replace(rule, drop_lines=_edge_lines(rule, roots, _repeated_lines(queue, noise)))


def _drops(
    tree: SiteTree,
    part: SiteNode,
    title: SiteNode | None,
    evidence: Evidence,
    entropy: Mapping[SiteNode, Entropy],
) -> list[str]:
    """Each by name alone, wherever in the content it is, unless content goes by that name too."""
    nodes = list(_boilerplate(part, title, evidence, entropy))
    if not nodes:
        return []
    dropped = {below for node in nodes for below in node.walk()}
    content_tests: set[str] = set()
    for node in part.walk():
        if node not in dropped and evidence.vote(node) >= MOST:
            content_tests.update(named_tests(node))
    xpaths = []
    for node in nodes:
        tests = [test for test in named_tests(node) if test not in content_tests]
        xpath = f".//{tests[0]}" if tests else locate(tree, node, part)
        if node.step.tag in HEADING_TAGS or (title is not None and node in title.ancestors()):
            # A longer page may have more headings like the one that is dropped.
            xpath = f"({xpath})[1]"
        elif not tests or node.step.tag not in BLOCK_TAGS:
            # On another page, a box with no name or an inline tag left open may hold the author's text.
            xpath = f"({xpath})" if " | " in xpath else xpath
            xpath += f"[string-length(normalize-space()) < {_length_limit(node)}]"
        xpaths.append(xpath)
    return xpaths


def _length_limit(node: SiteNode) -> int:
    """Twice the longest sampled text and a margin, rounded so that a new sample seldom changes it."""
    longest = 0
    for elements in node.elements.values():
        for element in elements:
            longest = max(longest, len(squeeze(str(element.xpath("string()")))))
    return (2 * longest // _LENGTH_MARGIN + 1) * _LENGTH_MARGIN


def _repeated_lines(queue: Sequence[SiteNode], noise: NoiseSet) -> set[str]:
    """The noise set's lines in the content, other than a table's headings."""
    inside = {node for part in queue for node in part.walk()}
    return {text for node, text in noise.lines if node in inside and node.home.step.tag != "th"}


def _edge_lines(rule: ContentRule, roots: list[list[Element]], repeated: set[str]) -> tuple[str, ...]:
    """The repeated lines that open or close the text on many pages."""
    if not repeated:
        return ()
    at_edge: Counter[str] = Counter()
    for found in roots:
        lines = [block.text for block in read_content(rule, found, None).blocks]
        edges = set(takewhile(repeated.__contains__, lines))
        edges.update(takewhile(repeated.__contains__, reversed(lines)))
        if len(edges) < len(set(lines)):
            at_edge.update(edges)
    return tuple(sorted(line for line, pages in at_edge.items() if pages >= max(2, SOME * len(roots))))


def _boilerplate(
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
        elif boilerplate_roles(node) & _FOREIGN_ROLES or not _carries_a_page(node, part, evidence):
            yield node


def _inside(node: SiteNode) -> list[SiteNode]:
    return [] if node.is_data_table else node.children[::-1]


def _is_outvoted(node: SiteNode, part: SiteNode, evidence: Evidence) -> bool:
    return evidence.vote(node) < MOST and evidence.total(node) < MOST * evidence.total(part)


def _carries_a_page(node: SiteNode, part: SiteNode, evidence: Evidence) -> bool:
    """A table of contents is boilerplate beside a chapter, and all there is on the chapter's own page."""
    is_contents = not _CONTENTS_WORDS.isdisjoint(name_words(str(node.step)))
    amounts = evidence.size if is_contents else evidence.gain
    return any(amount > MOST * amounts[part][page] for page, amount in amounts[node].items())


def _has_reason(node: SiteNode, part: SiteNode, entropy: Entropy) -> bool:
    """Whether its name, its links or its steady place say that the template wrote the node."""
    named = boilerplate_roles(node)
    tags = {below.step.tag for below in node.walk()}
    if named & _FOREIGN_ROLES:
        return True
    if named <= {Role.CHROME} and _is_note(node):
        return False
    if named and "pre" not in tags:
        return True
    if tags & _DATA_TAGS or _is_authored(node):
        return False
    if entropy.link_density > MOST and node.step.tag not in ("a", "span"):
        return True
    is_once_a_page = all(len(elements) == 1 for elements in node.elements.values())
    is_label = entropy.content == 0 and not tags & HEADING_TAGS
    return _is_steady(node, part) and (is_once_a_page or is_label)


def _is_steady(node: SiteNode, part: SiteNode) -> bool:
    """Whether most pages have the node. Two may by chance, unless there are no others."""
    pages, total = len(node.elements), len(part.elements)
    return pages == total or (pages > 2 and pages >= MOST * total)


def _is_authored(node: SiteNode) -> bool:
    is_in_list = node.parent is not None and node.parent.step.tag in ("li", "dt", "dd")
    return node.step.tag in HEADING_TAGS or (node.is_prose and (is_in_list or not node.step.classes))


def _is_note(node: SiteNode) -> bool:
    """An author's tip or footnote. An aside with no name at all is one more often than a side bar."""
    element = next(iter(node.elements.values()))[0]
    names = name_words(f"{element.get('class', '')} {element.get('role', '')}")
    if names:
        return not _NOTE_WORDS.isdisjoint(names)
    return element.tag == "aside" and element.find(".//a") is None
