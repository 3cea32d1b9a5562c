"""Pages in the `url` and `html` columns of JSON Lines, JSON arrays and Parquet.

A JSON array may be larger than the memory, so it is first cut at its outermost commas:

    [{"html": "<p>a, [b]</p>"}, {"html": NaN}]   gives the bytes of each {...}, and where it starts

Each item is then parsed by itself, as a line of JSON Lines is, so a bad or huge one costs no other.
Streaming parsers stop at the first NaN, which Python's writer leaves for an empty cell, hold a string of
any length, and do not say where an item starts.
"""

import io
import json
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any, NamedTuple

from induction.errors import InductionError, require_extra
from induction.page.model import MAX_PAGE_BYTES, Page
from induction.sources.http import TOO_LARGE
from induction.sources.streams import (
    BOMB_FLOOR_BYTES,
    BOMB_RATIO,
    DamagedDataError,
    Rewindable,
    Stream,
    read_at,
    seekable,
)
from induction.sources.tally import Tally

# JSON's escapes can double a page.
MAX_LINE_BYTES = 2 * MAX_PAGE_BYTES
# Some writers leave out null cells, so the first row alone does not show the columns.
_OPENING_ROWS = 20
_PARQUET_BATCH_ROWS = 16
_PIECE_BYTES = 2**20

_ARRAY_PIECE_BYTES = 2**18
_MARK = re.compile(rb'["\[\]{},]')
# Up to the closing quote, or to a backslash that ends the piece.
_IN_STRING = re.compile(rb'[^"\\]*+(?:\\.[^"\\]*+)*+', re.DOTALL)


class _JsonRow(NamedTuple):
    source: str
    offset: int
    cells: dict[str, object] | None
    """None for a line or an item past the limit."""


class NoPagesInTableError(InductionError):
    def __init__(self, name: str, columns: Iterable[str]) -> None:
        super().__init__(
            f"{name}: there is no 'html' column, only: {', '.join(columns)[:200]}. "
            "Name the columns 'url' and 'html'."
        )


def json_lines_pages(stream: Stream, name: str, tally: Tally) -> Iterator[Page]:
    return _json_pages(_json_rows(stream, name, tally), name, {"html"})


def starts_with_page(stream: Stream) -> bool:
    """Whether the first line is an object with a page."""
    stream.seek(0)
    cells = _json_object(stream.readline(MAX_LINE_BYTES))
    return cells is not None and "html" in map(_column_name, cells)


def pages_of_lines(stream: Stream, name: str, tally: Tally, span: range, number: int) -> Iterator[Page]:
    """Those on the lines that start in `span`, of which the first has this number."""
    return _json_pages(_json_rows(stream, name, tally, span, number), name, set())


def json_array_pages(stream: Stream, name: str, tally: Tally, *, is_expected: bool) -> Iterator[Page]:
    """Unless pages are expected, the items need a `url` too: a mirror's JSON often has scraps of `html`."""
    columns = {"html"} if is_expected else {"html", "url"}
    # Damage counts only in a file that proves to hold pages.
    own_tally = Tally()
    yield from _json_pages(_array_rows(stream, name, own_tally), name, columns)
    tally.add(own_tally)


def _json_pages(rows: Iterator[_JsonRow], name: str, columns: set[str]) -> Iterator[Page]:
    """Raises NoPagesInTableError unless one of the opening rows has these columns."""
    opening: list[_JsonRow] = []
    has_pages = False
    for row in islice(rows, _OPENING_ROWS):
        opening.append(row)
        has_pages = row.cells is None or columns.issubset(map(_column_name, row.cells))
        if has_pages:
            break
    if opening and not has_pages:
        raise NoPagesInTableError(name, opening[0].cells or ())
    for source, offset, cells in chain(opening, rows):
        if cells is None:
            yield Page(b"", source, offset=offset, problem=TOO_LARGE)
        else:
            yield _page(cells, source, offset)


