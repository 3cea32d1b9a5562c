"""Reading an output back, as flat lines."""

import csv
import gzip
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec

from induction.errors import InductionError, require_extra
from induction.output.csv import unguarded
from induction.output.formats import FORMATS
from induction.output.shards import ShardFolder
from induction.page.model import MAX_PAGE_BYTES

Line: TypeAlias = dict[str, Any]

_PARQUET_BATCH_ROWS = 256


class Gone(NamedTuple):
    """An address that answered 404 or 410."""

    url: str
    captured: str


@dataclass(frozen=True, slots=True)
class Output:
    """A file, or a folder of shards."""

    pieces: Sequence[Path | Gone]
    """In the order of their input."""
    format: str

    def lines(self) -> Iterator[Line | Gone]:
        for piece in self.pieces:
            try:
                yield from [piece] if isinstance(piece, Gone) else _lines(piece, self.format)
            except (ValueError, EOFError, OSError, csv.Error) as error:
                raise InductionError(
                    f"{piece}: cannot be read as {self.format}: {error}. Write it again."
                ) from error


def gone_path(output: Path) -> Path:
    """A file has no row for an address that is gone, so those are listed beside it."""
    return output.with_name(f".{output.name}.gone")


def open_output(path: Path, *, less_last_run: bool = False) -> Output:
    if path.is_dir():
        return _open_folder(path, less_last_run)
    if less_last_run:
        raise InductionError(f"{path}: not a folder of shards, so it has no earlier run. Name two outputs.")
    if not path.is_file():
        raise InductionError(f"{path}: no such file or folder. Check the path.")
    name = path.name.lower().replace(".ndjson", ".jsonl")
    form = next((known for known in FORMATS if name.endswith(f".{known}")), "jsonl")
    try:
        gone = msgspec.json.decode(gone_path(path).read_bytes())["gone"] if gone_path(path).exists() else []
    except (ValueError, KeyError) as error:
        raise InductionError(f"{gone_path(path)}: damaged. Write {path} again.") from error
    return Output([path, *map(Gone._make, gone)], _checked(form, path))


def _open_folder(path: Path, less_last_run: bool) -> Output:
    folder = ShardFolder(path)
    manifest = folder.manifest()
    if not manifest or not manifest.complete:
        raise InductionError(
            f"{path}: holds no finished run. Run `induction apply` with -o {path}/ to its end."
        )
    form, receipts = manifest.settings["format"], list(folder.receipts(manifest))
    # The shards of format 1 have no receipts of their own.
    first = min((own.shard for own in receipts if own.shard is not None), default=manifest.shards)
    is_first_kept = not less_last_run or manifest.runs > 1
    pieces: list[Path | Gone] = [folder.shard(number, form) for number in range(first * is_first_kept)]
    for receipt in receipts:
        if not less_last_run or receipt.run < manifest.runs - 1:
            pieces += [] if receipt.shard is None else [folder.shard(receipt.shard, form)]
            pieces += map(Gone._make, receipt.gone)
    return Output(pieces, _checked(form, path))


def _checked(form: str, path: Path) -> str:
    if form.startswith("xml"):
        raise InductionError(f"{path}: XML cannot be compared. Write JSON Lines, CSV or Parquet.")
    if form == "parquet":
        require_extra("pyarrow", "parquet", f"Reading {path}")
    return form


def _lines(path: Path, form: str) -> Iterator[Line]:
    if form == "parquet":
        from pyarrow.parquet import ParquetFile

        for batch in ParquetFile(path).iter_batches(_PARQUET_BATCH_ROWS, use_threads=False):
            yield from map(_plain, batch.to_pylist())
        return
    with gzip.open(path) if form.endswith(".gz") else path.open("rb") as stream:
        if form.startswith("csv"):
            csv.field_size_limit(2 * MAX_PAGE_BYTES)
            for cells in csv.DictReader(io.TextIOWrapper(stream, "utf-8-sig", newline=""), strict=True):
                if None in cells or not {"source", "status"} <= cells.keys():
                    raise ValueError("its header or its commas are not as `apply` wrote them")
                yield _flat({name: unguarded(cell) if cell else None for name, cell in cells.items()})
        else:
            decode = msgspec.json.Decoder(dict[str, Any]).decode
            yield from (_flat(decode(line.removeprefix(b"\xef\xbb\xbf"))) for line in stream if line.strip())


def _flat(line: Line) -> Line:
    if "source" not in line or "status" not in line:
        raise ValueError("its rows have no `source` and `status`")
    fields = line.pop("fields", None) or {}
    fields = msgspec.json.decode(fields) if isinstance(fields, str) else fields
    # A field may have the name of one of the row's own keys.
    return line | {f"field_{name}" if name in line else name: value for name, value in fields.items()}


def _plain(line: Line) -> Line:
    """Parquet's decimals and dates as JSON has them."""
    plain: Line = msgspec.to_builtins({name: _without_padding(value) for name, value in line.items()})
    return _flat(plain)


def _without_padding(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_padding, value))
    if isinstance(value, dict):
        return {name: _without_padding(member) for name, member in value.items()}
    return f"{value.normalize():f}" if isinstance(value, Decimal) else value
