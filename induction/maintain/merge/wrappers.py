"""The three-way merge: a person's edits to the current version, put into a newly made one.

The store lists the edits, as the difference between what the program wrote and what is there now. Here
each new template is paired with the edited one that it succeeds, by name or else by its pages, and takes
over its edits. Whatever cannot be carried over becomes a note for the person.

    current:  story (`.//nav` added at [content, drop]);  the template `index` removed
    made:     story, with new marks;  page, which reads the index pages
    merged:   story, with the new marks and with `.//nav` dropped
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from induction.learn.baseline import with_baseline
from induction.learn.teach.schema import retaught
from induction.maintain.lineage import Layout
from induction.maintain.merge.matches import are_new, idle, idle_note, pages_by_template
from induction.maintain.merge.parts import Merger
from induction.maintain.merge.templates import TemplateMerge
from induction.maintain.merge.unread import REMOVED, unwanted_pages
from induction.page.model import Document
from induction.wrapper.model import Edit, Template, Wrapper
from induction.wrapper.places import values_at
from induction.wrapper.routing import route


class Merged(NamedTuple):
    wrapper: Wrapper
    outcomes: dict[int, Template]
    """What became of each template that was made, by its `id`. One that is left out has no entry."""
    notes: list[str]
    """The edits that need a person, in sentences."""


def merge_edits(
    current: Wrapper, made: Wrapper, documents: Sequence[Document], others: Sequence[Document] = ()
) -> Merged:
    """`documents` are the pages that `made` was learned from, and `others` those that needed no new rule."""
    if not current.is_edited:
        return Merged(made, {id(template): template for template in made.templates}, [])
    return _WrapperMerge(current, made, documents, others).run()


class _WrapperMerge:
    def __init__(
        self, current: Wrapper, made: Wrapper, documents: Sequence[Document], others: Sequence[Document]
    ) -> None:
        self._current, self._made = current, made
        self._is_repair = made.provenance.origin == "repaired"
        self._taught = retaught(current.teaching, made.teaching)
        self._seen = [*documents, *others]
        self._unwanted = unwanted_pages(current, self._seen)
        self._pages = pages_by_template(made.templates, documents)
        self._in_use = pages_by_template(
            current.templates, [d for d in self._seen if d not in self._unwanted]
        )
        self._notes: list[str] = []

    def run(self) -> Merged:
        parents = self._parents()
        outcomes: dict[int, Template] = {}
        ranked: list[tuple[int | None, Template]] = []
        for place, parent in parents.items():
            outcome = self._template(place, parent, parents)
            outcomes[id(self._made.templates[place])] = outcome
            ranked.append((parent, outcome))
        self._note_gone(parents)
        wrapper = replace(self._outside_templates(), templates=self._with_restored(ranked))
        self._note_untaught(wrapper)
        return Merged(wrapper, outcomes, list(dict.fromkeys(self._notes)))

    def _parents(self) -> dict[int, int | None]:
        """For the places of the made templates that stay, the place of the current one that each follows."""
        current, parents = self._current.templates, dict[int, int | None]()
        for place, new in enumerate(self._made.templates):
            if new in current:
                parents[place] = current.index(new)
                continue
            wanted = self._wanted(place)
            is_unwanted = place in self._pages and len(wanted) < min(2, len(self._pages[place]))
            if is_unwanted or new.name.endswith(REMOVED):
                continue
            votes = Counter({old: len(set(pages) & set(wanted)) for old, pages in self._in_use.items()})
            namesakes = [old for old, template in enumerate(current) if template.name == new.name]
            if namesakes:
                parents[place] = max(namesakes, key=lambda old: votes[old])
            else:
                majority = [old for old, count in votes.items() if 2 * count > len(wanted)]
                parents[place] = majority[0] if majority else None
        return parents

    def _template(self, place: int, parent: int | None, parents: dict[int, int | None]) -> Template:
        new, pages = self._made.templates[place], self._wanted(place)
        if parent is None:
            return new
        old = self._current.templates[parent]
        if new == old:
            # An induction has judged this template by the pages, although it left it as it was.
            if old.edits and pages and not self._is_repair:
                found = idle(old, old.edits, pages)
                self._notes += [idle_note(old, match) for match in found if not match.is_optional]
            return new
        if all(self._made.templates[other].name != old.name for other in parents):
            # The learner knows a template by most of its pages, and an edit may have turned those away.
            first = min(other for other in parents if parents[other] == parent)
            new = replace(new, name=old.name) if place == first else new
        if not old.edits:
            return new
        if new.name != old.name:
            # A part of the old template's pages now has a template of its own, which its own marks tell.
            old = replace(old, edits=tuple(e for e in old.edits if e.at and e.at != ("marks",)))
        merge = TemplateMerge(old, new, pages, are_new(pages, self._current), self._is_repair, self._taught)
        merged = merge.run()
        self._notes += merge.notes
        if not pages or new.baseline is None:
            return merged
        # Nights must expect what the edited rules give, not what the learner's did.
        sample = Layout.of(merged, pages).sample
        return with_baseline(replace(merged, baseline=old.baseline), sample, new.baseline.matched)

    def _wanted(self, place: int) -> list[Document]:
        return [page for page in self._pages.get(place, []) if page not in self._unwanted]

    def _with_restored(self, ranked: list[tuple[int | None, Template]]) -> tuple[Template, ...]:
        """The templates, and those that the learner joined to others though edits keep them apart."""
        current = self._current.templates
        is_arranged = any(edit.at[:1] == ("templates",) for edit in self._current.edits) or any(
            edit.at in ((), ("marks",), ("unless",)) for template in current for edit in template.edits
        )
        followed = [parent for parent, _ in ranked]
        missing = [
            place
            for place, old in enumerate(current)
            if place not in followed and (old.edits or (is_arranged and place in self._in_use))
        ]
        ranked = ranked + [(place, current[place]) for place in missing]
        is_added = any(Edit("added") in template.edits for template in current)
        if missing or is_added or Edit("reordered", ("templates",)) in self._current.edits:
            # The first of equal fits wins, so the order is part of the edit.
            ranked.sort(key=lambda pair: len(current) if pair[0] is None else pair[0])
        # A learner may keep a template beside its successor, from which only the edits had set it apart.
        templates: list[Template] = []
        for _, template in ranked:
            if not any(replace(template, baseline=kept.baseline) == kept for kept in templates):
                templates.append(template)
        return tuple(templates)

    def _note_gone(self, parents: dict[int, int | None]) -> None:
        """Pages that succeed no template may be those of an edited one, or of a removed one, redesigned."""
        current = self._current.templates
        strangers, names = [], [current[place].name for place in self._in_use]
        for place, parent in parents.items():
            new = self._made.templates[place]
            if new in current:
                continue
            # An induction also hands a name on to pages that fit its template only loosely.
            if parent is None or not (self._is_repair or set(new.marks) & set(current[parent].marks)):
                strangers.append(new.name)
            if parent is not None:
                names.append(current[parent].name)
        for old in current:
            # In a redesign, the pages of an added template go back to the one that they were taken from.
            is_overtaken = strangers or (self._is_repair and Edit("added") in old.edits)
            if old.edits and old.name not in names and is_overtaken:
                self._notes.append(
                    f"Template {old.name}: it fits none of the pages, so your edits to it no longer apply. "
                    f"If its pages are now read by {' or '.join(strangers) or 'another'}, edit that one."
                )
        for edit in self._current.edits:
            removed = [Template("", edit.marks)]
            if edit.marks and strangers and not any(route(removed, page.root) for page in self._unwanted):
                self._notes.append(
                    f"You removed the template {edit.at[-1]}, but the pages have changed, and it may be back "
                    f"as {' or '.join(strangers)}. If so, remove that from the wrapper."
                )

    def _note_untaught(self, merged: Wrapper) -> None:
        """New examples may be of a field that was renamed, or from the pages of a removed template."""
        for name in sorted(self._taught):
            at = ("fields", name)
            was_made = any(values_at(template, at) for template in self._made.templates)
            if was_made and not any(values_at(template, at) for template in merged.templates):
                self._notes.append(
                    f"The field {name} was taught, but your edits to the wrapper leave no column of that "
                    "name. Take the edit back, or change the examples file."
                )

    def _outside_templates(self) -> Wrapper:
        current, made = self._current, self._made
        edits = []
        for edit in current.edits:
            if edit.at == ("encoding",) and made.encoding != current.encoding:
                self._notes.append("Your edit to `encoding` no longer applies: --encoding gave another.")
            elif edit.at == ("teaching",) and made.teaching != current.teaching:
                self._notes.append(
                    "Your edit to `teaching` no longer applies: the examples file replaces it."
                )
            else:
                edits.append(edit)
        merged = Merger(edits).keys(current, made, (), ("hosts", "noise"))
        for key in ("hosts", "noise"):
            # An emptied list says "any host" or "no noise", which a new entry would undo.
            if not getattr(current, key) and any(edit.at == (key,) for edit in edits):
                merged = replace(merged, **{key: ()})
        return replace(merged, edits=tuple(edits))
