"""The column nearest to a stored profile, or none: how a field is found again after a redesign.

    before: <td>Price:</td><td>£12</td>        after: <span class="cost">£14</span>

No single clue is needed, because a redesign may change any of them. The model weighs how alike the values
look, what stands around them, and whether pages that were seen before still give their known values.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import log, log1p
from statistics import fmean
from typing import NamedTuple

from induction.learn.columns.candidates import candidates, cut_column
from induction.learn.columns.column import Column, match_key
from induction.learn.columns.cuts import Cut
from induction.learn.columns.lexicon import concept_of, concepts, share_in, words_of
from induction.learn.columns.profile import (
    SHOWN_CHARS,
    caption_words,
    digit_share,
    inner_names,
    look_of,
    setting_of,
    shape,
    value_words,
)
from induction.learn.columns.spots import finder
from induction.learn.columns.units import PageSet
from induction.learn.rank.assign import Match, Standard, assign
from induction.learn.rank.features import column_features, copies, own_names
from induction.learn.rank.model import Features, model
from induction.learn.rank.proof import (
    Proof,
    counts_position,
    holds_its_position,
    is_declared_so,
    is_former_price,
    is_struck,
    proof_of,
)
from induction.learn.rank.ranking import ranked
from induction.learn.rank.wanted import Wanted
from induction.learn.rank.wording import template_phrases
from induction.learn.rules.renamed import renamed_fields
from induction.learn.schema.clues import twins_of
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.teach.choosing import learn_field, likeness
from induction.learn.teach.goals import Goal
from induction.page.hints import REMEMBERED_NAMES
from induction.wrapper.baseline import Look, Setting
from induction.wrapper.fields import Field

STANDARD = Standard(chance=0.3, lead=2.5)
# What may follow a figure and leave its meaning, as in "£12 + £4 fee". A bare word may not: "£12 deposit".
_RIDER = re.compile(r"\s[+/].*|\*$")
# Settings are costly to work out, so only the columns whose values fit best get one.
_SHORTLIST = 60
_OWN_FEATURES = (
    "fill crowd position ragged holds_caption template_leaves in_chrome in_promo in_comments struck one_kind "
    "one_shape marked repeated_around in_card opens_list words_between attribute json cut_part text_node "
    "leaves"
).split()
_PLENTY = 4
_PROVEN_ODDS = 10
_DIGIT, _LETTERS = re.compile(r"\d"), re.compile(r"[^\W\d]+")


class Found(NamedTuple):
    match: Match
    is_proven: bool


class _Sketch(NamedTuple):
    length: float
    digits: float
    spelling: frozenset[str]
    names: frozenset[str]
    is_headline: bool


def find_columns(
    wanted: Mapping[Wanted, Proof],
    kept: Sequence[tuple[Wanted, Column]],
    pages: PageSet,
    accepts: Callable[[Wanted, Match], bool],
) -> dict[str, Found]:
    """By name, the match of each wanted field that has one. Each is given with the proof that it needs.

    `kept` are the fields that still work. Proven columns are shared out first, if `accepts` agrees.
    """
    proven: dict[Wanted, list[Match]] = {}
    likely: dict[Wanted, list[Match]] = {}
    for own, needed in wanted.items():
        columns, rows = match_candidates(own, pages)
        proven[own], likely[own] = [], []
        # Where the known values are still on their pages, a column that has none of them is another's.
        are_there = any(map(_is_known, rows))
        is_usurped = any(row["incumbent"] and row["proof"] == Proof.AGAINST for row in rows)
        refuted = (column for column, row in zip(columns, rows, strict=True) if row["proof"] == Proof.AGAINST)
        is_recaptioned = own.field.many and any(_has_its_markup(own, column) for column in refuted)
        for column, row, chance in zip(columns, rows, _chances(rows), strict=True):
            is_anothers = are_there and row["known"] == 0 and _is_comparable(own, column)
            # Where something else has taken the value's place, its old markup far away is a teaser's.
            is_far = is_usurped and column.is_shown and not column.is_labelled and row["near"] < -log(2)
            # Where its own list is still there under another caption, a like list beside it is another.
            is_list = column.is_shown and column.many and not column.is_marked
            is_beside = is_list and (is_usurped or is_recaptioned) and not _has_its_markup(own, column)
            is_proven = row["proof"] >= (Proof.KNOWN if is_far or is_beside else needed) and not is_anothers
            # A close call goes to the column that is as far from the headline as the field was.
            twins = twins_of(column) if chance >= STANDARD.chance else ()
            match = Match(column, chance, bool(row["same_offset"]), twins)
            (proven if is_proven else likely)[own].append(match)
        # A rule that still reads the field is not exchanged for another reading of the same values.
        for match in proven[own]:
            if (
                match.column.reader is own.field
                and match.chance >= STANDARD.chance
                and _is_full(own, match.column)
            ):
                proven[own] = [match]
                break
    sure = assign(proven, kept, STANDARD, _were_twins, accepts)
    taken = [*kept, *((own, match.column) for own, match in sure.items())]
    unmoved = [own.field for own, column in taken if column.repeats(own.read_from(pages))]
    for own in wanted:
        current = own.read_from(pages)
        is_free = own not in sure and not any(current.repeats(column) for _, column in taken)
        if is_free and holds_its_position(own, current, unmoved):
            sure[own] = Match(current, STANDARD.chance)
            taken.append((own, current))
    unsure = assign({own: likely[own] for own in wanted if own not in sure}, taken, STANDARD, _were_twins)
    return {own.field.name: Found(match, own in sure) for own, match in (sure | unsure).items()}


def _has_its_markup(wanted: Wanted, column: Column) -> bool:
    return bool(wanted.trace.setting.inner) and inner_names(column) == wanted.trace.setting.inner


def _is_known(row: Features) -> bool:
    return row["known"] == 1 and row["proof"] == Proof.KNOWN


def _is_comparable(wanted: Wanted, column: Column) -> bool:
    return len(wanted.seen) > 1 and wanted.has_its_shape(column)


def match_candidates(wanted: Wanted, pages: PageSet) -> tuple[list[Column], list[dict[str, float]]]:
    """The columns that could be the field's, with their features."""
    old, look = wanted.field, wanted.trace.look
    offered = [own for own in candidates(pages) if own.many == old.many or (old.many and look.count == 1)]
    cut = (
        Cut.of(old.rules[0])._replace(json="", join=False, hidden=False, unstruck=False, drop="")
        if old.rules
        else Cut()
    )
    if not cut.is_whole:
        # The old rule's own steps may still apply.
        marks = cut.after + (cut.split or cut.before)
        uncut = [own for own in candidates(pages) if own.cut.is_whole and not own.many and own.is_shown]
        offered += (
            cut_column(own, cut)
            for own in uncut
            if all(mark in own.texts[0] for mark in (cut.after, marks.removeprefix(cut.after)))
        )
    nearest = sorted((own for own in offered if own.cells), key=lambda own: _distance(wanted, own))[
        :_SHORTLIST
    ]
    columns = [wanted.read_from(pages)]
    complete = (own for own in (*columns, *nearest) if len(wanted.agreeing(own)) == len(wanted.seen))
    if not any(_has_all_known(wanted, own) for own in complete):
        columns += _from_known(wanted, pages)
    columns = [own for own in columns if own.cells]
    renamed = _by_renamed_rule(wanted, (*columns, *nearest))
    columns += renamed
    rows = [_pair_features(wanted, column) for column in (*columns, *nearest)]
    for column, row in zip((*columns, *nearest), rows, strict=True):
        row["is_old_rule"] = column.reader is wanted.field or column in renamed
    for name in ("trigrams", "shapes", "known", "caption_like", "names_like", "near", "closeness", "worth"):
        best = max((row[name] for row in rows), default=0)
        for row in rows:
            row[f"{name}_to_best"] = row[name] - best
    return [*columns, *nearest], rows


