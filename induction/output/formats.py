"""The output formats, and which one a file's name asks for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

import msgspec

from induction.errors import InductionError, require_extra
from induction.output.table import Table, Unit
from induction.page.row import Extraction
from induction.wrapper.model import Wrapper

FORMATS = ("jsonl", "jsonl.gz", "csv", "csv.gz", "parquet", "xml", "xml.gz")

# Twice as fast as the usual level, for files a tenth larger; one process compresses for all the workers.
_GZIP_LEVEL = 3


def choose_format(path: Path | None, asked: str | None) -> str:
    """The format that the name of `path` ends with, else the one `asked` for, else JSON Lines."""
    name = path.name.lower().replace(".ndjson", ".jsonl") if path else ""
    named = next((known for known in FORMATS if name.endswith(f".{known}")), None)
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
                from induction.output.csv import write_csv

                write_csv(rows, stream, Table(self.wrappers, self.unit, is_format_1=self.is_format_1))
            case "parquet":
                from induction.output.parquet import write_parquet

                write_parquet(
                    rows, stream, Table(self.wrappers, self.unit, typed=True, is_format_1=self.is_format_1)
                )
            case "xml":
                from induction.output.xml import write_xml

                write_xml(rows, stream, self.wrappers)
            case _:
                lines = rows if self.unit == "page" else Table(self.wrappers, self.unit).lines(rows)
                encode = msgspec.json.Encoder().encode
                for line in lines:
                    stream.write(encode(line) + b"\n")
