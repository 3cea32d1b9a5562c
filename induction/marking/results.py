"""What the learner makes of the marks so far."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from induction.errors import InductionError
from induction.learn.tables import Tables
from induction.learn.teach.schema import as_group
from induction.marking.sheet import FieldPath, Sheet
from induction.wrapper.fields import Field
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import Teaching


@dataclass(frozen=True, slots=True)
class Results:
    teaching: Teaching
    """What Save would write: new fields that wait for their first mark are left out."""
    templates: Mapping[str, Template]
    """By name, with every field that could be learned."""
    errors: Mapping[str, str]
    """By field or member, why it could not be learned; under "", what is wrong with the whole."""

    def field(self, template: str, path: FieldPath) -> Field | None:
        found, fields = None, fields_of(self.templates[template])
        for name in path:
            if (found := next((field for field in fields if field.name == name), None)) is None:
                return None
            fields = list(found.members)
        return found


def learn(
    tables: Tables, layout: Wrapper, sheet: Sheet, named: Collection[str], previous: Wrapper | None
) -> Results:
    """Teach as the command line does, except that a field that fails does not stop the others."""
    names = list(sheet.schema)
    lost = [name for name in names if sheet.schema[name].lost and sheet.is_waiting((name,))]
    sheet.forget_unshown()
    for path, _ in sheet.walk():
        is_open = path[0] in lost or (path[0] in named and sheet.is_waiting(path[:1]))
        if not is_open and path[0] in sheet.schema and sheet.is_waiting(path):
            sheet.forget(path)
            del sheet.siblings(path)[path[-1]]
    ready, errors = sheet.teaching(), {}
    try:
        for name, error in tables.learn(ready).errors.items():
            if name not in lost:
                page = f" (On {error.page})" if error.page else ""
                errors[name] = f"{error.reason[0].upper()}{error.reason[1:]}.{page}"
        sound = Sheet(ready)
        for name in (*lost, *errors):
            sound.remove(tuple(name.split(".")))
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
