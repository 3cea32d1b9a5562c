"""The page in an MHTML file (RFC 2557), which a browser saves as "Web page, single file"."""

import email
from email.errors import CloseBoundaryNotFoundDefect

from induction.page.model import MAX_PAGE_BYTES, Page
from induction.sources.http import TOO_LARGE
from induction.sources.kinds import is_page_type
from induction.sources.streams import Stream, read_up_to


def mhtml_page(stream: Stream, name: str) -> Page:
    """The first HTML part. Later ones are its frames."""
    # The page comes first, so its images need not all be read.
    start = read_up_to(stream, MAX_PAGE_BYTES)
    try:
        message = email.message_from_bytes(start)
        parts = list(message.walk())
    except RecursionError:
        parts = []
    part = next((part for part in parts if is_page_type(part.get_content_type())), None)
    if part is None or not isinstance(body := part.get_payload(decode=True), bytes):
        return Page(b"", name, problem="the MHTML file holds no HTML")
    if part is parts[-1] and any(isinstance(d, CloseBoundaryNotFoundDefect) for d in message.defects):
        return Page(b"", name, problem=TOO_LARGE if stream.read(1) else "the MHTML file is cut short")
    url = "".join(str(part.get("content-location", "")).split())
    return Page(body, name, url if url.startswith("http") else None, str(part["content-type"]))
