"""The post that opens a thread, where it is laid out differently from the replies."""

from collections import Counter
from typing import NamedTuple

from induction.learn.dates import is_dateline
from induction.learn.records.kinds import Kinds, Route
from induction.learn.records.outline import Node, Outline
from induction.learn.records.rows import Record
from induction.page.hints import Role, roles

# Later pages of a thread have no opening post.
_OPENING_SHARE = 0.5
# Less than this, apart from links and headings, is a count of replies or a notice.
_MIN_SIZE = 15
_HEADINGS = frozenset({"h1", "h2", "h3"})


class Openings(NamedTuple):
    route: Route
    nodes: list[Node]


def find_openings(
    replies: list[Record], bodies: list[Node], outline: Outline, kinds: Kinds
) -> Openings | None:
    """The element of each page that holds a text and a date of its own, ahead of the replies."""
    firsts: dict[int, Record] = {}
    for record in replies:
        firsts.setdefault(record.node.page, record)
    taken = {record.node for record in replies}
    twins = _twins(bodies, kinds)
    roots = []
    for page, first in firsts.items():
        ahead = outline.texts[outline.bodies[page].start : first.start]
        twin = next((node for node in twins if node.page == page and node.end <= first.start), None)
        if (text := twin or _longest(ahead, outline)) and (root := _with_date(text, ahead, twin is not None)):
            roots.append(root)
    counts = Counter(route for root in roots for route in kinds.routes(root))
    for route, count in counts.most_common():
        members = [node for node in kinds.members(route) if node not in taken]
        if count >= _OPENING_SHARE * len(firsts) and len({node.page for node in members}) == len(members):
            return Openings(route, members)
    return None


def _twins(bodies: list[Node], kinds: Kinds) -> list[Node]:
    """Elements outside the replies that have the name of a reply's text, if a page has one at most."""
    for route in kinds.routes(bodies[0]):
        members = kinds.members(route)
        others = [node for node in members if node not in bodies]
        is_once = len({node.page for node in others}) == len(others)
        if others and is_once and len(members) - len(others) > len(bodies) / 2:
            return others
    return []


def _longest(texts: list[Node], outline: Outline) -> Node | None:
    prose = [text for text in texts if not text.in_link and outline.weights[text.start] >= _MIN_SIZE]
    for text in sorted(prose, key=lambda text: -outline.weights[text.start]):
        is_aside = any(node.tag in _HEADINGS or node.tag in ("nav", "aside") for node in text.ancestors())
        if not is_aside and not is_dateline(text.text) and outline.uses[text.text] == 1:
            return text
    return None


def _with_date(text: Node, ahead: list[Node], is_body: bool) -> Node | None:
    """The smallest element around a post's text that has a dateline too, in a part of its own."""
    dates = [node for node in ahead if is_dateline(node.text) and not (is_body and text.holds(node))]
    marked = [node for node in dates if node.parent and Role.META in roles(node.parent.element)]
    dates = marked or [node for node in dates if node.label != text.label]
    return next((node for node in text.ancestors() if any(map(node.holds, dates))), None)
