"""Every page of the given sources."""

from collections.abc import Iterator, Sequence

from induction.page.model import Page
from induction.sources.locate import locate
from induction.sources.tally import Tally
from induction.sources.unpack import Unpacker


def read_pages(sources: Sequence[str], tally: Tally | None = None) -> Iterator[Page]:
    """In input order. What is not a page is counted in `tally`; an unreadable page has a `problem`."""
    unpacker = Unpacker(tally or Tally())
    return (page for file in locate(sources) for page in unpacker.file_pages(file))