def _json_rows(
    stream: Stream, name: str, tally: Tally, span: range = range(sys.maxsize), first: int = 1
) -> Iterator[_JsonRow]:
    stream.seek(span.start)
    # The buffer closes what it wraps, so it gets a stream of its own.
    lines = io.BufferedReader(Rewindable(stream.read))
    for number in count(first):
        offset = span.start + lines.tell()
        line = lines.readline(MAX_LINE_BYTES) if offset in span else b""
        if not line:
            return
        if len(line) == MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = lines.readline(_PIECE_BYTES)
            yield _JsonRow(f"{name}#{number}", offset, None)
        elif (cells := _json_object(line)) is not None:
            yield _JsonRow(f"{name}#{number}", offset, cells)
        elif not line.isspace():
            tally.note_damage(f"{name}: line {number}", "not one JSON object in UTF-8")


def _array_rows(stream: Stream, name: str, tally: Tally) -> Iterator[_JsonRow]:
    number = 0
    try:
        for number, (offset, text) in enumerate(array_items(stream, MAX_LINE_BYTES), 1):
            if text is None:
                yield _JsonRow(f"{name}#{number}", offset, None)
            elif (cells := _json_object(text)) is not None:
                yield _JsonRow(f"{name}#{number}", offset, cells)
            else:
                tally.note_damage(f"{name}: item {number}, at byte {offset}", "not one JSON object in UTF-8")
    except DamagedDataError as error:
        tally.note_damage(f"{name}: from item {number + 1} on", str(error))


def _json_object(line: bytes) -> dict[str, object] | None:
    # Unlike faster parsers, json takes the NaN and the lone surrogates that Python's own writer leaves.
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _column_name(name: str) -> str:
    return name.strip().lower()


def _page(row: Mapping[str, object], source: str, offset: int) -> Page:
    cells = {_column_name(name): value for name, value in row.items()}
    html, url = cells.get("html"), cells.get("url")
    address = url.strip().encode(errors="replace").decode() if isinstance(url, str) else None
    page = Page(b"", source, address or None, offset=offset)
    if isinstance(html, str):
        # Text has been decoded already, so the charset that the page declares is out of date.
        return replace(page, body=html.encode(errors="replace")).read_as("utf-8")
    if isinstance(html, bytes):
        return replace(page, body=html)
    return replace(page, problem="the 'html' column holds no text")


class ArrayItem(NamedTuple):
    offset: int
    text: bytes | None
    """None for an item past the limit."""


def array_items(stream: Stream, limit: int) -> Iterator[ArrayItem]:
    """Arrays may follow each other, as they do when a scraper appends to its file.

    Raises DamagedDataError, after the last item, if an array is left open.
    """
    scanner = _ArrayScanner()
    position = len(BOM_UTF8) if read_at(stream, 0, len(BOM_UTF8)) == BOM_UTF8 else 0
    pending = _PendingItem(limit)
    while piece := read_at(stream, position, _ARRAY_PIECE_BYTES):
        start = 0
        for separator in scanner.separators(piece):
            pending.add(piece[start:separator], position + start)
            yield from pending.take()
            start = separator + 1
        pending.add(piece[start:], position + start)
        position += len(piece)
    # Half an item is reported once, as the cut.
    if scanner.depth <= 1 and not scanner.in_string:
        yield from pending.take()
    if scanner.depth:
        raise DamagedDataError("the JSON array is cut short")


