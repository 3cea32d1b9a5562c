"""The columns of a list that is not a thread, with their names.

    <li><h3><a href="/1">Kettle</a></h3> <span class="price">£12</span> <img src="1.jpg"></li>

gives `title`, `price`, `url` and `image`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean

from msgspec.structs import replace

from induction.learn.columns.column import SAMPLED_CELLS, Column
from induction.learn.columns.naming import free_name, names_for, slug, unique
from induction.learn.columns.types import LINE_CHARS, SHORT_CHARS, look_of
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import inner_elements
from induction.learn.rank.ranking import FAIR_WORTH, Ranked, clean_columns, ranked
from induction.learn.rank.selection import Selection
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.blocks import shown_text
from induction.page.model import Element
from induction.page.tags import HEADING_TAGS
from induction.wrapper.fields import Field

MAX_COLUMNS = 30
"""Of the columns that have no heading, only this many are kept."""
# The links and pictures of a card are its own page's, its maker's, and then buttons.
_MAX_LINKS = 3
# A rarer column is an accident of a few records.
_MIN_FILL = 0.08
_SHARING = re.compile(r"(?:share|tweet)[^?]*\?.*=https?(?::|%3A)", re.IGNORECASE)


def list_fields(records: PageSet) -> tuple[Field, ...]:
    """Texts in page order, then links, then sparse columns."""
    chosen = _headed_columns(records)
    headed = len(chosen.fields)
    _add_named(_text_columns(records, chosen), chosen)
    if not chosen.fields:
        return ()
    for name, column in islice(_links(records, chosen), _MAX_LINKS):
        if len(chosen.fields) < MAX_COLUMNS + headed:
            chosen.add(name, column)
    order = sorted(chosen.columns, key=lambda name: _order(chosen.columns[name]))
    return tuple(chosen.fields[name] for name in order)


def _headed_columns(records: PageSet) -> Selection:
    """A column that a table gives a heading is data, however sparse, constant or like another."""
    headed = [own.column for own in ranked(records) if own.column.is_headed and not own.column.whole]
    chosen = Selection()
    for column in sorted(headed, key=_cell_number):
        is_button = column.distinct == 1 and column.node.holder.find(".//a") is not None
        if not is_button:
            name = slug(column.caption) or next(iter(names_for(column)), "value")
            chosen.add(unique(name, chosen.fields), column)
    return chosen


def _text_columns(records: PageSet, headed: Selection) -> dict[Column, Field]:
    """The other columns that are worth having, the best first, each with its field but no name yet."""
    chosen, found = Selection(list(headed.taken), columns=dict(headed.columns)), dict[Column, Field]()
    for own in _best_first(clean_columns(records)):
        column, number = own.column, f"#{len(found)}"
        # Under headings, a cell that has none is a note across the table, and a rare part is there by chance.
        is_sparse = bool(headed.taken) and column.is_shown and column.fill < MOST
        if is_sparse and (column.whole or not headed.overlaps(column)):
            continue
        if len(found) < MAX_COLUMNS - _MAX_LINKS and _is_wanted(own, chosen) and chosen.add(number, column):
            found[column] = chosen.fields[number]
    return found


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
    rest = sorted(offered[len(likely) :], key=plainness)
    # A picture's description repeats the title, and must not take its place.
    return sorted(likely, key=lambda own: own.column.node.place == "@alt") + rest


def _is_wanted(own: Ranked, chosen: Selection) -> bool:
    column, features = own.column, own.features
    is_rare = len(column.cells) < max(2, _MIN_FILL * len(column.pages)) and not features["struck"]
    if column.is_link or is_rare or features["tag_control"] or not chosen.is_new(own):
        return False
    if column.distinct == 1:
        return _is_flag(own) and not chosen.overlaps(column)
    if column.is_shown or (own.worth >= FAIR_WORTH and not column.position):
        return chosen.has_room_for(own)
    is_hint = column.node.place in ("@alt", "@title", "@aria-label")
    return not (is_hint or column.position or column.whole or column.many)


def _is_flag(own: Ranked) -> bool:
    """Whether a text that never changes is a mark that only some records have, such as "Sponsored"."""
    column, text = own.column, own.column.texts[0]
    if not column.is_shown or own.features["linked"] or own.features["unseen"]:
        return False
    return (
        column.fill < NEARLY_ALL and 2 * len(text) <= SHORT_CHARS and not (text.islower() or text[-1] == ":")
    )


def _add_named(fields: dict[Column, Field], chosen: Selection) -> None:
    """Give the columns their names, the best column first. A nameless one is `value`, in page order."""
    title = title_column(fields) if "title" not in chosen.fields else None
    nameless = []
    for column in sorted(fields, key=lambda column: column is not title):
        options = names_for(column)
        if column is title and not column.is_marked and options[:1] not in (["name"], ["title"]):
            options.insert(0, "title")
        if options:
            name = free_name(column, options, chosen.fields) or unique(options[0], chosen.fields)
            chosen.put(replace(fields[column], name=name), column)
        else:
            nameless.append(column)
    for column in sorted(nameless, key=_order):
        chosen.put(replace(fields[column], name=unique("value", chosen.fields)), column)


def title_column(columns: Iterable[Column]) -> Column | None:
    """The record's heading, or else its longest link, if that differs from record to record."""
    merits = {}
    for column in columns:
        variety, size = column.distinct / len(column.cells), fmean(map(len, column.texts))
        if not column.is_shown or column.many or column.whole or column.fill <= SOME:
            continue
        holder = column.node.holder
        line = (*inner_elements(column), holder, *holder.iterancestors())
        in_heading = any(element.tag in HEADING_TAGS for element in line)
        is_title = size < LINE_CHARS and any(look_of(text) == "words" for text in column.texts)
        is_linked = link_of(column) is not None
        is_headline = is_linked and (in_heading or names_for(column)[:1] == ["title"])
        # A search for one job gives the same few headlines again and again.
        is_varied = variety > SOME or (is_headline and column.distinct > SAMPLED_CELLS)
        if is_title and is_varied and (in_heading or is_linked):
            # A box around the heading may hold a price too, on some records.
            is_own = any(element.tag in HEADING_TAGS for element in (holder, *holder.iterancestors()))
            merits[column] = (is_headline, in_heading, is_own, size)
    return max(merits, key=merits.__getitem__, default=None)


