"""Rows laid flat, with columns that the wrappers fix before the first page is read.

So every file and shard of a run has the same columns, whichever pages it holds. A column's shape suits all
the fields that fill it:

    a `price` on one site, a `number` on another    a column of numbers
    a list on one site, a text on another           a column of text, in which lists are JSON
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import msgspec
from msgspec import UNSET

from induction.page.row import Extraction, Value
from induction.wrapper.fields import Field
from induction.wrapper.formats import DATE_TYPES, NUMBER_TYPES
from induction.wrapper.model import Provenance, Template, Wrapper
from induction.wrapper.records import Records, record_keys
from induction.wrapper.teaching import RECORDS, Spec

Kind: TypeAlias = Literal["text", "integer", "number", "price", "day", "time", "zone"]
"""`time` is a date and time as a clock showed them, and `zone` is an instant."""

Unit: TypeAlias = Literal["page", "record"]


# Without a wrapper, records are posts.
_POST_KEYS = ("author", "date", "text")


@dataclass(frozen=True, slots=True)
class Shape:
    """A value of some kind or a group of `members`, or a list of either."""

    kind: Kind = "text"
    many: bool = False
    members: "tuple[tuple[str, Shape], ...]" = ()


TEXT, INTEGER, TEXTS = Shape(), Shape("integer"), Shape(many=True)
_ORIGIN = {"site": TEXT, "source": TEXT, "url": TEXT, "wrapper": INTEGER, "template": TEXT, "status": TEXT}
_NOTES = {"problems": TEXTS, "label": TEXT, "offset": INTEGER, "captured": TEXT}
_KIND_OF_TYPE: dict[str, Kind] = {
    "integer": "integer",
    "number": "number",
    "price": "price",
    "date": "day",
    "day": "day",
}


def _shapes_of(fields: Iterable[Field], schema: Mapping[str, Spec], *, typed: bool) -> dict[str, Shape]:
    """The `schema`'s columns, then the others. One that no field has a rule for is as the schema says."""
    by_name: dict[str, list[Field]] = {name: [] for name in schema}
    for field in fields:
        by_name.setdefault(field.name, []).append(field)
    return {name: _shape(own, schema.get(name, Spec()), typed) for name, own in by_name.items()}


def _shape(fields: list[Field], spec: Spec, typed: bool) -> Shape:
    """The shape of the column that these fields of one name fill."""
    with_rules = [field for field in fields if field.rules]
    forms = {(field.many, bool(field.members)) for field in with_rules or fields}
    if len(forms) > 1:
        return TEXT
    many, is_group = forms.pop() if forms else (spec.many, bool(spec.fields))
    if is_group:
        members = [member for field in fields for member in field.members]
        return Shape(many=many, members=tuple(_shapes_of(members, spec.fields, typed=typed).items()))
    if not typed:
        return Shape(many=many)
    kinds = set(map(_kind, with_rules)) or {_KIND_OF_TYPE.get(spec.type, "text")}
    return Shape(_common_kind(kinds), many)


def _kind(field: Field) -> Kind:
    if field.format is None:
        return "text"
    if field.format.type in DATE_TYPES:
        return field.format.precision or "text"
    return _KIND_OF_TYPE.get(field.format.type, "text")


def _common_kind(kinds: set[Kind]) -> Kind:
    if len(kinds) == 1:
        return kinds.pop()
    if kinds <= set(NUMBER_TYPES):
        return "number"
    return "time" if kinds <= {"day", "time", "zone"} else "text"


class Table:
    """One line a page, or one a record. Unless it is `typed`, values are text and records are JSON.

    The columns are the row's own keys, with the fields (or a record's members) in their midst. Fields that a
    later version of the wrapper added come last. A folder that `is_format_1` keeps the columns it began with.
    """

    def __init__(
        self, wrappers: Sequence[Wrapper], unit: Unit, *, typed: bool = False, is_format_1: bool = False
    ) -> None:
        templates = [template for wrapper in wrappers for template in wrapper.templates]
        schema = _shared_schema(wrappers)
        typed = typed and not is_format_1
        members = _record_shapes(templates, schema, typed)
        self._unit = unit
        # The fields that take the place of the row's own title or text.
        self._overrides: list[str] = []
        if unit == "record":
            before = {**_ORIGIN, "page_title": TEXT, "position": INTEGER}
            after = _NOTES
            fields = members or dict.fromkeys(_POST_KEYS, TEXT)
        else:
            before = {**_ORIGIN, "title": TEXT}
            after = {"text": TEXT, "content": TEXT, "records": TEXT, **_NOTES}
            if typed and members and (len(wrappers) == 1 or members.keys() <= schema.keys()):
                after["records"] = Shape(many=True, members=tuple(members.items()))
            fields = _shapes_of((field for t in templates for field in t.fields), schema, typed=typed)
            if not is_format_1:
                self._overrides = _asked_for(("title", "text"), wrappers, fields)
            for name in self._overrides:
                del fields[name]
            # The columns of many sites, where no schema names them, would make a table of empty cells.
            if len(wrappers) > 1 and (not schema or fields.keys() - schema.keys()):
                after = {"fields": TEXT, **after}
                fields = {name: fields[name] for name in schema if name in fields}
        first, later = _by_age(list(fields), wrappers, f"{RECORDS}." if unit == "record" else "")
        clash_prefix = "record_" if unit == "record" else "field_"
        self._names = _column_names([*first, *later], {*before, *after}, clash_prefix)
        self._row_keys = [name for name in (*before, *after) if name not in ("page_title", "position")]
        self.columns: dict[str, Shape] = before | {self._names[key]: fields[key] for key in first} | after
        self.columns |= {self._names[key]: fields[key] for key in later}

    def lines(self, rows: Iterable[Extraction]) -> Iterator[dict[str, object]]:
        """Each line has every column, in order."""
        empty: dict[str, object] = dict.fromkeys(self.columns)
        for row in rows:
            line = empty.copy()
            for name in self._row_keys:
                value = getattr(row, name)
                if value is not UNSET:
                    line[name] = value
            if self._unit == "record":
                for position, record in enumerate(row.records, 1):
                    yield line | {"page_title": row.title, "position": position} | self._cells(record)
            else:
                for name in self._overrides:
                    line[name] = row.fields.get(name, line[name])
                yield line | self._cells(row.fields)

    def _cells(self, values: Mapping[str, Value]) -> dict[str, Value]:
        return {column: values.get(key) for key, column in self._names.items()}


