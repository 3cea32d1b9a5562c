"""The `auto` method: block importance for articles, with a reading of its own for threads and indexes."""

from collections.abc import Sequence

from induction.content.growth import grow
from induction.content.importance import Prominence, find_core
from induction.content.listing import index_content
from induction.content.outline import outline
from induction.content.pruning import prune, whole
from induction.content.threads import post_bodies
from induction.page.blocks import Block, Content
from induction.page.model import Document


def extract(document: Document, blocks: Sequence[Block] | None = None) -> Content:
    """`blocks`, if given, are `text_blocks(document.body)`, and the content's blocks are some of them."""
    page = outline(document, blocks)
    prominence = Prominence(page)
    core = find_core(page, prominence)
    article = grow(page, core)
    if index := index_content(page, prominence, article):
        return index
    if posts := post_bodies(page, core):
        return whole(page, posts)
    return prune(page, article)
