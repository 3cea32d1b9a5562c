"""The candidates in the model's order, and what their features say of each.

    <p><b>Maker:</b> <a>Ann</a> <span>(since 1990)</span></p>

"Ann" is clean, since it is one whole value, and a detail, since it has a caption of its own. The line is
neither: it holds a caption and two values.
"""

import re
from dataclasses import dataclass, replace
from math import log1p

from induction.learn.columns.attributes import CONTACT_LINKS, leads_to_website
from induction.learn.columns.candidates import candidates, is_unlikely
from induction.learn.columns.column import Cell, Column
from induction.learn.columns.icons import icon_meanings
from induction.learn.columns.lexicon import concept_of, concepts, names_a_value, words_of
from induction.learn.columns.types import KINDS, SHORT_CHARS, kind_of
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import (
    column_features,
    copies,
    is_declared,
    is_first_item,
    is_part_of_link,
    lists_from,
    own_names,
)
from induction.learn.rank.model import Features, model
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.tokens import COLONS
from induction.wrapper.values.prices import PRICE

# The chances of being wanted at which a column is kept: at all, without a name, and in spite of a flaw.
SOME_WORTH, FAIR_WORTH, HIGH_WORTH = 0.01, 0.07, 0.25
_NEAR_LEVELS = 4
# What describes the site, the page's frame or a picture's file, rather than the page's subject.
_NOT_THE_SUBJECT = re.compile(
    r"^(?:WebSite|SiteNavigationElement|ItemList|ImageObject|FAQPage)\.|\b(?:logo|potentialAction|mainEntityOfPage"
    r"|isPartOf|sameAs|articleBody|comment|width|height|secure_url|site_name|locale|alt|caption|position|headline"
    r"|twitter|url|item|site|thumbnailUrl|review)\b(?!.name)|\.(?:author|publisher)\.(?!name)|og:(?:title|type)"
)


@dataclass(frozen=True, eq=False)
class Ranked:
    column: Column
    features: Features
    worth: float
    """The chance that a person would label it."""


def ranked(pages: PageSet) -> list[Ranked]:
    """The candidates that are not unlikely, the best first."""
    return pages.remembered(_ranked)


def _ranked(pages: PageSet) -> list[Ranked]:
    columns = [column for column in candidates(pages) if not is_unlikely(column)]
    features = [column_features(column) for column in columns]
    found = map(Ranked, columns, features, model("column").chances(features))
    return sorted(found, key=lambda own: -own.worth)


def clean_columns(pages: PageSet) -> list[Ranked]:
    """The candidates that are whole values, the best first."""
    clean = {own.column: own for own in ranked(pages) if is_clean(own)}
    found: dict[Column, Ranked] = {}
    for own in clean.values():
        if single := _single_price(own, clean):
            found.setdefault(single.column, replace(single, worth=max(own.worth, single.worth)))
            continue
        better = _better_form(own, clean)
        if better and own.column.is_marked and better.column.many:
            better.column.caption, better.column.is_marked = own.column.caption, True
        if better:
            found.setdefault(better.column, replace(better, worth=own.worth))
        found.setdefault(own.column, own)
    return list(found.values())


def _better_form(own: Ranked, clean: dict[Column, Ranked]) -> Ranked | None:
    """A list stands in for its first item, and a value shown by itself for an unshown or cut twin."""
    column = own.column
    if not column.is_shown or column.whole:
        twins = []
        for other in copies(column):
            is_plain = other in clean and other.is_shown and not other.whole
            if is_plain and other.keys == column.keys and other.many == column.many:
                twins.append(clean[other])
        return max(twins, key=lambda twin: twin.worth, default=None)
    if own.features["linked"] == 1 and own.features["fuller_copy"] and not column.many:
        fuller = (
            clean[other] for other in copies(column) if other in clean and _adds_bare_values(other, column)
        )
        if found := max(fuller, key=lambda other: other.worth, default=None):
            return found
    if column.many and own.features["scattered"] > MOST:
        return next((other for other in clean.values() if _adds_measures(other.column, column)), None)
    for items in lists_from(column) if _opens_list(own) else ():
        if items in clean and is_first_item(column, items) and clean[items].features["scattered"] < MOST:
            return clean[items]
    return None


def _adds_bare_values(line: Column, links: Column) -> bool:
    """Whether it reads what follows a caption, and so also the values that have no page to link to."""
    is_captioned = line.cut.after.strip().endswith(COLONS) and not line.many
    return is_captioned and links.keys.items() < line.keys.items() and links.overlaps(line)


