"""Giving each field one column, the surest field first, so that no two take the same.

    price:  £12 (0.9), £15 (0.4)        regular_price:  £12 (0.5), £15 (0.45)

`regular_price` has no clear first choice, until `price` has taken £12. Repair and schemas both choose so.
"""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from operator import contains
from typing import TypeVar

from induction.learn.columns.column import Column

_Field = TypeVar("_Field", bound=Hashable)


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    column: Column
    chance: float
    is_preferred: bool = False
    """Whether a close call goes to it."""
    twins: Collection[Column] = ()
    """Columns that spell its values in other ways, and so are no rivals."""

    def agrees(self, other: "Match") -> bool:
        return other.column in self.twins or _is_recut(self.column, other.column)


@dataclass(frozen=True)
class Standard:
    """What a column must reach, since null beats a guess."""

    chance: float
    lead: float
    """How many times the odds of any column with other values."""

    def winner(self, ranking: Sequence[Match]) -> Match | None:
        if not ranking or ranking[0].chance < self.chance:
            return None
        close = [match for match in ranking if _odds(match.chance) * self.lead > _odds(ranking[0].chance)]
        for matches in (close, [match for match in close if match.is_preferred]):
            if matches and all(map(matches[0].agrees, matches)):
                return matches[0]
        return None


def assign(
    offers: Mapping[_Field, Sequence[Match]],
    taken: Sequence[tuple[_Field, Column]],
    standard: Standard,
    may_share: Callable[[_Field, _Field], bool],
    accepts: Callable[[_Field, Match], bool] = lambda *_: True,
) -> dict[_Field, Match]:
    """The match of each field that has one. `taken` are the columns that other fields have already."""
    rankings = {field: sorted(own, key=lambda match: -match.chance) for field, own in offers.items()}
    settled, found = list(taken), {}
    while rankings:
        for owner, column in settled:
            for other, ranking in rankings.items():
                if not may_share(owner, other):
                    rankings[other] = [match for match in ranking if not _is_taken(match.column, column)]
        winners = [(own, match) for own, ranking in rankings.items() if (match := standard.winner(ranking))]
        if not winners:
            break
        surest, match = max(winners, key=lambda pair: pair[1].chance)
        if accepts(surest, match):
            found[surest], settled = match, [(surest, match.column)]
            del rankings[surest]
        else:
            settled = []
            rankings[surest].remove(match)
    return found


def _odds(chance: float) -> float:
    return chance / (1.000001 - chance)


def _is_taken(column: Column, owned: Column) -> bool:
    """Whether it is another field's column, or repeats it. Two constants can be equal by chance."""
    return column.repeats(owned) and (column.distinct > 1 or column.overlaps(owned))


def _is_recut(a: Column, b: Column) -> bool:
    """Whether one column is mostly the other, perhaps with a caption, a unit or further items."""
    pairs = [(key, b.keys[index]) for index, key in a.keys.items() if index in b.keys]
    if a.many and b.many and (index := min(a.cells.keys() & b.cells.keys(), default=None)) is not None:
        items, others = a.cells[index].values, b.cells[index].values
        if len(items) == len(others) > 1 and (
            all(map(contains, items, others)) or all(map(contains, others, items))
        ):
            return True
    return 2 * sum(ours in theirs or theirs in ours for ours, theirs in pairs) > len(pairs)