def wrapper_like(rows: Sequence[Extraction]) -> Wrapper:
    """One that has the columns of these rows, for a table of rows whose wrapper is not known."""
    members = _fields_like([record for row in rows for record in row.records])
    template = Template(
        "", (), fields=_fields_like([row.fields for row in rows]), records=(Records(".", members),)
    )
    return Wrapper(site="", templates=(template,), provenance=Provenance("induced"))


def _fields_like(groups: Sequence[Mapping[str, Value]]) -> tuple[Field, ...]:
    fields = []
    for name in dict.fromkeys(name for group in groups for name in group):
        values = [group[name] for group in groups if group.get(name) is not None]
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        inner = [item for item in items if isinstance(item, dict)]
        lists = sum(isinstance(value, list) for value in values)
        is_mixed = 0 < lists < len(values) or 0 < len(inner) < len(items)
        if is_mixed:
            fields.append(Field(name, ()))
        else:
            fields.append(Field(name, (), many=lists > 0, members=_fields_like(inner)))
    return tuple(fields)


def _asked_for(names: Iterable[str], wrappers: Sequence[Wrapper], fields: Collection[str]) -> list[str]:
    """Those of the names that examples or a schema gave to a field."""
    asked: set[str] = set()
    for teaching in filter(None, (wrapper.teaching for wrapper in wrappers)):
        asked.update(teaching.schema, *(example.fields for example in teaching.examples))
    return [name for name in names if name in asked and name in fields]


def _by_age(keys: list[str], wrappers: Sequence[Wrapper], prefix: str) -> tuple[list[str], list[str]]:
    """The keys that the first version had, in its order, and those that came later."""
    if len(wrappers) != 1 or not wrappers[0].columns:
        return keys, []
    order = [*wrappers[0].columns, *wrappers[0].added_columns]
    ranked = sorted(keys, key=lambda key: order.index(prefix + key) if prefix + key in order else len(order))
    first = [key for key in ranked if prefix + key in wrappers[0].columns]
    return first, [key for key in ranked if key not in first]


def as_text(value: object) -> str | None:
    """A value for a text column: lists and groups as JSON, and empty ones as null."""
    if value is None or isinstance(value, str):
        return value
    return None if value in ([], {}) else msgspec.json.encode(value).decode()


def _shared_schema(wrappers: Sequence[Wrapper]) -> dict[str, Spec]:
    """The fields of the schemas that sites were given to find by name. Each is a column of every site."""
    schema: dict[str, Spec] = {}
    for teaching in (wrapper.teaching for wrapper in wrappers):
        if teaching and (teaching.named or teaching.needs):
            schema |= {name: spec for name, spec in teaching.schema.items() if name not in schema}
    schema.pop(RECORDS, None)
    return schema


def _record_shapes(
    templates: Sequence[Template], schema: Mapping[str, Spec], typed: bool
) -> dict[str, Shape]:
    keys = dict.fromkeys(key for template in templates for key in record_keys(template.records))
    fields = (field for template in templates for layout in template.records for field in layout.fields)
    shapes = _shapes_of(fields, schema, typed=typed)
    return {key: shapes.get(key, TEXT) for key in keys}


def _column_names(keys: Iterable[str], taken: set[str], prefix: str) -> dict[str, str]:
    """Each key, with `prefix` if its name is taken. SQL ignores the case of names."""
    names = {}
    for key in keys:
        name = key
        while name.lower() in taken:
            name = prefix + name
        taken.add(name.lower())
        names[key] = name
    return names
