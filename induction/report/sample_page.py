"""One sampled page as lines of text, each marked with what the wrapper makes of it.

None of the page's markup reaches the report, so there is nothing in it to run or load.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from induction.learn.content.analysis import Analysis, title_and_content
from induction.learn.sampling import SampledPage
from induction.page.blocks import Block, text_blocks
from induction.page.model import Element, Slot
from induction.page.row import Extraction
from induction.page.tags import HEADING_TAGS
from induction.page.xpath import select_elements, standard_xpath
from induction.report.html import clip
from induction.wrapper.fields import Field, Rule, containers, rule_values
from induction.wrapper.model import Template
from induction.wrapper.records import TEXT_KEY, Passage, read_passage
from induction.wrapper.scope import Scope

Kind: TypeAlias = Literal["content", "value", "noise", "other"]

# Enough of a run to recognise it. A menu of 300 links would push the article out of sight.
_RUN_LINES: dict[Kind, int] = {"content": 9, "value": 14, "noise": 6, "other": 5}
_LINE_CHARS: dict[Kind, int] = {"content": 230, "value": 160, "noise": 60, "other": 80}
# A long thread or list repeats itself well before this.
_RUNS = 150


class Line(Struct, frozen=True, omit_defaults=True):
    text: str
    names: list[str] = []
    """The columns that take their value from it."""
    is_heading: bool = False


class LineRun(Struct, frozen=True):
    """Neighbouring lines of one kind: a long run's start and its last line."""

    kind: Kind
    lines: list[Line]
    hidden: int
    """How many lines before the last one are not shown."""


class SamplePage(Struct, frozen=True):
    source: str
    shares: dict[Kind, float]
    """Of the page's text."""
    runs: list[LineRun]
    hidden_before: int
    hidden_after: int
    """How many lines on either side of the runs are not shown."""


def sample_page(template: Template, analysis: Analysis, rows: Sequence[Extraction]) -> SamplePage:
    page = _typical(analysis.tree.pages, rows)
    title, content = title_and_content(template, page.document)
    kept = {slot for block in content.blocks for slot in block.slots}
    names = _column_names(template, page, title)

    def kind(block: Block) -> Kind:
        if not kept.isdisjoint(block.slots):
            return "content"
        if block in names:
            return "value"
        return "noise" if analysis.noise.covers(analysis.tree, block) else "other"

    groups = [(found, list(blocks)) for found, blocks in groupby(page.blocks, kind)]
    sizes: Counter[Kind] = Counter()
    for found, blocks in groups:
        sizes[found] += sum(block.size for block in blocks)
    first_content = next((place for place, (found, _) in enumerate(groups) if found == "content"), 0)
    start = max(0, first_content - _RUNS // 2)
    return SamplePage(
        source=page.document.page.source,
        shares={found: round(sizes[found] / sizes.total(), 4) for found in _RUN_LINES if sizes[found]},
        runs=[_run(found, blocks, names) for found, blocks in groups[start : start + _RUNS]],
        hidden_before=sum(len(blocks) for _, blocks in groups[:start]),
        hidden_after=sum(len(blocks) for _, blocks in groups[start + _RUNS :]),
    )


def _typical(pages: Sequence[SampledPage], rows: Sequence[Extraction]) -> SampledPage:
    """Of the pages whose rows are fullest, the one of middle length."""
    fullness = {row.source: sum(map(bool, (row.text, row.records, *row.fields.values()))) for row in rows}
    scores = [fullness.get(page.document.page.source, -1) for page in pages]
    best = max(scores)
    fullest = [page for page, score in zip(pages, scores, strict=True) if score == best]
    return sorted(fullest, key=lambda page: sum(page.sizes.values()))[len(fullest) // 2]


def _run(kind: Kind, blocks: list[Block], names: dict[Block, list[str]]) -> LineRun:
    most = _RUN_LINES[kind]
    shown = blocks if len(blocks) <= most + 1 else [*blocks[: most - 1], blocks[-1]]
    lines = [
        Line(clip(block.text, _LINE_CHARS[kind]), names.get(block, []), block.box.tag in HEADING_TAGS)
        for block in shown
    ]
    return LineRun(kind, lines, len(blocks) - len(shown))


def _column_names(template: Template, page: SampledPage, title: str | None) -> dict[Block, list[str]]:
    """The columns that are read from each line. Values from attributes and JSON-LD are on no line."""
    block_at = {slot: block for block in page.blocks for slot in block.slots}
    names: dict[Block, dict[str, None]] = defaultdict(dict)
    for block in page.blocks:
        if block.box.tag in HEADING_TAGS and block.text == title:
            names[block]["title"] = None
            break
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
