"""Giving each template its fields and records: taught, kept from the last version, or found with no labels."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.fields.carry import for_sibling, merge_fields, renewed, works
from induction.learn.fields.discover import discover_fields
from induction.learn.records.discover import discover_records
from induction.learn.sample import TemplateSample
from induction.learn.teach.classroom import Classroom, part_about
from induction.learn.teach.replay import replay
from induction.learn.teach.schema import full_schema
from induction.page.model import Document
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import Records
from induction.wrapper.routing import route
from induction.wrapper.teaching import RECORDS, Example, Teaching


def add_tables(
    templates: Sequence[Template],
    samples: Mapping[str, TemplateSample],
    teaching: Teaching | None,
    previous: Wrapper | None,
) -> tuple[Template, ...]:
    """`teaching` is a file given on this run, which must be reproduced. What `previous` was taught is kept."""
    tables = Tables(samples)
    return tables.teach(templates, teaching, previous) if teaching else tables.keep(templates, previous)


class Tables:
    """The learner of a sample's tables. Keep one to teach again and again: it repeats no work."""

    def __init__(self, samples: Mapping[str, TemplateSample]) -> None:
        self._samples = samples
        self.classroom = Classroom({name: sample.documents for name, sample in samples.items()})
        self._found: dict[str, tuple[Field, ...]] = {}
        self._records: dict[str, tuple[Records, ...]] = {}

    def found(self, template: str) -> tuple[Field, ...]:
        """The template's fields with no labels."""
        if template not in self._found:
            self._found[template] = discover_fields(self._samples[template], self.classroom.study(template))
        return self._found[template]

    def teach(
        self, templates: Sequence[Template], teaching: Teaching, previous: Wrapper | None
    ) -> tuple[Template, ...]:
        """Raises InductionError, with a line for each field, unless every example is reproduced."""
        places = [(example, *self.classroom.find(example)) for example in teaching.examples]
        taught = self.classroom.teach(self.with_kept_rules(teaching))
        if taught.errors:
            raise InductionError("\n".join(taught.errors.values()))
        fields = _with_edits(taught.fields, teaching, previous, [(e, page) for e, _, page in places])
        finished = []
        for template in templates:
            if template.name in self._samples:
                examples = [example for example, home, _ in places if home == template.name]
                own = self._share(fields, template.name, examples, teaching)
                template = self._filled(
                    template, own, teaching, None if own else _namesake(template, previous)
                )
            finished.append(template)
        for example, _, document in places:
            _replay(example, finished, document)
        return tuple(finished)

    def keep(self, templates: Sequence[Template], previous: Wrapper | None) -> tuple[Template, ...]:
        """Fields found with no labels, under the names, and with the edits, of the last version."""
        teaching = (previous and previous.teaching) or Teaching()
        names = full_schema(teaching)
        taught: dict[str, Field] = {}
        for old in previous.templates if previous else ():
            for field in _all_fields(old):
                if field.name in names and _is_taught(old, teaching):
                    taught.setdefault(field.name, field)
        return tuple(
            self._kept(template, _namesake(template, previous), list(taught.values()), teaching)
            if template.name in self._samples
            else template
            for template in templates
        )

    def with_kept_rules(self, teaching: Teaching) -> Teaching:
        """The teaching, with the rules of the found fields that its schema keeps written into it."""
        schema = dict(teaching.schema)
        for name, spec in teaching.schema.items():
            if spec.rules or spec.fields or any(example.fields.get(name) for example in teaching.examples):
                continue
            found = (
                f for template in self._samples for f in self.found(template) if f.name == (spec.was or name)
            )
            if field := next(found, None):
                kind = field.format.type if field.format and spec.type == "text" else spec.type
                schema[name] = replace(spec, rules=field.rules, many=spec.many or field.many, type=kind)
            elif spec.was:
                names = ", ".join(dict.fromkeys(f.name for fields in self._found.values() for f in fields))
                raise InductionError(
                    f"field {name}: induction finds no field '{spec.was}'. It finds: {names or 'none'}."
                )
        return replace(teaching, schema=schema)

    def _kept(
        self, template: Template, old: Template | None, taught: list[Field], teaching: Teaching
    ) -> Template:
        if old is None or not _is_taught(old, teaching):
            return self._filled(
                template, [] if old else self._share(taught, template.name, [], teaching), teaching, old
            )
        study = self.classroom.study(template.name)
        fields = old.fields
        if not all(works(field, study) for field in fields):
            # Examples whose pages are gone or changed teach nothing, and are no error now.
            fields = renewed(fields, self.classroom.teach(teaching).fields, study)
        return self._filled(template, fields, teaching, replace(old, fields=()))

    def _share(
        self, fields: Sequence[Field], template: str, examples: list[Example], teaching: Teaching
    ) -> list[Field]:
        """The taught fields of a template: those that its examples name, or all if most of them work on it."""
        study = self.classroom.study(template)
        named = {
            field.name for field in fields if any(part_about(field.name, example) for example in examples)
        }
        working = named | {field.name for field in fields if field.name not in named and works(field, study)}
        if not named and 2 * len(working) <= len(fields):
            return []
        elsewhere = {name for example in teaching.examples for name in example.fields} if named else set()
        return [
            field if field.name in named else for_sibling(field, study)
            for field in fields
            if field.name in working or field.name not in elsewhere
        ]

    def _filled(
        self, template: Template, taught: Sequence[Field], teaching: Teaching, old: Template | None
    ) -> Template:
        name, study = template.name, self.classroom.study(template.name)
        main_list = next((f for f in taught if f.name == RECORDS and f.many and f.members), None)
        fields = tuple(field for field in taught if field is not main_list)
        if teaching.discover or not taught:
            found = [field for field in self.found(name) if field.name not in teaching.drop]
            kept = [field for field in old.fields if field.name not in teaching.drop] if old else []
            fields = merge_fields([*fields, *renewed(kept, found, study)], found, study)
        if main_list:
            records: tuple[Records, ...] = (
                Records(" | ".join(rule.xpath for rule in main_list.rules), main_list.members),
            )
        else:
            records = (
                old.records if old and self._lists_work(old.records, name) else self._found_records(name)
            )
        return replace(template, fields=fields, records=records)

    def _lists_work(self, layouts: Sequence[Records], template: str) -> bool:
        return any(works(_as_group(layout), self.classroom.study(template)) for layout in layouts)

    def _found_records(self, template: str) -> tuple[Records, ...]:
        if template not in self._records:
            self._records[template] = discover_records(self._samples[template])
        return self._records[template]


