"""Grouping a site's pages by template.

Menus and footers make all of a site's pages look alike, so a page's fingerprint is the places that hold
its own text. A place is named by the two nearest boxes that have a name, or by an id alone:

    A  <div class="item"><h1>Kettle</h1><div class="cost">$9</div></div>
    B  <div class="item sale"><h1>Lamp</h1><div class="cost">$7</div><div class="reviews">…</div></div>
    C  <div class="shelf"><h1>Kitchen</h1><ul><li>Kettle <div class="cost">$9</div></li>…</ul></div>

B has `item > cost`, and so a place for all that A says, and A has a place for much of what B says: they
differ in an optional part, and share a template. C has its text in `shelf > cost`, which neither has.
Tree edit distance settles the close calls.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import sqrt
from statistics import mean
from typing import NamedTuple, TypeAlias

from induction.content.outline import find_headline
from induction.learn.columns.lexicon import is_fragile
from induction.learn.sampling import SampledPage
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.tree.entropy import line_surprisal
from induction.page.blocks import Block
from induction.page.model import Element
from induction.page.paths import classes_of, tag_of

# Each of two pages has a place for some share of the other's text. They are surely of one template if the
# product of the shares reaches the first number, and surely not if either share is below the second.
_SURELY_SAME = 0.3
_SURELY_DIFFERENT = 0.1
_SKELETON_LIKENESS = 0.6
# Above the headline are breadcrumbs and counters, which vary on every kind of page.
_ABOVE_HEADLINE_WEIGHT = 0.05
# That of a line on 14 pages of 16, or on 33 of 40.
_FRAME_SURPRISAL = 0.055
# A group is compared by this many of its pages, which keeps the cost linear.
_REPRESENTATIVES = 5
# zss takes 25 ms at 40 nodes and 30 s at 500.
MAX_SKELETON_NODES = 24
# Authors put these in a text, so they are no place that a template made.
_PROSE_TAGS = frozenset(
    "p a b i u em strong small sub sup span font code pre blockquote ul ol li dl dt dd h2 h3 h4 h5 h6 "
    "tbody".split()
)
# Page builders make every kind of page from the same boxes, but their engines name the kind on `<body>`.
_DECLARED_KINDS = frozenset({"single", "page", "archive", "search", "home"})
_SERIAL_NUMBER = re.compile(r"\d+")


class Place(NamedTuple):
    outer: str = ""
    inner: str = ""
    unnamed: tuple[str, ...] = ()
    """The tags of the last two boxes between `inner` and the text."""


class Skeleton(NamedTuple):
    label: Place
    children: tuple["Skeleton", ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)


@dataclass(frozen=True, eq=False)
class Fingerprint:
    page: SampledPage
    places: dict[Place, Element]
    """Every place with text in it or below it, and its first element, in document order."""
    own: dict[Place, float]
    """How the page's own text is shared among its places."""
    headline: Place | None

    @cached_property
    def declared(self) -> frozenset[str]:
        """The kind of page that the classes of `<body>` say it is."""
        return _DECLARED_KINDS.intersection(classes_of(self.page.document.body))

    def share_in(self, other: "Fingerprint") -> float:
        """How much of this page's own text has a place in the other page."""
        if not self.own:
            return 1.0
        return sum(share for place, share in self.own.items() if place in other.places)

    @cached_property
    def tag_paths(self) -> dict[tuple[object, ...], float]:
        """`own` by tags alone. Empty unless generated classes name most of it."""
        paths: dict[tuple[object, ...], float] = defaultdict(float)
        generated = 0.0
        for place, share in self.own.items():
            element = self.places[place]
            paths[tuple(above.tag for above in (element, *element.iterancestors()))] += share
            generated += share * is_fragile(place.inner.partition(" ")[2])
        return paths if generated > MOST else {}

    @cached_property
    def skeleton(self) -> Skeleton:
        """The heaviest places, each below the nearest of the others that is around it."""
        heaviest = sorted(self.own, key=self.own.__getitem__, reverse=True)[: MAX_SKELETON_NODES - 1]
        kept = {element: place for place, element in self.places.items() if place in heaviest}
        children: dict[Element | None, list[Skeleton]] = defaultdict(list)
        for element in reversed(kept):
            parent = next((above for above in element.iterancestors() if above in kept), None)
            children[parent].insert(0, Skeleton(kept[element], tuple(children[element])))
        return Skeleton(Place(), tuple(children[None]))


