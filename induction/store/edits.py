"""Keeping a wrapper's list of edits up to date.

A version lists the edits that it was made with. What a person has done to it since joins that list, and
an edit that undoes a listed one takes it off:

    listed:  `.//nav` added at [content, drop];  [fields, imprint] renamed, was publisher
    since:   `.//nav` removed at [content, drop];  [fields, house] renamed, was imprint
    gives:   [fields, house] renamed, was publisher
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from induction.store.differences import is_reordered, key_edits, paired, summary, template_edits
from induction.wrapper.baseline import Baseline
from induction.wrapper.model import Edit, Template, Wrapper
from induction.wrapper.places import Place, column_name, fields_by_place, values_at


def with_edits_recorded(written: Wrapper, now: Wrapper) -> Wrapper:
    """`now`, listing also the edits by which it differs from what the program wrote."""
    pairs = paired(
        written.templates,
        now.templates,
        [
            lambda t: (t.name, t.marks, t.unless),
            lambda t: (t.marks, t.unless, t.baseline),
            lambda t: t.baseline and (t.name, t.baseline),
            lambda t: t.name,
            lambda t: t.baseline,
            lambda t: t.marks,
        ],
    )
    edits = _joined(now.edits, key_edits(written, now, (), ("hosts", "encoding", "noise", "teaching")), now)
    templates = []
    for place, template in enumerate(now.templates):
        removals = [edit for edit in edits if edit.marks and edit.marks == template.marks]
        if place in pairs:
            templates.append(_recorded(written.templates[pairs[place]], template))
        elif removals:
            edits.remove(removals[0])
            templates.append(template)
        else:
            # A baseline that came along with a copied template describes the other one's pages.
            templates.append(replace(template, edits=(Edit("added"),), baseline=None))
    for place, old in enumerate(written.templates):
        if place not in pairs.values() and Edit("added") not in old.edits:
            edits.append(Edit("removed", ("templates", old.name), marks=old.marks))
    if is_reordered(pairs):
        edits.append(Edit("reordered", ("templates",)))
    return replace(now, templates=tuple(templates), edits=tuple(dict.fromkeys(edits)))


def _recorded(written: Template, now: Template) -> Template:
    fresh = list(dict.fromkeys(template_edits(written, now)))
    baseline = _baseline_after(fresh, now)
    return replace(now, edits=tuple(_joined(now.edits, fresh, now)), baseline=baseline)


def _joined(listed: Sequence[Edit], fresh: Iterable[Edit], now: Template | Wrapper) -> list[Edit]:
    fresh = list(fresh)
    renames = [edit for edit in fresh if edit.action == "renamed" and edit.at]
    edits = list(listed)
    # Removed fields go first, while the listed edits still call them by the same names.
    for edit in fresh:
        if edit.action == "removed" and not edit.item:
            edits = _with_field_removed(edits, edit, renames)
    for place, edit in enumerate(edits):
        if edit.action != "removed" or edit.item:
            edits[place] = replace(edit, at=_renamed(edit.at, renames))
        else:
            edits[place] = replace(edit, at=(*_renamed(edit.at[:-1], renames), *edit.at[-1:]))
    for edit in fresh:
        if edit.action != "removed" or edit.item:
            edits = _with_edit(edits, edit, now)
    return edits


def _with_field_removed(edits: list[Edit], removal: Edit, renames: Sequence[Edit]) -> list[Edit]:
    """The field's other edits go with it, and it is listed under the name and rule that the program gave."""
    at = (*_former(removal.at[:-1], renames), removal.at[-1])
    removal = replace(removal, at=at)
    kept = []
    for edit in edits:
        if not edit.is_within(*at) or (edit.at == at and edit.action == "removed"):
            kept.append(edit)
        elif edit.at == at and edit.action == "renamed":
            removal = replace(removal, at=(*at[:-1], edit.was))
        elif edit.at == (*at, "rules"):
            removal = replace(removal, rule=edit.rule)
    return kept if _is_own(at, edits) else [*kept, removal]


def _with_edit(edits: list[Edit], edit: Edit, now: Template | Wrapper) -> list[Edit]:
    for earlier in edits:
        if (earlier.at, earlier.item) != (edit.at, edit.item):
            continue
        others = [other for other in edits if other is not earlier]
        actions = (earlier.action, edit.action)
        values = values_at(now, edit.at)
        if edit.item and earlier.action != edit.action:
            return others
        if actions == ("removed", "added") and any(f.rules[:1] == (earlier.rule,) for f in values):
            return others
        if actions == ("changed", "changed") and earlier.was in map(summary, values):
            return others
        if actions == ("renamed", "renamed") and earlier.was == (edit.at[-1] if edit.at else values[0].name):
            return others
        if earlier.action == edit.action:
            return edits
    return edits if _is_own(edit.at, edits) else [*edits, edit]


def _is_own(at: Place, edits: Sequence[Edit]) -> bool:
    """Whether the place is in a part that a person wrote whole."""
    return any(edit.covers(at) for edit in edits)


def _renamed(at: Place, renames: Sequence[Edit]) -> Place:
    """The place under the names that its fields have now."""
    new: Place = ()
    for name in at:
        matches = [edit.at for edit in renames if edit.at[:-1] == new and edit.was == name]
        new = matches[0] if matches else (*new, name)
    return new


def _former(at: Place, renames: Sequence[Edit]) -> Place:
    """The place under the names that its fields had."""
    names = {edit.at: edit.was for edit in renames}
    return tuple(names.get(at[: depth + 1], name) for depth, name in enumerate(at))


def _baseline_after(fresh: Sequence[Edit], now: Template) -> Baseline | None:
    """A trace follows its field to a new name. It is given up if the field now reads something else."""
    if now.baseline is None or not fresh:
        return now.baseline
    renames = [edit for edit in fresh if edit.action == "renamed" and edit.at]
    first_rules = {edit.at[:-1]: edit.rule for edit in fresh if edit.rule and edit.action == "changed"}
    traces = {}
    if "records" in now.baseline.fields:
        traces["records"] = now.baseline.fields["records"]
    for at, field in fields_by_place(now):
        # The person may have renamed the trace too, as a search and replace does.
        trace = now.baseline.fields.get(column_name(_former(at, renames)))
        trace = trace or now.baseline.fields.get(column_name(at))
        reads_the_same = at not in first_rules or field.members or first_rules[at] in field.rules[:1]
        if trace and reads_the_same and Edit("added", at) not in fresh:
            traces[column_name(at)] = trace
    return replace(now.baseline, fields=traces)
