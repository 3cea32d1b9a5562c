"""Carrying fields over: to the next version of a template, and to a sibling template.

A kept field keeps its name and its rules. But a rule may read hidden parts or struck-out prices, and a
format may accept any currency and locale, only because nothing more was known when it was stored. Where the
new sample gives the same values without that leeway, it goes.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from induction.learn.columns.column import Column, texts_of
from induction.learn.columns.types import kind_of
from induction.learn.columns.units import PageSet
from induction.learn.formats import format_of
from induction.learn.rank.proof import Proof, proof_of
from induction.learn.rank.wanted import Wanted, known_pages
from induction.learn.sample import TemplateSample
from induction.learn.teach.schema import as_group
from induction.wrapper.fields import Field, Rule, read_field, rule_texts
from induction.wrapper.model import Template
from induction.wrapper.scope import Scope
from induction.wrapper.teaching import Spec


def fill_rate(field: Field, pages: PageSet) -> float:
    """The share of pages on which the field gives a value that it does not refuse."""
    filled = sum(read_field(field, unit.scope, unit.origin, []) is not None for unit in pages.units)
    return filled / max(1, len(pages))


def works(field: Field, pages: PageSet) -> bool:
    """A rule that still gives good values on half as many pages as it did is doing its job."""
    return 2 * fill_rate(field, pages) >= (field.profile.fill if field.profile else 1.0) > 0


def for_sibling(field: Field, pages: PageSet) -> Field:
    """The field on a template that it was not learned from, where it may well be optional."""
    if field.profile and field.profile.always and fill_rate(field, pages) < 1:
        return replace(field, profile=replace(field.profile, always=False))
    return field


def merge_fields(kept: Sequence[Field], found: Sequence[Field], pages: PageSet) -> tuple[Field, ...]:
    """`kept`, with their names and rules untouched, then those of `found` with other names and values."""
    fields = list(kept)
    columns = [Column.read(field, pages) for field in kept if not field.members]
    for field in found:
        if field.members:
            is_new = field.rules not in (other.rules for other in kept)
        else:
            is_new = not columns or not any(map(Column.read(field, pages).repeats, columns))
        # A namesake is mostly another reading of the same thing.
        if is_new and field.name not in (other.name for other in fields):
            fields.append(field)
    return tuple(fields)


def renewed(kept: Sequence[Field], found: Sequence[Field], pages: PageSet) -> tuple[Field, ...]:
    """`kept`, each that has stopped working replaced by its namesake in `found`."""
    fresh = {field.name: field for field in found}
    return tuple(fresh[f.name] if f.name in fresh and not works(f, pages) else f for f in kept)


def only_proven(
    template: Template, old: Template, sample: TemplateSample, shown: Collection[str]
) -> Template:
    """The template, less any new rule under an old name that is not proven to read the same field.

    `shown` names the fields for which a person's examples, rules or new schema speak.
    """
    if old.baseline is None:
        return template
    pages = sample.pages
    before, fields = {field.name: field for field in old.fields}, []
    keys = known_pages(old.baseline, sample)
    for field in template.fields:
        earlier, trace = before.get(field.name), old.baseline.fields.get(field.name)
        is_renewed = earlier and field.rules and field.rules != earlier.rules and not field.members
        if earlier and trace and trace.look.filled and is_renewed and field.name not in shown:
            column = Column.read(field, pages)
            wanted = Wanted(earlier, trace, keys, old.baseline.caption_set)
            if column.cells and proof_of(wanted, column) < Proof.UNCHANGED:
                field = earlier
        fields.append(field)
    return replace(template, fields=tuple(fields))


def tightened(template: Template, pages: PageSet, written: Collection[str]) -> Template:
    """`written` names the fields whose rules a person wrote in the schema. Those rules stay as they are."""
    records = []
    for layout in template.records:
        if layout.hidden:
            is_needed = any(
                scope.shown(layout.each) != scope.elements(layout.each) for scope in _scopes(pages)
            )
            layout = replace(layout, hidden=is_needed)
        if any(map(_has_leeway, layout.fields)):
            layout = replace(layout, fields=_fields(layout.fields, pages.inside(as_group(layout))))
        records.append(layout)
    return replace(template, fields=_fields(template.fields, pages, written), records=tuple(records))


def _has_leeway(field: Field) -> bool:
    return (
        any(rule.hidden for rule in field.rules)
        or _is_unsettled(field)
        or any(map(_has_leeway, field.members))
    )


def _is_unsettled(field: Field) -> bool:
    form = field.format
    return form is not None and form.type in ("number", "price", "date") and form.locale is None


def _fields(fields: Sequence[Field], pages: PageSet, written: Collection[str] = ()) -> tuple[Field, ...]:
    tight = []
    for field in fields:
        if field.name not in written:
            field = replace(field, rules=tuple(_rule(rule, pages) for rule in field.rules))
        if any(map(_has_leeway, field.members)):
            field = replace(field, members=_fields(field.members, pages.inside(field)))
        tight.append(_settled(field, pages) if _is_unsettled(field) else field)
    return tuple(tight)


def _rule(rule: Rule, pages: PageSet) -> Rule:
    if rule.hidden:
        rule = _if_same(rule, replace(rule, hidden=False), pages)
    texts = [text for scope in _scopes(pages) for text in rule_texts(rule, scope)]
    if not rule.json and not rule.unstruck and texts and all(kind_of(text) == "price" for text in texts):
        rule = _if_same(rule, replace(rule, unstruck=True), pages)
    return rule


def _if_same(rule: Rule, strict: Rule, pages: PageSet) -> Rule:
    is_same = all(rule_texts(strict, scope) == rule_texts(rule, scope) for scope in _scopes(pages))
    return strict if is_same else rule


def _settled(field: Field, pages: PageSet) -> Field:
    if field.format is None or not any(texts_of(field, unit.scope) for unit in pages.units):
        return field
    habits = Spec(field.format.type, decimal=field.format.decimal, date_order=field.format.date_order)
    try:
        return replace(field, format=format_of(field, habits, pages))
    except ValueError:
        return field


def _scopes(pages: PageSet) -> list[Scope]:
    return [unit.scope for unit in pages.units]
