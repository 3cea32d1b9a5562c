"""Places in a template, as edits name them: the keys and field names that lead there."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from msgspec.structs import replace

from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template
from induction.wrapper.teaching import RECORDS

Place: TypeAlias = tuple[str, ...]
"""Such as `("fields", "reviews", "members", "author", "rules")` or `("records", "each")`."""


def column_name(at: Place) -> str:
    """The name of the field that the place is in: `reviews.author`, `records.date`; empty if in none."""
    names = [RECORDS] if at[:1] == ("records",) else []
    rest = at[len(names) :]
    while len(rest) > 1 and rest[0] in ("fields", "members"):
        names.append(rest[1])
        rest = rest[2:]
    return ".".join(names)


def values_at(holder: object, at: Place) -> list[Any]:
    """What stands at the place: nothing, one value, or one for each layout of the records."""
    if not at:
        return [holder]
    if not isinstance(holder, tuple):
        return values_at(getattr(holder, at[0]), at[1:]) if hasattr(holder, at[0]) else []
    found = []
    for item in holder:
        if not isinstance(item, Field):
            found += values_at(item, at)
        elif item.name == at[0]:
            found += values_at(item, at[1:])
    return found


def fields_by_place(template: Template) -> Iterator[tuple[Place, Field]]:
    """Every field, member and record field."""
    yield from _placed(template.fields, ("fields",))
    for layout in template.records:
        yield from _placed(layout.fields, ("records", "fields"))


def named_fields(template: Template) -> Iterator[tuple[str, Field]]:
    """The same, each with the name of its column."""
    for at, field in fields_by_place(template):
        yield column_name(at), field


def traced_fields(template: Template) -> list[Field]:
    """The template's fields, and its main list as a group."""
    fields = list(template.fields)
    for layout in template.records[:1]:
        if layout.fields:
            fields.append(
                Field(RECORDS, (Rule(layout.each, hidden=layout.hidden),), True, members=layout.fields)
            )
    return fields


def with_fields_changed(template: Template, change: Callable[[str, Field], Field]) -> Template:
    """`change` is given every field, member and record field, with the name of its column."""

    def changed(fields: Sequence[Field], prefix: str) -> tuple[Field, ...]:
        outer = [change(prefix + field.name, field) for field in fields]
        return tuple(replace(own, members=changed(own.members, f"{prefix}{own.name}.")) for own in outer)

    records = (replace(layout, fields=changed(layout.fields, f"{RECORDS}.")) for layout in template.records)
    return replace(template, fields=changed(template.fields, ""), records=tuple(records))


def _placed(fields: Sequence[Field], at: Place) -> Iterator[tuple[Place, Field]]:
    for field in fields:
        yield (*at, field.name), field
        yield from _placed(field.members, (*at, field.name, "members"))
