"""Which lines of a page each column is read from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from induction.learn.pages import SampledPage
from induction.page.blocks import Block, text_blocks
from induction.page.model import Element, Slot
from induction.page.tags import HEADING_TAGS
from induction.page.xpath import select_elements, standard_xpath
from induction.wrapper.fields import Field, Rule, containers, rule_values
from induction.wrapper.model import Template
from induction.wrapper.records import TEXT_KEY, Passage, read_passage
from induction.wrapper.scope import Scope


def column_names(template: Template, page: SampledPage, title: str | None) -> dict[Block, list[str]]:
    """Values from attributes and JSON-LD are on no line, and are left out."""
    block_at = {slot: block for block in page.blocks for slot in block.slots}
    names: dict[Block, dict[str, None]] = defaultdict(dict)
    if headline := next((b for b in page.blocks if b.box.tag in HEADING_TAGS and b.text == title), None):
        names[headline]["title"] = None
    for name, slot in _template_slots(template, page.document.root):
        if slot in block_at:
            names[block_at[slot]][name] = None
    return {block: list(found) for block, found in names.items()}


def _template_slots(template: Template, root: Element) -> Iterator[tuple[str, Slot]]:
    yield from (("title", slot) for slot in _rule_slots(template.title, root))
    yield from _field_slots(template.fields, root)
    for layout in template.records:
        for record in select_elements(root, layout.each):
            yield from _field_slots(layout.fields, record)
            if layout.text:
                yield from ((TEXT_KEY, slot) for slot in _passage_slots(layout.text, record))


def _passage_slots(passage: Passage, record: Element) -> Iterator[Slot]:
    lines = set((read_passage(passage, record) or "").splitlines())
    for holder in select_elements(record, passage.keep):
        yield from (block.slots[0] for block in text_blocks(holder) if block.text in lines)


def _field_slots(fields: Sequence[Field], context: Element) -> Iterator[tuple[str, Slot]]:
    for field in fields:
        if field.members:
            for container in containers(field, Scope(context)):
                yield from _field_slots(field.members, container)
        else:
            yield from ((field.name, slot) for slot in _rule_slots(field.rules, context))


def _rule_slots(rules: Sequence[Rule], context: Element) -> Iterator[Slot]:
    """The text nodes under the first rule that gives a value."""
    rule = next((rule for rule in rules if rule_values(rule, context)), None)
    # Unlike the executor's, this search gives texts that know their element.
    nodes: Any = context.xpath(standard_xpath(rule.xpath)) if rule else []
    for node in nodes if isinstance(nodes, list) else ():
        if isinstance(node, Element):
            yield from (block.slots[0] for block in text_blocks(node))
        elif not node.is_attribute:
            yield node.getparent(), node.is_tail
