"""Fields with no labels: the columns that a person would most likely want, best first.

    <h1>Kettle</h1> <span class="price">£12</span> <p>Maker: Ann</p> <a href="/help">Help</a>

gives `price` and `maker`. The model orders the candidates. Each is then taken unless it repeats or overlaps
a better one, or has neither a name nor much worth.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from induction.learn.article import BYLINE, article_columns, is_article
from induction.learn.columns.candidates import candidates
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import Cell, Column
from induction.learn.columns.lexicon import CORE_CONCEPTS, concepts, main_concept, names_a_value
from induction.learn.columns.naming import concept_named, free_name, names_for, slug, unique
from induction.learn.columns.nodes import Node
from induction.learn.columns.types import SHORT_CHARS, is_url_escaped
from induction.learn.columns.units import PageSet
from induction.learn.rank.ranking import (
    FAIR_WORTH,
    HIGH_WORTH,
    SOME_WORTH,
    Ranked,
    clean_columns,
    is_about_something_else,
    is_aside,
    is_detail,
    is_named,
    is_part_of_line,
    is_stated_in_attribute,
    ranked,
)
from induction.learn.rank.selection import Selection
from induction.learn.rules.sales import ready_for_a_sale
from induction.learn.rules.search import write_field
from induction.learn.sample import TemplateSample
from induction.learn.shares import A_LITTLE, MOST, NEARLY_ALL, SOME
from induction.learn.teach.gaps import without_other_rows
from induction.wrapper.fields import Field, Rule, field_texts
from induction.wrapper.records import Records
from induction.wrapper.values.prices import PRICE

MAX_FIELDS = 40
"""About as many columns as a person will read; more can be taught."""
# Past this many, only captioned rows are added.
_USUAL_FIELDS = 32
_MAX_NAMESAKES = 3
_FEW_LINKS = 3
_ICON_PIXELS = 60


def discover_fields(
    sample: TemplateSample, pages: PageSet, main_list: Sequence[Records] = ()
) -> tuple[Field, ...]:
    """`pages` are the sample's documents, in their order. What is in `main_list` gives no field."""
    texts = [content.text for content in sample.contents]
    chosen = Selection([_row_column(pages, sample.titles), _row_column(pages, texts)])
    offered = [own for own in clean_columns(pages) if _varies(own) and not is_listed(own, main_list)]
    is_story = False
    if is_article(texts, offered):
        byline, offered, is_story = article_columns(pages, texts, offered)
        for name, column in byline.items():
            chosen.add(name, column)
    for own in _in_turn(offered, chosen):
        if is_story and _is_said_already(own.column, chosen):
            continue
        if _is_wanted(own, chosen) and not _is_surplus(own, chosen) and chosen.gains_from(own):
            _take(own, chosen)
    if "image" not in chosen.fields and (picture := next(filter(is_picture, offered), None)):
        chosen.add("image", picture.column)
    for name, column in chosen.columns.items():
        field = without_other_rows(chosen.fields[name], column, ()) or chosen.fields[name]
        field = _with_expectations(ready_for_a_sale(field, pages), column)
        # People come to a story for its text and its byline. A row that has a whole line can spare its parts.
        is_minor = (is_story or column.whole in chosen.columns.values()) and name not in BYLINE
        chosen.fields[name] = replace(field, minor=True) if is_minor else field
    return _with_variants(chosen, pages)


def _in_turn(offered: Sequence[Ranked], chosen: Selection) -> Iterator[Ranked]:
    """The best first. On a page of countless details, a colon puts one before a table's cells."""
    for place, own in enumerate(offered):
        if len(chosen.fields) >= _USUAL_FIELDS:
            yield from sorted(offered[place:], key=lambda rest: not rest.features["caption_colon"])
            return
        yield own


def byline_of(sample: TemplateSample, pages: PageSet) -> dict[str, Column]:
    """The `author` and the `date`, so far as the pages are articles and have them."""
    texts = [content.text for content in sample.contents]
    offered = list(filter(_varies, clean_columns(pages)))
    return article_columns(pages, texts, offered).byline if is_article(texts, offered) else {}


def _with_expectations(field: Field, column: Column) -> Field:
    """A row is good without a field that is rare, or that has neither a caption nor a well-known name."""
    is_well_known = main_concept(field.name) in CORE_CONCEPTS and not field.name[-1].isdigit()
    if not column.is_marked or column.whole:
        return replace(field, minor=not is_well_known or column.fill <= MOST)
    # One page in twenty lacks a row that twenty had. If its caption is there, that says so instead.
    if field.profile and not is_well_known:
        field = replace(field, profile=replace(field.profile, always=False))
    return replace(field, minor=column.fill <= SOME)


def _with_variants(chosen: Selection, pages: PageSet) -> tuple[Field, ...]:
    """The group keeps together what its lists would give apart, so it takes their place."""
    group = next(_variants(pages), None)
    if group is None:
        return tuple(chosen.fields.values())
    fields = []
    for name, column in chosen.columns.items():
        if not column.cut.json.startswith(f"{group.rules[0].json}."):
            fields.append(chosen.fields[name])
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
    if _is_price_box(column) or _is_technical(column):
        return False
    if taken >= _USUAL_FIELDS:
        is_section = column.many and column.is_labelled and is_named(column, features)
        return (is_detail(column, features) or is_section) and taken < MAX_FIELDS - 2
    if is_named(column, features):
        is_known = features["declared"] and features["name_known"]
        return bool(own.worth >= SOME_WORTH or is_known or is_detail(column, features))
    if not column.is_shown:
        if is_stated_in_attribute(own):
            return True
        is_plain = not (column.is_link or column.whole or is_about_something_else(column))
        return is_plain and own.worth >= HIGH_WORTH
    if column.whole and column.whole.fill > NEARLY_ALL and is_part_of_line(own):
        return not is_aside(features) and (own.worth >= SOME_WORTH or column.whole in chosen.columns.values())
    is_doubtful = is_aside(features) or features["in_chrome"] or features["unseen"] or column.fill < SOME
    return own.worth >= (HIGH_WORTH if is_doubtful or _is_among_links(own) else FAIR_WORTH / 2)