def link_of(column: Column) -> Element | None:
    """The link around the first cell's text, or the only thing in it."""
    index, cell = column.sample[0]
    spans, holder = column.pages.units[index].spans, cell.nodes[0].holder
    inner = [link for link in holder.iter("a") if spans.get(link) == spans.get(holder)]
    return next((link for link in (*inner, *holder.iterancestors("a")) if link in spans), None)


def _links(records: PageSet, chosen: Selection) -> Iterator[tuple[str, Column]]:
    """`url` is where the title leads, another column's link is `NAME_url`, and `image` is the picture."""
    owners = {}
    for name, column in reversed(chosen.columns.items()):
        if column.is_shown and (link := link_of(column)) is not None:
            owners[link] = name

    def doubts(column: Column) -> tuple[bool, int, int]:
        return (
            owners.get(column.node.holder) not in ("title", "name"),
            -len(column.cells),
            abs(column.position),
        )

    for column in sorted((own.column for own in ranked(records) if _is_useful_link(own.column)), key=doubts):
        holder = column.node.holder
        name = "image" if holder.tag == "img" else "url"
        if name in chosen.fields and holder in owners:
            name = f"{owners[holder]}_url"
        # A button, such as "Details", gives the record's address only if nearly every record has it.
        is_rare_button = holder not in owners and shown_text(holder) and column.fill <= NEARLY_ALL
        if name not in chosen.fields and not is_rare_button and not any(map(column.repeats, chosen.taken)):
            yield name, column


def _is_useful_link(column: Column) -> bool:
    if not column.is_link or column.many or column.distinct == 1 or column.fill <= SOME:
        return False
    return not all(map(_SHARING.search, column.texts))


def _order(column: Column) -> tuple[bool, bool, bool, float]:
    if column.is_headed and not column.whole:
        return False, False, False, _cell_number(column)
    starts = [spans[0][0] for spans in column.spans.values()]
    is_picture = column.node.holder.tag == "img"
    return True, column.fill < NEARLY_ALL, not column.is_shown, fmean(starts) if starts else is_picture
