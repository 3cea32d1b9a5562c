"""Lines such as "Related:" that an editor puts in a text to point at other stories."""

import re
from collections.abc import Sequence

from induction.page.blocks import Block

# What introduces links to other stories, in the web's most used languages.
_POINTER = re.compile(
    r"\W*(?:related|read (?:more|also|next)|also (?:read|on)|more (?:on|from|stories)|recommended|don.t miss"
    r"|you (?:may|might) (?:also )?like|(?:most )?popular|share|tags|filed under|posted in|lesen sie auch"
    r"|mehr zum thema|(?:[àa] )?lire aussi|le[ei]a? tambi?[ée][mn]|leggi anche|czytaj (?:też|także)"
    r"|читайте (?:также|ещ[её])|(?:\w+ )?по теме)\b|\W*(?:相[关關]|推[荐薦]|延伸|関連|관련)",
    re.IGNORECASE,
)
# A longer line that starts with such a word is a sentence.
_POINTER_LENGTH = 40


def without_pointers(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, less each pointer and the links that follow it."""
    links = [2 * len(block.link_text) > len(block.text) for block in blocks]
    if not any(links):
        return list(blocks)
    kept = []
    pointing = False
    for index, block in enumerate(blocks):
        pointing = (pointing and links[index]) or (any(links[index : index + 2]) and _is_pointer(block))
        if not pointing:
            kept.append(block)
    return kept


def _is_pointer(block: Block) -> bool:
    words = len(block.text) - len(block.link_text) < _POINTER_LENGTH and _POINTER.match(block.text)
    if not words:
        return False
    # A link's own title may start with such a word: "Popular songs", "share()".
    rest = block.text[words.end() :].strip(" .…»›→>")
    return not block.link_text.startswith(words[0]) or not rest or rest.startswith((":", "："))
