"""The crawl's WARC files, which hold the newest capture of each address.

A record waits in the database, in its page's transaction, until a whole file is written and renamed into
place. So no crash leaves half a record, and none loses a page.
"""

import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from warcio import StatusAndHeaders, WARCWriter

from induction.crawl.fetch import Response
from induction.crawl.state import STATE_FOLDER, Database
from induction.crawl.urls import host_of
from induction.files import replacing
from induction.page.model import Page
from induction.sources.kinds import is_page
from induction.sources.tally import Tally
from induction.sources.warc import ArchiveRecords, Gap, record_pages

# Small enough to rewrite when one page changes, and large enough that a million pages are few files.
FILE_BYTES = 32 * 2**20
# Other commands see a slow crawl's pages within this time.
_FILE_SECONDS = 600

_FILE_NAME = re.compile(r"crawl-(\d+)\.warc\.gz")
# The body is stored decoded, which would make the first three untrue; a cookie may be a session's key.
_UNSTORED_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")


class Digests(NamedTuple):
    fingerprint: bytes
    """The same for copies of a page."""
    wording: bytes
    """The same for pages that differ only in a few numbers."""


class Archive:
    def __init__(self, database: Database, corpus: Path, agent: str) -> None:
        self._db = database
        self._corpus = corpus
        self._agent = agent
        for draft in corpus.glob(".crawl-*.part"):
            draft.unlink()
        self.seal()
        self.count = self._db.count("captures")

    @property
    def is_due(self) -> bool:
        return self._unsealed_bytes >= FILE_BYTES or time.monotonic() - self._sealed_at >= _FILE_SECONDS

    def add(self, url: str, response: Response, digests: Digests, on_topic: bool) -> None:
        """Keep a page in place of any earlier capture of `url`."""
        record = _response_record(url, response)
        self.count += not self._outdate(url)
        self._db.execute("INSERT OR IGNORE INTO captures (url, host) VALUES (?, ?)", (url, host_of(url)))
        self._db.execute(
            "UPDATE captures SET (file, fingerprint, wording, body, on_topic) = (?, ?, ?, ?, ?) "
            "WHERE url = ?",
            (self._file, *digests, _body_digest(response), on_topic, url),
        )
        self.confirm(url, response)
        self._db.execute("REPLACE INTO unsealed VALUES (?, ?, ?)", (url, self._file, record))
        self._unsealed_bytes += len(record)

    def confirm(self, url: str, response: Response) -> None:
        """Note that the capture is up to date, and how to ask next time. A 304 need not say that again."""
        validators = [_ascii_header(response, name) for name in ("etag", "last-modified")]
        self._db.execute("UPDATE captures SET confirmed = ? WHERE url = ?", (time.time(), url))
        if response.status == 200:
            self._db.execute("UPDATE captures SET etag = ?, modified = ? WHERE url = ?", (*validators, url))

    def confirmed_since(self, moment: float) -> list[str]:
        return self._db.column("SELECT url FROM captures WHERE confirmed >= ?", moment)

    def remove(self, url: str) -> None:
        self.count -= self._outdate(url)
        self._db.execute("DELETE FROM captures WHERE url = ?", (url,))

    def __contains__(self, url: str) -> bool:
        return self._has("url = ?", url)

    def is_current(self, url: str, response: Response) -> bool:
        """Whether the response confirms the capture that is here."""
        if response.status == 304:
            return url in self
        return response.status == 200 and self._has("url = ? AND body = ?", url, _body_digest(response))

    def has_copy(self, url: str, digests: Digests) -> bool:
        """Whether the page is already here under another address."""
        return self._has("fingerprint = ? AND url != ?", digests.fingerprint, url)

    def has_wording(self, url: str, digests: Digests) -> bool:
        return self._has("wording = ? AND url != ?", digests.wording, url)

    def conditions(self, url: str) -> dict[str, str]:
        """The headers that ask for `url` only if it has changed."""
        row = self._db.execute("SELECT etag, modified FROM captures WHERE url = ?", (url,)).fetchone()
        names = ("if-none-match", "if-modified-since")
        return {name: value for name, value in zip(names, row or (), strict=False) if value}

    def newest(self, limit: int) -> list[str]:
        """The addresses that were found last."""
        return self._db.column("SELECT url FROM captures ORDER BY -id LIMIT ?", limit)

    def captures(self) -> Iterator[tuple[str, bool]]:
        """Each address and whether its page was on topic, in the order of their first capture."""
        return self._db.execute("SELECT url, on_topic FROM captures ORDER BY id")

    def count_of(self, host: str) -> int:
        return self._db.count("captures", "host = ?", host)

    def pages_of(self, host: str) -> Iterator[Page]:
        for file in self._db.column("SELECT DISTINCT file FROM captures WHERE host = ?", host):
            path = self._path(file)
            records = ArchiveRecords(BytesIO(self._unsealed(file) or path.read_bytes()), path.name)
            for page in record_pages(records, path.name, Tally(), is_page):
                if page.url and host_of(page.url) == host:
                    yield page

    def forget_deleted(self) -> list[str]:
        """The addresses whose file the user has deleted, which count as captured no longer."""
        lost: list[str] = []
        for file in self._db.column("SELECT DISTINCT file FROM captures"):
            if not self._path(file).exists():
                lost += self._db.column("SELECT url FROM captures WHERE file = ?", file)
                self._db.execute("DELETE FROM captures WHERE file = ?", (file,))
        self.count -= len(lost)
        return lost

    def seal(self) -> None:
        """Write the waiting records to their file, and retire what they replace. Safe to repeat."""
        self._db.commit()
        for file in self._db.column("SELECT DISTINCT file FROM unsealed"):
            self._write(self._path(file), self._unsealed(file))
        for file in self._db.column("SELECT file FROM outdated"):
            self._retire_records(file)
        self._db.execute("DELETE FROM unsealed")
        self._db.execute("DELETE FROM outdated")
        self._db.commit()
        self._unsealed_bytes = 0
        self._sealed_at = time.monotonic()
        # A file that the database does not know is not overwritten either.
        numbers = self._db.column("SELECT coalesce(max(file), 0) FROM captures")
        for path in self._corpus.iterdir():
            if name := _FILE_NAME.fullmatch(path.name):
                numbers.append(int(name[1]))
        self._file: int = max(numbers) + 1

    def _retire_records(self, file: int) -> None:
        """Move the records that are no longer the newest to where no command reads them."""
        path = self._path(file)
        if not path.exists():
            return
        data = path.read_bytes()
        current, earlier = bytearray(), bytearray()
        for url, record in _split_records(data, path.name):
            if url is None or self._has("url = ? AND file = ?", url, file):
                current += record
            elif url:
                earlier += record
        if earlier:
            name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{path.name}"
            self._write(self._corpus / STATE_FOLDER / "earlier" / name, bytes(earlier))
        if current:
            self._write(path, bytes(current))
        else:
            path.unlink()

    def _outdate(self, url: str) -> bool:
        """Have the next `seal` retire the capture of `url`. Tells whether there is one."""
        self._db.execute("INSERT OR IGNORE INTO outdated SELECT file FROM captures WHERE url = ?", (url,))
        return url in self

    def _write(self, path: Path, records: bytes) -> None:
        with replacing(path) as stream:
            writer = WARCWriter(stream)
            about = {"software": self._agent, "format": "WARC File Format 1.0", "robots": "obey"}
            writer.write_record(writer.create_warcinfo_record(path.name, about))
            stream.write(records)

    def _unsealed(self, file: int) -> bytes:
        return b"".join(self._db.column("SELECT record FROM unsealed WHERE file = ? ORDER BY rowid", file))

    def _has(self, condition: str, *values: object) -> bool:
        return self._db.execute(f"SELECT 1 FROM captures WHERE {condition}", values).fetchone() is not None

    def _path(self, file: int) -> Path:
        return self._corpus / f"crawl-{file:05}.warc.gz"


