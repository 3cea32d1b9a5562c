"""Candidate lists: the repeated nodes of the site tree, and what tells a main list from the rest.

    <ul class="menu"><li>Home</li><li>Help</li></ul>
    <div class="card"><a>Kettle</a> £12</div> <div class="card sale"><a>Ladder</a> £40</div>

Elements are of one kind if they share their place, their path of tags or a name, so both cards are one
list. The menu repeats too, but says nothing that other pages do not. Likeness is judged across the pages,
so a record that is alone on its page counts like any other.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from math import log1p, sqrt
from statistics import fmean, median, pstdev

from induction.learn.columns.captions import captions_of, may_be_caption
from induction.learn.columns.column import SAMPLED_CELLS
from induction.learn.columns.nodes import Leaf, Node, Span
from induction.learn.columns.profile import markup_names
from induction.learn.columns.types import PRICE, SHORT_CHARS, is_dateline, kind_of
from induction.learn.columns.units import PageSet, Unit, record_rows, thinned
from induction.learn.rank.model import model
from induction.learn.shares import NEARLY_ALL, SOME
from induction.learn.tree.site_tree import SiteNode
from induction.page.blocks import shown_text
from induction.page.hints import Role, name_words, roles
from induction.page.linked_data import SCRIPTS
from induction.page.metadata import meta_content
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import fold, text_size
from induction.wrapper.xpath import exists, select_elements

# The main list holds much of its pages' own text, so only the heaviest kinds can be it.
_MAX_KINDS = 30
_MAX_JUDGED_RECORDS = 40
_FORUM = re.compile(
    r"forum|\bforo\b|fórum|форум|论坛|論壇|掲示板|게시판|\bbbs\b|message ?board|viewtopic|showthread|discourse"
    r"|\b(?:discussion|thread)\b"
    r"|/(?:threads?|topics?|discussions?|questions)/|//(?:community|discuss|boards?)\.|qa ?page",
    re.IGNORECASE,
)
_POST_NAME = re.compile(r"post|message|msg|repl|answer|comment|topic|forum", re.IGNORECASE)
_ITEM_NAME = re.compile(r"product|result|listing|card|item|tile|job|entry|article|teaser", re.IGNORECASE)
PROFILE_LINK = re.compile(r"profil|member|user|people|author|/u/|/~|uid[=-]|[?&]u=", re.IGNORECASE)
_ONE_THING = re.compile(r"product|article|book|recipe|jobposting|movie|blogposting|restaurant", re.IGNORECASE)
_MANY_THINGS = re.compile(r"itemlist|collection|search|discussion|qapage", re.IGNORECASE)
_FORUM_PART = re.compile(r"forum|topic|thread|answers?\b", re.IGNORECASE)
_REVIEW_NAME = re.compile(r"review|comment|similar|related|also|recommend", re.IGNORECASE)
_PAGER = 'descendant::*[@class[contains(., "agina") or contains(., "ager") or contains(., "ageNav")]][1]'
_BREADCRUMBS = '(descendant::*[@class[contains(., "readcrumb")]])[1]'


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
        return list(thinned(found, _MAX_JUDGED_RECORDS))

    def parts(self, page: int, span: Span) -> set[int]:
        return set(self.pages.remembered(_Labels).of(page)[span[0] : span[1]])

    @cached_property
    def part_counts(self) -> Counter[int]:
        return Counter(part for page, _, span in self.judged for part in sorted(self.parts(page, span)))

    @cached_property
    def core(self) -> set[int]:
        return {part for part, count in self.part_counts.items() if count >= NEARLY_ALL * len(self.judged)}


def ranked_regions(pages: PageSet) -> list[tuple[Region, dict[str, float]]]:
    """Each candidate with its features, the likeliest to be the main list first, if the pages have one."""
    found = regions(pages)
    features = region_features(found)
    chances = dict(zip(found, model("list").chances(features), strict=True))
    ranking = sorted(zip(found, features, strict=True), key=lambda pair: -chances[pair[0]])
    # Records that share an optional part look more alike than the whole list does. Take the whole list.
    for at, (region, row) in enumerate(ranking[1:], 1):
        first, first_row = ranking[0]
        is_as_good = chances[region] > SOME * max(chances.values()) and row["regular"] >= first_row["regular"]
        if is_as_good and _includes(region, first):
            ranking.insert(0, ranking.pop(at))
    return ranking


def _includes(wider: Region, region: Region) -> bool:
    """Whether `wider` has all of its elements, and others under the same parents or on other pages."""
    for page, own in region.elements.items():
        others = set(wider.elements.get(page, ()))
        parents = {element.getparent() for element in own} | set(own[0].iterancestors())
        if not others.issuperset(own) or any(other.getparent() not in parents for other in others):
            return False
    return True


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
    whole = (_from_first_row(region) for region in found.values())
    return list({_identity(region): region for region in whole}.values())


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
            known = region.pages.units
            elements = {
                page: [r for r in own if r in known[page].spans and r is not None]
                for page, own in starts.items()
            }
            return Region(region.pages, {page: own for page, own in elements.items() if own})
    return region


def _row_before(element: Element, distance: int) -> Element | None:
    return next(islice(element.itersiblings(preceding=True), distance - 1, None), None)


def _is_layout(region: Region) -> bool:
    """Whether the elements are the panels of every page, of which one holds nearly all that it says."""
    if len({len(own) for own in region.elements.values()}) > 1:
        return False
    return median(max(own) / max(1, sum(own)) for own in region.masses.values()) > NEARLY_ALL


def _holds_subject(region: Region) -> bool:
    """Whether the first of a few boxes is the page's own subject, and the others are teasers in its markup."""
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
        # Some records may recur in the same place, but not all.
        if pages.noise.nodes.issuperset(nodes):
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


