"""The whole schema: what the user declared, completed from the shape of the examples.

    fields: {tags: [a, b], seller: {name: Ann}}

makes `tags` a list and `seller` a group. A repeated group named `records` stands for the main list.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import TEXT_KEY, Records
from induction.wrapper.teaching import RECORDS, Example, Spec, Teaching


def full_schema(teaching: Teaching) -> dict[str, Spec]:
    """A spec for every field, in the order first named. Raises ValueError where the two contradict."""
    return _completed(teaching.schema, [example.fields for example in teaching.examples], "")


def without_named(teaching: Teaching) -> Teaching:
    """What is left for examples and rules to teach."""
    named = teaching.named
    examples = []
    for example in teaching.examples:
        fields = {name: value for name, value in example.fields.items() if name not in named}
        examples.append(replace(example, fields=fields))
    schema = {name: spec for name, spec in teaching.schema.items() if name not in named}
    return replace(teaching, schema=schema, examples=tuple(examples), needs=())


def listed(value: Any) -> list[Any]:
    """An example's value as its items: none for null, one for a text or a group."""
    return value if isinstance(value, list) else [] if value is None else [value]


def part_about(name: str, example: Example) -> Example | None:
    """What the example says about one field, if anything."""
    own = Example(
        example.page,
        {name: example.fields[name]} if name in example.fields else {},
        {place: xpath for place, xpath in example.at.items() if f"{place}.".startswith(f"{name}.")},
        {place: texts for place, texts in example.wrong.items() if f"{place}.".startswith(f"{name}.")},
    )
    return own if own.fields or own.wrong else None


def without_member(example: Example, group: str, member: str) -> Example:
    """The example with nothing said of one member of a group."""
    fields, value = dict(example.fields), example.fields.get(group)
    if value:
        items = [{name: own for name, own in item.items() if name != member} for item in listed(value)]
        # The items keep their places, by which `at` knows them.
        fields[group] = items if isinstance(value, list) else items[0]
        if not any(own for item in items for own in item.values()):
            del fields[group]
    wrong = {
        place: texts for place, texts in example.wrong.items() if place.split(".")[:2] != [group, member]
    }
    return replace(example, fields=fields, wrong=wrong)


def is_main_list(field: Field) -> bool:
    return field.name == RECORDS and field.many and bool(field.members)


def as_group(layout: Records) -> Field:
    text = [Field(TEXT_KEY, (Rule(layout.text.keep),))] if layout.text else []
    return Field(
        RECORDS, (Rule(layout.each, hidden=layout.hidden),), many=True, members=(*layout.fields, *text)
    )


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
    changed = {name for name in old & new if about(name, before) != about(name, now)}
    return changed | (old ^ new) | (set(now.drop) - set(before.drop))


def about(name: str, teaching: Teaching) -> object:
    """All that the teaching says of one field, in a form that can be compared."""
    parts = [part for example in teaching.examples if (part := part_about(name, example))]
    # The marking page respells the names of pages, and writes them in its own order.
    return full_schema(teaching)[name], sorted(repr((part.fields, part.at, part.wrong)) for part in parts)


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
