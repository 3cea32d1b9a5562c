"""Trying learned layouts on every sampled page, so that nothing is claimed which one of them disproves."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.learn.fields.profiles import take_profile
from induction.page.blocks import shown_text
from induction.page.model import Document
from induction.wrapper.fields import Field, field_texts
from induction.wrapper.records import Records, read_passage
from induction.wrapper.scope import Scope
from induction.wrapper.xpath import exists, select_elements

# Enough for every trait of a profile to be firm; the records of a larger sample are thinned to this.
_MAX_RECORDS = 600


def with_expectations(layouts: tuple[Records, ...], documents: Sequence[Document]) -> tuple[Records, ...]:
    """The layouts with their fields' profiles, and with what may be expected of every page."""
    always = all(any(exists(page.root, layout.each) for layout in layouts) for page in documents)
    return tuple(replace(_profiled(layout, documents), always=always) for layout in layouts)


def _profiled(layout: Records, documents: Sequence[Document]) -> Records:
    elements = [element for page in documents for element in select_elements(page.root, layout.each)]
    rows, only = [], True
    for element in elements[:: len(elements) // _MAX_RECORDS + 1]:
        scope = Scope(element)
        row = [_texts(field, scope) for field in layout.fields]
        if any(row) or (layout.text and read_passage(layout.text, element)):
            rows.append(row)
        elif only and shown_text(element):
            only = False
    fields = (
        _with_profile(field, [row[place] for row in rows], is_post=layout.text is not None)
        for place, field in enumerate(layout.fields)
    )
    return replace(layout, fields=tuple(fields), only=only)


def _texts(field: Field, scope: Scope) -> list[str]:
    try:
        return field_texts(field, scope)
    except ValueError:
        return []


def _with_profile(field: Field, texts: list[list[str]], *, is_post: bool) -> Field:
    # Names and titles may be anything, so only a value that is found by its position must prove itself.
    is_positional = not is_post and any("[last()=" in rule.xpath.rpartition("/")[2] for rule in field.rules)
    return replace(field, profile=take_profile(texts, positional=True, free=not is_positional))
