"""Parquet, with lists and groups as native types."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, BinaryIO

import pyarrow
from pyarrow.parquet import ParquetWriter

from induction.output.table import TEXT, Shape, Table, as_text
from induction.page.row import Extraction

# Lines are turned into compact columns a few at a time, and written when they make a fair row group.
_BATCH_LINES = 256
_ROW_GROUP_BYTES = 16 * 2**20


def write_parquet(rows: Iterable[Extraction], stream: BinaryIO, table: Table) -> None:
    schema = pyarrow.schema((name, _type(shape)) for name, shape in table.columns.items())
    shape = Shape(members=tuple(table.columns.items()))
    lines = (_fitted(line, shape) for line in table.lines(rows))
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        group = schema.empty_table()
        while batch := list(islice(lines, _BATCH_LINES)):
            group = pyarrow.concat_tables([group, pyarrow.Table.from_pylist(batch, schema)])
            if group.nbytes >= _ROW_GROUP_BYTES:
                writer.write_table(group)
                group = schema.empty_table()
        if group.num_rows:
            writer.write_table(group)


def _type(shape: Shape) -> Any:
    if shape.members:
        one = pyarrow.struct([(name, _type(member)) for name, member in shape.members])
    else:
        one = pyarrow.int64() if shape.number else pyarrow.string()
    return pyarrow.list_(one) if shape.many else one


def _fitted(value: Any, shape: Shape) -> Any:
    if shape == TEXT:
        return as_text(value)
    if value is None or not shape.members:
        return value
    if shape.many:
        return [_fitted(item, Shape(members=shape.members)) for item in value]
    return {name: _fitted(value.get(name), member) for name, member in shape.members}
