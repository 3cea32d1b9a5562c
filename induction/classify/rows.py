"""Putting a label on rows."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from induction.classify.model import Model
from induction.classify.zones import page_features
from induction.page.metadata import headline
from induction.page.model import Document, Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.row import Extraction, blank_row

_UNKNOWN = "label: the model knows none of this page's words"


@dataclass(frozen=True, slots=True)
class Labeller:
    """Turns pages into rows with a `label`. It pickles."""

    model: Model
    extract: Callable[[Page], Extraction] | None = None
    """Gives the rest of the row; without it, the row has only the page's address and title."""

    def __call__(self, page: Page) -> Extraction:
        row = self.extract(page) if self.extract else None
        try:
            document = parse(page)
        except UnreadablePageError as error:
            return replace(row or blank_row(page, "failed", str(error)), label=None)
        row = row or _bare_row(document)
        # From the page and not from the row's text, because that is how the training pages were read.
        if (label := self.model.predict(page_features(document))) is not None:
            return replace(row, label=label)
        status = "partial" if row.status == "ok" else row.status
        return replace(row, label=None, status=status, problems=[*row.problems, _UNKNOWN])


def _bare_row(document: Document) -> Extraction:
    row = blank_row(document.page, "partial" if document.problems else "ok", *document.problems)
    return replace(row, url=document.url, title=headline(document))
