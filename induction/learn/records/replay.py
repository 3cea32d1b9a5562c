"""Trying learned layouts on every sampled page, so that nothing is claimed which one of them disproves."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from msgspec.structs import replace

from induction.learn.fields.profiles import take_profile
from induction.page.blocks import shown_text
from induction.page.model import Document
from induction.wrapper.fields import Field, field_texts
from induction.wrapper.grid import as_grid
from induction.wrapper.profile import Profile, is_figure, shape_of
from induction.wrapper.records import Records, read_passage
from induction.wrapper.scope import Scope
from induction.wrapper.xpath import exists, select_elements

# A column is of figures, or of words, when this share of its values are.
_USUAL_SHARE = 0.75
_WORDS = "words"
# Enough for every trait of a profile to be firm; the records of a larger sample are thinned to this.
_MAX_RECORDS = 600

_Row: TypeAlias = list[list[str]]
"""A record's texts for each field."""


def with_expectations(layouts: tuple[Records, ...], documents: Sequence[Document]) -> tuple[Records, ...]:
    """The layouts with their fields' profiles, and with what may be expected of every page."""
    always = all(any(exists(page.root, layout.each) for layout in layouts) for page in documents)
    return tuple(replace(_profiled(layout, documents), always=always) for layout in layouts)


def _profiled(layout: Records, documents: Sequence[Document]) -> Records:
    elements = [element for page in documents for element in select_elements(page.root, layout.each)]
    elements = as_grid(elements) if layout.grid else elements
    rows, only = [], True
    for element in elements[:: len(elements) // _MAX_RECORDS + 1]:
        scope = Scope(element)
        row = [_texts(field, scope) for field in layout.fields]
        if any(row) or (layout.text and read_passage(layout.text, element)):
            rows.append(row)
        elif only and shown_text(element):
            only = False
    by_position = [place for place, field in enumerate(layout.fields) if _is_positional(field)]
    # Names and titles may be anything, so only a value that is found by its position must prove itself.
    proving = [] if layout.text else by_position
    usual = {place: _usual_kind([row[place][0] for row in rows if row[place]]) for place in proving}
    rows = [row for row in rows if not _is_shifted(row, usual)]
    profiles = [_profile([row[place] for row in rows], place, usual) for place in range(len(layout.fields))]
    fields = (replace(field, profile=profile) for field, profile in zip(layout.fields, profiles, strict=True))
    return replace(layout, fields=tuple(fields), only=only)


def _texts(field: Field, scope: Scope) -> list[str]:
    try:
        return field_texts(field, scope)
    except ValueError:
        return []


def _is_positional(field: Field) -> bool:
    return any("[last()=" in rule.xpath.rpartition("/")[2] for rule in field.rules)


def _profile(texts: list[list[str]], place: int, usual: dict[int, str | None]) -> Profile:
    profile = take_profile(texts, positional=True, free=place not in usual)
    is_words = usual.get(place) == _WORDS and not any(is_figure(text) for own in texts for text in own)
    # Beside a column of figures, a figure among names is the neighbour's, though names may hold digits.
    if is_words and "words" not in profile.firm and _beside(place, usual) - {None, _WORDS}:
        return replace(profile, firm=(*profile.firm, "words"))
    return profile


def _is_shifted(row: _Row, usual: dict[int, str | None]) -> bool:
    """A record that lacks one value and has another besides has the usual number, in the wrong places.

    It shows by a word where figures belong, or the reverse, like the next column's values. Left out of the
    profiles, such values are refused.
    """
    return any(
        own and (kind == _WORDS) != (own == _WORDS) and kind in _beside(place, usual)
        for place, own in usual.items()
        for kind in map(_kind, row[place])
    )


def _beside(place: int, usual: dict[int, str | None]) -> set[str | None]:
    return {usual.get(place - 1), usual.get(place + 1)}


def _kind(text: str) -> str:
    return shape_of(text) if is_figure(text) else _WORDS


def _usual_kind(texts: list[str]) -> str | None:
    commonest = Counter(map(_kind, texts)).most_common(1)
    return next((kind for kind, count in commonest if count >= _USUAL_SHARE * len(texts)), None)
