"""One site open for marking: its sample, the marks so far, and what the learner makes of them."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.induce import Induction
from induction.learn.tables import Tables
from induction.maintain.merge.wrappers import merge_edits
from induction.marking.draft import InitialMarks, UndoHistory, loss_note, without_stale_marks
from induction.marking.edits import Edit, EditContext
from induction.marking.pages import MarkablePage, find_document, markable_pages
from induction.marking.results import Proposals, Results, learn
from induction.marking.saving import Review, Saver
from induction.marking.sheet import Sheet
from induction.marking.table import ValueCache
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching


class Editor:
    """Not for two threads at once."""

    def __init__(self, layout: Induction, sources: Sequence[str], saver: Saver, start: InitialMarks) -> None:
        self.layout, self.saver = layout, saver
        store = saver.site.store
        self.previous = store.load_with_edits().wrapper if store.current_version() else None
        self.read = ValueCache()
        self._tables = Tables(layout.samples)
        documents = {name: sample.documents for name, sample in layout.samples.items()}
        self.pages = markable_pages(documents, self._tables.learner, sources, start.page_names)
        states = [self._without_stale_marks(state) for state in start.states]
        self.history = UndoHistory([teaching for teaching, _ in states], start.draft_path, start.draft)
        self._named, self._losses = start.named, states[-1][1]
        self._in_file = saver.in_file()
        self.notes = list(start.notes)
        """What a person should know about how the marks were opened, or of the last save."""
        if self._losses:
            self.notes.append(loss_note(self._losses))
        self.proposals = Proposals()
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

    def sheet(self, teaching: Teaching | None = None) -> Sheet:
        """Of the current marks, by default."""
        return Sheet(teaching or self.history.current, {page.name for page in self.pages})

    def is_named(self, name: str) -> bool:
        """Whether the field is found by its name, as it has neither a mark nor a rule."""
        return name in self._named and name in self.results.teaching.named

    def edit(self, page: MarkablePage, edits: Sequence[Edit], *, amend: bool = False) -> None:
        """Make the edits as one step, or none of them. With `amend` they replace the last step."""
        start = self.history.before if amend else self.history.current
        results = self._learn(start) if amend else self.results
        context = EditContext(self.sheet(start), page, self.pages, results, self.proposals)
        for edit in edits:
            edit.apply(context)
        teaching = context.sheet.teaching()
        results = self._learn(teaching)
        # Induction leaves out a found field whose values a taught one now has, but nobody asked for that.
        displaced = context.displaced(results)
        if displaced:
            for name in displaced:
                context.adopt((name,))
            teaching = context.sheet.teaching()
            results = self._learn(teaching)
        self.history.push(teaching, amend=amend)
        self.results = results

    def step(self, by: int) -> None:
        self.history.step(by)
        self.results = self._learn(self.history.current)

    def review(self) -> Review:
        if self.results.errors:
            errors = (f"{name}: {error}" if name else error for name, error in self.results.errors.items())
            raise InductionError("\n".join(["Correct or drop these first.", *errors]))
        if self.saver.in_file() != self._in_file:
            raise InductionError(
                f"{self.saver.path} has changed since this page was opened. Stop `induction mark` and run "
                "it again: it then has both those changes and your unsaved marks."
            )
        review = self.saver.review(self.results.teaching)
        return replace(review, notes=[*review.notes, loss_note(self._losses)]) if self._losses else review

    def save(self, seal: str) -> None:
        self.notes = self.saver.save(self.results.teaching, seal)
        self.previous = self.saver.site.store.load_with_edits().wrapper
        self._in_file, self._losses = self.saver.in_file(), []
        sheet = self.sheet()
        sheet.forget_unshown()
        if sheet.teaching() != self.history.current:
            self.history.push(sheet.teaching())
        self.history.mark_saved(self.results.teaching)
        self.results = self._learn(self.history.current)

    def _learn(self, teaching: Teaching) -> Results:
        results = learn(self._tables, self.layout.wrapper, self.sheet(teaching), self._named, self.previous)
        self.proposals.gather(self._tables, results.teaching)
        return results

    def _without_stale_marks(self, teaching: Teaching) -> tuple[Teaching, list[str]]:
        pages = {}
        for example in teaching.examples:
            page = self.page_called(example.page)
            if page:
                pages[example.page] = page
        return without_stale_marks(teaching, pages, self.previous)
