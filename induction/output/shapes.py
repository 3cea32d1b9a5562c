"""What each column of a table holds, from the fields that fill it.

A `price` on one site and a `number` on another make a column of numbers. A list on one and a text on
another make a column of text, in which lists are JSON.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from induction.wrapper.fields import Field
from induction.wrapper.formats import DATE_TYPES, NUMBER_TYPES
from induction.wrapper.teaching import Spec

Kind: TypeAlias = Literal["text", "integer", "number", "price", "day", "time", "zone"]
"""`time` is a date and time as a clock showed them, and `zone` is an instant."""


@dataclass(frozen=True, slots=True)
class Shape:
    """A value of some kind or a group of `members`, or a list of either."""

    kind: Kind = "text"
    many: bool = False
    members: "tuple[tuple[str, Shape], ...]" = ()


TEXT, INTEGER, TEXTS = Shape(), Shape("integer"), Shape(many=True)
_KIND_OF_TYPE: dict[str, Kind] = {
    "integer": "integer",
    "number": "number",
    "price": "price",
    "date": "day",
    "day": "day",
}


def shapes_of(fields: Iterable[Field], schema: Mapping[str, Spec], *, typed: bool) -> dict[str, Shape]:
    """The `schema`'s columns, then the others. One that no field has a rule for is as the schema says."""
    by_name: dict[str, list[Field]] = {name: [] for name in schema}
    for field in fields:
        by_name.setdefault(field.name, []).append(field)
    return {name: _shape(own, schema.get(name, Spec()), typed) for name, own in by_name.items()}


def _shape(fields: list[Field], spec: Spec, typed: bool) -> Shape:
    ruled = [field for field in fields if field.rules]
    forms = {(field.many, bool(field.members)) for field in ruled or fields} or {
        (spec.many, bool(spec.fields))
    }
    if len(forms) > 1:
        return TEXT
    many, is_group = forms.pop()
    shape = Shape(many=many)
    if is_group:
        members = shapes_of(
            (member for field in fields for member in field.members), spec.fields, typed=typed
        )
        return replace(shape, members=tuple(members.items()))
    kinds = set(map(_kind, ruled)) or {_KIND_OF_TYPE.get(spec.type, "text")}
    return replace(shape, kind=_common_kind(kinds)) if typed else shape


def _kind(field: Field) -> Kind:
    if field.format and field.format.type in DATE_TYPES:
        return field.format.precision or "text"
    return _KIND_OF_TYPE.get(field.format.type, "text") if field.format else "text"


def _common_kind(kinds: set[Kind]) -> Kind:
    if len(kinds) == 1:
        return kinds.pop()
    if kinds <= set(NUMBER_TYPES):
        return "number"
    return "time" if kinds <= {"day", "time", "zone"} else "text"
