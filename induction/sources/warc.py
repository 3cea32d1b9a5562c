"""The pages of a WARC or ARC file, read from any byte on and past any damage.

A record is a few headers and a block whose length they state. A page's block is an HTTP response:

    WARC/1.1
    WARC-Type: response
    WARC-Target-URI: https://a.example/
    Content-Length: 53

    HTTP/1.1 200 OK
    Content-Type: text/html

    <p>Hi</p>

`ArchiveRecords` finds the records. Where one is not whole, it gives a `Gap` and searches on for the next
`WARC/1.1` line or gzip member. `record_pages` makes pages of the responses, and counts the rest by reason.

warcio parses the headers. Its iterator is not used, because it cannot start in the middle of a file,
stops at the first fault, takes a cut record for a whole one and refuses a file gzipped as a whole.
"""

import base64
import hashlib
import io
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from induction.page.model import MAX_PAGE_BYTES, Page
from induction.redaction import public_address
from induction.sources.compression import GZIP_MAGIC, GzipMember, compression_of
from induction.sources.http import TOO_LARGE, decode_body, has_page_end
from induction.sources.kinds import HEAD_BYTES, Wanted, suffix_of
from induction.sources.streams import DamagedDataError, Stream, failure_of, matches, read_at
from induction.sources.tally import NOT_HTML, Tally

# Servers and browsers refuse headers long before this.
MAX_HEADER_BYTES = 2**18
# After so many starts that lead to no record, the rest of the file is given up as damaged.
MAX_FAILURES_IN_A_ROW = 1000
_USUAL_HEADER_BYTES = 4096
_NO_MORE = sys.maxsize
# A file that is gzipped by record starts with a small one: its description, or one page.
_FIRST_MEMBER_BYTES = 4 * 2**20

_WARC_LINE = rb"WARC/[01]\.\d{1,2}\r?\n"
_ARC_LINE = rb"([a-z]{2,10}:\S{1,4000}) [\w.:-]{1,45} (\d{14}) (\S{1,200})(?: \S{1,200}){0,5} (\d{1,15})\r?\n"
_WARC_START = re.compile(_WARC_LINE)
_ARC_START = re.compile(_ARC_LINE)
_GZIP_START = re.compile(re.escape(GZIP_MAGIC))
_GZIP_SUFFIX = re.compile(r"\.gz(?:\.\w+)?$", re.IGNORECASE)
_HEADER_END = re.compile(rb"\n\r?\n")
# Under a terabyte: file systems refuse to seek much further.
_LENGTH = re.compile(r"0*[0-9]{1,12}")
_PADDING = b"\r\n"

_INTERIM_RESPONSES = re.compile(rb"(?:HTTP/\S+ 1\d\d.*\n(?:[^\r\n].*\n)*+\r?\n)++(?=HTTP/)")


@dataclass(frozen=True, slots=True)
class Record:
    offset: int
    headers: dict[str, str]
    """By lower-case WARC name, for ARC too."""
    block: bytes
    """The content; only its start when it is `oversized`."""
    oversized: bool


@dataclass(frozen=True, slots=True)
class Gap:
    """Bytes that hold no readable record."""

    start: int
    end: int | None
    """None when no record follows."""
    cause: str


class _Headers(NamedTuple):
    status: str
    """The first line's words after the protocol, such as `200 OK`."""
    values: dict[str, str]
    """By lower-case name."""
    size: int


def holds_records(stream: Stream, head: bytes, name: str) -> bool:
    """Whether this is a WARC or ARC file, plain or gzipped. The name speaks for a damaged start."""
    if head.startswith(GZIP_MAGIC):
        head = GzipMember(stream, 0).open().read(len(b"filedesc://"))
    return _starts_file(head) or (suffix_of(name) in ("warc", "arc") and not compression_of(head))


def _starts_file(head: bytes) -> bool:
    return head.lstrip(b"\r\n").startswith((b"WARC/", b"filedesc://"))


def _parse_headers(data: bytes) -> _Headers | None:
    """The WARC or HTTP headers that `data` starts with, if they end in it."""
    from warcio.statusandheaders import StatusAndHeadersParser

    end = _HEADER_END.search(data, 0, MAX_HEADER_BYTES)
    if not end:
        return None
    parsed = StatusAndHeadersParser([], verify=False).parse(io.BytesIO(data[: end.end()]))
    return _Headers(parsed.statusline, {name.lower(): value for name, value in parsed.headers}, end.end())


