"""The output formats, and which one a file's name asks for."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

import msgspec

from induction.errors import InductionError, require_extra
from induction.output.table import Table, Unit, as_text
from induction.page.row import Extraction
from induction.wrapper.model import Wrapper

FORMATS = ("jsonl", "jsonl.gz", "csv", "csv.gz", "parquet", "xml", "xml.gz")

# Twice as fast as the usual level, for files a tenth larger; one process compresses for all the workers.
_GZIP_LEVEL = 3

# Spreadsheets skip leading blanks, and Japanese Excel also runs the full-width signs.
_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-]\d[\d.,]*%?")


def choose_format(path: Path | None, asked: str | None) -> str:
    """The format that the name of `path` ends with, else the one `asked` for, else JSON Lines."""
    named = named_format(path) if path else None
    if named and asked and not named.startswith(asked):
        raise InductionError(f"{path}: the name says {named}, but --format says {asked}. Change one of them.")
    if not named and not asked and path and path.suffix:
        raise InductionError(
            f"{path}: the name does not say a format. End it with one of .{', .'.join(FORMATS)}, "
            "or give --format."
        )
    return named or asked or "jsonl"


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes rows as one whole file, as they come."""

    format: str = "jsonl"
    unit: Unit = "page"
    wrappers: Sequence[Wrapper] = ()
    """Those that made the rows; they fix the columns."""
    is_format_1: bool = False
    """Whether it adds to a folder of that format, whose Parquet has only text, and whose columns stay."""

    def __post_init__(self) -> None:
        if self.format == "parquet":
            require_extra("pyarrow", "parquet", "Writing Parquet")
        if self.format.startswith("xml") and self.unit == "record":
            raise InductionError("XML holds each page's records inside it. Leave out --rows records.")
        has_lists = any(template.records for wrapper in self.wrappers for template in wrapper.templates)
        if self.unit == "record" and self.wrappers and not has_lists:
            raise InductionError(
                f"{self.wrappers[0].site}: the wrapper has no list of records. Leave out --rows records."
            )

    @property
    def is_binary(self) -> bool:
        return self.format.endswith((".gz", "parquet"))

    def write(self, rows: Iterable[Extraction], stream: BinaryIO) -> None:
        if not self.format.endswith(".gz"):
            self._write_plain(rows, stream)
            return
        import gzip

        # With no name or time in the header, the same rows give the same bytes.
        with gzip.GzipFile("", "wb", _GZIP_LEVEL, stream, mtime=0) as compressed:
            self._write_plain(rows, cast(BinaryIO, compressed))

    def _write_plain(self, rows: Iterable[Extraction], stream: BinaryIO) -> None:
        match self.format.removesuffix(".gz"):
            case "csv":
                table = self._table()
                write_csv(table.columns, (line.values() for line in table.lines(rows)), stream)
            case "parquet":
                from induction.output.parquet import write_parquet

                write_parquet(rows, stream, self._table())
            case "xml":
                from induction.output.xml import write_xml

                write_xml(rows, stream)
            case _:
                lines = rows if self.unit == "page" else Table(self.wrappers, self.unit).lines(rows)
                encode = msgspec.json.Encoder().encode
                for line in lines:
                    stream.write(encode(line) + b"\n")

    def _table(self) -> Table:
        return Table(self.wrappers, self.unit, typed=self.format == "parquet", is_format_1=self.is_format_1)


def named_format(path: Path) -> str | None:
    """The format that the file's name ends with, if any."""
    name = path.name.lower().replace(".ndjson", ".jsonl")
    return next((known for known in FORMATS if name.endswith(f".{known}")), None)


def gone_path(output: Path) -> Path:
    """A file has no row for an address that answered 404 or 410, so those are listed beside it."""
    return output.with_name(f".{output.name}.gone")


def write_csv(header: Iterable[str], lines: Iterable[Iterable[object]], stream: BinaryIO) -> None:
    """CSV that a spreadsheet opens as UTF-8 and never runs."""
    # Without the byte order mark, Excel reads the system's legacy encoding.
    stream.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(stream), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, line) for line in lines)


def unguarded(cell: str) -> str:
    """The text of a CSV cell, less the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell, 1) else cell


def _csv_cell(value: object) -> str | int | None:
    if isinstance(value, int):
        return value
    text = as_text(value)
    is_formula = text and _FORMULA_START.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