def _chances(rows: Sequence[Features]) -> list[float]:
    """The model's, but a headline stays the headline however its values look: titles may be anything.

    And a column that gives every known value, or has the caption or the name, is likely even in a form
    that the model has not met. So is a figure that its old rule now reads with a rider, a date
    that is written anew, and whatever its old path still reads in the page's JSON.
    """
    chances = model("match").chances(rows)
    for at, row in enumerate(rows):
        is_headline = row["both_headline"] and row["echo"] > NEARLY_ALL and row["fill"] == 1
        if is_headline and row["leaves"] <= log1p(1) and not row["is_cut"] and row["known"] != 0:
            chances[at] = max(chances[at], NEARLY_ALL)
        is_known = row["known"] == 1 and row["known_values"] > 1
        is_stated = row["is_stated"] and row["known"] != 0 and row["like_kind"] > NEARLY_ALL
        is_captioned = is_stated and row["had_caption"] and row["marked"]
        is_alike = row["like_length"] > NEARLY_ALL and not row["is_cut"]
        if is_known or is_captioned or (is_stated and (is_alike or row["is_declared_so"])):
            chances[at] = _PROVEN_ODDS * chances[at] / (1 + (_PROVEN_ODDS - 1) * chances[at])
        is_in_place = row["incumbent"] and row["is_stated"] and row["same_tag"] == 2
        is_said = row["same_caption"] or (row["name_match"] and row["has_caption"])
        is_redated = row["is_stated"] and is_said and row["both_dates"] and not row["shapes"]
        has_rider = is_in_place and row["has_rider"]
        is_same_path = (
            row["same_path"] and row["is_stated"] and (row["known"] != 0 or row["old_digits"] > MOST)
        )
        if (is_captioned and is_alike) or is_redated or has_rider or is_same_path or row["both_struck"]:
            chances[at] = max(chances[at], STANDARD.chance)
    return _by_known_values(rows, chances)


