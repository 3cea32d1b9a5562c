"""What was added, removed and changed between two outputs, in bounded memory.

    old:  a.html price 5   b.html price 7
    new:  a.html price 6                    c.html price 9
    gives a.html changed (price 5 to 6), b.html removed and c.html added

Each output is read twice. The first reading puts each line's key and digest in a temporary SQLite database,
which finds those that differ. The second fetches their values.
"""

import csv
import gzip
import hashlib
import io
import os
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple, TypeAlias

import msgspec

from induction.errors import InductionError, require_extra
from induction.output.formats import gone_path, named_format, unguarded, write_csv
from induction.output.shards import ShardFolder
from induction.page.model import MAX_PAGE_BYTES

Line: TypeAlias = dict[str, Any]

_PARQUET_BATCH_ROWS = 256

# These say how a row was made, not what its page says.
_BOOKKEEPING = frozenset(
    "site source wrapper template status problems offset captured position page_title".split()
)
_UNREAD = ("failed", "unmatched")
_ENCODER = msgspec.json.Encoder(order="sorted")

_LINES = """
CREATE TABLE {side}_line (number INTEGER PRIMARY KEY, address, captured, source, state, site, key, digest)
"""
# Of an address's captures, the latest that could be read counts.
_LATEST = """
CREATE INDEX {side}_address ON {side}_line (address, captured, number);
CREATE TABLE {side}_page AS SELECT address, source FROM {side}_line AS line WHERE number = (
    SELECT number FROM {side}_line WHERE address = line.address AND state != 'unread'
    ORDER BY captured DESC, number DESC LIMIT 1);
CREATE TABLE {side} AS SELECT site, coalesce(key, address) AS key, max(number) AS number, address, digest,
    count(DISTINCT digest) AS readings
    FROM {side}_page JOIN {side}_line USING (address, source)
    WHERE state = 'read' GROUP BY site, coalesce(key, address);
CREATE UNIQUE INDEX {side}_key ON {side} (site, key);
CREATE TABLE {side}_unread AS SELECT address FROM {side}_line WHERE state = 'unread'
    EXCEPT SELECT address FROM {side}_page;
"""
# A page that could not be read is neither removed nor, when it is read again, added.
_DIFFERING = """
CREATE TABLE differing (site, key, old, new);
INSERT INTO differing SELECT old.site, old.key, old.number, new.number
    FROM old LEFT JOIN new USING (site, key)
    WHERE old.digest IS NOT new.digest AND (new.number IS NOT NULL OR old.address NOT IN new_unread);
INSERT INTO differing SELECT new.site, new.key, NULL, new.number
    FROM new LEFT JOIN old USING (site, key)
    WHERE old.number IS NULL AND new.address NOT IN old_unread;
"""
_PAIRS = """
SELECT site, key, old_value.line, new_value.line FROM differing
    LEFT JOIN old_value ON old_value.number = differing.old
    LEFT JOIN new_value ON new_value.number = differing.new
    ORDER BY site, key
"""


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


def open_output(path: Path, *, less_last_run: bool = False) -> Output:
    if path.is_dir():
        return _open_folder(path, less_last_run)
    if less_last_run:
        raise InductionError(f"{path}: not a folder of shards, so it has no earlier run. Name two outputs.")
    if not path.is_file():
        raise InductionError(f"{path}: no such file or folder. Check the path.")
    form = named_format(path) or "jsonl"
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
    pieces: list[Path | Gone] = []
    if not less_last_run or manifest.runs > 1:
        # The shards of format 1 come first, and have no receipts of their own.
        first = min((own.shard for own in receipts if own.shard is not None), default=manifest.shards)
        pieces += [folder.shard(number, form) for number in range(first)]
    for receipt in receipts:
        if not less_last_run or receipt.run < manifest.runs - 1:
            if receipt.shard is not None:
                pieces.append(folder.shard(receipt.shard, form))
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


class Values(msgspec.Struct, frozen=True):
    old: Any
    new: Any


class RowChange(msgspec.Struct, frozen=True):
    change: Literal["added", "removed", "changed"]
    site: str | None
    key: str
    url: str | None
    status: str | None
    problems: Any
    """These two are of the new row, or of the one that was removed. They tell a value that was withheld."""
    fields: dict[str, Values]
    """Those that differ."""


