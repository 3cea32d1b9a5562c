"""Who wrote a post and when: choosing among the short columns around its text.

No one sign decides. Names in the markup help where there are any; the rest is how the values behave: a join
date never changes for one author, a rank is shared by many, and a post's date resembles the one before it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from induction.learn.records.columns import Column, walk
from induction.learn.records.cuts import Cut, Line, learn_cut, stock_words
from induction.learn.records.dates import EDITED, MAX_DATELINE, date_span
from induction.learn.records.outline import TEXT_TAG
from induction.learn.records.siblings import Mark
from induction.page.blocks import text_blocks
from induction.page.tokens import tokens
from induction.wrapper.fields import Field, Rule

_PERSON = re.compile(
    r"author|auteur|autor|user|poster|nick|creator|member|pseudo|name\b|\bby\b|\bfn\b|\bvcard"
)
_NAME = re.compile(r"name\b|nick|pseudo")
_BY = re.compile(r"\b(?:by|von|par|por|door|przez|av|от)\b", re.IGNORECASE)
_NOT_NAME = re.compile(
    r"title|rank|role|status|badge|banner|group|level|location|count|avatar|subject|edit|like|reaction|quote"
    r"|thank|reply to|sig\b|signatur"
)
_PROFILE_LINK = re.compile(r"profil|member|user|people|author|/u/|/~|uid[=-]|[?&]u=", re.IGNORECASE)
_WHEN = re.compile(r"date|time|posted|created|published|submitted|\bago\b|permalink")
_OTHER_DATE = re.compile(
    r"join|regist|since|seit|anmeld|inscri|iscri|updated|last|seen|регистр|注册|登録|" + EDITED.pattern,
    re.IGNORECASE,
)
_EMPHASIS = frozenset({"a", "b", "strong", "h2", "h3", "h4", "h5", "cite"})
# Boards allow names of 25 to 50 characters, and few people use half of that.
_MAX_NAME = 50
_MAX_NAME_WORDS = 5
_USUAL_NAME_WORDS = 3
# A column must look like a name or a date in this share of its values, and of the posts.
_FITTING_SHARE = 0.7
_MIN_COVERAGE = 0.4
# A byline is a few text nodes: "by", a name, "on", a day, a time.
_MAX_LINE_NODES = 8
# Below this score a column has shown no sign of being a name but its length.
_MIN_AUTHOR_SCORE = 2.5


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """A column, cut down to a value."""

    column: Column
    cut: Cut
    values: dict[int, str]
    attribute: str = ""

    @property
    def rule(self) -> Rule:
        xpath = self.column.xpath() + (f"/@{self.attribute}" if self.attribute else "")
        return Rule(
            xpath if self.column.is_single else f"({xpath})[1]", after=self.cut.after, before=self.cut.before
        )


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

    @property
    def is_marked(self) -> bool:
        """Whether the markup itself calls the first reading an author or a date."""
        patterns = ((self.authors, _PERSON), (self.dates, _WHEN))
        return any(words.search(_context(found[0].column, 3)) for found, words in patterns if found)

    @property
    def columns(self) -> list[Column]:
        return [reading.column for reading in (*self.authors, *self.dates)]


def find_byline(
    tops: list[Column], body: Column, known: Collection[str] = (), parts: Collection[str] = ()
) -> Byline:
    """From other posts of the site, `known` holds authors and `parts` the names of their byline's columns."""
    count = len(body.cells)
    lines = list(_short_columns(tops, body))
    dates = [reading for column in lines if (reading := _as_date(column))]
    names = [name for column in lines if (name := _as_name(column))]
    dates = [date for date in dates if not _is_other_date(date)]
    names += (name for date in dates if (name := _name_before_date(date)))
    scores = {name: _author_score(name, names, count, known) + _is_known(name, parts) for name in names}
    authors = _with_fallbacks(sorted(names, key=lambda name: -scores[name]), count)
    if authors and scores[authors[0]] < _MIN_AUTHOR_SCORE:
        authors = []
    by = authors[0].values if authors else {}
    dates.sort(key=lambda date: -_date_score(date, by, count) - _is_known(date, parts))
    return Byline(authors + _guests(authors), _with_fallbacks(dates, count) or _unshown_dates(tops, count))


def _guests(authors: list[Reading]) -> list[Reading]:
    """A guest's name stands where a member's link would, though the sample may have had no guest."""
    if len(authors) != 1 or not (around := authors[0].column.parent) or authors[0].cut != Cut():
        return []
    is_wrapper = around.is_single and around.values == authors[0].values and authors[0].column.tag != TEXT_TAG
    return [_reading(around, Cut())] if is_wrapper else []


