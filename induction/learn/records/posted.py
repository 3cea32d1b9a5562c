"""Telling when a post was written from when it was edited and when its author joined.

A join date never changes for one author, and a post's date resembles that of the post before it.
"""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import mean

from induction.learn.dates import EDITED, date_span
from induction.learn.records.columns import Column, walk
from induction.learn.records.cuts import Cut, Line, learn_cut
from induction.learn.records.outline import TEXT_TAG
from induction.learn.records.readings import FITTING_SHARE, Reading, context, reading_of, steadiness
from induction.page.tokens import tokens

WHEN = re.compile(r"date|time|posted|created|published|submitted|\bago\b|permalink")
_OTHER_DATE = re.compile(
    r"join|regist|since|seit|anmeld|inscri|iscri|updated|last|seen|регистр|注册|登録|" + EDITED.pattern,
    re.IGNORECASE,
)
_AGE = re.compile(r"\d\d? ?(?:[mhdwy]|mo|yr)")
# "Monday at 9:15 PM" is about as long as a date without a year gets.
_MAX_DATE_WORDS = 5


def as_date(column: Column) -> Reading | None:
    texts = list(column.values.values())
    lines = [Line(text, *span) for text in texts if (span := date_span(text))]
    if len(lines) >= FITTING_SHARE * len(texts):
        return reading_of(column, learn_cut(lines))
    # "Monday" is a date only because the markup says so, and "3d" only among its like.
    is_marked = column.tag == "time" or WHEN.search(column.words) or all(map(_AGE.fullmatch, texts))
    is_short = all(len(text.split()) <= _MAX_DATE_WORDS for text in texts)
    has_digit = column.tag == "time" or any(re.search(r"(?<![#\d])\d", text) for text in texts)
    return reading_of(column, Cut()) if is_marked and is_short and has_digit else None


def unshown_dates(tops: list[Column], count: int) -> list[Reading]:
    """Where a script writes the date in, the markup still has it."""
    for column in walk(tops, lambda column: len(column.cells) >= FITTING_SHARE * count):
        values = {n: text for n, nodes in column.cells.items() if (text := nodes[0].element.get("datetime"))}
        if column.tag != TEXT_TAG and len(values) >= FITTING_SHARE * count:
            return [Reading(column, Cut(), values, "datetime")]
    return []


def is_other_date(date: Reading) -> bool:
    """Whether names or captions say that this is when the author joined or the post was edited."""
    column = date.column
    names = "" if "published" in column.words else context(column, 2)
    captions = [outer.step.caption for outer in column.lineage[-2:]]
    return any(map(_OTHER_DATE.search, (names, *captions, _stock_lead(column))))


def _stock_lead(column: Column) -> str:
    """The words that come before the date in every post. An author's name there is not among them."""
    leads = []
    for number, text in column.values.items():
        node, span = column.cells[number][0], date_span(text)
        lead = text[: span[0]] if span else ""
        if not lead and node.parent and node.parent.start < node.start:
            lead = column.outline.texts[node.start - 1].text
        leads.append(set(tokens(lead)))
    return " ".join(set.intersection(*leads))


def date_score(date: Reading, authors: dict[int, str], count: int) -> float:
    column, values = date.column, date.values
    if not values:
        return 0
    spans = [date_span(value) or (0, len(value)) for value in values.values()]
    purity = mean(
        (end - start) / len(value) for (start, end), value in zip(spans, values.values(), strict=True)
    )
    by_author = defaultdict(list)
    for number, author in authors.items():
        if number in values:
            by_author[author].append(values[number])
    changes = [len(set(dates)) > 1 for dates in by_author.values() if len(dates) > 1]
    return (
        4 * len(values) / count
        + 3 * purity
        + (2 * mean(changes) if changes else 0)
        + 2 * _continuity(values, authors)
        # A day with its time says more than either alone.
        + min(2, mean(end - start for start, end in spans) / 10)
        + (column.tag == "time")
        + 0.5 * bool(WHEN.search(context(column, 2)))
        + 0.2 * (date.cut == Cut())
        + steadiness(column)
    )


def _continuity(dates: dict[int, str], authors: dict[int, str]) -> float:
    """How much each date resembles the one before. The same date from the same author shows nothing."""
    words = {number: set(tokens(date)) for number, date in dates.items()}
    pairs = [(a, b) for a, b in pairwise(dates) if words[a] != words[b] or authors.get(a) != authors.get(b)]
    return mean(len(words[a] & words[b]) / max(1, len(words[a] | words[b])) for a, b in pairs) if pairs else 0
