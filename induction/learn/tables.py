"""Each template's fields and records: taught, kept from the last version, or found with no labels."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.fields.carry import fill_rate, for_sibling, merge_fields, renewed, works
from induction.learn.fields.unlabelled.discover import discover_fields
from induction.learn.records.discover import discover_records
from induction.learn.sample import TemplateSample
from induction.learn.teach.classroom import Classroom, part_about
from induction.learn.teach.history import is_taught, taught_fields, with_edits
from induction.learn.teach.main_list import as_group, as_records, is_main_list
from induction.learn.teach.replay import replay_wrapper
from induction.learn.teach.schema import full_schema
from induction.learn.tighten import tightened
from induction.wrapper.fields import Field
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import Records
from induction.wrapper.teaching import RECORDS, Example, Teaching


def add_tables(
    templates: Sequence[Template],
    samples: Mapping[str, TemplateSample],
    teaching: Teaching | None,
    previous: Wrapper | None,
) -> tuple[Template, ...]:
    """`teaching` is a file given on this run, and must be reproduced. What `previous` was taught is kept."""
    tables = Tables(samples)
    filled = tables.teach(templates, teaching, previous) if teaching else tables.keep(templates, previous)
    if previous is None:
        return filled
    schema = (teaching or previous.teaching or Teaching()).schema
    written = [name for name, spec in schema.items() if spec.rules]
    return tuple(
        tightened(t, tables.classroom.study(t.name), written) if t.name in samples else t for t in filled
    )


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
            sample, study = self._samples[template], self.classroom.study(template)
            self._found[template] = discover_fields(sample, study, self._main_list(template, None))
        return self._found[template]

    def teach(
        self, templates: Sequence[Template], teaching: Teaching, previous: Wrapper | None
    ) -> tuple[Template, ...]:
        """Raises InductionError, with a line for each field, unless every example is reproduced."""
        places = [(example, *self.classroom.find(example)) for example in teaching.examples]
        pages = [(example, document) for example, _, document in places]
        taught = self.classroom.teach(self.with_kept_rules(teaching))
        if taught.errors:
            raise InductionError("\n".join(taught.errors.values()))
        fields = with_edits(taught.fields, teaching, previous, pages)
        shares = {}
        for name in self._samples:
            examples = [example for example, home, _ in places if home == name]
            own_fields = with_edits(taught.fields, teaching, previous, pages, name)
            shares[name] = self._share(own_fields, name, examples, teaching)
        shares = self._with_every_field(shares, fields)
        finished = []
        for template in templates:
            if template.name in self._samples:
                own = shares[template.name]
                template = self._filled(template, own, teaching, _untaught_part(template, previous))
            finished.append(template)
        replay_wrapper(finished, pages, {field.name: field for field in fields})
        return tuple(finished)

    def keep(self, templates: Sequence[Template], previous: Wrapper | None) -> tuple[Template, ...]:
        """Fields found with no labels, under the names, and with the edits, of the last version."""
        return tuple(self._kept(t, previous) if t.name in self._samples else t for t in templates)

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

    def _kept(self, template: Template, previous: Wrapper | None) -> Template:
        teaching = (previous and previous.teaching) or Teaching()
        old = _namesake(template, previous)
        if old is None:
            own = self._share(list(taught_fields(previous).values()), template.name, [], teaching)
            if own:
                idle = [f for f in taught_fields(previous).values() if f.profile and not f.profile.fill]
                own += [field for field in idle if field.name not in {other.name for other in own}]
            return self._filled(template, own, teaching, None)
        if not is_taught(old, teaching):
            return self._filled(template, [], teaching, old)
        study, fields = self.classroom.study(template.name), old.fields
        if not all(works(field, study) for field in fields):
            # Examples whose pages are gone or changed teach nothing, and are no error now.
            fields = renewed(fields, self.classroom.teach(teaching).fields, study)
        if RECORDS in full_schema(teaching):
            return replace(template, fields=fields, records=old.records)
        return self._filled(template, fields, teaching, replace(old, fields=()))

    def _share(
        self, fields: Sequence[Field], template: str, examples: list[Example], teaching: Teaching
    ) -> list[Field]:
        """A template's taught fields: those that its examples name, and others that work on it.

        A page of another kind may share a heading with the example pages, so a template with no example
        takes learned fields only if most of them work, and then takes them all, to have the same columns.
        """
        study = self.classroom.study(template)
        learned = {name for example in teaching.examples for name in example.fields}
        named = {
            field.name for field in fields if any(part_about(field.name, example) for example in examples)
        }
        working = named | {field.name for field in fields if field.name not in named and works(field, study)}
        if named:
            working |= {field.name for field in fields if field.required and field.name not in learned}
        else:
            is_sibling = 2 * len(working & learned) > len(learned)
            working = working | learned if is_sibling else working - learned
        return [
            field if field.name in named else for_sibling(field, study)
            for field in fields
            if field.name in working
        ]

    def _with_every_field(
        self, shares: Mapping[str, list[Field]], fields: Sequence[Field]
    ) -> dict[str, list[Field]]:
        """A hand-written rule that works on no template is still a column: null where it finds nothing."""
        names = {template: {field.name for field in own} for template, own in shares.items()}
        taught = [template for template in shares if shares[template]] or list(shares)
        for field in fields:
            if any(field.name in own for own in names.values()):
                continue
            homes = [template for template in shares if fill_rate(field, self.classroom.study(template))]
            for template in homes or taught:
                names[template].add(field.name)
        completed = {}
        for template, own in shares.items():
            shared = {field.name: field for field in own}
            completed[template] = [shared.get(f.name, f) for f in fields if f.name in names[template]]
        return completed

    def _filled(
        self, template: Template, taught: Sequence[Field], teaching: Teaching, old: Template | None
    ) -> Template:
        name, study = template.name, self.classroom.study(template.name)
        fields = tuple(field for field in taught if not is_main_list(field))
        if teaching.discover or not taught:
            gone = {*teaching.drop, *(field.name for field in taught)}
            found = [field for field in self.found(name) if field.name not in gone]
            kept = [field for field in old.fields if field.name not in gone] if old else []
            merged = merge_fields([*fields, *renewed(kept, found, study)], found, study)
            fields += tuple(field for field in merged[len(fields) :] if field.name not in teaching.drop)
        records = () if RECORDS in teaching.drop else self._main_list(name, old)
        if group := next(filter(is_main_list, taught), None):
            records = (as_records(group, self._main_list(name, old), study),)
        return replace(template, fields=fields, records=records)

    def _main_list(self, template: str, old: Template | None) -> tuple[Records, ...]:
        study = self.classroom.study(template)
        if old and any(works(as_group(layout), study) for layout in old.records):
            return old.records
        if template not in self._records:
            self._records[template] = discover_records(self._samples[template])
        return self._records[template]


def _namesake(template: Template, previous: Wrapper | None) -> Template | None:
    return next((old for old in previous.templates if old.name == template.name), None) if previous else None


def _untaught_part(template: Template, previous: Wrapper | None) -> Template | None:
    """The template's last version, without what an earlier examples file put there."""
    old = _namesake(template, previous)
    if old is None or previous is None or previous.teaching is None or not is_taught(old, previous.teaching):
        return old
    names = full_schema(previous.teaching)
    fields = tuple(field for field in old.fields if field.name not in names)
    return replace(old, fields=fields, records=() if RECORDS in names else old.records)
