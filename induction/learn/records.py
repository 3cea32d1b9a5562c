"""A template's main list, with no labels: the likeliest repeated node, and its columns.

    <li><a href="/1">Kettle</a> <span class="price">£12</span> <button>Buy</button></li>

Each such item is a record with a `title`, a `price` and a `url`. A record is a small page, so its columns are
found, ranked, named and read just as a page's fields are. A thread's posts are in `posts`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log1p
from statistics import fmean

from msgspec.structs import replace

from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Column, texts_of
from induction.learn.columns.naming import free_name, names_for, slug, unique
from induction.learn.columns.profile import shape, take_profile
from induction.learn.columns.types import SHORT_CHARS, look_of
from induction.learn.columns.units import PageSet
from induction.learn.posts import flat_posts, thread_layouts
from induction.learn.rank.model import Features, model
from induction.learn.rank.selection import FAIR_WORTH, Ranked, Selection, clean_columns, ranked
from induction.learn.repeats import Region, ranked_regions
from induction.learn.rules.containers import container_rule
from induction.learn.shares import A_LITTLE, MOST, NEARLY_ALL, SOME
from induction.page.blocks import shown_text
from induction.page.model import Element
from induction.wrapper.fields import Field
from induction.wrapper.grid import as_grid
from induction.wrapper.profile import is_figure
from induction.wrapper.records import TEXT_KEY, Records, read_passage

MAX_COLUMNS = 30
"""Of the columns that have no heading, only this many are kept."""
MAX_TRIED_LISTS = 3
# The links and pictures of a card are its own page's, its maker's, and then buttons.
_MAX_LINKS = 3
# A rarer column is an accident of a few records.
_MIN_FILL = 0.08
_SHARING = re.compile(r"(?:share|tweet)[^?]*\?.*=https?(?::|%3A)", re.IGNORECASE)


def discover_records(pages: PageSet) -> tuple[Records, ...]:
    """The layouts of the main list; none if the pages' lists are only menus, teasers or comments."""
    return pages.remembered(_main_list)


def _main_list(pages: PageSet) -> tuple[Records, ...]:
    layouts = flat_posts(pages) or _likeliest_layouts(pages)
    always = all(any(unit.scope.has(layout.each) for layout in layouts) for unit in pages.units)
    return tuple(_with_expectations(replace(layout, always=always), pages) for layout in layouts)


def _likeliest_layouts(pages: PageSet) -> tuple[Records, ...]:
    """Of the few likeliest lists, the first that rules can read. A thread with authors beats one without."""
    anonymous: tuple[Records, ...] = ()
    for region, features in ranked_regions(pages)[:MAX_TRIED_LISTS]:
        [is_main], [is_thread] = (model(name).chances([features]) for name in ("main", "thread"))
        layouts = _layouts(region, is_thread) if is_main >= needed_chance(features) else ()
        if _has_authors(layouts) or (layouts and is_thread <= MOST and not anonymous):
            return layouts
        anonymous = anonymous or layouts
    return anonymous


def _has_authors(layouts: Sequence[Records]) -> bool:
    return any(layout.text and field.name == "author" for layout in layouts for field in layout.fields)


def needed_chance(features: Features) -> float:
    """A list that is only somewhat likely is worth more than none, unless it may be something else.

    Bare pairs, or a list that few pages have, may be one thing's details, and prose may be an article or the comments on it.
    """
    is_bare = features["leaves"] <= log1p(2) and features["has_link"] < MOST
    is_rare = features["count"] < log1p(2) or features["pages"] < MOST
    if is_bare or (is_rare and not features["forum"]):
        return NEARLY_ALL
    may_be_comments = features["in_comments_off_forum"] and features["members"] < MOST
    return MOST if may_be_comments or features["is_prose"] else A_LITTLE


def records_of(layout: Records, pages: PageSet) -> PageSet:
    """The layout's records as units."""
    found = [unit.scope.shown(layout.each) for unit in pages.units]
    return pages.records([as_grid(own) for own in found] if layout.grid else found)


def _layouts(region: Region, thread_chance: float) -> tuple[Records, ...]:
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
    if posts and thread_chance > NEARLY_ALL:
        return posts
    fields = list_fields(records)
    if posts and (thread_chance > MOST or _has_authors(posts)):
        taken = [Column.read(field, records) for field in posts[0].fields]
        names = {TEXT_KEY, *(field.name for field in posts[0].fields)}
        fields = tuple(field for field in fields if field.name not in names)
        fields = tuple(own for own in fields if not any(map(Column.read(own, records).repeats, taken)))
        return (replace(posts[0], fields=fields + posts[0].fields), *posts[1 : 1 + (thread_chance > MOST)])
    return (replace(layout, fields=fields),) if fields else ()


