"""Which parts inside the content are the template's, not the author's.

A part is left out only for a reason. Documentation repeats its notes, table heads and headings from page
to page, so text that merely looks like stock stays.
"""

from collections.abc import Iterator, Mapping

from induction.learn.entropy import Entropy
from induction.learn.evidence import Evidence
from induction.learn.sitetree import SiteNode
from induction.page.blocks import HEADING_TAGS
from induction.page.hints import Role, name_words, roles

# A part can be left out when less than this share of its text is informative.
MINORITY = 0.4
# What a template writes is on at least this share of its pages.
_STEADY_SHARE = 0.5
_LINK_BOX_DENSITY = 0.5
_AUTHORED_TAGS = frozenset("pre code thead tr th dt caption".split()) | HEADING_TAGS
_CONTENTS_WORDS = frozenset({"toc", "toctree", "contents"})
_FOREIGN_ROLES = frozenset({Role.COMMENTS, Role.PROMO})


def clutter(
    part: SiteNode, title: SiteNode | None, evidence: Evidence, entropy: Mapping[SiteNode, Entropy]
) -> Iterator[SiteNode]:
    """The outermost nodes under `part` that are left out."""
    stack = part.children[::-1]
    while stack:
        node = stack.pop()
        if node is title or (_is_outvoted(node, part, evidence) and _has_reason(node, part, entropy[node])):
            yield node
        else:
            stack += node.children[::-1]


def _is_outvoted(node: SiteNode, part: SiteNode, evidence: Evidence) -> bool:
    if evidence.vote(node) >= MINORITY or 2 * evidence.total(node) >= evidence.total(part):
        return False
    # A table of contents is clutter beside a chapter, and all there is on the chapter's own page.
    amounts = evidence.size if _CONTENTS_WORDS.intersection(name_words(str(node.step))) else evidence.gain
    carries_a_page = any(2 * amount > amounts[part][page] for page, amount in amounts[node].items())
    return not carries_a_page or bool(_roles(node) & _FOREIGN_ROLES)


def _has_reason(node: SiteNode, part: SiteNode, entropy: Entropy) -> bool:
    named = _roles(node)
    if named & _FOREIGN_ROLES:
        return True
    if any(below.step.tag == "pre" for below in node.walk()):
        return False
    if named:
        return True
    is_bare_prose = node.is_prose and not node.step.classes
    is_in_list = node.is_prose and node.parent is not None and node.parent.step.tag in ("li", "dd")
    if is_bare_prose or is_in_list or node.step.tag in _AUTHORED_TAGS:
        return False
    if entropy.link_density > _LINK_BOX_DENSITY:
        return True
    is_once_a_page = all(len(elements) == 1 for elements in node.elements.values())
    is_steady = len(node.elements) >= _STEADY_SHARE * len(part.elements)
    is_label = entropy.content == 0 and not any(below.step.tag in _AUTHORED_TAGS for below in node.walk())
    return is_steady and (is_once_a_page or is_label)


def _roles(node: SiteNode) -> frozenset[Role]:
    return roles(next(iter(node.elements.values()))[0]) - {Role.CONTENT}
