"""Which host a page is from."""

from urllib.parse import urlsplit

from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse


def host_of(page: Page) -> str | None:
    """By the address that the archive recorded, else by the one that the page declares."""
    try:
        return host_in(page.url or parse(page).url or "")
    except UnreadablePageError:
        return None


def host_in(url: str) -> str | None:
    """In lower case and ASCII, without port or final dot."""
    try:
        return (urlsplit(url).hostname or "").rstrip(".").encode("idna").decode() or None
    except ValueError:
        return None
