"""A wrapper's columns by name, and the wrapper that reads only some of them."""

from collections.abc import Collection

from msgspec.structs import replace

from induction.wrapper.model import Template, Wrapper
from induction.wrapper.places import named_fields
from induction.wrapper.records import TEXT_KEY, Records
from induction.wrapper.shortcut import has_regions, rules_checksum
from induction.wrapper.teaching import RECORDS

TITLE, TEXT = "title", "text"
_POST_TEXT = f"{RECORDS}.{TEXT_KEY}"


def column_names(wrapper: Wrapper) -> list[str]:
    """With the members of groups and records, as `reviews.author` and `records.date`."""
    names = [TITLE, TEXT, RECORDS]
    for template in wrapper.templates:
        names += [name for name, _ in named_fields(template)]
        names += [_POST_TEXT for layout in template.records if layout.text]
    return list(dict.fromkeys(names))


def only_columns(template: Template, names: Collection[str]) -> Template:
    """Without the rules of other fields and records. A group's member stands for its group."""
    roots = {name.partition(".")[0] for name in names}
    fields = tuple(field for field in template.fields if field.name in roots)
    layouts = template.records if RECORDS in roots else ()
    records = layouts if RECORDS in names else tuple(_only_members(layout, names) for layout in layouts)
    fewer = replace(template, fields=fields, records=records)
    return replace(fewer, regions=rules_checksum(fewer)) if has_regions(template) else fewer


def _only_members(layout: Records, names: Collection[str]) -> Records:
    fields = tuple(field for field in layout.fields if f"{RECORDS}.{field.name}" in names)
    # A record may well lack these few, and is then left out.
    return replace(layout, fields=fields, text=layout.text if _POST_TEXT in names else None, only=False)
