"""An article's author and date: which columns could be those, cut down to the name or the date alone."""

import re
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from induction.learn.column_names import slug
from induction.learn.dates import EDITED, full_date_span
from induction.learn.fields.unlabelled.columns import Cell, Column, Source
from induction.learn.fields.unlabelled.landmarks import Landmarks
from induction.learn.fields.unlabelled.naming import markup_names
from induction.learn.value_kinds import BY, is_date
from induction.page.tokens import text_size
from induction.wrapper.profile import has_digit

_AUTHOR = re.compile(
    r"(?:^|_)(?:authors?|autore?s?|auteur|byline|by|von|par|por|writer|reporter|creator|автор|作者|著者|记者|撰文)(?:_|$)"
)
_NOT_THE_AUTHOR = re.compile(
    r"bio|desc|image|avatar|twitter|follow|job|role|title|review|photo|comment|powered|designed|sort"
)
_LATER = re.compile(rf"{EDITED.pattern}|updat|revis|review|comment|expir|更新")
_BY = re.compile(rf"(?:(?:posted|written|published)\b.{{0,40}}?)?{BY}:? ", re.IGNORECASE)
_AFTER_NAME = re.compile(r" (?:on|in|at|am|le) |\s*[|·•/(]| [-–—] |\.$|,$")
# A name, or two or three co-authors.
_MAX_NAME_SIZE = 60
_MAX_LINE_SIZE = 140
_USUAL_SHARE = 0.8
# In text nodes. A byline stands by the headline or at the foot of the text, past a share box at most.
_MAX_DISTANCE = 25


def author_columns(columns: Sequence[Column], landmarks: Landmarks) -> list[Column]:
    """The likeliest first."""

    def is_byline(column: Column) -> bool:
        hints = _hints(column)
        opens_with_by = all(_BY.match(text) for text in column.texts)
        return opens_with_by or (_AUTHOR.search(hints) is not None and not _NOT_THE_AUTHOR.search(hints))

    bylines = [
        column
        for column in columns
        if column.source not in (Source.PROSE, Source.ATTRIBUTE) and is_byline(column)
    ]
    return _ranked((_cut(column, _name_in) for column in bylines), landmarks)


def date_columns(columns: Sequence[Column], landmarks: Landmarks) -> list[Column]:
    """The likeliest to be the date of publication first."""
    dated = [
        c
        for c in columns
        if not c.many and c.caption not in ("image", "link") and any(map(full_date_span, c.texts[:2]))
    ]
    return _ranked((_cut(column, _date_in) for column in dated), landmarks)


def is_declared_author(name: str, texts: Sequence[str]) -> bool:
    return name in ("author", "creator") and fmean(map(_is_name, texts)) >= _USUAL_SHARE


def is_declared_date(name: str, texts: Sequence[str]) -> bool:
    return not _LATER.search(name) and fmean(map(is_date, texts)) >= _USUAL_SHARE


def _ranked(columns: Iterable[Column], landmarks: Landmarks) -> list[Column]:
    def demerit(column: Column) -> float:
        distance = min(landmarks.from_headline(column), 8 + landmarks.from_article(column)) / 8
        unseen = column.source is Source.ATTRIBUTE
        return (
            distance
            + unseen
            + 1.5 * (not column.variety)
            + 1.5 * bool(_LATER.search(_hints(column)))
            - 4 * len(column.cells) / most
        )

    near = [
        c
        for c in columns
        if len(c.cells) > 1 and not _is_stock_word(c) and landmarks.from_article(c) <= _MAX_DISTANCE
    ]
    most = max((len(column.cells) for column in near), default=1)
    return sorted(near, key=demerit)


def _is_stock_word(column: Column) -> bool:
    """A blog may have one author; but one lower-case word that no caption vouches for is the template's."""
    return column.source is Source.PLACE and not column.variety and column.first.text.islower()


def _hints(column: Column) -> str:
    caption = slug(column.caption) if column.source is not Source.PLACE else ""
    return "_".join([caption, *markup_names(column.first.node, levels=2)[:3]])


def _cut(column: Column, read: Callable[[str], str]) -> Column:
    """The column of what `read` finds in its texts; an empty one unless that is nearly all of them."""
    cells = {
        page: found
        for page, own in column.cells.items()
        if (
            found := [
                Cell(text, cell.node)
                for cell in own
                if text_size(cell.text) <= _MAX_LINE_SIZE and (text := read(cell.text))
            ]
        )
    }
    return Column(
        column.source,
        column.caption,
        cells if len(cells) >= _USUAL_SHARE * len(column.cells) else {},
        column.many,
    )


def _name_in(text: str) -> str:
    rest = text[by.end() :] if (by := _BY.match(text)) else text
    name = _AFTER_NAME.split(rest, maxsplit=1)[0].strip()
    return name if _is_name(name) else ""


def _is_name(text: str) -> bool:
    if text.startswith("http") or _AUTHOR.search(slug(text)) or (has_digit(text) and " " in text):
        return False
    return text_size(text) <= _MAX_NAME_SIZE and text[:1].isalpha() and not (" " in text and text.islower())


def _date_in(text: str) -> str:
    start, end = full_date_span(text) or (0, 0)
    return text[start:end]
