"""A column: what one place of the template holds on each page, before it has rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import takewhile
from typing import NamedTuple

from induction.learn.fields.nodes import Node


class Cell(NamedTuple):
    text: str
    node: Node
    """The node that holds the text, or with which it starts."""


class Source(Enum):
    """How a column was recognised; the value is what that adds to its rank."""

    CAPTION = 3.0
    PHRASE = 2.0
    """A stock phrase that is not marked as a caption stands before it."""
    PLACE = 1.0
    PROSE = 1.5
    ATTRIBUTE = 0.8


@dataclass(eq=False)
class Column:
    source: Source
    caption: str = ""
    """The caption or heading that it stands under."""
    cells: dict[int, list[Cell]] = field(default_factory=dict)
    """By page; pages that lack the value are left out."""
    many: bool = False
    row: object = None
    """Equal for the columns of one table of details."""

    @property
    def first(self) -> Cell:
        return next(iter(self.cells.values()))[0]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cells in self.cells.values() for cell in cells]

    @property
    def variety(self) -> float:
        """The share of its pages that differ from the commonest value."""
        counts = Counter(tuple(cell.text for cell in cells) for cells in self.cells.values())
        return 1 - max(counts.values()) / len(self.cells)


def shared_opening(texts: Sequence[Sequence[str]]) -> list[str]:
    """The words with which all of these texts begin."""
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*texts, strict=False))]
