"""Naming a list's columns: by a caption or table heading, else by markup, else by the values' looks."""

import re
from statistics import mean

from induction.learn.fields.names import slug
from induction.learn.records.columns import Column
from induction.learn.records.dates import date_span
from induction.learn.records.outline import CAPTION
from induction.page.blocks import HEADING_TAGS
from induction.page.hints import name_words

_TELLING = re.compile(
    r"title|name|price|author|date|time|description|desc|summary|snippet|excerpt|rating|score|reviews?|count"
    r"|location|address|phone|category|tags?|brand|company|seller|shop|salary|year|status|stock|availability"
)
# Classes that say how a part looks, or nothing at all.
_STYLE = re.compile(
    r"\d|[():\[/]|^\w{1,2}$|(?:^|[-_])(?:col|row|cell|grid|flex|left|right|center|small|large|bold|muted"
    r"|color|size|text|font|link|btn|item|inner|wrap\w*|container|block|inline|hidden|js|spacing|column|icon|light|dark|primary|secondary)(?:[-_]|$)",
    re.IGNORECASE,
)
# A framework's or a site's initials.
_PREFIX = re.compile(r"^\w{1,2}[-_]+")
_PRICE = re.compile(r"[$€£¥₹₽￥] ?\d|\d ?(?:[$€£₽円元]|zł|руб)")
_RATING = re.compile(r"^\d[.,]?\d* ?(?:out of |/ ?)(?:5|10)\b(?!/)|^[★☆]+$")
# A name comes from the value's element or the two around it; further out it names the record.
_NAMING_LEVELS = 3
# Longer than a title.
_DESCRIPTION_CHARS = 90
_FITTING_SHARE = 0.8


def column_name(column: Column, attribute: str, opening: str, samples: list[str]) -> str:
    """`opening` is the text that is cut from the start of each value."""
    if attribute == "href":
        return "url"
    if column.tag == "img" and attribute != "alt":
        return "image"
    if attribute == "alt":
        return "image_text"
    if len(set(samples)) == 1:
        return slug(samples[0]) or "value"
    near = [outer for outer in column.lineage[::-1][:_NAMING_LEVELS] if outer.parent or not outer.is_row]
    captions = [outer.step.caption for outer in column.lineage[::-1]] + [
        opening if CAPTION.match(opening) else ""
    ]
    words = [
        _PREFIX.sub("", name.word)
        for outer in near
        for name in outer.nodes[0].names
        if _is_usual(name.word, outer)
    ]
    is_lead = all(node.in_link for node in column.nodes) and column.nodes[0].start == _record_start(column)
    choices = (
        *captions,
        *(word for word in words[:1] if _is_telling(word)),
        "title" if any(outer.tag in HEADING_TAGS for outer in near) else "",
        *filter(_is_telling, words),
        _kind(samples),
        "author" if {opening.strip(), *words} & {"by", "byline"} else "",
        "title" if is_lead else "",
        "description" if mean(map(len, samples)) > _DESCRIPTION_CHARS else "",
        *(word for word in words if not _STYLE.search(word)),
    )
    return next(filter(None, map(slug, choices)), "value")


def _record_start(column: Column) -> int:
    return column.lineage[0].cells[next(iter(column.cells))][0].start


def _is_usual(word: str, column: Column) -> bool:
    return bool(word) and set(name_words(word)) <= set(column.words.split())


def _is_telling(word: str) -> bool:
    return any(map(_TELLING.fullmatch, name_words(word)[-1:]))


def _kind(samples: list[str]) -> str:
    floor = _FITTING_SHARE * len(samples)
    if sum(bool(_PRICE.search(text)) and len(text.split()) <= 3 for text in samples) >= floor:
        return "price"
    if sum(bool(_RATING.search(text)) for text in samples) >= floor:
        return "rating"
    spans = [(date_span(text) or (0, 0), len(text)) for text in samples]
    return "date" if sum(end - start > length / 2 for (start, end), length in spans) >= floor else ""
