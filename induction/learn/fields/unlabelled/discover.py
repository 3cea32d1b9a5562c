"""Fields with no labels.

The pages are aligned by caption and by place. Each place that varies is a column, whose cells then serve
as examples to the learner that teaching uses. What the site declares for machines is added, duplicates
are dropped, and the best come first.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from msgspec.structs import replace

from induction.learn.column_names import unique
from induction.learn.fields.choose import Effort
from induction.learn.fields.duplicates import Seen, Texts, says_the_same
from induction.learn.fields.goals import Goal, is_placeholder
from induction.learn.fields.learn import column as texts_of
from induction.learn.fields.learn import learn_field
from induction.learn.fields.locate import spots_in
from induction.learn.fields.nodes import Spot
from induction.learn.fields.profiles import take_profile
from induction.learn.fields.study import Study
from induction.learn.fields.unlabelled import bylines
from induction.learn.fields.unlabelled.attributes import attribute_columns
from induction.learn.fields.unlabelled.captioned import CaptionedColumns
from induction.learn.fields.unlabelled.columns import Column, Source
from induction.learn.fields.unlabelled.declared import declared_fields
from induction.learn.fields.unlabelled.landmarks import Landmarks
from induction.learn.fields.unlabelled.naming import column_name
from induction.learn.fields.unlabelled.parts import part_fields
from induction.learn.fields.unlabelled.places import Places
from induction.learn.fields.unlabelled.ranking import Ranking
from induction.learn.fields.unlabelled.uncaptioned import uncaptioned_columns
from induction.learn.sample import TemplateSample
from induction.wrapper.fields import Field
from induction.wrapper.records import Records

MAX_FIELDS = 40
"""About as many columns as a person will read; more can be taught."""

# Alignment makes a few mistakes of its own, and a column's place is already known.
_EFFORT = Effort(tries=60, fits=3, tolerance=0.15, whole_lists=True)
# A part ranks just under the text that it is cut from, and a declared value under most that are shown.
_PART_DISCOUNT = 0.4
_DECLARED_MERIT = 0.6
# A byline is taken as the page shows it, unless the markup has it on this many more of the pages.
_DECLARED_LEAD = 0.3
_BYLINE_TRIES = 3


@dataclass(frozen=True, eq=False)
class _Found:
    field: Field
    texts: Texts
    merit: float = 0.0
    is_named: bool = True
    """Whether the page itself gave the field its name."""

    @property
    def values(self) -> list[str]:
        return [text for page in self.texts for text in page]

    @property
    def fill(self) -> float:
        return sum(map(bool, self.texts)) / len(self.texts)

    @property
    def varies(self) -> bool:
        return len({tuple(texts) for texts in self.texts if texts}) > 1


def discover_fields(
    sample: TemplateSample, study: Study, main_list: Sequence[Records] = ()
) -> tuple[Field, ...]:
    """`study` holds the sample's documents, in their order. Posts in `main_list` give no fields."""
    landmarks = Landmarks(sample, study)
    places = Places(sample.vocabulary, landmarks.central)
    captioned = CaptionedColumns(study, places)
    columns = captioned.columns()
    columns += uncaptioned_columns(study, places, captioned.used) + attribute_columns(study, places)
    # What follows a thread's first post is another post, or the board's own: who is online.
    threads = " | ".join(layout.each for layout in main_list if layout.text)
    if threads:
        firsts = [next(iter(scope.elements(threads)), None) for scope in study.scopes]
        columns = [column for column in columns if not landmarks.is_past(column, firsts)]
    declared = [_Found(field, texts_of(field, study), _DECLARED_MERIT) for field in declared_fields(study)]
    central = [column for column in columns if not places.of(column.first.node).aside]
    first = list(_bylines(central, declared, study, landmarks))
    ranking = Ranking(columns, sample, study, places, landmarks, is_signed=bool(first))
    first = first if ranking.is_article else []
    row = ([[title or ""] for title in sample.titles], [[content.text] for content in sample.contents])
    seen = Seen([*row, *(own.texts for own in first)])
    taken = {"author", "date"} if ranking.is_article else set()
    # In an article, the picture nearest the headline may as well be the author's portrait.
    stated = {own.field.name for own in declared if own.varies} & {"image"} if ranking.is_article else set()
    found = list(_shown(ranking.merits(), study, seen, taken | stated))
    if not ranking.is_article:
        found += [part for whole in found for part in _parts(whole, study) if seen.add(part.texts)]
    found = [_named_as_declared(own, declared) for own in found]
    taken |= {own.field.name for own in found}
    for own in declared:
        is_byline = ranking.is_article and own in (*_authors(declared), *_dates(declared))
        if own.varies and not is_byline and own.field.name not in taken and seen.add(own.texts):
            taken.add(own.field.name)
            found.append(own)

    fields: dict[str, Field] = {}
    for own in [*first, *sorted(found, key=lambda own: -own.merit)][:MAX_FIELDS]:
        name = unique(own.field.name, fields)
        fields[name] = replace(own.field, name=name)
    return tuple(fields.values())


