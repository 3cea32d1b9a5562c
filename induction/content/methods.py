"""The single-page methods by name. Each is a module whose `extract` takes a Document and gives Content."""

from importlib import import_module

from induction.content.styles import ReadSheet, no_sheets
from induction.page.blocks import Content
from induction.page.model import Document

NAMES = ("auto", "blocks", "density", "fft", "filters", "separators", "vips")


def extract(document: Document, method: str = "auto", read_sheet: ReadSheet = no_sheets) -> Content:
    """The page's main content by one of `NAMES`. Only `vips` reads style sheets."""
    # Imported only now, because some methods need heavy packages.
    find = import_module(f"induction.content.{method}").extract
    content: Content = find(document, read_sheet) if method == "vips" else find(document)
    return content
