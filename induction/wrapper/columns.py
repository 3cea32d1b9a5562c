"""A wrapper's columns by name, and the wrapper that reads only some of them."""

from collections.abc import Collection

from msgspec.structs import replace

from induction.wrapper.model import Template, Wrapper
from induction.wrapper.places import named_fields
from induction.wrapper.records import TEXT_KEY, Records, record_keys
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


def with_columns_in_place(wrapper: Wrapper, previous: Wrapper | None) -> Wrapper:
    """The wrapper, noting the order that its table's columns had, where its rules are in another."""
    names = _table_names(wrapper)
    was_reordered = any(edit.action == "reordered" for own in wrapper.templates for edit in own.edits)
    first = (
        [name for name in (previous.columns or _table_names(previous)) if name in names] if previous else []
    )
    if previous is None or was_reordered or not first or first == names:
        return replace(wrapper, columns=(), added_columns=())
    added = dict.fromkeys(
        name for name in (*previous.added_columns, *names) if name in names and name not in first
    )
    return replace(wrapper, columns=tuple(first), added_columns=tuple(added))


def _table_names(wrapper: Wrapper) -> list[str]:
    fields = [field.name for template in wrapper.templates for field in template.fields]
    keys = [f"{RECORDS}.{key}" for template in wrapper.templates for key in record_keys(template.records)]
    return list(dict.fromkeys((*fields, *keys)))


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
