"""Which of a site's templates a schema is about: those of one thing, those that list such things, or neither.

product page    name, price, brand and SKU are found                       the schema fills `fields`
category page   a name, and a list whose records have a name and a price   it fills `records`
about page      a name, as any page has a headline                         it is left empty
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import log1p

from msgspec.structs import replace

from induction.learn.carry import for_sibling, works
from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.fields import byline_of, is_listed
from induction.learn.rank.features import is_among_other_things
from induction.learn.rank.ranking import Ranked
from induction.learn.records import discover_records, records_of
from induction.learn.sample import TemplateSample
from induction.learn.schema.chances import Landmarks
from induction.learn.schema.clues import offered_columns
from induction.learn.schema.matching import Matched, match_schema, unfound
from induction.learn.schema.meanings import meaning_of
from induction.learn.shares import MOST
from induction.learn.teach.schema import full_schema
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template
from induction.wrapper.records import Records
from induction.wrapper.teaching import RECORDS, Spec, Teaching

# A captioned value of the page's own counts as much as this many columns of its list.
_CAPTION_WEIGHT = 3


@dataclass(frozen=True)
class Filling:
    """What a schema gives one template."""

    matched: Matched
    is_detail: bool
    """Whether its pages are each about one thing, and so get the schema's fields."""
    records: tuple[Records, ...] = ()


def fill_templates(
    teaching: Teaching,
    samples: Mapping[str, TemplateSample],
    taught: Mapping[str, Sequence[Field]],
    usual: int = 0,
) -> dict[str, Filling]:
    """`taught` has the fields of the templates that examples have shown to be detail pages.

    `usual` is how many telling fields the detail pages had in the last version.
    """
    matches = {}
    for name, sample in samples.items():
        if name in taught or teaching.decides_templates:
            pages = sample.short_pages
            barred = () if name in taught else _in_main_list(pages)
            landmarks = Landmarks(sample.titles, byline_of(sample, pages))
            matches[name] = match_schema(
                teaching.named, pages, taught.get(name, ()), barred=barred, landmarks=landmarks
            )
    most = max([usual, *(matched.strength for matched in matches.values())])
    largest = max(len(sample.documents) for sample in samples.values())
    fillings = {}
    for name, matched in matches.items():
        # Another layout of the same pages may show less. Unlike pages of other kinds, it is as common.
        pages = samples[name].short_pages
        is_list = any(_is_mostly(layout, pages) for layout in discover_records(pages)[:1])
        is_common = len(pages) >= MOST * largest and bool(matched.telling) and not is_list
        is_full = is_common or matched.strength >= MOST * most
        is_detail = _is_of_kind(matched, teaching.needs) and is_full
        if name in taught or (RECORDS in matched.fields and is_detail):
            fillings[name] = Filling(matched, True)
            continue
        listed, records = _as_list(teaching, pages)
        # A list's filters have a date or a price too, but only its records have names.
        if teaching.needs and _has_headline(listed) and not _has_headline(matched):
            is_detail = False
        if records and (not is_detail or (is_list and _is_rather_a_list(matched, listed, most))):
            fillings[name] = Filling(listed, False, records)
        else:
            fillings[name] = Filling(matched, is_detail)
    if matches and not (teaching.needs or any(own.is_detail or own.records for own in fillings.values())):
        # Nothing was found, and the rows of the commonest pages must say so.
        name = max(matches, key=lambda name: len(samples[name].documents))
        fillings[name] = Filling(matches[name], True)
    return fillings


def _is_rather_a_list(own: Matched, listed: Matched, most: int) -> bool:
    """Whether its records have more of the schema than the page itself. `most` is any template's strength."""
    # A car's page may be mostly a table of its versions, but a listing has few captions of its own.
    if _CAPTION_WEIGHT * len(own.captioned) >= len(listed.fields):
        return False
    if listed.strength == own.strength:
        return own.strength < most or len(listed.fields) > len(own.fields)
    return listed.strength > own.strength


def _is_of_kind(matched: Matched, needs: Collection[str]) -> bool:
    return not matched.telling.isdisjoint(needs) if needs else bool(matched.fields)


def _has_headline(matched: Matched) -> bool:
    return any(meaning_of(name).place == "headline" for name in matched.fields)


