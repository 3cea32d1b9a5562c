"""Candidate lists: the repeated nodes of the site tree.

    <ul class="menu"><li>Home</li><li>Help</li></ul>
    <div class="card"><a>Kettle</a> £12</div> <div class="card sale"><a>Ladder</a> £40</div>

Elements are of one kind if they share their place, their path of tags or a name, so both cards are one
list. The menu repeats too, but says nothing that other pages do not. Likeness is judged across the pages,
so a record that is alone on its page counts like any other.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import sqrt
from statistics import fmean, median

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS
from induction.learn.columns.nodes import Leaf, Span
from induction.learn.columns.types import is_dateline, kind_of
from induction.learn.columns.units import PageSet, record_rows, thinned
from induction.learn.shares import NEARLY_ALL
from induction.learn.tree.site_tree import SiteNode
from induction.page.model import Element
from induction.page.tokens import fold
from induction.wrapper.profile import has_digit

# The main list holds much of its pages' own text, so only the heaviest kinds can be it.
_MAX_KINDS = 30
MAX_JUDGED_RECORDS = 40
_FREE_TAGS = frozenset("p a i u em code pre blockquote sub sup".split())


@dataclass(eq=False)
class Region:
    """Like elements that may be the records of a list."""

    pages: PageSet
    elements: dict[int, list[Element]]
    """By page, in document order."""

    @cached_property
    def judged_pages(self) -> Sequence[int]:
        return thinned(list(self.elements), SAMPLED_CELLS)

    @cached_property
    def rows(self) -> dict[Element, list[Element]]:
        return record_rows(self.elements[page] for page in self.judged_pages)

    @cached_property
    def spans(self) -> dict[int, list[Span]]:
        """Each record's leaves, which end where a record nested in it starts."""
        found = {}
        for page in self.judged_pages:
            known, elements = self.pages.units[page].spans, self.elements[page]
            starts = [known[element][0] for element in elements]
            ends = [known.get(self.rows[element][-1], known[element])[1] for element in elements]
            found[page] = list(zip(starts, map(min, ends, [*starts[1:], ends[-1]]), strict=True))
        return found

    @cached_property
    def masses(self) -> dict[int, list[float]]:
        """How much each record says that other pages do not."""
        found = {}
        for page, spans in self.spans.items():
            information = self.pages.information[page]
            found[page] = [information[end] - information[start] for start, end in spans]
        return found

    @cached_property
    def mass(self) -> float:
        return fmean(map(sum, self.masses.values())) * len(self.elements)

    @cached_property
    def weight(self) -> float:
        """The mass, with a few large panels counting for less than many records."""
        return fmean(sum(sqrt(mass) for mass in own) for own in self.masses.values()) * len(self.elements)

    @cached_property
    def judged(self) -> list[tuple[int, Element, Span]]:
        found: list[tuple[int, Element, Span]] = []
        for page, spans in self.spans.items():
            found += ((page, *record) for record in zip(self.elements[page], spans, strict=True))
        return list(thinned(found, MAX_JUDGED_RECORDS))

    def overlaps(self, other: "Region") -> bool:
        """Whether they take up the same stretch, on the first page that both have."""
        for page in sorted(self.spans.keys() & other.spans.keys()):
            ours, theirs = self.spans[page], other.spans[page]
            return ours[0][0] < theirs[-1][1] and theirs[0][0] < ours[-1][1]
        return False

    def parts(self, page: int, span: Span) -> set[int]:
        return set(self.labels(page, span))

    def labels(self, page: int, span: Span) -> list[int]:
        """For each leaf, a number for the kind of place that it is in."""
        return self.pages.remembered(_Labels).of(page)[span[0] : span[1]]

    @cached_property
    def part_counts(self) -> Counter[int]:
        return Counter(part for page, _, span in self.judged for part in sorted(self.parts(page, span)))

    @cached_property
    def core(self) -> set[int]:
        return {part for part, count in self.part_counts.items() if count >= NEARLY_ALL * len(self.judged)}


