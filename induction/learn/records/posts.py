"""Reading a list as a thread of posts, each with an author, a date and a text."""

from collections import Counter
from dataclasses import dataclass
from statistics import mean

from induction.learn.records.body import find_body, passage
from induction.learn.records.byline import Byline, find_byline
from induction.learn.records.columns import Column, align, walk
from induction.learn.records.dates import is_dateline
from induction.learn.records.kinds import Kinds
from induction.learn.records.opening import find_openings
from induction.learn.records.outline import Outline
from induction.learn.records.regions import Region
from induction.learn.records.rows import Record
from induction.page.blocks import HEADING_TAGS
from induction.page.tokens import text_size
from induction.wrapper.records import Records

# Most of a teaser's titles differ and lead elsewhere; a post's subject repeats, or leads to the post.
_DISTINCT_SHARE = 0.7
_TITLE_SIZE = 18
# Posts average far more than this, even in a thread of thanks; the cells of a table do not.
_MIN_POST_SIZE = 25
# People write in several lines now and then; a table's cells and a search's snippets hardly ever do.
_MULTILINE_SHARE = 0.15
_LINE_TAGS = ("br", "p", "div", "li", "blockquote", "pre")


@dataclass(frozen=True, slots=True, eq=False)
class Posts:
    """Posts of one layout."""

    each: str
    records: list[Record]
    body: Column
    byline: Byline

    def layout(self, *, always: bool = False, only: bool = False) -> Records:
        fields = self.byline.fields(len(self.records))
        return Records(self.each, fields, passage(self.body, self.byline.columns), always, only)


def as_posts(region: Region, tops: list[Column], is_forum: bool) -> Posts | None:
    """The region as posts, unless it has no byline or is a list of teasers."""
    body = find_body(tops, len(region.records))
    said = [
        sum(text_size(t.text) for t in body.outline.texts_of(node) if not t.in_link) for node in body.nodes
    ]
    if mean(said) < _MIN_POST_SIZE or body.tag == "tr":
        return None
    byline = find_byline(tops, body)
    signs = bool(byline.authors) + bool(byline.dates) + (is_forum or _is_multiline(body))
    if signs < 3 and not (signs == 2 and is_forum and _is_multiline(body)):
        return None
    if any(_is_title(column, len(region.records)) for column in _links(tops, body, byline)):
        return None
    return Posts(region.each, region.records, body, byline)


def opening_posts(replies: Posts, outline: Outline, kinds: Kinds) -> Posts | None:
    """The first posts of the threads, if they have a layout of their own."""
    found = find_openings(replies.records, replies.body.nodes, outline, kinds)
    if not found:
        return None
    records = [Record(node, {}, node.start, node.end) for node in found.nodes]
    tops = align(records, outline)
    taken = [record.node for record in replies.records]
    body = find_body(tops, len(records), taken)
    if any(node.holds(reply) for node in body.nodes for reply in taken):
        return None
    known = {name for reading in replies.byline.authors for name in reading.values.values()}
    byline = find_byline(tops, body, known, {column.words for column in replies.byline.columns})
    return Posts("//" + "/".join(found.route), records, body, byline)


def _is_multiline(body: Column) -> bool:
    counts = [sum(1 for _ in node.element.iterdescendants(*_LINE_TAGS)) for node in body.nodes]
    usual = min(counts)
    return mean(count > usual for count in counts) >= _MULTILINE_SHARE


def _links(tops: list[Column], body: Column, byline: Byline) -> list[Column]:
    """The template's links, less the author's and the date's."""

    def is_template(column: Column) -> bool:
        is_free = body in column.lineage[:-1] and not column.words and column.tag not in ("a", *HEADING_TAGS)
        return column not in byline.columns and not (is_free and not column.is_single)

    named = {outer for column in byline.columns for outer in column.lineage}
    return [column for column in walk(tops, is_template) if column.tag == "a" and column not in named]


def _is_title(link: Column, count: int) -> bool:
    texts = [text for text in link.values.values() if not is_dateline(text)]
    addresses = Counter(node.element.get("href", "").partition("#")[0] for node in link.nodes)
    is_distinct = min(len(set(texts)), len(addresses)) >= _DISTINCT_SHARE * count
    return is_distinct and mean(map(text_size, texts)) >= _TITLE_SIZE
