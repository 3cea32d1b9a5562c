"""The whole schema: what the user declared, completed from the shape of the examples."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from induction.wrapper.teaching import Spec, Teaching


def full_schema(teaching: Teaching) -> dict[str, Spec]:
    """A spec for every field, in the order first named. Raises ValueError where the two contradict."""
    return _completed(teaching.schema, [example.fields for example in teaching.examples], "")


def listed(value: Any) -> list[Any]:
    """An example's value as its items: none for null, one for a text or a group."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _completed(
    declared: Mapping[str, Spec], given: Sequence[Mapping[str, Any]], prefix: str
) -> dict[str, Spec]:
    names = dict.fromkeys([*declared, *(name for fields in given for name in fields)])
    return {
        name: _spec(declared.get(name, Spec()), [fields.get(name) for fields in given], prefix + name)
        for name in names
    }


def _spec(spec: Spec, values: list[Any], name: str) -> Spec:
    items = [item for value in values for item in listed(value)]
    groups = [item for item in items if isinstance(item, dict)]
    if any(isinstance(item, list) for item in items):
        raise ValueError(f"'{name}' is a list of lists; name the inner list as a member of a group")
    if (groups or spec.fields) and len(groups) < len(items):
        raise ValueError(
            f"'{name}' is a group in one place and a plain value in another; quote a value that holds ': '"
        )
    if (groups or spec.fields) and spec.type != "text":
        raise ValueError(f"the group '{name}' has a type; give it to one of its members")
    many = spec.many or any(isinstance(value, list) for value in values)
    return replace(spec, many=many, fields=_completed(spec.fields, groups, f"{name}."))
