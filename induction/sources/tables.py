"""Pages in the `url` and `html` columns of JSON Lines, JSON arrays and Parquet."""

import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any, NamedTuple

from induction.errors import InductionError, require_extra
from induction.page.model import MAX_PAGE_BYTES, Page
from induction.sources.http import TOO_LARGE
from induction.sources.json_array import array_items
from induction.sources.streams import BOMB_FLOOR_BYTES, BOMB_RATIO, DamagedDataError, Rewindable, Stream
from induction.sources.tally import Tally

# JSON's escapes can double a page.
MAX_LINE_BYTES = 2 * MAX_PAGE_BYTES
# Some writers leave out null cells, so the first row alone does not show the columns.
_OPENING_ROWS = 20
_PARQUET_BATCH_ROWS = 16
_PIECE_BYTES = 2**20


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
    opening: list[_JsonRow] = []
    for row in islice(rows, _OPENING_ROWS):
        opening.append(row)
        if row.cells is None or columns.issubset(map(_column_name, row.cells)):
            break
    else:
        if opening:
            raise NoPagesInTableError(name, opening[0].cells or ())
    for source, offset, cells in chain(opening, rows):
        yield (
            Page(b"", source, offset=offset, problem=TOO_LARGE)
            if cells is None
            else _page(cells, source, offset)
        )


def row_group_sizes(stream: Stream, name: str) -> list[tuple[int, int]]:
    """Each one's bytes as stored and as read; none for a file that is damaged or has no pages."""
    require_extra("pyarrow", "parquet", f"Reading {name}")
    import pyarrow
    from pyarrow.parquet import read_metadata

    try:
        metadata = read_metadata(stream)
    except (pyarrow.ArrowException, OSError):
        return []
    has_pages = "html" in map(_column_name, metadata.schema.names)
    groups = map(metadata.row_group, range(metadata.num_row_groups if has_pages else 0))
    return [(_stored_size(group), group.total_byte_size) for group in groups]


def _stored_size(group: Any) -> int:
    return sum(group.column(place).total_compressed_size for place in range(group.num_columns))


def parquet_pages(stream: Stream, name: str, tally: Tally, only_group: int | None = None) -> Iterator[Page]:
    require_extra("pyarrow", "parquet", f"Reading {name}")
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(
            stream, buffer_size=_PIECE_BYTES, pre_buffer=False, page_checksum_verification=True
        )
    except (pyarrow.ArrowException, OSError) as error:
        tally.note_damage(name, f"the Parquet file is cut short or corrupt ({error})")
        return
    columns = [c for c in file.schema_arrow.names if _column_name(c) in ("url", "html")]
    if "html" not in map(_column_name, columns):
        raise NoPagesInTableError(name, file.schema_arrow.names)
    first = 0
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        place = f"{name}: rows {first + 1} to {first + group.num_rows}"
        if only_group not in (None, index):
            pass
        elif group.total_byte_size > max(BOMB_FLOOR_BYTES, BOMB_RATIO * _stored_size(group)):
            tally.note_damage(
                place, f"refused as a compression bomb: they expand more than {BOMB_RATIO} times"
            )
        else:
            batches = file.iter_batches(_PARQUET_BATCH_ROWS, [index], columns, use_threads=False)
            try:
                for offset, row in enumerate((row for batch in batches for row in batch.to_pylist()), first):
                    yield _page(row, f"{name}#{offset + 1}", offset)
            except (pyarrow.ArrowException, OSError, UnicodeError) as error:
                tally.note_damage(place, f"corrupt ({error})")
        first += group.num_rows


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
