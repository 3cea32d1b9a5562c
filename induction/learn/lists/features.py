"""What tells a main list from menus, teasers and comments, and a thread from other lists.

Twenty like cards with a price and a link, which hold most of what their page says and have little ahead of
them, have `own_text`, `likeness` and `priced` near 1 and `ahead` near 0.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, islice
from math import log1p, sqrt
from statistics import fmean, median, pstdev

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS
from induction.learn.columns.nodes import Node, Span
from induction.learn.columns.profile import markup_names
from induction.learn.columns.types import SHORT_CHARS, is_dateline, kind_of, may_be_caption
from induction.learn.columns.units import PageSet, Unit, thinned
from induction.learn.lists.regions import MAX_JUDGED_RECORDS, Region, has_byline, regions
from induction.learn.rank.model import model
from induction.learn.shares import A_LITTLE, MOST, NEARLY_ALL, SOME
from induction.page.blocks import shown_text
from induction.page.hints import Role, name_words, roles
from induction.page.linked_data import SCRIPTS
from induction.page.metadata import meta_content
from induction.page.model import Element
from induction.page.paths import classes_of
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import text_size
from induction.page.xpath import exists, select_elements
from induction.wrapper.values.prices import PRICE

_FORUM = re.compile(
    r"forum|\bforo\b|fórum|форум|论坛|論壇|掲示板|게시판|\bbbs\b|message ?board|viewtopic|showthread"
    r"|discourse|\b(?:discussion|thread)\b"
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


def ranked_regions(pages: PageSet) -> list[tuple[Region, dict[str, float]]]:
    """Each candidate with its features, the likeliest to be the main list first, if the pages have one."""
    found = regions(pages)
    features = region_features(found)
    chances = dict(zip(found, model("list").chances(features), strict=True))
    threads = [region for region, row in zip(found, features, strict=True) if _is_signed(row)]
    for region in threads:
        if any(
            _is_box_of(region, posts) and chances[posts] > A_LITTLE * chances[region] for posts in threads
        ):
            chances[region] = 0.0
    ranking = sorted(zip(found, features, strict=True), key=lambda pair: -chances[pair[0]])
    # Records that share an optional part look more alike than the whole list does. Take the whole list.
    for at, (region, row) in enumerate(ranking[1:], 1):
        first, first_row = ranking[0]
        names = _class_names(region)
        is_regular = len(names) == 1 and None not in names and row["regular"] >= first_row["regular"]
        is_likely = chances[region] > (A_LITTLE if is_regular else SOME) * max(chances.values())
        # A few that differ only inside, as those on sale do, belong to a list that is likely with them.
        is_alike = row["regular"] >= first_row["regular"] or names == _class_names(first)
        is_wanted = _adds_posts(region, first) if first in threads else None
        if (is_likely and is_alike if is_wanted is None else is_wanted) and _includes(region, first):
            ranking.insert(0, ranking.pop(at))
    return ranking


def _is_signed(row: dict[str, float]) -> bool:
    return min(row["dated"], row["profile_link"]) > NEARLY_ALL


def _is_box_of(halves: Region, posts: Region) -> bool:
    """Whether it is a pair on each page, an opening post and the box that holds all the replies."""
    if any(len(own) != 2 for own in halves.elements.values()) or max(map(len, posts.elements.values())) < 2:
        return False
    for page, own in posts.elements.items():
        if page not in halves.elements:
            return False
        if any(halves.elements[page][-1] not in element.iterancestors() for element in own):
            return False
    return True


def _adds_posts(wider: Region, posts: Region) -> bool | None:
    """True if it adds posts like a guest's, False if adverts, which say the same on every page; else None."""
    known, added = {element for own in posts.elements.values() for element in own}, []
    names = {name for element in known for name in classes_of(element)[:1]}
    for page, spans in wider.spans.items():
        for element, span, mass in zip(wider.elements[page], spans, wider.masses[page], strict=True):
            if element not in known:
                is_like = not names.isdisjoint(classes_of(element)[:1]) and has_byline(wider, page, span)
                added.append((is_like, mass))
    if added and not any(mass for _, mass in added):
        return False
    return True if added and all(is_like and mass for is_like, mass in added) else None


