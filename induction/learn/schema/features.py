"""The features by which the `name` model judges whether a column is the one that a field's name asks for.

    manufacturer: {}        <p>Marke: <a>Bosch</a></p>

has `caption_covered` 1, as both words mean `brand`, and `look` 1, as "Bosch" looks like a name.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log1p
from statistics import fmean

from msgspec.structs import replace

from induction.learn.columns.column import Column
from induction.learn.columns.profile import inner_caption
from induction.learn.columns.types import (
    COLONS,
    KINDS,
    LINE_CHARS,
    SHORT_CHARS,
    has_only_time,
    kind_of,
)
from induction.learn.columns.units import PageSet
from induction.learn.lists.members import link_of, title_column
from induction.learn.rank.features import is_under_reviews
from induction.learn.rank.model import Features
from induction.learn.rank.ranking import (
    HIGH_WORTH,
    Ranked,
    is_about_something_else,
    is_across_teasers,
    is_aside,
    is_clean,
    is_stated_in_attribute,
)
from induction.learn.schema.clues import Clues, clues_of, offered_columns
from induction.learn.schema.looks import (
    LOOKS,
    exact_share,
    has_typical_values,
    is_for_machines,
    is_in_another_unit,
    is_telling,
    look_share,
)
from induction.learn.schema.meanings import (
    Answer,
    Meaning,
    Terms,
    answer,
    is_short_for,
    meaning_of,
    plain_name,
    terms_of,
    vocabulary,
)
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.learn.teach.goals import likeness
from induction.page.tokens import fold
from induction.wrapper.profile import has_digit
from induction.wrapper.teaching import Spec
from induction.wrapper.values.periods import periods_in

_OWN_FEATURES = (
    "is_record fill variety many crowd any_item marked labelled declared json attribute in_card in_chrome "
    "holds_caption box fragment ragged opens_list cut_part words_between fuller_copy unseen other_headlines "
    "declared_copy one_kind distance mixed_list template_leaves"
).split()
# A script's value is about the page's subject if it is this many keys from the headline's, at most.
_NEAR_KEYS = 2
_WORD = re.compile(r"[^\W\d]{4,}")
_OTHER_TIMES = frozenset({"previous", "former", "prior", "next"})
_MEASURES = frozenset({"size", "count", "sku", "id"})
_FEW_SUBJECTS = 3
_FIRM_LOOKS = frozenset({"count", "words", "name", "code", "year", "postcode", "duration"})
_LOOK_OF_TYPE = {
    "price": "price",
    "date": "date",
    "day": "date",
    "integer": "count",
    "number": "count",
    "url": "link",
    "currency": "currency",
    "availability": "availability",
}


@dataclass(frozen=True, eq=False)
class Request:
    """A field that is asked for by name."""

    name: str
    spec: Spec

    @cached_property
    def names(self) -> list[Terms]:
        """The plainest form of its own name comes first."""
        names = dict.fromkeys(map(terms_of, (plain_name(self.name), self.name, *self.spec.aliases)))
        return list(names)

    @cached_property
    def meaning(self) -> Meaning:
        """The name's, else an alias's. A type outranks the look that the meaning would have."""
        meanings = [meaning_of(name) for name in (plain_name(self.name), self.name, *self.spec.aliases)]
        meaning = next((own for own in meanings if own.words or own.look), Meaning())
        kinds = set(map(kind_of, self.spec.samples))
        if not (meaning.look or meaning.unit) and len(kinds) == 1 and kinds < LOOKS.keys():
            meaning = replace(meaning, look=kinds.pop())
        if any(own.place == "headline" for own in meanings):
            meaning = replace(meaning, place="headline")
        is_implied = self.spec.type in ("url", "number", "integer") and (meaning.look or meaning.unit)
        if self.spec.type in _LOOK_OF_TYPE and not is_implied:
            return replace(meaning, look=_LOOK_OF_TYPE[self.spec.type], unit="")
        return meaning

    def means(self, meaning: str) -> bool:
        """Whether its name is just that entry of the vocabulary, as `writer` is `author`."""
        return len(self.names[0]) == 1 and meaning in self.names[0][0].meanings

    def says(self, word: str) -> bool:
        return any(word in term.words for name in self.names for term in name)

    def best_answer(self, texts: Sequence[Terms]) -> Answer:
        answers = (answer(name, text) for name in self.names for text in texts)
        return max(answers, key=lambda own: (own.merit, -own.contrary), default=Answer())


def name_candidates(
    request: Request, pages: PageSet, barred: Collection[Column] = ()
) -> tuple[list[Ranked], list[dict[str, float]]]:
    """The columns that anything speaks for, with their features."""
    offered, rows = [], []
    for own in offered_columns(pages):
        if own.column not in barred and own.column.many <= request.spec.many:
            row = _name_features(request, clues_of(own.column)) | _look_features(request, own)
            if _has_evidence(row, own) and not _is_ruled_out(request, row, own):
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
    is_said = row["all_covered"] >= NEARLY_ALL or is_twin_named
    is_said = is_said or bool(row["said_in_short"])
    is_placed = row["in_place"] or (
        row["like_headline"] >= SOME and row["wants_headline"] + own.features["in_title"] > MOST
    )
    # Any words are like any others.
    is_like_samples = row["like_shape"] > NEARLY_ALL and own.features["digits"] and own.worth >= HIGH_WORTH
    is_alike = (row["telling_look"] > NEARLY_ALL or is_like_samples) and not row["rival_meaning"]
    return bool(is_said or is_placed or is_alike)


def _is_ruled_out(request: Request, row: Features, own: Ranked) -> bool:
    return (
        _is_called_otherwise(request, row, own)
        or _is_of_something_else(request, row, own)
        or _has_another_look(request, row, own.column)
        or _has_another_extent(request, row, own)
        or is_in_another_unit(request.name, own.column)
    )


def _is_called_otherwise(request: Request, row: Features, own: Ranked) -> bool:
    """Whether its caption means something else, or is a neighbour's."""
    column, features = own.column, own.features
    if is_set_apart(request, column) or _opens_with_another_name(request, column):
        return True
    captions = (column.caption * column.is_marked, column.cut.lead, inner_caption(column))
    if not row["markup_exact"] and any(_is_qualified_away(request, caption) for caption in captions):
        return True
    # "Profile: Ann Lee"
    if row["wants_headline"] and column.cut.after and _is_in_headline(column) and not column.cut.before:
        return False
    # Loose words that only resemble the name are a neighbour's value, as "Senior" is for `seniority`.
    is_loose = not column.is_marked and 0 < row["caption_covered"] == row["all_covered"]
    is_loose = is_loose and (row["caption_covered"] < 1 or is_aside(features))
    is_backed = row["in_place"] or row["telling_look"] or row["twin_covered"] == 1 or row["markup_covered"]
    if is_loose and not is_backed:
        return True
    has_caption = column.is_labelled or features["colon"] or column.cut.after.strip().endswith(COLONS)
    has_caption = has_caption or bool(meaning_of(column.cut.after).words)
    is_in_place = row["in_place"] and not (row["wants_headline"] and column.is_marked)
    # "$$" and "In stock" say what they are, and so does the date in "Publisher: Faber (May 2020)".
    is_in_brackets = column.cut.after.endswith("(") and request.meaning.look == "date"
    is_plain = is_in_brackets or request.meaning.look == "availability" or request.means("price_range")
    if is_plain and row["look"] == 1:
        return False
    return bool(row["caption_other"] and has_caption and not (is_in_place or row["markup_exact"]))


