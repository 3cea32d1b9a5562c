"""What one block of text reads like."""

import re

from induction.page.blocks import Block
from induction.page.tags import HEADING_TAGS

# Labels, dates and menu items are shorter than this many letters; sentences are longer.
_LABEL_SIZE = 25
# Linked words count against a block twice, so that one that is half links has no weight.
_LINK_COST = 2
# A long line with no punctuation is more often a headline or a row of keywords than a sentence.
_UNPUNCTUATED_WEIGHT = 0.4
_PUNCTUATION = re.compile(r"[.,!?;](?!\w)|[。，！？；、।؟،۔։።]|[\u0e00-\u0e7f] ")
_CUT_OFF = re.compile(r"(?:\.\.\.|…)\W{0,3}$")
_CUT_OFF_WEIGHT = 0.5


def prose_weight(block: Block, size: int, link_size: int) -> float:
    """How many letters of running text the block is worth."""
    tag = block.box.tag
    if tag == "pre":
        return size
    weight = size - _LINK_COST * link_size - _LABEL_SIZE
    if weight <= 0:
        return 0.0
    if tag in HEADING_TAGS or not _PUNCTUATION.search(block.text):
        return weight * _UNPUNCTUATED_WEIGHT
    return weight * _CUT_OFF_WEIGHT if _CUT_OFF.search(block.text[-8:]) else weight
