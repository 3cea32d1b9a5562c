"""Fields with no labels.

The pages are aligned by caption and by place. Each place that varies is a column, whose cells then serve
as examples to the learner that teaching uses. What the site declares for machines is added, duplicates
are dropped, and the best come first.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace as evolve
from itertools import islice, zip_longest

from msgspec.structs import replace

from induction.learn.fields.attributes import attribute_columns
from induction.learn.fields.bylines import find_author, find_date
from induction.learn.fields.captioned import CaptionedColumns
from induction.learn.fields.choose import Effort
from induction.learn.fields.columns import Column, Source
from induction.learn.fields.declared import declared_fields
from induction.learn.fields.found import Found
from induction.learn.fields.goals import Goal, is_placeholder
from induction.learn.fields.learn import column as texts_of
from induction.learn.fields.learn import learn_field, profiled, with_blanks
from induction.learn.fields.locate import match_key, spots_in
from induction.learn.fields.names import unique
from induction.learn.fields.nodes import Spot
from induction.learn.fields.parts import part_fields
from induction.learn.fields.ranking import Ranking
from induction.learn.fields.study import Study
from induction.learn.fields.uncaptioned import uncaptioned_columns
from induction.learn.sample import TemplateSample
from induction.wrapper.fields import Field

MAX_FIELDS = 36
"""About as many columns as a person will read; more can be taught."""

# Alignment makes a few mistakes of its own, and a found column's place is already known.
_EFFORT = Effort(tries=80, fits=3, tolerance=0.15, whole_lists=True)
_SEEDS = 2
_SAME_SHARE = 0.8
_DECLARED_MERIT = 0.2
_PART_DISCOUNT = 0.4
_MIN_DECLARED_FILL = 0.3


def discover_fields(sample: TemplateSample, study: Study) -> tuple[Field, ...]:
    """`study` holds the sample's documents, in their order."""
    if len(study) < 2:
        return ()
    ranking = Ranking(sample, study)
    captioned = CaptionedColumns(study, ranking.places)
    columns = captioned.columns()
    columns += uncaptioned_columns(study, ranking.places, captioned.used)
    columns += attribute_columns(study, ranking.places)
    seen = _Seen(sample)
    shown = list(_shown_fields(ranking.ranked(columns), study, ranking, seen))
    parts = [part for whole in shown for part in _parts(whole, study) if seen.add(part.texts)]
    declared = list(_declared_fields(study))
    found = [_named_as_declared(own, declared) for own in (*shown, *parts)]
    bylines = _bylines([*found, *declared]) if ranking.is_article(columns) else {}
    taken = {own.field.name for own in found} | bylines.keys()
    found += [own for own in declared if seen.add(own.texts) and own.field.name not in taken]
    rest = sorted((own for own in found if own not in bylines.values()), key=lambda own: -own.merit)
    fields: dict[str, Field] = {name: replace(own.field, name=name) for name, own in bylines.items()}
    for own in rest[: MAX_FIELDS - len(fields)]:
        name = unique(own.field.name, fields)
        fields[name] = replace(own.field, name=name)
    return tuple(fields.values())


class _Seen:
    """The columns so far, the row's title and text among them."""

    def __init__(self, sample: TemplateSample) -> None:
        self._columns = [_keys([title] if title else [] for title in sample.titles)]
        self._texts = [match_key(content.text) for content in sample.contents]

    def add(self, texts: Iterable[Sequence[str]]) -> bool:
        """Remember the column, and say whether it is new."""
        is_new = self.is_new(texts := list(texts))
        self._columns.append(_keys(texts))
        return is_new

    def is_new(self, texts: Sequence[Sequence[str]]) -> bool:
        filled = [(page, key) for page, key in enumerate(_keys(texts)) if key]
        enough = _SAME_SHARE * len(filled)
        if sum(key == self._texts[page] for page, key in filled) >= enough:
            return False
        return all(sum(other[page] == key for page, key in filled) < enough for other in self._columns)