def _is_qualified_away(request: Request, caption: str) -> bool:
    """Whether one word more makes the name another thing: "Previous team", "Company size", "Campus type"."""
    terms = terms_of(caption)
    found = request.best_answer([terms])
    if found.covered < 1 or not found.extra:
        return False
    is_other_time = any(term.words[0] in _OTHER_TIMES and not request.says(term.words[0]) for term in terms)
    is_its_measure = not _MEASURES.isdisjoint(terms[-1].meanings) and request.meaning.look in ("name", "line")
    is_pair = "/" in caption and found.contrary > 0
    return is_other_time or is_its_measure or is_pair or request.means("type")


def _is_in_headline(column: Column) -> bool:
    holder = column.node.holder
    return column.is_shown and "h1" in (own.tag for own in (holder, *holder.iterancestors()))


def _opens_with_another_name(request: Request, column: Column) -> bool:
    """A caption inside the text outweighs the one before it, as in "Free shipping", "Price: £12"."""
    terms = terms_of(inner_caption(column))
    return any(term.meanings for term in terms) and not request.best_answer([terms]).covered


def _is_of_something_else(request: Request, row: Features, own: Ranked) -> bool:
    """Whether it is a teaser's, a comment's or a form's, and not the page's own."""
    column, features, look = own.column, own.features, request.meaning.look
    if _is_another_pages(row, own):
        return True
    if column.pages.outer:
        return False
    if look == "price" and not (row["said"] or request.means("price")) and _says_what_for(column):
        return True
    if features["among_others"] and not request.spec.many:
        return True
    if look in ("name", "date") and (features["in_comments"] or _is_a_reviewers(request, column)):
        return True
    # A link to "Corsa news" leads away from the subject, which the window's title would name.
    is_bare_link = features["linked"] == 1 and not (column.is_labelled or features["in_title"])
    if request.meaning.place == "subject" and look != "address" and is_bare_link and not row["is_headline"]:
        return True
    if look == "prose" and is_aside(features) and not column.is_marked:
        return True
    # Each of "'Rain' by Ann", "'Snow' by Bo" speaks of another work.
    return column.many and column.cut.after.strip() == "by"