class _PendingItem:
    """The bytes since the last separator."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._offset = 0
        self._text = bytearray()

    def add(self, data: bytes, position: int) -> None:
        if not self._text:
            stripped = data.lstrip()
            self._offset = position + len(data) - len(stripped)
            data = stripped
        if len(self._text) <= self._limit:
            self._text += data

    def take(self) -> list[ArrayItem]:
        """The item, unless there was only white space."""
        if not self._text:
            return []
        text = bytes(self._text) if len(self._text) <= self._limit else None
        self._text.clear()
        return [ArrayItem(self._offset, text)]


class _ArrayScanner:
    """Follows the nesting from one piece of the file to the next."""

    def __init__(self) -> None:
        self.depth = 0
        self.in_string = False
        self._is_escaped = False

    def separators(self, piece: bytes) -> Iterator[int]:
        """Where the outermost array's brackets and commas are."""
        position = self._pass_string(piece, 0) if self.in_string else 0
        while mark := _MARK.search(piece, position):
            position = mark.end()
            if mark[0] == b'"':
                position = self._pass_string(piece, position)
            elif self._separates(mark[0]):
                yield mark.start()

    def _separates(self, mark: bytes) -> bool:
        if mark in b"[{":
            self.depth += 1
            return mark == b"[" and self.depth == 1
        if mark in b"]}":
            self.depth = max(self.depth - 1, 0)
            return mark == b"]" and self.depth == 0
        return self.depth <= 1

    def _pass_string(self, piece: bytes, position: int) -> int:
        """Where to go on: after the string, or at the end of the piece."""
        if self._is_escaped:
            position += 1
        inside = _IN_STRING.match(piece, position)
        end = inside.end() if inside else position
        self._is_escaped = piece.startswith(b"\\", end)
        self.in_string = not piece.startswith(b'"', end)
        return end + 1


def row_group_sizes(stream: Stream, name: str) -> list[tuple[int, int]]:
    """Each Parquet row group's bytes as stored and as read; none if the file is damaged or has no pages."""
    require_extra("pyarrow", "parquet", f"Reading {name}")
    import pyarrow
    from pyarrow.parquet import read_metadata

    try:
        metadata = read_metadata(stream)
    except (pyarrow.ArrowException, OSError):
        return []
    if "html" not in map(_column_name, metadata.schema.names):
        return []
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return [(_stored_size(group), group.total_byte_size) for group in groups]


def _stored_size(group: Any) -> int:
    return sum(group.column(place).total_compressed_size for place in range(group.num_columns))


def parquet_pages(stream: Stream, name: str, tally: Tally, only_group: int | None = None) -> Iterator[Page]:
    require_extra("pyarrow", "parquet", f"Reading {name}")
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with seekable(stream) as source:
        try:
            file = ParquetFile(
                source, buffer_size=_PIECE_BYTES, pre_buffer=False, page_checksum_verification=True
            )
        except (pyarrow.ArrowException, OSError) as error:
            tally.note_damage(name, f"the Parquet file is cut short or corrupt ({error})")
            return
        if "html" not in map(_column_name, file.schema_arrow.names):
            raise NoPagesInTableError(name, file.schema_arrow.names)
        first_row = 0
        for index in range(file.num_row_groups):
            if only_group in (None, index):
                yield from _row_group_pages(file, index, first_row, name, tally)
            first_row += file.metadata.row_group(index).num_rows


def _row_group_pages(file: Any, index: int, first_row: int, name: str, tally: Tally) -> Iterator[Page]:
    import pyarrow

    group = file.metadata.row_group(index)
    place = f"{name}: rows {first_row + 1} to {first_row + group.num_rows}"
    if group.total_byte_size > max(BOMB_FLOOR_BYTES, BOMB_RATIO * _stored_size(group)):
        tally.note_damage(place, f"refused as a compression bomb: they expand more than {BOMB_RATIO} times")
        return
    columns = [column for column in file.schema_arrow.names if _column_name(column) in ("url", "html")]
    batches = file.iter_batches(_PARQUET_BATCH_ROWS, [index], columns, use_threads=False)
    rows = chain.from_iterable(batch.to_pylist() for batch in batches)
    try:
        for offset, row in enumerate(rows, first_row):
            yield _page(row, f"{name}#{offset + 1}", offset)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        tally.note_damage(place, f"corrupt ({error})")
