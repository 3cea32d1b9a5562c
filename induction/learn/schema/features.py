"""The features by which the `name` model judges whether a column is the one that a field's name asks for.

    manufacturer: {}        <p>Marke: <a>Bosch</a></p>

has `caption_covered` 1, as both words mean `brand`, and `look` 1, as "Bosch" looks like a name.
"""

from collections.abc import Collection
from math import log1p

from induction.learn.columns.column import Column
from induction.learn.columns.types import KINDS
from induction.learn.columns.units import PageSet
from induction.learn.lists.members import link_of
from induction.learn.rank.model import Features
from induction.learn.rank.ranking import (
    HIGH_WORTH,
    Ranked,
    is_about_something_else,
    is_aside,
    is_clean,
    is_stated_in_attribute,
)
from induction.learn.schema.clues import Clues, clues_of, is_headline, offered_columns, record_title
from induction.learn.schema.exclusions import is_ruled_out
from induction.learn.schema.looks import exact_share, has_typical_values, is_telling, look_share
from induction.learn.schema.meanings import answer, is_short_for, is_usual_kind, vocabulary
from induction.learn.schema.request import Request
from induction.learn.schema.samples import is_like_samples
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.learn.teach.choosing import likeness

_OWN_FEATURES = (
    "is_record fill variety many crowd any_item marked labelled declared json attribute in_card in_chrome "
    "holds_caption box fragment ragged opens_list cut_part words_between fuller_copy unseen other_headlines "
    "declared_copy one_kind distance mixed_list template_leaves"
).split()
# A script's value is about the page's subject if it is this many keys from the headline's, at most.
_NEAR_KEYS = 2


def name_candidates(
    request: Request, pages: PageSet, barred: Collection[Column] = ()
) -> tuple[list[Ranked], list[dict[str, float]]]:
    """The columns that anything speaks for, with their features."""
    offered, rows = [], []
    for own in offered_columns(pages):
        if own.column not in barred and own.column.many <= request.spec.many:
            row = _name_features(request, clues_of(own.column)) | _look_features(request, own)
            is_spoken_for = _has_evidence(row, own) or is_like_samples(request, own.column)
            if is_spoken_for and not is_ruled_out(request, row, own):
                offered.append(own)
                rows.append(row | _column_features(request, own))
    _add_comparisons(rows)
    return offered, rows


def _has_evidence(row: Features, own: Ranked) -> bool:
    """Whether the page says all of the name, or the value's place or look leaves little else."""
    column = own.column
    if is_stated_in_attribute(own) and row["telling_look"] == 1:
        return True
    if not (column.is_shown or column.is_link):
        # Scripts and attributes hold values of every look, about anything.
        is_near_subject = own.features["declared"] or own.features["json_from_title"] <= _NEAR_KEYS
        return bool(row["markup_merit"] >= NEARLY_ALL and row["wrong_look"] <= MOST and is_near_subject)
    is_twin_named = row["twin_covered"] >= (NEARLY_ALL if row["telling_look"] else 1)
    # A word near it that only resembles the name says nothing, as "colored" does not of `color`.
    is_said = row["all_covered"] >= (NEARLY_ALL if row["said_of_itself"] else 1) or is_twin_named
    is_said = is_said or bool(row["said_in_short"] or (row["usual_kind"] and column.is_marked))
    is_placed = row["in_place"] or (
        row["like_headline"] >= SOME and row["wants_headline"] + own.features["in_title"] > MOST
    )
    # Any words are like any others.
    is_shaped_so = row["like_shape"] > NEARLY_ALL and own.features["digits"] and own.worth >= HIGH_WORTH
    is_alike = (row["telling_look"] > NEARLY_ALL or is_shaped_so) and not row["rival_meaning"]
    return bool(is_said or is_placed or is_alike)


def _name_features(request: Request, clues: Clues) -> dict[str, float]:
    features, merits = {}, []
    for source, texts in zip(Clues._fields, clues, strict=True):
        best = request.best_answer(texts)
        merits.append(best.merit)
        features[f"{source}_covered"] = best.covered
        features[f"{source}_merit"] = best.merit
        features[f"{source}_exact"] = best.merit == 1
        features[f"{source}_contrary"] = bool(best.covered and best.contrary)
        is_known = any(term.meanings for terms in texts for term in terms)
        features[f"{source}_other"] = is_known and not best.covered
    together = tuple(term for texts in clues[:3] for terms in texts for term in terms)
    features["all_covered"] = request.best_answer([together]).covered
    features["said"], features["said_in_all"] = max(merits), sum(merits)
    # A price that the page calls a price is no salary.
    features["rival_meaning"] = any(
        vocabulary()[name].look == request.meaning.look for name in clues.meanings()
    )
    features["rival_meaning"] *= bool(request.meaning.words) and not max(merits[:2])
    own_texts = (*clues.caption, *clues.markup)
    features["said_in_short"] = any(is_short_for(name, text) for name in request.names for text in own_texts)
    features["usual_kind"] = any(is_usual_kind(request.names[0], text) for text in clues.caption[:1])
    features["said_of_itself"] = max(merits[:2])
    # "price old" has `price` among its names, and yet is no price to pay.
    narrower = (answer(name, terms) for name in request.names for terms in (*clues.caption, *clues.markup))
    features["said_narrower"] = any(0 < own.covered <= MOST and not own.extra for own in narrower)
    return features


