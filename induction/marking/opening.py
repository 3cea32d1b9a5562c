"""The marks that the page opens with, fitted to the pages as they are after a new crawl or a redesign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from induction.learn.teach.examples import example_pages, read_teaching
from induction.marking.draft import read_draft
from induction.marking.pages import MarkablePage
from induction.marking.results import fields_of, spec_of
from induction.marking.sheet import Sheet, all_marks, dotted
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching

# A note has room for a few; the review before saving shows them all.
_NAMED_LOSSES = 3


@dataclass(frozen=True)
class Start:
    saved: Teaching
    """The examples file; failing that, what the current version was taught; else only the found fields."""
    draft: Teaching | None
    draft_path: Path

    @classmethod
    def read(cls, examples: Path, draft_path: Path, previous: Wrapper | None) -> "Start":
        taught = (previous and previous.teaching) or Teaching(discover=True)
        return cls(
            read_teaching(examples) if examples.exists() else taught, read_draft(draft_path), draft_path
        )

    @property
    def page_names(self) -> list[str]:
        return example_pages(self.saved) + (example_pages(self.draft) if self.draft else [])

    def notes(self, losses: Sequence[str], previous: Wrapper | None) -> list[str]:
        notes = []
        if self.draft:
            notes.append("Your unsaved marks are restored. Undo goes back to the saved ones.")
        if previous and previous.teaching and previous.teaching != self.saved:
            notes.append(
                f"Version {previous.version} was taught from other examples than the file holds now."
            )
        if previous and previous.is_edited:
            notes.append(
                f"Version {previous.version} was edited by hand. The table may not show those edits, "
                "but Save keeps them."
            )
        if losses:
            more = f"; and {len(losses) - _NAMED_LOSSES} more" if len(losses) > _NAMED_LOSSES else ""
            notes.append(f"Some marks were left out: {'; '.join(losses[:_NAMED_LOSSES])}{more}.")
        return notes


def refreshed(
    teaching: Teaching, pages: Mapping[str, MarkablePage], previous: Wrapper | None
) -> tuple[Teaching, list[str]]:
    """The teaching without the marks that no longer hold, and a note on each loss.

    `pages` are those that the examples name and that still exist. A field that loses its last mark
    keeps the rules of the current version.
    """
    notes = [
        f"{example.page} is not among the pages" for example in teaching.examples if example.page not in pages
    ]
    named = [replace(e, page=pages[e.page].name) if e.page in pages else e for e in teaching.examples]
    sheet = Sheet(replace(teaching, examples=tuple(named)))
    marked = [name for name in sheet.schema if not sheet.is_waiting((name,))]
    existing = {page.name: page for page in pages.values()}
    sheet.pages = {name: marks for name, marks in sheet.pages.items() if name in existing}
    for name, marks in sheet.pages.items():
        for path, mark in list(all_marks(marks.values)):
            if not existing[name].text.holds(mark.text):
                marks.unmark(path, mark)
                notes.append(f"{name} does not show “{mark.text:.60}” for {dotted(path)}")
    stored = {
        f.name: f
        for template in reversed(previous.templates if previous else ())
        for f in reversed(fields_of(template))
    }
    for name in marked:
        if name in stored and sheet.is_waiting((name,)):
            sheet.schema[name] = spec_of(stored[name])
    return sheet.teaching(), notes