def _is_mostly(layout: Records, pages: PageSet) -> bool:
    """Whether the records hold most of what the pages say, unlike the teasers under a product."""
    held = 0.0
    for unit, information in zip(pages.units, pages.information, strict=True):
        spans = [unit.spans[own] for own in unit.scope.elements(layout.each) if own in unit.spans]
        # Two boxes that hold everything are the halves of one thing's page.
        if len(spans) > 2:
            held += information[spans[-1][1]] - information[spans[0][0]]
    return held > MOST * sum(information[-1] for information in pages.information)


def _in_main_list(pages: PageSet) -> set[Column]:
    """The price of a list's first product is not the page's."""
    main_list = discover_records(pages)
    offered = offered_columns(pages) if main_list else ()
    single = (own for own in offered if not own.column.many and not own.column.cut.json)
    return {own.column for own in single if _is_one_of_many(own) and is_listed(own, main_list)}


def _is_one_of_many(own: Ranked) -> bool:
    is_in_like_boxes = own.features["repeated_around"] > log1p(1) and own.column.crowd > 1
    return bool(own.column.crowd > 2 or is_in_like_boxes or own.features["in_card"])


def _as_list(teaching: Teaching, pages: PageSet) -> tuple[Matched, tuple[Records, ...]]:
    """The main list with the schema's columns, if its records are things of the schema's kind."""
    schema = {name: _in_record(spec) for name, spec in teaching.schema.items()}
    layouts = discover_records(pages)[:1] if RECORDS not in schema and RECORDS not in teaching.drop else ()
    if not layouts or _lists_other_things(layouts[0], pages):
        return Matched(), ()
    plain = {name: spec for name, spec in schema.items() if not spec.fields}
    records = records_of(layouts[0], pages)
    known = {own.name: Column.read(own, records) for own in layouts[0].fields if own.name in ("title", "url")}
    matched = match_schema(plain, records, landmarks=Landmarks((), known))
    is_whole = all(name in matched.fields for name, spec in plain.items() if spec.required)
    if not (_is_of_kind(matched, teaching.needs) and len(matched.fields) >= min(2, len(plain)) and is_whole):
        return matched, ()
    members = (matched.fields.get(name) or unfound(name, spec, absent=True) for name, spec in schema.items())
    return matched, (replace(layouts[0], fields=tuple(members), text=None, only=False),)


def _lists_other_things(layout: Records, pages: PageSet) -> bool:
    """The "Similar jobs" under an advert that has ended do not make its page a list of jobs."""
    items = Column.read(Field("", (Rule(layout.each),), many=True), pages)
    return bool(items.spans) and is_among_other_things(items)


def _in_record(spec: Spec) -> Spec:
    """A rule that was written for a whole page says nothing of a record."""
    return replace(spec, rules=(), was="")


def schema_fields(
    teaching: Teaching, filling: Filling, others: Sequence[Field], kept: Sequence[Field], pages: PageSet
) -> list[Field]:
    """A detail template's fields in the schema's order. `others` have examples or rules.

    One of the last version's that is `kept` stays while it works, with any edits.
    """
    fresh = {field.name: for_sibling(field, pages) for field in others} | filling.matched.fields
    old = {field.name: field for field in kept}
    fields = []
    for name, spec in full_schema(teaching).items():
        field = _renewed(old.get(name), fresh.get(name), pages)
        fields.append(field or unfound(name, spec, absent=spec.optional))
    return fields


def schema_records(
    filling: Filling, old: Sequence[Records], kept: set[str], pages: PageSet
) -> tuple[Records, ...]:
    """A list template's records, with the last version's rules for the `kept` names where those work."""
    if not filling.records or not old or old[0].each != filling.records[0].each:
        return filling.records
    layout, records = filling.records[0], records_of(filling.records[0], pages)
    before = {field.name: field for field in old[0].fields if field.name in kept}
    members = (_renewed(before.get(field.name), field, records) or field for field in layout.fields)
    return (replace(layout, fields=tuple(members)),)


def telling_count(template: Template, names: set[str]) -> int:
    """About how many telling fields it has among `names`: those that the page shows, less its headline."""
    fields = [field for field in template.fields if field.name in names and field.rules]
    shown = {
        field.rules[0] for field in fields if not field.rules[0].json and "/@" not in field.rules[0].xpath
    }
    return max(0, len(shown) - 1)


def _renewed(old: Field | None, fresh: Field | None, pages: PageSet) -> Field | None:
    if old is None or not (old.rules and works(old, pages)):
        # A field that had a rule keeps it, and goes on saying that it is missing.
        return fresh if fresh and fresh.rules else old if old and not old.absent else fresh
    return old
