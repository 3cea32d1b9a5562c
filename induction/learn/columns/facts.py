"""Boxes of facts, whose captions have no colon, tag or class to show what they are.

    <ul><li>Maker</li><li>Acme</li><li>Year</li><li>1990</li><li>Town</li><li>Leeds</li></ul>
    <div><p>Maker<br>Acme</p><p>Year<br>1990</p><p>Town<br>Leeds</p></div>

Texts that most pages have and short texts that differ come by turns, so the former name the latter.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from induction.learn.columns.nodes import Leaf
from induction.learn.columns.types import LINE_CHARS, SHORT_CHARS, is_filler, may_be_caption
from induction.learn.columns.units import PageSet, Unit
from induction.learn.shares import MOST
from induction.page.model import Element
from induction.page.tokens import COLONS

_FEWEST_FACTS = 3
CAPTION_ENDS = (*COLONS, " -", " –", " —")
"""Of a caption that is in one text with its value."""
_DASHED_CAPTION = re.compile(r"[^\W\d][^:–—-]{1,30} [-–—](?= \S)")

Styled = tuple[object, str | None, str]
"""A text, after the tag and the classes of its element."""


def styled(leaf: Leaf) -> Styled:
    return leaf.node.holder.tag, leaf.node.holder.get("class"), leaf.text


def fact_captions(pages: PageSet) -> set[Styled]:
    """Those of any unit, as another may have too few facts to show it."""
    boxes = [list(_boxes(pages, unit)) for unit in pages.units]
    votes = Counter(name for own in boxes for name in set(chain(*own)))
    found: set[Styled] = set()
    for names in chain(*boxes):
        # A list of amenities may seem to go by turns on one page, and will not on the others.
        steady = [name for name in names if votes[name] > MOST * pages.census[name[2]]]
        if len(steady) > MOST * len(names):
            found.update(names)
    return found


def _boxes(pages: PageSet, unit: Unit) -> Iterator[list[Styled]]:
    """The captions of each box that seems to be one of facts."""
    for box, (first, end) in unit.spans.items():
        if end - first >= 2 * _FEWEST_FACTS and 2 <= len(box) <= SHORT_CHARS:
            for starts in _turns(pages, unit, box):
                if _are_captions(pages, unit.leaves, starts, end):
                    yield [styled(unit.leaves[at]) for at in starts]


def _turns(pages: PageSet, unit: Unit, box: Element) -> Iterator[list[int]]:
    """The leaves that open its children of one kind, or every other of those where no text is between."""
    is_grid = all(row.tag == "tr" and len(row) % 2 == 0 for row in box)
    kinds = defaultdict(list)
    for child in (cell for row in box for cell in row) if is_grid else box:
        first, end = unit.spans.get(child, (0, 0))
        if first < end:
            kinds[child.tag, child.get("class")].append(first)
    for starts in kinds.values():
        yield starts
        if len(starts) % 2 == 0:
            yield starts[::2]
        # An icon font draws a word, such as "check", as a picture.
        if all(pages.is_template_text(unit.leaves[at].text) for at in starts):
            yield [at + 1 for at in starts]


def _are_captions(pages: PageSet, leaves: Sequence[Leaf], starts: Sequence[int], end: int) -> bool:
    if len(starts) < _FEWEST_FACTS or any(after - at < 2 for at, after in pairwise((*starts, end))):
        return False
    names = [leaves[at] for at in starts]
    if len({styled(name)[:2] for name in names}) > 1 or len({name.text for name in names}) < len(names):
        return False
    if any(name.in_link or not may_be_caption(name.text) for name in names):
        return False
    values = [
        leaves[after - 1 if is_filler(leaves[at + 1].text) else at + 1].text
        for at, after in pairwise((*starts, end))
    ]
    own = [text for text in values if len(text) <= LINE_CHARS and not pages.is_template_text(text)]
    usual = [name for name in names if pages.is_template_text(name.text)]
    return min(len(own), len(usual)) > MOST * len(names)


def is_fact(pages: PageSet, caption: str) -> bool:
    return caption in pages.remembered(_fact_texts)


def _fact_texts(pages: PageSet) -> set[str]:
    return {text for _, _, text in pages.remembered(fact_captions)}


def dashed_caption(text: str) -> str:
    """ "Maker -" for "Maker - Acme"."""
    found = _DASHED_CAPTION.match(text) if len(text) <= LINE_CHARS else None
    return found[0] if found else ""


def dashed_captions(pages: PageSet) -> set[str]:
    """A dash follows a brand or a site's name too, so several such captions must be usual."""
    units: Counter[str] = Counter()
    for unit in pages.units:
        own = (leaf for leaf in unit.leaves if not leaf.in_link and not pages.is_template_text(leaf.text))
        units.update({dashed_caption(leaf.text) for leaf in own} - {""})
    usual = sum(count > max(1, MOST * len(pages)) for count in units.values())
    return {caption for caption, count in units.items() if count > 1} if usual >= _FEWEST_FACTS else set()
