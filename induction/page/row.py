"""The row that every extractor gives for a page."""

from typing import Literal, TypeAlias

import msgspec
from msgspec import UNSET, UnsetType

from induction.page.model import Page

Status: TypeAlias = Literal["ok", "partial", "unmatched", "failed"]
Value: TypeAlias = "str | list[Value] | dict[str, Value] | None"


class Extraction(msgspec.Struct, frozen=True, kw_only=True):
    """One output row. Attributes that are UNSET are left out when it is written."""

    site: str | None = None
    source: str
    url: str | None = None
    wrapper: int | None = None
    """The version of the wrapper that was applied."""
    template: str | None = None
    status: Status
    title: str | None = None
    text: str | None = None
    """The main content, one paragraph a line."""
    fields: dict[str, Value] = {}
    records: list[dict[str, Value]] = []
    """The page's main list."""
    problems: list[str] = []
    """Why the status is not `ok`, and why any value was refused."""
    content: str | UnsetType | None = UNSET
    """The content as Markdown or HTML, when that was asked for."""
    label: str | UnsetType | None = UNSET
    """The classifier's answer, when one was given."""
    offset: int | UnsetType = UNSET
    """Where the page's record starts in its archive."""
    captured: str | UnsetType = UNSET
    """When the archive's page was fetched."""


def blank_row(page: Page, status: Status, *problems: str) -> Extraction:
    """A row that says where the page came from; extractors fill it with `msgspec.structs.replace`."""
    return Extraction(
        source=page.source,
        url=page.url,
        status=status,
        problems=list(problems),
        offset=UNSET if page.offset is None else page.offset,
        captured=page.captured or UNSET,
    )