def _shown(merits: Mapping[Column, float], study: Study, seen: Seen, reserved: set[str]) -> Iterator[_Found]:
    """A field for each column that says something new, best first."""
    names: list[str] = []
    for column in islice(merits, 2 * MAX_FIELDS):
        name, is_named = column_name(column)
        cells = [[cell.text for cell in column.cells.get(page, ())] for page in range(len(study))]
        # Two captions say two things, even if a small sample gives them the same few values.
        is_detail = column.source is Source.CAPTION and len(set(column.texts)) < 3 and name not in names
        is_second = column.source is Source.ATTRIBUTE and name in names
        if is_second or name in reserved or len(names) == MAX_FIELDS or not (is_detail or seen.is_new(cells)):
            continue
        found = _learned(name, column, study)
        if found and (found.varies or not column.variety):
            names.append(name)
            seen.add(cells)
            yield _Found(found.field, found.texts, merits[column], is_named)


def _learned(name: str, column: Column, study: Study, *, may_spread: bool = False) -> _Found | None:
    """With `may_spread`, the rule may find values on pages where alignment found none."""
    goals = [
        goal
        for goal in _goals(column, len(study))
        if goal.values or not (may_spread or _missed(column, goal.page, study))
    ]
    field = learn_field(name, goals, study, many=column.many, effort=_EFFORT)
    return _Found(field, texts_of(field, study)) if field else None


def _missed(column: Column, page: int, study: Study) -> bool:
    """Whether the page has the column's stock phrase, so that alignment, not the page, lacks the value."""
    if column.source is not Source.PHRASE or column.many or page in column.cells:
        return False
    return any(text == column.caption for _, text in study.texts[page])


def _goals(column: Column, pages: int) -> list[Goal]:
    """Rules are written from the longest cell and from one that needs a cut, and tried on those first."""
    real = {page: cells for page, cells in column.cells.items() if not is_placeholder(cells[0].text)}
    by_size = sorted(real, key=lambda page: len(real[page]))
    is_cut = (page for page in real if real[page][0].text != real[page][0].node.text)
    seeds = [*by_size[-1:], *(list(islice(is_cut, 2))[-1:] or by_size[:1])]
    present = []
    for page in dict.fromkeys([*seeds, *real]):
        text, node = real[page][0]
        spots = (spots_in(node, text) or [Spot(node)]) if page in seeds else []
        present.append(Goal(page, tuple(cell.text for cell in real[page]), tuple(spots)))
    absent = [Goal(page, ()) for page in range(pages) if page not in real]
    # Mixed, so that a bad rule fails early, whether it finds too little or too much.
    return [goal for pair in zip_longest(present, absent) for goal in pair if goal]


def _parts(whole: _Found, study: Study) -> Iterator[_Found]:
    for field in part_fields(whole.field, whole.values) if whole.fill > 0.5 else ():
        # The whole text has been checked already, and one that lacks a part is no fault.
        profile = replace(take_profile(texts := texts_of(field, study), free=True), always=False)
        part = _Found(replace(field, profile=profile), texts, whole.merit - _PART_DISCOUNT, is_named=False)
        if part.varies:
            yield part


def _named_as_declared(found: _Found, declared: Sequence[_Found]) -> _Found:
    """A value that the page does not name takes the name under which its markup declares it."""
    for other in () if found.is_named else declared:
        if says_the_same(found.texts, other.texts):
            return _Found(replace(found.field, name=other.field.name), found.texts, found.merit)
    return found


def _bylines(
    columns: Sequence[Column], declared: Sequence[_Found], study: Study, landmarks: Landmarks
) -> Iterator[_Found]:
    for name, shown, stated in (
        ("author", bylines.author_columns(columns, landmarks), _authors(declared)),
        ("date", bylines.date_columns(columns, landmarks), _dates(declared)),
    ):
        learned = (_learned(name, column, study, may_spread=True) for column in shown[:_BYLINE_TRIES])
        options = [(own.fill + _DECLARED_LEAD, own) for own in islice(filter(None, learned), 1)]
        options += ((own.fill, own) for own in stated)
        if options:
            best = max(options, key=lambda option: option[0])[1]
            yield _Found(replace(best.field, name=name), best.texts)


def _authors(declared: Sequence[_Found]) -> list[_Found]:
    # One <meta> author on every page, whom no page shows, is the site or its software.
    named = (own for own in declared if bylines.is_declared_author(own.field.name, own.values))
    return [own for own in named if own.varies or own.field.rules[0].json]


def _dates(declared: Sequence[_Found]) -> list[_Found]:
    return [own for own in declared if own.varies and bylines.is_declared_date(own.field.name, own.values)]