def _says_what_for(column: Column) -> bool:
    """Whether words stand with each amount, as in "$900 training budget", and name no period."""
    texts = (column.whole or column).texts
    return all(len(_WORD.findall(text)) > 1 and not periods_in(text) for text in texts)


def _is_a_reviewers(request: Request, column: Column) -> bool:
    return is_under_reviews(column) and not (request.says("review") or request.says("reviewer"))


def _has_another_extent(request: Request, row: Features, own: Ranked) -> bool:
    """Whether it is only the first of the wanted list, or a box of which the value is a part at most."""
    column, features, meaning = own.column, own.features, request.meaning
    is_first = features["opens_list"] and column.is_shown and not column.many
    if request.spec.many and is_first and not row["in_place"]:
        return True
    # A few pages share words by chance, as the "Opel" of "2010 Opel Corsa".
    if (
        meaning.place == "subject"
        and column.distinct <= _FEW_SUBJECTS
        and column.cut.before.strip().isalpha()
    ):
        return True
    # A job's position is its whole headline, and a player's is no part of that.
    if request.says("position") and not row["is_headline"] and _is_in_headline(column):
        return True
    # The last of a trail of links may be the make, which is one word of the model.
    is_one_word = all(" " not in text for text in column.texts) and features["in_title"] == 1
    if meaning.place == "subject" and features["breadcrumb"] and is_one_word and not row["said"]:
        return True
    if meaning.look == "prose" and _is_one_line(column):
        return True
    if _lists_the_headline(column) or (meaning.place == "breadcrumb" and _ends_in_the_headline(column)):
        return True
    if meaning.place not in ("headline", "subject") and _holds_the_headline(column):
        return True
    is_whole_card = column.pages.outer and features["own_text_held"] > NEARLY_ALL
    is_never_box = meaning.look == "price" or meaning.place == "breadcrumb" or is_whole_card
    return bool(features["box"] > MOST and is_never_box and not row["said_of_itself"])


def _is_one_line(column: Column) -> bool:
    """Whether it is one of an element's lines, which together are one text."""
    node = column.node
    if not node.is_text or column.many or column.cut.join:
        return False
    return bool(column.position) or (node.place == "text" and node.element.find("br") is not None)


def _holds_the_headline(column: Column) -> bool:
    if column.whole or column.is_marked or column.pages.outer or not column.is_shown:
        return False
    return all(cell.nodes[0].holder.find(".//h1") is not None for _, cell in column.sample)


def _ends_in_the_headline(column: Column) -> bool:
    """Whether it is a whole trail, as "Home / Lamps / Tin lamp" is, or the last step of one."""
    if column.pages.outer or column.is_marked:
        return False
    units, headlines = column.pages.units, column.pages.headlines
    found = []
    for index, cell in column.sample:
        title = next(iter(units[index].headings), "") or units[index].leaves[headlines[index]].text
        is_part = column.whole is not None and cell.values[-1] in title
        found.append(is_part or cell.values[-1].endswith(title))
    return fmean(found) > MOST