def _look_features(request: Request, own: Ranked) -> dict[str, float]:
    meaning, column, features = request.meaning, own.column, own.features
    is_typical = has_typical_values(meaning, column)
    share = 1.0 if is_typical else look_share(meaning, column)
    kinds = [kind for kind in KINDS if kind != "number" and features[f"kind_{kind}"] > NEARLY_ALL]
    heads = is_headline(column) and bool(
        column.pages.outer or features["in_title"] or features["tag_heading"]
    )
    places = {
        "headline": heads,
        "subject": heads and (meaning.look != "address" or share > MOST),
        "breadcrumb": features["breadcrumb"] and not heads and column.position <= 0,
        "struck": features["struck"] > MOST,
        "link": _is_own_link(column),
    }
    found = {f"is_{place}": float(is_there and place == meaning.place) for place, is_there in places.items()}
    like = likeness(column.texts, request.spec.samples) if request.spec.samples else {}
    return found | {
        "in_place": max(found.values()),
        "wants_headline": meaning.place == "headline",
        "wants_subject": meaning.place == "subject",
        "like_headline": (meaning.place in ("headline", "subject")) * _headline_signs(own),
        "plain_kind": meaning.look in KINDS or meaning.look == "duration" or is_typical,
        "inexact": 1 - exact if (exact := exact_share(meaning, column)) >= 0 else 0,
        "out_of_place": meaning.place == "headline" and not heads,
        "stray_headline": heads and meaning.place not in ("headline", "subject"),
        "stray_struck": features["struck"] > MOST and meaning.place != "struck",
        "not_struck": meaning.place == "struck" and features["struck"] <= MOST,
        "stray_link": column.is_link and share <= 0,
        "stray_kind": bool(kinds) and 0 <= share < MOST,
        "has_meaning": bool(meaning.words),
        "look": max(share, 0),
        "wrong_look": 1 - share if share >= 0 else 0,
        "telling_look": share * (is_typical or is_telling(meaning)) if share > MOST else 0,
        "has_samples": bool(like),
        "like_shape": like.get("like_shape", 0),
        "unlike_kind": 1 - like.get("like_kind", 1),
        "unlike_length": 1 - like.get("like_length", 1),
    }


def _column_features(request: Request, own: Ranked) -> dict[str, float]:
    column = own.column
    return {name: own.features[name] for name in _OWN_FEATURES} | {
        "worth": own.worth,
        "log_worth": log1p(100 * own.worth),
        "clean": is_clean(own),
        "aside": is_aside(own.features),
        "shown": column.is_shown,
        "constant": column.distinct == 1,
        "is_cut": column.whole is not None,
        "list_size": log1p(sum(len(cell.values) for cell in column.cells.values())) * column.many,
        "too_single": request.spec.many and not column.many,
        "other_subject": bool(column.cut.json) and is_about_something_else(column),
    }


def _add_comparisons(rows: list[dict[str, float]]) -> None:
    """How each candidate stands to the best of its rivals."""
    for name in ("said", "said_of_itself", "said_in_all"):
        best = max((row[name] for row in rows if row["wrong_look"] < MOST), default=0)
        for row in rows:
            row[f"{name}_to_best"] = min(0, row[name] - best)
    alike = [row for row in rows if row["telling_look"] and row["fill"] > MOST and not row["aside"]]
    best = max((row["log_worth"] for row in alike), default=0)
    longest = max((row["list_size"] for row in rows if row["said"] == 1 and row["clean"]), default=0)
    for row in rows:
        row["best_of_look"] = row["telling_look"] * min(1, (1 + row["log_worth"]) / (1 + best)) ** 2
        row["look_rivals"] = log1p(len(alike)) * bool(row["telling_look"])
        row["shorter_list"] = max(0, longest - row.pop("list_size")) * row["many"]
        row["loose_cut"] = (
            row["is_cut"] * (not (row["telling_look"] and row["plain_kind"])) * (1 - row["declared_copy"])
        )
        row["captioned"] = row["caption_merit"] ** 2 * row["marked"] * (1 - row["aside"])
        row["stated"] = row["markup_merit"] ** 2 * row["declared"] * (1 - row["other_subject"])
        row["said_and_worth"] = row["said"] * row["log_worth"]
        row["said_and_look"] = row["said"] * (1 - row["wrong_look"])


def _headline_signs(own: Ranked) -> float:
    """A page's subject is in the window's title and in a heading, and is another on each page."""
    features = own.features
    signs = features["in_title"] + features["tag_h1"] + features["tag_heading"] + features["in_head"]
    return signs * features["variety"] * features["fill"] / 4


def _is_own_link(column: Column) -> bool:
    """Whether it is where a record's title leads."""
    title = column.pages.remembered(record_title) if column.pages.outer and column.is_link else None
    return title is not None and link_of(title) is column.node.holder
