"""Holding a page's values against what else the page says of them.

    <b>Price:</b> <i>£12</i> <script type="application/ld+json">{"offers": {"price": "15"}}</script>

The sample showed that the price follows its caption and equals the declared one. So here it is null, with
both values as the reason. If its rule found nothing, the caption would say that it should have.
"""

from collections.abc import Mapping
from functools import partial

from induction.page.metadata import Origin
from induction.page.paths import literal
from induction.page.row import Value
from induction.page.tokens import COLONS
from induction.wrapper.baseline import Trace, Witnesses, checksum
from induction.wrapper.fields import (
    Field,
    Rule,
    field_texts,
    quoted,
    read_field,
    rule_texts,
    says_blank,
    uncut_texts,
)
from induction.wrapper.scope import Scope
from induction.wrapper.surroundings import why_another
from induction.wrapper.values.sameness import contradicts

_IN_CAPTION_TAG = "parent::b or parent::strong or parent::dt or parent::th"


def read_witnessed(
    traces: Mapping[str, Trace], prefix: str, field: Field, scope: Scope, origin: Origin, problems: list[str]
) -> Value:
    """The field's value, unless the page contradicts it. Its trace has the `prefix`, such as `sizes.`."""
    name, earlier = prefix + field.name, len(problems)
    if field.members:
        return read_field(field, scope, origin, problems, partial(read_witnessed, traces, f"{name}."))
    value, trace = read_field(field, scope, origin, problems), traces.get(name)
    if trace is None or trace.witnesses is None or len(problems) > earlier or (prefix and value is None):
        return value
    return _witnessed(field, value, trace.witnesses, scope, problems)


def _witnessed(field: Field, value: Value, witnesses: Witnesses, scope: Scope, problems: list[str]) -> Value:
    if value is None:
        doubt = why_expected(field, witnesses, scope)
    else:
        doubt = why_another(field, witnesses, scope) or _contradiction(field, witnesses, scope)
    if not doubt or (field.rules and witnesses.rule != checksum(field.rules[:1])):
        return value
    problems.append(f"{field.name}: {doubt}")
    return None


def why_expected(field: Field, witnesses: Witnesses, scope: Scope) -> str:
    """For a field with no value: what on the page says that it has one, if anything does."""
    if field.may_be_empty or says_blank(field, scope):
        return ""
    has_cell = any(_has_cell(rule, scope) for rule in field.rules[:1])
    if not has_cell and any(_shows(own, scope) for own in spellings(witnesses.caption)):
        return f"missing, though its caption {quoted(witnesses.caption)} is on the page"
    if witnesses.together and (declared := declared_texts(witnesses, scope)):
        return f"missing, though the page's structured data has {quoted(declared[0])}"
    return ""


def _has_cell(rule: Rule, scope: Scope) -> bool:
    """An empty cell, or a caption with nothing behind it, is the site's way to say that there is no value."""
    if rule.json or not scope.has(rule.xpath):
        return False
    if not rule.after:
        return True
    rests = [text.partition(rule.after)[2].strip() for text in uncut_texts(rule, scope) if rule.after in text]
    return any(not rest or (rule.before and rest.startswith(rule.before.strip())) for rest in rests)


def _shows(caption: str, scope: Scope) -> bool:
    """Most pages that lack a value lack its caption's words too, which is far quicker to see."""
    words = _without_colon(caption)
    if not all(word in scope.raw_text for word in words.split()):
        return False
    # The same words in a link are a tag or a menu's item, unless the link heads a row.
    for text in scope.texts(f"{caption_xpath(caption)}[not(parent::a) or ../parent::th]"):
        if text == caption or (text.startswith(words) and text[len(words) :].lstrip().startswith(COLONS)):
            return True
    # A caption may lose its colon or gain a note, but is then one only in bold or as a row's heading.
    marked = scope.texts(f"{caption_xpath(caption)}[{_IN_CAPTION_TAG}]")
    return any(text.partition(" (")[0] == words.partition(" (")[0] for text in marked)


def spellings(caption: str) -> list[str]:
    cases = (caption, caption.upper(), caption.capitalize(), caption.title())
    return list(dict.fromkeys(cases)) if caption else []


def caption_xpath(caption: str) -> str:
    """Of the texts that may be the caption, or open with it, as "Colour: red" does."""
    return f"//text()[contains(normalize-space(), {literal(_without_colon(caption))})]"


def _without_colon(caption: str) -> str:
    return caption.rstrip("".join(COLONS)).strip()


def declared_texts(witnesses: Witnesses, scope: Scope) -> list[str]:
    return [text for rule in witnesses.declared for text in rule_texts(rule, scope)]


def _contradiction(field: Field, witnesses: Witnesses, scope: Scope) -> str:
    if not witnesses.declared or field.many:
        return ""
    return why_contradicted(field_texts(field, scope)[0], witnesses, scope)


def why_contradicted(shown: str, witnesses: Witnesses, scope: Scope) -> str:
    declared = declared_texts(witnesses, scope)
    if declared and all(contradicts(shown, text) for text in declared):
        return f"the page shows {quoted(shown)}, but its structured data has {quoted(declared[0])}"
    return ""
