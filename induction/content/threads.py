"""Forum threads: like boxes of prose, each in a record of its own with an author's line."""

from itertools import islice, pairwise

from induction.content.outline import Outline, OutlineNode
from induction.page.tags import HEADING_TAGS

# The longest paragraph may be in a quote within a quote; a post's body is at most this many boxes up.
_BOXES_TRIED = 4
_BODY_TAGS = frozenset({"div", "td", "blockquote", "article", "section", "span"})
# The rest of a thread's prose is signatures and notices.
_BODY_SHARE = 0.6
_SIGNED_SHARE = 0.8


def post_bodies(page: Outline, core: OutlineNode) -> list[OutlineNode]:
    """The body of each post in document order, if `core` is a thread or part of one; else nothing."""
    if not core.prose:
        return []
    longest = max(range(core.start, core.end), key=page.prose.__getitem__)
    boxes = (node for node in page.holders[longest].lineage() if node.tag in _BODY_TAGS)
    for box in islice(boxes, _BOXES_TRIED):
        bodies = page.twins(box)
        # Any two columns of a layout look alike; two posts are no bigger than the core.
        if len(bodies) > (1 if box.count <= core.count else 2) and _is_thread(page, bodies, core):
            return bodies
    return []


def _is_thread(page: Outline, bodies: list[OutlineNode], core: OutlineNode) -> bool:
    thread = page.around(bodies[0].start, bodies[-1].end - 1)
    if sum(body.prose for body in bodies) < _BODY_SHARE * max(thread.prose, core.prose):
        return False
    if any(body.parent is thread or body.holds(page.headline) for body in bodies):
        return False
    signed = sum(_is_signature(page, range(a.end, b.start)) for a, b in pairwise(bodies))
    return signed >= _SIGNED_SHARE * (len(bodies) - 1) and _is_signature(
        page, range(thread.start, bodies[0].start)
    )


def _is_signature(page: Outline, between: range) -> bool:
    """Whether the blocks between two bodies could say who wrote one and when."""
    lines = [page.blocks[i] for i in between if page.blocks[i].box.tag not in HEADING_TAGS]
    return any(any(map(str.isdigit, line.text)) for line in lines)
