"""Pages set aside by site in a temporary database, so that memory does not grow with the number of sites."""

import pickle
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from isal import isal_zlib

from induction.errors import InductionError
from induction.page.model import Page

KNOWN = " (known)"
"""Ends the name under which a site's pages of known values are shelved."""


class ShelvedPage(NamedTuple):
    site: str
    key: str
    """Of a site's pages with one key, only the best is kept."""
    rank: str | float
    """The lower, the better."""
    room: int
    """How many of the site's pages are kept."""
    page: Page


@dataclass(frozen=True, slots=True)
class Shelf:
    """It pickles, and any process may read it."""

    path: Path

    def fill(self, entries: Iterable[ShelvedPage]) -> None:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    "CREATE TABLE page (site, key, rank, page, UNIQUE (site, key));"
                    "CREATE INDEX ranked ON page (site, rank);"
                )
                for entry in entries:
                    _keep(database, entry)
        except sqlite3.OperationalError as error:
            raise InductionError(f"{self.path}: {error}. Set TMPDIR to a folder with more room.") from error

    def sizes(self) -> dict[str, int]:
        """How many pages each site has, in order of name."""
        with closing(sqlite3.connect(self.path)) as database:
            return dict(database.execute("SELECT site, count(*) FROM page GROUP BY site ORDER BY site"))

    def pages(self, site: str) -> Iterator[Page]:
        """The best first."""
        with closing(sqlite3.connect(self.path)) as database:
            for (packed,) in database.execute("SELECT page FROM page WHERE site = ? ORDER BY rank", (site,)):
                yield pickle.loads(isal_zlib.decompress(packed))


@contextmanager
def temporary_shelf() -> Iterator[Shelf]:
    with tempfile.TemporaryDirectory(prefix="induction-") as folder:
        yield Shelf(Path(folder, "pages.sqlite"))


def _keep(database: sqlite3.Connection, entry: ShelvedPage) -> None:
    site, key, rank, room, page = entry
    rival = database.execute("SELECT key, rank FROM page WHERE site = ? AND key = ?", (site, key)).fetchone()
    worst = "SELECT key, rank FROM page WHERE site = ? ORDER BY rank LIMIT 1 OFFSET ?"
    if rival := rival or database.execute(worst, (site, room - 1)).fetchone():
        if rank >= rival[1]:
            return
        database.execute("DELETE FROM page WHERE site = ? AND key = ?", (site, rival[0]))
    packed = isal_zlib.compress(pickle.dumps(page), 1)
    database.execute("INSERT INTO page VALUES (?, ?, ?, ?)", (site, key, rank, packed))
