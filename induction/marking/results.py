"""What the learner makes of the marks so far, and the columns that it proposes for a schema's fields."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.columns.column import Column
from induction.learn.formats import with_type
from induction.learn.rules.search import write_field
from induction.learn.schema.kinds import Filling
from induction.learn.tables import Tables
from induction.learn.teach.schema import as_group
from induction.marking.pages import MarkablePage, ValuePlace, find_places
from induction.marking.sheet import FieldPath, Sheet
from induction.wrapper.fields import Field
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import Spec, Teaching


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
            found = next((field for field in fields if field.name == name), None)
            if found is None:
                return None
            fields = list(found.members)
        return found

    def places(self, path: FieldPath, page: MarkablePage) -> list[ValuePlace]:
        """Where the field's values, or the group's items, are on the page."""
        fields = [field for field in fields_of(self.templates[page.template]) if field.name == path[0]]
        return [place for place in find_places(fields, page.scope) if place.path == path]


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


class Proposals:
    """The columns that a schema's field may mean. They are kept, so that a confirmed one can be swapped."""

    def __init__(self) -> None:
        self._options: dict[tuple[str, str], list[Field]] = {}

    def of(self, template: str, name: str) -> Sequence[Field]:
        """The likeliest first."""
        return self._options.get((template, name), ())

    def gather(self, tables: Tables, teaching: Teaching) -> None:
        for template, filling in tables.fillings.items():
            for name, spec in teaching.named.items():
                is_plain = not (spec.fields or spec.of) and name in filling.matched.nearest
                if filling.is_detail and is_plain and (template, name) not in self._options:
                    self._options[template, name] = _options(name, spec, filling, tables, template)


def _options(name: str, spec: Spec, filling: Filling, tables: Tables, template: str) -> list[Field]:
    pages, taken = tables.pages(template), filling.matched.fields.get(name)
    options = [taken] if taken else []
    for column in filling.matched.nearest[name]:
        reader = write_field(name, column)
        if reader is None:
            continue
        values = Column.read(reader, pages).keys
        if any(Column.read(option, pages).keys == values for option in options):
            continue
        try:
            typed = with_type(replace(reader, many=spec.many), spec, pages)
        except ValueError:
            continue
        if Column.read(typed, pages, checked=True).cells:
            options.append(typed)
    return options
