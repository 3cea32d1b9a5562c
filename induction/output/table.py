"""Rows laid flat, with columns that the wrappers fix before the first page is read.

So every file and shard of a run has the same columns, whichever pages it holds.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

import msgspec
from msgspec import UNSET

from induction.output.shapes import INTEGER, TEXT, TEXTS, Shape, shapes_of
from induction.page.row import Extraction, Value
from induction.wrapper.fields import Field
from induction.wrapper.model import Provenance, Template, Wrapper
from induction.wrapper.records import Records, record_keys
from induction.wrapper.teaching import RECORDS, Spec

Unit: TypeAlias = Literal["page", "record"]


_ORIGIN = {"site": TEXT, "source": TEXT, "url": TEXT, "wrapper": INTEGER, "template": TEXT, "status": TEXT}
_NOTES = {"problems": TEXTS, "label": TEXT, "offset": INTEGER, "captured": TEXT}
# Without a wrapper, records are posts.
_POST_KEYS = ("author", "date", "text")


class Table:
    """One line a page, or one a record. Unless it is `typed`, values are text and records are JSON."""

    def __init__(
        self, wrappers: Sequence[Wrapper], unit: Unit, *, typed: bool = False, is_format_1: bool = False
    ) -> None:
        """A folder that `is_format_1` keeps the columns that it began with."""
        templates = [template for wrapper in wrappers for template in wrapper.templates]
        schema = _shared_schema(wrappers)
        typed = typed and not is_format_1
        records = _record_shapes(templates, schema, typed)
        self._unit = unit
        self._standing_in: list[str] = []
        """The fields that take the place of the row's own title or text."""
        if unit == "record":
            before, after = {**_ORIGIN, "page_title": TEXT, "position": INTEGER}, _NOTES
            own = records or dict.fromkeys(_POST_KEYS, TEXT)
        else:
            # The columns of many sites, where no schema names them, would make a table of empty cells.
            is_struct = typed and records and (len(wrappers) == 1 or records.keys() <= schema.keys())
            listed = Shape(many=True, members=tuple(records.items())) if is_struct else TEXT
            before = {**_ORIGIN, "title": TEXT}
            after = {"text": TEXT, "content": TEXT, "records": listed, **_NOTES}
            own = shapes_of((field for t in templates for field in t.fields), schema, typed=typed)
            self._standing_in = [] if is_format_1 else _asked_for(("title", "text"), wrappers, own)
            own = {name: shape for name, shape in own.items() if name not in self._standing_in}
            if len(wrappers) > 1 and (not schema or own.keys() - schema.keys()):
                after, own = {"fields": TEXT, **after}, {name: own[name] for name in schema if name in own}
        first, later = _in_place(list(own), wrappers, f"{RECORDS}." if unit == "record" else "")
        self._own = _column_names(
            [*first, *later], {*before, *after}, "record_" if unit == "record" else "field_"
        )
        self._shared = [name for name in (*before, *after) if name not in ("page_title", "position")]
        self.columns: dict[str, Shape] = before | {self._own[key]: own[key] for key in first} | after
        self.columns |= {self._own[key]: own[key] for key in later}

    def lines(self, rows: Iterable[Extraction]) -> Iterator[dict[str, object]]:
        """Each line has every column, in order."""
        empty: dict[str, object] = dict.fromkeys(self.columns)
        for row in rows:
            line = empty | {name: v for name in self._shared if (v := getattr(row, name)) is not UNSET}
            if self._unit == "page":
                line |= {name: row.fields[name] for name in self._standing_in if name in row.fields}
                yield line | {column: row.fields.get(key) for key, column in self._own.items()}
                continue
            for position, record in enumerate(row.records, 1):
                cells = {column: record.get(key) for key, column in self._own.items()}
                yield line | {"page_title": row.title, "position": position} | cells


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
        fields.append(
            Field(name, ()) if is_mixed else Field(name, (), lists > 0, members=_fields_like(inner))
        )
    return tuple(fields)


def _asked_for(names: Iterable[str], wrappers: Sequence[Wrapper], fields: Collection[str]) -> list[str]:
    """Those of the names that examples or a schema gave to a field."""
    asked: set[str] = set()
    for teaching in filter(None, (wrapper.teaching for wrapper in wrappers)):
        asked.update(teaching.schema, *(example.fields for example in teaching.examples))
    return [name for name in names if name in asked and name in fields]


def _in_place(keys: list[str], wrappers: Sequence[Wrapper], prefix: str) -> tuple[list[str], list[str]]:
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
    shapes = shapes_of(fields, schema, typed=typed)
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
