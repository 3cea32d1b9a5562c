"""Pages in the `url` and `html` columns of JSON Lines and Parquet."""

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping

import msgspec

from induction.errors import InductionError, require_extra
from induction.page.model import MAX_PAGE_BYTES, Page
from induction.sources.http import TOO_LARGE
from induction.sources.streams import BOMB_FLOOR_BYTES, BOMB_RATIO, Rewindable, Stream
from induction.sources.tally import Tally

# JSON's escapes can double a page.
MAX_LINE_BYTES = 2 * MAX_PAGE_BYTES
_PARQUET_BATCH_ROWS = 16
_PIECE_BYTES = 2**20


class NoPagesInTableError(InductionError):
    def __init__(self, name: str, columns: Iterable[str]) -> None:
        super().__init__(
            f"{name}: there is no 'html' column, only: {', '.join(columns)[:200]}. "
            "Name the columns 'url' and 'html'."
        )


def json_lines_pages(stream: Stream, name: str, tally: Tally) -> Iterator[Page]:
    is_first = True
    for number, offset, line in _lines(stream):
        if line is None:
            yield Page(b"", f"{name}#{number}", offset=offset, problem=TOO_LARGE)
        elif (row := _json_object(line)) is None:
            tally.note_damage(f"{name}: line {number}", "not a JSON object in UTF-8")
        elif is_first and "html" not in map(_column_name, row):
            raise NoPagesInTableError(name, row)
        else:
            is_first = False
            yield _page(row, f"{name}#{number}", offset)


def parquet_pages(stream: Stream, name: str, tally: Tally) -> Iterator[Page]:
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
    columns = [c for c in file.schema_arrow.names if _column_name(c) in ("url", "html", "captured")]
    if "html" not in map(_column_name, columns):
        raise NoPagesInTableError(name, file.schema_arrow.names)
    first = 0
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        place = f"{name}: rows {first + 1} to {first + group.num_rows}"
        stored = sum(group.column(i).total_compressed_size for i in range(group.num_columns))
        if group.total_byte_size > max(BOMB_FLOOR_BYTES, BOMB_RATIO * stored):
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


def _lines(stream: Stream) -> Iterator[tuple[int, int, bytes | None]]:
    """Each filled line with its number and offset; None for one past the limit."""
    stream.seek(0)
    # The buffer closes what it wraps, so it gets a stream of its own.
    lines = io.BufferedReader(Rewindable(stream.read))
    number = 0
    while (offset := lines.tell(), line := lines.readline(MAX_LINE_BYTES))[1]:
        number += 1
        if len(line) == MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = lines.readline(_PIECE_BYTES)
            yield number, offset, None
        elif not line.isspace():
            yield number, offset, line.removeprefix(codecs.BOM_UTF8)


def _json_object(line: bytes) -> dict[str, object] | None:
    try:
        return msgspec.json.decode(line, type=dict[str, object])
    except (ValueError, RecursionError):
        return None


def _column_name(name: str) -> str:
    return name.strip().lower()


def _page(row: Mapping[str, object], source: str, offset: int) -> Page:
    cells = {_column_name(name): value for name, value in row.items()}
    html, url, captured = cells.get("html"), cells.get("url"), cells.get("captured")
    is_text = isinstance(html, str)
    return Page(
        html.encode() if isinstance(html, str) else html if isinstance(html, bytes) else b"",
        source,
        url.strip() or None if isinstance(url, str) else None,
        # Text has been decoded already, so the charset that the page declares is out of date.
        "text/html; charset=utf-8" if is_text else None,
        offset,
        str(captured).replace(" ", "T", 1) if captured else None,
        None if isinstance(html, str | bytes) else "the 'html' column holds no text",
    )