def _by_known_values(rows: Sequence[Features], chances: list[float]) -> list[float]:
    """Of the columns that give every known value, the one that has changed least is the field's."""
    known = [at for at, row in enumerate(rows) if _is_known(row)]
    if not known:
        return chances
    best = min(known, key=lambda at: (_departures(rows[at]), -chances[at]))
    for at, row in enumerate(rows):
        if _departures(row) > _departures(rows[best]):
            chances[at] = min(chances[at], STANDARD.chance)
    if rows[best]["known_values"] > 1 or rows[best]["both_struck"]:
        chances[best] = max(chances[best], NEARLY_ALL)
    return chances


def _departures(row: Features) -> tuple[float, ...]:
    """How the column differs from what the field was, the gravest first.

    Values on pages that had none; other items; a move between the text and the data; a count where the old
    rule needed none, as the first price of a page that has none is a teaser's; a stray sign at an end;
    another rule than the old one.
    """
    is_ragged = row["ragged"] > MOST
    grave = row["surplus"], not row["same_items"], row["other_source"], row["newly_counted"]
    return *grave, is_ragged, not row["is_old_rule"]


def _were_twins(a: Wanted, b: Wanted) -> bool:
    """Whether the two mostly had the same values, as a price and a regular price have."""
    ours, theirs = set(a.trace.digests.split()), set(b.trace.digests.split())
    is_same = (a.trace.look, a.trace.known, ours) == (b.trace.look, b.trace.known, theirs)
    return is_same or len(ours & theirs) > MOST * max(1, min(len(ours), len(theirs)))


def _is_full(wanted: Wanted, column: Column) -> bool:
    look = wanted.trace.look
    return column.fill >= look.filled / look.pages and len(wanted.agreeing(column)) == len(wanted.seen)


def _has_all_known(wanted: Wanted, column: Column) -> bool:
    for unit, values in wanted.known.items():
        found = column.cells[unit].values[: len(values)] if unit in column.cells else ()
        if [match_key(text[:SHOWN_CHARS]) for text in found] != list(map(match_key, values)):
            return False
    return True


def _from_known(wanted: Wanted, pages: PageSet) -> list[Column]:
    """The column that known values teach, which can be cut and joined in ways that no candidate is."""
    goals = []
    for index, values in wanted.known_in(pages).items():
        struck = (leaf.text for leaf in pages.units[index].leaves if leaf.is_struck)
        is_former = wanted.is_never_struck and values[0] in struck
        if not is_former and all(map(finder(pages, index).holds, values)):
            goals.append(Goal(index, tuple(values)))
    # Few pages may have a sale, and little else on them is struck out.
    is_enough = len(goals) > (not wanted.trace.setting.struck)
    field = learn_field(wanted.field.name, goals, pages, many=wanted.field.many) if is_enough else None
    return [Column.read(field, pages)] if field and not _is_cut_by_chance(wanted, field) else []


def _by_renamed_rule(wanted: Wanted, columns: Sequence[Column]) -> list[Column]:
    """What the old rule reads with the markup's new names, if that is every known value and no more.

    On a known page a box may hold nothing but the value, so there can be several readings to choose from.
    """
    holders = [own for own in columns if wanted.seen and len(wanted.agreeing(own)) == len(wanted.seen)]
    if not holders or holders[0].reader is wanted.field:
        return []
    readings: dict[tuple[tuple[str, ...], ...], Column] = {}
    for holder in holders[:_PLENTY]:
        for field in renamed_fields(wanted.field, holder, min(wanted.seen)):
            column = Column.read(field, holder.pages)
            is_known = len(wanted.agreeing(column)) == len(wanted.seen) and not wanted.surplus(column)
            if is_known and _is_as_full(wanted, column, holder):
                readings.setdefault(tuple(cell.values for cell in column.cells.values()), column)
    return list(readings.values())


