"""Putting a person's edits into a newly made template. No page is looked at.

The edits say which places are the person's. Those come from the edited template, the rest from the new one:

    edits:   `.//nav` added at [content, drop];  [fields, isbn] removed
    edited:  content: {keep: [//main], drop: [.//nav]}       fields: [price]
    made:    content: {keep: [//article], drop: [.//aside]}  fields: [isbn, price]
    merged:  content: {keep: [//article], drop: [.//aside, .//nav]}  fields: [price]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from induction.wrapper.fields import Field
from induction.wrapper.model import Edit, Template
from induction.wrapper.places import Place
from induction.wrapper.records import Records

S = TypeVar("S", bound=Struct)


@dataclass(frozen=True, slots=True)
class Merger:
    edits: Sequence[Edit]
    is_repair: bool = False
    """A repair keeps the names of fields. An induction may find a field again under its first name."""

    def template(self, edited: Template, made: Template) -> Template:
        merged = self.keys(edited, made, (), ("marks", "unless", "title", "content"))
        return replace(
            merged,
            fields=self._fields(edited.fields, made.fields, ("fields",)),
            records=self._records(edited.records, made.records),
        )

    def keys(self, edited: S, made: S, at: Place, keys: Sequence[str]) -> S:
        """`made`, with the edits under these keys."""
        values = {key: self._value(getattr(edited, key), getattr(made, key), (*at, key)) for key in keys}
        return replace(made, **values)

    def _value(self, edited: Any, made: Any, at: Place) -> Any:
        inside = [edit for edit in self.edits if edit.is_within(*at)]
        if not inside:
            return made
        if self._has("changed", at) or made is None or edited is None:
            return edited
        if isinstance(made, Struct):
            try:
                return self.keys(edited, made, at, made.__struct_fields__)
            except ValueError:
                # The two do not go together, as a text's `drop` and `up_to` do not.
                return edited
        if not isinstance(made, tuple):
            return made
        removed = [edit.item for edit in inside if edit.action == "removed"]
        added = [edit.item for edit in inside if edit.action == "added" and edit.item in edited]
        items = [item for item in made if item not in removed]
        items += [item for item in added if item not in items]
        return edited if set(items) == set(edited) else tuple(items)

    def _records(self, edited: tuple[Records, ...], made: tuple[Records, ...]) -> tuple[Records, ...]:
        at = ("records",)
        if not any(edit.is_within(*at) for edit in self.edits):
            return made
        if self._has("changed", at) or not made or not edited:
            return edited
        layouts = []
        for place, new in enumerate(made):
            same = [layout for layout in edited if layout.each == new.each]
            old = same[0] if same else edited[min(place, len(edited) - 1)]
            fields = self._fields(old.fields, new.fields, (*at, "fields"))
            # Without fields at first, as a text and a field called `text` cannot stand together.
            layout = self.keys(old, replace(new, fields=()), at, ("each", "text", "always", "only", "grid"))
            if layout.text:
                fields = tuple(field for field in fields if field.name != "text")
            layouts.append(replace(layout, fields=fields))
        return tuple(layouts)

    def _fields(self, edited: Sequence[Field], made: Sequence[Field], at: Place) -> tuple[Field, ...]:
        names = [field.name for field in edited]
        sources = {field.name: self._source(field, made, (*at, field.name)) for field in edited}
        order = []
        for new in made:
            heirs = [name for name, source in sources.items() if source is new]
            if heirs:
                order += heirs
            elif new.name not in names and not self._is_given_up(new.name, at):
                order.append(new.name)
        for place, name in enumerate(names):
            if name not in order and self._is_edited((*at, name)):
                order.insert(_place_after(names[:place], order), name)
        if self._has("reordered", at):
            order.sort(key=lambda name: names.index(name) if name in names else len(names))
        fields = {field.name: field for field in made}
        for old in edited:
            fields[old.name] = self._field(old, sources[old.name], (*at, old.name))
        return tuple(fields[name] for name in order)

    def _field(self, edited: Field, made: Field | None, at: Place) -> Field:
        if made is None or self._has("added", at):
            return edited
        members = self._fields(edited.members, made.members, (*at, "members"))
        if self._has("changed", (*at, "rules")):
            # The new profile and type describe the values of other rules.
            return replace(edited, members=members)
        merged = self.keys(
            edited, made, at, ("many", "required", "absent", "minor", "blanks", "format", "profile")
        )
        return replace(merged, name=edited.name, members=members)

    def _source(self, edited: Field, made: Sequence[Field], at: Place) -> Field | None:
        """The new field that stands for the edited one."""
        if self._has("added", at):
            return None
        earlier = [edit.was for edit in self.edits if edit.at == at and edit.action == "renamed"]
        names = [edited.name, *earlier] if self.is_repair else [*earlier, edited.name]
        found = [field for name in names for field in made if field.name == name]
        found.sort(key=lambda field: field.rules != edited.rules)
        return found[0] if found else None

    def _is_given_up(self, name: str, at: Place) -> bool:
        """Whether the person removed the field of this name, or has it under another."""
        renames = [edit for edit in self.edits if edit.action == "renamed" and edit.at[:-1] == at]
        return self._has("removed", (*at, name)) or any(edit.was == name for edit in renames)

    def _is_edited(self, at: Place) -> bool:
        return any(edit.is_within(*at) for edit in self.edits)

    def _has(self, action: str, at: Place) -> bool:
        return any(edit.action == action and edit.at == at and not edit.item for edit in self.edits)


def _place_after(predecessors: Sequence[str], order: Sequence[str]) -> int:
    for name in reversed(predecessors):
        if name in order:
            return order.index(name) + 1
    return 0
