"""The fields of a list that is not a thread: each column of values, named, less buttons and duplicates."""

import re
from statistics import mean

from induction.learn.records.columns import Column
from induction.learn.records.naming import column_names, title_of
from induction.learn.records.outline import TEXT_TAG
from induction.learn.records.siblings import Mark
from induction.learn.records.values import Values, has_content, values_in
from induction.page.tags import CELL_TAGS, HEADING_TAGS
from induction.page.tokens import tokens
from induction.wrapper.fields import Field

# A rarer column is an accident of a few records.
_MIN_COVERAGE = 0.08
# A column in this share of the records is one of the list's own.
_REGULAR_SHARE = 0.6
# An article's sections have most of their text in runs of paragraphs, which fill no regular column.
_PARAGRAPH_CHARS = 80
# A constant text in fewer of the records than this is a flag, such as "Sponsored".
_FLAG_COVERAGE = 0.9
# A longer one is a notice.
_FLAG_CHARS = 30
# Of the columns that have no heading, only this many of the fullest are kept.
MAX_COLUMNS = 30
# Two columns that agree in this share of the sparser one's records say the same.
_DUPLICATE_SHARE = 0.9
# The links and pictures of a card are its own page's, its maker's, and then buttons.
_MAX_LINKS = 3
_SHARING = re.compile(r"(?:share|tweet)[^?]*\?.*=https?(?::|%3A)", re.IGNORECASE)
_INERT_LINKS = ("javascript:", "data:", "#", "mailto:?")


def list_fields(tops: list[Column], count: int) -> tuple[Field, ...]:
    """The fields of `count` records: texts in page order, links, then sparse columns.

    None if they make no table."""
    found = values_in(tops)
    # A column that a table gives a heading is data, however sparse, constant or like another.
    headed = {values for values in found if _is_headed(values)}
    others = _distinct([values for values in found if _is_data(values, count)])
    useful = [values for values in found if values in headed or values in others]
    if not _is_table([values for values in useful if not values.attribute], count):
        return ()
    fullest = sorted(useful, key=lambda values: (-len(values.texts), bool(values.attribute)))
    title = title_of(useful)
    fullest.sort(key=lambda values: not (title and values.column is title.link))
    links = [values for values in fullest if values.is_link][:_MAX_LINKS]
    texts = {*headed, *[values for values in fullest if not values.is_link][: MAX_COLUMNS - len(links)]}
    in_order = [values for values in useful if values in texts] + links
    in_order.sort(key=lambda values: len(values.texts) < _REGULAR_SHARE * count)
    names = column_names(in_order)
    return tuple(values.field(names[values]) for values in in_order)


def _is_headed(values: Values) -> bool:
    """Whether the values are the whole text of the cells under a heading, less any link or span around it."""
    column = values.column
    while (
        column.tag not in CELL_TAGS and column.parent and sum(c.has_text for c in column.parent.children) == 1
    ):
        column = column.parent
    is_cell = column.tag in CELL_TAGS and column.step.mark is Mark.CAPTION and len(column.lineage) <= 2
    is_button = values.is_constant and any(text.in_link for text in values.column.first_texts)
    return is_cell and not values.attribute and not is_button


def _is_table(columns: list[Values], count: int) -> bool:
    """Whether the columns are those of a list, and not the headings and paragraphs of an article."""
    regular = [
        values for values in columns if len(values.texts) >= _REGULAR_SHARE * count and not values.is_many
    ]
    if not regular:
        return False
    if _is_linked_title(regular[0]):
        return True
    loose = [
        text for values in columns if values not in regular and not values.is_constant for text in values.all
    ]
    paragraphs = sum(len(text) for text in loose if len(text) >= _PARAGRAPH_CHARS)
    parts = [v for v in regular if v.column.tag not in ("p", *HEADING_TAGS) or v.column.words]
    has_parts = len(parts) >= 2 or len(regular) > 2
    is_led = all(text.in_link for text in regular[0].column.first_texts)
    return (has_parts or is_led) and sum(len(text) for values in regular for text in values.all) > paragraphs


def _is_linked_title(values: Values) -> bool:
    """Whether the values are links, and not those of an article's paragraphs or sections."""
    column = values.column
    in_prose = column.parent and any(
        part.tag == TEXT_TAG and part.step.mark is Mark.NOTHING for part in column.parent.children
    )
    is_section = column.lineage[0].tag in ("p", "section", *HEADING_TAGS)
    return (
        not in_prose
        and not is_section
        and mean(text.in_link for text in column.first_texts) >= _REGULAR_SHARE
    )


def _is_data(values: Values, count: int) -> bool:
    texts = values.all
    if len(values.texts) < max(2, _MIN_COVERAGE * count) or not any(map(has_content, texts)):
        return False
    if values.attribute:
        is_inert = any(text.startswith(_INERT_LINKS) for text in texts) or all(map(_SHARING.search, texts))
        is_button = len(values.column.values) > 2 and len(set(values.column.values.values())) == 1
        return not (values.is_constant or is_inert or is_button)
    if values.is_constant:
        is_control = values.column.tag in ("dt", TEXT_TAG) or any(
            text.in_link for text in values.column.first_texts
        )
        is_label = len(texts[0]) <= _FLAG_CHARS and not texts[0].islower()
        return len(values.texts) < _FLAG_COVERAGE * count and is_label and not is_control
    return True


def _distinct(found: list[Values]) -> list[Values]:
    """Without the columns that repeat a fuller one; shown text outranks an attribute."""
    kept: dict[Values, set[tuple[int, str]]] = {}
    for values in sorted(found, key=lambda values: (bool(values.attribute), -len(values.texts))):
        said = {(number, "".join(tokens(" ".join(texts)))) for number, texts in values.texts.items()}
        if all(len(said & other) < _DUPLICATE_SHARE * len(said) for other in kept.values()):
            kept[values] = said
    return [values for values in found if values in kept]
