"""Giving each wanted field the column that wins clearly, or none.

The surest field is settled first. Its column is then taken, and its place is a clue to its neighbours'.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from induction.learn.fields.goals import Goal
from induction.learn.fields.learn import learn_field
from induction.maintain.columns import Column, Columns
from induction.maintain.concepts import concepts
from induction.maintain.evidence import (
    MAX_NEIGHBOUR_POINTS,
    Wanted,
    neighbour_points,
    setting_points,
    value_points,
)
from induction.wrapper.baseline import Setting
from induction.wrapper.fields import Field, Rule

# Values of the right look, in about the right place, earn 2 or 3 points; a match needs a clue more.
MIN_POINTS = 4.0
# How far the winner must lead every column that gives other values.
_MIN_LEAD = 1.0
# The rule that is in place, if it still finds something, is right more often than not.
_INCUMBENT_POINTS = 1.5
# Settings are costly to work out, so only the columns whose values fit best get one.
_SHORTLIST = 100
# Whatever stands where a value stood has its setting, so the values themselves must not speak against it.
# A headline is exempt, as it may look like anything.
_MIN_VALUE_POINTS = -0.5


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    column: Column
    points: float


def find_columns(
    wanted: Sequence[Wanted], kept: Sequence[tuple[Wanted, Column]], columns: Columns
) -> dict[str, Match]:
    """The match of each wanted field that has one, by name. `kept` are the fields that still work."""
    offers = {many: _offer(columns, wanted, many) for many in {w.field.many for w in wanted}}
    rankings = {w: _ranking(w, offers[w.field.many], columns) for w in wanted}
    places: list[tuple[Setting, Setting]] = []

    def settle(owner: Wanted, column: Column) -> None:
        places.append((owner.trace.setting, column.setting))
        for other, ranking in rankings.items():
            if not _were_twins(owner, other):
                rankings[other] = [match for match in ranking if not _is_taken(match.column, column)]

    for owner, column in kept:
        settle(owner, column)
    found: dict[str, Match] = {}
    while winners := [(w, match) for w, own in rankings.items() if (match := _winner(w, own, places))]:
        surest, match = max(winners, key=lambda pair: pair[1].points)
        found[surest.field.name] = match
        del rankings[surest]
        settle(surest, match.column)
    return found


def _offer(columns: Columns, wanted: Sequence[Wanted], many: bool) -> list[Column]:
    rules = (rule for w in wanted if w.field.many == many for rule in w.field.rules[:1])
    cuts = [Rule(".", "", False, r.after, r.before, r.split, r.part, r.through) for r in rules]
    cuts = [cut for cut in dict.fromkeys(cuts) if cut != Rule(".")]
    return columns.lists(cuts) if many else columns.singles(cuts)


def _ranking(wanted: Wanted, offer: Sequence[Column], columns: Columns) -> list[Match]:
    own = [columns.of_field(field) for field in (wanted.field, *_from_known(wanted, columns))]
    valued = nlargest(_SHORTLIST, ((value_points(wanted, c), -i, c) for i, c in enumerate(offer)))
    shortlist = [(value_points(wanted, c), c) for c in own if c.cells] + [(p, c) for p, _, c in valued]
    aliases: dict[object, frozenset[str]] = defaultdict(frozenset)
    for _, column in shortlist:
        if column.look.distinct > 1:
            aliases[column.answers] |= concepts(f"{column.setting.caption} {column.setting.names}")
    matches = [
        Match(c, points + setting_points(wanted, c, aliases[c.answers]) + _INCUMBENT_POINTS * (c is own[0]))
        for points, c in shortlist
        if points >= _MIN_VALUE_POINTS or wanted.trace.setting.offset == c.setting.offset == 0
    ]
    return [match for match in matches if match.points > MIN_POINTS - _MIN_LEAD - MAX_NEIGHBOUR_POINTS]


def _from_known(wanted: Wanted, columns: Columns) -> list[Field]:
    """The field that known values teach, which can be cut and joined in ways that no column is."""
    study = columns.study
    goals = [
        Goal(page, tuple(values))
        for page, values in wanted.known.items()
        if all(map(study.page_text(page).holds, values))
    ]
    if len(goals) < 2:
        return []
    field = learn_field(wanted.field.name, goals, study, many=wanted.field.many)
    return [field] if field else []


def _winner(
    wanted: Wanted, ranking: Sequence[Match], places: Sequence[tuple[Setting, Setting]]
) -> Match | None:
    """`places` are the old and the new setting of each field that is settled."""
    old = wanted.trace.setting
    matches = [Match(m.column, m.points + neighbour_points(old, m.column.setting, places)) for m in ranking]
    best = max(matches, key=lambda match: match.points, default=None)
    if best is None or best.points < MIN_POINTS:
        return None
    close = [match.column for match in matches if match.points > best.points - _MIN_LEAD]
    if not all(_agree(best.column, other) or _is_recut(best.column, other) for other in close):
        return None
    # A column may lack pages by an accident of alignment; one with its caption on more pages is whole.
    fuller = (
        m for m in matches if m.column.captioned > len(best.column.cells) and _agree(best.column, m.column)
    )
    return max(fuller, key=lambda match: (match.column.captioned, match.points), default=best)


def _were_twins(a: Wanted, b: Wanted) -> bool:
    return a.trace.look == b.trace.look and a.trace.known == b.trace.known


def _agree(a: Column, b: Column) -> bool:
    """Whether the columns give the same values on most of the pages that both fill."""
    shared = a.keys.keys() & b.keys.keys()
    return 2 * sum(a.keys[page] == b.keys[page] for page in shared) > len(shared)


def _is_taken(column: Column, owned: Column) -> bool:
    """Whether it is another field's column, or repeats it. Two constants can be equal by chance."""
    pairs = [(cell, owned.cells[page]) for page, cell in column.cells.items() if page in owned.cells]
    is_there = 2 * sum(a.node == b.node and a.values[0] == b.values[0] for a, b in pairs) > len(pairs)
    if min(column.look.count, owned.look.count) > 1:
        return 2 * sum(a.values[:2] == b.values[:2] for a, b in pairs) > len(pairs)
    return _agree(column, owned) and (is_there or column.look.distinct > 1)


def _is_recut(a: Column, b: Column) -> bool:
    """Whether one column is mostly the other with a caption, a unit or further items."""
    pairs = [(cell.values[0], b.cells[page].values[0]) for page, cell in a.cells.items() if page in b.cells]
    return 2 * sum(ours in theirs or theirs in ours for ours, theirs in pairs) > len(pairs)
