"""The examples file in a form that is easy to change: each value with the place where it was picked.

the file:   fields: {price: £5, tags: [a, b], isbn: null}   at: {price: //b}
a sheet:    {price: [Mark("£5", "//b")], tags: [Mark("a"), Mark("b")], isbn: []}
"""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.teach.schema import full_schema, listed
from induction.wrapper.teaching import Example, Spec, Teaching

FieldPath: TypeAlias = tuple[str, ...]
"""A field's name, after those of the groups around it."""


@dataclass(frozen=True, slots=True)
class Mark:
    text: str
    pin: str = ""
    """The XPath of the node that was picked; empty for a typed value."""


Marks: TypeAlias = dict[str, list[Any]]
"""By name, a field's `Mark`s, or the `Marks` of a group's items. An empty list says "absent here"."""


@dataclass(slots=True)
class PageMarks:
    values: Marks = field(default_factory=dict)
    wrong: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def holders(self, path: FieldPath) -> list[Marks]:
        """The page's values, or the group items, that may speak of the field."""
        found = [self.values]
        for name in path[:-1]:
            found = [item for holder in found for item in holder.get(name, ())]
        return found

    def marks(self, path: FieldPath) -> list[Any]:
        return [mark for holder in self.holders(path) for mark in holder.get(path[-1], ())]

    def is_absent(self, path: FieldPath) -> bool:
        return any(holder.get(path[-1]) == [] for holder in self.holders(path))

    def unmark(self, path: FieldPath, mark: Mark) -> None:
        for holder in self.holders(path):
            if mark in holder.get(path[-1], ()):
                holder[path[-1]].remove(mark)
                if not holder[path[-1]]:
                    del holder[path[-1]]

    def forget(self, path: FieldPath) -> None:
        """Take back all that was said here about the field or group."""
        for holder in self.holders(path):
            holder.pop(path[-1], None)
        self.wrong = {key: texts for key, texts in self.wrong.items() if not _is_under(key, path)}

    def rename(self, path: FieldPath, name: str) -> None:
        for holder in self.holders(path):
            _rename_key(holder, path[-1], name)
        for key in [key for key in self.wrong if _is_under(key, path)]:
            _rename_key(self.wrong, key, dotted((*path[:-1], name)) + key.removeprefix(dotted(path)))


