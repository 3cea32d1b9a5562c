"""Naming a list's columns: by a caption or table heading, else by markup, else by the values' looks."""

import re
from collections import Counter
from statistics import mean

from induction.learn.column_names import meaning_of, slug, unique
from induction.learn.dates import date_span
from induction.learn.records.columns import Column
from induction.learn.records.outline import CAPTION
from induction.learn.records.values import Values
from induction.learn.value_kinds import kind_of
from induction.page.hints import name_words
from induction.page.tags import CELL_TAGS, HEADING_TAGS

_TELLING = re.compile(
    r"(?:^|_)(?:title|name|price|author|date|time|description|desc|summary|snippet|excerpt|rating|score|count"
    r"|reviews?|location|address|phone|category|tags?|brand|company|seller|shop|salary|year|status|stock"
    r"|availability)$"
)
# A name comes from the value's element or the two around it; further out it names the record.
_NAMING_LEVELS = 3
# Longer than a title.
_DESCRIPTION_CHARS = 90
_FITTING_SHARE = 0.8


def column_names(columns: list[Values]) -> dict[Values, str]:
    """Of two columns with one name, the earlier keeps it. `url` is where the record's title leads."""
    texts = [values for values in columns if not values.is_link]
    title = title_of(texts)
    names: dict[Values, str] = {}
    for values in texts:
        name = _text_name(values, is_title=values is title)
        if name in names.values() and (kind := _kind(values.firsts)) and kind != name:
            name = f"{name}_{kind}"
        names[values] = unique(name, names.values())
    owners = {values.link: f"{names[values]}_url" for values in reversed(texts)}
    owners[title.link if title else None] = "url"
    links = [values for values in columns if values.is_link]
    for values in sorted(links, key=lambda values: owners.get(values.column) != "url"):
        name = owners.get(values.column, "url") if values.attribute == "href" else "image"
        names[values] = unique(name, names.values())
    return names


def title_of(columns: list[Values]) -> Values | None:
    """The linked text that names each record."""
    return max((values for values in columns if values.link), key=_title_merit, default=None)


def _title_merit(values: Values) -> float:
    """A title differs from record to record, and is longer than a maker's name or a category."""
    texts = set(values.firsts)
    is_heading = any(outer.tag in HEADING_TAGS for outer in values.column.lineage)
    return len(texts) * min(mean(map(len, texts)), _DESCRIPTION_CHARS / 2) * (1 + 3 * is_heading)


def _text_name(values: Values, *, is_title: bool) -> str:
    column, samples = values.column, values.firsts
    opening = values.after or "".join(values.stock[:1])
    if values.attribute == "alt":
        return "image_text"
    if column.is_struck:
        return f"former_{_kind(samples) or 'value'}"
    is_headed = any(outer.tag in CELL_TAGS and outer.step.caption for outer in column.lineage)
    if len(set(samples)) == 1 and not is_headed:
        return slug(samples[0]) or "value"
    near = [outer for outer in column.lineage[::-1][:_NAMING_LEVELS] if outer.parent or not outer.is_row]
    given = [name.word for outer in near for name in outer.nodes[0].names if _is_usual(name.word, outer)]
    words = list(filter(None, map(meaning_of, given)))
    choices = (
        *(outer.step.caption for outer in column.lineage[::-1]),
        opening if CAPTION.match(opening) else "",
        *(
            "title" if word.endswith("title") and is_title else word
            for word in filter(_TELLING.search, words[:1])
        ),
        "title" if any(outer.tag in HEADING_TAGS for outer in near) else "",
        *filter(_TELLING.search, words),
        _kind(samples),
        "author" if {opening.strip(), *given} & {"by", "byline"} else "",
        "title" if is_title else "",
        "description" if mean(map(len, samples)) > _DESCRIPTION_CHARS else "",
        *words,
    )
    return next(filter(None, map(slug, choices)), "value")


def _is_usual(word: str, column: Column) -> bool:
    return bool(word) and set(name_words(word)) <= set(column.words.split())


def _kind(samples: list[str]) -> str:
    kind, count = Counter(map(_kind_of, samples)).most_common(1)[0]
    return kind if count >= _FITTING_SHARE * len(samples) else ""


def _kind_of(text: str) -> str:
    """In a list a date may lack its year, or be an age; a line that only mentions one is no date."""
    if span := date_span(text):
        return "date" if span[1] - span[0] > 2 * len(text) / 3 else ""
    return kind_of(text)
