"""What was added, removed and changed between two outputs, in bounded memory.

Each output is read twice. The first reading puts each line's key and digest in a temporary SQLite database,
which finds those that differ. The second fetches their values.
"""

import hashlib
import os
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from induction.errors import InductionError
from induction.output.reading import Gone, Line, Output

# These say how a row was made, not what its page says.
_BOOKKEEPING = frozenset(
    "site source wrapper template status problems offset captured position page_title".split()
)
_UNREAD = ("failed", "unmatched")
_SIDES = ("old", "new")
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
        old, new = (self._columns[side] for side in _SIDES)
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
        outputs = dict(zip(_SIDES, (self.old, self.new), strict=True))
        for side, output in outputs.items():
            self._index(database, side, output)
        if (
            self.key
            and any(self._columns.values())
            and not any(self.key in own for own in self._columns.values())
        ):
            names = ", ".join(sorted(set().union(*self._columns.values()) - _BOOKKEEPING))
            raise InductionError(f"The outputs have no column '{self.key}'. Choose among: {names}.")
        database.executescript(_DIFFERING)
        for side, output in outputs.items():
            _fetch(database, side, output)
        uncompared = set(self.uncompared)
        for site, key, old, new in database.execute(_PAIRS):
            lines = [msgspec.json.decode(line) if line else None for line in (old, new)]
            if change := _change(site or None, key, lines[0], lines[1], uncompared):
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
        if isinstance(line, Gone):
            return line.url, line.captured, "", "gone", "", None, None
        state = "unread" if line["status"] in _UNREAD else "read"
        address, key = line.get("url") or line["source"], line.get(self.key or "")
        if state == "read":
            columns.update(line)
            if self.key and key is None:
                state = "keyless"
            elif not self.key and line.get("position"):
                key = f"{address}#{line['position']}"
        if state != "read":
            self.counts[
                "rows with no key" if state == "keyless" else "rows that are failed or unmatched"
            ] += 1
        digest = hashlib.blake2b(_ENCODER.encode(_values(line)), digest_size=12).digest()
        key = key if key is None or isinstance(key, str) else _ENCODER.encode(key).decode()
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


def _change(
    site: str | None, key: str, old: Line | None, new: Line | None, uncompared: set[str]
) -> RowChange | None:
    before, after = _values(old or {}), _values(new or {})
    fields = {}
    for name in dict.fromkeys((*before, *after)):
        is_compared = name not in uncompared if old and new else name != "url"
        if is_compared and before.get(name) != after.get(name):
            fields[name] = Values(before.get(name), after.get(name))
    line = new or old or {}
    kind: Literal["added", "removed", "changed"] = "added" if not old else "changed" if new else "removed"
    if kind == "changed" and not fields:
        return None
    return RowChange(kind, site, key, line.get("url"), line.get("status"), line.get("problems") or [], fields)