_FREE_TAGS = frozenset("p a i u em code pre blockquote sub sup".split())


def region_features(found: Sequence[Region]) -> list[dict[str, float]]:
    rows = [
        {**_amounts(region), **_likeness(region), **_contents(region), **_markup(region)} for region in found
    ]
    for region, row in zip(found, rows, strict=True):
        row |= region.pages.remembered(_page_features)
        on_forum = max(row["forum"], row["inside_forum"])
        row["members"] = row["profile_link"] * _is_opened_by_member(region)
        row["forum_posts"] = on_forum * row["dated"]
        for name in ("in_comments", "named_review", "one_thing", "under_heading"):
            row[f"{name}_off_forum"] = row[name] * (1 - on_forum)
        # Many alike records that hold much text; the exponent lets cards beat the rows of their grid.
        row["strength"] = (
            row["likeness"]
            * row["regular"]
            * fmean(sum(m**0.85 for m in own) for own in region.masses.values())
            * len(region.elements)
        )
    for name in ("strength", "own_text", "likeness", "count"):
        best = max((row[name] for row in rows), default=0)
        for row in rows:
            row[f"{name}_to_best"] = row[name] / best if best else 0
    for row in rows:
        del row["strength"]
    return rows


def _is_opened_by_member(region: Region) -> bool:
    """Whether a link to a profile stands between the headline and the list, as an opening post's does."""
    page = region.judged_pages[0]
    leaves = region.pages.units[page].leaves[region.pages.headlines[page] : region.spans[page][0][0]]
    return any(PROFILE_LINK.search(leaf.node.holder.get("href", "")) for leaf in leaves)


def _amounts(region: Region) -> dict[str, float]:
    pages, shares, aheads, others, holds, details = region.pages, [], [], [], [], []
    later = []
    for page, spans in region.spans.items():
        prose, headline = pages.remembered(_Prose).of(page), pages.headlines[page]
        shares.append(sum(region.masses[page]) / max(1, pages.information[page][-1]))
        aheads.append(prose[spans[0][0]])
        others.append(prose[-1] - sum(prose[end] - prose[start] for start, end in spans))
        holds.append(sum(_holds_headline(pages.units[page], headline, span) for span in spans) == 1)
        details.append(_details(pages, page, headline + 1, spans[0][0]))
        later.append(_details(pages, page, spans[-1][1], len(pages.units[page].leaves)))
    counts = [len(own) for own in region.elements.values()]
    masses = [mass for own in region.masses.values() for mass in own]
    usual = region.mass / len(counts)
    return {
        "own_text": median(shares),
        "pages": len(counts) / len(pages),
        "count": log1p(median(counts)),
        "count_varies": len(set(counts)) > 1,
        "record_size": log1p(median(masses)),
        "largest_share": median(max(own) / max(1, sum(own)) for own in region.masses.values()),
        "size_spread": pstdev(map(log1p, masses)),
        "empty": fmean(mass == 0 for mass in masses),
        "ahead": log1p(median(aheads)),
        "ahead_to_list": log1p(median(aheads)) - log1p(usual),
        "elsewhere_to_list": log1p(max(0, median(others))) - log1p(usual),
        "holds_headline": fmean(holds),
        "under_heading": fmean(
            _is_under_heading(pages, page, own[0][0]) for page, own in region.spans.items()
        ),
        "price_ahead": fmean(_has_price_ahead(pages, page, own[0][0]) for page, own in region.spans.items()),
        "details_ahead": log1p(median(details)),
        "details_after": log1p(median(later)),
        "own_text_ahead": median(
            pages.information[page][spans[0][0]] / max(1, pages.information[page][-1])
            for page, spans in region.spans.items()
        ),
        "after_headline": log1p(
            median(abs(spans[0][0] - pages.headlines[page]) for page, spans in region.spans.items())
        ),
    }


