"""Telling whether a column says what an earlier one says."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Texts: TypeAlias = Sequence[Sequence[str]]
"""A column's values on each page."""

# Two places that show one value differ on a page or two, where one of them is cut short.
_SAME_SHARE = 0.8


class Seen:
    def __init__(self, columns: Iterable[Texts] = ()) -> None:
        self._columns = [_keys(texts) for texts in columns]

    def is_new(self, texts: Texts) -> bool:
        keys = _keys(texts)
        return not any(_agree(keys, other) for other in self._columns)

    def add(self, texts: Texts) -> bool:
        """Remember the column, and say whether it is new."""
        is_new = self.is_new(texts)
        self._columns.append(_keys(texts))
        return is_new


def says_the_same(texts: Texts, others: Texts) -> bool:
    """Whether `others` has the same values nearly wherever `texts` has any."""
    return _agree(_keys(texts), _keys(others))


def _agree(keys: list[str], others: list[str]) -> bool:
    same = [key == other for key, other in zip(keys, others, strict=True) if key]
    return sum(same) >= _SAME_SHARE * len(same)


def _keys(texts: Texts) -> list[str]:
    """Spacing, letter case, and whether a list is written with commas, do not count."""
    return ["".join("".join(dict.fromkeys(page)).casefold().replace(",", "").split()) for page in texts]
