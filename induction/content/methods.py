"""The single-page methods by name."""

from collections.abc import Callable
from pkgutil import resolve_name

from induction.content.styles import ReadSheet, no_sheets
from induction.page.blocks import Content
from induction.page.model import Document

# Each is imported when it is used, because some need heavy packages.
_FUNCTIONS = {
    "auto": "auto:extract",
    "blocks": "auto:extract_article",
    "density": "signal:extract_by_density",
    "fft": "signal:extract_by_fft",
    "filters": "filters:extract",
    "separators": "separators:extract",
    "vips": "vips:extract",
}
NAMES = tuple(_FUNCTIONS)


def extract(document: Document, method: str = "auto", read_sheet: ReadSheet = no_sheets) -> Content:
    """The page's main content by one of `NAMES`. Only `vips` reads style sheets."""
    find: Callable[..., Content] = resolve_name(f"induction.content.{_FUNCTIONS[method]}")
    if method == "vips":
        return find(document, read_sheet)
    return find(document)