def _holds_headline(unit: Unit, headline: int, span: Span) -> bool:
    holder = unit.leaves[headline].node.holder
    return span[0] <= headline < span[1] and "h1" in (own.tag for own in (holder, *holder.iterancestors()))


def _detail_counts(pages: PageSet) -> dict[int, list[int]]:
    """For some pages, the running count of the leaves that are captioned values, prices or dates."""
    return {}


def _details(pages: PageSet, page: int, start: int, end: int) -> int:
    """How many values with a caption, prices and dates are among these leaves."""
    counts = pages.remembered(_detail_counts)
    if page not in counts:
        captions, found = captions_of(pages).of(page), []
        for at, leaf in enumerate(pages.units[page].leaves):
            is_own = not (pages.is_template_text(leaf.text) or leaf.in_link)
            is_captioned = at - 1 in captions and captions[at - 1].is_marked
            found.append(is_own and (is_captioned or kind_of(leaf.text) in ("price", "date")))
        counts[page] = [0, *accumulate(found)]
    return counts[page][end] - counts[page][min(start, end)]


def _is_under_heading(pages: PageSet, page: int, start: int) -> bool:
    """Whether a lesser heading opens the list, as "Comments" and "You may also like" do."""
    leaves = pages.units[page].leaves[max(pages.headlines[page] + 1, start - SAMPLED_CELLS) : start]
    return any(leaf.node.holder.tag in HEADING_TAGS - {"h1"} for leaf in leaves)


def _has_price_ahead(pages: PageSet, page: int, start: int) -> bool:
    headline = pages.headlines[page]
    leaves = pages.units[page].leaves[headline : min(start, headline + _MAX_JUDGED_RECORDS)]
    return any(kind_of(leaf.text) == "price" and not pages.is_template_text(leaf.text) for leaf in leaves)


def _likeness(region: Region) -> dict[str, float]:
    core, likenesses, regular, doubled = region.core, [], [], []
    for page, _, span in region.judged:
        parts = region.parts(page, span)
        shared = len(parts & core)
        likenesses.append(sqrt(shared * shared / max(1, len(core) * len(parts))))
        regular.append(2 * shared > len(core))
        counts = Counter(region.pages.remembered(_Labels).of(page)[span[0] : span[1]])
        doubled.append(min((counts[part] for part in core), default=0) > 1)
    return {
        "core": log1p(len(core)),
        "likeness": fmean(likenesses),
        "least_likeness": min(likenesses),
        "regular": fmean(regular),
        "doubled": fmean(doubled),
    }


def _contents(region: Region) -> dict[str, float]:
    totals: Counter[str] = Counter()
    titles, lines, openers = set(), [], Counter[tuple[int, str]]()
    for page, element, (start, end) in region.judged:
        unit = region.pages.units[page]
        leaves = unit.leaves[start : min(end, start + SHORT_CHARS)]
        short = [leaf.text for leaf in leaves if len(leaf.text) <= SHORT_CHARS]
        links = [
            link.get("href", "")
            for row in region.rows[element]
            for link in islice(row.iter("a"), SAMPLED_CELLS)
        ]
        totals["dated"] += any(map(is_dateline, short)) or element.find(".//time") is not None
        totals["priced"] += any(map(PRICE.search, short))
        totals["pictured"] += element.find(".//img") is not None
        totals["has_link"] += bool(links)
        totals["profile_link"] += any(map(PROFILE_LINK.search, links))
        totals["has_heading"] += next(element.iter(*HEADING_TAGS), None) is not None
        totals["opens_with_caption"] += start in captions_of(region.pages).of(page)
        totals["has_template_text"] += any(region.pages.is_template_text(text) for text in short)
        # The first link with words of its own: an item's title, or a name that comes again in a thread.
        linked = (
            leaf.text for leaf in leaves if leaf.in_link and not region.pages.is_template_text(leaf.text)
        )
        openers.update((page, text) for text in islice(filter(may_be_caption, linked), 1))
        longest = max(leaves, key=lambda leaf: len(leaf.text) * leaf.in_link, default=None)
        if longest and longest.in_link and longest.text.count(" ") + (not longest.text.isascii()) > 1:
            titles.add(longest.text)
        lines.append(
            sum(
                leaf.gap == "\n" and len(leaf.text) > SHORT_CHARS // 2 and not leaf.in_link for leaf in leaves
            )
        )
        totals["linked"] += (
            sum(len(leaf.text) for leaf in leaves if leaf.in_link)
            > sum(len(leaf.text) for leaf in leaves) / 2
        )
    names = (
        "dated priced pictured has_link profile_link has_heading opens_with_caption has_template_text linked"
    )
    features = {name: totals[name] / len(region.judged) for name in names.split()}
    features["links_recur"] = sum(count for count in openers.values() if count > 1) / len(region.judged)
    features["titled"] = len(titles) / len(region.judged)
    features["lines_vary"] = fmean(count > median(lines) for count in lines)
    features["leaves"] = log1p(median(end - start for _, _, (start, end) in region.judged))
    return features