def _class_names(region: Region) -> set[str | None]:
    return {element.get("class") for own in region.elements.values() for element in own}


def _includes(wider: Region, region: Region) -> bool:
    """Whether `wider` has all of its elements, and others beside them, named like them or on other pages."""
    names = _class_names(region)
    for page, own in region.elements.items():
        others = set(wider.elements.get(page, ()))
        parents = {element.getparent() for element in own} | set(own[0].iterancestors())
        strangers = {other.get("class") or "" for other in others if other.getparent() not in parents}
        if not others.issuperset(own) or strangers - names:
            return False
    return True


def region_features(found: Sequence[Region]) -> list[dict[str, float]]:
    rows = [
        _amounts(region) | _place(region) | _likeness(region) | _contents(region) | _markup(region)
        for region in found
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
    # Of the lists that hold much, the main one is the first after the headline.
    strong = [row for row in rows if row["strength_to_best"] > SOME and row["before_headline"] < MOST]
    nearest = min((row["after_headline"] for row in strong), default=0)
    for row in rows:
        row["behind_nearest"] = max(0, row["after_headline"] - nearest)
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
    }


def _place(region: Region) -> dict[str, float]:
    """Where it stands to the headline. A side box stands before that, or outside the box that holds it."""
    distances, before, apart = [], [], []
    for page, spans in region.spans.items():
        unit, headline = region.pages.units[page], region.pages.headlines[page]
        distances.append(abs(spans[0][0] - headline))
        before.append(spans[-1][1] <= headline)
        boxes = (unit.spans[box] for box in region.elements[page][0].iterancestors())
        start, end = next(box for box in boxes if box[0] <= headline < box[1])
        apart.append(end - start == len(unit.leaves))
    return {
        "after_headline": log1p(median(distances)),
        "before_headline": fmean(before),
        "apart_from_headline": fmean(apart),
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
    leaves = pages.units[page].leaves[headline : min(start, headline + MAX_JUDGED_RECORDS)]
    return any(kind_of(leaf.text) == "price" and not pages.is_template_text(leaf.text) for leaf in leaves)


def _likeness(region: Region) -> dict[str, float]:
    core, likenesses, regular, doubled = region.core, [], [], []
    for page, _, span in region.judged:
        parts = region.parts(page, span)
        shared = len(parts & core)
        likenesses.append(sqrt(shared * shared / max(1, len(core) * len(parts))))
        regular.append(2 * shared > len(core))
        counts = Counter(region.labels(page, span))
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
    titles, headings, lines, openers = set(), set[str](), [], Counter[tuple[int, str]]()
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
        # A currency sign often has an element of its own.
        totals["priced"] += bool(PRICE.search(" ".join(short)))
        totals["pictured"] += element.find(".//img") is not None
        totals["has_link"] += bool(links)
        totals["profile_link"] += any(map(PROFILE_LINK.search, links))
        totals["has_heading"] += next(element.iter(*HEADING_TAGS), None) is not None
        headings.update(islice((leaf.text for leaf in leaves if leaf.node.holder.tag in HEADING_TAGS), 1))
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
    features["own_headings"] = len(headings) / len(region.judged)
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
        "inside_forum": any(_FORUM_PART.search(markup_names(own)) for own in _thread_boxes(region, page)),
        "named_review": any(_REVIEW_NAME.search(markup_names(own)) for own in around),
        "named_post": bool(_POST_NAME.search(names)) + bool(_POST_NAME.search(markup_names(around[1]))),
        "named_item": bool(_ITEM_NAME.search(names)) + bool(_ITEM_NAME.search(markup_names(around[1]))),
    }
    return features


def _thread_boxes(region: Region, page: int) -> list[Element]:
    """The elements around the list, and around the longest text between the headline and the list."""
    leaves = region.pages.units[page].leaves[region.pages.headlines[page] : region.spans[page][0][0]]
    boxes = list(region.elements[page][0].iterancestors())
    if opening := max(leaves, key=lambda leaf: len(leaf.text), default=None):
        boxes += opening.node.holder.iterancestors()
    return boxes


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
