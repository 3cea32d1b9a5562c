"""The `blocks` method: the most important block of the page, grown over its kin and rid of boilerplate."""

from induction.content.growth import grow
from induction.content.importance import Prominence, find_core
from induction.content.outline import outline
from induction.content.pruning import prune
from induction.page.blocks import Content
from induction.page.model import Document


def extract(document: Document) -> Content:
    page = outline(document)
    return prune(page, grow(page, find_core(page, Prominence(page))))