def _is_technical(column: Column) -> bool:
    """The `width` of a page's picture would pass for its product's."""
    if column.is_shown or column.is_link:
        return False
    is_of_picture = column.node.holder.get("property", "").startswith("og:image:")
    return is_of_picture or all(map(is_url_escaped, column.texts))


def _is_among_links(own: Ranked) -> bool:
    """Whether it is counted out of a box that has only links to other pages, as a slider of teasers has."""
    is_counted = own.column.position and own.column.crowd > _FEW_LINKS
    return bool(is_counted and own.features["box_links"] == 1 and not own.features["breadcrumb"])


def _is_price_box(column: Column) -> bool:
    """Whether its markup calls it a price, while it may say "save: £4", or hold several with captions."""
    is_price = not column.is_marked and concept_named(column) == "price"
    return is_price and any(": " in text and PRICE.search(text) for text in column.texts)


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
    meant = concept_named(column)
    if not meant and not column.many and _is_passage_of(column, text):
        return True
    namesakes = [name for name in chosen.fields if meant and main_concept(name) == meant]
    allowed = _MAX_NAMESAKES if column.is_shown or meant not in ("date", "title", "description") else 1
    return len(namesakes) >= allowed


def _is_said_already(column: Column, chosen: Selection) -> bool:
    """A story's page repeats its byline, its section and its summary. Only a caption makes one another."""
    meant = concept_named(column)
    if column.is_marked or meant not in ("author", "category", "tag", "description"):
        return False
    others = [other for other in chosen.columns.values() if concept_named(other) == meant]
    # The keywords in the head are seldom the tags that are shown, nor a declared author all of them.
    return any(meant not in ("tag", "author") or other.is_shown == column.is_shown for other in others)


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
    is_first_nameless = not names and ("value" not in chosen.fields or own.worth >= 2 * FAIR_WORTH)
    if not name and (own.worth >= HIGH_WORTH or is_first_nameless):
        name = unique(next(iter(names), "value"), chosen.fields)
    field = write_field(name, column) if name else None
    is_wanted_anyway = own.worth >= HIGH_WORTH and is_named(column, own.features)
    if field and (is_wanted_anyway or not _has_doubts(field, column.pages)):
        chosen.put(field, column)


def _has_doubts(field: Field, pages: PageSet) -> bool:
    """Whether it would make a sampled page's row `partial`, by finding several values."""
    try:
        for unit in pages.units:
            field_texts(field, unit.scope)
    except ValueError:
        return True
    return False


def _varies(own: Ranked) -> bool:
    """A value that is the same on every page is the template's, unless it is a row among details."""
    if own.column.distinct > 1:
        return True
    needed = A_LITTLE if own.features["core_concept"] else SOME
    return is_detail(own.column, own.features) and own.features["box_entropy"] > needed


def is_picture(own: Ranked) -> bool:
    """Whether it is the page's own picture: another on each page, and no icon or teaser's."""
    column, features, image = own.column, own.features, own.column.node.holder
    if not column.is_link or image.tag != "img" or column.many or column.position not in (0, 1):
        return False
    width = image.get("width", "")
    if width.isdecimal() and int(width) < _ICON_PIXELS:
        return False
    if is_aside(features) or features["in_chrome"] or features["in_meta"] or features["repeated_around"] > 1:
        return False
    return min(features["variety"], column.fill) > NEARLY_ALL


def is_listed(own: Ranked, main_list: Sequence[Records]) -> bool:
    """Whether it is in a record. What follows a thread is mostly the board's own: who is online."""
    column = own.column
    index, _ = column.sample[0]
    unit, holder = column.pages.units[index], column.node.holder
    # A caption that a page has once is the page's own, whatever list is around it.
    is_once = column.crowd == 1 and not (column.many or own.features["linked"])
    # A column's heading is on the page once, but is every row's.
    cell = next((own for own in (holder, *holder.iterancestors()) if own.tag == "td"), holder)
    is_once = is_once and not captions_of(column.pages).headings(cell)
    if holder not in unit.spans or (
        is_once and is_detail(column.whole or column, own.features) and column.fill > MOST
    ):
        return False
    start, end = unit.span(column.node) or unit.spans[holder]
    for layout in main_list:
        spans = [unit.spans[record] for record in unit.scope.elements(layout.each) if record in unit.spans]
        is_boards = layout.text and (own.worth < HIGH_WORTH or own.features["linked"])
        if spans and end > spans[0][0] and (start < spans[-1][1] or is_boards):
            return True
    return False


def _variants(pages: PageSet) -> Iterator[Field]:
    """Lists of priced objects in embedded JSON, such as a product's sizes, as groups."""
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
        # A text that is not the headline gets a node that overlaps nothing.
        node = Node(unit.root, "@")
        if unit.leaves:
            headline = Node(unit.leaves[pages.headlines[index]].node.holder)
            node = headline if unit.text(headline) == value else node
        if value:
            cells[index] = Cell([node], (value,))
    return Column(pages, cells)