def _is_as_full(wanted: Wanted, column: Column, other: Column) -> bool:
    """Whether it fills as many pages as `other` does, or about as many as the field did."""
    look = wanted.trace.look
    return column.fill >= min(other.fill, NEARLY_ALL * look.filled / look.pages)


def _is_cut_by_chance(wanted: Wanted, field: Field) -> bool:
    """A few titles may all have three words, and a few codes be spelt in an address as on the page."""
    rule = field.rules[0]
    if any(Cut.of(old) == Cut.of(rule) for old in wanted.field.rules):
        return False
    counts_words = rule.split == " " and bool(rule.through)
    return counts_words or (rule.xpath.endswith(("/@href", "/@action")) and not Cut.of(rule).is_whole)


def _distance(wanted: Wanted, column: Column) -> float:
    """A rough one, from the values and the caption alone."""
    known = column.pages.remembered(_sketches)
    if column not in known:
        texts = column.texts[::2]
        spelling = frozenset().union(*map(_trigrams, texts))
        index, _ = column.sample[0]
        known[column] = _Sketch(
            log(fmean(map(len, texts))),
            fmean(map(digit_share, texts)),
            spelling,
            concepts(f"{column.caption} {own_names(column)}"),
            index in column.spans and column.spans[index][0][0] == column.pages.headlines[index],
        )
    (length, digits, spelling, names, is_headline), look = known[column], wanted.trace.look
    distance = abs(length - log(max(1, look.length))) + 2 * abs(digits - look.digits) * (not look.dates)
    distance += (
        abs(column.fill - look.filled / look.pages) + log(column.crowd) / 2 + (not column.is_shown) / 2
    )
    distance += abs(column.distinct / len(column.cells) - look.distinct / look.filled)
    old, meant = wanted.trace.setting, concepts(f"{wanted.field.name} {wanted.trace.setting.caption}")
    distance -= 2 * (bool(column.caption) and caption_words(column.caption) == old.caption)
    distance -= 2 * len(wanted.agreeing(column)) / max(1, len(wanted.seen))
    distance -= not meant.isdisjoint(names)
    distance -= 2 * (old.struck and is_struck(column))
    distance -= 2 * (is_headline and old.offset == 0)
    return (
        distance
        - len(spelling & _known_trigrams(wanted.samples)) / len(spelling)
        - (column.whole is None) / 4
    )


def _sketches(_: PageSet) -> dict[Column, _Sketch]:
    return {}


def _described(pages: PageSet) -> dict[Column, tuple[Look, Setting, Mapping[str, float]]]:
    return {}


def _pair_features(wanted: Wanted, column: Column) -> dict[str, float]:
    described = column.pages.remembered(_described)
    if column not in described:
        features = column_features(column)
        own = {name: features[name] for name in _OWN_FEATURES}
        own["worth"] = column.pages.remembered(_worths).get(column) or model("column").chances([features])[0]
        described[column] = (look_of(column), setting_of(column), own)
    look, setting, own_features = described[column]
    same, proof = wanted.agreeing(column), proof_of(wanted, column, setting)
    return {
        **own_features,
        **_look_features(wanted, column, look),
        **_setting_features(wanted, column, setting),
        "closeness": -_distance(wanted, column),
        "is_cut": not column.cut.is_whole,
        "incumbent": column.reader is wanted.field,
        "known": len(same) / len(wanted.seen) if wanted.seen else -1,
        "known_values": min(_PLENTY, len({column.keys[unit] for unit in same})),
        "surplus": wanted.surplus(column),
        "same_items": _has_all_known(wanted, column),
        "same_path": any(rule.json and rule.json == column.cut.json for rule in wanted.field.rules),
        "newly_counted": bool(column.position) and not counts_position(wanted.field),
        "proof": proof,
        "is_stated": proof >= Proof.STATED,
        "is_declared_so": proof >= Proof.STATED and is_declared_so(wanted, column),
    }


def _worths(pages: PageSet) -> dict[Column, float]:
    return {own.column: own.worth for own in ranked(pages)}


