"""The `density` method: content is where markup is thin for the amount of text.

Each block earns its unlinked letters and pays for its tags and linked letters. The content is the
element whose blocks earn most between them.
"""

from itertools import accumulate

from induction.content.outline import outline
from induction.content.pruning import prune
from induction.content.signal import text_signal
from induction.page.blocks import Content
from induction.page.model import Document


def extract(document: Document) -> Content:
    page = outline(document)
    if not page.blocks:
        return Content([])
    before = [0.0, *accumulate(text_signal(page))]
    # The tags that lead up to an element are not its own.
    return prune(page, max(page.nodes, key=lambda node: before[2 * node.end] - before[2 * node.start + 1]))
