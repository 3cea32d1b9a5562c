"""Putting a label on rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from induction.classify.model import Classifier
from induction.classify.zones import count_terms, zone_texts
from induction.page.garble import garble_problems
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.row import Extraction, blank_row

_UNKNOWN = "label: the model knows none of this page's words"


@dataclass(frozen=True, slots=True)
class Labeller:
    """Turns pages into rows with a `label`. It pickles."""

    model: Classifier
    extract: Callable[[Page], Extraction] | None = None
    """Gives the rest of the row; without it, the row has only the page's address and title."""
    encodings: Mapping[str | None, str | None] = field(default_factory=dict)
    """The user's word on how pages are encoded, by the row's site; None stands for rows with no site."""

    def __call__(self, page: Page) -> Extraction:
        row = self.extract(page) if self.extract else None
        try:
            document = parse(page.read_as(self.encodings.get(row.site if row else None)))
        except UnreadablePageError as error:
            return replace(row or blank_row(page, "failed", str(error)), label=None)
        # From the page and not from the row's text, because that is how the training pages were read.
        texts = zone_texts(document)
        label = self.model.predict(count_terms(texts))
        row = row or replace(blank_row(page, "ok"), url=document.url, title=texts["title"] or None)
        doubts = [*document.problems, *garble_problems(texts["text"]), *([] if label else [_UNKNOWN])]
        status = "partial" if doubts and row.status == "ok" else row.status
        return replace(row, label=label, status=status, problems=list(dict.fromkeys(row.problems + doubts)))
