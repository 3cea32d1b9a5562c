"""The single-page extractor that `apply` uses for unmatched pages."""

from induction.page.blocks import Content, text_blocks
from induction.page.model import Document


def extract(document: Document) -> Content:
    """The blocks of prose that are not mostly links."""
    return Content([b for b in text_blocks(document.body) if b.size > 60 and b.link_size < b.size / 2])