_Group: TypeAlias = list[Fingerprint]


def group_by_template(
    pages: Sequence[SampledPage], required: Collection[SampledPage] = ()
) -> list[list[SampledPage]]:
    """Groups of two pages or more, largest first. A `required` page is never left out."""
    prints = fingerprints(pages)
    groups = _join_variants(_near_copies(prints))
    if len(groups) == len(prints) and _share_a_frame(prints):
        groups = [prints]
    found = []
    for group in sorted(groups, key=len, reverse=True):
        members = {fingerprint.page for fingerprint in group}
        if len(members) > 1 or not members.isdisjoint(required):
            found.append([page for page in pages if page in members])
    return found


def group_by_headline(pages: Sequence[SampledPage]) -> list[list[SampledPage]]:
    """Groups of two pages or more that have their headline in one place; none if all have."""
    groups: dict[Place | None, list[SampledPage]] = defaultdict(list)
    for fingerprint in fingerprints(pages):
        groups[fingerprint.headline].append(fingerprint.page)
    return [group for group in groups.values() if 1 < len(group) < len(pages)]


def _near_copies(prints: Sequence[Fingerprint]) -> list[_Group]:
    """Groups whose pages have a place for nearly all of each other's text."""
    groups: list[_Group] = []
    for fingerprint in prints:
        for group in groups:
            if min(_overlaps([fingerprint], group)) >= NEARLY_ALL:
                group.append(fingerprint)
                break
        else:
            groups.append([fingerprint])
    return groups


def _join_variants(groups: list[_Group]) -> list[_Group]:
    """Join each group to the closest larger one that differs only in optional parts."""
    joined: list[_Group] = []
    placed: list[tuple[_Group, _Group]] = []
    for group in sorted(groups, key=len, reverse=True):
        # A lone page joins others but draws none, so that odd pages make no chain between two kinds.
        hosts = [(other, whole) for other, whole in placed if _are_variants(group, other)]
        if hosts:
            _, whole = max(hosts, key=lambda host: sum(_overlaps(group, host[0])))
            whole += group
        else:
            whole = list(group)
            joined.append(whole)
        if len(group) > 1 or not hosts:
            placed.append((group, whole))
    return joined


def _are_variants(a: _Group, b: _Group) -> bool:
    low, high = sorted(_overlaps(a, b))
    if high < MOST or low < _SURELY_DIFFERENT:
        return _are_two_builds(a[0], b[0])
    return low * high >= _SURELY_SAME or likeness(a[0].skeleton, b[0].skeleton) > _SKELETON_LIKENESS


def _are_two_builds(a: Fingerprint, b: Fingerprint) -> bool:
    """Whether they differ only in generated classes, which each build of a site makes anew."""
    shared = sum(min(share, b.tag_paths.get(path, 0)) for path, share in a.tag_paths.items())
    return shared > NEARLY_ALL and not _are_two_kinds(a, b)


def _overlaps(a: _Group, b: _Group) -> tuple[float, float]:
    """How much of the own text of `a` has a place in `b`, and the reverse."""
    pairs = list(product(a[:_REPRESENTATIVES], b[:_REPRESENTATIVES]))
    if mean(_are_two_kinds(x, y) for x, y in pairs) > MOST:
        return 0.0, 0.0
    return mean(x.share_in(y) for x, y in pairs), mean(y.share_in(x) for x, y in pairs)


def _are_two_kinds(a: Fingerprint, b: Fingerprint) -> bool:
    """Whether the pages are of two kinds, however alike their boxes are."""
    if a.declared and b.declared and a.declared.isdisjoint(b.declared):
        return True
    # A tag page may repeat posts whole, but has its headline where no post has one, and lacks theirs.
    if a.headline is None or b.headline is None:
        return False
    return a.headline not in b.places and b.headline not in a.places


