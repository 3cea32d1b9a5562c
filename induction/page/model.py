"""A page as it was read, and as it is once parsed."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from types import NoneType
from typing import TypeAlias

from lxml import etree

from induction.errors import InductionError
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
    """A caller may give text."""
    source: str = ""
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
    doubt: str | None = None
    """Why the bytes may not be those that were saved; such a page's row is never `ok`."""
    modified: float = field(default=0.0, compare=False)
    """When its file last changed, in seconds since 1970; 0 if that is not known."""

    def __post_init__(self) -> None:
        if type(self.body) is not bytes or not {type(self.url), type(self.content_type)} <= {str, NoneType}:
            self._take_other_types()
        # Whatever is written about a page starts from these. A mirror's file names hold queries too.
        if self.url:
            object.__setattr__(self, "url", public_address(self.url))
        object.__setattr__(self, "source", public_address(str(self.source or self.url or "")))

    def _take_other_types(self) -> None:
        """Callers in Python have bodies that are text, and headers that are bytes."""
        body: object = self.body
        if isinstance(body, str):
            # Text has been decoded already, so the charset that the page declares is out of date.
            object.__setattr__(self, "body", body.encode(errors="replace"))
            object.__setattr__(self, "encoding", "utf-8")
        elif isinstance(body, bytes | bytearray | memoryview):
            object.__setattr__(self, "body", bytes(body))
        else:
            raise InductionError(f"A page's body is bytes or text, not {type(body).__name__}.")
        for name in ("url", "content_type"):
            value = getattr(self, name)
            if isinstance(value, bytes):
                object.__setattr__(self, name, value.decode(errors="replace"))
            elif not isinstance(value, str | None):
                raise InductionError(f"A page's {name} is a text, not {type(value).__name__}.")

    @property
    def moment(self) -> float:
        """When it was captured, else when its file last changed."""
        try:
            moment = datetime.fromisoformat(self.captured or "")
        except ValueError:
            return self.modified
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    def read_as(self, encoding: str | None) -> "Page":
        """The page with the user's word on its encoding, if given, in place of its own."""
        # A page that came as text was encoded here, whatever its site's files are in.
        return replace(self, encoding=encoding) if encoding and not self.encoding else self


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
    base: str = ""
    """The address in its `<base>`."""


class UnreadablePageError(Exception):
    """The bytes are not a page; the message says why."""
