"""A crawl's state in SQLite: every address that it knows, what is known of it, and what became of it.

One page is one transaction, so a crash loses none. The structs here are stored, so their fields keep their
names and their order.
"""

import math
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec
from filelock import FileLock, Timeout

from induction.crawl.fetch import Outcome
from induction.crawl.urls import host_of, url_key
from induction.errors import InductionError
from induction.redaction import public_address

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

# However many pages link to an address, its evidence stays this small.
_ANCHOR_WORDS, _CONTEXT_WORDS, _BLOCKS = 12, 40, 8

State: TypeAlias = Literal["queued", "done"] | Outcome

PARKED = -math.inf
"""The priority of a link that is not worth a request unless more is learned about it."""
# What was postponed had been the best link of its host, so it is first when the next run starts.
_RETRY = 1


class Database(sqlite3.Connection):
    def note(self, name: str, model: type[T]) -> T | None:
        row = self.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return msgspec.msgpack.decode(row[0], type=model) if row else None

    def keep_note(self, name: str, value: object) -> None:
        self.execute("REPLACE INTO notes VALUES (?, ?)", (name, msgspec.msgpack.encode(value)))

    def column(self, query: str, *values: object) -> list[Any]:
        """The first cell of each row."""
        return [row[0] for row in self.execute(query, values)]

    def count(self, table: str, condition: str = "1", *values: object) -> int:
        return int(self.column(f"SELECT count(*) FROM {table} WHERE {condition}", *values)[0])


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


class LinkEvidence(msgspec.Struct, frozen=True, array_like=True):
    depth: int = 0
    """The fewest links from a seed."""
    rank: int = 0
    """How many addresses of its kind were found before it."""
    anchor: tuple[str, ...] = ()
    shape: str = ""
    """The capitals in its first anchor: `Aa` for "Barn owl"."""
    is_common_noun: bool = False
    """Some sentence has its anchor in lower case."""
    context: tuple[str, ...] = ()
    """The words on either side of it."""
    context_relevance: float = 0
    blocks: tuple[int, ...] = ()
    """The visual blocks that it sits in, by which it learns from its neighbours' fetches."""
    block_relevance: float = 0
    parents: int = 0
    """How many fetched pages link to it."""
    parent_relevance: float = 0
    """Theirs, added up."""
    detour: tuple[tuple[str, ...], ...] = ()
    """The title words of each page on the shortest run of off-topic pages that leads to it."""
    in_navigation: bool = False


def combined(old: LinkEvidence, new: LinkEvidence) -> LinkEvidence:
    """What two sightings of a link say together."""
    if new.in_navigation and not old.in_navigation:
        # It was on every page before the host had a wrapper too, so those sightings said nothing.
        old = LinkEvidence(old.depth, old.rank, old.anchor, old.shape, detour=old.detour)
    return LinkEvidence(
        depth=min(old.depth, new.depth),
        rank=old.rank,
        anchor=_joined(old.anchor, new.anchor)[:_ANCHOR_WORDS],
        shape=old.shape or new.shape,
        is_common_noun=old.is_common_noun or new.is_common_noun,
        context=_joined(old.context, new.context)[-_CONTEXT_WORDS:],
        context_relevance=max(old.context_relevance, new.context_relevance),
        blocks=_joined(old.blocks, new.blocks)[-_BLOCKS:],
        block_relevance=max(old.block_relevance, new.block_relevance),
        parents=old.parents + new.parents,
        parent_relevance=old.parent_relevance + new.parent_relevance,
        detour=min(old.detour, new.detour, key=len),
        in_navigation=old.in_navigation or new.in_navigation,
    )


def _joined(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(old + new))


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """An address, and how the crawl came to it."""

    url: str
    is_seed: bool = False
    is_sitemap: bool = False
    is_recheck: bool = False
    private_ok: bool = False
    """The user named the address, or a private host did."""
    redirects: tuple[str, ...] = ()
    """The redirects that led here, from the first address on, as their servers spelled them."""
    barren: int = 0
    """How many pages in a row, on the way here, said nothing new."""
    evidence: LinkEvidence = LinkEvidence()
    written: str = ""
    """The address with its query as it was found, if `url`, which is its key, spells that otherwise."""

    @property
    def address(self) -> str:
        """What to request. A server may insist on the session id that `url` leaves out."""
        return self.redirects[-1] if self.redirects else self.written or self.url