def _adds_measures(lines: Column, items: Column) -> bool:
    """Whether each line is an item with its amount before it, as "200 g flour" is for "flour"."""
    if not (lines.many and lines.cells.keys() == items.cells.keys() and lines.node.holder.tag == "li"):
        return False
    index, cell = items.sample[0]
    ours, theirs = cell.values, lines.cells[index].values
    if len(ours) != len(theirs) or not all(item in line for item, line in zip(ours, theirs, strict=True)):
        return False
    measured = [line for line in theirs if line[0].isnumeric() and line not in ours]
    return len(measured) > MOST * len(theirs)


def _single_price(own: Ranked, clean: dict[Column, Ranked]) -> Ranked | None:
    """For a box that has the old price too on a sale, the price that is in it on every unit."""
    box = own.column
    if own.features["kind_price"] < MOST or box.many or not any(map(_has_two_prices, box.cells.values())):
        return None
    for other in clean.values():
        column = other.column
        is_price = other.features["kind_price"] == 1 and not (column.many or column.position)
        if is_price and column.cells.keys() == box.cells.keys():
            is_inside = all(key in box.keys[index] for index, key in column.keys.items())
            if is_inside and not any(map(_has_two_prices, column.cells.values())):
                return other
    return None


def _has_two_prices(cell: Cell) -> bool:
    """A range is one price."""
    return kind_of(cell.values[0]) != "price" and len(PRICE.findall(cell.values[0])) > 1


def _opens_list(own: Ranked) -> bool:
    """Where there are several like values, the first alone would silently lose the others."""
    features = own.features
    is_item = features["linked"] > MOST or features["tag_item"]
    return bool(features["opens_list"] and is_item and not own.column.stands_apart and not has_kind(own))


def is_clean(own: Ranked) -> bool:
    """Whether it is one whole value, or one list of like values."""
    column, features = own.column, own.features
    if (features["ragged"] > SOME and not column.is_link) or features["in_prose"] > MOST:
        return False
    # What is cut from behind its caption must end with its line; anything else may hold no caption.
    is_behind_caption = column.cut.after and not column.many
    if features["lines"] if is_behind_caption else features["holds_caption"] > MOST:
        return False
    # Template text is a value only behind a caption, as "In stock" is.
    is_loose = column.caption and not (column.is_labelled or column.whole or has_kind(own))
    if features["template_leaves"] > NEARLY_ALL and is_loose:
        return False
    # "by <a>Ann</a> <i>3 May</i>" is two values.
    if column.cut.join and features["holds_date"] > MOST > features["kind_date"] and features["linked"]:
        return False
    if column.whole and not _is_clean_part(own):
        return False
    if column.many:
        return _is_clean_list(own)
    if features["fragment"] > MOST:
        is_amount = features["kind_number"] > NEARLY_ALL and column.pages.outer
        return own.worth >= (FAIR_WORTH if is_amount else HIGH_WORTH) and not column.is_marked
    if features["box"] > MOST and not (column.is_marked or (column.whole and has_kind(own))):
        return own.worth >= HIGH_WORTH and not column.pages.outer
    # The third of however many authors is no value, but the last of a trail of links is.
    if features["any_item"] and not features["breadcrumb"] and own.worth < FAIR_WORTH:
        return column.position == 1 and (has_kind(own) or not features["opens_list"])
    return True


def _is_clean_list(own: Ranked) -> bool:
    column, features, is_in_record = own.column, own.features, own.column.pages.outer is not None
    if is_across_teasers(own):
        return False
    if features["scattered"] > MOST and not (column.is_labelled or column.is_marked):
        return own.worth >= HIGH_WORTH and bool(features["count"]) and not (is_in_record or has_kind(own))
    # A record's figures are so many columns.
    if is_in_record and features["digits"] > MOST and not column.is_labelled:
        return False
    return max(features["mixed_list"], features["box"], features["fragment"]) <= MOST


def is_across_teasers(own: Ranked) -> bool:
    """Whether it lists one part of each of the other things that the page points to, such as their prices."""
    if own.features["scattered"] <= MOST or own.column.pages.outer:
        return False
    return bool(own.features["in_card"] or own.features["in_promo"] or is_part_of_link(own.column))


def has_kind(own: Ranked) -> bool:
    return any(own.features[f"kind_{kind}"] > NEARLY_ALL for kind in KINDS if kind != "number")


