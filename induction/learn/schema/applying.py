"""Putting the fields that a schema's names have found into a site's templates, beside the taught ones."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.learn.carry import for_sibling, works
from induction.learn.columns.units import PageSet
from induction.learn.records import records_of
from induction.learn.schema.kinds import Filling
from induction.learn.schema.matching import unfound
from induction.learn.teach.schema import full_schema
from induction.wrapper.fields import Field
from induction.wrapper.model import Template
from induction.wrapper.records import Records
from induction.wrapper.teaching import Teaching


def schema_fields(
    teaching: Teaching, filling: Filling, others: Sequence[Field], kept: Sequence[Field], pages: PageSet
) -> list[Field]:
    """A detail template's fields in the schema's order. `others` have examples or rules.

    One of the last version's that is `kept` stays while it works, with any edits.
    """
    fresh = {field.name: for_sibling(field, pages) for field in others} | filling.matched.fields
    old = {field.name: field for field in kept}
    fields = []
    for name, spec in full_schema(teaching).items():
        field = _renewed(old.get(name), fresh.get(name), pages)
        fields.append(field or unfound(name, spec, absent=spec.optional))
    return fields


def schema_records(
    filling: Filling, old: Sequence[Records], kept: set[str], pages: PageSet
) -> tuple[Records, ...]:
    """A list template's records, with the last version's rules for the `kept` names where those work."""
    if not filling.records or not old or old[0].each != filling.records[0].each:
        return filling.records
    layout, records = filling.records[0], records_of(filling.records[0], pages)
    before = {field.name: field for field in old[0].fields if field.name in kept}
    members = (_renewed(before.get(field.name), field, records) or field for field in layout.fields)
    return (replace(layout, fields=tuple(members)),)


def telling_count(template: Template, names: set[str]) -> int:
    """About how many telling fields it has among `names`: those that the page shows, less its headline."""
    fields = [field for field in template.fields if field.name in names and field.rules]
    shown = {
        field.rules[0] for field in fields if not field.rules[0].json and "/@" not in field.rules[0].xpath
    }
    return max(0, len(shown) - 1)


def _renewed(old: Field | None, fresh: Field | None, pages: PageSet) -> Field | None:
    if old is None or not (old.rules and works(old, pages)):
        # A field that had a rule keeps it, and goes on saying that it is missing.
        return fresh if fresh and fresh.rules else old if old and not old.absent else fresh
    return old
