"""Words inside a line that a reader never sees: short spans that are hidden or for screen readers."""

import re

from induction.page.blocks import Content, text_blocks
from induction.page.hints import is_hidden
from induction.page.model import Document, Element

# A longer hidden span is the rest of the text, which a "read more" button shows.
_MAX_LETTERS = 100
_UNSEEN_CLASS = re.compile(r"sr-only|visually-?hidden|screen-reader-text|editsection")


def without_unseen_spans(document: Document, content: Content) -> Content:
    """The content with its blocks read again, if any of them holds such words."""
    unseen = {span for root in content.roots for span in root.iter("span", "a") if _is_unseen(span)}
    if not unseen:
        return content
    kept = {slot for block in content.blocks for slot in block.slots}
    blocks = [block for block in text_blocks(document.body, unseen) if block.slots[0] in kept]
    return Content(blocks, content.roots, {*content.skip, *unseen})


def _is_unseen(span: Element) -> bool:
    if is_hidden(span) or _UNSEEN_CLASS.search(span.get("class", "")):
        return sum(map(len, span.itertext())) <= _MAX_LETTERS
    return False
