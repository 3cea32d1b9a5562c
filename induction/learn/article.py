"""The fields of an article: its byline, and the few values that stand at its head or its foot.

    <h1>Ferry returns</h1> <p>By Ann Lee on 3 May 2020</p> <div>…the text…</div> <p>Tags: <a>boats</a></p>
    <div><h3>Weather</h3> Max: 7°C</div>

gives `author`, `date` and `tags`. Most of what varies further off is teasers, weather and adverts, whose
captions and class names look just like those of real values.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from statistics import fmean, median_low, mode
from typing import NamedTuple

from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import concepts, words_of
from induction.learn.columns.naming import concept_named, names_for, other_credit
from induction.learn.columns.types import (
    EDITED,
    LINE_CHARS,
    SHORT_CHARS,
    date_span,
    is_calendar_word,
    is_date,
)
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rank.features import own_names
from induction.learn.rank.ranking import FAIR_WORTH, HIGH_WORTH, SOME_WORTH, Ranked, is_aside, is_detail
from induction.learn.shares import A_LITTLE, MOST, NEARLY_ALL, SOME
from induction.page.tokens import text_size
from induction.wrapper.profile import has_digit, is_figure

BYLINE = ("author", "date")
# `byline-title` holds "Health reporter".
_ABOUT_A_PERSON = frozenset("title role job position bio description affiliation location".split())
# The types of schema.org whose pages have a text, an author or a date, and many other values.
_OTHER_THINGS = frozenset(
    "Book Movie TVSeries VideoGame MusicAlbum Product Recipe Event JobPosting Course Restaurant".split()
)
# Near a story these are an advert's, a button's or a teaser's, or they repeat its row's title and address.
_FOREIGN_CONCEPTS = frozenset("title price currency size email website".split())
_URL_ENCODED = re.compile(r"%[0-9A-F]{2}|\w\+\w")
_YEAR = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d")
_CLOCK = re.compile(r"\d\d?:[\d:]+(?: ?[A-Za-z.]{1,4}){0,2}")
# A byline, or a line of tags, is within this many text nodes of the headline or of the text.
_EDGE_LEAVES = 16
_FAR_LEVELS = 5
_FEW_DETAILS = 5
_STORY_SIZE = 1500


class _Zone(Enum):
    HEAD = "from just before the headline to the start of the text"
    TEXT = "among the paragraphs"
    FOOT = "just after them"
    ELSEWHERE = "further off"


def is_article(texts: Sequence[str], offered: Sequence[Ranked]) -> bool:
    """Whether the pages have a long text, and no price or table of details among their best columns."""
    if any(own.features["kind_price"] > NEARLY_ALL and _is_the_pages_own(own) for own in offered):
        return False
    for own in filter(_is_the_pages_own, offered[:3]):
        if own.column.is_marked and own.column.node.holder.tag in ("td", "dd"):
            return False
    return median_low(map(text_size, texts)) > 2 * LINE_CHARS


def _is_the_pages_own(own: Ranked) -> bool:
    """An advert has a price too, and a box of share prices a table."""
    features = own.features
    is_apart = features["linked"] or features["in_chrome"] or is_aside(features)
    return own.worth > FAIR_WORTH and not (is_apart and features["levels_to_headline"] > _FAR_LEVELS)


class ArticleColumns(NamedTuple):
    byline: dict[str, Column]
    """Its `author` and `date`, where it has them."""
    others: list[Ranked]
    """The columns that are about the article."""
    is_story: bool
    """Whether it is a text and no more, unlike a book or a job."""


def article_columns(pages: PageSet, texts: Sequence[str], offered: Sequence[Ranked]) -> ArticleColumns:
    ranges = [_text_range(unit, text) for unit, text in zip(pages.units, texts, strict=True)]
    zones = {own: _zone(own.column, ranges) for own in offered}
    byline = dict(_byline(zones))
    # What only a few articles have is their authors' doing, not the template's.
    usual = [own for own in offered if own.column.fill > SOME or not own.column.is_shown]
    # A book, a film or a job may have a text and a date too, but has its details beside them.
    near = (own for own in usual if zones[own] != _Zone.ELSEWHERE or own.worth > MOST)
    details = list(filter(_is_plain_detail, near))
    is_long = median_low(map(text_size, texts)) > _STORY_SIZE
    is_plain_story = len(details) < _FEW_DETAILS and len(byline) + is_long > 1
    # A short item of news has a date, and what looks like details is the weather or the exchange rates.
    are_far = all(zones[own] == _Zone.ELSEWHERE and own.worth < NEARLY_ALL for own in details)
    has_price = any(own.features["kind_price"] > NEARLY_ALL and not own.features["linked"] for own in usual)
    is_news = "date" in byline and are_far and not has_price
    is_story = ((is_plain_story or is_news) and not is_other_thing(pages)) or _says_article(pages.units[0])
    if not is_story:
        return ArticleColumns(byline, [own for own in usual if _may_be_detail(own, zones[own])], is_story)
    others = [own for own in usual if _is_about_the_story(own, zones[own])]
    # A short text with a byline may yet be an event's, whose values have any names.
    return ArticleColumns(byline, list(filter(_suits_a_story, others)) if is_long else others, is_story)


def is_other_thing(pages: PageSet) -> bool:
    """Whether the pages declare that they are about a book, a product or the like."""
    return not _OTHER_THINGS.isdisjoint(_declared_kinds(pages.units[0]))


def _may_be_detail(own: Ranked, zone: _Zone) -> bool:
    """On a page that is more than a text. A job's pay may stand in a box far from its description."""
    if not own.column.is_shown or zone == _Zone.HEAD:
        return True
    is_likely = zone != _Zone.ELSEWHERE or own.worth >= HIGH_WORTH or bool(concept_named(own.column))
    return is_likely and not _is_teaser(own)