def _share_a_frame(prints: Sequence[Fingerprint]) -> bool:
    """Whether pages that are all unlike are at least from one site, which is something to learn from."""
    shared = set(prints[0].places)
    for fingerprint in prints:
        shared.intersection_update(fingerprint.places)
    return len({place.inner for place in shared if place.inner}) > 2


def fingerprints(pages: Sequence[SampledPage]) -> list[Fingerprint]:
    page_counts: Counter[str] = Counter()
    for page in pages:
        page_counts.update(_all_names(page))
    # A footer that one page lacks is no text of the others' own.
    surprisal = {line: own if own > _FRAME_SURPRISAL else 0.0 for line, own in line_surprisal(pages).items()}
    return [_fingerprint(page, page_counts, surprisal) for page in pages]


def _fingerprint(
    page: SampledPage, page_counts: Mapping[str, int], surprisal: Mapping[str, float]
) -> Fingerprint:
    places = _Places(page.document.body, page_counts)
    headline = _headline(page, surprisal)
    weight = _ABOVE_HEADLINE_WEIGHT if headline else 1
    sizes: dict[Place, float] = defaultdict(float)
    for block in page.blocks:
        place = places.of(block.holder)
        if block is headline:
            weight = 1
        # Every kind of page has a headline, and many repeat it in a breadcrumb.
        if headline and block.text.endswith(headline.text):
            continue
        sizes[place] += weight * surprisal[block.text] * page.sizes[block.text]
    # The square root keeps one long text from drowning out the page's other parts.
    total = sum(map(sqrt, sizes.values()))
    own = {place: sqrt(size) / total for place, size in sizes.items() if size}
    return Fingerprint(page, places.first, own, places.of(headline.box) if headline else None)


def _headline(page: SampledPage, surprisal: Mapping[str, float]) -> Block | None:
    """The site's name is in the title too, and often in an `h1`, but is the same on every page."""
    varying = [block for block in page.blocks if surprisal[block.text]]
    headings = [block for block in varying if block.box.tag == "h1"]
    if len(headings) == 1:
        return headings[0]
    index = find_headline(page.document, varying)
    return None if index is None else varying[index]


class _Places:
    """The place of each element of one page. `page_counts` says how many pages use each name."""

    def __init__(self, body: Element, page_counts: Mapping[str, int]) -> None:
        self.first = {Place(): body}
        self._known = {body: Place()}
        self._page_counts = page_counts

    def of(self, element: Element) -> Place:
        unknown = []
        while element not in self._known and (parent := element.getparent()) is not None:
            unknown.append(element)
            element = parent
        place = self._known[element]
        for element in reversed(unknown):
            if element.tag not in _PROSE_TAGS:
                place = self._inside(place, element)
                self.first.setdefault(place, element)
            if len(element):
                self._known[element] = place
        return place

    def _inside(self, place: Place, element: Element) -> Place:
        # The name on the most pages says what the box is; the others say what state it is in.
        name = max(_names(element), key=self._page_counts.__getitem__, default="")
        if self._page_counts[name] < 2:
            return Place(place.outer, place.inner, (*place.unnamed[-1:], tag_of(element)))
        outer = "" if name.startswith("#") else place.inner
        return Place(outer, f"{tag_of(element)} {_SERIAL_NUMBER.sub('', name)}")


def _all_names(page: SampledPage) -> set[str]:
    found: set[str] = set()
    for element in page.document.body.iter():
        found.update(_names(element))
    return found


def _names(element: Element) -> list[str]:
    if not element.keys():
        return []
    identifier = element.get("id")
    return [f"#{identifier}", *classes_of(element)] if identifier else classes_of(element)


@lru_cache(maxsize=4096)
def likeness(a: Skeleton, b: Skeleton) -> float:
    """1 for equal skeletons, down to 0 where no node of one can stand for a node of the other."""
    import zss

    distance = zss.distance(
        a,
        b,
        get_children=lambda node: list(node.children),
        insert_cost=lambda _: 1,
        remove_cost=lambda _: 1,
        update_cost=lambda old, new: 0 if old.label == new.label else 2,
    )
    return 1 - float(distance) / (a.size + b.size)
