"""Parquet, with numbers, dates, lists and groups as native types.

A value that its column cannot hold, such as a month in a column of days, is null, and its row says why.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

import pyarrow
from pyarrow.parquet import ParquetWriter

from induction.output.table import TEXT, Kind, Shape, Table, as_text
from induction.page.row import Extraction
from induction.wrapper.formats import precision_of

# Lines are turned into compact columns a few at a time, and written when they make a fair row group.
_BATCH_LINES = 256
_ROW_GROUP_BYTES = 16 * 2**20
_TYPES: dict[Kind, Any] = {
    "text": pyarrow.string(),
    "integer": pyarrow.int64(),
    "number": pyarrow.decimal128(38, 12),
    # Parts are priced in millionths.
    "price": pyarrow.decimal128(24, 6),
    "day": pyarrow.date32(),
    "time": pyarrow.timestamp("us"),
    "zone": pyarrow.timestamp("us", tz="UTC"),
}


def write_parquet(rows: Iterable[Extraction], stream: BinaryIO, table: Table) -> None:
    schema = _schema(table)
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        group = schema.empty_table()
        for batch in _batches(rows, table):
            group = pyarrow.concat_tables([group, batch])
            if group.nbytes >= _ROW_GROUP_BYTES:
                writer.write_table(group)
                group = schema.empty_table()
        if group.num_rows:
            writer.write_table(group)


def arrow_table(rows: Iterable[Extraction], table: Table) -> Any:
    return pyarrow.concat_tables([_schema(table).empty_table(), *_batches(rows, table)])


def _batches(rows: Iterable[Extraction], table: Table) -> Iterator[Any]:
    schema, lines = _schema(table), (_fitted_line(line, table) for line in table.lines(rows))
    while batch := list(islice(lines, _BATCH_LINES)):
        yield pyarrow.Table.from_pylist(batch, schema)


def _schema(table: Table) -> Any:
    return pyarrow.schema((name, _type(shape)) for name, shape in table.columns.items())


def _type(shape: Shape) -> Any:
    if shape.members:
        one = pyarrow.struct([(name, _type(member)) for name, member in shape.members])
    else:
        one = _TYPES[shape.kind]
    return pyarrow.list_(one) if shape.many else one


def _fitted_line(line: dict[str, Any], table: Table) -> dict[str, Any]:
    problems: list[str] = []
    fitted = {name: _fitted(line[name], shape, name, problems) for name, shape in table.columns.items()}
    if problems:
        fitted["problems"] = [*fitted["problems"], *problems]
        fitted["status"] = "partial"
    return fitted


def _fitted(value: Any, shape: Shape, name: str, problems: list[str]) -> Any:
    """The value as a column of that shape holds it. What is lost on the way is added to `problems`."""
    if shape == TEXT:
        return as_text(value)
    if value is None or (shape.members and not value):
        return None
    if shape.many:
        return [_fitted(item, replace(shape, many=False), name, problems) for item in value]
    if shape.members:
        group = {}
        for key, member in shape.members:
            group[key] = _fitted(value.get(key), member, f"{name}.{key}", problems)
        return group
    try:
        native = _native(value, shape.kind)
    except (ValueError, OverflowError):
        native = None
    if native is None or (shape.kind == "day" and precision_of(value) != "day"):
        problems.append(f'{name}: "{value}" does not fit a Parquet column of {_TYPES[shape.kind]}')
    return native


def _native(value: str | int, kind: Kind) -> object:
    """Raises ValueError or OverflowError for a value that the column cannot hold."""
    if isinstance(value, int):
        return value
    if kind in ("integer", "number", "price"):
        return pyarrow.scalar(int(value) if kind == "integer" else Decimal(value), _TYPES[kind]).as_py()
    precision = precision_of(value)
    if precision is None or (kind == "zone" and precision != "zone"):
        raise ValueError(value)
    moment = datetime.fromisoformat(value)
    if kind == "zone":
        return moment
    return moment.date() if kind == "day" else moment.replace(tzinfo=None)