class ArchiveRecords:
    """The records that start before `end`, from `position` on.

    Afterwards `position` is where the next one starts, or past any file's end if there is none.
    """

    def __init__(self, stream: Stream, name: str, end: int = _NO_MORE, *, in_member: bool = False) -> None:
        """`in_member` says that the stream is the content of a gzip member."""
        self.position = 0
        self._stream = stream
        self._end = end
        self._in_member = in_member
        self._name = name
        head = read_at(stream, 0, _USUAL_HEADER_BYTES)
        # The name speaks for a damaged start.
        is_gzip = head.startswith(GZIP_MAGIC) or (bool(_GZIP_SUFFIX.search(name)) and not _starts_file(head))
        self.gzipped = is_gzip and not in_member
        if self.gzipped:
            self._start = _GZIP_START
        elif head.startswith(b"filedesc://") or _ARC_START.match(head) or suffix_of(name) == "arc":
            self._start = _ARC_START
        else:
            self._start = _WARC_START

    def can_split(self) -> bool:
        """Whether reading can start in the middle, which it cannot in a file gzipped as a whole."""
        if not self.gzipped:
            return True
        first = GzipMember(self._stream, 0).open()
        if read_at(first, _FIRST_MEMBER_BYTES, 1):
            return False
        found = islice(ArchiveRecords(first, self._name, in_member=True), 2)
        return sum(isinstance(own, Record) for own in found) < 2

    def start_near(self, position: int) -> None:
        """Start at the first thing from `position` on that looks like a record."""
        self.position = self._find(position, self._end)

    def __iter__(self) -> Iterator[Record | Gap]:
        failures = 0
        while self._skip_padding() < self._end:
            start = self.position
            try:
                if self.gzipped:
                    yield from self._read_member()
                else:
                    yield self._read_record()
                failures = 0
            except DamagedDataError as error:
                failures += 1
                is_ruined = failures >= MAX_FAILURES_IN_A_ROW
                self.position = _NO_MORE if is_ruined else self._find(start + 1, _NO_MORE)
                yield Gap(start, None if self.position == _NO_MORE else self.position, str(error))

    def _read_member(self) -> Iterator[Record | Gap]:
        """A member holds one record, or all of them. Offsets inside it count decompressed bytes."""
        start = self.position
        member = GzipMember(self._stream, start)
        content = member.open()
        for found in ArchiveRecords(content, self._name, in_member=True):
            if isinstance(found, Record):
                yield Record(start + found.offset, found.headers, found.block, found.oversized)
            elif found.end is not None or not content.failure:
                yield Gap(start + found.start, found.end and start + found.end, found.cause)
        if content.failure:
            raise DamagedDataError(content.failure)
        self.position = member.end

    def _read_record(self) -> Record:
        headers, block_start = self._read_headers()
        stated = headers.get("content-length", "")
        if not _LENGTH.fullmatch(stated):
            raise DamagedDataError("the record has no valid length")
        length = int(stated)
        oversized = length > MAX_PAGE_BYTES + MAX_HEADER_BYTES
        block = read_at(self._stream, block_start, MAX_HEADER_BYTES if oversized else length)
        is_last = self._check_end(block_start + length)
        # A member's checksum has covered a record that has the member to itself.
        if not oversized and not (self._in_member and self.position == 0 and is_last):
            _check_digest(block, headers.get("warc-block-digest", ""))
        record = Record(self.position, headers, block, oversized)
        self.position = block_start + length
        return record

    def _read_headers(self) -> tuple[dict[str, str], int]:
        """The record's headers, and where its block starts."""
        head = read_at(self._stream, self.position, _USUAL_HEADER_BYTES)
        if _WARC_START.match(head):
            headers = _parse_headers(head)
            if not headers:
                headers = _parse_headers(read_at(self._stream, self.position, MAX_HEADER_BYTES))
            if not headers:
                raise DamagedDataError("the record's header is cut short")
            if _WARC_START.search(head, 1, headers.size) or "warc-type" not in headers.values:
                raise DamagedDataError("the record's header is corrupt")
            return headers.values, self.position + headers.size
        if line := _ARC_START.match(head):
            return _arc_headers(line), self.position + line.end()
        raise DamagedDataError("no record starts here")

    def _check_end(self, end: int) -> bool:
        """Raises unless the record ends where its length says. Tells whether it is the stream's last."""
        last_byte_on = read_at(self._stream, end - 1, _USUAL_HEADER_BYTES)
        after = last_byte_on[1:]
        following = after.lstrip(_PADDING)
        if not last_byte_on or (not following and failure_of(self._stream)):
            raise DamagedDataError("the record is cut short")
        separator = b"\n" if self._start is _ARC_START else b"\r\n\r\n"
        if following and not after.startswith(separator) and not self._start.match(following):
            raise DamagedDataError("the record does not end where its length says")
        return not following

    def _skip_padding(self) -> int:
        while self.position < _NO_MORE:
            piece = read_at(self._stream, self.position, _USUAL_HEADER_BYTES)
            rest = piece.lstrip(_PADDING)
            self.position = self.position + len(piece) - len(rest) if piece else _NO_MORE
            if rest:
                break
        return self.position

    def _find(self, position: int, end: int) -> int:
        """The first start of a record from `position` on, or `end`."""
        for start in matches(self._stream, self._start, position, end):
            if not self.gzipped or self._is_gzipped_record(start):
                return start
        return end

    def _is_gzipped_record(self, position: int) -> bool:
        content = io.BytesIO(read_at(self._stream, position, _USUAL_HEADER_BYTES))
        head = GzipMember(content, 0).open().read(_USUAL_HEADER_BYTES)
        return bool(_WARC_START.match(head) or _ARC_START.match(head))