def entry_for(address: str) -> Entry:
    """The entry of a normalised address."""
    url = url_key(address)
    return Entry(url, written="" if address == url else address)


class Problem(msgspec.Struct, frozen=True):
    """The addresses that gave no page for one reason."""

    outcome: Outcome
    kind: str
    count: int
    example: str


_decode = msgspec.msgpack.Decoder(Entry).decode


class Frontier:
    """The queue of links, by host and priority, and the addresses that have left it."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._db.execute("UPDATE links SET state = 'queued', problem = NULL WHERE state = 'postponed'")
        self._changed = set(self._db.column("SELECT DISTINCT host FROM links WHERE state = 'queued'"))
        self._heads: dict[str, float] = {}
        self._cursor = 0

    def find(self, url: str) -> tuple[State, Entry] | None:
        row = self._db.execute("SELECT state, entry FROM links WHERE url = ?", (url,)).fetchone()
        return (row[0], _decode(row[1])) if row else None

    def queue(self, entry: Entry, priority: float) -> None:
        self._put(entry, "queued", priority, None)

    def close(self, entry: Entry, state: State = "done", problem: str | None = None) -> None:
        self._put(entry, state, _RETRY, problem)

    def heads(self) -> dict[str, float]:
        """The priority of the best link of each host that has one."""
        while self._changed:
            host = self._changed.pop()
            self._heads.pop(host, None)
            for priority, _ in self._best(host, 1):
                self._heads[host] = priority
        return self._heads

    def best(self, host: str, limit: int = 1) -> list[Entry]:
        return [_decode(entry) for _, entry in self._best(host, limit)]

    def in_turn(self, limit: int) -> list[Entry]:
        """The next queued links of an endless round through all of them."""
        rows = self._db.execute(
            "SELECT id, entry FROM links WHERE state = 'queued' AND id > ? ORDER BY id LIMIT ?",
            (self._cursor, limit),
        ).fetchall()
        self._cursor = rows[-1][0] if len(rows) == limit else 0
        return [_decode(entry) for _, entry in rows]

    def reorder(self, entries: Iterable[Entry], priority: Callable[[Entry], float]) -> None:
        rows = [(priority(entry), entry.url) for entry in entries]
        self._db.executemany("UPDATE links SET priority = ? WHERE url = ?", rows)
        self._changed.update(host_of(url) for _, url in rows)

    def problems(self) -> list[Problem]:
        rows = self._db.execute(
            "SELECT state, problem, count(*), min(url) FROM links WHERE problem IS NOT NULL "
            "GROUP BY state, problem ORDER BY count(*) DESC"
        )
        return [Problem(outcome, kind, count, public_address(url)) for outcome, kind, count, url in rows]

    def has_parked(self) -> bool:
        return self._db.count("links", "state = 'queued' AND priority = ?", PARKED) > 0

    def queued_count(self) -> int:
        return self._db.count("links", "state = 'queued'")

    def _best(self, host: str, limit: int) -> list[tuple[float, bytes]]:
        return self._db.execute(
            "SELECT priority, entry FROM links WHERE state = 'queued' AND host = ? AND priority > ? "
            "ORDER BY priority DESC, id LIMIT ?",
            (host, PARKED, limit),
        ).fetchall()

    def _put(self, entry: Entry, state: State, priority: float, problem: str | None) -> None:
        host = host_of(entry.url)
        values = (state, priority, msgspec.msgpack.encode(entry), problem)
        self._db.execute(
            "INSERT INTO links VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT (url) "
            "DO UPDATE SET (state, priority, entry, problem) = (?, ?, ?, ?)",
            (entry.url, host, *values, *values),
        )
        self._changed.add(host)
