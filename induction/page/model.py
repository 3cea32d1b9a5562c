"""A page as it was read, and as it is once parsed."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from lxml import etree

from induction.redaction import public_address

Element: TypeAlias = etree._Element
Slot: TypeAlias = tuple[Element, bool]
"""Where a text node lives: an element, and whether the text is its tail."""

# Large real pages are 2 to 10 MB; a tree takes about ten times its page's size.
MAX_PAGE_BYTES = 32 * 2**20


@dataclass(frozen=True, slots=True)
class Page:
    """The bytes of one page and where they came from."""

    body: bytes
    source: str
    """The file; for a page in an archive, the archive and the page's place in it."""
    url: str | None = None
    """The address that the archive recorded, less any password or signature."""
    content_type: str | None = None
    """The HTTP header, whose charset outranks the page's own."""
    offset: int | None = None
    """Where the page's record starts in its archive."""
    captured: str | None = None
    """When the page was fetched, in ISO 8601."""
    problem: str | None = None
    """Why the bytes could not be read; such a page becomes a `failed` row."""
    encoding: str | None = None
    """The user's word on the encoding, which outranks the header and the page's own."""

    def __post_init__(self) -> None:
        # Whatever is written about a page starts from these. A mirror's file names hold queries too.
        if self.url:
            object.__setattr__(self, "url", public_address(self.url))
        object.__setattr__(self, "source", public_address(str(self.source)))

    def read_as(self, encoding: str | None) -> "Page":
        """The page with the user's word on its encoding, if given, in place of its own."""
        return replace(self, encoding=encoding) if encoding else self


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """A parsed page. It never crosses a process, and nobody changes its tree."""

    page: Page
    root: Element
    body: Element
    url: str | None
    """The archive's address for the page, else its absolute canonical link, `og:url` or `<base>`."""
    problems: tuple[str, ...] = ()
    """What the parser lost. A row from such a document is never `ok`."""
    encoding: str = "utf-8"
    """What the bytes were read as."""


class UnreadablePageError(Exception):
    """The bytes are not a page; the message says why."""