class Sheet:
    """A teaching that can be changed. The teaching that it was made from stays as it is."""

    def __init__(self, teaching: Teaching, shown: Container[str] | None = None) -> None:
        """Marks on pages that are not `shown` are kept, but teach nothing."""
        self._shown = shown
        self.schema = full_schema(teaching)
        self.discover = teaching.discover
        self.drop = list(teaching.drop)
        self.needs = teaching.needs
        self.pages: dict[str, PageMarks] = {}
        for example in teaching.examples:
            marks = self.page(example.page)
            marks.values |= _to_marks(example.fields, example.at, "")
            marks.wrong |= example.wrong

    def teaching(self) -> Teaching:
        examples = []
        for name, marks in self.pages.items():
            pins: dict[str, str] = {}
            values = _to_values(marks.values, self.schema, pins, "")
            if values or marks.wrong:
                examples.append(Example(name, values, pins, dict(marks.wrong)))
        for name, spec in self.schema.items():
            if spec.lost and not self.is_waiting((name,)):
                self.schema[name] = replace(spec, lost=False)
        needs = tuple(name for name in self.needs if name in self.schema)
        return Teaching(self.schema, tuple(examples), self.discover, tuple(dict.fromkeys(self.drop)), needs)

    def page(self, name: str) -> PageMarks:
        return self.pages.setdefault(name, PageMarks())

    def spec(self, path: FieldPath) -> Spec:
        spec = self.siblings(path).get(path[-1])
        if spec is None:
            raise InductionError(f"There is no field {dotted(path)}. Reload the page.")
        return spec

    def siblings(self, path: FieldPath) -> dict[str, Spec]:
        """The specs among which the field's stands."""
        return self.spec(path[:-1]).fields if len(path) > 1 else self.schema

    def change(self, path: FieldPath, **changes: Any) -> None:
        self.siblings(path)[path[-1]] = replace(self.spec(path), **changes)

    def rename(self, path: FieldPath, name: str) -> None:
        _rename_key(self.siblings(path), path[-1], name)
        for marks in self.pages.values():
            marks.rename(path, name)
        if len(path) == 1:
            self.needs = tuple(name if own == path[0] else own for own in self.needs)
            self._repoint(path[0], name)

    def _repoint(self, old: str, new: str) -> None:
        """For the fields that read another's text, as a currency reads the price's."""
        for name, spec in self.schema.items():
            if spec.of == old:
                self.schema[name] = replace(spec, of=new)

    def forget(self, path: FieldPath) -> None:
        for marks in self.pages.values():
            marks.forget(path)

    def remove(self, path: FieldPath) -> None:
        """Remove the field and its marks, and a group that is left with no member."""
        if len(path) > 1 and list(self.siblings(path)) == [path[-1]]:
            self.remove(path[:-1])
        else:
            self.forget(path)
            self.siblings(path).pop(path[-1], None)
            self._repoint(dotted(path), "")

    def walk(self, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Spec]]:
        """The fields and groups under `path`, each group after its members."""
        for name, spec in list((self.spec(path).fields if path else self.schema).items()):
            yield from self.walk((*path, name))
            yield (*path, name), spec

    def is_marked(self, path: FieldPath) -> bool:
        """Whether a shown page has a mark for the field, or for a member of the group."""
        return any(any(all_marks({"": page.marks(path)})) for page in self._shown_pages().values())

    def forget_unshown(self) -> None:
        self.pages = self._shown_pages()

    def _shown_pages(self) -> dict[str, PageMarks]:
        return {name: page for name, page in self.pages.items() if self._shown is None or name in self._shown}

    def is_waiting(self, path: FieldPath) -> bool:
        """Whether there is as yet nothing to learn the field from."""
        spec = self.spec(path)
        if spec.fields and all(self.is_waiting((*path, name)) for name in spec.fields):
            return True
        return not (spec.rules or spec.was or self.is_marked(path))


def dotted(path: FieldPath) -> str:
    return ".".join(path)


def all_marks(values: Marks, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Mark]]:
    """Every mark, those in groups too, with its field."""
    for name, items in values.items():
        for item in items:
            if isinstance(item, Mark):
                yield (*path, name), item
            else:
                yield from all_marks(item, (*path, name))


def _to_marks(values: Mapping[str, Any], pins: Mapping[str, str], prefix: str) -> Marks:
    marks: Marks = {}
    for name, value in values.items():
        marks[name] = []
        for number, item in enumerate(listed(value)):
            place = f"{prefix}{name}.{number}" if isinstance(value, list) else prefix + name
            if isinstance(item, dict):
                marks[name].append(_to_marks(item, pins, f"{place}."))
            else:
                marks[name].append(Mark(item, pins.get(place, "")))
    return marks


def _to_values(marks: Marks, schema: Mapping[str, Spec], pins: dict[str, str], prefix: str) -> dict[str, Any]:
    """The values as the file holds them. Their pins are added to `pins`."""
    values: dict[str, Any] = {}
    for name, spec in schema.items():
        items: list[Any] = []
        for mark in marks.get(name, ()):
            place = f"{prefix}{name}.{len(items)}" if spec.many else prefix + name
            if isinstance(mark, Mark):
                items.append(mark.text)
                if mark.pin:
                    pins[place] = mark.pin
            else:
                members = _to_values(mark, spec.fields, pins, f"{place}.")
                if members:
                    items.append(members)
        if items:
            values[name] = items if spec.many else items[0]
        elif marks.get(name) == []:
            values[name] = None
    return values


def _is_under(key: str, path: FieldPath) -> bool:
    return f"{key}.".startswith(f"{dotted(path)}.")


def _rename_key(mapping: dict[str, Any], old: str, new: str) -> None:
    """The key keeps its place in the order."""
    renamed = {new if key == old else key: value for key, value in mapping.items()}
    mapping.clear()
    mapping.update(renamed)
