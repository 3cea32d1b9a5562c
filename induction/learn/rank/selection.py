"""Taking columns in the model's order, so that each is a whole value and none repeats a better one.

    <p>By Ann Lee on 3 May 2020</p>

offers the line, "Ann Lee", the date, and "Ann Lee on 3 May 2020". Once the name and the date are taken, the
line adds nothing, and the last is no value at all.
"""

from dataclasses import dataclass, field

from induction.learn.columns.column import Column
from induction.learn.columns.types import SHORT_CHARS
from induction.learn.rank.ranking import FAIR_WORTH, HIGH_WORTH, Ranked, has_kind, is_address
from induction.learn.rules.search import write_field
from induction.learn.shares import MOST
from induction.wrapper.fields import Field


@dataclass
class Selection:
    """Columns taken so far, as fields."""

    taken: list[Column] = field(default_factory=list)
    """With those that stand in the row already, such as its title."""
    fields: dict[str, Field] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)

    def gains_from(self, own: Ranked) -> bool:
        return self.is_new(own) and self.has_room_for(own)

    def is_new(self, own: Ranked) -> bool:
        column = own.column
        for other in self.taken:
            if not (column.repeats(other) or (other.repeats(column) and column.overlaps(other))):
                continue
            # Two captions say two things, even if a small sample gives them the same few values.
            is_other_row = column.is_marked and other.is_marked and column.caption != other.caption
            is_other_row = is_other_row and not column.overlaps(other)
            # "Ann, Bo" is one text to some and two names to others.
            is_split = column.many != other.many and column.overlaps(other) and own.worth >= FAIR_WORTH
            is_split = is_split and bool(column.whole or other.whole)
            if not (is_split or (is_other_row and column.distinct <= 2)):
                return False
        return True

    def overlaps(self, column: Column) -> bool:
        return any(column.overlaps(other) for other in self.columns.values())

    def has_room_for(self, own: Ranked) -> bool:
        """Whether it adds to the taken columns that it shares text with. A plain value always does."""
        column = own.column
        shared = [other for other in self.columns.values() if column.overlaps(other)]
        shared = [other for other in shared if _shares_text(column, other)]
        if not shared:
            return True
        if any(other.many and not other.whole for other in shared):
            is_category = own.features["breadcrumb"] and "category" not in self.fields
            is_own = not (column.position or column.whole or column.caption) and own.worth >= FAIR_WORTH
            return not column.many and bool(column.stands_apart or is_category or is_own)
        if column.many:
            is_split = bool(column.whole) and len(shared) == 1 and shared[0].cut.is_whole
            return own.worth >= (FAIR_WORTH if is_split else HIGH_WORTH) and not any(o.many for o in shared)
        if column.whole:
            return _is_new_part(own, shared)
        return _is_new_whole(own, shared)

    def add(self, name: str, column: Column) -> bool:
        """Take the column, if a rule reads it."""
        found = write_field(name, column)
        if found:
            self.put(found, column)
        return found is not None

    def put(self, reader: Field, column: Column) -> None:
        self.taken.append(column)
        self.fields[reader.name], self.columns[reader.name] = reader, column


def _is_new_part(own: Ranked, shared: list[Column]) -> bool:
    """Parts of one text may not overlap each other, and a bare figure adds little to "12 kg"."""
    if any(other.whole for other in shared):
        return False
    if has_kind(own):
        return True
    if any(_is_recut(own.column, other) for other in shared):
        return own.worth >= HIGH_WORTH and not any(other.is_marked for other in shared)
    return _is_set_apart(own.column)


def _is_new_whole(own: Ranked, shared: list[Column]) -> bool:
    """Whether it is a value inside the taken boxes, or the text that one taken part is cut from."""
    column, is_in_record = own.column, own.column.pages.outer is not None
    parts = [other for other in shared if other.whole]
    if any(_is_recut(other, column) or _is_recut(column, other) for other in shared):
        return is_in_record and (own.worth >= FAIR_WORTH or parts == shared)
    if own.features["box"] > MOST or own.features["fragment"] > MOST:
        return own.worth >= HIGH_WORTH
    if len(parts) > 1 and not is_in_record:
        return False
    return all(other in parts or _is_inside(column, other) for other in shared)


def _is_set_apart(column: Column) -> bool:
    """Whether a sign or the template's words, rather than a mere comma or space, end the part."""
    cut = column.cut
    signs = (cut.after + cut.before + cut.split).strip(" ,.")
    return bool(signs or column.pages.outer or is_address(column))


def _pairs(column: Column, other: Column) -> list[tuple[str, str]]:
    return [(column.keys[index], other.keys[index]) for index, _ in column.sample if index in other.keys]


def _shares_text(column: Column, other: Column) -> bool:
    """Two values that are read from one node may lie side by side."""
    if column.many or other.many:
        return True
    pairs = _pairs(column, other)
    return 2 * sum(ours in theirs or theirs in ours for ours, theirs in pairs) > len(pairs)


def _is_inside(column: Column, other: Column) -> bool:
    pairs = _pairs(column, other)
    return 2 * sum(ours[:SHORT_CHARS] in theirs and ours != theirs for ours, theirs in pairs) > len(pairs)


def _is_recut(column: Column, other: Column) -> bool:
    """Whether `other` only adds the same words to each value."""
    pairs = _pairs(column, other)
    return all(ours in theirs for ours, theirs in pairs) and len({b.replace(a, "", 1) for a, b in pairs}) == 1
