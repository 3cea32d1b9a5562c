"""Which host a page is from."""

from induction.page.links import host_in
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse


def host_of(page: Page) -> str | None:
    """By the address that the archive recorded, else by the one that the page declares."""
    try:
        return host_in(page.url or parse(page, only_links=True).url or "")
    except UnreadablePageError:
        return None


def host_named(name: str) -> str | None:
    """The host that a user typed, alone or as a URL."""
    return host_in(name if "//" in name else f"//{name}")
