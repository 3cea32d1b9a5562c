"""Telling an author's name from the ranks, places and subjects around it.

Names in the markup help where there are any. The rest is how the values behave: a rank is shared by many
people, and a subject by all the posts of a page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from statistics import mean

from induction.learn.dates import date_span, is_edit_note
from induction.learn.records.columns import Column
from induction.learn.records.cuts import Cut, stock_words
from induction.learn.records.outline import TEXT_TAG
from induction.learn.records.readings import FITTING_SHARE, Reading, context, reading_of, steadiness
from induction.learn.records.siblings import Mark
from induction.learn.value_kinds import BY
from induction.page.blocks import text_blocks

PERSON = re.compile(
    r"author|auteur|autor|user|poster|nick|creator|member|pseudo|name\b|\bby\b|\bfn\b|\bvcard"
)
_NAME = re.compile(r"name\b|nick|pseudo")
_BY = re.compile(BY, re.IGNORECASE)
_NOT_NAME = re.compile(
    r"title|rank|role|status|badge|banner|group|level|location|count|avatar|subject|edit|like|reaction|quote"
    r"|thank|reply to|sig\b|signatur"
)
_PROFILE_LINK = re.compile(r"profil|member|user|people|author|/u/|/~|uid[=-]|[?&]u=", re.IGNORECASE)
_EMPHASIS = frozenset({"a", "b", "strong", "h2", "h3", "h4", "h5", "cite"})
# Boards allow names of 25 to 50 characters, and few people use half of that.
_MAX_NAME = 50
_MAX_NAME_WORDS = 5
_USUAL_NAME_WORDS = 3
# The name in "Edited by NAME on DATE" is a text, in a link, in the note.
_NOTE_LEVELS = 3


def as_name(column: Column) -> Reading | None:
    texts = list(column.values.values())
    around = (outer.values.values() for outer in column.lineage[1:][-_NOTE_LEVELS:])
    if any(lines and all(map(is_edit_note, lines)) for lines in around):
        return None
    reading = reading_of(column, stock_words(texts))
    is_one_text = mean(node.end - node.start for node in column.nodes) < 1.5
    fitting = sum(map(_is_name, reading.values.values()))
    return reading if is_one_text and fitting > FITTING_SHARE * len(texts) else None


def name_before_date(date: Reading) -> Reading | None:
    """The name in a line such as "Submitted by NAME on DATE"."""
    joint = date.cut.after
    if len(text_blocks(date.column.nodes[0].element)) > 1 and date.column.tag != TEXT_TAG:
        return None
    heads = [text.partition(joint)[0].strip() for text in date.column.values.values()] if joint else []
    if len(set(heads)) < 2:
        return None
    stock = stock_words(heads)
    reading = reading_of(date.column, Cut(stock.after, stock.before or joint))
    names = [name for name in reading.values.values() if _is_name(name) and not name.startswith("#")]
    return reading if len(names) > FITTING_SHARE * len(heads) else None


def guests(authors: list[Reading]) -> list[Reading]:
    """A guest's name stands where a member's link would, though the sample may have had no guest."""
    if len(authors) != 1 or not (around := authors[0].column.parent) or authors[0].cut != Cut():
        return []
    is_wrapper = around.is_single and around.values == authors[0].values and authors[0].column.tag != TEXT_TAG
    return [reading_of(around, Cut())] if is_wrapper else []


def author_score(name: Reading, rivals: list[Reading], count: int, known: Collection[str]) -> float:
    column, values = name.column, name.values
    distinct = len(set(values.values()))
    links = [_link(column, number) for number in values]
    is_profile = mean(bool(_PROFILE_LINK.search(link)) for link in links)
    own, near = context(column, 1 + (column.tag == TEXT_TAG)), context(column, 3)
    most = max(len(set(rival.values.values())) for rival in rivals)
    # One person may have written every post, but then the markup must say that this is a person.
    is_unvaried = (distinct == 1 or _is_subject(name)) and not (_NAME.search(own) or is_profile)
    return (
        3 * len(values) / count
        + 2 * distinct / most
        + is_profile
        + bool(PERSON.search(near))
        + bool(_NAME.search(near))
        + 0.5 * any(node.tag in _EMPHASIS for node in _inline_chain(column))
        + 2 * mean(value in known for value in values.values())
        - 2.5 * bool(_NOT_NAME.search(own if _NAME.search(own) else near))
        + 1.5 * bool(_BY.search(name.cut.after))
        - 2 * mean(len(value.split()) > _USUAL_NAME_WORDS for value in values.values())
        - 3 * is_unvaried
        - 3 * (name.cut == Cut()) * mean(node.end - node.start > 1 for node in column.nodes)
        - 2 * (column.step.mark is Mark.CAPTION and not PERSON.search(column.step.caption.lower()))
        - 2 * mean(len(value) == 1 or value[0].isdigit() or value[0] == "#" for value in values.values())
        - 0.05 * min(10, sum(rival.column.nodes[0].start < column.nodes[0].start for rival in rivals))
        + steadiness(column)
    )


def profile_folder(name: Reading) -> str:
    """How the addresses that the names link to usually start, if they lead to profiles: `/user/`."""
    links = (_link(name.column, number) for number in name.values)
    folders = Counter(link[: found.end()] for link in links if (found := _PROFILE_LINK.search(link)))
    return next((folder for folder, count in folders.items() if count > len(name.values) / 2), "")


def _is_name(text: str) -> bool:
    is_short = 0 < len(text) <= _MAX_NAME and len(text.split()) <= _MAX_NAME_WORDS
    return is_short and any(map(str.isalpha, text)) and not date_span(text) and text[-1] not in ":："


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
    return others > 2 * len(by_page) and repeats > FITTING_SHARE * others
