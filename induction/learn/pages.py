"""Sampled pages, parsed once and cleared of duplicates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from induction.errors import InductionError
from induction.page.blocks import Block, text_blocks
from induction.page.decoding import MislabelledPageError, is_legacy
from induction.page.metadata import window_title
from induction.page.model import Document, Element, Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.tokens import text_size

# Text on more pages than this is the template's, however many of them have one title.
_MAX_COPIES = 4
_DUPLICATE_SHARE = 0.7


@dataclass(frozen=True, slots=True, eq=False)
class SampledPage:
    document: Document
    blocks: list[Block]
    sizes: dict[str, int]
    """Each distinct line of text, and how much it says."""
    rows: Sequence[Element] = ()
    """For a record, which is a small page: its element, and the siblings that belong to it."""

    @classmethod
    def of(cls, document: Document) -> "SampledPage":
        blocks = text_blocks(document.body)
        return cls(document, blocks, {block.text: text_size(block.text) for block in blocks})


def parse_sample(pages: Iterable[Page]) -> list[SampledPage]:
    """The pages that parse and have some text. Raises InductionError if they need `--encoding utf-8`."""
    parsed, mislabelled = [], []
    for page in pages:
        try:
            sampled = SampledPage.of(parse(page))
        except MislabelledPageError as error:
            mislabelled.append(f"{page.source}: {error}")
        except UnreadablePageError:
            continue
        else:
            parsed.append(sampled)
    legacy = [page.document.page for page in parsed if is_legacy(page.document.page)]
    # Where more pages really are in another encoding, that advice would garble them.
    if len(mislabelled) > len(legacy):
        raise InductionError(f"{mislabelled[0]}. Sampled pages like it: {len(mislabelled)}.")
    is_told_utf8 = any(page.document.page.encoding and page.document.encoding == "utf-8" for page in parsed)
    if is_told_utf8 and 2 * len(legacy) > len(parsed):
        raise InductionError(
            f"{legacy[0].source}: like most of the sample, the page is not UTF-8, and would be garbled. "
            "Leave out the encoding for this site, or give its own."
        )
    return [page for page in parsed if page.blocks]


def distinct(pages: Sequence[SampledPage]) -> list[SampledPage]:
    """The first of each set of duplicates, which would make their content look like template.

    Two captures of a page differ in teasers and counters, so it is enough that they have one title and
    share most of the text that the other pages lack.
    """
    counts = Counter(line for page in pages for line in page.sizes)
    copies = min(_MAX_COPIES, len(pages) // 2)
    kept: list[SampledPage] = []
    seen: set[frozenset[str]] = set()
    by_title: dict[str | None, list[Counter[str]]] = defaultdict(list)
    for page in pages:
        lines = frozenset(page.sizes)
        title = window_title(page.document)
        rare = Counter({line: size for line, size in page.sizes.items() if counts[line] <= copies})
        if lines in seen or any(_mostly_same(rare, other) for other in by_title[title]):
            continue
        kept.append(page)
        seen.add(lines)
        by_title[title].append(rare)
    return kept


def _mostly_same(a: Counter[str], b: Counter[str]) -> bool:
    return (a & b).total() > _DUPLICATE_SHARE * max(a.total(), b.total())
