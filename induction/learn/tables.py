"""Each template's fields and records: taught, kept from the last version, or found with no labels."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.carry import fill_rate, for_sibling, merge_fields, only_proven, renewed, tightened, works
from induction.learn.columns.units import PageSet
from induction.learn.fields import discover_fields, spare_fields
from induction.learn.records import discover_records
from induction.learn.sample import TemplateSample
from induction.learn.schema.kinds import Filling, fill_templates, schema_fields, schema_records, telling_count
from induction.learn.schema.report import unfound_notes
from induction.learn.teach.groups import FieldError
from induction.learn.teach.kept import as_records, with_kept_fields
from induction.learn.teach.learner import ExampleLearner, Taught, replay
from induction.learn.teach.schema import (
    about,
    as_group,
    full_schema,
    is_main_list,
    is_taught,
    retaught,
    taught_fields,
    without_named,
)
from induction.learn.teach.siblings import Kind, have_their_fields, kinds_of_page, with_own_rules
from induction.page.model import Document
from induction.wrapper.fields import Field
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import Records
from induction.wrapper.routing import route
from induction.wrapper.teaching import RECORDS, Example, Teaching


class Tables:
    """The learner of a sample's tables. Keep one to teach again and again: it repeats no work."""

    def __init__(self, samples: Mapping[str, TemplateSample]) -> None:
        self._samples = samples
        self.learner = ExampleLearner({name: sample.pages for name, sample in samples.items()})
        self._found: dict[str, tuple[Field, ...]] = {}
        self._spare: dict[str, list[Field]] = {}
        self.unfound: list[str] = []
        """What to say of the fields that the last schema named, and that were not found."""
        self.fillings: dict[str, Filling] = {}
        """What that schema found in each template."""

    def filled(
        self, templates: Sequence[Template], teaching: Teaching | None, previous: Wrapper | None
    ) -> tuple[Template, ...]:
        """`teaching` is a file given on this run. What `previous` was taught is kept."""
        filled = self.teach(templates, teaching, previous) if teaching else self.keep(templates, previous)
        if previous is None:
            return filled
        now = teaching or previous.teaching or Teaching()
        written = [name for name, spec in now.schema.items() if spec.rules]
        shown = {*full_schema(without_named(now)), *retaught(previous.teaching, now)}
        finished = []
        for template in filled:
            if sample := self._samples.get(template.name):
                old = _namesake(template, previous)
                if old:
                    # A lost field is looked for, and reported, by the trace that it has there.
                    template = replace(only_proven(template, old, sample, shown), baseline=old.baseline)
                template = tightened(template, sample.pages, written)
            finished.append(template)
        return tuple(finished)

    def pages(self, template: str) -> PageSet:
        return self.learner.pages(template)

    def found(self, template: str) -> tuple[Field, ...]:
        """The template's fields with no labels."""
        if template not in self._found:
            sample = self._samples[template]
            self._found[template] = discover_fields(sample, sample.short_pages, self.found_list(template))
        return self._found[template]

    def found_list(self, template: str) -> tuple[Records, ...]:
        """The layouts of the template's main list, with no labels."""
        return discover_records(self._samples[template].short_pages)

    def spare(self, template: str) -> list[Field]:
        """The best of its other candidates."""
        if template not in self._spare:
            self._spare[template] = spare_fields(self._samples[template].short_pages, self.found(template))
        return self._spare[template]

    def learn(self, teaching: Teaching) -> Taught:
        """Each field that has examples, rules or `was`, or why it cannot be learned."""
        teaching = without_named(teaching)
        schema, errors = dict(teaching.schema), {}
        for name, spec in teaching.schema.items():
            if spec.rules or spec.fields or any(example.fields.get(name) for example in teaching.examples):
                continue
            if spec.was and (field := self._found_as(spec.was)):
                kind = field.format.type if field.format and spec.type == "text" else spec.type
                schema[name] = replace(spec, rules=field.rules, many=spec.many or field.many, type=kind)
                if field.members:
                    members = {own.name: replace(spec, rules=own.rules, was="") for own in field.members}
                    schema[name] = replace(schema[name], fields=members)
            elif spec.was:
                names = ", ".join(dict.fromkeys(f.name for fields in self._found.values() for f in fields))
                reason = f"induction finds no field '{spec.was}'. It finds: {names or 'none'}"
                errors[name] = FieldError(name, reason)
        taught = self.learner.teach(replace(teaching, schema=schema))
        return Taught(taught.fields, {**taught.errors, **errors})

    def teach(
        self, templates: Sequence[Template], teaching: Teaching, previous: Wrapper | None
    ) -> tuple[Template, ...]:
        """A field that cannot be learned stays as it was, or is null. Raises InductionError if all fail."""
        if not (teaching.named or teaching.needs):
            return self._by_examples(templates, teaching, previous)
        if teaching.examples and full_schema(without_named(teaching)):
            templates = self._by_examples(templates, without_named(teaching), previous)
        return self._by_names(templates, teaching, previous)

    def _by_examples(
        self, templates: Sequence[Template], teaching: Teaching, previous: Wrapper | None
    ) -> tuple[Template, ...]:
        places = [(example, *self.learner.find(example)) for example in teaching.examples]
        taught = self.learn(teaching)
        examples = [(_without_faults(example, taught), document) for example, _, document in places]
        if taught.errors and not taught.fields:
            raise InductionError("\n".join(map(str, taught.errors.values())))
        learned = {field.name: field for field in taught.fields}
        fields = []
        for name, spec in full_schema(teaching).items():
            fields.append(
                learned.get(name) or taught_fields(previous).get(name) or Field(name, (), spec.many)
            )
        homes = {home for example, home, _ in places if any(example.fields.values())}
        kinds = kinds_of_page((example, home) for example, home, _ in places)
        shares = {}
        for name in self._samples:
            own = _with_edits(fields, teaching, previous, examples, name)
            is_ruled_out = name not in homes and any(
                home == name and example.fields for example, home, _ in places
            )
            shares[name] = [] if homes and is_ruled_out else self._share_by_kind(own, name, kinds, teaching)
        shares = self._with_every_field(shares, _with_edits(fields, teaching, previous, examples))
        if (teaching.discover or teaching.drop) and any(spec.rules for spec in teaching.schema.values()):
            found = {t.name: self._untaught(t, previous) for t in templates if t.name in shares}
            shares = with_kept_fields(shares, full_schema(teaching), found)
        finished = []
        for template in templates:
            if template.name in self._samples:
                template = self._filled(
                    template, shares[template.name], teaching, _untaught_part(template, previous)
                )
            finished.append(template)
        _replay_wrapper(finished, examples, learned)
        return tuple(finished)

    def _untaught(self, template: Template, previous: Wrapper | None) -> list[Field]:
        """What the template would have if nothing were taught, with its main list as a group."""
        bare = self._filled(template, [], Teaching(), _untaught_part(template, previous))
        return [*bare.fields, *map(as_group, bare.records[:1])]

    def keep(self, templates: Sequence[Template], previous: Wrapper | None) -> tuple[Template, ...]:
        """Fields found with no labels, under the names, and with the edits, of the last version."""
        teaching = (previous and previous.teaching) or Teaching()
        if teaching.examples or not teaching.decides_templates:
            templates = [self._kept(t, previous) if t.name in self._samples else t for t in templates]
        return self._by_names(templates, teaching, previous) if teaching.named else tuple(templates)

    def _by_names(
        self, templates: Sequence[Template], teaching: Teaching, previous: Wrapper | None
    ) -> tuple[Template, ...]:
        """The templates, which have the fields that examples teach, with those that are only named."""
        shown = without_named(teaching)
        # A rule that was written by hand may work on pages of any kind.
        taught, by_examples = {}, Teaching(examples=shown.examples)
        for template in templates if shown.examples else ():
            own = replace(template, fields=tuple(f for f in template.fields if f.name not in teaching.named))
            if template.name in self._samples and is_taught(own, by_examples):
                taught[template.name] = [field for field in own.fields if field.name in full_schema(shown)]
        written = self.learn(replace(shown, examples=())).fields
        unchanged = set(full_schema(teaching)) - retaught(previous.teaching if previous else None, teaching)
        usual = max((telling_count(t, unchanged) for t in previous.templates), default=0) if previous else 0
        self.fillings = fillings = fill_templates(teaching, self._samples, taught, usual)
        finished = []
        for template in templates:
            if filling := fillings.get(template.name):
                others = [*written, *taught.get(template.name, ())]
                old = _namesake(template, previous)
                template = self._with_filling(template, teaching, filling, others, old, unchanged)
            finished.append(template)
        self.unfound = list(unfound_notes(teaching, finished, fillings))
        return tuple(finished)

    def _with_filling(
        self,
        template: Template,
        teaching: Teaching,
        filling: Filling,
        others: Sequence[Field],
        old: Template | None,
        unchanged: set[str],
    ) -> Template:
        pages = self.pages(template.name)
        kept = (
            [field for field in old.fields if field.name in unchanged & teaching.named.keys()] if old else []
        )
        if filling.is_detail or 2 * sum(works(own, pages) for own in kept) > len(kept):
            fields = schema_fields(teaching, filling, others, kept, pages)
            filled = self._filled(template, fields, teaching, None)
            has_own_list = RECORDS in teaching.schema or teaching.discover or not teaching.decides_templates
            return filled if has_own_list else replace(filled, records=())
        records = schema_records(filling, old.records if old else (), unchanged, pages)
        if teaching.discover and not records:
            return self._filled(template, [], teaching, None)
        return replace(template, fields=(), records=records)

    def _found_as(self, name: str) -> Field | None:
        for offer in (self.found, self.spare):
            for template in self._samples:
                if field := next((own for own in offer(template) if own.name == name), None):
                    return field
        return None

    def _kept(self, template: Template, previous: Wrapper | None) -> Template:
        teaching = (previous and previous.teaching) or Teaching()
        old = _namesake(template, previous)
        if old is None:
            taught = list(taught_fields(previous).values())
            homes = {t.name for t in previous.templates if is_taught(t, teaching)} if previous else set()
            own = self._share(taught, template.name, homes, teaching)
            if own:
                own += [
                    f
                    for f in taught
                    if f.profile and not f.profile.fill and f.name not in {o.name for o in own}
                ]
            return self._filled(template, own, teaching, None)
        if not is_taught(old, teaching):
            return self._filled(template, [], teaching, old)
        pages, fields = self.pages(template.name), old.fields
        if not all(works(field, pages) for field in fields):
            fields = renewed(fields, self._relearned(teaching), pages)
        if RECORDS in full_schema(teaching):
            return replace(template, fields=fields, records=old.records)
        return self._filled(template, fields, teaching, replace(old, fields=()))

    def _relearned(self, teaching: Teaching) -> tuple[Field, ...]:
        """Examples whose pages are gone or changed teach nothing, and are no error now."""
        try:
            return self.learner.teach(teaching).fields
        except InductionError:
            return ()

    def _share_by_kind(
        self, fields: Sequence[Field], template: str, kinds: Sequence[Kind], teaching: Teaching
    ) -> list[Field]:
        """One file may teach a shop's goods and its shelves, and neither lacks the other's fields."""
        shared: dict[str, Field] = {}
        for kind in kinds or [Kind(set(), set())]:
            foreign = {name for other in kinds if other is not kind for name in other.names}
            own = [field for field in fields if field.name not in foreign]
            shared |= {field.name: field for field in self._share(own, template, kind.homes, teaching)}
        return [shared[field.name] for field in fields if field.name in shared]

    def _share(
        self, fields: Sequence[Field], template: str, homes: set[str], teaching: Teaching
    ) -> list[Field]:
        """A template's taught fields. `homes` are the templates that have examples.

        Another takes all the learned fields or none, so that pages of one kind have the same columns.
        """
        pages = self.pages(template)
        learned = {name for example in teaching.examples for name in example.fields}
        if template in homes:
            return [f for f in fields if f.name in learned or f.required or works(f, pages)]
        fitted = self._for_sibling([field for field in fields if field.name in learned], template, homes)
        fitted |= {field.name: field for field in fields if field.name not in learned and works(field, pages)}
        return [for_sibling(fitted[field.name], pages) for field in fields if field.name in fitted]

    def _for_sibling(self, fields: Sequence[Field], template: str, homes: set[str]) -> dict[str, Field]:
        """The fields by name, with rules for the template's pages; none if those are of another kind."""
        pages, sampled = self.pages(template), [name for name in self._samples if name in homes]
        # A list of products has a product's price too, where it lists just one.
        is_list = bool(self.found_list(template))
        if sampled and all(bool(self.found_list(home)) != is_list for home in sampled):
            return {}
        fitted = with_own_rules(fields, self.learner.pages(*sampled), pages) if sampled else fields
        return {field.name: field for field in fitted} if have_their_fields(fitted, pages) else {}

    def _with_every_field(
        self, shares: Mapping[str, list[Field]], fields: Sequence[Field]
    ) -> dict[str, list[Field]]:
        """A hand-written rule that works on no template is still a column: null where it finds nothing."""
        names = {template: {field.name for field in own} for template, own in shares.items()}
        taught = [template for template in shares if shares[template]] or list(shares)
        for field in fields:
            if not any(field.name in own for own in names.values()):
                homes = [template for template in shares if fill_rate(field, self.pages(template))]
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
        name, pages = template.name, self.pages(template.name)
        fields = tuple(field for field in taught if not (is_main_list(field) and field.rules))
        if teaching.discover or not taught:
            # A found namesake would put another kind of value in a taught column.
            gone = {*teaching.drop, *full_schema(teaching)}
            found = [field for field in self.found(name) if field.name not in gone]
            kept = [field for field in old.fields if field.name not in gone] if old else []
            merged = merge_fields([*fields, *renewed(kept, found, pages)], found, pages)
            fields += tuple(field for field in merged[len(fields) :] if field.name not in teaching.drop)
        records = () if RECORDS in teaching.drop else self._main_list(name, old)
        if group := next((own for own in taught if is_main_list(own) and own.rules), None):
            records = as_records(group, self._main_list(name, old), pages)
        return replace(template, fields=fields, records=records)

    def _main_list(self, template: str, old: Template | None) -> tuple[Records, ...]:
        if old and any(works(as_group(layout), self.pages(template)) for layout in old.records):
            return old.records
        return self.found_list(template)


