"""Keeping out what a person removed, when a learner finds it again under another name or XPath.

    removed:  the field `isbn`, read by //td[@class="isbn"]
    made:     a new field `code`, read by //tr[3]/td[2]

If the two rules give the same texts on every page, `code` is the removed field, and is removed too.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from induction.maintain.merge.matches import RuleMatch, matches, nodes, texts
from induction.page.model import Document
from induction.wrapper.fields import Field
from induction.wrapper.model import Edit, Template
from induction.wrapper.places import column_name, values_at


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
