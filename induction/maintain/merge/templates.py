"""Carrying one template's edits into its successor, as far as the pages allow.

An edit ends, with a note, in three cases: newer examples speak of its field; a repair has found its field
elsewhere; or the site has changed so that the edit would spoil the rows. On pages that the edited version
was made from, everything stays as the person wrote it, even a rule that matches nothing.

What a person removed stays out, even when a learner finds it again under another name or XPath:

    removed:  the field `isbn`, read by //td[@class="isbn"]
    made:     a new field `code`, read by //tr[3]/td[2]

If the two rules give the same texts on every page, `code` is the removed field, and is removed too.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from induction.maintain.merge.matches import RuleMatch, idle, idle_note, matches, nodes, texts
from induction.maintain.merge.parts import Merger
from induction.page.model import Document
from induction.page.xpath import exists
from induction.store.edits import template_edits
from induction.wrapper.content import read_content
from induction.wrapper.fields import Field
from induction.wrapper.model import Edit, Template
from induction.wrapper.places import Place, column_name, values_at
from induction.wrapper.routing import fit

# A headline that is the same on this many pages is the site's name.
_SAME_TITLES = 3
# The places at which an edit can keep pages from being read, the smallest first.
_SUSPECTS: tuple[Place, ...] = (
    ("content", "most"),
    ("content", "optional"),
    ("content", "keep"),
    ("content", "drop"),
    ("content",),
    ("marks",),
)


@dataclass(eq=False)
class TemplateMerge:
    edited: Template
    made: Template
    documents: Sequence[Document]
    """The pages of `made`."""
    are_new: bool
    """Whether the edited version was made from none of these pages."""
    is_repair: bool
    taught: Collection[str]
    """The fields of which the examples or the schema say something new."""
    notes: list[str] = field(default_factory=list)
    _edits: list[Edit] = field(default_factory=list)
    _removals: list[Edit] = field(default_factory=list)

    def run(self) -> Template:
        is_added = Edit("added") in self.edited.edits
        self._edits = _spelt_out(self.edited, self.made) if is_added else list(self.edited.edits)
        whole = list(self._edits)
        self._yield_to_teaching()
        if self.is_repair:
            self._yield_to_repair()
        if self.are_new:
            self._end_idle()
            self._end_harmful()
        self._removals, notes = comebacks(self.edited, self._merged(self._edits), self.documents, self.taught)
        self.notes += notes
        merged = self._merged(self._edits)
        for match in idle(merged, self._edits, self.documents):
            # A page need not have what is dropped. But new pages may have it under another name.
            if not match.is_optional or (self.are_new and (self.is_repair or match.at != ("unless",))):
                self.notes.append(idle_note(self.edited, match))
        if is_added and self._edits == whole:
            return replace(merged, edits=self.edited.edits)
        return replace(merged, edits=tuple(with_removals_renewed(self._edits, self.made)))

    def _merged(self, edits: Sequence[Edit]) -> Template:
        merged = Merger([*edits, *self._removals], self.is_repair).template(self.edited, self.made)
        # More entries would undo a choice of marks or of content, so one that still holds stays whole.
        if not self.is_repair and self._stands(edits, ("marks",), self.edited.marks):
            merged = replace(merged, marks=self.edited.marks)
        content = self.edited.content
        if content and merged.content and self._stands(edits, ("content", "keep"), content.keep):
            merged = replace(merged, content=replace(merged.content, keep=content.keep))
        return replace(merged, edits=tuple(edits))

    def _stands(self, edits: Sequence[Edit], at: Place, xpaths: Sequence[str]) -> bool:
        if not any(edit.at == at for edit in edits):
            return False
        is_found = (any(exists(document.root, xpath) for document in self.documents) for xpath in xpaths)
        return not self.are_new or all(is_found)

    def _yield_to_teaching(self) -> None:
        for edit in list(self._edits):
            name = column_name(edit.at[:2] if edit.at[:1] == ("fields",) else edit.at[:1])
            if name not in self.taught:
                continue
            self._edits.remove(edit)
            if _bare(values_at(self.edited, edit.at)) != _bare(values_at(self.made, edit.at)):
                self._note(f"the field {name}", "the examples file now says otherwise")

    def _yield_to_repair(self) -> None:
        """A repair knows a field by its trace, so it can tell when the person's rule reads another value."""
        traces = self.edited.baseline.fields if self.edited.baseline else {}
        repaired = {match.at: match.found for match in matches(self.made, self.documents) if not match.item}
        for match in matches(self._merged(self._edits), self.documents):
            trace = traces.get(column_name(match.at))
            edit = match.owner(self._edits)
            if edit is None or match.at[-1] != "rules" or trace is None or not trace.look.filled:
                continue
            if match.found != repaired.get(match.at):
                self._end([edit], str(match), "it does not read that value on the changed pages")

    def _end_idle(self) -> None:
        """A field's idle rule gives null, and an idle `drop` does nothing. Other idle rules do harm."""
        for match in idle(self._merged(self._edits), self._edits, self.documents):
            edit = match.owner(self._edits)
            if edit is None or match.is_optional or match.at[-1] == "rules":
                continue
            # A kept part may just be rare, and a `content` that was written whole may have other parts.
            if match.at == ("content", "keep") and not (self.is_repair and edit.item):
                continue
            self._end([edit], str(match), "it matches nothing on the new pages")

    def _end_harmful(self) -> None:
        is_constant = _has_one_title(self._merged(self._edits), self.documents)
        if self.is_repair and is_constant and not _has_one_title(self.made, self.documents):
            self._end(self._within("title"), "title", "it gives the same text on all the new pages")
        possible = self._pages_read(self.made)
        for at in _SUSPECTS:
            read = self._pages_read(self._merged(self._edits))
            if 2 * read >= possible:
                break
            others = [edit for edit in self._edits if not edit.is_within(*at)]
            if self._pages_read(self._merged(others)) > read:
                self._end(self._within(*at), ".".join(at), "with it, most of the new pages are not read")

    def _pages_read(self, template: Template) -> int:
        """How many pages fit, and give a text if they should. `unless` turns pages away on purpose."""
        template, count = replace(template, unless=()), 0
        for document in self.documents:
            found, rule = fit(template, document.root), template.content
            if found and (rule is None or read_content(rule, found.roots, None).blocks):
                count += 1
        return count

    def _within(self, *at: str) -> list[Edit]:
        return [edit for edit in self._edits if edit.is_within(*at)]

    def _end(self, edits: Sequence[Edit], subject: str, reason: str) -> None:
        if edits:
            self._edits = [edit for edit in self._edits if edit not in edits]
            self._note(subject, reason)

    def _note(self, subject: str, reason: str) -> None:
        self.notes.append(
            f"Template {self.edited.name}: your edit to {subject} no longer applies: {reason}. "
            "Check what has taken its place in the wrapper."
        )


