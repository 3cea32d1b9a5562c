"""A template's main list, with no labels: the likeliest repeated node, and its columns.

    <li><a href="/1">Kettle</a> <span class="price">£12</span> <button>Buy</button></li>

Each such item is a record with a `title`, a `price` and a `url`. A record is a small page, so its columns are
found, ranked, named and read just as a page's fields are. A thread's posts are in `lists/posts`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from math import log1p

from msgspec.structs import replace

from induction.learn.article import BYLINE, is_other_thing
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS, Column, match_key
from induction.learn.columns.lexicon import CORE_CONCEPTS
from induction.learn.columns.profile import shape, take_profile
from induction.learn.columns.types import LINE_CHARS, SHORT_CHARS
from induction.learn.columns.units import MAX_RECORDS, PageSet
from induction.learn.lists.features import ranked_regions
from induction.learn.lists.flat_posts import flat_posts
from induction.learn.lists.members import list_fields
from induction.learn.lists.posts import thread_layouts
from induction.learn.lists.regions import Region, enclosing
from induction.learn.rank.model import Features, model
from induction.learn.rules.containers import container_rule
from induction.learn.shares import A_LITTLE, HARDLY_ANY, MOST, NEARLY_ALL, SOME
from induction.page.blocks import shown_text
from induction.page.model import Element
from induction.wrapper.fields import Field, field_texts
from induction.wrapper.grid import as_grid, is_across
from induction.wrapper.profile import is_figure
from induction.wrapper.records import TEXT_KEY, Records, read_passage
from induction.wrapper.scope import Scope

MAX_TRIED_LISTS = 3


def discover_records(pages: PageSet) -> tuple[Records, ...]:
    """The layouts of the main list; none if the pages' lists are only menus, teasers or comments."""
    return pages.remembered(_main_list)


def _main_list(pages: PageSet) -> tuple[Records, ...]:
    layouts = flat_posts(pages) or _likeliest_layouts(pages)
    always = all(any(unit.scope.has(layout.each) for layout in layouts) for unit in pages.units)
    always = always and not _is_beside_a_text(layouts, pages)
    return tuple(_with_expectations(replace(layout, always=always), pages) for layout in layouts)


def _is_beside_a_text(layouts: Sequence[Records], pages: PageSet) -> bool:
    """Whether most pages say far more outside the list. A story is whole without the links beside it."""
    count = 0
    for unit, information in zip(pages.units, pages.information, strict=True):
        records = [own for layout in layouts for own in unit.scope.elements(layout.each) if own in unit.spans]
        spans = [unit.spans[record] for record in records] or [(0, 0)]
        inside = information[max(end for _, end in spans)] - information[min(start for start, _ in spans)]
        count += inside < SOME * information[-1] and information[-1] - inside > LINE_CHARS
    return count > MOST * len(pages)


def _likeliest_layouts(pages: PageSet) -> tuple[Records, ...]:
    """Of the few likeliest lists, the first that rules can read. Of threads, the first with a full byline."""
    threads: list[tuple[Records, ...]] = []
    first_thread = None
    for region, features in ranked_regions(pages)[:MAX_TRIED_LISTS]:
        [main_chance], [thread_chance] = (model(name).chances([features]) for name in ("main", "thread"))
        if main_chance < needed_chance(features):
            continue
        if _is_plain_table(features):
            thread_chance = 0.0
        # A fuller byline is sought in the same posts, and never in a few of them or a box of other threads.
        if first_thread and not (region.overlaps(first_thread) and _is_as_heavy(region, first_thread)):
            continue
        if thread_chance > MOST:
            # The byline may stand outside the box that holds the text.
            for box in islice(chain([region], enclosing(region)), MAX_TRIED_LISTS):
                threads.append(_layouts(box, thread_chance, features))
                if threads[-1]:
                    first_thread = first_thread or region
                if _byline_size(threads[-1]) == len(BYLINE):
                    return threads[-1]
            continue
        # Posts have dates, so without those a doubtful list is no thread.
        thread_chance *= features["dated"] > NEARLY_ALL
        if not any(threads) and (layouts := _layouts(region, thread_chance, features)):
            return layouts
    return max(filter(None, threads), key=_byline_size, default=())


def _is_plain_table(features: Features) -> bool:
    """Dated rows under headings are a docket or a timetable, unless they have members.

    A board's index has those too, but more columns than an author, a date and a text.
    """
    has_members = features["profile_link"] or features["forum"] or features["inside_forum"]
    return bool(features["headed"]) and (not has_members or features["cells"] > len(BYLINE) + 1)


