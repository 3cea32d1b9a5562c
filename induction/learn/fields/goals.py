"""What a field must give on some pages, and how a rule's values measure up to it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from induction.learn.fields.locate import match_key
from induction.learn.fields.nodes import Spot
from induction.learn.value_kinds import kind_of
from induction.page.origin import Origin
from induction.wrapper.profile import has_digit, is_figure, shape_of

_PLACEHOLDER = re.compile(r"[-–—?.…\s]+|n/?a|n\.a\.|null|tb[adc]|not available|k\. ?a\.|\? .*", re.IGNORECASE)
# Names and titles are often a third, or three times, as long as the few that were typed.
_LENGTH_FACTOR = 3
# A price where a telephone number belongs is a neighbour's value, which is worse than none.
_OTHER_KIND_CREDIT = -1.0
# A book may be called 1984, so an odd value loses only narrowly to a rule that finds nothing there.
_ODD_CREDIT = -0.3


class Outcome(Enum):
    RIGHT = "right"
    EMPTY = "empty"
    WRONG = "wrong"


@dataclass(frozen=True)
class Goal:
    """What the field holds on one page of a study."""

    page: int
    values: tuple[str, ...] | None
    """None if only `wrong` is known; empty if the field is absent here. A list may be given in part."""
    spots: tuple[Spot, ...] = ()
    """Where the first value is. If none is given, the page is searched for it."""
    wrong: tuple[str, ...] = ()
    """Texts that are not this field's."""
    in_part: bool = False
    """Whether the list is known to be only a few of its items, as clicked ones are."""

    @cached_property
    def _keys(self) -> Counter[str]:
        return Counter(map(match_key, self.values or ()))

    def judge(self, found: Sequence[str], *, many: bool, origin: Origin | None = None) -> Outcome:
        """How a rule's values compare. With an `origin`, they are links, and are compared resolved."""
        if self.wrong and set(map(match_key, self.wrong)) & set(map(match_key, found)):
            return Outcome.WRONG
        if self.values is None or tuple(found) == self.values:
            return Outcome.RIGHT
        if not self.values:
            return Outcome.RIGHT if all(map(is_placeholder, found)) else Outcome.WRONG
        if not found:
            return Outcome.EMPTY
        if not many and len(set(found)) > 1:
            return Outcome.WRONG
        wanted = self._keys
        if origin is not None:
            wanted = Counter(match_key(origin.resolve(value)) for value in self.values)
            found = [origin.resolve(text) for text in found]
        return Outcome.RIGHT if wanted <= Counter(map(match_key, found)) else Outcome.WRONG


class Likeness:
    """How much a text looks like some known values, up to 1."""

    def __init__(self, values: Collection[str]) -> None:
        self._shapes = set(map(shape_of, values))
        self._kinds = set(map(kind_of, values))
        self._is_worded = all(value[:1].isalpha() for value in values)
        self._is_patterned = len(self._shapes) == 1 < len(values) and all(map(is_figure, values))
        self._digits = set(map(has_digit, values))
        self._lengths = min(map(len, values)) / _LENGTH_FACTOR, max(map(len, values)) * _LENGTH_FACTOR

    def __call__(self, text: str, *, by_position: bool = False) -> float:
        """Below 0, the text is more likely a neighbour's value than the field's."""
        is_shaped = shape_of(text) in self._shapes
        if not is_shaped and self._is_other_kind(kind_of(text)):
            return _OTHER_KIND_CREDIT
        is_figure_for_words = self._is_worded and text[:1].isdigit() and is_figure(text)
        if is_figure_for_words or (by_position and self._is_patterned and not is_shaped):
            return _ODD_CREDIT
        shaped = 1.0 if is_shaped else 0.85 if has_digit(text) in self._digits else 0.4
        return shaped * (1.0 if self._lengths[0] <= len(text) <= self._lengths[1] else 0.7)

    def _is_other_kind(self, kind: str) -> bool:
        """Dates, numbers and addresses have forms that are not recognised, so no kind proves little."""
        return bool(kind) and kind not in self._kinds and (kind == "price" or "" not in self._kinds)


def is_placeholder(text: str) -> bool:
    """Whether the text is one of the usual ways to say that there is no value."""
    return _PLACEHOLDER.fullmatch(text) is not None
