"""Fields with no labels: the columns that a person would most likely want, best first.

    <h1>Kettle</h1> <span class="price">£12</span> <p>Maker: Ann</p> <a href="/help">Help</a>

gives `price` and `maker`. The model orders the candidates. Each is then taken unless it repeats or overlaps
a better one, or has neither a name nor much worth.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean, median_low

from msgspec.structs import replace

from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import Cell, Column
from induction.learn.columns.lexicon import concepts, main_concept, names_a_value
from induction.learn.columns.naming import free_name, names_for, slug, unique
from induction.learn.columns.nodes import Node
from induction.learn.columns.types import EDITED, LINE_CHARS, SHORT_CHARS, date_span, is_date
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import own_names
from induction.learn.rank.selection import (
    FAIR_WORTH,
    HIGH_WORTH,
    SOME_WORTH,
    Ranked,
    Selection,
    clean_columns,
    is_about_something_else,
    is_aside,
    is_detail,
    is_named,
    is_part_of_line,
    ranked,
)
from induction.learn.rules.search import write_field
from induction.learn.sample import TemplateSample
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.wrapper.fields import Field, Rule
from induction.wrapper.records import Records

MAX_FIELDS = 40
"""About as many columns as a person will read; more can be taught."""
# Past this many, only captioned rows are added.
_USUAL_FIELDS = 32
_MAX_NAMESAKES = 3


def discover_fields(
    sample: TemplateSample, pages: PageSet, main_list: Sequence[Records] = ()
) -> tuple[Field, ...]:
    """`pages` are the sample's documents, in their order. What is in `main_list` gives no field."""
    texts = [content.text for content in sample.contents]
    chosen = Selection([_row_column(pages, sample.titles), _row_column(pages, texts)])
    offered = [own for own in clean_columns(pages) if _varies(own) and not _is_listed(own, main_list)]
    if _is_article(texts, offered):
        for name, column in _byline(offered):
            chosen.add(name, column)
        # What only a few articles have is their authors' doing, not the template's.
        offered = [own for own in offered if own.column.fill > SOME or not own.column.is_shown]
    for own in offered:
        if (
            _is_wanted(own, chosen)
            and not _is_surplus(own, chosen)
            and chosen.is_new(own)
            and chosen.has_room_for(own)
        ):
            _take(own, chosen)
    if "image" not in chosen.fields and (picture := next(filter(_is_picture, offered), None)):
        chosen.add("image", picture.column)
    group = next(_variants(pages), None)
    if group is None:
        return tuple(chosen.fields.values())
    # The group keeps together what its lists would give apart.
    lists = {
        name for name, own in chosen.columns.items() if own.cut.json.startswith(f"{group.rules[0].json}.")
    }
    fields = [field for name, field in chosen.fields.items() if name not in lists]
    return (*fields, replace(group, name=unique(group.name, [field.name for field in fields])))


def spare_fields(pages: PageSet, fields: Sequence[Field]) -> list[Field]:
    """The best candidates that are not among `fields`, under names that those do not have."""
    chosen = Selection([Column.read(own, pages) for own in fields if not own.members])
    names = {own.name for own in fields}
    for own in ranked(pages):
        if len(chosen.fields) < MAX_FIELDS and own.column.distinct > 1 and chosen.is_new(own):
            options = names_for(own.column)
            name = free_name(own.column, options, names) or unique(next(iter(options), "value"), names)
            if chosen.add(name, own.column):
                names.add(name)
    return list(chosen.fields.values())


def _is_wanted(own: Ranked, chosen: Selection) -> bool:
    column, features, taken = own.column, own.features, len(chosen.fields)
    if taken >= _USUAL_FIELDS:
        is_section = column.many and column.is_labelled and is_named(column, features)
        return (is_detail(column, features) or is_section) and taken < MAX_FIELDS - 2
    if is_named(column, features):
        is_known = features["declared"] and features["name_known"]
        return bool(own.worth >= SOME_WORTH or is_known or is_detail(column, features))
    if not column.is_shown:
        return own.worth >= HIGH_WORTH and not (
            column.is_link or column.whole or is_about_something_else(column)
        )
    if column.whole and column.whole.fill > NEARLY_ALL and is_part_of_line(own):
        return not is_aside(features) and (own.worth >= SOME_WORTH or column.whole in chosen.columns.values())
    is_doubtful = is_aside(features) or features["in_chrome"] or features["unseen"] or column.fill < SOME
    return own.worth >= (HIGH_WORTH if is_doubtful else FAIR_WORTH / 2)