def _is_as_heavy(region: Region, other: Region) -> bool:
    return region.mass > (1 - A_LITTLE) * other.mass


def _byline_size(layouts: Sequence[Records]) -> float:
    """How many of an author and a date the replies have.

    One that many lack counts for less: where every other row has a date, two rows make a post.
    """
    fields = [field for layout in layouts[:1] if layout.text for field in layout.fields]
    fills = [field.profile.fill for field in fields if field.name in BYLINE and field.profile]
    return sum(1 if fill > NEARLY_ALL else fill for fill in fills)


def needed_chance(features: Features) -> float:
    """A list that is only somewhat likely is worth more than none, unless it may be something else.

    Bare pairs, boxes with no part in common, or a list that few pages have, may be one thing's details.
    Prose may be an article, or the comments on it.
    """
    if features["count"] <= log1p(1) and features["pages"] == 1 and not features["forum"]:
        return 1.0  # What each page has once is a part of the page.
    is_bare = features["leaves"] <= log1p(2) and min(features["has_link"], features["is_block"]) < MOST
    is_unlike = not features["core"] and features["count"] <= log1p(SAMPLED_CELLS)
    is_rare = features["count"] < log1p(2) or features["pages"] < MOST
    is_short_thread = (
        features["dated"] > NEARLY_ALL and features["own_text"] > MOST and features["pages"] == 1
    )
    if is_bare or is_unlike or (is_rare and not (features["forum"] or is_short_thread)):
        return NEARLY_ALL
    # An issue's page is its comments, whatever details stand ahead of them.
    if is_short_thread and features["own_text"] > 1 - A_LITTLE and not features["one_thing"]:
        return HARDLY_ANY
    follows_text = features["ahead"] > log1p(SHORT_CHARS)
    may_be_comments = follows_text and features["in_comments_off_forum"] and features["members"] < MOST
    if may_be_comments or (features["is_prose"] and not is_short_thread):
        return MOST
    # Where many records hold most of the page's own text, and none is ahead, it is about nothing else.
    is_most = features["own_text"] > (MOST if features["titled"] > NEARLY_ALL else NEARLY_ALL)
    is_all = is_most and features["count"] > log1p(SAMPLED_CELLS) and not follows_text
    return HARDLY_ANY if is_all else A_LITTLE


def records_of(layout: Records, pages: PageSet) -> PageSet:
    """The layout's records as units."""
    found = [unit.scope.shown(layout.each) for unit in pages.units]
    return pages.records([as_grid(own) for own in found] if layout.grid else found)


def _layouts(region: Region, thread_chance: float, features: Features) -> tuple[Records, ...]:
    """Where it may be either a thread or a list, the records have the columns of both."""
    pages = region.pages
    is_rows = all(len(rows) == 1 and rows[0].tag == "tr" for rows in region.rows.values())
    is_table = is_rows and thread_chance < SOME
    wanted = _table_rows(region) if is_table else region.elements
    choice = container_rule(pages, wanted, many=True)
    if choice is None:
        return ()
    layout = Records(choice.rule.xpath, grid=is_table)
    records = records_of(layout, pages)
    posts = thread_layouts(layout, records) if thread_chance > A_LITTLE else ()
    # Dated texts with no author, each under a heading that leads to it, are a blog's index.
    has_author = bool(posts) and any(field.name == "author" for field in posts[0].fields)
    is_titled = features["titled"] > MOST and features["has_heading"] > NEARLY_ALL and not features["forum"]
    if is_titled and not has_author:
        posts = ()
    if is_other_thing(pages):
        posts = posts[:1]  # What stands ahead of a book's reviews is the book.
    # Reviews look like posts, but each has a heading of its own, and often a rating or a place too.
    may_be_reviews = is_titled or (features["own_headings"] > MOST and not features["forum"])
    if posts and thread_chance > 1 - A_LITTLE and not may_be_reviews:
        return posts
    fields = list_fields(records)
    if posts and (thread_chance > MOST or _byline_size(posts) == len(BYLINE)):
        replies, *opening = posts
        both = replace(replies, fields=(*_other_fields(fields, replies, records), *replies.fields))
        return (both, *opening) if thread_chance > MOST else (both,)
    return (replace(layout, fields=fields),) if fields else ()


