"""What becomes of a field that a repair did not find again.

One that a person asked for has no rule, so that each row reports it and each night calls for a person. One
that was only found is retired: it is reported once, and is then null with no problem.
"""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from induction.learn.columns.units import PageSet
from induction.wrapper.fields import Field
from induction.wrapper.model import Template
from induction.wrapper.places import column_name, named_fields, with_fields_changed
from induction.wrapper.teaching import RECORDS, Teaching
from induction.wrapper.witnesses import why_expected

NO_LIST = "/*[false()]"
"""The rule of a main list that was lost. It keeps the columns, and selects nothing."""


def lost_fields(template: Template) -> list[str]:
    """The traced names of the fields that have no rule, and that each row therefore reports."""
    lost = [name for name, field in named_fields(template) if not (field.rules or field.absent)]
    return lost + [RECORDS for layout in template.records if layout.each == NO_LIST and layout.always]


def read_names(template: Template) -> set[str]:
    """The names of the fields that have a rule, and that the template's pages have."""
    names = {field.name for field in template.fields if field.rules and not field.absent}
    # A template of expired adverts has the live ones' rule for a salary too, and never a value for it.
    traces = template.baseline.fields if template.baseline else {}
    return {name for name in names if name not in traces or traces[name].look.filled}


def retired_fields(template: Template) -> list[str]:
    retired = [name for name, field in named_fields(template) if field.absent and _had_values(template, name)]
    return retired + [RECORDS for layout in template.records if layout.each == NO_LIST and not layout.always]


def missed_fields(template: Template, teaching: Teaching | None) -> list[str]:
    """The lost fields that call for a person. One that was never found was reported by `induce`."""
    lost = (name for name in lost_fields(template) if _had_values(template, name))
    return [name for name in lost if is_asked_for(name, template, teaching)]


def missed_note(site: str, names: Sequence[str]) -> str:
    return (
        f"Not found again, and null: {', '.join(names)}. Teach one with `induction mark {site} --field "
        f"{names[0]}`, or remove it from the wrapper."
    )


def retired_note(names: Sequence[str]) -> str:
    return f"No longer shown, and null from now on: {', '.join(dict.fromkeys(names))}."


def is_asked_for(name: str, template: Template, teaching: Teaching | None) -> bool:
    """Whether the examples or the schema name the field, or a person has edited it."""
    root, teaching = name.partition(".")[0], teaching or Teaching()
    if root in teaching.schema or any(root in example.fields for example in teaching.examples):
        return True
    # The members of a list page are the schema's fields.
    if root == RECORDS and teaching.decides_templates and not teaching.discover:
        return True
    edited = (column_name(edit.at) for edit in template.edits if edit.action != "removed")
    return any(f"{other}.".startswith(f"{name}.") for other in edited)


def with_retired(
    template: Template, names: Collection[str], idle: Mapping[str, Field], pages: PageSet
) -> Template:
    """`idle` are fields whose old rules find nothing. They stay, and so read the value if it comes back.

    A field of which the `pages` still speak becomes minor: rows say why it is null, and stay `ok`.
    """
    traces = template.baseline.fields if template.baseline else {}

    def retired(name: str, field: Field) -> Field:
        if name not in names:
            return field
        field = idle.get(name, field)
        witnesses = traces[name].witnesses if name in traces else None
        is_spoken_of = witnesses and any(why_expected(field, witnesses, unit.scope) for unit in pages.units)
        return replace(field, absent=True, minor=field.minor or bool(is_spoken_of))

    template = with_fields_changed(template, retired)
    if RECORDS in names:
        return replace(template, records=tuple(replace(layout, always=False) for layout in template.records))
    return template


def _had_values(template: Template, name: str) -> bool:
    trace = template.baseline.fields.get(name) if template.baseline else None
    return trace is not None and trace.look.filled > 0
