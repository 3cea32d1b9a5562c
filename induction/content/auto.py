"""The single-page extractor that `apply` uses for unmatched pages."""

from collections.abc import Sequence

from induction.content.importance import main_node
from induction.content.outline import outline
from induction.content.pruning import prune
from induction.page.blocks import Block, Content
from induction.page.model import Document


def extract(document: Document, blocks: Sequence[Block] | None = None) -> Content:
    """`blocks`, if given, are `text_blocks(document.body)`, and the content's blocks are some of them."""
    page = outline(document, blocks)
    return prune(page, main_node(page))
