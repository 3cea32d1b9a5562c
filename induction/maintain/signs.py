"""Telling a template's old pages from its new ones when the marks of both are alike.

No old page is at hand, but the old template says what such pages had. Whatever of that no new page
has is a sign of the old layout.
"""

from collections.abc import Iterator, Sequence

from induction.page.model import Document
from induction.page.paths import literal
from induction.page.xpath import exists
from induction.wrapper.baseline import Trace
from induction.wrapper.fields import Field
from induction.wrapper.model import Template

# Each is a search on every page; a few are enough, as most old pages have the first.
_MAX_SIGNS = 3
_HAS_DIGIT = 'translate(., "0123456789", "") != string(.)'
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_TEXT_BEFORE = 'preceding::text()[translate(normalize-space(), ": \u00a0", "")][1]'


def old_signs(old: Template, new: Template, documents: Sequence[Document]) -> tuple[str, ...]:
    """XPath of things that pages of `old` had, and that these pages of `new` all lack."""
    traces = old.baseline.fields if old.baseline else {}
    rules = {field.name: field.rules for field in new.fields}
    changed = [f for f in old.fields if f.rules and f.rules != rules.get(f.name) and f.name in traces]
    changed.sort(key=lambda field: -traces[field.name].look.filled)
    values = [sign for field in changed for sign in _of_values(field, traces[field.name])]
    # The surest kind that there is will do: a new page is likelier to have a sign of the later kinds.
    for signs in (old.marks, _of_rules(old, new, changed), values):
        absent = [s for s in dict.fromkeys(signs) if not any(exists(d.root, s) for d in documents)]
        if absent:
            return tuple(absent[:_MAX_SIGNS])
    return ()


def _of_rules(old: Template, new: Template, changed: Sequence[Field]) -> Iterator[str]:
    yield from (field.rules[0].xpath for field in changed)
    yield from old.content.keep if old.content and old.content != new.content else ()
    for layout in old.records if old.records != new.records else ():
        yield layout.each
        yield from (f"({layout.each})[{field.rules[0].xpath}]" for field in layout.fields if field.rules)


def _of_values(field: Field, trace: Trace) -> Iterator[str]:
    """For a rule that still selects something, as a position does when rows are swapped."""
    nodes = f"({field.rules[0].xpath})"
    if trace.setting.caption:
        word = literal(trace.setting.caption.split()[-1])
        yield f'{nodes}[{_TEXT_BEFORE}[contains(translate(., "{_LETTERS}", "{_LETTERS.lower()}"), {word})]]'
    yield f"{nodes}[{_HAS_DIGIT}]" if trace.look.digits else f"{nodes}[not({_HAS_DIGIT})]"
    shape = next(iter(trace.look.shapes), "")
    yield from (f"{nodes}[contains(., {literal(mark)})]" for mark in dict.fromkeys(shape) if mark not in "a9")