@dataclass(slots=True)
class Comparison:
    old: Output
    new: Output
    key: str | None = None
    """The column by which lines are paired; by default their address."""
    counts: Counter[str] = field(default_factory=Counter)
    """Of each kind of change, and of the lines that were passed over, by reason."""
    _columns: dict[str, set[str]] = field(default_factory=dict)

    @property
    def uncompared(self) -> list[str]:
        """The columns that only one of the two has."""
        old, new = self._columns["old"], self._columns["new"]
        return sorted((old ^ new) - _BOOKKEEPING) if old and new else []

    def changes(self) -> Iterator[RowChange]:
        """In order of site and key."""
        with tempfile.TemporaryDirectory(prefix="induction-") as folder:
            try:
                with closing(sqlite3.connect(Path(folder, "changes.sqlite"))) as database:
                    yield from self._changes(database)
            except sqlite3.OperationalError as error:
                raise InductionError(f"{folder}: {error}. Set TMPDIR to a folder with more room.") from error

    def _changes(self, database: sqlite3.Connection) -> Iterator[RowChange]:
        database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -100000;"
        )
        outputs = {"old": self.old, "new": self.new}
        for side, output in outputs.items():
            self._index(database, side, output)
        columns = self._columns["old"] | self._columns["new"]
        if self.key and columns and self.key not in columns:
            names = ", ".join(sorted(columns - _BOOKKEEPING))
            raise InductionError(f"The outputs have no column '{self.key}'. Choose among: {names}.")
        database.executescript(_DIFFERING)
        for side, output in outputs.items():
            _fetch(database, side, output)
        uncompared = set(self.uncompared)
        for site, key, old, new in database.execute(_PAIRS):
            old_line, new_line = msgspec.json.decode(old or "{}"), msgspec.json.decode(new or "{}")
            change = _change(site or None, key, old_line, new_line, uncompared)
            if change.fields or change.change != "changed":
                self.counts[change.change] += 1
                yield change

    def _index(self, database: sqlite3.Connection, side: str, output: Output) -> None:
        columns = self._columns[side] = set()
        database.execute(_LINES.format(side=side))
        entries = ((number, *self._entry(line, columns)) for number, line in enumerate(output.lines()))
        database.executemany(f"INSERT INTO {side}_line VALUES (?, ?, ?, ?, ?, ?, ?, ?)", entries)
        if self.old.pieces[:1] != self.new.pieces[:1]:
            _strip_folder(database, side)
        database.executescript(_LATEST.format(side=side))
        [repeated] = database.execute(f"SELECT count(*) FROM {side} WHERE readings > 1").fetchone()
        self.counts["keys with several different rows, of which the last was taken"] += repeated

    def _entry(self, line: Line | Gone, columns: set[str]) -> tuple[object, ...]:
        """The line's cells in the table of _LINES. Its columns are added to `columns`."""
        if isinstance(line, Gone):
            return line.url, line.captured, "", "gone", "", None, None
        address = line.get("url") or line["source"]
        key = line.get(self.key or "")
        state = "read"
        if line["status"] in _UNREAD:
            state = "unread"
            self.counts["rows that are failed or unmatched"] += 1
        elif self.key and key is None:
            state = "keyless"
            self.counts["rows with no key"] += 1
        elif not self.key and line.get("position"):
            key = f"{address}#{line['position']}"
        if state != "unread":
            columns.update(line)
        if key is not None and not isinstance(key, str):
            key = _ENCODER.encode(key).decode()
        digest = hashlib.blake2b(_ENCODER.encode(_values(line)), digest_size=12).digest()
        return address, line.get("captured") or "", line["source"], state, line.get("site") or "", key, digest


def _strip_folder(database: sqlite3.Connection, side: str) -> None:
    """A page with no address is known by its place in its folder, since each day has a folder of its own."""
    ends = database.execute(
        f"SELECT min(source), max(source) FROM {side}_line WHERE address = source"
    ).fetchone()
    if ends[0]:
        start = os.path.commonprefix(ends).rfind("/") + 2  # noqa: RUF071
        database.execute(
            f"UPDATE {side}_line SET address = substr(source, ?) WHERE address = source", (start,)
        )


def _fetch(database: sqlite3.Connection, side: str, output: Output) -> None:
    """Store the lines that differ."""
    database.execute(f"CREATE TABLE {side}_value (number INTEGER PRIMARY KEY, line)")
    lines = enumerate(output.lines())
    for (wanted,) in database.execute(
        f"SELECT {side} FROM differing WHERE {side} IS NOT NULL ORDER BY {side}"
    ):
        line = next(line for number, line in lines if number == wanted)
        database.execute(f"INSERT INTO {side}_value VALUES (?, ?)", (wanted, msgspec.json.encode(line)))


def _values(line: Line) -> Line:
    return {
        name: value for name, value in line.items() if name not in _BOOKKEEPING and value not in (None, [])
    }


def _change(site: str | None, key: str, old: Line, new: Line, uncompared: set[str]) -> RowChange:
    """The line that one output lacks is empty."""
    kind: Literal["added", "removed", "changed"]
    if old and new:
        kind, ignored = "changed", uncompared
    else:
        kind, ignored = "added" if new else "removed", {"url"}
    before, after = _values(old), _values(new)
    fields = {}
    for name in before | after:
        if name not in ignored and before.get(name) != after.get(name):
            fields[name] = Values(before.get(name), after.get(name))
    line = new or old
    return RowChange(kind, site, key, line.get("url"), line.get("status"), line.get("problems") or [], fields)


def write_changes(changes: Iterable[RowChange], stream: BinaryIO, *, as_csv: bool = False) -> None:
    """As JSON Lines, or as CSV with a line for each value."""
    if as_csv:
        lines = (
            (row.change, row.site, row.key, row.url, row.status, name, values.old, values.new)
            for row in changes
            for name, values in row.fields.items()
        )
        write_csv(("change", "site", "key", "url", "status", "field", "old", "new"), lines, stream)
    else:
        stream.writelines(msgspec.json.encode(change) + b"\n" for change in changes)
    stream.flush()
