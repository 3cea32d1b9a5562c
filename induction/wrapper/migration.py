"""Bringing a wrapper of an earlier format up to date as it is read. Its file is never rewritten."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.wrapper.fields import Field, with_hidden
from induction.wrapper.model import Wrapper


def from_format_1(wrapper: Wrapper) -> Wrapper:
    """Its rules took what they selected, hidden or not, and the file does not say which they meant."""
    templates = []
    for template in wrapper.templates:
        records = tuple(
            replace(layout, fields=_reading_hidden(layout.fields), hidden=True) for layout in template.records
        )
        fields = _reading_hidden(template.fields)
        templates.append(replace(template, title=with_hidden(template.title), fields=fields, records=records))
    return replace(wrapper, templates=tuple(templates))


def _reading_hidden(fields: Sequence[Field]) -> tuple[Field, ...]:
    return tuple(
        replace(field, rules=with_hidden(field.rules), members=_reading_hidden(field.members))
        for field in fields
    )