def _unshown_dates(tops: list[Column], count: int) -> list[Reading]:
    """Where a script writes the date in, the markup still has it."""
    for column in walk(tops, lambda column: len(column.cells) >= _FITTING_SHARE * count):
        values = {n: text for n, nodes in column.cells.items() if (text := nodes[0].element.get("datetime"))}
        if column.tag != TEXT_TAG and len(values) >= _FITTING_SHARE * count:
            return [Reading(column, Cut(), values, "datetime")]
    return []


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
            and len(column.cells) > _FITTING_SHARE * len(body.cells)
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


def _reading(column: Column, cut: Cut) -> Reading:
    values = {number: cut.apply(text) for number, text in column.values.items()}
    return Reading(column, cut, {number: value for number, value in values.items() if value})


def _context(column: Column, levels: int) -> str:
    """The names of the column and of those just above it."""
    return " ".join(outer.words for outer in column.lineage[1:][-levels:])


def _with_fallbacks(ranked: list[Reading], count: int) -> list[Reading]:
    """The best reading, and the same part in its other forms: a guest's name, a date shown another way."""
    chosen = [reading for reading in ranked if len(reading.values) >= _MIN_COVERAGE * count][:1]
    values = dict(chosen[0].values) if chosen else {}
    for reading in ranked if chosen else ():
        both = reading.values.keys() & values.keys()
        if len(both) == len(reading.values):
            continue
        agrees = sum(reading.values[number] == values[number] for number in both) > _FITTING_SHARE * len(both)
        if (agrees and len(reading.values) >= _MIN_COVERAGE * count) or (
            not both and _is_same_part(reading.column, chosen[0].column)
        ):
            chosen.append(reading)
            values = reading.values | values
    return chosen


def _is_same_part(column: Column, other: Column) -> bool:
    is_beside = column.parent is not None and column.parent in other.lineage[1:][-3:]
    return is_beside or bool(column.words and column.words == other.words)


def _as_date(column: Column) -> Reading | None:
    texts = list(column.values.values())
    lines = [Line(text, *span) for text in texts if (span := date_span(text))]
    if len(lines) >= _FITTING_SHARE * len(texts):
        return _reading(column, learn_cut(lines))
    # "3d" and "Monday" are dates only because the markup says so.
    is_marked = column.tag == "time" or _WHEN.search(column.words)
    is_short = all(len(text.split()) <= _MAX_NAME_WORDS for text in texts)
    has_digit = column.tag == "time" or any(re.search(r"(?<![#\d])\d", text) for text in texts)
    return _reading(column, Cut()) if is_marked and is_short and has_digit else None


def _is_other_date(date: Reading) -> bool:
    """Whether names or captions say that this is when the author joined or the post was edited."""
    column = date.column
    node = column.nodes[0]
    text = next(iter(column.values.values()))
    span = date_span(text)
    caption = text[: span[0]] if span else ""
    if not caption and node.parent and node.parent.start < node.start:
        caption = column.outline.texts[node.start - 1].text
    # Only the last words, for an author's name may stand before them.
    is_caption = column.outline.uses[caption] > 1 or caption.rstrip().endswith((":", "："))
    words = _context(column, 2).replace("published", "") if "published" not in column.words else ""
    return bool(_OTHER_DATE.search(words) or (is_caption and _OTHER_DATE.search(caption) and ":" in caption))


def _date_score(date: Reading, authors: dict[int, str], count: int) -> float:
    column, values = date.column, date.values
    if not values:
        return 0
    spans = [date_span(value) or (0, len(value)) for value in values.values()]
    purity = mean(
        (end - start) / len(value) for (start, end), value in zip(spans, values.values(), strict=True)
    )
    words = [set(tokens(value)) for value in values.values()]
    by_author = defaultdict(list)
    for number, author in authors.items():
        if number in values:
            by_author[author].append(values[number])
    changes = [len(set(dates)) > 1 for dates in by_author.values() if len(dates) > 1]
    return (
        4 * len(values) / count
        + 3 * purity
        + (2 * mean(changes) if changes else 0)
        + (2 * mean(len(a & b) / max(1, len(a | b)) for a, b in pairwise(words)) if len(words) > 1 else 0)
        # A day with its time says more than either alone.
        + min(2, mean(end - start for start, end in spans) / 10)
        + (column.tag == "time")
        + 0.5 * bool(_WHEN.search(_context(column, 2)))
        + 0.2 * (date.cut == Cut())
        + _steadiness(column)
    )


