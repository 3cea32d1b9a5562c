"""Exporting a stored wrapper, and the pages that its stylesheet runs on."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from induction.errors import InductionError
from induction.files import write_atomically
from induction.output.export.page import page_xml
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.sources.read import read_pages
from induction.sources.tally import Tally
from induction.wrapper.executor import Extractor

# Enough of a page's name to recognise it, and well under any file system's limit.
_NAME_CHARS = 40


def one_page_xml(extractor: Extractor, sources: Sequence[str], tally: Tally) -> str:
    pages = list(islice(read_pages(sources, tally), 2))
    if len(pages) != 1:
        found = "more than one page. Give one, or a folder to write to: -o FOLDER/" if pages else "no page."
        raise InductionError(f"{', '.join(sources)}: holds {found}")
    try:
        return _xml(pages[0], extractor)
    except UnreadablePageError as error:
        raise InductionError(f"{pages[0].source}: {error}. Give an HTML page.") from error


def write_page_xml(
    extractor: Extractor, sources: Sequence[str], folder: Path, tally: Tally
) -> Iterator[str | None]:
    """Write a file for each page, numbered in input order. Yields None, or why a page was not written."""
    for number, page in enumerate(read_pages(sources, tally), 1):
        name = re.sub(r"[^\w.-]", "_", page.source.rpartition("/")[2])[-_NAME_CHARS:]
        try:
            write_atomically(folder / f"{number:06}-{name}.xml", _xml(page, extractor))
        except UnreadablePageError as error:
            yield f"{page.source}: {error}"
        else:
            yield None


def _xml(page: Page, extractor: Extractor) -> str:
    return page_xml(parse(page.read_as(extractor.wrapper.encoding)), extractor)
