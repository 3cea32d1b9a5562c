"""Reading a list as a thread of posts, each with an author, a date and a text."""

from dataclasses import dataclass
from itertools import islice
from statistics import mean

from induction.learn.dates import is_dateline
from induction.learn.records.authors import profile_folder
from induction.learn.records.body import find_body, passage
from induction.learn.records.byline import Byline, find_byline
from induction.learn.records.columns import Column, align, walk
from induction.learn.records.kinds import Kinds
from induction.learn.records.opening import find_openings
from induction.learn.records.outline import Outline
from induction.learn.records.regions import Region
from induction.learn.records.rows import Record
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import text_size
from induction.wrapper.records import Records

# Most of a teaser's titles differ and lead elsewhere; a post's subject repeats, or leads to the post.
_DISTINCT_SHARE = 0.7
_TITLE_SIZE = 18
# Names are longer than this only now and then, so such an author is a headline.
_NAME_SIZE = 28
# Posts average far more than this, even in a thread of thanks; the cells of a table do not.
_MIN_POST_SIZE = 25
# More than an index of threads says about each.
_SURE_POST_SIZE = 150
# People write in several lines now and then; a table's cells and a search's snippets hardly ever do.
_MULTILINE_SHARE = 0.15
# Lines beyond these say nothing more about that.
_MAX_LINES = 50
_LINE_TAGS = ("br", "p", "div", "li", "blockquote", "pre")


@dataclass(frozen=True, slots=True, eq=False)
class Posts:
    """Posts of one layout."""

    each: str
    records: list[Record]
    body: Column
    byline: Byline
    nested: str = ""
    """XPath of the replies inside a post's text, where a thread nests them there."""

    @property
    def layout(self) -> Records:
        return Records(self.each, self.byline.fields, passage(self.body, self.byline.columns, self.nested))

    def is_like(self, other: "Posts") -> bool:
        """Whether the two layouts name their text or author alike, or link to the same kind of profile."""
        return not self._signs().isdisjoint(other._signs())

    def _signs(self) -> set[str]:
        authors = self.byline.authors
        names = {self.body.words, *(reading.column.words for reading in authors)}
        return names.union(map(profile_folder, authors)) - {""}


def as_posts(region: Region, tops: list[Column], is_forum: bool) -> Posts | None:
    """The region as posts, unless it has no byline or is a list of teasers."""
    body = find_body(tops, len(region.records))
    if body is None:
        return None
    if body.tag == "tr" or _usual_size(body, region.records) < _MIN_POST_SIZE:
        return None
    byline = find_byline(tops, body)
    if byline.authors and byline.dates:
        if not (is_forum or _is_multiline(body)):
            return None
    elif not (is_forum and _is_multiline(body) and byline.is_marked):
        return None
    # Some boards give each post a subject and a page of its own; an index has no such texts.
    is_sure = is_forum and _is_multiline(body) and _usual_size(body, region.records) >= _SURE_POST_SIZE
    if not is_sure and any(_is_title(link, body) for link in _links(tops, body, byline)):
        return None
    has_replies = any(
        record.end < body.cells[n][0].end for n, record in enumerate(region.records) if n in body.cells
    )
    return Posts(
        region.each, region.records, body, byline, f".//*[{region.start_test}]" if has_replies else ""
    )


def opening_posts(replies: Posts, outline: Outline, kinds: Kinds) -> Posts | None:
    """The first posts of the threads, if they have a layout of their own."""
    found = find_openings(replies.records, replies.body.nodes, outline, kinds)
    if not found:
        return None
    records = [Record(node, {}, node.start, node.end) for node in found.nodes]
    tops = align(records, outline, others=replies.records)
    body = find_body(tops, len(records))
    firsts = {
        record.node.page: (number, record) for number, record in reversed([*enumerate(replies.records)])
    }
    if body is None or any(
        node.page in firsts and node.end > firsts[node.page][1].start for node in body.nodes
    ):
        return None
    known = {name for reading in replies.byline.authors for name in reading.values.values()}
    byline = find_byline(tops, body, known, {column.words for column in replies.byline.columns})
    opening = Posts("//" + "/".join(found.route), records, body, byline)
    # A thread's heading repeats the byline of its first post.
    echoes = sum(
        byline.of(number) == replies.byline.of(firsts[record.node.page][0])
        for number, record in enumerate(records)
        if record.node.page in firsts
    )
    is_heading = echoes > len(records) / 2 and body.words != replies.body.words
    return opening if byline.authors and not is_heading else None


def _usual_size(body: Column, records: list[Record]) -> float:
    """How much a post says outside links, and outside the replies nested in it."""
    spans = ((node.start, min(node.end, records[number].end)) for number, (node,) in body.cells.items())
    texts = (text for start, end in spans for text in body.outline.texts[start:end])
    return sum(text_size(text.text) for text in texts if not text.in_link) / len(body.cells)


def _is_multiline(body: Column) -> bool:
    counts = [len(list(islice(node.element.iterdescendants(*_LINE_TAGS), _MAX_LINES))) for node in body.nodes]
    usual = min(counts)
    return mean(count > usual for count in counts) >= _MULTILINE_SHARE


def _links(tops: list[Column], body: Column, byline: Byline) -> list[Column]:
    """The template's links, less the author's and the date's."""

    def is_template(column: Column) -> bool:
        is_free = body in column.lineage[:-1] and not column.words and column.tag not in ("a", *HEADING_TAGS)
        return column not in byline.columns and not (is_free and not column.is_single)

    named = {outer for column in byline.columns for outer in column.lineage if _is_brief(outer)}
    return [column for column in walk(tops, is_template) if column.tag == "a" and column not in named]


def _is_brief(column: Column) -> bool:
    return mean(map(text_size, column.values.values() or [""])) < _NAME_SIZE


def _is_title(link: Column, body: Column) -> bool:
    """Whether the column is a teaser's headline: ahead of its text, and different in each record."""
    leading = [
        n for n, nodes in link.cells.items() if n in body.cells and nodes[0].start <= body.cells[n][0].start
    ]
    texts = {text for number in leading if (text := link.values.get(number)) and not is_dateline(text)}
    addresses = {href for node in link.nodes if "#" not in (href := node.element.get("href", ""))}
    is_distinct = min(len(texts), len(addresses)) >= _DISTINCT_SHARE * len(body.cells)
    return is_distinct and mean(map(text_size, texts)) >= _TITLE_SIZE
