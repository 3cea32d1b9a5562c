"""The units that a column has a cell for: pages, or the items of a list. A record is a small page.

    <dl><dt>Kettle</dt><dd>£12</dd><dt>Ladder</dt><dd>£40</dd></dl>

is one unit as a page. As the records `//dt` it is two, and each takes in the `<dd>` after it.
"""

import re
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, islice, pairwise
from typing import Any, TypeVar

from induction.learn.columns.nodes import Leaf, Node, Span, read_leaves
from induction.learn.sampling import SampledPage
from induction.learn.shares import NEARLY_ALL
from induction.learn.tree.entropy import Entropy, line_surprisal, site_entropy
from induction.learn.tree.noise import NoiseSet, noise_set
from induction.learn.tree.site_tree import SiteNode, SiteTree
from induction.learn.tree.vocabulary import Vocabulary
from induction.page.blocks import Block
from induction.page.embedded import JsonSource, json_sources
from induction.page.metadata import Origin
from induction.page.model import Document, Element, Page
from induction.page.parse import parse
from induction.page.tokens import fold, text_size
from induction.wrapper.fields import Field, containers
from induction.wrapper.scope import Scope

MAX_ROWS = 6
"""With more rows than this after it, an element is the heading of a section, and no record."""
MAX_RECORDS = 240
"""More records than this make learning slower and no surer."""
# Of a longer text, the first leaves show what it is like.
_MAX_JOINED_LEAVES = 200
# A rule may take as long as this many parses of its page, and a short time in any case.
_MAX_PARSES = 2
_SHORT_SECONDS = 0.002

_COUNT = re.compile(r"^\d+$|\(\d[^()]*\)$")

_Item = TypeVar("_Item")


class Unit:
    """A page, or one record on it."""

    def __init__(
        self,
        document: Document,
        origin: Origin,
        rows: Sequence[Element],
        stops: Collection[Element] = (),
        peers: int = 1,
    ) -> None:
        """`stops` are the elements of all records, of which its page has `peers`."""
        self.document, self.origin, self.rows = document, origin, rows
        self.root = rows[0]
        """Where rules start."""
        self.scope = Scope(self.root)
        self._stops, self._peers = stops, peers
        self._texts: dict[Node, str] = {}

    @property
    def is_record(self) -> bool:
        return self.root is not self.document.root

    @cached_property
    def _read(self) -> tuple[list[Leaf], dict[Element, Span]]:
        return read_leaves(self.rows, self._stops)

    @cached_property
    def leaves(self) -> list[Leaf]:
        return self._read[0]

    @cached_property
    def spans(self) -> dict[Element, Span]:
        return self._read[1]

    @cached_property
    def json(self) -> list[JsonSource]:
        return json_sources(self.root, relative=self.is_record)

    @cached_property
    def title(self) -> str:
        """The window's title, folded."""
        return "" if self.is_record else fold(self.root.findtext("head/title") or "")

    @cached_property
    def headings(self) -> list[str]:
        """The texts of the `h1` elements that are shown."""
        return [self.text(Node(own)) for own in self.root.iter("h1") if own in self.spans]

    def affords(self, xpath: str) -> bool:
        """Whether running the path takes a time that is in proportion to the page's parse."""
        if _seconds(lambda: self.scope.nodes(xpath)) * self._peers < _SHORT_SECONDS:
            return True
        # One slow run may be the machine's doing, or that of compiling the path.
        least = min(_seconds(lambda: Scope(self.root).nodes(xpath)) for _ in range(2))
        return least * self._peers < max(_SHORT_SECONDS, _MAX_PARSES * _parse_seconds(self.document.page))

    def span(self, node: Node) -> Span | None:
        """None for a node that is hidden, or in the page's head."""
        around = self.spans.get(node.element)
        # An element with no leaves may stand after the last one.
        if around is None or around[0] >= len(self.leaves):
            return None
        if not node.is_text:
            return around
        index = around[0] if node.place == "text" else around[1]
        is_leaf = index < len(self.leaves) and self.leaves[index].node == node
        return (index, index + 1) if is_leaf else None

    def text(self, node: Node) -> str:
        """`node.text`, quickly, and without the parts that are struck out."""
        if node not in self._texts:
            span = None if node.place else self.spans.get(node.element)
            self._texts[node] = self.joined(span) if span else node.text
        return self._texts[node]

    def joined(self, span: Span) -> str:
        if span[1] - span[0] == 1:
            return self.leaves[span[0]].text
        leaves = self.leaves[span[0] : min(span[1], span[0] + _MAX_JOINED_LEAVES)]
        seen = [leaf for leaf in leaves if not leaf.is_unseen] or leaves
        current = [leaf for leaf in seen if not leaf.is_struck] or seen
        return "".join(f" {leaf.text}" if leaf.gap else leaf.text for leaf in current).lstrip()


