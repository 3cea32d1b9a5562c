"""Running a template's content rule."""

from collections.abc import Sequence

from induction.page.blocks import Block, Content, text_blocks
from induction.page.model import Element
from induction.page.paths import outermost
from induction.wrapper.model import ContentRule
from induction.wrapper.xpath import select_elements


def content_roots(rule: ContentRule, root: Element) -> list[Element]:
    """The kept elements, in document order."""
    return outermost(select_elements(root, " | ".join(rule.keep))) if rule.keep else []


def read_content(rule: ContentRule, roots: Sequence[Element], title: str | None) -> Content:
    drop = " | ".join(rule.drop)
    skip = {element for root in roots for element in select_elements(root, drop)} if drop else set()
    blocks = [block for root in roots for block in text_blocks(root, skip)]
    return Content(_trimmed(blocks, {*rule.drop_lines, title}), roots, skip)


def _trimmed(blocks: list[Block], lines: set[str | None]) -> list[Block]:
    start, end = 0, len(blocks)
    while start < end and blocks[start].text in lines:
        start += 1
    while start < end and blocks[end - 1].text in lines:
        end -= 1
    return blocks[start:end]