def _namesake(template: Template, previous: Wrapper | None) -> Template | None:
    return next((old for old in previous.templates if old.name == template.name), None) if previous else None


def _is_taught(template: Template, teaching: Teaching) -> bool:
    """Whether its fields are the schema's, not found ones of which one or two share a name with those."""
    names, own = full_schema(teaching), [field.name for field in _all_fields(template)]
    shared = sum(name in names for name in own)
    return shared > 0 and 2 * shared >= min(len(names), len(own))


def _all_fields(template: Template) -> list[Field]:
    return [*template.fields, *map(_as_group, template.records[:1])]


def _as_group(layout: Records) -> Field:
    return Field(RECORDS, (Rule(layout.each),), many=True, members=layout.fields)


def _with_edits(
    fields: Sequence[Field],
    teaching: Teaching,
    previous: Wrapper | None,
    pages: list[tuple[Example, Document]],
) -> list[Field]:
    """A field whose teaching has not changed stays as it is, with any edits, while it meets its examples."""
    if previous is None or previous.teaching is None:
        return list(fields)
    before = previous.teaching
    old = {f.name: f for t in reversed(previous.templates) if _is_taught(t, before) for f in t.fields}

    def stands(name: str) -> bool:
        parts = [(t.schema.get(name), [part_about(name, e) for e in t.examples]) for t in (teaching, before)]
        if name not in old or parts[0] != parts[1]:
            return False
        try:
            for example, document in pages:
                replay(example, [old[name]], document)
        except InductionError:
            return False
        return True

    return [old[field.name] if stands(field.name) else field for field in fields]


def _replay(example: Example, templates: Sequence[Template], document: Document) -> None:
    fit = route(templates, document.root)
    fields = _all_fields(fit.template) if fit else []
    if missing := [
        name for name, value in example.fields.items() if value and name not in {f.name for f in fields}
    ]:
        raise InductionError(
            f"example page {example.page}, field {missing[0]}: the page fits no template that has this field. "
            "Add more pages like it to the source, or take the example from a more typical page."
        )
    replay(example, fields, document)
