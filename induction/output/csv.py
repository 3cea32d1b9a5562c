"""CSV that a spreadsheet opens as UTF-8 and never runs."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import BinaryIO

from induction.output.table import Table, as_text
from induction.page.row import Extraction

# Spreadsheets skip leading blanks, and Japanese Excel also runs the full-width signs.
_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-]\d[\d.,]*%?")


def write_csv(rows: Iterable[Extraction], stream: BinaryIO, table: Table) -> None:
    write_lines(table.columns, (line.values() for line in table.lines(rows)), stream)


def write_lines(header: Iterable[str], lines: Iterable[Iterable[object]], stream: BinaryIO) -> None:
    # Without the byte order mark, Excel reads the system's legacy encoding.
    stream.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(stream), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, line) for line in lines)


def unguarded(cell: str) -> str:
    """The text of a cell that was written here."""
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell, 1) else cell


def _cell(value: object) -> str | int | None:
    if isinstance(value, int):
        return value
    text = as_text(value)
    is_formula = text and _FORMULA_START.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
