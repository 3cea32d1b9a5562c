"""Taking columns in the model's order, so that each is a whole value and none repeats a better one.

    <p>By Ann Lee on 3 May 2020</p>

offers the line, "Ann Lee", the date, and "Ann Lee on 3 May 2020". Once the name and the date are taken, the
line adds nothing, and the last is no value at all.
"""

import re
from dataclasses import dataclass, field, replace
from math import log1p

from induction.learn.columns.candidates import candidates, is_unlikely
from induction.learn.columns.captions import COLONS
from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import concept_of, concepts, names_a_value, words_of
from induction.learn.columns.types import KINDS, SHORT_CHARS
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import (
    column_features,
    copies,
    is_declared,
    is_first_item,
    lists_from,
    own_names,
)
from induction.learn.rank.model import Features, model
from induction.learn.rules.search import write_field
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.wrapper.fields import Field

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
        twins = [
            clean[other] for other in copies(column) if other in clean and other.is_shown and not other.whole
        ]
        twins = [
            twin for twin in twins if twin.column.keys == column.keys and twin.column.many == column.many
        ]
        return max(twins, key=lambda twin: twin.worth, default=None)
    for items in lists_from(column) if _opens_list(own) else ():
        if items in clean and is_first_item(column, items) and clean[items].features["scattered"] < MOST:
            return clean[items]
    return None


def _opens_list(own: Ranked) -> bool:
    """Where there are several like values, the first alone would silently lose the others."""
    features = own.features
    is_item = features["linked"] > MOST or features["tag_item"]
    return bool(features["opens_list"] and is_item and not own.column.stands_apart and not _has_kind(own))


def is_clean(own: Ranked) -> bool:
    """Whether it is one whole value, or one list of like values."""
    column, features = own.column, own.features
    if (features["ragged"] > SOME and not column.is_link) or features["in_prose"] > MOST:
        return False
    if features["lines"] if column.cut.after and not column.many else features["holds_caption"] > MOST:
        return False
    # Template text is a value only behind a caption, as "In stock" is.
    is_loose = column.caption and not (column.is_labelled or column.whole or _has_kind(own))
    if features["template_leaves"] > NEARLY_ALL and is_loose:
        return False
    if column.whole and not _is_clean_part(own):
        return False
    if column.many:
        if features["scattered"] > MOST and not (column.is_labelled or column.is_marked):
            is_sure = own.worth >= HIGH_WORTH and not column.pages.outer
            return is_sure and bool(features["count"]) and not _has_kind(own)
        # A record's figures are so many columns.
        if column.pages.outer and features["digits"] > MOST and not column.is_labelled:
            return False
        return max(features["mixed_list"], features["box"], features["fragment"]) <= MOST
    if features["fragment"] > MOST:
        is_amount = features["kind_number"] > NEARLY_ALL and column.pages.outer
        return own.worth >= (FAIR_WORTH if is_amount else HIGH_WORTH) and not column.is_marked
    if features["box"] > MOST and not (column.is_marked or (column.whole and _has_kind(own))):
        return own.worth >= HIGH_WORTH and not column.pages.outer
    # The third of however many authors is no value, but the last of a trail of links is.
    if features["any_item"] and not features["breadcrumb"] and own.worth < FAIR_WORTH:
        return column.position == 1 and (_has_kind(own) or not features["opens_list"])
    return True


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
    joint = (edges + cut.split).strip()
    if joint in ("-", "/", "_") and f" {joint} " not in whole.texts[0]:
        return False
    if "," not in edges + cut.split:
        return "." not in edges and cut.split != " "
    # Commas divide sentences and lists too, but then their number varies.
    return _is_address(column) or len({text.count(",") for text in whole.texts}) == 1


def _is_address(column: Column) -> bool:
    return not concepts(f"{column.caption} {own_names(column, 2)}").isdisjoint({"address", "location"})


