"""A bounded, seeded sample of a stream of pages.

Each page gets a rank from its bytes and the seed, so the sample depends on neither the order of the
pages nor their names. Pages are also sorted into kinds by a min-hash of their markup, and the lowest
ranks of each kind are kept, so that a rare template is sampled beside a common one.
"""

import hashlib
import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from zlib import crc32

from induction.errors import InductionError
from induction.page.blocks import Block, text_blocks
from induction.page.decoding import MislabelledPageError, is_legacy
from induction.page.metadata import window_title
from induction.page.model import Document, Element, Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.tokens import text_size

# Two pages make a template, and more show which of its parts are optional.
_PAGES_PER_KIND = 4
# With this many hashes, two templates that share nine tenths of their markup mostly differ in one.
_HASHES = 24
# Bounds memory where every page is a kind of its own.
_MAX_KINDS = 200
_LAYOUT_TAG = re.compile(
    rb"<(?:div|table|td|section|article|main|ul|ol|dl|form|h[1-3])\b(?:[^<>]{0,80}?\b(?:class|id)=.[a-z_-]*)?",
    re.IGNORECASE,
)

# Text on more pages than this is the template's, however many of them have one title.
_MAX_COPIES = 4
_DUPLICATE_SHARE = 0.7


def digest(page: Page) -> str:
    """A short name for a page's bytes."""
    return hashlib.sha256(page.body).hexdigest()[:12]


@dataclass(frozen=True, slots=True, order=True)
class _Ranked:
    rank: bytes
    page: Page = field(compare=False)


class Sampler:
    def __init__(self, size: int, seed: int = 0) -> None:
        self.seen = 0
        self._size = size
        self._salt = str(seed).encode()
        self._overall: list[_Ranked] = []
        self._kinds: dict[tuple[int, ...], list[_Ranked]] = {}
        self._counts: Counter[tuple[int, ...]] = Counter()

    def add(self, page: Page) -> None:
        if page.problem:
            return
        self.seen += 1
        ranked = _Ranked(hashlib.sha256(self._salt + page.body).digest(), page)
        _keep_lowest(self._overall, ranked, self._size)
        kind = _kind(page.body)
        if kind not in self._kinds and len(self._kinds) == _MAX_KINDS:
            # Ties go to the oldest, so a newcomer has time to meet a second page of its kind.
            rarest = min(self._kinds, key=self._counts.__getitem__)
            del self._kinds[rarest], self._counts[rarest]
        self._counts[kind] += 1
        _keep_lowest(self._kinds.setdefault(kind, []), ranked, _PAGES_PER_KIND)

    def pages(self) -> list[Page]:
        """The sample, in an order that is random but the same for the same pages and seed."""
        common = self._overall[: (self._size + 1) // 2]
        chosen = {ranked.rank: ranked for ranked in common}
        for ranked in (*self._rare_kinds(common), *self._overall):
            if len(chosen) < self._size:
                chosen.setdefault(ranked.rank, ranked)
        return [ranked.page for ranked in sorted(chosen.values())]

    def _rare_kinds(self, common: list[_Ranked]) -> list[_Ranked]:
        """Pages of the kinds that are least like those already chosen."""
        covered = {_kind(ranked.page.body) for ranked in common}
        waiting = sorted(kind for kind, pages in self._kinds.items() if len(pages) > 1)
        picked: list[_Ranked] = []
        while waiting and len(picked) < self._size:
            novelty = {kind: min(len(set(kind) ^ set(other)) for other in covered) for kind in waiting}
            kind = max(waiting, key=novelty.__getitem__)
            waiting.remove(kind)
            covered.add(kind)
            picked += self._kinds[kind]
        return picked


def _keep_lowest(kept: list[_Ranked], ranked: _Ranked, limit: int) -> None:
    if (len(kept) < limit or ranked < kept[-1]) and ranked not in kept:
        insort(kept, ranked)
        del kept[limit:]


def _kind(body: bytes) -> tuple[int, ...]:
    return tuple(sorted(map(crc32, set(_LAYOUT_TAG.findall(body))))[:_HASHES])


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
