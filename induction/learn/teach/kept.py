"""Found fields that a schema takes over with their rules. Keeping one changes none of its values.

    found:  records, in two layouts, with `author`, `date` and a `text` that leaves out signatures
    schema: records: {rules: [the first layout's], fields: {writer: {rules: [author's]}, text: {rules: …}}}

A schema's entry says less than a found field does. So what it left as it was is taken from the found one:
here both layouts, each with its own rule for `writer`, and the text still without signatures.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from induction.learn.columns.units import PageSet
from induction.learn.teach.schema import as_group
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import DATE_TYPES, NUMBER_TYPES
from induction.wrapper.records import TEXT_KEY, Passage, Records
from induction.wrapper.teaching import Spec


def spec_of(field: Field) -> Spec:
    """The schema's entry that keeps the field as it is."""
    form = field.format
    kind = form.type if form else "text"
    return Spec(
        kind,
        field.many,
        field.required,
        {member.name: spec_of(member) for member in field.members},
        field.rules,
        decimal=form.decimal if form and kind in NUMBER_TYPES else None,
        date_order=form.date_order if form and kind in DATE_TYPES else None,
        end=form.end if form else None,
    )


def with_kept_fields(
    shares: Mapping[str, Sequence[Field]], schema: Mapping[str, Spec], found: Mapping[str, Sequence[Field]]
) -> dict[str, list[Field]]:
    """Each template's taught fields. For one that was only kept, a template has what was `found` in it."""
    by_name = {template: {field.name: field for field in own} for template, own in shares.items()}
    for name, spec in schema.items():
        origins = [field.name for own in found.values() for field in own if spec_of(field) == spec]
        for template, fields in by_name.items() if origins and spec.rules else ():
            origin = name if name in origins else origins[0]
            fields.pop(name, None)
            if field := next((own for own in found[template] if own.name == origin), None):
                fields[name] = replace(field, name=name, minor=False)
    return {template: [own[name] for name in schema if name in own] for template, own in by_name.items()}


def as_records(group: Field, known: Sequence[Records], pages: PageSet) -> tuple[Records, ...]:
    """The main list that the group stands for. `known` are the layouts that were found."""
    if not known or as_group(known[0]).rules != group.rules:
        each = " | ".join(rule.xpath for rule in group.rules)
        layout = Records(each, hidden=any(rule.hidden for rule in group.rules))
        return (_with_members(layout, group, _passage(group, known, pages)),)
    first, *others = known
    originals = {member.name: _original(member, first) for member in group.members}
    members = []
    for member in group.members:
        original = originals[member.name]
        is_same = original is not None and spec_of(original) == spec_of(member)
        members.append(replace(original, name=member.name) if original and is_same else member)
    text = next((member for member in group.members if member.name == TEXT_KEY), None)
    is_same_text = text and first.text and spec_of(text) == Spec(rules=(Rule(first.text.keep),))
    passage = first.text if is_same_text else _passage(group, known, pages)
    layouts = [_with_members(first, replace(group, members=tuple(members)), passage)]
    for other in others:
        theirs, fields = {field.name: field for field in other.fields}, []
        for member in members:
            if own := theirs.get((originals[member.name] or member).name):
                fields.append(replace(own, name=member.name, format=member.format))
        layouts.append(replace(other, fields=tuple(fields), text=other.text if text else None))
    return tuple(layouts)


def _original(member: Field, layout: Records) -> Field | None:
    """The found member that it was made from, perhaps under another name."""
    same = [field for field in layout.fields if field.rules == member.rules]
    return min(same, key=lambda field: field.name != member.name, default=None)


def _with_members(layout: Records, group: Field, passage: Passage | None) -> Records:
    fields = tuple(member for member in group.members if not passage or member.name != TEXT_KEY)
    is_narrower = len(fields) < len(layout.fields)
    return replace(layout, fields=fields, text=passage, only=layout.only and not is_narrower)


def _passage(group: Field, known: Sequence[Records], pages: PageSet) -> Passage | None:
    """A member named `text` becomes a post's text, less the signatures that a `known` layout leaves out."""
    text = next((member for member in group.members if member.name == TEXT_KEY), None)
    if text is None or not text.rules or text.many or text.format:
        return None
    if text.rules != tuple(Rule(rule.xpath) for rule in text.rules):
        return None
    keep, units = text.rules[0].xpath, pages.inside(group).units
    if any(unit.scope.elements(keep) != unit.scope.nodes(keep) for unit in units):
        return None
    holders = {element for unit in units for element in unit.scope.elements(keep)}
    for other in known:
        for unit in pages.inside(as_group(other)).units:
            if other.text and holders.intersection(unit.scope.elements(other.text.keep)):
                return Passage(keep, other.text.drop, other.text.until)
    return Passage(keep)
