"""Carrying fields over: to the next version of a template, and to a sibling template."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.learn.column_names import unique
from induction.learn.fields.duplicates import says_the_same
from induction.learn.fields.learn import column
from induction.learn.fields.study import Study
from induction.wrapper.fields import Field, read_field

# A rule that still gives good values on half as many pages as it did is doing its job.
_WORKING_SHARE = 0.5


def fill_rate(field: Field, study: Study) -> float:
    """The share of pages on which the field gives a value that it does not refuse."""
    values = [
        read_field(field, scope, origin, [])
        for scope, origin in zip(study.scopes, study.origins, strict=True)
    ]
    return sum(value is not None for value in values) / max(1, len(values))


def works(field: Field, study: Study) -> bool:
    return fill_rate(field, study) >= _WORKING_SHARE * (field.profile.fill if field.profile else 1.0) > 0


def for_sibling(field: Field, study: Study) -> Field:
    """The field on a template that it was not learned from, where it may well be optional."""
    if field.profile and field.profile.always and fill_rate(field, study) < 1:
        return replace(field, profile=replace(field.profile, always=False))
    return field


def merge_fields(kept: Sequence[Field], found: Sequence[Field], study: Study) -> tuple[Field, ...]:
    """`kept`, with their names and rules untouched, then those of `found` that say something else."""
    fields = list(kept)
    columns = [column(field, study) for field in kept if not field.members]
    for field in found:
        texts = column(field, study) if columns else []
        if not any(says_the_same(texts, other) for other in columns):
            fields.append(replace(field, name=unique(field.name, {other.name for other in fields})))
    return tuple(fields)


def renewed(kept: Sequence[Field], found: Sequence[Field], study: Study) -> tuple[Field, ...]:
    """`kept`, each that has stopped working replaced by its namesake in `found`."""
    fresh = {field.name: field for field in found}
    return tuple(fresh[f.name] if f.name in fresh and not works(f, study) else f for f in kept)
