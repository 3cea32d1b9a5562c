"""Taking columns in the model's order, so that each is a whole value and none repeats a better one.

    <p>By Ann Lee on 3 May 2020</p>

offers the line, "Ann Lee", the date, and "Ann Lee on 3 May 2020". Once the name and the date are taken, the
line adds nothing, and the last is no value at all.
"""

import re
from dataclasses import dataclass, field
from math import log1p

from induction.learn.columns.candidates import candidates
from induction.learn.columns.captions import COLONS
from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import concepts, names_a_value
from induction.learn.columns.types import KINDS, SHORT_CHARS
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import column_features, is_declared, is_first_item, lists_from, own_names
from induction.learn.rank.model import Features, model
from induction.learn.rules.search import write_field
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.wrapper.fields import Field

# The chances of being wanted at which a column is kept: at all, without a name, and in spite of a flaw.
SOME_WORTH, FAIR_WORTH, HIGH_WORTH = 0.005, 0.05, 0.15
# What describes the site, the page's frame or a picture's file, rather than the page's subject.
_NOT_THE_SUBJECT = re.compile(
    r"^(?:WebSite|SiteNavigationElement|ItemList|ImageObject|FAQPage)\.|\b(?:logo|potentialAction|mainEntityOfPage"
    r"|isPartOf|sameAs|articleBody|comment|width|height|secure_url|site_name|locale|alt|caption|position|headline"
    r"|twitter|url|item|thumbnailUrl|review)\b(?!.name)|\.(?:author|publisher)\.(?!name)|og:(?:title|type)"
)


@dataclass(frozen=True, eq=False)
class Ranked:
    column: Column
    features: Features
    worth: float
    """The chance that a person would label it."""


def ranked(pages: PageSet) -> list[Ranked]:
    """Every candidate, the best first."""
    return pages.remembered(_ranked)


def _ranked(pages: PageSet) -> list[Ranked]:
    columns = candidates(pages)
    features = [column_features(column) for column in columns]
    found = map(Ranked, columns, features, model("column").chances(features))
    return sorted(found, key=lambda own: -own.worth)


def whole_list(own: Ranked) -> Ranked:
    """Where a caption has several like values, its first alone would silently lose the others."""
    if (
        own.features["opens_list"]
        and own.column.caption
        and own.features["linked"] + own.features["tag_item"]
    ):
        items = next(other for other in lists_from(own.column) if is_first_item(own.column, other))
        items.is_marked = own.column.is_marked
        return Ranked(items, own.features, own.worth)
    return own


def is_clean(own: Ranked) -> bool:
    """Whether it is one whole value, or one list of like values."""
    column, features = own.column, own.features
    if features["ragged"] > SOME or (features["template_leaves"] > NEARLY_ALL and column.many):
        return False
    if column.whole and not _is_clean_part(own):
        return False
    is_composite = features["box"] > MOST or features["mixed_list"] or features["fragment"]
    if is_composite and not column.is_marked and (column.pages.outer or own.worth < HIGH_WORTH):
        return False
    if own.worth >= HIGH_WORTH:
        return True
    # The third of however many authors is no value, but the last of a trail of links is.
    is_any_item = column.position and not float(column.crowd).is_integer() and not features["breadcrumb"]
    if is_any_item and not (column.position == 1 and (_has_kind(own) or not features["opens_list"])):
        return False
    return not (features["holds_caption"] > NEARLY_ALL and features["lines"] and not column.caption)


def _has_kind(own: Ranked) -> bool:
    return any(own.features[f"kind_{kind}"] > NEARLY_ALL for kind in KINDS if kind != "number")


def _is_clean_part(own: Ranked) -> bool:
    """A part is a value if its type or the words at its edge say so, or a separator sets it apart."""
    column, features, cut = own.column, own.features, own.column.cut
    whole, edges = column.whole or column, cut.after + cut.before
    if column.is_marked and not cut.after and not cut.split and not cut.before.strip("|·•;,( "):
        return True
    if features["words_between"] and not column.many:
        return False
    if features["declared_copy"] or any(
        features[f"kind_{kind}"] > NEARLY_ALL for kind in KINDS if kind != "number"
    ):
        return True
    if whole.many:
        return not any(map(str.isalpha, edges))
    if any(map(str.isalpha, edges)):
        is_counted = features["kind_number"] > NEARLY_ALL and features["runs"] <= 1 and not cut.after
        return names_a_value(edges) or cut.after.rstrip().endswith(COLONS) or is_counted
    if column.many:
        return (
            bool(features["count_varies"])
            and not features["sentence"]
            and features["size"] < log1p(SHORT_CHARS / 2)
        )
    if "," not in edges + cut.split:
        return "." not in edges and cut.split != " "
    # Commas divide sentences and lists too, but then their number varies.
    is_address = not concepts(f"{column.caption} {own_names(column, 2)}").isdisjoint({"address", "location"})
    return is_address or len({text.count(",") for text in whole.texts}) == 1