def is_part_of_line(own: Ranked) -> bool:
    """Whether it is cut from a line of several values near the headline, by a sign or by its type."""
    column, cut = own.column, own.column.cut
    if column.whole is None or column.many or own.features["levels_to_headline"] > _NEAR_LEVELS:
        return False
    signs = "·•|," if cut.part and _is_address(column) else "·•|"
    return _has_kind(own) or any(sign in cut.after + cut.before + cut.split for sign in signs)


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


@dataclass
class Selection:
    """Columns taken so far, as fields."""

    taken: list[Column] = field(default_factory=list)
    """With those that stand in the row already, such as its title."""
    fields: dict[str, Field] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)

    def is_new(self, own: Ranked) -> bool:
        column = own.column
        for other in self.taken:
            if not (column.repeats(other) or (other.repeats(column) and column.overlaps(other))):
                continue
            # Two captions say two things, even if a small sample gives them the same few values.
            is_other_row = column.is_marked and other.is_marked and column.caption != other.caption
            is_other_row = is_other_row and not column.overlaps(other)
            # "Ann, Bo" is one text to some and two names to others.
            is_split = column.many != other.many and column.overlaps(other) and own.worth >= FAIR_WORTH
            if not (is_other_row and column.distinct <= 2) and not (
                is_split and (column.whole or other.whole)
            ):
                return False
        return True

    def overlaps(self, column: Column) -> bool:
        return any(column.overlaps(other) for other in self.columns.values())

    def has_room_for(self, own: Ranked) -> bool:
        """Whether it adds to the taken columns that it shares text with. A plain value always does."""
        column = own.column
        shared = [other for other in self.columns.values() if column.overlaps(other)]
        shared = [other for other in shared if _shares_text(column, other)]
        if not shared:
            return True
        if any(other.many and not other.whole for other in shared):
            is_category = own.features["breadcrumb"] and "category" not in self.fields
            is_own = not (column.position or column.whole or column.caption) and own.worth >= FAIR_WORTH
            return not column.many and bool(column.stands_apart or is_category or is_own)
        if column.many:
            is_split = bool(column.whole) and len(shared) == 1 and shared[0].cut.is_whole
            return own.worth >= (FAIR_WORTH if is_split else HIGH_WORTH) and not any(o.many for o in shared)
        if column.whole:
            # Parts of one text may not overlap each other.
            if any(other.whole for other in shared):
                return False
            is_recut = any(_is_recut(column, other) for other in shared)
            if is_recut and not _has_kind(own):
                return own.worth >= HIGH_WORTH and not any(other.is_marked for other in shared)
            return _has_kind(own) or _is_set_apart(column)
        if any(_is_recut(other, column) or _is_recut(column, other) for other in shared):
            return bool(column.pages.outer) and (own.worth >= FAIR_WORTH or all(o.whole for o in shared))
        if own.features["box"] > MOST or own.features["fragment"] > MOST:
            return own.worth >= HIGH_WORTH
        if sum(other.whole is not None for other in shared) > 1 and not column.pages.outer:
            return False
        return all(_is_inside(column, other) or other.whole for other in shared)

    def add(self, name: str, column: Column) -> bool:
        """Take the column, if a rule reads it."""
        found = write_field(name, column)
        if found:
            self.put(found, column)
        return found is not None

    def put(self, reader: Field, column: Column) -> None:
        self.taken.append(column)
        self.fields[reader.name], self.columns[reader.name] = reader, column


def _is_set_apart(column: Column) -> bool:
    """Whether a sign or the template's words, rather than a mere comma or space, end the part."""
    cut = column.cut
    return bool(
        (cut.after + cut.before + cut.split).strip(" ,.") or column.pages.outer or _is_address(column)
    )


def _pairs(column: Column, other: Column) -> list[tuple[str, str]]:
    return [(column.keys[index], other.keys[index]) for index, _ in column.sample if index in other.keys]


def _shares_text(column: Column, other: Column) -> bool:
    """Two values that are read from one node may lie side by side."""
    if column.many or other.many:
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
