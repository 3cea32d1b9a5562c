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
    for edit in template.edits:
        # A taught field that a person renamed or removed still shows that the template was taught.
        if edit.at == (RECORDS,) and RECORDS in names:
            own.append(RECORDS)
        elif len(edit.at) == 2 and edit.at[0] == "fields" and edit.action in ("renamed", "removed"):
            own += {edit.was or edit.at[1]} & names.keys()
    shared = sum(name in names for name in own)
    return shared > 0 and 2 * shared >= min(len(names), len(own))


def taught_fields(wrapper: Wrapper | None, home: str = "") -> dict[str, Field]:
    """The wrapper's taught fields by name, each from the template `home`, else from the first that has it."""
    if wrapper is None or wrapper.teaching is None:
        return {}
    found: dict[str, Field] = {}
    for template in sorted(wrapper.templates, key=lambda template: template.name != home):
        if is_taught(template, wrapper.teaching):
            for field in (*template.fields, *map(as_group, template.records[:1])):
                found.setdefault(field.name, field)
    return {name: found[name] for name in full_schema(wrapper.teaching) if name in found}


def retaught(before: Teaching | None, now: Teaching | None) -> set[str]:
    """The fields of which `now` says something other than `before` did."""
    before, now = before or Teaching(), now or Teaching()
    old, new = full_schema(before).keys(), full_schema(now).keys()
    changed = {name for name in old & new if _about(name, before) != _about(name, now)}
    return changed | (old ^ new) | (set(now.drop) - set(before.drop))


def with_edits(
    fields: Sequence[Field],
    teaching: Teaching,
    previous: Wrapper | None,
    pages: Sequence[tuple[Example, Document]],
    home: str = "",
) -> list[Field]:
    """A field whose teaching has not changed stays as it is, with any edits, while it meets its examples.

    Name the template as `home`, or an edit to another template's field would spread to it.
    """
    old, before = taught_fields(previous, home), (previous and previous.teaching) or Teaching()
    return [
        old[field.name]
        if field.name in old
        and _about(field.name, teaching) == _about(field.name, before)
        and _meets(old[field.name], pages)
        else field
        for field in fields
    ]


def _about(name: str, teaching: Teaching) -> object:
    parts = [part for example in teaching.examples if (part := part_about(name, example))]
    # The marking page respells the names of pages, and writes them in its own order.
    return full_schema(teaching)[name], sorted(repr((part.fields, part.at, part.wrong)) for part in parts)


def _meets(field: Field, pages: Sequence[tuple[Example, Document]]) -> bool:
    try:
        for example, document in pages:
            replay(example, [field], document)
    except InductionError:
        return False
    return bool(field.rules)