def _split_records(data: bytes, name: str) -> Iterator[tuple[str | None, bytes]]:
    """Each record's address and bytes. The file's own description has an empty address, and damage None."""
    starts: list[tuple[int, str | None]] = []
    for found in ArchiveRecords(BytesIO(data), name):
        if isinstance(found, Gap):
            starts.append((found.start, None))
        else:
            starts.append((found.offset, found.headers.get("warc-target-uri", "")))
    for (start, url), (end, _) in pairwise([*starts, (len(data), None)]):
        yield url, data[start:end]


def _body_digest(response: Response) -> bytes:
    return sha256(response.body).digest()


def _ascii_header(response: Response, name: str) -> str | None:
    value: str = response.headers.get(name, "")
    return value if value and value.isascii() else None


def _response_record(url: str, response: Response) -> bytes:
    headers = [pair for pair in response.headers.multi_items() if pair[0] not in _UNSTORED_HEADERS]
    headers.append(("content-length", str(len(response.body))))
    stream = BytesIO()
    writer = WARCWriter(stream)
    record = writer.create_warc_record(
        url,
        "response",
        payload=BytesIO(response.body),
        length=len(response.body),
        http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
        warc_headers_dict={"WARC-IP-Address": response.address},
    )
    writer.write_record(record)
    return stream.getvalue()
