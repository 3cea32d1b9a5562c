"""A taught group named `records` as the page's main list, and the other way round."""

from collections.abc import Iterator, Sequence

from induction.learn.fields.study import Study
from induction.learn.teach.groups import inner_study
from induction.page.model import Element
from induction.wrapper.fields import Field, Rule
from induction.wrapper.records import TEXT_KEY, Passage, Records
from induction.wrapper.teaching import RECORDS


def is_main_list(field: Field) -> bool:
    return field.name == RECORDS and field.many and bool(field.members)


def as_records(group: Field, known: Sequence[Records], study: Study) -> Records:
    """A member named `text` becomes a post's text, less the signatures that a `known` layout leaves out."""
    each = " | ".join(rule.xpath for rule in group.rules)
    hidden = any(rule.hidden for rule in group.rules)
    text = next((member for member in group.members if member.name == TEXT_KEY), None)
    if (
        text is None
        or text.many
        or text.format
        or text.rules != tuple(Rule(rule.xpath) for rule in text.rules)
    ):
        return Records(each, group.members, hidden=hidden)
    keep, scopes = text.rules[0].xpath, inner_study(group, study).scopes
    holders = [scope.elements(keep) for scope in scopes]
    if any(len(found) != len(scope.nodes(keep)) for found, scope in zip(holders, scopes, strict=True)):
        return Records(each, group.members, hidden=hidden)
    passage = next(
        (Passage(keep, own.drop, own.until) for own in _passages(known, study, holders)), Passage(keep)
    )
    others = tuple(member for member in group.members if member is not text)
    return Records(each, others, passage, hidden=hidden)


def as_group(layout: Records) -> Field:
    text = [Field(TEXT_KEY, (Rule(layout.text.keep),))] if layout.text else []
    return Field(
        RECORDS, (Rule(layout.each, hidden=layout.hidden),), many=True, members=(*layout.fields, *text)
    )


def _passages(
    layouts: Sequence[Records], study: Study, holders: Sequence[Sequence[Element]]
) -> Iterator[Passage]:
    """The passages that are read from these same elements."""
    taught = {element for found in holders for element in found}
    for layout in layouts:
        scopes = inner_study(as_group(layout), study).scopes
        if layout.text and any(taught.intersection(scope.elements(layout.text.keep)) for scope in scopes):
            yield layout.text
