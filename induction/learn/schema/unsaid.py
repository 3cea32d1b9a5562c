"""What a name may not take by look or place alone, where the page does not say the name of the column.

    <h1>Kettle K2 1.7 l</h1> <b>£12</b> <time itemprop="datePublished">3 May 2020</time>

£12 looks like a `salary`, the heading like an `address`, and the date like `founded` or `date_updated`. The
model has seen few sites that lack a field, so it would take each for want of a rival.
"""

import re
from statistics import fmean

from induction.learn.columns.column import Column
from induction.learn.columns.types import LINE_CHARS
from induction.learn.rank.model import Features
from induction.learn.rank.ranking import Ranked
from induction.learn.schema.clues import clues_of
from induction.learn.schema.compounds import is_about_jobs, may_be_headline
from induction.learn.schema.looks import typical_share
from induction.learn.schema.meanings import kinds_of_date, vocabulary
from induction.learn.schema.request import Request
from induction.learn.shares import MOST, SOME
from induction.page.tokens import fold
from induction.wrapper.profile import has_digit
from induction.wrapper.values.periods import periods_in

# A house number beside a comma, or a word for a street.
_STREET = re.compile(
    r"\b\d{1,5}[a-z]?\b.*,|, .*\b\d{1,5}\b|(?:stra(?:ß|ss)e|straat|weg)\b"
    r"|\b(?:street|road|rd|avenue|ave|lane|drive|close|way|court|place|terrace|rue|calle|via|ул)\b",
    re.IGNORECASE,
)


def is_a_guess(request: Request, row: Features, own: Ranked) -> bool:
    column, meaning = own.column, request.meaning
    if request.spec.samples:
        return False
    if _has_no_synonyms_here(request, column):
        return not any(request.says(word) for word in clues_of(column)._replace(near=[]).words)
    if row["said"] == 1:
        return False
    # A trail of links leads through towns and makes, and says so in passing.
    if own.features["breadcrumb"] and not (meaning.place or row["telling_look"]):
        return True
    if row["all_covered"] == 1:
        return False
    if is_another_kind(request, column) or (meaning.is_kind_of_date and not meaning.usual):
        return True
    if meaning.typical and meaning.usual and row["said"] and not row["said_in_short"]:
        # "Category: Spares" is no genre.
        return meaning.look == "words" and typical_share(meaning, column) == 0
    return not row["said"] and _needs_words(request, column)


def is_another_kind(request: Request, column: Column) -> bool:
    """Whether the page calls it a sibling of what is asked for, as `start` is one of `published`."""
    if not request.meaning.is_kind_of_date:
        return False
    clues = clues_of(column)
    names = kinds_of_date((*clues.caption, *clues.markup, *clues.twin))
    # A blog's markup may call its only date `updated`. Words that the reader sees are believed.
    is_captioned = any("modified" in term.meanings for terms in clues.caption for term in terms)
    if request.means("published") and not is_captioned:
        names.discard("modified")
    kinds = {vocabulary()[name].words for name in names}
    return bool(kinds) and request.meaning.words not in kinds


def _has_no_synonyms_here(request: Request, column: Column) -> bool:
    """A job's `role` is its title, and a record's `comment` its text. A product's are not."""
    if request.meaning.place == "headline":
        return not may_be_headline(request, column.pages)
    return request.says("comment") and request.meaning.look == "prose" and not column.pages.outer


def _needs_words(request: Request, column: Column) -> bool:
    meaning = request.meaning
    if meaning.place == "subject":
        return not _may_be_subject(request, column)
    if request.means("salary"):
        return not (is_about_jobs(column.pages) or any(map(periods_in, column.texts)))
    # `founded` asks for one date of many.
    return meaning.look == "date" and not meaning.words


def _may_be_subject(request: Request, column: Column) -> bool:
    """An address must have a street. Any other subject is in the headline, and a model has a figure too."""
    if request.meaning.look == "address":
        return fmean(bool(_STREET.search(text[:LINE_CHARS])) for text in column.texts) > MOST
    if request.means("model") and fmean(map(has_digit, column.texts)) < SOME:
        return False
    if column.pages.outer:
        return True
    found = []
    for index, cell in column.sample:
        headline = fold(column.pages.units[index].leaves[column.pages.headlines[index]].text)
        value = fold(cell.values[0])
        found.append(value in headline or headline in value)
    return fmean(found) > MOST