def _without_faults(example: Example, taught: Taught) -> Example:
    """The example, less the values that their fields were learned without."""
    faults = {field.name for field in taught.fields} & {
        name for name, error in taught.errors.items() if error.page == example.page
    }
    return replace(example, fields={name: own for name, own in example.fields.items() if name not in faults})


def _with_edits(
    fields: Sequence[Field],
    teaching: Teaching,
    previous: Wrapper | None,
    examples: Sequence[tuple[Example, Document]],
    home: str = "",
) -> list[Field]:
    """A field whose teaching has not changed stays as it is, with any edits, while it meets its examples.

    Name the template as `home`, or an edit to another template's field would spread to it.
    """
    old, before = taught_fields(previous, home), (previous and previous.teaching) or Teaching()
    kept = []
    for field in fields:
        is_same = field.name in old and about(field.name, teaching) == about(field.name, before)
        kept.append(old[field.name] if is_same and _meets(old[field.name], examples) else field)
    return kept


def _meets(field: Field, examples: Sequence[tuple[Example, Document]]) -> bool:
    try:
        for example, document in examples:
            if any(example.fields.values()) or example.wrong:
                replay(example, [field], document)
    except InductionError:
        return False
    return bool(field.rules)


def _replay_wrapper(
    templates: Sequence[Template], examples: Sequence[tuple[Example, Document]], learned: Mapping[str, Field]
) -> None:
    """Raise InductionError unless each example page goes to a template that gives its values."""
    for example, document in examples:
        fit = route(templates, document.root)
        fields = {field.name: field for field in fit.template.fields if field.name in learned} if fit else {}
        if fit and fit.template.records and RECORDS in learned:
            fields.setdefault(RECORDS, learned[RECORDS])
        for name, value in example.fields.items():
            if value and name in learned and name not in fields:
                raise InductionError(
                    f"example page {example.page}, field {name}: the page fits no template that has this "
                    "field. Add more pages like it to the source, or take a more typical page."
                )
        replay(example, list(fields.values()), document)


def _namesake(template: Template, previous: Wrapper | None) -> Template | None:
    return previous.newest_layout(template.name) if previous else None


def _untaught_part(template: Template, previous: Wrapper | None) -> Template | None:
    """The template's last version, without what an earlier examples file put there."""
    old = _namesake(template, previous)
    if old is None or previous is None or previous.teaching is None or not is_taught(old, previous.teaching):
        return old
    names = full_schema(previous.teaching)
    fields = tuple(field for field in old.fields if field.name not in names)
    return replace(old, fields=fields, records=() if RECORDS in names else old.records)
