"""Who wrote a post and when: choosing among the short columns around its text."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from statistics import mean

from induction.learn.dates import MAX_DATELINE
from induction.learn.records.authors import PERSON, as_name, author_score, guests, name_before_date
from induction.learn.records.columns import Column, walk
from induction.learn.records.outline import TEXT_TAG
from induction.learn.records.posted import WHEN, as_date, date_score, is_other_date, unshown_dates
from induction.learn.records.readings import FITTING_SHARE, Reading, context
from induction.wrapper.fields import Field

# A column in fewer of the posts is a note on some, such as who edited them.
_MIN_COVERAGE = 0.4
# A byline is a few text nodes: "by", a name, "on", a day, a time.
_MAX_LINE_NODES = 8
# Below this score a column has shown no sign of being a name but its length.
_MIN_AUTHOR_SCORE = 2.5


@dataclass(frozen=True, slots=True, eq=False)
class Byline:
    """The readings of each, best first; the later ones serve the posts that the first does not."""

    authors: list[Reading]
    dates: list[Reading]

    @property
    def fields(self) -> tuple[Field, ...]:
        found = {"author": self.authors, "date": self.dates}
        return tuple(
            Field(name, tuple(r.rule for r in readings)) for name, readings in found.items() if readings
        )

    def of(self, number: int) -> list[str | None]:
        """One post's author and date, by the best readings."""
        return [
            readings[0].values.get(number) if readings else None for readings in (self.authors, self.dates)
        ]

    @property
    def is_marked(self) -> bool:
        """Whether the markup itself calls the first reading an author or a date."""
        patterns = ((self.authors, PERSON), (self.dates, WHEN))
        return any(words.search(context(found[0].column, 3)) for found, words in patterns if found)

    @property
    def is_signed(self) -> bool:
        """Whether some name comes again, as people do in a thread and the headings of a diary do not."""
        names = list(self.authors[0].values.values()) if self.authors else []
        return 1 < len(set(names)) < len(names)

    @property
    def columns(self) -> list[Column]:
        return [reading.column for reading in (*self.authors, *self.dates)]


def find_byline(
    tops: list[Column], body: Column, known: Collection[str] = (), parts: Collection[str] = ()
) -> Byline:
    """From other posts of the site, `known` holds authors and `parts` the names of their byline's columns."""
    count = len(body.cells)
    lines = list(_short_columns(tops, body))
    dates = [reading for column in lines if (reading := as_date(column))]
    names = [name for column in lines if (name := as_name(column))]
    dates = [date for date in dates if not is_other_date(date)]
    names += (name for date in dates if (name := name_before_date(date)))
    scores = {name: author_score(name, names, count, known) + _is_known(name, parts) for name in names}
    authors = _with_fallbacks(sorted(names, key=lambda name: -scores[name]), count)
    if authors and scores[authors[0]] < _MIN_AUTHOR_SCORE:
        authors = []
    by = authors[0].values if authors else {}
    dates.sort(key=lambda date: -date_score(date, by, count) - _is_known(date, parts))
    return Byline(authors + guests(authors), _with_fallbacks(dates, count) or unshown_dates(tops, count))


def _is_known(reading: Reading, parts: Collection[str]) -> bool:
    return bool(reading.column.words) and reading.column.words in parts


def _short_columns(tops: list[Column], body: Column) -> Iterator[Column]:
    """Columns of one short line. Inside the body only those count that nearly every post has."""

    def is_template(column: Column) -> bool:
        if body not in column.lineage[:-1]:
            return True
        return (
            column.tag != TEXT_TAG
            and column.is_single
            and len(column.cells) > FITTING_SHARE * len(body.cells)
        )

    for column in walk(tops, is_template):
        if column in body.lineage or not is_template(column):
            continue
        sizes = [node.end - node.start for node in column.nodes]
        if (
            mean(sizes) <= _MAX_LINE_NODES
            and column.values
            and mean(map(len, column.values.values())) <= MAX_DATELINE
        ):
            yield column


def _with_fallbacks(ranked: list[Reading], count: int) -> list[Reading]:
    """The best reading, and the same part in its other forms: a guest's name, a date shown another way."""
    chosen = [reading for reading in ranked if len(reading.values) >= _MIN_COVERAGE * count][:1]
    values = dict(chosen[0].values) if chosen else {}
    for reading in ranked if chosen else ():
        both = reading.values.keys() & values.keys()
        if len(both) == len(reading.values):
            continue
        agrees = sum(reading.values[number] == values[number] for number in both) > FITTING_SHARE * len(both)
        if (agrees and len(reading.values) >= _MIN_COVERAGE * count) or (
            not both and _is_same_part(reading.column, chosen[0].column)
        ):
            chosen.append(reading)
            values = reading.values | values
    return chosen


def _is_same_part(column: Column, other: Column) -> bool:
    is_beside = column.parent is not None and column.parent in other.lineage[1:][-3:]
    return is_beside or bool(column.words and column.words == other.words)
