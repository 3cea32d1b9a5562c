"""A column cut down to one short value of each post."""

import re
from dataclasses import dataclass

from induction.learn.records.columns import Column
from induction.learn.records.cuts import Cut
from induction.learn.records.outline import TEXT_TAG
from induction.learn.records.siblings import Mark
from induction.wrapper.fields import Rule

# A column must look like a name or a date in this share of its values; the rest are odd, not telling.
FITTING_SHARE = 0.7
_FIELD_NAME = re.compile(r"(?<=field )name\b")


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    column: Column
    cut: Cut
    values: dict[int, str]
    attribute: str = ""

    @property
    def rule(self) -> Rule:
        xpath = self.column.xpath() + (f"/@{self.attribute}" if self.attribute else "")
        first = xpath if self.column.is_single else f"({xpath})[1]"
        return Rule(first, after=self.cut.after, before=self.cut.before)


def reading_of(column: Column, cut: Cut) -> Reading:
    values = {number: cut.apply(text) for number, text in column.values.items()}
    return Reading(column, cut, {number: value for number, value in values.items() if value})


def context(column: Column, levels: int) -> str:
    """The words in the names of the column and of those just above it."""
    words = " ".join(outer.words for outer in column.lineage[1:][-levels:])
    # Drupal calls every part `field-name-…`, which says nothing of a person's name.
    return _FIELD_NAME.sub("", words)


def steadiness(column: Column) -> float:
    """A small preference among columns with the same values, for the one likeliest to hold on other pages."""
    return 0.1 * (column.step.mark is Mark.NAME) - 0.1 * (column.tag == TEXT_TAG) - 0.01 * len(column.lineage)