class PageSet:
    """Units of one kind, and what they have in common. Keep one: it remembers all that it works out."""

    def __init__(self, units: Sequence[Unit], outer: "PageSet | None" = None) -> None:
        self.units = units
        self.outer = outer
        """For records, the pages or outer records that they are in."""
        self._remembered: dict[object, Any] = {}

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "PageSet":
        units = [Unit(document, Origin.of(document), [document.root]) for document in documents]
        return cls(units)

    def __len__(self) -> int:
        return len(self.units)

    def remembered(self, work: Callable[["PageSet"], _Item]) -> _Item:
        """`work(self)`, done once."""
        if work not in self._remembered:
            self._remembered[work] = work(self)
        result: _Item = self._remembered[work]
        return result

    def records(self, elements: Sequence[Sequence[Element]], keep: Collection[Element] = ()) -> "PageSet":
        """Each unit's `elements` as units. Of very many, runs from every page are taken, and `keep`."""
        stops = {element for own in elements for element in own}
        rows = record_rows(elements)
        share = MAX_RECORDS // max(1, sum(map(bool, elements))) + 1
        units = []
        for unit, own in zip(self.units, elements, strict=True):
            taken = {*thinned(own, share), *keep} if len(stops) > MAX_RECORDS else stops
            for element in own:
                if element in taken:
                    units.append(Unit(unit.document, unit.origin, rows[element], stops, len(own)))
        return PageSet(units, self)

    def inside(self, group: Field, keep: Collection[Element] = ()) -> "PageSet":
        """The group's containers."""
        return self.records([containers(group, unit.scope) for unit in self.units], keep)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """A rare value's class is on few units, so two make a name stable here."""
        return Vocabulary(
            [list(unit.spans) for unit in self.units], stable_share=0, are_records=self.outer is not None
        )

    @cached_property
    def census(self) -> Counter[str]:
        """In how many units each text is a leaf."""
        counts: Counter[str] = Counter()
        for unit in self.units:
            counts.update({leaf.text for leaf in unit.leaves})
        return counts

    def is_template_text(self, text: str) -> bool:
        return text in self._template_texts

    @cached_property
    def _template_texts(self) -> set[str]:
        return {text for text, count in self.census.items() if count >= max(2, len(self) / 2)}

    @cached_property
    def tree(self) -> SiteTree:
        """The units' site tree, down to the leaves."""
        pages = []
        for unit in self.units:
            blocks = []
            for leaf in unit.leaves:
                holder = leaf.node.holder
                if unit.is_record or holder is not unit.root:
                    blocks.append(Block(leaf.text, holder, holder, [], leaf.text if leaf.in_link else ""))
            sizes = {block.text: text_size(block.text) for block in blocks}
            pages.append(SampledPage(unit.document, blocks, sizes, unit.rows if unit.is_record else ()))
        return SiteTree(pages, self.vocabulary)

    @cached_property
    def noise(self) -> NoiseSet:
        return noise_set(self.tree, seed=0)

    def is_constant(self, place: SiteNode) -> bool:
        """Whether it is noise on every page alike. Other noise may be a value that most pages share."""
        first = next(iter(place.elements.values()))[0]
        return place in self.noise.nodes and self.entropy[first].content == 0

    @cached_property
    def surprisal(self) -> dict[str, float]:
        return line_surprisal(self.tree.pages)

    @cached_property
    def entropy(self) -> dict[Element, Entropy]:
        """For each element that holds text, the entropy of its place in the tree."""
        by_node = site_entropy(self.tree, self.surprisal)
        return {element: by_node[node] for element, node in self.tree.node_of.items()}

    @cached_property
    def information(self) -> list[list[float]]:
        """For each unit, the running total over its leaves of how much they say that other units do not."""
        totals = []
        for unit, page in zip(self.units, self.tree.pages, strict=True):
            amounts = [
                page.sizes.get(leaf.text, 0) * self.surprisal.get(leaf.text, 0) for leaf in unit.leaves
            ]
            for start, end in () if unit.is_record else _filter_spans(unit):
                amounts[start:end] = [0.0] * (end - start)
            totals.append([0.0, *accumulate(amounts)])
        return totals

    @cached_property
    def headlines(self) -> list[int]:
        """Each page's leaf that the window's title repeats most tellingly; a record's first."""
        return [0 if unit.is_record else self._headline(unit) for unit in self.units]

    def _headline(self, unit: Unit) -> int:
        ranks = []
        for index, leaf in enumerate(unit.leaves):
            holder = leaf.node.holder
            # In a small sample several pages may have one heading, as a car's trims do.
            is_heading = holder.tag == "h1" and self.census[leaf.text] <= max(1, NEARLY_ALL * len(self))
            if not is_heading and (self.is_template_text(leaf.text) or len(leaf.text) > len(unit.title)):
                continue
            folded = fold(leaf.text)
            if len(folded) > 1:
                in_h1 = any(element.tag == "h1" for element in (holder, *islice(holder.iterancestors(), 2)))
                ranks.append(
                    (folded in unit.title, in_h1, unit.title.startswith(folded), len(folded), -index)
                )
        if ranks and any(max(ranks)[:2]):
            return -max(ranks)[-1]
        # A list's heading may be the same on every page, as "Results" is. A linked one is the site's name.
        headings = (at for at, leaf in enumerate(unit.leaves) if leaf.node.holder.tag == "h1")
        return next(headings, -max(ranks)[-1] if ranks else 0)


