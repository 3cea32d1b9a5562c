"""What to tell a person about the fields of a schema that were not found."""

from collections.abc import Iterator, Mapping, Sequence

from induction.learn.columns.column import Column
from induction.learn.columns.naming import names_for
from induction.learn.schema.kinds import Filling
from induction.wrapper.fields import Field
from induction.wrapper.model import Template
from induction.wrapper.teaching import RECORDS, Teaching

_SHOWN_CHARS = 40


def unfound_notes(
    teaching: Teaching, templates: Sequence[Template], fillings: Mapping[str, Filling]
) -> Iterator[str]:
    """A sentence for each field that is not optional and that no template has."""
    found = {field.name for template in templates for field in _fields(template) if field.rules}
    if RECORDS in teaching.named and any(template.records for template in templates):
        found.add(RECORDS)
    details = [filling for filling in fillings.values() if filling.is_detail]
    if teaching.needs and not found:
        yield (
            f"no sampled page has {' or '.join(teaching.needs)}, so the schema fills nothing. "
            "Check that it suits the site, or give an example of one of those."
        )
        return
    for name, spec in teaching.named.items():
        is_there = any(field.name == name and field.rules for t in templates for field in t.fields)
        if spec.optional or is_there or (name in found and (name == RECORDS or not details)):
            continue
        matches = [filling.matched for filling in details or fillings.values()]
        doubt = next((own.doubts[name] for own in matches if name in own.doubts), "")
        nearest = next((own.nearest[name] for own in matches if own.nearest.get(name)), [])
        if doubt:
            yield f"field {name}: {doubt}."
        else:
            yield (
                f"field {name}: no column clearly fits, so it is null. "
                f"The nearest: {'; '.join(map(_described, nearest)) or 'none'}. "
                "Give it an example or `aliases`, or mark it `optional`."
            )


def _fields(template: Template) -> list[Field]:
    return [*template.fields, *(field for layout in template.records for field in layout.fields)]


def _described(column: Column) -> str:
    text = "".join(char if char.isprintable() else " " for char in column.texts[0][:_SHOWN_CHARS])
    return f'{next(iter(names_for(column)), "unnamed")} ("{text}")'
