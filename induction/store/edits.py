"""What a person has done to a wrapper, found by comparing it with what the program wrote.

    written:  content: {keep: [//main]}                  fields: [isbn, publisher]
    now:      content: {keep: [//main], drop: [.//nav]}  fields: [imprint], with the rules of publisher

gives three edits: `.//nav` added at [content, drop], [fields, isbn] removed, and [fields, imprint] renamed.

A version lists the edits that it was made with. New ones join that list, and one that undoes a listed edit
takes it off:

    listed:  `.//nav` added at [content, drop];  [fields, imprint] renamed, was publisher
    since:   `.//nav` removed at [content, drop];  [fields, house] renamed, was imprint
    gives:   [fields, house] renamed, was publisher
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from induction.wrapper.baseline import Baseline
from induction.wrapper.fields import Field
from induction.wrapper.model import Edit, Template, Wrapper
from induction.wrapper.places import Place, column_name, fields_by_place, values_at
from induction.wrapper.profile import Profile
from induction.wrapper.records import Records

T = TypeVar("T")

# Each entry of these stands on its own, so a person's entries and the program's can be mixed.
_LISTS = frozenset({"marks", "unless", "keep", "drop", "drop_lines", "blanks", "shapes", "hosts", "noise"})
# The rest of a profile describes the sample, and has no effect on rows.
_PROFILE_KEYS = ("length", "shapes", "always", "firm")
_WAS_CHARS = 100


def with_edits_recorded(written: Wrapper, now: Wrapper) -> Wrapper:
    """`now`, listing also the edits by which it differs from what the program wrote."""
    pairs = _paired(
        written.templates,
        now.templates,
        [
            lambda t: (t.name, t.marks, t.unless),
            lambda t: (t.marks, t.unless, t.baseline),
            lambda t: t.baseline and (t.name, t.baseline),
            lambda t: t.name,
            lambda t: t.baseline,
            lambda t: t.marks,
        ],
    )
    edits = _joined(now.edits, _key_edits(written, now, (), ("hosts", "encoding", "noise", "teaching")), now)
    templates = []
    for place, template in enumerate(now.templates):
        removals = [edit for edit in edits if edit.marks and edit.marks == template.marks]
        if place in pairs:
            templates.append(_recorded(written.templates[pairs[place]], template))
        elif removals:
            edits.remove(removals[0])
            templates.append(template)
        else:
            # A baseline that came along with a copied template describes the other one's pages.
            templates.append(replace(template, edits=(Edit("added"),), baseline=None))
    for place, old in enumerate(written.templates):
        if place not in pairs.values() and Edit("added") not in old.edits:
            edits.append(Edit("removed", ("templates", old.name), marks=old.marks))
    if _is_reordered(pairs):
        edits.append(Edit("reordered", ("templates",)))
    return replace(now, templates=tuple(templates), edits=tuple(dict.fromkeys(edits)))


def _recorded(written: Template, now: Template) -> Template:
    fresh = list(dict.fromkeys(template_edits(written, now)))
    baseline = _baseline_after(fresh, now)
    return replace(now, edits=tuple(_joined(now.edits, fresh, now)), baseline=baseline)


def _joined(listed: Sequence[Edit], fresh: Iterable[Edit], now: Template | Wrapper) -> list[Edit]:
    """The listed edits with the fresh ones, all under the names that the fields have now."""
    fresh = list(fresh)
    renames = _field_renames(fresh)
    edits = list(listed)
    # Removed fields go first, while the listed edits still call them by the same names.
    for edit in fresh:
        if _removes_key(edit):
            edits = _with_field_removed(edits, edit, renames)
    for place, edit in enumerate(edits):
        if _removes_key(edit):
            edits[place] = replace(edit, at=(*_renamed(edit.at[:-1], renames), *edit.at[-1:]))
        else:
            edits[place] = replace(edit, at=_renamed(edit.at, renames))
    for edit in fresh:
        if not _removes_key(edit):
            edits = _with_edit(edits, edit, now)
    return edits


def _removes_key(edit: Edit) -> bool:
    """Whether it removes a whole field or template, and not one entry of a list."""
    return edit.action == "removed" and not edit.item


def _field_renames(edits: Sequence[Edit]) -> list[Edit]:
    return [edit for edit in edits if edit.action == "renamed" and edit.at]


def _with_field_removed(edits: list[Edit], removal: Edit, renames: Sequence[Edit]) -> list[Edit]:
    """The field's other edits go with it, and it is listed under the name and rule that the program gave."""
    at = (*_former(removal.at[:-1], renames), removal.at[-1])
    removal = replace(removal, at=at)
    kept = []
    for edit in edits:
        if not edit.is_within(*at) or (edit.at == at and edit.action == "removed"):
            kept.append(edit)
        elif edit.at == at and edit.action == "renamed":
            removal = replace(removal, at=(*at[:-1], edit.was))
        elif edit.at == (*at, "rules"):
            removal = replace(removal, rule=edit.rule)
    return kept if _is_own(at, edits) else [*kept, removal]