def _is_surplus(own: Ranked, chosen: Selection) -> bool:
    """Whether it is one more wording of the title, or one more date or price that no caption tells apart."""
    column = own.column
    if is_detail(column, own.features) or column.whole in chosen.columns.values():
        return False
    title, text = chosen.taken[:2]
    if _is_like_title(column, title):
        others = [other for other in chosen.columns.values() if _is_like_title(other, title)]
        needed = FAIR_WORTH if column.is_shown and not own.features["breadcrumb"] else HIGH_WORTH
        return own.worth < needed or len(others) > column.is_shown
    meant = main_concept(next(iter(names_for(column)), ""))
    if not meant and not column.many and _is_passage_of(column, text):
        return True
    namesakes = [name for name in chosen.fields if meant and main_concept(name) == meant]
    allowed = _MAX_NAMESAKES if column.is_shown or meant not in ("date", "title", "description") else 1
    return len(namesakes) >= allowed


def _is_passage_of(column: Column, text: Column) -> bool:
    index, cell = column.sample[0]
    return len(cell.values[0]) > 2 * SHORT_CHARS and column.keys[index] in text.keys.get(index, "")


def _is_like_title(column: Column, title: Column) -> bool:
    alike = 0
    for index, _ in column.sample:
        shorter, longer = sorted((column.keys[index], title.keys.get(index, "")), key=len)
        alike += shorter in longer and len(shorter) > MOST * len(longer)
    return not column.many and alike > MOST * len(column.sample)


def _take(own: Ranked, chosen: Selection) -> None:
    """A column with no name, or whose name a better one has, must be worth more."""
    column, names = own.column, names_for(own.column)
    if not names or names[0] in chosen.fields:
        needed = FAIR_WORTH / 2 if column.is_shown and (not names or column.whole) else HIGH_WORTH
        if own.worth < needed and not (is_detail(column, own.features) or is_part_of_line(own)):
            return
    name = free_name(column, names, chosen.fields)
    if not name and (own.worth >= HIGH_WORTH or not names):
        name = unique(next(iter(names), "value"), chosen.fields)
    if name:
        chosen.add(name, column)


def _varies(own: Ranked) -> bool:
    """A value that is the same on every page is the template's, unless it is a row among details."""
    return own.column.distinct > 1 or (
        is_detail(own.column, own.features) and own.features["box_entropy"] > SOME
    )


def _is_picture(own: Ranked) -> bool:
    column, features = own.column, own.features
    if not column.is_link or column.node.holder.tag != "img" or column.many or column.position not in (0, 1):
        return False
    is_icon = (
        column.node.holder.get("width", "").isdecimal()
        and int(column.node.holder.get("width", "")) < SHORT_CHARS
    )
    is_beside = is_aside(features) or features["in_chrome"] or features["in_meta"]
    return min(features["variety"], column.fill) > NEARLY_ALL and not (
        is_icon or is_beside or features["repeated_around"] > 1
    )


def _is_listed(own: Ranked, main_list: Sequence[Records]) -> bool:
    """Whether it is in a record. What follows a thread's last post is mostly the board's own: who is online."""
    column = own.column
    index, _ = column.sample[0]
    unit, holder = column.pages.units[index], column.node.holder
    # A caption that a page has once is the page's own, whatever list is around it.
    is_once = column.crowd == 1 and not (column.many or own.features["linked"])
    if holder not in unit.spans or (is_once and is_detail(column, own.features) and column.fill > MOST):
        return False
    start, end = unit.span(column.node) or unit.spans[holder]
    for layout in main_list:
        spans = [unit.spans[record] for record in unit.scope.elements(layout.each) if record in unit.spans]
        if spans and end > spans[0][0]:
            if start < spans[-1][1] or (layout.text and (own.worth < HIGH_WORTH or own.features["linked"])):
                return True
    return False


