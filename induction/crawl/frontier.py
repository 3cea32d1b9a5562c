"""Every address that the crawl knows, and what became of it, in SQLite."""

import math
from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias

import msgspec

from induction.crawl.database import Database
from induction.crawl.evidence import LinkEvidence
from induction.crawl.fetch import Outcome
from induction.crawl.urls import host_of, url_key
from induction.redaction import public_address

State: TypeAlias = Literal["queued", "done"] | Outcome

PARKED = -math.inf
"""The priority of a link that is not worth a request unless more is learned about it."""
# What was postponed had been the best link of its host, so it is first when the next run starts.
_RETRY = 1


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
    def __init__(self, database: Database) -> None:
        self._db = database
        self._db.execute("UPDATE links SET state = 'queued', problem = NULL WHERE state = 'postponed'")
        hosts = self._db.execute("SELECT DISTINCT host FROM links WHERE state = 'queued'")
        self._changed = {host for (host,) in hosts}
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
            self._heads.update((host, priority) for priority, _ in self._best(host, 1))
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
        rows = self._db.execute("SELECT 1 FROM links WHERE state = 'queued' AND priority = ?", (PARKED,))
        return rows.fetchone() is not None

    def queued_count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM links WHERE state = 'queued'").fetchone()[0])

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