def _keys(texts: Iterable[Sequence[str]]) -> list[str]:
    return ["".join(map(match_key, dict.fromkeys(page))) for page in texts]


def _shown_fields(
    merits: Mapping[Column, float], study: Study, ranking: Ranking, seen: _Seen
) -> Iterator[Found]:
    kept: Counter[str] = Counter()
    for column in islice(merits, 2 * MAX_FIELDS):
        name, is_named = ranking.name(column)
        is_shown = column.source is not Source.ATTRIBUTE
        cells = [[cell.text for cell in column.cells.get(page, ())] for page in range(len(study))]
        # Two captions say two things, even if a small sample gives them the same few values.
        is_new = seen.is_new(cells) or (
            column.source is Source.CAPTION and len(set(column.texts)) < 3 and not kept[name]
        )
        if not is_new or kept.total() == MAX_FIELDS or (kept[name] and not is_shown):
            continue
        field = learn_field(name, _goals(column, len(study)), study, many=column.many, effort=_EFFORT)
        texts = texts_of(field, study) if field else []
        if field and len({tuple(own) for own in texts if own}) > (column.variety > 0):
            kept[name] += 1
            seen.add(cells)
            yield Found(
                field,
                texts,
                merits[column],
                ranking.hints(column),
                ranking.nearness(column),
                is_shown,
                is_named,
            )


def _goals(column: Column, pages: int) -> list[Goal]:
    real = {page: cells for page, cells in column.cells.items() if not is_placeholder(cells[0].text)}
    by_size = sorted(real, key=lambda page: len(real[page]))
    seeds = by_size[-1:] + by_size[: _SEEDS - 1]
    goals = []
    for page, cells in sorted(real.items(), key=lambda pair: pair[0] not in seeds):
        text, node = cells[0]
        spots = (spots_in(node, text) or [Spot(node)]) if page in seeds else []
        goals.append(Goal(page, tuple(cell.text for cell in cells), tuple(spots)))
    absent = [Goal(page, ()) for page in range(pages) if page not in real]
    # Mixed, so that a bad rule fails early, whether it finds too little or too much.
    return [goal for pair in zip_longest(goals, absent) for goal in pair if goal]


def _declared_fields(study: Study) -> Iterator[Found]:
    for field in declared_fields(study):
        field = with_blanks(field, (), study)
        found = Found(field, texts_of(field, study), 0.0, field.name)
        if found.fill >= _MIN_DECLARED_FILL:
            varies = len({tuple(texts) for texts in found.texts if texts}) > 1
            if varies or field.name == "author":
                yield evolve(
                    found,
                    field=profiled(field, study),
                    merit=_DECLARED_MERIT + found.fill / 2 - 0.5 * field.many,
                )


def _parts(whole: Found, study: Study) -> Iterator[Found]:
    for field in part_fields(whole.field, whole.values) if whole.fill > 0.5 else ():
        texts = texts_of(field, study)
        if len({tuple(own) for own in texts}) > 1:
            yield evolve(
                whole,
                field=profiled(field, study, positional=True),
                texts=texts,
                merit=whole.merit - _PART_DISCOUNT,
                is_named=False,
            )


def _named_as_declared(found: Found, declared: Sequence[Found]) -> Found:
    """A value that the page does not name takes the name under which its markup declares it."""
    for other in () if found.is_named else declared:
        if sum(
            bool(a) and a == b for a, b in zip(found.texts, other.texts, strict=True)
        ) >= _SAME_SHARE * sum(map(bool, found.texts)):
            return evolve(
                found, field=replace(found.field, name=other.field.name), hints=f"{found.hints}_{other.hints}"
            )
    return found


def _bylines(found: Sequence[Found]) -> dict[str, Found]:
    chosen = {"author": find_author(found), "date": find_date(found)}
    return {name: own for name, own in chosen.items() if own}