def _is_clean_part(own: Ranked) -> bool:
    """A part is a value if its type or the words at its edge say so, or a separator sets it apart."""
    column, features, cut = own.column, own.features, own.column.cut
    whole, edges = column.whole or column, cut.after + cut.before
    if column.is_marked and not cut.after and not cut.split and not cut.before.strip("|·•;,( "):
        return True
    if column.has_own_caption:
        return True
    if features["words_between"] and not column.many:
        return False
    if features["declared_copy"] or has_kind(own):
        return True
    if whole.many:
        return not any(map(str.isalpha, edges))
    if any(map(str.isalpha, edges)):
        is_counted = features["kind_number"] > NEARLY_ALL and features["runs"] <= 1 and not cut.after
        return names_a_value(edges) or cut.after.rstrip().endswith(COLONS) or is_counted
    if column.many:
        are_names = not features["sentence"] and features["size"] < log1p(SHORT_CHARS / 2)
        return are_names and bool(features["count_varies"])
    joint = (edges + cut.split).strip()
    if joint in ("-", "/", "_") and f" {joint} " not in whole.texts[0]:
        return False
    comma = next((sign for sign in ",;" if sign in edges + cut.split), "")
    if not comma:
        return "." not in edges and cut.split != " "
    # Commas divide sentences and lists too, but then their number varies.
    return is_address(column) or len({text.count(comma) for text in whole.texts}) == 1


def is_address(column: Column) -> bool:
    return not concepts(f"{column.caption} {own_names(column, 2)}").isdisjoint({"address", "location"})


def is_part_of_line(own: Ranked) -> bool:
    """Whether it is cut from a line of several values near the headline, by a sign or by its type."""
    column, cut = own.column, own.column.cut
    if column.whole is None or column.many or own.features["levels_to_headline"] > _NEAR_LEVELS:
        return False
    signs = "·•|," if cut.part and is_address(column) else "·•|"
    return has_kind(own) or any(sign in cut.after + cut.before + cut.split for sign in signs)


def is_stated_in_attribute(own: Ranked) -> bool:
    """Whether it is the page's one rating, phone, email or website, shown just as stars or a button."""
    column = own.column
    if not column.node.is_attribute or column.many or column.crowd > 1 or is_aside(own.features):
        return False
    is_contact = column.cut.after in CONTACT_LINKS or (
        column.is_link and leads_to_website(column.node.holder)
    )
    return column.distinct > 2 and (is_contact or own.features["kind_rating"] == 1)


def is_aside(features: Features) -> bool:
    """Whether it stands in a teaser, a review, a menu, an advert or a comment."""
    in_frame = features["in_chrome"] > 1 and not features["breadcrumb"]
    is_teaser = features["in_card"] or features["in_reviews"] or features["other_headlines"] > SOME
    return bool(is_teaser or in_frame or features["in_promo"] or features["in_comments"])


def is_detail(column: Column, features: Features) -> bool:
    """A value behind a caption of its own, in the body of the page."""
    if not column.is_marked or column.whole or column.position or is_aside(features):
        return False
    is_button = column.distinct == 1 and (features["linked"] or features["size"] > log1p(SHORT_CHARS))
    return not (is_button or features["ragged"])


def is_named(column: Column, features: Features) -> bool:
    """Whether a caption, a heading, a declaration or a common word in its markup says what it is."""
    if is_detail(column, features):
        return True
    if column.distinct < 2 or column.fill < SOME or features["unseen"]:
        return False
    if is_stated(column, features):
        return True
    if not column.is_shown or is_aside(features) or (features["in_chrome"] and not features["breadcrumb"]):
        return False
    if column.whole or (column.position and not column.stands_apart):
        return False
    if not column.many and icon_meanings(column):
        return True
    is_known = features["name_known"] or (features["caption_known"] and column.is_labelled)
    if column.many:
        return bool(is_known or column.is_labelled) and features["template_leaves"] < 1
    return bool(is_known) and features["repeated_around"] < 1


def is_stated(column: Column, features: Features) -> bool:
    """A property that the page declares of its subject."""
    if column.whole or column.position or column.fill < SOME or features["in_card"] or column.distinct < 2:
        return False
    if column.node.place in ("@datetime", "@class"):
        return features["levels_to_headline"] < _NEAR_LEVELS
    holder = column.node.holder
    name = column.cut.json or holder.get("itemprop") or holder.get("property") or holder.get("name", "")
    if is_about_something_else(column, name):
        return False
    if is_declared(column):
        return ":" in name or names_a_value(name) or holder.tag != "meta" or "itemprop" in holder.attrib
    key = name.removesuffix(".name").rpartition(".")[2]
    is_plain_key = all(concept_of(word) or word.isdigit() for word in words_of(key))
    if features["kind_website"] or column.texts[0].startswith("/"):
        return False
    return is_plain_key and 0 <= features["json_from_title"] <= 2 and features["size"] < log1p(SHORT_CHARS)


def is_about_something_else(column: Column, name: str = "") -> bool:
    return _NOT_THE_SUBJECT.search(name or column.cut.json) is not None