def _has_another_look(request: Request, row: Features, column: Column) -> bool:
    """Whether its values are unlike the meaning's or the samples. For some, the very name outweighs that."""
    look = request.meaning.look
    if look == "count" and min(map(len, column.texts)) > SHORT_CHARS:
        return True
    if look in KINDS and not row["look"] and min(map(len, column.texts)) > LINE_CHARS:
        return True
    # Where a list lacks the measure, its first item is something else.
    if request.meaning.unit and not column.is_marked and MOST < row["look"] < 1:
        return True
    # A page lists each person once, and their roles again and again.
    if look == "name" and column.many and _repeated_share(column) > MOST:
        return True
    # "66 ratings" says `rating` too.
    if look == "rating" and column.cut.before and row["look"] < NEARLY_ALL:
        return True
    # A "Today" that never gives way to a date is a heading.
    if look == "date" and column.distinct == 1 and not has_digit(column.texts[0]):
        return True
    if look == "date" and all(map(has_only_time, column.texts)) and not request.says("time"):
        return not row["caption_exact"]
    if look in ("image", "link") and not row["look"]:
        return True
    if not column.is_shown and any(map(is_for_machines, column.texts)):
        return True
    is_unlike = row["unlike_kind"] == 1 or (row["wrong_look"] == 1 and look in _FIRM_LOOKS)
    return is_unlike and row["said_of_itself"] < 1 and not row["is_headline"]


def _repeated_share(items: Column) -> float:
    return fmean(1 - len(set(cell.values)) / len(cell.values) for _, cell in items.sample)


def _is_another_pages(row: Features, own: Ranked) -> bool:
    """A teaser's box may be named for anything that the other page has."""
    if own.column.many:
        return is_across_teasers(own) and row["said_of_itself"] < 1
    return bool(own.features["in_card"]) and not (row["said_of_itself"] or own.column.pages.outer)


def is_set_apart(request: Request, column: Column) -> bool:
    """Whether its own caption names what only looks like the field: a fax, a delivery fee, a closing date."""
    lead = column.caption if column.is_marked and not column.whole else ""
    text = (column.whole or column).texts[0] if column.is_shown else ""
    if len(text) <= SHORT_CHARS and has_digit(column.texts[0]):
        before = text.partition(column.texts[0])[0] if column.whole else re.split(r"\d", text)[0]
        lead += " " + re.split(r"[\d|·•;]", before)[-1]
    asked = {meaning for name in request.names for term in name for meaning in term.meanings}
    for term in terms_of(f"{lead} {column.cut.lead}"):
        if term.meanings and asked.isdisjoint(term.meanings) and vocabulary()[term.meanings[0]].apart:
            return bool(asked)
    return False


def _lists_the_headline(column: Column) -> bool:
    """The page itself, at the end of its trail of links, is no category."""
    if not column.many or column.pages.outer:
        return False
    found = []
    for index, cell in column.sample:
        unit = column.pages.units[index]
        titles = {unit.leaves[column.pages.headlines[index]].text, *unit.headings}
        is_in_title = fold(cell.values[-1]) == unit.title
        found.append(is_in_title or not titles.isdisjoint((cell.values[0], cell.values[-1])))
    return fmean(found) > MOST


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
    meanings = (name for terms in (*clues.caption, *clues.markup) for term in terms for name in term.meanings)
    features["rival_meaning"] = any(vocabulary()[name].look == request.meaning.look for name in meanings)
    features["rival_meaning"] *= bool(request.meaning.words) and not max(merits[:2])
    own_texts = (*clues.caption, *clues.markup)
    features["said_in_short"] = any(is_short_for(name, text) for name in request.names for text in own_texts)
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


def is_headline(column: Column) -> bool:
    """Whether it is all of the page's headline, or a record's title."""
    if column.pages.outer:
        title = column.pages.remembered(_record_title)
        return title is not None and column.is_shown and column.keys == title.keys
    if column.many or column.whole or not column.spans:
        return False
    units, headlines = column.pages.units, column.pages.headlines
    found = []
    for index, _ in column.sample:
        start, end = column.spans[index][0] if index in column.spans else (0, 0)
        heading = next(column.cells[index].nodes[0].holder.iterancestors("h1"), None)
        is_whole_h1 = column.cells[index].nodes[0].holder.tag == "h1" or (
            heading is not None and units[index].spans.get(heading) == (start, end)
        )
        found.append(is_whole_h1 or (start, end) == (headlines[index], headlines[index] + 1))
    return fmean(found) > MOST and column.distinct > 1


def _record_title(records: PageSet) -> Column | None:
    return title_column(own.column for own in offered_columns(records) if is_clean(own))


def _is_own_link(column: Column) -> bool:
    """Whether it is where a record's title leads."""
    title = column.pages.remembered(_record_title) if column.pages.outer and column.is_link else None
    return title is not None and link_of(title) is column.node.holder
