"""The `density` method: content is where markup is thin for the amount of text.

Each block earns its unlinked letters and pays for its tags and linked letters. The content is the
element whose blocks earn most between them.
"""

from itertools import accumulate

from induction.content.importance import Prominence
from induction.content.outline import outline
from induction.content.pruning import prune
from induction.content.signal import markup_before
from induction.page.blocks import Content
from induction.page.model import Document

# Articles have some hundreds of letters to a tag, and menus under ten.
_LETTERS_PER_TAG = 15


def extract(document: Document) -> Content:
    page = outline(document)
    trust = Prominence(page).trust
    earnings = (
        (size - links) * trust(holder) - links - _LETTERS_PER_TAG * tags
        for size, links, holder, tags in zip(
            page.sizes, page.link_sizes, page.holders, markup_before(page), strict=True
        )
    )
    before = [0.0, *accumulate(earnings)]
    return prune(page, max(page.nodes, key=lambda node: before[node.end] - before[node.start]))