def _markup(region: Region) -> dict[str, float]:
    page, element, _ = region.judged[len(region.judged) // 2]
    around = [element, *islice(element.iterancestors(), 4)]
    near = frozenset().union(*(roles(own) for own in around if own.tag != "body"))
    names, spans = markup_names(element), region.pages.units[page].spans
    nested = [region.pages.units[at].spans[own][1] > span[1] for at, own, span in region.judged]
    features = {f"in_{role}": float(role in near) for role in Role}
    features |= {
        "rows": len(region.rows[element]) - 1,
        "rows_vary": len({len(region.rows[own]) for _, own, _ in region.judged}) > 1,
        "nested": fmean(nested),
        "tags": len({own.tag for _, own, _ in region.judged}),
        "parents": len({own.getparent() for own in region.elements[page]}) / len(region.elements[page]),
        "is_wrapped": spans.get(around[1]) == spans[element],
        "is_block": element.tag in BLOCK_TAGS,
        "is_prose": element.tag in ("p", "section", "blockquote", *HEADING_TAGS),
        "cells": min(len(element), SAMPLED_CELLS) if element.tag == "tr" else 0,
        "headed": element.tag == "tr" and bool(captions_of(region.pages).heading_rows(element)),
        "named": bool(names),
        "pager": any(exists(own, _PAGER) for own in around if own.tag != "body"),
        "inside_forum": any(_FORUM_PART.search(markup_names(own)) for own in element.iterancestors()),
        "named_review": any(_REVIEW_NAME.search(markup_names(own)) for own in around),
        "named_post": bool(_POST_NAME.search(names)) + bool(_POST_NAME.search(markup_names(around[1]))),
        "named_item": bool(_ITEM_NAME.search(names)) + bool(_ITEM_NAME.search(markup_names(around[1]))),
    }
    return features


def _page_features(pages: PageSet) -> dict[str, float]:
    units, totals = thinned(pages.units, SAMPLED_CELLS), defaultdict[str, float](float)
    for unit in units:
        types = [meta_content(unit.document, "og:type") or ""]
        for source in unit.json:
            types += {path.partition(".")[0] for path in source.paths} if source.xpath == SCRIPTS else ()
        totals["forum"] += bool(_FORUM.search(_self_description(unit)))
        totals["one_thing"] += any(map(_ONE_THING.search, types))
        totals["many_things"] += any(map(_MANY_THINGS.search, types))
        totals["product"] += any("product" in name.lower() for name in types)
        totals["headline_size"] += log1p(text_size(unit.text(Node(next(unit.root.iter("h1"), unit.root[0])))))
    return {name: totals[name] / len(units) for name in totals}


def _self_description(unit: Unit) -> str:
    """What a page calls itself, in its address, title, markup and breadcrumbs."""
    document = unit.document
    names = name_words(f"{markup_names(document.root)} {markup_names(document.body)}")
    types = (element.get("itemtype") for element in document.root.iter("html", "div", "main"))
    site = meta_content(document, "og:site_name", "application-name", "generator")
    trail = map(shown_text, select_elements(document.body, _BREADCRUMBS))
    return " ".join(filter(None, (document.url, unit.title, site, *names, *types, *trail)))


class _Prose:
    """`PageSet.information`, without links and headings."""

    def __init__(self, pages: PageSet) -> None:
        self._pages = pages
        self._totals: dict[int, list[float]] = {}

    def of(self, page: int) -> list[float]:
        if page not in self._totals:
            information, amounts = self._pages.information[page], []
            for at, leaf in enumerate(self._pages.units[page].leaves):
                is_prose = not leaf.in_link and leaf.node.element.tag not in HEADING_TAGS
                amounts.append(is_prose * (information[at + 1] - information[at]))
            self._totals[page] = [0.0, *accumulate(amounts)]
        return self._totals[page]
