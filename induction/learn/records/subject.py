"""Whether a list is what its pages are about, or only sits beside an article or a product.

Menus have no text of their own. Teasers, reviews and readers' comments do, but so does the page around them.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice
from statistics import mean, median
from typing import NamedTuple

from induction.learn.records.outline import Node, Outline
from induction.learn.records.regions import Region
from induction.learn.records.rows import Record
from induction.page.blocks import shown_text
from induction.page.hints import Role, name_words, roles
from induction.page.metadata import meta_content, window_title
from induction.page.model import Document
from induction.page.tags import HEADING_TAGS
from induction.wrapper.xpath import select_elements

_FORUM = re.compile(
    r"forum|\bforo\b|fórum|форум|论坛|論壇|掲示板|게시판|\bbbs\b|message ?board"
    r"|viewtopic|showthread|discourse"
    r"|/(?:threads?|topics?|discussions?|questions)/|//(?:community|discuss|boards?)\.|qa ?page",
    re.IGNORECASE,
)
_BREADCRUMBS = '(descendant::*[@class[contains(., "readcrumb")]])[1]'
_FORUM_PART = re.compile(r"forum|\btopic\b|\banswers?\b")
# The columns of a page's layout have few parts in common; records have most.
_MIN_LIKENESS = 0.6
# What posters write adds parts of its own to each post.
_MIN_POST_LIKENESS = 0.45
# Two like things on a page are as often two halves of an article.
_MIN_RECORDS = 3
# A list's own pages say little ahead of it: a count, a search's terms, a line of introduction.
_INTRODUCTION_SIZE = 150
# On a long list, a longer introduction or a note beneath is still small beside it.
_AHEAD_SHARE = 0.15
_ELSEWHERE_SHARE = 0.45
# Ahead of posts there must be less, for a short article may have many comments.
_NOTICE_SHARE = 0.03
# Side bars and filters change from page to page too, but hold less than twice the list's text.
_LIST_SHARE = 0.35
# Results come ten or more to a page, among adverts and filters; a box of teasers is shorter.
_LONG_LIST = 8
_LONG_LIST_LEEWAY = 2
# A record, its list and the wrappers of the list's box. Names further out describe the whole page.
_BOX_LEVELS = 5
# A record longer than this is a section of an article.
_MAX_RECORD_SIZE = 1500
# A row of this many cells is data, however long.
_WIDE_ROW = 6


class _Sizes(NamedTuple):
    """How much a page says that the template does not."""

    records: float
    page: float
    ahead: float
    """Ahead of the records, apart from links and headings."""
    elsewhere: float
    """The same, anywhere outside the records."""


def is_layout(region: Region, outline: Outline) -> bool:
    """Whether the records are only the two or three panels that every page is divided into."""
    counts = set(map(len, _by_page(region.records).values()))
    is_fixed = len(counts) == 1 and counts.pop() <= _MIN_RECORDS
    return is_fixed and (region.likeness < _MIN_LIKENESS or _holds_headline(region.records, outline))


def is_main_list(region: Region, outline: Outline) -> bool:
    records = region.records
    count = median(map(len, _by_page(records).values()))
    if region.likeness < _MIN_LIKENESS or count < _MIN_RECORDS or _holds_headline(records, outline):
        return False
    sizes = _usual_sizes(records, outline)
    is_wide_table = all(r.node.tag == "tr" and len(r.node.element) >= _WIDE_ROW for r in records)
    leeway = (
        _LONG_LIST_LEEWAY if count >= _LONG_LIST and not _is_marked(region, Role.CHROME, Role.PROMO) else 1
    )
    return (
        (is_wide_table or median(outline.mass(r.start, r.end) for r in records) <= _MAX_RECORD_SIZE)
        and sizes.records * leeway >= _LIST_SHARE * sizes.page
        and sizes.ahead <= _INTRODUCTION_SIZE + _AHEAD_SHARE * sizes.records * leeway
        and sizes.elsewhere <= _INTRODUCTION_SIZE + _ELSEWHERE_SHARE * sizes.records * leeway
    )


def is_thread(region: Region, outline: Outline, *, after_opening: bool = False) -> bool:
    """Whether posts are what their pages are about: nothing stands ahead of them, or just one more post."""
    sizes = _usual_sizes(region.records, outline)
    notices = 0 if _is_marked(region, Role.COMMENTS) else _NOTICE_SHARE * sizes.records
    return (
        region.likeness >= _MIN_POST_LIKENESS
        and sizes.ahead <= (_MAX_RECORD_SIZE if after_opening else _INTRODUCTION_SIZE + notices)
        and sizes.records + sizes.ahead >= _LIST_SHARE * sizes.page
    )


def _is_marked(region: Region, *marks: Role) -> bool:
    """Whether the markup gives the records, or the box around them, one of these roles."""
    first = region.records[0].node
    near = islice(chain([first], first.ancestors()), _BOX_LEVELS)
    return any(not roles(node.element).isdisjoint(marks) for node in near)


def is_inside_forum(region: Region) -> bool:
    """Whether the markup around the records calls them a forum's, and not comments."""
    if _is_marked(region, Role.COMMENTS):
        return False
    first = region.records[0].node
    return any(_FORUM_PART.search(node.words) for node in (first, *first.ancestors()))


def is_forum(documents: Sequence[Document]) -> bool:
    """Whether most pages call themselves a forum's, in their address, title or breadcrumbs."""
    return mean(bool(_FORUM.search(_self_description(document))) for document in documents) > 0.5


def _self_description(document: Document) -> str:
    outer = (document.root, document.body)
    names = name_words(" ".join(element.get(key, "") for element in outer for key in ("id", "class")))
    types = (
        kind for element in document.root.iter("html", "div", "main") if (kind := element.get("itemtype"))
    )
    site = meta_content(document, "og:site_name", "application-name", "generator")
    trail = map(shown_text, select_elements(document.body, _BREADCRUMBS))
    return " ".join(filter(None, (document.url, window_title(document), site, *names, *types, *trail)))


def _by_page(records: Sequence[Record]) -> dict[int, list[Record]]:
    pages = defaultdict(list)
    for record in records:
        pages[record.node.page].append(record)
    return pages


def _usual_sizes(records: Sequence[Record], outline: Outline) -> _Sizes:
    pages = _by_page(records)
    sizes = [_page_sizes(body, pages.get(body.page, []), outline) for body in outline.bodies]
    return _Sizes(*map(median, zip(*sizes, strict=True)))


def _page_sizes(body: Node, records: list[Record], outline: Outline) -> _Sizes:
    starts = [body.start, *(record.end for record in records)]
    ends = [*(record.start for record in records), body.end]
    gaps = [
        sum(outline.weights[text.start] for text in outline.texts[start:end] if _is_prose(text))
        for start, end in zip(starts, ends, strict=True)
    ]
    inside = sum(outline.mass(record.start, record.end) for record in records)
    return _Sizes(inside, outline.mass(body.start, body.end), gaps[0], sum(gaps))


def _is_prose(text: Node) -> bool:
    return not text.in_link and text.element.tag not in HEADING_TAGS


def _holds_headline(records: Sequence[Record], outline: Outline) -> bool:
    """Whether a page's only top heading is in one of the records, which makes them parts of its layout."""
    headings = [outline.nodes.get(h) for h in outline.documents[records[0].node.page].body.iter("h1")]
    if len(headings) != 1 or not (heading := headings[0]):
        return False
    return any(record.start <= heading.start < record.end for record in records)