def _text_range(unit: Unit, text: str) -> range:
    """The leaves from the text's first sentence to its last."""
    found = [
        at
        for at, leaf in enumerate(unit.leaves)
        if 2 * text_size(leaf.text) > SHORT_CHARS and leaf.text in text
    ]
    return range(found[0], found[-1] + 1) if found else range(0)


def _zone(column: Column, ranges: Sequence[range]) -> _Zone:
    """Where it is on most pages."""
    zones = []
    for index, _ in column.sample:
        if index not in column.spans:
            continue
        (start, _), text, headline = column.spans[index][0], ranges[index], column.pages.headlines[index]
        # A standfirst, and what follows it, are in the text.
        if start in text and start - headline > _EDGE_LEAVES / 2:
            zones.append(_Zone.TEXT)
        elif abs(start - headline) <= _EDGE_LEAVES or 0 < text.start - start <= _EDGE_LEAVES:
            zones.append(_Zone.HEAD)
        else:
            zones.append(_Zone.FOOT if 0 <= start - text.stop < _EDGE_LEAVES else _Zone.ELSEWHERE)
    return mode(zones) if zones else _Zone.ELSEWHERE


def _is_plain_detail(own: Ranked) -> bool:
    column = own.column
    is_plain = column.fill > MOST and column.distinct > 1 and not own.features["linked"]
    return is_plain and is_detail(column, own.features)


def _is_short(column: Column) -> bool:
    return median_low(map(text_size, column.texts)) <= SHORT_CHARS / 2


def _is_teaser(own: Ranked) -> bool:
    """Whether it is a link that is as long as a headline."""
    return own.features["linked"] > MOST and not _is_short(own.column)


def _suits_a_story(own: Ranked) -> bool:
    """Whether its name is one that a story's value may have, and true of its values."""
    column, meant = own.column, concept_named(own.column)
    if column.is_marked and (meant not in _FOREIGN_CONCEPTS or own.worth > MOST):
        return own.worth >= (FAIR_WORTH if meant else HIGH_WORTH)
    if meant == "date":
        return own.features["kind_date"] > MOST and not all(map(_CLOCK.fullmatch, column.texts))
    if not meant:
        return own.worth >= MOST and bool(names_for(column))
    return meant not in _FOREIGN_CONCEPTS


def _is_about_the_story(own: Ranked, zone: _Zone) -> bool:
    column, features = own.column, own.features
    meant = concept_named(column)
    if meant == "author" and name_share(column) <= MOST:
        return False
    if not column.is_shown:
        is_state = bool(column.cut.json) and not features["declared"]
        return own.worth >= HIGH_WORTH if is_state or meant == "title" else bool(meant)
    if _is_teaser(own):
        return False
    is_filing = meant in ("author", "tag", "category") and own.worth >= FAIR_WORTH
    # Tags in any language: short links behind a caption.
    is_filing = is_filing or (column.is_marked and features["linked"] > MOST and own.worth >= MOST)
    is_fact = meant not in ("", "title", "description", "image", "price") and column.fill > NEARLY_ALL
    if (
        is_fact
        and own.worth >= 2 * FAIR_WORTH
        and not (is_aside(features) or features["in_chrome"] or features["linked"])
    ):
        return True
    if zone == _Zone.ELSEWHERE:
        return is_filing and own.worth >= HIGH_WORTH and not features["in_card"]
    if not is_filing and features["levels_to_headline"] > _FAR_LEVELS + 2:
        return False
    if zone == _Zone.TEXT:
        return is_filing or (_is_plain_detail(own) and (bool(meant) or own.worth >= HIGH_WORTH))
    if is_filing or (is_detail(column, features) and own.worth >= FAIR_WORTH and _is_short(column)):
        return True
    if zone == _Zone.FOOT or is_aside(features) or column.fill <= MOST:
        return meant == "date" and own.worth >= HIGH_WORTH
    return own.worth >= (FAIR_WORTH if _is_short(column) or meant == "description" else HIGH_WORTH)