def regions(pages: PageSet) -> list[Region]:
    kinds: dict[Hashable, Region] = {}
    for region in repeated_kinds(pages):
        if region.mass and not (_is_layout(region) or _is_details(region) or _holds_subject(region)):
            # Of wrappers with the same text, the outermost has the pictures and links too.
            kinds.setdefault(tuple(tuple(spans) for spans in region.spans.values()), region)
    heaviest = sorted(kinds.values(), key=lambda region: -region.mass * region.weight)[:_MAX_KINDS]
    found = {_identity(region): region for region in heaviest}
    for region in list(found.values())[: _MAX_KINDS // 3]:
        for variant in _variants(region):
            found.setdefault(_identity(variant), variant)
    # Rows that take turns are no list, though every other one of them may start a record.
    whole = (_from_first_row(region) for region in found.values() if not _is_interleaved(region))
    return list({_identity(region): region for region in whole}.values())


def enclosing(region: Region) -> Iterator[Region]:
    """Ever larger elements that each hold one of the region's, and more text."""
    while True:
        parents = {page: [next(e.iterancestors()) for e in own] for page, own in region.elements.items()}
        for own in parents.values():
            if len(set(own)) < len(own) or own[0].tag == "body":
                return
        inner, region = region, Region(region.pages, parents)
        if region.spans != inner.spans:
            yield region


def _from_first_row(region: Region) -> Region:
    """Records of several rows, started at their first row.

    If the row before the first record is like the row before the second, each belongs to the record after it.
    """
    for back in range(len(region.rows[region.judged[0][1]]) - 1, 0, -1):
        starts = {page: [_row_before(e, back) for e in own] for page, own in region.elements.items()}
        verdicts = []
        for page in region.judged_pages:
            spans, information = region.pages.units[page].spans, region.pages.information[page]
            if len(starts[page]) > 1 and all(row in spans for row in starts[page][:2]):
                first, second = (spans[row] for row in starts[page][:2] if row is not None)
                ours, theirs = region.parts(page, first), region.parts(page, second)
                is_own = information[second[1]] > information[second[0]]
                verdicts.append(is_own and len(ours & theirs) > NEARLY_ALL * len(ours | theirs))
            else:
                verdicts += [False] * (len(starts[page]) > 1)
        if sum(verdicts) > NEARLY_ALL * len(verdicts):
            return _in_order(region.pages, starts)
    return region


def _in_order(pages: PageSet, rows: dict[int, list[Element | None]]) -> Region:
    """The row before a nested record may lie ahead of the row before its neighbour."""
    elements = {}
    for page, own in rows.items():
        spans = pages.units[page].spans
        if found := [row for row in dict.fromkeys(own) if row is not None and row in spans]:
            elements[page] = sorted(found, key=spans.__getitem__)
    return Region(pages, elements)


def _row_before(element: Element, distance: int) -> Element | None:
    return next(islice(element.itersiblings(preceding=True), distance - 1, None), None)


def _is_layout(region: Region) -> bool:
    """Whether the elements are the panels of every page, of which one holds its heading or its text."""
    # A question and the box of all its answers are two panels, and that box has one id on every page.
    if max(map(len, region.elements.values())) == 2:
        ids = [own[1].get("id", "") for own in region.elements.values() if len(own) == 2]
        if len(ids) > 1 and len(set(ids)) == 1 and ids[0] and not has_digit(ids[0]):
            return True
    if len({len(own) for own in region.elements.values()}) > 1:
        return False
    # Two short threads may be as long as each other, and a question far longer than its answer.
    if all(has_byline(region, page, span) for page, _, span in region.judged):
        return False
    page = region.judged_pages[0]
    if len(region.elements[page]) <= 3 and region.elements[page][0].find(".//h1") is not None:
        return True
    return median(max(own) / max(1, sum(own)) for own in region.masses.values()) > NEARLY_ALL


def has_byline(region: Region, page: int, span: Span) -> bool:
    """Whether it has a date, and parts that the region's other elements have too."""
    leaves = region.pages.units[page].leaves[span[0] : span[1]]
    return len(region.core) > 2 and any(is_dateline(leaf.text) for leaf in leaves)


def _holds_subject(region: Region) -> bool:
    """Whether the first of a few boxes is the page's own subject, and the others are teasers like it."""
    for page in region.judged_pages:
        unit, headline, (start, end) = (
            region.pages.units[page],
            region.pages.headlines[page],
            region.spans[page][0],
        )
        if len(region.spans[page]) > SAMPLED_CELLS or not start <= headline < end:
            return False
        texts = [leaf.text for leaf in unit.leaves[start:end]]
        if any(map(is_dateline, texts)) or not unit.title.startswith(fold(unit.leaves[headline].text)):
            return False
    return True


def _is_details(region: Region) -> bool:
    """Whether the elements are one thing's rows: each opens with a caption of its own."""
    page = region.judged_pages[0]
    captions, leaves = captions_of(region.pages).of(page), region.pages.units[page].leaves
    named = set()
    for start, end in region.spans[page]:
        caption = captions.get(start)
        is_row = caption and caption.is_marked and end - start <= SAMPLED_CELLS and not leaves[start].in_link
        if caption and is_row and region.pages.is_template_text(caption.text):
            named.add(caption.text)
    return len(named) > max(1, NEARLY_ALL * len(region.spans[page]))


def _is_interleaved(region: Region) -> bool:
    """Whether two sorts of row take turns, as the halves of one record do. Mere stripes hold like values."""
    page = max(region.spans, key=lambda page: len(region.spans[page]))
    leaves, spans = region.pages.units[page].leaves, region.spans[page][: 2 * SAMPLED_CELLS]
    if len(spans) < 4:
        return False
    turns = spans[::2], spans[1::2]
    ours, theirs = ({part for span in turn for part in region.parts(page, span)} for turn in turns)
    if ours & theirs:
        return False
    looks = [
        [{(leaf.in_link, kind_of(leaf.text)) for leaf in leaves[a:b]} for a, b in turn] for turn in turns
    ]
    return not any(first == second for first in looks[0] for second in looks[1])


def repeated_kinds(pages: PageSet) -> list[Region]:
    return pages.remembered(_repeated_kinds)


def _repeated_kinds(pages: PageSet) -> list[Region]:
    kinds: dict[Hashable, list[SiteNode]] = defaultdict(list)
    trails: dict[SiteNode | None, int] = {None: 0}
    for node in pages.tree.nodes:
        tag, parent = node.step.tag, node.parent
        trail = trails[node] = hash((trails[parent], tag))
        keys: list[Hashable] = [node, (parent, tag), trail, (parent and parent.step, node.step)]
        for name in node.step.classes:
            keys += [(tag, name), (trail, name)]
        for key in keys if parent else ():
            kinds[key].append(node)
    found: dict[Hashable, Region] = {}
    for nodes in dict.fromkeys(map(tuple, kinds.values())):
        # Names and ranks may recur on every page of a table, so mere noise may yet be a list.
        if all(map(pages.is_constant, nodes)):
            continue
        elements: dict[int, list[Element]] = defaultdict(list)
        for node in nodes:
            for page, own in node.elements.items():
                elements[page] += own
        if max(map(len, elements.values())) > 1:
            for page in elements if len(nodes) > 1 else ():
                elements[page].sort(key=pages.units[page].spans.__getitem__)
            region = Region(pages, dict(sorted(elements.items())))
            for variant in (region, *_by_numbered_id(region)):
                found.setdefault(_identity(variant), variant)
    return list(found.values())


def _by_numbered_id(region: Region) -> Iterator[Region]:
    """Those whose ids are `post_1`, `post_2` and so on, among others that have none."""
    stems = Counter(e.get("id", "").rstrip("0123456789") for e in next(iter(region.elements.values())))
    stem = next((stem for stem, count in stems.most_common() if stem and count > 1), "")
    if stem and len(stems) > 1:
        yield from _filtered(
            region,
            {page: [e.get("id", "").startswith(stem) for e in own] for page, own in region.elements.items()},
        )


def _variants(region: Region) -> Iterator[Region]:
    """The kind less its odd members, such as headings and adverts; and the members that have a given part."""
    pages, core = region.pages, region.core
    parts = {}
    for page, elements in region.elements.items():
        parts[page] = [region.parts(page, pages.units[page].spans[element]) for element in elements]
    if len(core) > 1:
        yield from _filtered(
            region, {page: [2 * len(own & core) >= len(core) for own in parts[page]] for page in parts}
        )
    optional = [part for part, count in region.part_counts.most_common() if count < len(region.judged)]
    # Where all share their classes and most of their parts, those that lack one part are records too.
    classes = {element.get("class") for own in region.elements.values() for element in own}
    is_uniform = len(classes) == 1 and None not in classes and len(core) > 1
    if is_uniform and all(2 * len(own & core) > len(core) for page in parts for own in parts[page]):
        return
    for part in optional[:3]:
        yield from _filtered(region, {page: [part in own for own in parts[page]] for page in parts})


def _filtered(region: Region, keep: dict[int, list[bool]]) -> Iterator[Region]:
    elements = {}
    for page, own in region.elements.items():
        if kept := [element for element, is_kept in zip(own, keep[page], strict=True) if is_kept]:
            elements[page] = kept
    if max(map(len, elements.values()), default=0) > 1:
        yield Region(region.pages, elements)


def _identity(region: Region) -> Hashable:
    return tuple((len(own), own[0], own[-1]) for own in region.elements.values())


class _Labels:
    """For each leaf, a number for the kind of place that it is in."""

    def __init__(self, pages: PageSet) -> None:
        self._pages = pages
        self._numbers: dict[Hashable, int] = {}
        self._labels: dict[int, list[int]] = {}

    def of(self, page: int) -> list[int]:
        if page not in self._labels:
            self._labels[page] = [self._label(leaf) for leaf in self._pages.units[page].leaves]
        return self._labels[page]

    def _label(self, leaf: Leaf) -> int:
        node = self._pages.tree.node_of.get(leaf.node.holder)
        # What an author writes with belongs to the place that the template made.
        while (
            node and node.parent and node.is_prose and not node.step.classes and node.step.tag in _FREE_TAGS
        ):
            node = node.parent
        kind = node and (
            node.step.tag,
            node.step.classes[:1],
            node.parent and node.parent.step.tag,
            leaf.in_link,
        )
        return self._numbers.setdefault(kind, len(self._numbers))
