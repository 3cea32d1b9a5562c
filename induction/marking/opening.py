"""The marks that the page opens with, fitted to the pages as they are after a new crawl or a redesign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from induction.learn.teach.examples import example_pages, read_teaching
from induction.learn.teach.kept import spec_of
from induction.marking.draft import FORMAT, Draft, merged, read_draft
from induction.marking.pages import MarkablePage
from induction.marking.results import fields_of
from induction.marking.sheet import Sheet, all_marks, dotted
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching

# A note has room for a few; the review before saving shows them all.
_NAMED_LOSSES = 3


@dataclass(frozen=True)
class Start:
    states: Sequence[Teaching]
    """The saved marks; then those with the unsaved ones, and with a schema, where that is a change."""
    named: tuple[str, ...]
    """The fields that are found by their names."""
    draft_path: Path
    notes: Sequence[str]

    @classmethod
    def read(
        cls, examples: Path, draft_path: Path, previous: Wrapper | None, schema: Teaching | None
    ) -> "Start":
        """With no examples file, the saved marks are what the current version was taught."""
        taught = (previous and previous.teaching) or Teaching(discover=True)
        saved = read_teaching(examples) if examples.exists() else taught
        states, named, notes = [saved], [*saved.named], []
        if draft := read_draft(draft_path):
            restored, clashes = merged(draft.base or taught, draft.teaching, saved)
            states.append(restored)
            named += draft.named
            notes.append("Your unsaved marks are restored. Undo goes back to the saved ones.")
            if clashes:
                notes.append(f"They take the place of what {examples} now says of {', '.join(clashes)}.")
        if schema:
            own = states[-1]
            is_blank = not own.schema and not own.examples
            specs, needs = schema.schema | own.schema, own.needs or schema.needs
            asked = replace(own, schema=specs, needs=needs, discover=own.discover and not is_blank)
            states += [asked] if asked != own else []
            named += schema.named
        return cls(
            states, tuple(dict.fromkeys(named)), draft_path, [*notes, *_version_notes(previous, saved)]
        )

    @property
    def page_names(self) -> list[str]:
        return [name for state in self.states for name in example_pages(state)]

    @property
    def draft(self) -> Draft:
        return Draft(FORMAT, self.states[-1], self.states[0], self.named)


def _version_notes(previous: Wrapper | None, saved: Teaching) -> list[str]:
    notes = []
    if previous and previous.teaching and previous.teaching != saved:
        notes.append(f"Version {previous.version} was taught from other examples than the file holds now.")
    if previous and previous.is_edited:
        notes.append(
            f"Version {previous.version} was edited by hand. The table may not show those edits, "
            "but Save keeps them."
        )
    return notes


def loss_note(losses: Sequence[str]) -> str:
    more = f"; and {len(losses) - _NAMED_LOSSES} more" if len(losses) > _NAMED_LOSSES else ""
    return f"Some marks are not used, and Save leaves them out: {'; '.join(losses[:_NAMED_LOSSES])}{more}."


def refreshed(
    teaching: Teaching, pages: Mapping[str, MarkablePage], previous: Wrapper | None
) -> tuple[Teaching, list[str]]:
    """The teaching without the marks that their pages no longer show, and a note on each that is of no use.

    `pages` are those that the examples name and that still exist. A field that loses its last mark
    keeps the rules of the current version, or is `lost` if that has none.
    """
    notes = [
        f"{example.page} is not among the pages" for example in teaching.examples if example.page not in pages
    ]
    named = [replace(e, page=pages[e.page].name) if e.page in pages else e for e in teaching.examples]
    existing, whole = {page.name: page for page in pages.values()}, Sheet(teaching)
    sheet = Sheet(replace(teaching, examples=tuple(named)), existing)
    for name, page in existing.items():
        for path, mark in list(all_marks(sheet.page(name).values)):
            if not page.text.holds(mark.text):
                sheet.page(name).unmark(path, mark)
                notes.append(f"{name} does not show “{mark.text:.60}” for {dotted(path)}")
    stored = {
        f.name: f
        for template in reversed(previous.templates if previous else ())
        for f in reversed(fields_of(template))
    }
    for name, spec in sheet.schema.items():
        if name in stored and sheet.is_waiting((name,)) and not whole.is_waiting((name,)):
            kept = spec_of(stored[name])
            sheet.schema[name] = replace(spec, rules=kept.rules, fields=kept.fields, lost=not kept.rules)
    return sheet.teaching(), notes