def _steadiness(column: Column) -> float:
    """A small preference among columns with the same values, for the one likeliest to hold on other pages."""
    return 0.1 * (column.step.mark is Mark.NAME) - 0.1 * (column.tag == TEXT_TAG) - 0.01 * len(column.lineage)


def _is_name(text: str) -> bool:
    is_short = 0 < len(text) <= _MAX_NAME and len(text.split()) <= _MAX_NAME_WORDS
    return is_short and any(map(str.isalpha, text)) and not date_span(text) and text[-1] not in ":："


def _as_name(column: Column) -> Reading | None:
    texts = list(column.values.values())
    reading = _reading(column, stock_words(texts))
    is_one_text = mean(node.end - node.start for node in column.nodes) < 1.5
    fitting = sum(map(_is_name, reading.values.values()))
    return reading if is_one_text and fitting > _FITTING_SHARE * len(texts) else None


def _name_before_date(date: Reading) -> Reading | None:
    """The name in a line such as "Submitted by NAME on DATE"."""
    joint = date.cut.after
    if len(text_blocks(date.column.nodes[0].element)) > 1 and date.column.tag != TEXT_TAG:
        return None
    heads = [text.partition(joint)[0].strip() for text in date.column.values.values()] if joint else []
    if len(set(heads)) < 2:
        return None
    stock = stock_words(heads)
    reading = _reading(date.column, Cut(stock.after, stock.before or joint))
    names = [name for name in reading.values.values() if _is_name(name) and not name.startswith("#")]
    return reading if len(names) > _FITTING_SHARE * len(heads) else None


def _author_score(name: Reading, rivals: list[Reading], count: int, known: Collection[str]) -> float:
    column, values = name.column, name.values
    distinct = len(set(values.values()))
    links = [_link(column, number) for number in values]
    is_profile = mean(bool(_PROFILE_LINK.search(link)) for link in links)
    own, near = _context(column, 1 + (column.tag == TEXT_TAG)), _context(column, 3)
    most = max(len(set(rival.values.values())) for rival in rivals)
    is_stock = distinct == 1 and not _NAME.search(own)
    return (
        3 * len(values) / count
        + 2 * distinct / most
        + is_profile
        + bool(_PERSON.search(near))
        + bool(_NAME.search(near))
        + 0.5 * any(node.tag in _EMPHASIS for node in _inline_chain(column))
        + 2 * mean(value in known for value in values.values())
        - 2.5 * bool(_NOT_NAME.search(own if _NAME.search(own) else near))
        + 1.5 * bool(_BY.search(name.cut.after))
        - 2 * mean(len(value.split()) > _USUAL_NAME_WORDS for value in values.values())
        - 3 * is_stock
        - 3 * _is_subject(name)
        - 2 * (column.step.mark is Mark.CAPTION and not _PERSON.search(column.step.caption.lower()))
        - 2 * mean(len(value) == 1 or value[0].isdigit() or value[0] == "#" for value in values.values())
        - 0.05 * min(10, sum(rival.column.nodes[0].start < column.nodes[0].start for rival in rivals))
        + _steadiness(column)
    )


def _inline_chain(column: Column) -> list[Column]:
    """The column's parent, itself, and what it wraps."""
    chain = column.lineage[-2:]
    while chain[-1].children:
        chain.append(max(chain[-1].children, key=lambda child: len(child.values)))
    return chain


def _link(column: Column, number: int) -> str:
    """The address of the link around a record's value, or of the first inside it."""
    linked = next((text for text in column.outline.texts_of(column.cells[number][0]) if text.in_link), None)
    return (
        next(node.element.get("href", "") for node in linked.ancestors() if node.tag == "a") if linked else ""
    )


def _is_subject(name: Reading) -> bool:
    """Whether the values are the thread's subject, which changes with the page and not with the post."""
    by_page = defaultdict(list)
    for number, value in name.values.items():
        by_page[name.column.cells[number][0].page].append(value)
    repeats = sum(Counter(values).most_common(1)[0][1] - 1 for values in by_page.values())
    others = len(name.values) - len(by_page)
    return (
        others > 2 * len(by_page)
        and repeats > _FITTING_SHARE * others
        and not _NAME.search(name.column.words)
    )
