"""Holding a page's values against what else the page says of them.

    <b>Price:</b> <i>£12</i> <script type="application/ld+json">{"offers": {"price": "15"}}</script>

The sample showed that the price follows its caption and equals the declared one. So here it is null, with
both values as the reason. If its rule found nothing, the caption would say that it should have.
"""

import re

from induction.page.paths import literal
from induction.page.row import Value
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.baseline import Witnesses, checksum
from induction.wrapper.fields import Field, field_texts, quoted, rule_texts, says_blank
from induction.wrapper.profile import CURRENCY_SIGN
from induction.wrapper.scope import Scope
from induction.wrapper.values.periods import periods_in
from induction.wrapper.values.sameness import contradicts

_NEAR_CHARS = 30
# What stands before another amount than the price, another date than the page's, and others than its author.
_OTHER_VALUE = re.compile(
    r"(?<!free )\b(?:was|rrp|msrp|save|delivery|shipping|postage|deposit|statt|uvp|versand|kaution|livraison"
    r"|antes|envío|closes|expires|updated(?: on)?|actualiza\w+(?: el)?|aktualisiert(?: am)?"
    r"|mis à jour(?: le)?|(?:translated|narrated|illustrated|photos?|pictures?) by|(?:ph|f)otos?(?=:))"
    r"[ :\xa0]*$",
    re.IGNORECASE,
)


def witnessed(field: Field, value: Value, witnesses: Witnesses, scope: Scope, problems: list[str]) -> Value:
    """The value that the field was read as, unless the page contradicts it."""
    if value is None:
        doubt = why_expected(field, witnesses, scope)
    elif witnesses.bare and (words := words_for_another_value(field, scope)):
        doubt = f"it stands with {quoted(words)}, which no sampled value did"
    else:
        doubt = _contradiction(field, witnesses, scope)
    if not doubt or witnesses.rule != checksum(field.rules[:1]):
        return value
    problems.append(f"{field.name}: {doubt}")
    return None


def words_for_another_value(field: Field, scope: Scope) -> str:
    """Those next to the field's element that make it something else: "Was", "Photo by", "a month"."""
    for element in scope.elements(field.rules[0].xpath)[:1]:
        previous, parent = element.getprevious(), element.getparent()
        if previous is None:
            before = None if parent is None else parent.text
        else:
            is_inline = previous.tag not in BLOCK_TAGS and not len(previous)
            before = (previous.tail or "").strip() or (previous.text if is_inline else None)
        if before and (found := _OTHER_VALUE.search(before[-_NEAR_CHARS:])):
            return found[0].strip()
        after = (element.tail or "").strip()[:_NEAR_CHARS]
        if after and CURRENCY_SIGN.search(element.text or "") and periods_in(f"1 {after}"):
            return after
    return ""


def why_expected(field: Field, witnesses: Witnesses, scope: Scope) -> str:
    """For a field with no value: what on the page says that it has one, if anything does."""
    if not field.rules or says_blank(field, scope):
        return ""
    first = field.rules[0]
    # An empty cell is the site's own way to say that there is no value.
    has_cell = not (first.after or first.json) and scope.has(first.xpath)
    if witnesses.caption and not has_cell and _shows(witnesses.caption, scope):
        return f"missing, though its caption {quoted(witnesses.caption)} is on the page"
    if witnesses.together and (declared := declared_texts(witnesses, scope)):
        return f"missing, though the page's structured data has {quoted(declared[0])}"
    return ""


def _shows(caption: str, scope: Scope) -> bool:
    """Most pages that lack a value lack its caption's words too, which is far quicker to see."""
    if not all(word in scope.raw_text for word in caption.split()):
        return False
    # The same words in a link are a tag or a menu's item, unless the link heads a row.
    return any(scope.texts(f"{caption_xpath(caption)}[not(parent::a) or ../parent::th]"))


def caption_xpath(caption: str) -> str:
    return f"//text()[normalize-space()={literal(caption)}]"


def declared_texts(witnesses: Witnesses, scope: Scope) -> list[str]:
    return [text for rule in witnesses.declared for text in rule_texts(rule, scope)]


def _contradiction(field: Field, witnesses: Witnesses, scope: Scope) -> str:
    if not witnesses.declared or field.many:
        return ""
    shown, declared = field_texts(field, scope)[0], declared_texts(witnesses, scope)
    if declared and all(contradicts(shown, text) for text in declared):
        return f"the page shows {quoted(shown)}, but its structured data has {quoted(declared[0])}"
    return ""
