"""The pages among the records of a WARC or ARC file. Every other record is counted by reason."""

import re
from collections.abc import Iterator
from dataclasses import replace

from induction.page.model import Page
from induction.redaction import public_address
from induction.sources.framing import MAX_HEADER_BYTES, ArchiveRecords, Gap, Record, parse_headers
from induction.sources.http import TOO_LARGE, decode_body, has_page_end
from induction.sources.kinds import HEAD_BYTES, Wanted
from induction.sources.streams import DamagedDataError
from induction.sources.tally import NOT_HTML, Tally

_INTERIM_RESPONSES = re.compile(rb"(?:HTTP/\S+ 1\d\d.*\n(?:[^\r\n].*\n)*+\r?\n)++(?=HTTP/)")
_LENGTH = re.compile("[0-9]{1,12}")


def record_pages(records: ArchiveRecords, name: str, tally: Tally, wanted: Wanted) -> Iterator[Page]:
    for found in records:
        if isinstance(found, Gap):
            until = "the end" if found.end is None else found.end
            tally.note_damage(f"{name}: bytes {found.start} to {until}", found.cause)
        elif isinstance(page := _page(found, name, wanted, tally), Page):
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


def _final_response(block: bytes) -> tuple[str, dict[str, str], int] | None:
    """Like `parse_headers`, past the interim responses that a server may send first, such as Early Hints."""
    interim = _INTERIM_RESPONSES.match(block, 0, MAX_HEADER_BYTES)
    skipped = interim.end() if interim else 0
    parsed = parse_headers(block[skipped : skipped + MAX_HEADER_BYTES] if skipped else block)
    return parsed and (parsed[0], parsed[1], skipped + parsed[2])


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
    if _LENGTH.fullmatch(stated) and len(body) < int(stated) and not has_page_end(body):
        raise DamagedDataError(f"the page is cut short: {len(body):,} of {int(stated):,} bytes were captured")
