"""Sampled pages, parsed once and cleared of duplicates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from induction.page.blocks import Block, text_blocks
from induction.page.model import Document, Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.tokens import text_size


@dataclass(frozen=True, slots=True, eq=False)
class SampledPage:
    document: Document
    blocks: list[Block]
    sizes: dict[str, int]
    """Each distinct line of text, and how much it says."""

    @classmethod
    def of(cls, document: Document) -> "SampledPage":
        blocks = text_blocks(document.body)
        return cls(document, blocks, {block.text: text_size(block.text) for block in blocks})


def parse_sample(pages: Iterable[Page]) -> list[SampledPage]:
    """The pages that parse and have some text."""
    parsed = []
    for page in pages:
        try:
            sampled = SampledPage.of(parse(page))
        except UnreadablePageError:
            continue
        if sampled.blocks:
            parsed.append(sampled)
    return parsed


def distinct(pages: Sequence[SampledPage]) -> list[SampledPage]:
    """The first of each set of duplicates, which would make their content look like template."""
    kept: list[SampledPage] = []
    for page in pages:
        if not any(_are_duplicates(page, other) for other in kept):
            kept.append(page)
    return kept


def _are_duplicates(a: SampledPage, b: SampledPage) -> bool:
    return a.sizes.keys() == b.sizes.keys()