def is_detail(column: Column, features: Features) -> bool:
    """A value behind a caption of its own, in the body of the page."""
    is_aside = (
        features["in_card"] or features["in_chrome"] > 1 or features["in_promo"] or features["in_comments"]
    )
    is_whole = not column.whole and not column.position and not features["holds_caption"]
    is_button = features["linked"] and column.distinct == 1
    return (
        column.is_marked
        and is_whole
        and not (is_aside or is_button or features["ragged"] or features["opens_list"])
    )


def is_stated(column: Column, features: Features) -> bool:
    """A property that the page declares of its subject."""
    if column.whole or column.position or column.fill < SOME or features["in_card"] or column.distinct < 2:
        return False
    if column.node.place in ("@datetime", "@class"):
        return features["levels_to_headline"] <= 3
    holder = column.node.holder
    name = column.cut.json or holder.get("itemprop") or holder.get("property") or holder.get("name", "")
    if is_about_something_else(column, name):
        return False
    if is_declared(column):
        return ":" in name or names_a_value(name) or holder.tag != "meta" or "itemprop" in holder.attrib
    return (
        0 <= features["json_from_title"] <= 1
        and bool(features["core_concept"])
        and features["size"] < log1p(SHORT_CHARS)
    )


def is_about_something_else(column: Column, name: str = "") -> bool:
    return _NOT_THE_SUBJECT.search(name or column.cut.json) is not None


@dataclass
class Selection:
    """Columns taken so far, as fields."""

    taken: list[Column] = field(default_factory=list)
    """With those that stand in the row already, such as its title."""
    fields: dict[str, Field] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)

    def is_new(self, column: Column) -> bool:
        for other in self.taken:
            # Two captions say two things, even if a small sample gives them the same few values.
            is_other_row = column.is_marked and other.is_marked and column.caption != other.caption
            is_copy = column.repeats(other) or (other.repeats(column) and column.overlaps(other))
            if is_copy and not (is_other_row and column.distinct <= 2):
                return False
        return True

    def overlaps(self, column: Column) -> bool:
        return any(column.overlaps(other) for other in self.columns.values())

    def has_room_for(self, own: Ranked) -> bool:
        """Whether it stands apart from the taken columns, is a part of one, or is what they are parts of."""
        column = own.column
        shared = [other for other in self.taken if column.overlaps(other) and _shares_text(column, other)]
        if not shared:
            return True
        if any(_is_recut(column, other) or _is_recut(other, column) for other in shared):
            return (own.worth >= HIGH_WORTH or (bool(column.whole) and _has_kind(own))) and not column.many
        is_part = len(shared) == 1 and not shared[0].many and _is_inside(column, shared[0])
        is_list = column.many and not any(other.many for other in shared)
        return own.worth >= (
            SOME_WORTH if column.is_marked else FAIR_WORTH if is_part or is_list else HIGH_WORTH
        )

    def add(self, name: str, column: Column) -> bool:
        """Take the column, if a rule reads it."""
        found = write_field(name, column)
        if found:
            self.put(found, column)
        return found is not None

    def put(self, reader: Field, column: Column) -> None:
        self.taken.append(column)
        self.fields[reader.name], self.columns[reader.name] = reader, column


def _pairs(column: Column, other: Column) -> list[tuple[str, str]]:
    return [(column.keys[index], other.keys[index]) for index, _ in column.sample if index in other.keys]


def _shares_text(column: Column, other: Column) -> bool:
    """Two values that are cut from one text may lie side by side."""
    if column.cut.is_whole or other.cut.is_whole:
        return True
    pairs = _pairs(column, other)
    return 2 * sum(ours in theirs or theirs in ours for ours, theirs in pairs) > len(pairs)


def _is_inside(column: Column, other: Column) -> bool:
    pairs = _pairs(column, other)
    return 2 * sum(ours[:SHORT_CHARS] in theirs and ours != theirs for ours, theirs in pairs) > len(pairs)


def _is_recut(column: Column, other: Column) -> bool:
    """Whether `other` only adds the same words to each value."""
    pairs = _pairs(column, other)
    return all(ours in theirs for ours, theirs in pairs) and len({b.replace(a, "", 1) for a, b in pairs}) == 1