def _with_edit(edits: list[Edit], edit: Edit, now: Template | Wrapper) -> list[Edit]:
    """The list with one more edit, or without the earlier edit that this one undoes."""
    for earlier in edits:
        if (earlier.at, earlier.item) != (edit.at, edit.item):
            continue
        others = [other for other in edits if other is not earlier]
        actions = (earlier.action, edit.action)
        values = values_at(now, edit.at)
        if edit.item and earlier.action != edit.action:
            return others
        if actions == ("removed", "added") and any(f.rules[:1] == (earlier.rule,) for f in values):
            return others
        if actions == ("changed", "changed") and earlier.was in map(_one_line, values):
            return others
        if actions == ("renamed", "renamed") and earlier.was == (edit.at[-1] if edit.at else values[0].name):
            return others
        if earlier.action == edit.action:
            return edits
    return edits if _is_own(edit.at, edits) else [*edits, edit]


def _is_own(at: Place, edits: Sequence[Edit]) -> bool:
    """Whether the place is in a part that a person wrote whole."""
    return any(edit.covers(at) for edit in edits)


def _renamed(at: Place, renames: Sequence[Edit]) -> Place:
    """The place under the names that its fields have now."""
    new: Place = ()
    for name in at:
        matches = [edit.at for edit in renames if edit.at[:-1] == new and edit.was == name]
        new = matches[0] if matches else (*new, name)
    return new


def _former(at: Place, renames: Sequence[Edit]) -> Place:
    """The place under the names that its fields had."""
    names = {edit.at: edit.was for edit in renames}
    return tuple(names.get(at[: depth + 1], name) for depth, name in enumerate(at))


def _baseline_after(fresh: Sequence[Edit], now: Template) -> Baseline | None:
    """A field's baseline follows it to a new name. It is given up if the field now reads something else."""
    if now.baseline is None or not fresh:
        return now.baseline
    renames = _field_renames(fresh)
    first_rules = {edit.at[:-1]: edit.rule for edit in fresh if edit.rule and edit.action == "changed"}
    kept = {}
    if "records" in now.baseline.fields:
        kept["records"] = now.baseline.fields["records"]
    for at, field in fields_by_place(now):
        # The person may have renamed it in the baseline too, as a search and replace does.
        stored = now.baseline.fields.get(column_name(_former(at, renames)))
        stored = stored or now.baseline.fields.get(column_name(at))
        reads_the_same = at not in first_rules or field.members or first_rules[at] in field.rules[:1]
        if stored and reads_the_same and Edit("added", at) not in fresh:
            kept[column_name(at)] = stored
    return replace(now.baseline, fields=kept)


def template_edits(written: Template, now: Template) -> Iterator[Edit]:
    if written.name != now.name:
        yield Edit("renamed", was=written.name)
    yield from _key_edits(written, now, (), ("marks", "unless", "title", "content"))
    yield from _field_edits(written.fields, now.fields, ("fields",))
    yield from _record_edits(written.records, now.records)


def _key_edits(written: object, now: object, at: Place, keys: Sequence[str]) -> Iterator[Edit]:
    """The differences under these keys of two mappings."""
    for key in keys:
        old, new, place = getattr(written, key), getattr(now, key), (*at, key)
        if old == new:
            continue
        if key in _LISTS:
            yield from (Edit("removed", place, item) for item in old if item not in new)
            yield from (Edit("added", place, item) for item in new if item not in old)
        elif isinstance(old, Profile) and isinstance(new, Profile):
            yield from _key_edits(old, new, place, _PROFILE_KEYS)
        elif key in ("content", "text") and old and new:
            yield from _key_edits(old, new, place, old.__struct_fields__)
        else:
            rule = old[0] if key == "rules" and old else None
            yield Edit("changed", place, was=_one_line(old), rule=rule)


def _one_line(value: object) -> str:
    """The value as short JSON. Different values give different lines."""
    text = msgspec.json.encode(value).decode()
    if len(text) <= _WAS_CHARS:
        return text
    return f"{text[:_WAS_CHARS]}… {crc32(text.encode()):08x}"


def _paired(old: Sequence[T], new: Sequence[T], keys: Sequence[Callable[[T], Any]]) -> dict[int, int]:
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


def _is_reordered(pairs: dict[int, int]) -> bool:
    return list(pairs.values()) != sorted(pairs.values())


def _field_edits(written: Sequence[Field], now: Sequence[Field], at: Place) -> Iterator[Edit]:
    pairs = _paired(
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
        yield from _key_edits(
            old, new, own, ("rules", "many", "required", "absent", "minor", "blanks", "format", "profile")
        )
        yield from _field_edits(old.members, new.members, (*own, "members"))
    if _is_reordered(pairs):
        yield Edit("reordered", at)


def _record_edits(written: Sequence[Records], now: Sequence[Records]) -> Iterator[Edit]:
    """The layouts of one list share their columns, so an edit does not say which layout it is in."""
    pairs = _paired(written, now, [lambda layout: layout.each, lambda layout: True])
    if len(written) != len(now) or _is_reordered(pairs):
        yield Edit("changed", ("records",), was=_one_line(written))
        return
    for old, new in zip(written, now, strict=True):
        yield from _key_edits(old, new, ("records",), ("each", "text", "always", "only", "grid"))
        yield from _field_edits(old.fields, new.fields, ("records", "fields"))