def _table_rows(region: Region) -> dict[int, list[Element]]:
    """Under headings, every row is a record, however few of its cells it fills."""
    captions, found = captions_of(region.pages), {}
    for page, rows in region.elements.items():
        spans = region.pages.units[page].spans
        if headings := captions.heading_rows(rows[0]):
            groups = dict.fromkeys(row.getparent() for row in rows)
            rows = [
                row
                for group in groups
                if group is not None
                for row in group
                if row in spans and row.tag == "tr"
            ]
            rows = [row for row in rows if row not in headings and row.find("td") is not None]
        if rows:
            found[page] = rows
    return found


def list_fields(records: PageSet) -> tuple[Field, ...]:
    """Texts in page order, then links, then sparse columns."""
    offered = ranked(records)
    # A column that a table gives a heading is data, however sparse, constant or like another.
    headed = [own.column for own in offered if own.column.is_headed and not own.column.whole]
    chosen, texts = Selection(), list[Column]()
    for column in sorted(headed, key=_cell_number):
        if column.distinct > 1 or column.node.holder.find(".//a") is None:
            chosen.add(
                unique(slug(column.caption) or next(iter(names_for(column)), "value"), chosen.fields), column
            )
    claimed = Selection(list(chosen.taken), columns=dict(chosen.columns))
    for own in _best_first(clean_columns(records)):
        # Under headings, a cell that has none is a note across the table.
        if headed and own.column.is_shown and own.column.fill < MOST and not chosen.overlaps(own.column):
            continue
        if (
            len(texts) < MAX_COLUMNS
            and _is_wanted(own, claimed)
            and claimed.add(f"{len(texts)} ", own.column)
        ):
            texts.append(own.column)
    if not texts and not headed:
        return ()
    found = _named(texts, claimed, chosen)
    for name, column in _links(offered, chosen):
        if len(found) < MAX_COLUMNS + len(headed):
            chosen.add(name, column)
    order = sorted(chosen.columns, key=lambda name: _order(chosen.columns[name]))
    return tuple(chosen.fields[name] for name in order)


def _cell_number(column: Column) -> int:
    """The place in its row of the cell that holds the column."""
    index, _ = column.sample[0]
    row, holder = column.pages.units[index].root, column.node.holder
    return next((row.index(own) for own in (holder, *holder.iterancestors()) if own.getparent() is row), 0)


def _best_first(offered: Sequence[Ranked]) -> list[Ranked]:
    """The likely ones by worth. Of the rest, whole leaves come before parts, lists and boxes."""

    def plainness(own: Ranked) -> tuple[bool, bool, bool, float]:
        column = own.column
        return own.features["holds_caption"] > 0, own.features["lines"] > 0, bool(column.whole), -column.fill

    likely = [own for own in offered if own.worth >= FAIR_WORTH]
    return likely + sorted(offered[len(likely) :], key=plainness)


def _is_wanted(own: Ranked, chosen: Selection) -> bool:
    column, features = own.column, own.features
    is_rare = len(column.cells) < max(2, _MIN_FILL * len(column.pages)) and not features["struck"]
    if column.is_link or is_rare or features["tag_control"] or not chosen.is_new(own):
        return False
    if column.distinct == 1:
        # A mark that only some records have, such as "Sponsored".
        text = column.texts[0]
        is_flag = (
            column.fill < NEARLY_ALL
            and 2 * len(text) <= SHORT_CHARS
            and not text.islower()
            and not text.endswith(":")
        )
        return (
            is_flag
            and column.is_shown
            and not features["linked"]
            and not features["unseen"]
            and not chosen.overlaps(column)
        )
    if own.worth >= FAIR_WORTH and not column.position:
        return chosen.has_room_for(own)
    if not column.is_shown:
        return (
            not column.position
            and not column.whole
            and not column.many
            and column.node.place not in ("@alt", "@title", "@aria-label")
        )
    return chosen.has_room_for(own)


def _named(columns: list[Column], claimed: Selection, chosen: Selection) -> list[str]:
    """Give the columns their names, the best column first. A nameless one is `value`, in page order."""
    fields = {
        column: claimed.fields[name] for name, column in claimed.columns.items() if name in claimed.fields
    }
    title = _title(columns) if "title" not in chosen.fields else None
    nameless = []
    for column in sorted(columns, key=lambda column: column is not title):
        options = names_for(column)
        if column is title and not column.is_marked and not {"name", "title"} & set(options[:1]):
            options.insert(0, "title")
        name = free_name(column, options, chosen.fields) or (options and unique(options[0], chosen.fields))
        if name:
            chosen.put(replace(fields[column], name=name), column)
        else:
            nameless.append(column)
    for column in sorted(nameless, key=_order):
        chosen.put(replace(fields[column], name=unique("value", chosen.fields)), column)
    return list(chosen.fields)


