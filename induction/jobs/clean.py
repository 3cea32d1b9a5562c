"""Single pages, with no wrapper: cleaning them, and dividing one into visual blocks."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from msgspec import UNSET
from msgspec.structs import replace

from induction.content import methods, separators
from induction.content.browser import find_chromium
from induction.content.filter_settings import Filters
from induction.content.filtered_page import filtered_page, plain_page
from induction.content.filters import DEFAULT_FILTERS, apply_filters
from induction.content.segments import BlockTree, block_tree
from induction.content.styles import ReadSheet, Styles, no_sheets, resolve
from induction.errors import InductionError
from induction.files import write_atomically
from induction.page.blocks import Content
from induction.page.decoding import garble_problems
from induction.page.markup import ContentFormat, render
from induction.page.metadata import Origin, headline
from induction.page.model import Document, Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.row import Extraction, blank_row
from induction.redaction import public_address
from induction.sources.assets import Assets
from induction.sources.read import read_pages
from induction.store.workspace import Site
from induction.wrapper.model import Wrapper

# File names may have 255 bytes, and a letter may take four.
_STEM_LETTERS = 50


@dataclass(frozen=True, slots=True)
class SourceSheets:
    """Reads style sheets from the folders and archives that the pages come from."""

    assets: Assets

    def __call__(self, page: Page, reference: str) -> bytes | None:
        asset = self.assets.get(page, reference)
        return asset.body if asset and asset.content_type.startswith("text/css") else None


@dataclass(frozen=True, slots=True)
class Cleaner:
    """Turns pages into rows. It pickles, and a bad page gives a `failed` row, not an error."""

    method: str = "auto"
    content: ContentFormat | None = None
    save: Path | None = None
    """A folder that gets each cleaned page as an HTML file."""
    filters: Filters = DEFAULT_FILTERS
    wrapper: Wrapper | None = None
    """Its noise set is one more filter."""
    read_sheet: ReadSheet = no_sheets
    encoding: str | None = None
    """Outranks what the pages declare."""

    def __post_init__(self) -> None:
        """Refuse an unknown method or a missing browser before any page is read."""
        if self.method not in methods.NAMES:
            raise InductionError(
                f"No method is called '{self.method}'. Use one of: {', '.join(methods.NAMES)}."
            )
        if self.method == "vips":
            find_chromium()

    def __call__(self, page: Page) -> Extraction:
        try:
            row = self._row(parse(page.read_as(self.encoding)))
        except UnreadablePageError as error:
            row = replace(blank_row(page, "failed", str(error)), content=None if self.content else UNSET)
        return replace(row, site=self.wrapper.site, wrapper=self.wrapper.version) if self.wrapper else row

    def _row(self, document: Document) -> Extraction:
        content, write_page = self._clean(document)
        text, title = content.text, headline(document)
        problems = list(document.problems)
        problems += garble_problems(text, title) if text else ["text: no main text was found"]
        row = blank_row(document.page, "partial" if problems else "ok", *problems)
        row = replace(row, url=document.url, title=title, text=text or None)
        if self.content == "html" and self.method == "filters":
            row = replace(row, content=write_page(None))
        elif self.content:
            row = replace(row, content=render(document, content, self.content) or None)
        if self.save:
            file = self.save / _file_name(document.page)
            write_atomically(file, write_page(self.save))
            row = replace(row, fields={"file": file.as_posix()})
        return row

    def _clean(self, document: Document) -> tuple[Content, Callable[[Path | None], str]]:
        """The content, and a function that writes it as a whole page for a given folder."""
        if self.method == "filters":
            filtered = apply_filters(document, self.filters, self.wrapper.noise if self.wrapper else ())

            def write_page(folder: Path | None) -> str:
                styles = Styles(document, self.read_sheet, _relocator(document, folder))
                return filtered_page(document, filtered, self.filters, styles)

            return filtered.content, write_page
        content = methods.extract(document, self.method, self.read_sheet)
        return content, lambda _: plain_page(document, headline(document), render(document, content, "html"))


def cleaner(
    sources: Sequence[str],
    *,
    method: str = "auto",
    content: ContentFormat | None = None,
    save: Path | None = None,
    filters: Filters = DEFAULT_FILTERS,
    site: str | None = None,
    encoding: str | None = None,
    workspace: Path | str = "",
) -> Cleaner:
    """A Cleaner for the pages of `sources`. `filters` and `site` belong to the `filters` method."""
    if method != "filters" and (site or filters != DEFAULT_FILTERS):
        raise InductionError(f"The {method} method takes no filters and no site. Use the filters method.")
    wrapper = Site(site, Path(workspace)).store.load() if site else None
    encoding = encoding or (wrapper.encoding if wrapper else None)
    return Cleaner(method, content, save, filters, wrapper, SourceSheets(Assets(sources)), encoding)


def one_page(source: str, url: str | None, encoding: str | None) -> Document:
    """The only page of `source`, or its first with this URL."""
    pages = (page for page in read_pages([source]) if url is None or public_address(url) == page.url)
    found = list(islice(pages, 1 if url else 2))
    if not found and url:
        raise InductionError(f"{source}: no page has the URL {url}. Check the URL.")
    if not found:
        raise InductionError(f"{source}: it holds no HTML page. Check the path.")
    if len(found) > 1:
        raise InductionError(f"{source}: it holds several pages. Name one file, or pick a page with --url.")
    try:
        return parse(found[0].read_as(encoding))
    except UnreadablePageError as error:
        raise InductionError(f"{source}: {error}. Name an HTML page.") from error


def segment_by_separators(document: Document, limits: separators.Limits) -> BlockTree:
    return block_tree(document, "separators", separators.segment(document, limits))


def segment_by_vision(document: Document, sources: Sequence[str], coherence: int | None) -> BlockTree:
    """Style sheets are read from `sources`."""
    from induction.content import vips

    try:
        found = vips.segment(document, SourceSheets(Assets(sources)), coherence or vips.PERMITTED_COHERENCE)
    except UnreadablePageError as error:
        raise InductionError(f"{document.page.source}: {error}. Try --method separators.") from error
    return block_tree(document, "vips", found)


def file_stem(address: str) -> str:
    """The last part of a path or URL, fit to be part of a file's name."""
    return re.sub(r"[^\w-]+", "-", Path(address).stem).strip("-")[:_STEM_LETTERS] or "page"


def _file_name(page: Page) -> str:
    """Pages from different folders and archives may share a name, so a digest of the source follows it."""
    digest = hashlib.sha256(f"{page.source}\n{page.url}".encode(errors="replace")).hexdigest()[:12]
    return f"{file_stem(page.url or page.source)}-{digest}.html"


def _relocator(document: Document, folder: Path | None) -> Callable[[str], str]:
    """Makes a page's links work from `folder`: a file's lead to the files beside it, others to the web."""
    origin = Origin.of(document)
    source = Path(document.page.source)
    if folder is None or document.page.url or not source.is_file():
        return origin.resolve
    if document.root.find(".//base[@href]") is not None:
        return origin.resolve
    original = quote(Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix())
    return lambda link: resolve(origin.base if link.startswith("/") else original, link)