def _arc_headers(line: re.Match[bytes]) -> dict[str, str]:
    url, date, content_type, length = (group.decode(errors="replace") for group in line.groups())
    return {
        "warc-type": "warcinfo" if url.startswith("filedesc:") else "response",
        "warc-target-uri": url,
        "warc-date": f"{date[:4]}-{date[4:6]}-{date[6:8]}T{date[8:10]}:{date[10:12]}:{date[12:]}Z",
        "content-type": content_type,
        "content-length": length,
    }


def _check_digest(block: bytes, stated: str) -> None:
    algorithm, _, value = stated.lower().partition(":")
    if algorithm not in ("sha1", "sha256") or not block:
        return
    digest = hashlib.new(algorithm, block, usedforsecurity=False).digest()
    for encode in (base64.b32encode, base64.b16encode, base64.b64encode):
        if encode(digest).decode().lower().rstrip("=") == value.rstrip("="):
            return
    raise DamagedDataError("the record's bytes do not match its digest")


def record_pages(records: ArchiveRecords, name: str, tally: Tally, wanted: Wanted) -> Iterator[Page]:
    for found in records:
        if isinstance(found, Gap):
            until = "the end" if found.end is None else found.end
            tally.note_damage(f"{name}: bytes {found.start} to {until}", found.cause)
            continue
        page = _page(found, name, wanted, tally)
        if isinstance(page, Page):
            yield page
        else:
            tally.skip(page)


def _page(record: Record, name: str, wanted: Wanted, tally: Tally) -> Page | str:
    """The record's page, or the reason why it has none."""
    kind = record.headers["warc-type"].lower()
    if kind not in ("response", "resource"):
        return "revisit" if kind == "revisit" else "not a response"
    is_http = kind == "response" and record.block.startswith(b"HTTP/")
    response = _final_response(record.block) if is_http else None
    status, headers, start = response or ("200", record.headers, 0)
    # WARC 1.0 writes the address in angle brackets, which few writers follow.
    url = record.headers.get("warc-target-uri", "").strip("<>")
    captured = record.headers.get("warc-date")
    if status[:3] in ("404", "410"):
        tally.gone.append((public_address(url), captured or ""))
    if reason := _reason_in_status(status[:3]):
        return reason
    content_type = headers.get("content-type") or None
    if content_type and not wanted(url, content_type, b""):
        return NOT_HTML
    page = Page(b"", f"{name}#{record.offset}", url or None, content_type, record.offset, captured)
    try:
        _check_whole(record, status)
        codings = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}"
        page = replace(page, body=decode_body(record.block[start:], codings))
        if not codings.strip(","):
            _check_length(page.body, headers.get("content-length", ""))
    except DamagedDataError as error:
        page = replace(page, problem=str(error))
    head = page.body or record.block[start:]
    return page if content_type or wanted(url, None, head[:HEAD_BYTES]) else NOT_HTML


def _final_response(block: bytes) -> _Headers | None:
    """The HTTP headers, past the interim responses that a server may send first, such as Early Hints."""
    interim = _INTERIM_RESPONSES.match(block, 0, MAX_HEADER_BYTES)
    if not interim:
        return _parse_headers(block)
    headers = _parse_headers(block[interim.end() : interim.end() + MAX_HEADER_BYTES])
    return headers._replace(size=interim.end() + headers.size) if headers else None


def _reason_in_status(status: str) -> str | None:
    if status == "304":
        return "revisit"
    if status.startswith("3"):
        return "redirect"
    if status in ("204", "205"):
        return NOT_HTML
    return None if status.startswith("2") else "error status"


def _check_whole(record: Record, status: str) -> None:
    if record.oversized:
        raise DamagedDataError(TOO_LARGE)
    if "warc-truncated" in record.headers:
        raise DamagedDataError(f"the crawler cut the page short ({record.headers['warc-truncated']})")
    if status.startswith("206") or "warc-segment-number" in record.headers:
        raise DamagedDataError("the record holds only a part of the page")


def _check_length(body: bytes, stated: str) -> None:
    """A crawler that rewrites a page leaves the old length too, but such a page still has its end."""
    if re.fullmatch("[0-9]{1,12}", stated) and len(body) < int(stated) and not has_page_end(body):
        raise DamagedDataError(f"the page is cut short: {len(body):,} of {int(stated):,} bytes were captured")
