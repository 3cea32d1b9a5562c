"""What the learner makes of the marks so far."""

from collections.abc import Mapping
from dataclasses import dataclass

from induction.errors import InductionError
from induction.learn.tables import Tables
from induction.learn.teach.schema import as_group
from induction.marking.sheet import FieldPath, Sheet
from induction.wrapper.fields import Field
from induction.wrapper.formats import DATE_TYPES, NUMBER_TYPES
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import Spec, Teaching


@dataclass(frozen=True, slots=True)
class Results:
    teaching: Teaching
    """What Save would write: the fields that wait for their first mark are left out."""
    templates: Mapping[str, Template]
    """By name, with every field that could be learned."""
    errors: Mapping[str, str]
    """By field, why it could not be learned; under "", what is wrong with the whole."""

    def field(self, template: str, path: FieldPath) -> Field | None:
        found, fields = None, fields_of(self.templates[template])
        for name in path:
            if (found := next((field for field in fields if field.name == name), None)) is None:
                return None
            fields = list(found.members)
        return found


def learn(tables: Tables, layout: Wrapper, teaching: Teaching, previous: Wrapper | None) -> Results:
    """Teach as the command line does, except that a field that fails does not stop the others."""
    sheet = Sheet(teaching)
    names = list(sheet.schema)
    # What the last version was asked for by name needs no mark.
    named = previous.teaching.named if previous and previous.teaching else {}
    for path in [path for path, _ in sheet.walk() if sheet.is_waiting(path) and path[0] not in named]:
        sheet.forget(path)
        del sheet.siblings(path)[path[-1]]
    ready, errors = sheet.teaching(), {}
    try:
        errors = dict(tables.learn(ready).errors)
        sound = Sheet(ready)
        for name in errors:
            sound.remove((name,))
        # A found namesake must not stand in for a field that is waiting or has failed.
        sound.drop += [name for name in names if name not in sound.schema]
        templates = tables.teach(layout.templates, sound.teaching(), previous)
    except InductionError as error:
        errors[""] = str(error)
        templates = tables.keep(layout.templates, previous)
    return Results(ready, {template.name: template for template in templates}, errors)


def fields_of(template: Template) -> list[Field]:
    """The template's fields, and each layout of its main list as a repeated group."""
    return [*template.fields, *map(as_group, template.records)]


def spec_of(field: Field) -> Spec:
    """The schema's entry that keeps the field as it is."""
    form = field.format
    kind = form.type if form else "text"
    return Spec(
        kind,
        field.many,
        field.required,
        {member.name: spec_of(member) for member in field.members},
        field.rules,
        decimal=form.decimal if form and kind in NUMBER_TYPES else None,
        date_order=form.date_order if form and kind in DATE_TYPES else None,
        end=form.end if form else None,
    )