def _is_article(texts: Sequence[str], offered: Sequence[Ranked]) -> bool:
    has_price = any(own.features["kind_price"] > NEARLY_ALL and own.worth > FAIR_WORTH for own in offered)
    return (
        median_low(map(len, texts)) > 2 * LINE_CHARS
        and not has_price
        and not any(
            own.column.is_marked and own.column.node.holder.tag in ("td", "dd") for own in offered[:3]
        )
    )


def _byline(offered: Sequence[Ranked]) -> Iterator[tuple[str, Column]]:
    """An article's author and date: as shown, or else as the markup declares them."""
    found: dict[str, tuple[float, Column]] = {}
    for own in offered:
        column, features = own.column, own.features
        if (
            features["in_comments"]
            or features["in_promo"]
            or features["repeated_around"] > 1
            or column.is_link
            or column.fill < SOME
            or own.worth < SOME_WORTH
        ):
            continue
        words = f"{column.caption} {column.cut.after} {own_names(column, 2)}"
        if features["kind_date"] > NEARLY_ALL and not column.many and not EDITED.search(words):
            name, fit = "date", fmean(_dated_share(text) for text in column.texts)
        elif "author" in concepts(words) and max(map(len, column.texts)) <= SHORT_CHARS:
            name, fit = (
                "author",
                fmean(map(_is_name, column.texts)) - features["template_leaves"] * (not column.whole),
            )
        else:
            continue
        score = (
            (fit**3 * column.fill) * (own.worth + SOME_WORTH) ** 0.1 * (1 if column.is_shown else NEARLY_ALL)
        )
        if fit > NEARLY_ALL and score > found.get(name, (0.0,))[0]:
            found[name] = (score, column)
    yield from ((name, found[name][1]) for name in ("author", "date") if name in found)


def _dated_share(text: str) -> float:
    start, end = date_span(text) or (0, len(text))
    return (end - start) / len(text)


def _is_name(text: str) -> bool:
    is_sentence = text.count(" ") > 5 or text.split()[0].lower() in ("by", "von", "par", "por", "posted")
    return not (is_sentence or is_date(text) or date_span(text) or text.startswith(("http", "@", "/")))


def _variants(pages: PageSet) -> Iterator[Field]:
    """Lists of priced objects in embedded JSON, such as a product's sizes, with their values kept together."""
    seen: dict[tuple[str, str], int] = {}
    for unit in pages.units:
        for source in unit.json:
            for path, size in source.groups.items():
                if re.search(r"variants?$|variations$|offers$|skus$", path, re.IGNORECASE) and size > 1:
                    seen[source.xpath, path] = seen.get((source.xpath, path), 0) + 1
    for xpath, path in sorted(seen, key=lambda key: (-seen[key], key[1].count("."))):
        group = Field("variants", (Rule(xpath, json=path),), many=True)
        members: dict[str, Field] = {}
        for column in candidates(pages.inside(group)) if seen[xpath, path] > 1 else ():
            name = slug(column.cut.json.removesuffix(".name").removesuffix(".amount"))
            is_known = names_a_value(name) or name.startswith("option")
            is_plain = column.cut.json.count(".") < 2 and not column.many and not column.whole
            if is_known and is_plain and column.fill > NEARLY_ALL and (member := write_field(name, column)):
                members.setdefault(name, member)
        if any("price" in concepts(name) for name in members):
            yield replace(group, members=tuple(members.values()))


def _row_column(pages: PageSet, values: Sequence[str | None]) -> Column:
    """The row's own title or text, which no field need repeat."""
    cells = {}
    for index, value in enumerate(values):
        unit = pages.units[index]
        headline = Node(unit.leaves[pages.headlines[index]].node.holder) if unit.leaves else None
        if value:
            cells[index] = Cell(
                [headline] if headline and unit.text(headline) == value else [Node(unit.root, "@")], (value,)
            )
    return Column(pages, cells)
