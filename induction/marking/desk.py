"""One site open for marking: its sample, the marks so far, and what the learner makes of them."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.induce import Induction
from induction.learn.tables import Tables
from induction.maintain.merge.wrappers import merge_edits
from induction.marking.context import Context
from induction.marking.draft import History
from induction.marking.edits import Edit
from induction.marking.opening import Start, refreshed
from induction.marking.pages import MarkablePage, find_document, markable_pages
from induction.marking.results import Results, learn
from induction.marking.saving import Review, Saver
from induction.marking.sheet import Sheet
from induction.marking.table import Reader
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching


class Desk:
    """Not for two threads at once."""

    def __init__(self, layout: Induction, sources: Sequence[str], saver: Saver, start: Start) -> None:
        self.layout, self.saver = layout, saver
        store = saver.site.store
        self.previous = store.load_with_edits().wrapper if store.current_version() else None
        self.read = Reader()
        self._tables = Tables(layout.samples)
        documents = {name: sample.documents for name, sample in layout.samples.items()}
        self.pages = markable_pages(documents, self._tables.learner, sources, start.page_names)
        saved, losses = self._refreshed(start.saved)
        self.history = History(saved, start.draft_path)
        if start.draft:
            draft, losses = self._refreshed(start.draft)
            self.history.push(draft)
        self.notes = start.notes(losses, self.previous)
        """What a person should know about how the marks were opened, or of the last save."""
        self.results = self._learn(self.history.current)

    @property
    def wrapper(self) -> Wrapper:
        """The wrapper as it stands, unsaved, with a person's edits to the current version."""
        made = replace(self.layout.wrapper, templates=tuple(self.results.templates.values()))
        if self.previous is None:
            return made
        made = replace(made, teaching=self.results.teaching)
        return merge_edits(self.previous, made, [page.document for page in self.pages]).wrapper

    def page(self, number: int) -> MarkablePage:
        if not 0 <= number < len(self.pages):
            raise InductionError(f"The sample has no page {number}. Reload the page.")
        return self.pages[number]

    def page_called(self, name: str) -> MarkablePage | None:
        document = find_document(self._tables.learner, name)
        return next((page for page in self.pages if page.document is document), None)

    def siblings(self, page: MarkablePage) -> list[MarkablePage]:
        """The pages of its template."""
        return [other for other in self.pages if other.template == page.template]

    def edit(self, page: MarkablePage, edits: Sequence[Edit], *, amend: bool = False) -> None:
        """Make the edits as one step, or none of them. With `amend` they replace the last step."""
        start = self.history.before if amend else self.history.current
        context = Context(Sheet(start), page, self.pages, self._learn(start) if amend else self.results)
        for edit in edits:
            edit.apply(context)
        teaching = context.sheet.teaching()
        results = self._learn(teaching)
        self.history.push(teaching, amend=amend)
        self.results = results

    def step(self, by: int) -> None:
        self.history.step(by)
        self.results = self._learn(self.history.current)

    def review(self) -> Review:
        if self.results.errors:
            raise InductionError("\n".join(["Correct or drop these first.", *self.results.errors.values()]))
        return self.saver.review(self.results.teaching)

    def save(self, seal: str) -> Wrapper:
        _, self.notes = self.saver.save(self.results.teaching, seal)
        self.previous = self.saver.site.store.load_with_edits().wrapper
        self.history.mark_saved()
        self.results = self._learn(self.history.current)
        return self.previous

    def _learn(self, teaching: Teaching) -> Results:
        return learn(self._tables, self.layout.wrapper, teaching, self.previous)

    def _refreshed(self, teaching: Teaching) -> tuple[Teaching, list[str]]:
        pages = {e.page: page for e in teaching.examples if (page := self.page_called(e.page))}
        return refreshed(teaching, pages, self.previous)