def _look_features(wanted: Wanted, column: Column, new: Look) -> dict[str, float]:
    old, words = wanted.trace.look, set(wanted.trace.look.words.split())
    units = min(old.filled, new.filled)
    was, now = ((min(look.distinct, units) - 1) / max(1, units - 1) for look in (old, new))
    patterns = set(map(_pattern, wanted.samples))
    return {
        **likeness(column.texts, wanted.samples),
        "stretch": log(max(1, new.length) / max(1, old.length)),
        "stretch_size": abs(log(max(1, new.length) / max(1, old.length))),
        "shapes": sum(
            min(count / old.filled, new.shapes.get(shape, 0) / new.filled)
            for shape, count in old.shapes.items()
        ),
        "pattern": fmean(_pattern(text) in patterns for text in column.texts),
        "has_rider": old.digits > MOST
        and all(shape(_RIDER.sub("", text)) in old.shapes for text in column.texts)
        and any(map(_RIDER.search, column.texts)),
        "digits_gap": abs(old.digits - new.digits),
        "both_dates": min(old.dates, new.dates) > NEARLY_ALL,
        "dates_gap": abs(old.dates - new.dates),
        "fill_gap": new.filled / new.pages - old.filled / old.pages,
        "variety_gap": abs(was - now),
        "count_gap": abs(log(new.count / old.count)),
        "trigrams": _spelling(wanted, column),
        "familiar": fmean(not words.isdisjoint(value_words(cell.values)) for _, cell in column.sample)
        if words
        else -1,
        "old_length": log(max(1, old.length)),
        "old_digits": old.digits,
        "old_dates": old.dates,
        "old_variety": was,
        "old_shapes": len(old.shapes),
    }


def _setting_features(wanted: Wanted, column: Column, new: Setting) -> dict[str, float]:
    old, name = wanted.trace.setting, concepts(wanted.field.name)
    was, now = old.tags.split() or [""], new.tags.split() or [""]
    has_place = old.offset is not None and new.offset is not None
    before, after = old.offset or 0, new.offset or 0
    aliases = concepts(" ".join(f"{other.caption} {own_names(other)}" for other in copies(column)[:4]))
    # The pages since a field was lost no longer have its caption.
    had_caption = old.caption in wanted.captions or (not wanted.field.rules and bool(old.label))
    return {
        "had_caption": had_caption,
        "has_caption": bool(new.caption),
        "same_caption": bool(old.caption) and old.caption == new.caption,
        "other_caption": _is_other_caption(wanted, new.caption),
        "caption_elsewhere": had_caption
        and old.caption not in new.caption
        and old.caption in column.pages.remembered(template_phrases),
        "synonym": bool(_known_concepts(old.caption) & _known_concepts(new.caption)),
        "caption_like": _overlap(old.caption, new.caption)
        or share_in(concepts(old.caption), concepts(new.names)) / 2,
        "same_suffix": bool(old.suffix) and old.suffix == new.suffix,
        "same_tag": (was[0] == now[0]) + (was == now),
        "other_source": was[0] != now[0] and any(tag.startswith(("@", "json")) for tag in (was[0], now[0])),
        "names_like": _overlap(old.names, new.names),
        "region_like": _overlap(old.region, new.region),
        "name_match": share_in(
            name, concepts(f"{column.caption} {new.caption} {own_names(column)} {column.cut.before}")
        ),
        "name_near": share_in(name, concepts(new.names) | aliases),
        "echo": min(old.echo, new.echo),
        "echo_gap": abs(old.echo - new.echo),
        "near": -abs(log(3 + abs(before)) - log(3 + abs(after))) - (before * after < 0) if has_place else -3,
        "same_offset": has_place and abs(before - after) <= 1,
        "both_struck": old.struck and is_former_price(column),
        "both_headline": has_place and before == after == 0,
    }


def _is_other_caption(wanted: Wanted, caption: str) -> float:
    """ "Our invoice price" is the old "Invoice price" reworded, rather than the old "Price"."""
    if caption in wanted.other_captions:
        return 1.0
    own = wanted.trace.setting.caption
    inside = (other for other in wanted.other_captions if f" {other} " in f" {caption} ")
    return (len(max(inside, key=len, default="")) > len(own) * (own in caption)) / 2


def _known_concepts(words: str) -> set[str]:
    return set(filter(None, map(concept_of, words_of(words))))


def _overlap(ours: str, theirs: str) -> float:
    a, b = concepts(ours), concepts(theirs)
    return (share_in(a, b) + share_in(b, a)) / 2


def _spelling(wanted: Wanted, column: Column) -> float:
    """How much of the values' spelling the old ones had."""
    return fmean(
        len(own & _known_trigrams(wanted.samples)) / len(own) for own in map(_trigrams, column.texts)
    )


@lru_cache(maxsize=1)
def _known_trigrams(samples: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(_trigrams, samples))


@lru_cache(maxsize=REMEMBERED_NAMES)
def _trigrams(text: str) -> frozenset[str]:
    padded = f" {text[:SHOWN_CHARS].casefold()} "
    return frozenset(padded[at : at + 3] for at in range(len(padded) - 2))


def _pattern(text: str) -> str:
    return _LETTERS.sub("a", _DIGIT.sub("9", text))
