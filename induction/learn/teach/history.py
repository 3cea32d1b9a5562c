"""What an earlier version was taught, and which of its fields a new examples file leaves standing."""

from collections.abc import Sequence

from induction.errors import InductionError
from induction.learn.teach.classroom import part_about
from induction.learn.teach.main_list import as_group
from induction.learn.teach.replay import replay
from induction.learn.teach.schema import full_schema
from induction.page.model import Document
from induction.wrapper.fields import Field
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import RECORDS, Example, Teaching


def is_taught(template: Template, teaching: Teaching) -> bool:
    """Whether its fields are the schema's, not found ones of which one or two share a name with those."""
    names = full_schema(teaching)
    own = [field.name for field in template.fields] + [RECORDS] * (
        RECORDS in names and bool(template.records)
    )
    shared = sum(name in names for name in own)
    return shared > 0 and 2 * shared >= min(len(names), len(own))


def taught_fields(wrapper: Wrapper | None) -> dict[str, Field]:
    """The wrapper's taught fields by name, each from the first template that has it."""
    if wrapper is None or wrapper.teaching is None:
        return {}
    found: dict[str, Field] = {}
    for template in wrapper.templates:
        if is_taught(template, wrapper.teaching):
            for field in (*template.fields, *map(as_group, template.records[:1])):
                found.setdefault(field.name, field)
    return {name: found[name] for name in full_schema(wrapper.teaching) if name in found}


def with_edits(
    fields: Sequence[Field],
    teaching: Teaching,
    previous: Wrapper | None,
    pages: Sequence[tuple[Example, Document]],
) -> list[Field]:
    """A field whose teaching has not changed stays as it is, with any edits, while it meets its examples."""
    old, before = taught_fields(previous), (previous and previous.teaching) or Teaching()
    return [
        old[field.name]
        if field.name in old
        and _about(field.name, teaching) == _about(field.name, before)
        and _meets(old[field.name], pages)
        else field
        for field in fields
    ]


def _about(name: str, teaching: Teaching) -> object:
    return full_schema(teaching)[name], [part for e in teaching.examples if (part := part_about(name, e))]


def _meets(field: Field, pages: Sequence[tuple[Example, Document]]) -> bool:
    try:
        for example, document in pages:
            replay(example, [field], document)
    except InductionError:
        return False
    return bool(field.rules)
