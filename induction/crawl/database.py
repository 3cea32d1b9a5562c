"""The SQLite file that holds a crawl's state. One page is one transaction, so a crash loses none."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from induction.errors import InductionError

T = TypeVar("T")

STATE_FOLDER = ".crawl"
_FORMAT = 1
# A commit survives a killed process without waiting for the disk. The cache is in kB, and holds the
# indexes of about 100,000 links.
_SETTINGS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000"
_SCHEMA = f"""
BEGIN;
CREATE TABLE links (
    id INTEGER PRIMARY KEY, url TEXT UNIQUE, host TEXT, state TEXT, priority REAL, entry BLOB, problem TEXT
);
CREATE INDEX by_priority ON links (host, priority DESC, id) WHERE state = 'queued';
CREATE INDEX by_age ON links (id) WHERE state = 'queued';
CREATE TABLE captures (
    id INTEGER PRIMARY KEY, url TEXT UNIQUE, host TEXT, file INTEGER, fingerprint BLOB, wording BLOB,
    body BLOB, etag TEXT, modified TEXT, on_topic INTEGER, confirmed REAL
);
CREATE INDEX by_fingerprint ON captures (fingerprint);
CREATE INDEX by_wording ON captures (wording);
CREATE INDEX by_host ON captures (host);
CREATE TABLE unsealed (url TEXT PRIMARY KEY, file INTEGER, record BLOB);
CREATE TABLE outdated (file INTEGER PRIMARY KEY);
CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB);
PRAGMA user_version = {_FORMAT};
COMMIT;
"""


class Database(sqlite3.Connection):
    def note(self, name: str, model: type[T]) -> T | None:
        row = self.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return msgspec.msgpack.decode(row[0], type=model) if row else None

    def keep_note(self, name: str, value: object) -> None:
        self.execute("REPLACE INTO notes VALUES (?, ?)", (name, msgspec.msgpack.encode(value)))


@contextmanager
def open_database(corpus: Path) -> Iterator[Database]:
    """The state of the crawl that fills `corpus`, for this process alone."""
    path = corpus / STATE_FOLDER / "frontier.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            FileLock(path.with_name("lock"), timeout=0),
            closing(sqlite3.connect(path, factory=Database)) as database,
        ):
            database.executescript(_SETTINGS)
            (found,) = database.execute("PRAGMA user_version").fetchone()
            if not found:
                database.executescript(_SCHEMA)
            elif found != _FORMAT:
                raise InductionError(f"{path}: format {found} is not {_FORMAT}. Upgrade induction.")
            yield database
    except Timeout as error:
        raise InductionError(f"{corpus}: another crawl is filling it. Wait for that to end.") from error
    except sqlite3.DatabaseError as error:
        raise InductionError(
            f"{path}: {error}. Check the free space; if the file is damaged, delete {path.parent} "
            "to start afresh. The WARC files are whole."
        ) from error
