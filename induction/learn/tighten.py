"""Holding fields that are kept from an earlier version to what the new sample shows.

A rule may read hidden parts, and a format may accept any currency and locale, only because nothing more
was known when it was stored. Where the sample gives the same values without that leeway, it goes.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from induction.learn.fields.learn import column
from induction.learn.fields.study import Study
from induction.learn.teach.groups import inner_study
from induction.learn.teach.main_list import as_group
from induction.learn.teach.settle import settle_format
from induction.wrapper.fields import Field, Rule, rule_texts
from induction.wrapper.model import Template
from induction.wrapper.teaching import Spec


def tightened(template: Template, study: Study, written: Collection[str]) -> Template:
    """`written` names the fields whose rules a person wrote in the schema. Those rules stay as they are."""
    records = []
    for layout in template.records:
        if layout.hidden:
            is_needed = any(scope.shown(layout.each) != scope.elements(layout.each) for scope in study.scopes)
            layout = replace(layout, hidden=is_needed)
        if any(map(_has_leeway, layout.fields)):
            layout = replace(layout, fields=_fields(layout.fields, inner_study(as_group(layout), study)))
        records.append(layout)
    return replace(template, fields=_fields(template.fields, study, written), records=tuple(records))


def _has_leeway(field: Field) -> bool:
    return (
        any(rule.hidden for rule in field.rules)
        or _is_unsettled(field)
        or any(map(_has_leeway, field.members))
    )


def _is_unsettled(field: Field) -> bool:
    form = field.format
    return form is not None and form.type in ("number", "price", "date") and form.locale is None


def _fields(fields: Sequence[Field], study: Study, written: Collection[str] = ()) -> tuple[Field, ...]:
    tight = []
    for field in fields:
        if field.name not in written:
            field = replace(field, rules=tuple(_rule(rule, study) for rule in field.rules))
        if any(map(_has_leeway, field.members)):
            field = replace(field, members=_fields(field.members, inner_study(field, study)))
        tight.append(_settled(field, study) if _is_unsettled(field) else field)
    return tuple(tight)


def _rule(rule: Rule, study: Study) -> Rule:
    if not rule.hidden:
        return rule
    strict = replace(rule, hidden=False)
    is_same = all(rule_texts(strict, scope) == rule_texts(rule, scope) for scope in study.scopes)
    return strict if is_same else rule


def _settled(field: Field, study: Study) -> Field:
    texts = column(field, study)
    if field.format is None or not any(texts):
        return field
    habits = Spec(field.format.type, decimal=field.format.decimal, date_order=field.format.date_order)
    try:
        return replace(field, format=settle_format(habits, texts, study.origins))
    except ValueError:
        return field
