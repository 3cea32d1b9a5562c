"""Dividing one page into visual blocks."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from induction.content import separators, vips
from induction.content.segments import BlockTree, block_tree
from induction.errors import InductionError
from induction.jobs.clean import SourceSheets, file_stem
from induction.page.model import Document, UnreadablePageError
from induction.page.parse import parse
from induction.redaction import public_address
from induction.sources.assets import Assets
from induction.sources.read import read_pages


def the_page(source: str, url: str | None = None, encoding: str | None = None) -> Document:
    """The only page of `source`, or its first with this URL."""
    pages = (page for page in read_pages([source]) if url is None or public_address(url) == page.url)
    found = list(islice(pages, 1 if url else 2))
    if not found:
        cause = (
            f"no page has the URL {url}. Check the URL" if url else "it holds no HTML page. Check the path"
        )
        raise InductionError(f"{source}: {cause}.")
    if len(found) > 1:
        raise InductionError(f"{source}: it holds several pages. Name one file, or pick a page with --url.")
    try:
        return parse(found[0].read_as(encoding))
    except UnreadablePageError as error:
        raise InductionError(f"{source}: {error}. Name an HTML page.") from error


def segment_by_separators(
    document: Document, limits: separators.Limits = separators.DEFAULT_LIMITS
) -> BlockTree:
    return block_tree(document, "separators", separators.segment(document, limits))


def segment_by_vision(document: Document, sources: Sequence[str], coherence: int | None = None) -> BlockTree:
    """Style sheets are read from `sources`."""
    try:
        found = vips.segment(document, SourceSheets(Assets(sources)), coherence or vips.PERMITTED_COHERENCE)
    except UnreadablePageError as error:
        raise InductionError(f"{document.page.source}: {error}. Try --method separators.") from error
    return block_tree(document, "vips", found)


def default_picture(tree: BlockTree) -> Path:
    return Path("reports", "segments", f"{file_stem(tree.source)}-{tree.method}.svg")