def _spelt_out(added: Template, made: Template) -> list[Edit]:
    """A template that a person added, as edits that can end one at a time."""
    edits = list(template_edits(Template(added.name, ()), added))
    for key in ("title", "content", "records"):
        if not getattr(added, key):
            edits.append(Edit("changed", (key,)))
    names = [own.name for own in added.fields]
    edits += [Edit("removed", ("fields", new.name)) for new in made.fields if new.name not in names]
    return edits


def _bare(values: list[object]) -> list[object]:
    """Keeping a field on the marking page gives it a new profile, which is no change of mind."""
    return [getattr(value, "rules", value) for value in values]


def _has_one_title(template: Template, documents: Sequence[Document]) -> bool:
    titles = matches(Template(template.name, (), title=template.title), documents)
    found = [texts[0] for match in titles for texts in match.found if texts]
    return len(found) >= _SAME_TITLES and len(set(found)) == 1


def comebacks(
    edited: Template, merged: Template, documents: Sequence[Document], taught: Collection[str]
) -> tuple[list[Edit], list[str]]:
    """Removals for what has come back, and a sentence for each removal that cannot be checked.

    The `taught` fields were asked for just now, and stay.
    """
    news = []
    for match in matches(merged, documents):
        if _is_new(match, edited) and column_name(match.at).partition(".")[0] not in taught:
            news.append(match)
    removals, notes = [], []
    for edit in merged.edits:
        peers = [match for match in news if _is_peer(match, edit)]
        is_checked = False
        for match in peers:
            before, now = _compared(edit, match, merged)
            is_checked = is_checked or any(before)
            if any(before) and before == now:
                removals.append(Edit("removed", match.at if match.item else match.at[:-1], match.item))
        if peers and not is_checked and edit.action == "removed" and edit.at != ("marks",):
            name = f"{'.'.join(edit.at)} {edit.item}" if edit.item else f"the field {column_name(edit.at)}"
            notes.append(
                f"Template {edited.name}: you removed {name}, but the pages have changed, and it may be "
                f"back as {' or '.join(map(str, peers))}. If so, remove that from the wrapper."
            )
    return removals, notes


def with_removals_renewed(edits: Sequence[Edit], made: Template) -> list[Edit]:
    """A removed field that is found again under its name is known by its new rule from now on."""
    renewed = []
    for edit in edits:
        found = values_at(made, edit.at) if edit.action == "removed" and edit.rule else []
        is_taken = any(other.at == edit.at and other.action != "removed" for other in edits)
        if found and not is_taken and isinstance(found[0], Field) and found[0].rules:
            edit = replace(edit, rule=found[0].rules[0])
        renewed.append(edit)
    return renewed


def _is_new(match: RuleMatch, edited: Template) -> bool:
    if match.item:
        return not any(match.item in items for items in values_at(edited, match.at))
    return match.at[-1] == "rules" and not values_at(edited, match.at)


def _is_peer(match: RuleMatch, edit: Edit) -> bool:
    """Whether the rule stands in the list that the edit took something from."""
    if edit.item:
        return edit.action == "removed" and edit.at == match.at
    field = edit.at if edit.action == "removed" else edit.at[:-1]
    return edit.rule is not None and not match.item and field[:-1] == match.at[:-2]


def _compared(
    edit: Edit, match: RuleMatch, merged: Template
) -> tuple[list[list[object]], list[list[object]]]:
    """What the removed rule finds, and what the new one does."""
    if edit.rule is None:
        return nodes(edit.item, match.scopes), match.found
    return texts([edit.rule], match.scopes), texts(values_at(merged, match.at)[0][:1], match.scopes)
