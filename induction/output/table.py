"""Rows laid flat, with columns that the wrappers fix before the first page is read.

So every file and shard of a run has the same columns, whichever pages it holds.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import msgspec
from msgspec import UNSET

from induction.page.row import Extraction
from induction.wrapper.fields import Field
from induction.wrapper.model import Wrapper
from induction.wrapper.records import record_keys

Unit: TypeAlias = Literal["page", "record"]


@dataclass(frozen=True, slots=True)
class Shape:
    """What a column holds: text or a number, a group of `members`, or a list of either."""

    number: bool = False
    many: bool = False
    members: "tuple[tuple[str, Shape], ...]" = ()


TEXT, NUMBER, TEXTS = Shape(), Shape(number=True), Shape(many=True)

_ORIGIN = {"site": TEXT, "source": TEXT, "url": TEXT, "wrapper": NUMBER, "template": TEXT, "status": TEXT}
_NOTES = {"problems": TEXTS, "label": TEXT, "offset": NUMBER, "captured": TEXT}
# Without a wrapper, records are posts.
_POST_KEYS = ("author", "date", "text")


class Table:
    """One line a page, or one a record."""

    def __init__(self, wrappers: Sequence[Wrapper], unit: Unit) -> None:
        templates = [template for wrapper in wrappers for template in wrapper.templates]
        self._unit = unit
        if unit == "record":
            before, after = {**_ORIGIN, "page_title": TEXT, "position": NUMBER}, _NOTES
            own = _shapes(f for template in templates for layout in template.records for f in layout.fields)
            keys = [key for template in templates for key in record_keys(template.records)]
            own = {key: own.get(key, TEXT) for key in keys or _POST_KEYS}
        else:
            before, after = (
                {**_ORIGIN, "title": TEXT},
                {"text": TEXT, "content": TEXT, "records": TEXT, **_NOTES},
            )
            own = _shapes(field for template in templates for field in template.fields)
            # The fields of many sites would make a table of empty columns.
            if len(wrappers) > 1:
                before, own = {**before, "fields": TEXT}, {}
        self._own = _column_names(own, {*before, *after}, "record_" if unit == "record" else "field_")
        self._shared = [name for name in (*before, *after) if name not in ("page_title", "position")]
        self.columns: dict[str, Shape] = {**before, **{self._own[key]: own[key] for key in own}, **after}

    def lines(self, rows: Iterable[Extraction]) -> Iterator[dict[str, object]]:
        """Each line has every column, in order."""
        empty: dict[str, object] = dict.fromkeys(self.columns)
        for row in rows:
            line = empty | {name: v for name in self._shared if (v := getattr(row, name)) is not UNSET}
            if self._unit == "page":
                yield line | {column: row.fields.get(key) for key, column in self._own.items()}
                continue
            for position, record in enumerate(row.records, 1):
                cells = {column: record.get(key) for key, column in self._own.items()}
                yield line | {"page_title": row.title, "position": position} | cells


def as_text(value: object) -> str | None:
    """A value for a text column: lists and groups as JSON, and empty ones as null."""
    if value is None or isinstance(value, str):
        return value
    return None if value in ([], {}) else msgspec.json.encode(value).decode()


def _shapes(fields: Iterable[Field]) -> dict[str, Shape]:
    """A name that is a list in one template and not in another gets a text column."""
    shapes: dict[str, Shape] = {}
    for field in fields:
        shape = Shape(many=field.many, members=tuple(_shapes(field.members).items()))
        shapes[field.name] = shape if shapes.get(field.name, shape) == shape else TEXT
    return shapes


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