def _other_fields(fields: Sequence[Field], posts: Records, records: PageSet) -> Iterator[Field]:
    """Those that the posts do not have already, by name or by their values."""
    names = {TEXT_KEY, *(field.name for field in posts.fields)}
    taken = [Column.read(field, records) for field in posts.fields]
    texts = [match_key((posts.text and read_passage(posts.text, unit.root)) or "") for unit in records.units]
    for field in fields:
        column = Column.read(field, records)
        is_in_text = all(key in texts[index].replace(",", "") for index, key in column.keys.items())
        if field.name not in names and not is_in_text and not any(map(column.repeats, taken)):
            yield field


def _table_rows(region: Region) -> dict[int, list[Element]]:
    """Under headings, every row is a record, however few of its cells it fills."""
    captions, found = captions_of(region.pages), {}
    for page, rows in region.elements.items():
        spans = region.pages.units[page].spans
        if headings := captions.heading_rows(rows[0]):
            groups = dict.fromkeys(next(row.iterancestors()) for row in rows)
            rows = [row for group in groups for row in group.iterfind("tr[td]")]
            rows = [row for row in rows if row in spans and row not in headings and not _is_pager(row)]
        if rows:
            found[page] = rows
    return found


def _is_pager(row: Element) -> bool:
    return is_across(row) and row.find(".//table") is not None


def _with_expectations(layout: Records, pages: PageSet) -> Records:
    """The layout with what may be expected of every record, so far as no sampled one disproves it."""
    rows, only = [], True
    ambiguous: set[str] = set()
    for element in _checked_records(layout, pages):
        scope, row = Scope(element), []
        for field in layout.fields:
            try:
                row.append(field_texts(field, scope))
            except ValueError:
                row.append([])
                ambiguous.add(field.name)
        if any(row) or (layout.text and read_passage(layout.text, element)):
            rows.append(row)
        elif only and shown_text(element):
            only = False
    # Names and titles may be anything, so only a value that is found by its position must prove itself.
    counted = [at for at, field in enumerate(layout.fields) if _is_counted(field) and not layout.text]
    usual = {at: _usual_look([row[at][0] for row in rows if row[at]]) for at in range(len(layout.fields))}
    phrases = _set_phrases(rows, usual)
    rows = [row for row in rows if not _is_shifted(row, counted, usual, phrases)]
    fields = []
    for at, field in enumerate(layout.fields):
        profile = take_profile([row[at] for row in rows], positional=True, free=at not in counted)
        # What the sample itself leaves in doubt is no news on another page.
        is_lesser = field.name in ambiguous or field.name[-1].isdigit()
        is_minor = is_lesser and field.name not in CORE_CONCEPTS
        fields.append(replace(field, profile=profile, minor=is_minor))
    return replace(layout, fields=tuple(fields), only=only)


def _checked_records(layout: Records, pages: PageSet) -> Iterator[Element]:
    """Of long lists both ends, where the odd ones are: a heading, an advert, a pager."""
    reach = 4 * MAX_RECORDS // len(pages) // 2 + 1
    for unit in pages.units:
        found = unit.scope.shown(layout.each)
        found = as_grid(found) if layout.grid else found
        yield from found if len(found) <= 2 * reach else (*found[:reach], *found[-reach:])


def _is_counted(field: Field) -> bool:
    return any(re.search(r"\[(?:\d+|last\(\)[^\]]*)\]$", rule.xpath) for rule in field.rules)


def _look(text: str) -> str:
    return shape(text) if is_figure(text) else "words"


def _usual_look(texts: list[str]) -> str:
    for look, count in Counter(map(_look, texts)).most_common(1):
        if count > MOST * len(texts):
            return look
    return ""


def _set_phrases(rows: list[list[list[str]]], usual: dict[int, str]) -> set[str]:
    """The texts that recur in a column and are at home in none, as "DNF" does among ranks."""
    counts = Counter((text, at) for row in rows for at, texts in enumerate(row) for text in texts)
    at_home = {text for text, at in counts if _look(text) == usual[at]}
    return {text for (text, _), count in counts.items() if count > 2 and text not in at_home}


def _is_shifted(row: list[list[str]], counted: list[int], usual: dict[int, str], phrases: set[str]) -> bool:
    """A record that lacks one value and has another besides has the usual number, in the wrong places.

    It shows by a word where figures belong, or the reverse, like another column's values. Left out of the
    profiles, such values are refused.
    """
    for at in counted:
        for look in (_look(text) for text in row[at] if text not in phrases):
            is_unusual = usual[at] and (look == "words") != (usual[at] == "words")
            if is_unusual and look in usual.values():
                return True
    return False
