"""What a person did to a template, found by comparing it with what the program wrote.

    written:  content: {keep: [//main]}                 fields: [isbn, publisher]
    now:      content: {keep: [//main], drop: [.//nav]}  fields: [imprint], with the rules of publisher

gives three edits: `.//nav` added at [content, drop], [fields, isbn] removed, and [fields, imprint] renamed.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar
from zlib import crc32

import msgspec

from induction.wrapper.fields import Field
from induction.wrapper.model import Edit, Template
from induction.wrapper.places import Place
from induction.wrapper.profile import Profile
from induction.wrapper.records import Records

T = TypeVar("T")

# Each entry of these stands on its own, so a person's entries and the program's can be mixed.
_LISTS = frozenset({"marks", "unless", "keep", "drop", "drop_lines", "blanks", "shapes", "hosts", "noise"})
# The rest of a profile describes the sample, and has no effect on rows.
_PROFILE_KEYS = ("length", "shapes", "always", "firm")
_WAS_CHARS = 100


def template_edits(written: Template, now: Template) -> Iterator[Edit]:
    if written.name != now.name:
        yield Edit("renamed", was=written.name)
    yield from key_edits(written, now, (), ("marks", "unless", "title", "content"))
    yield from _field_edits(written.fields, now.fields, ("fields",))
    yield from _record_edits(written.records, now.records)


def key_edits(written: object, now: object, at: Place, keys: Sequence[str]) -> Iterator[Edit]:
    """The differences under these keys of two mappings."""
    for key in keys:
        old, new, place = getattr(written, key), getattr(now, key), (*at, key)
        if old == new:
            continue
        if key in _LISTS:
            yield from (Edit("removed", place, item) for item in old if item not in new)
            yield from (Edit("added", place, item) for item in new if item not in old)
        elif isinstance(old, Profile) and isinstance(new, Profile):
            yield from key_edits(old, new, place, _PROFILE_KEYS)
        elif key in ("content", "text") and old and new:
            yield from key_edits(old, new, place, old.__struct_fields__)
        else:
            rule = old[0] if key == "rules" and old else None
            yield Edit("changed", place, was=summary(old), rule=rule)


def summary(value: object) -> str:
    """The value on one short line. Different values give different lines."""
    text = msgspec.json.encode(value).decode()
    if len(text) <= _WAS_CHARS:
        return text
    return f"{text[:_WAS_CHARS]}… {crc32(text.encode()):08x}"


def paired(old: Sequence[T], new: Sequence[T], keys: Sequence[Callable[[T], Any]]) -> dict[int, int]:
    """For places in `new`, the place in `old` of the same thing. The surest key comes first."""
    pairs: dict[int, int] = {}
    for key in keys:
        for place, item in enumerate(new):
            if place in pairs or not key(item):
                continue
            for old_place, old_item in enumerate(old):
                if old_place not in pairs.values() and key(old_item) == key(item):
                    pairs[place] = old_place
                    break
    return dict(sorted(pairs.items()))


def is_reordered(pairs: dict[int, int]) -> bool:
    return list(pairs.values()) != sorted(pairs.values())


def _field_edits(written: Sequence[Field], now: Sequence[Field], at: Place) -> Iterator[Edit]:
    pairs = paired(
        written,
        now,
        [lambda f: (f.name, f.rules), lambda f: f.rules, lambda f: f.name, lambda f: f.profile or f.members],
    )
    for place, old in enumerate(written):
        if place not in pairs.values():
            yield Edit("removed", (*at, old.name), rule=old.rules[0] if old.rules else None)
    for place, new in enumerate(now):
        own = (*at, new.name)
        if place not in pairs:
            yield Edit("added", own)
            continue
        old = written[pairs[place]]
        if old.name != new.name:
            yield Edit("renamed", own, was=old.name)
        yield from key_edits(
            old, new, own, ("rules", "many", "required", "absent", "minor", "blanks", "format", "profile")
        )
        yield from _field_edits(old.members, new.members, (*own, "members"))
    if is_reordered(pairs):
        yield Edit("reordered", at)


def _record_edits(written: Sequence[Records], now: Sequence[Records]) -> Iterator[Edit]:
    """The layouts of one list share their columns, so an edit does not say which layout it is in."""
    pairs = paired(written, now, [lambda layout: layout.each, lambda layout: True])
    if len(written) != len(now) or is_reordered(pairs):
        yield Edit("changed", ("records",), was=summary(written))
        return
    for old, new in zip(written, now, strict=True):
        yield from key_edits(old, new, ("records",), ("each", "text", "always", "only", "grid"))
        yield from _field_edits(old.fields, new.fields, ("records", "fields"))