def _filter_spans(unit: Unit) -> Iterator[Span]:
    """A shop's filters, "Red (12)", differ on every page and may outweigh its products, yet say nothing.

    A line with a tick box and no count is an item of a list, such as an ingredient or a thing to compare.
    """
    for box in unit.root.iter("input"):
        if box.get("type") in ("checkbox", "radio"):
            spans = (unit.spans.get(outer) for outer in islice(box.iterancestors(), 2))
            start, end = next((span for span in spans if span and span[0] < span[1]), (0, 0))
            if 0 < end - start < MAX_ROWS and _COUNT.search(unit.leaves[end - 1].text):
                yield start, end


def record_rows(elements: Iterable[Sequence[Element]]) -> dict[Element, list[Element]]:
    """Each record's element, followed by the siblings that belong to it, where most records have such."""
    starts = {element: [element] for own in elements for element in own}
    gaps = []
    for first, second in islice(pairwise(starts), MAX_RECORDS):
        if first.getnext() is second:
            gaps.append(0)
        elif first.getparent() is second.getparent():
            between = _rows_after(first, starts)
            gaps.append(len(between) if any(_has_text(row) for row in between) else 0)
    lengths = Counter(gap for gap in gaps if 0 < gap <= MAX_ROWS)
    if not lengths or lengths.total() < NEARLY_ALL * len(gaps):
        return starts
    usual = lengths.most_common(1)[0][0]
    reach = max(length for length, count in lengths.items() if length == usual or count > 1)
    return {start: [start, *_rows_after(start, starts)[:reach]] for start in starts}


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


@lru_cache(maxsize=2)
def _parse_seconds(page: Page) -> float:
    return _seconds(lambda: parse(page))


def thinned(items: Sequence[_Item], count: int) -> Sequence[_Item]:
    """At most `count` of the items, evenly spread."""
    if len(items) <= count:
        return items
    return [items[place * len(items) // count] for place in range(count)]


def _rows_after(element: Element, starts: Collection[Element]) -> list[Element]:
    rows = []
    for sibling in islice(element.itersiblings(), MAX_ROWS + 1):
        if sibling in starts:
            break
        rows.append(sibling)
    return rows


def _has_text(element: Element) -> bool:
    return element.tag not in ("script", "style") and any(text.strip() for text in element.itertext())
