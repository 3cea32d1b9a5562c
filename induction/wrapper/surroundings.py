"""Telling from what stands beside a value that it is another one than the sample had in its place.

    sampled:  <dt>Maker</dt><dd class="who">Ann</dd>       <b class="price">£9</b>
    doubted:  <dt>Seller</dt><dd class="who">Bo</dd>       Was <b class="price">£9</b>

A rule that goes by a name or a place reads all four. A caption that was only reworded is doubted too, until
the nightly check has proven it a synonym.
"""

import re

from induction.page.model import Element
from induction.page.struck import STRUCK_TAGS
from induction.page.tags import BLOCK_TAGS
from induction.page.tokens import COLONS, squeeze, tokens
from induction.wrapper.baseline import Witnesses
from induction.wrapper.fields import Field, quoted
from induction.wrapper.profile import CURRENCY_SIGN
from induction.wrapper.scope import Scope
from induction.wrapper.values.periods import periods_in

_NEAR_CHARS = 30
# What stands before another amount than the price, another date than the page's, and others than its author.
_OTHER_VALUE = re.compile(
    r"(?<!free )\b(?:was|rrp|msrp|save|delivery|shipping|postage|deposit|statt|uvp|versand|kaution|livraison"
    r"|antes|envío|closes|expires|updated(?: on)?|actualiza\w+(?: el)?|aktualisiert(?: am)?"
    r"|mis à jour(?: le)?|(?:translated|narrated|illustrated|photos?|pictures?) by|(?:ph|f)otos?(?=:))"
    r"[ :\xa0]*$",
    re.IGNORECASE,
)
# A caption may gain these and still name the price to pay, the page's own date or its author.
_HARMLESS_WORDS = frozenset(
    "now only our your sale special current price date published posted on written by author".split()
)


def why_another(field: Field, witnesses: Witnesses, scope: Scope) -> str:
    """What about the field's element says that it holds something else; empty if nothing does."""
    if not (witnesses.plain or witnesses.bare or witnesses.led):
        return ""
    nodes = scope.nodes(field.rules[0].xpath)
    if not nodes or isinstance(element := nodes[0], str):
        return ""
    if witnesses.plain and _is_struck_in_part(element):
        return "it is struck out, in whole or in part, which no sampled value was"
    if witnesses.led:
        before = text_before(element, is_captioned=True)
        if before != witnesses.caption and _is_other_caption(before, f"{field.name} {witnesses.caption}"):
            return f"its caption is {quoted(before)}, where the sample had {quoted(witnesses.caption)}"
    if witnesses.bare and (words := _words_for_another_value(element, f"{field.name} {witnesses.caption}")):
        return f"it stands with {quoted(words)}, which no sampled value did"
    return ""


def text_before(element: Element, *, is_captioned: bool = False) -> str:
    """The last text on its line. If it `is_captioned`, that may be in the cell or the block before."""
    previous, parent = element.getprevious(), element.getparent()
    if previous is None and parent is not None:
        if (text := squeeze(parent.text or "")) or not is_captioned:
            return text
        previous = parent.getprevious()
    if previous is None:
        return ""
    if text := squeeze(previous.tail or ""):
        return text
    if is_captioned and len(previous) == 1:
        return squeeze(previous[0].tail or "") or squeeze(previous[0].text or previous.text or "")
    is_near = not len(previous) and (is_captioned or previous.tag not in BLOCK_TAGS)
    return squeeze(previous.text or "") if is_near else ""


def _words_for_another_value(element: Element, names: str) -> str:
    """Those next to it that make it something else: "Was", "Photo by", "Handling:", "a month"."""
    before = text_before(element)
    if found := _OTHER_VALUE.search(before[-_NEAR_CHARS:]):
        return found[0].strip()
    if before.endswith(COLONS) and _is_other_caption(before, names):
        return before
    after = (element.tail or "").strip()[:_NEAR_CHARS]
    return after if after and CURRENCY_SIGN.search(element.text or "") and periods_in(f"1 {after}") else ""


def _is_other_caption(text: str, names: str) -> bool:
    """Whether it is short, and has a word that is not among the `names`, in the singular or the plural."""
    if len(text) > _NEAR_CHARS:
        return False
    known = {word.removesuffix("s") for word in (*tokens(names), *_HARMLESS_WORDS)} | {""}
    return any(word.isalpha() and word.removesuffix("s") not in known for word in tokens(text))


def _is_struck_in_part(element: Element) -> bool:
    """An empty `<s>` is an icon."""
    parent = element.getparent()
    if parent is not None and parent.tag in STRUCK_TAGS:
        return True
    return len(element) > 0 and any((own.text or "").strip() for own in element.iterdescendants(*STRUCK_TAGS))