def _says_article(unit: Unit) -> bool:
    """Whether the page declares itself one, in Open Graph or JSON-LD."""
    kinds = _declared_kinds(unit) - _OTHER_THINGS
    is_declared = any(kind.endswith(("Article", "Posting")) for kind in kinds)
    return is_declared or unit.scope.has('//meta[@property="og:type"][@content="article"]')


def _declared_kinds(unit: Unit) -> set[str]:
    return {path.partition(".")[0] for source in unit.json for path in source.paths}


def _byline(zones: Mapping[Ranked, _Zone]) -> Iterator[tuple[str, Column]]:
    """The author and the date: as shown, or else as the markup declares them."""
    for name, fit_of in (("author", _author_fit), ("date", _date_fit)):
        merits = {}
        for own in filter(_may_be_in_byline, zones):
            column, fit = own.column, fit_of(own)
            is_far = column.is_shown and zones[own] == _Zone.ELSEWHERE
            if fit <= NEARLY_ALL or (name == "date" and _is_another_date(own, zones[own])):
                continue
            # Being exactly a name or a date counts for much, and the model's liking for little.
            merit = fit**3 * column.fill * (own.worth + SOME_WORTH) ** A_LITTLE
            merit *= (column.distinct / len(column.cells)) ** MOST if name == "date" else 1
            merits[column] = merit * (MOST if is_far else 1 if column.is_shown else NEARLY_ALL)
        if merits:
            yield name, max(merits, key=merits.__getitem__)


def _is_another_date(own: Ranked, zone: _Zone) -> bool:
    """One in the page's frame is the day of its capture. One that half the texts have is their subject's."""
    if not own.column.is_shown or zone == _Zone.HEAD:
        return False
    is_in_frame = zone == _Zone.ELSEWHERE or is_aside(own.features)
    return (is_in_frame and own.worth < FAIR_WORTH) or own.column.fill <= MOST


def _may_be_in_byline(own: Ranked) -> bool:
    features = own.features
    if features["in_comments"] or features["in_promo"] or features["repeated_around"] > 1:
        return False
    return not own.column.is_link and own.column.fill >= SOME and own.worth >= SOME_WORTH


def _words_around(column: Column) -> str:
    """The caption of a line is not that of each of its parts."""
    lead = (
        column.cut.after
        if any(map(str.isalpha, column.cut.after))
        else f"{column.caption} {column.cut.after}"
    )
    return f"{lead} {own_names(column, 2)}"


def _author_fit(own: Ranked) -> float:
    column = own.column
    if "author" not in concepts(_words_around(column)) or max(map(len, column.texts)) > SHORT_CHARS:
        return 0.0
    if other_credit(column) or not _ABOUT_A_PERSON.isdisjoint(words_of(own_names(column, 1))):
        return 0.0
    template_share = 0.0 if column.whole else own.features["template_leaves"]
    return name_share(column) - template_share


def _date_fit(own: Ranked) -> float:
    column = own.column
    if own.features["kind_date"] <= NEARLY_ALL or column.many or EDITED.search(_words_around(column)):
        return 0.0
    if not concepts(column.caption if column.is_marked else column.cut.after).isdisjoint({"start", "end"}):
        return 0.0
    # "12:59 ET" is only the time, and a "Today" on every page is a heading.
    if all(_CLOCK.fullmatch(text) or not has_digit(text) for text in column.texts):
        return 0.0
    return fmean(map(_dated_share, column.texts))


def _dated_share(text: str) -> float:
    start, end = date_span(text) or (0, len(text))
    # "3 hours ago" is more often said of the latest news beside the article.
    return (end - start) / len(text) * (1 if _YEAR.search(text) else 1 - 2 * A_LITTLE)


def name_share(column: Column) -> float:
    """The share of its values that are a person's name and no more."""
    return 0.0 if all(map(is_calendar_word, column.texts)) else fmean(map(_is_name, column.texts))


def _is_name(text: str) -> bool:
    is_sentence = text.count(" ") > 5 or text_size(text) > SHORT_CHARS
    has_preposition = text.split()[0].lower() in ("by", "von", "par", "por", "posted")
    return not (
        is_sentence
        or has_preposition
        or is_figure(text)
        or is_date(text)
        or date_span(text)
        or ": " in text
        or _URL_ENCODED.search(text)
        or text.startswith(("http", "@", "/", "-", ",", "|"))
    )