def _title(columns: Sequence[Column]) -> Column | None:
    """The record's heading, or else its longest link, if that differs from record to record."""
    options: list[tuple[bool, float, int, Column]] = []
    for column in columns:
        if (
            column.is_shown
            and not column.many
            and not column.whole
            and min(column.fill, column.distinct / len(column.cells)) > SOME
        ):
            holder, link = column.node.holder, _link_of(column)
            in_heading = any(
                own.tag in ("h1", "h2", "h3", "h4", "h5")
                for own in (holder, *holder.iterancestors("h2", "h3", "h4"))
            )
            size = fmean(map(len, column.texts))
            if (
                (in_heading or link is not None)
                and any(look_of(text) == "words" for text in column.texts)
                and size < 3 * SHORT_CHARS
            ):
                options.append((in_heading, size, -len(options), column))
    return max(options)[-1] if options else None


def _link_of(column: Column) -> Element | None:
    """The link around the first cell's text, or the only thing in it."""
    index, cell = column.sample[0]
    spans, holder = column.pages.units[index].spans, cell.nodes[0].holder
    inner = [link for link in holder.iter("a") if spans.get(link) == spans.get(holder)]
    return next((link for link in (*inner, *holder.iterancestors("a")) if link in spans), None)


def _links(offered: Sequence[Ranked], chosen: Selection) -> Iterator[tuple[str, Column]]:
    """`url` is where the title leads, another column's link is `NAME_url`, and `image` is the picture."""
    owners = {}
    for name, column in reversed(chosen.columns.items()):
        if column.is_shown and (link := _link_of(column)) is not None:
            owners[link] = name
    links = [
        own.column
        for own in offered
        if own.column.is_link and own.column.distinct > 1 and not own.column.many
    ]
    links.sort(
        key=lambda own: (
            owners.get(own.node.holder) not in ("title", "name"),
            -len(own.cells),
            abs(own.position),
        )
    )
    taken = 0
    for column in links:
        holder = column.node.holder
        is_button = holder not in owners and (
            bool(shown_text(holder)) or all(map(_SHARING.search, column.texts))
        )
        name = "image" if holder.tag == "img" else "url"
        if name in chosen.fields and holder in owners:
            name = f"{owners[holder]}_url"
        if (
            taken < _MAX_LINKS
            and column.fill > SOME
            and name not in chosen.fields
            and not any(map(column.repeats, chosen.taken))
        ):
            if not is_button or (
                name == "url" and column.fill > NEARLY_ALL and not all(map(_SHARING.search, column.texts))
            ):
                taken += 1
                yield name, column


def _order(column: Column) -> tuple[bool, bool, bool, float]:
    if column.is_headed and not column.whole:
        return False, False, False, _cell_number(column)
    starts = [spans[0][0] for spans in column.spans.values()]
    is_picture = column.node.holder.tag == "img"
    return True, column.fill < NEARLY_ALL, not column.is_shown, fmean(starts) if starts else is_picture


def _with_expectations(layout: Records, pages: PageSet) -> Records:
    """The layout with what may be expected of every record, so far as no sampled one disproves it."""
    rows, only = [], True
    for unit in records_of(layout, pages).units:
        row = [texts_of(field, unit.scope) for field in layout.fields]
        if any(row) or (layout.text and read_passage(layout.text, unit.root)):
            rows.append(row)
        elif only and unit.leaves:
            only = False
    # Names and titles may be anything, so only a value that is found by its position must prove itself.
    counted = [at for at, field in enumerate(layout.fields) if _is_counted(field) and not layout.text]
    usual = {at: _usual_look([row[at][0] for row in rows if row[at]]) for at in range(len(layout.fields))}
    rows = [row for row in rows if not _is_shifted(row, counted, usual)]
    fields = []
    for at, field in enumerate(layout.fields):
        profile = take_profile([row[at] for row in rows], positional=True, free=at not in counted)
        fields.append(replace(field, profile=profile))
    return replace(layout, fields=tuple(fields), only=only)


def _is_counted(field: Field) -> bool:
    return any(re.search(r"\[(?:\d+|last\(\)[^\]]*)\]$", rule.xpath) for rule in field.rules)


def _look(text: str) -> str:
    return shape(text) if is_figure(text) else "words"


def _usual_look(texts: list[str]) -> str:
    for look, count in Counter(map(_look, texts)).most_common(1):
        if count > MOST * len(texts):
            return look
    return ""


def _is_shifted(row: list[list[str]], counted: list[int], usual: dict[int, str]) -> bool:
    """A record that lacks one value and has another besides has the usual number, in the wrong places.

    It shows by a word where figures belong, or the reverse, like another column's values. Left out of the
    profiles, such values are refused.
    """
    for at in counted:
        for look in map(_look, row[at]):
            is_unusual = usual[at] and (look == "words") != (usual[at] == "words")
            if is_unusual and look in usual.values():
                return True
    return False
