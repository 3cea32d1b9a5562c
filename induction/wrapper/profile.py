"""What a field's values looked like in the sample, and which of those traits a new value must share."""

import re
from typing import Literal, TypeAlias

from induction.page.tokens import COLONS, CURRENCY_SIGN
from induction.wrapper.base import Stored

Trait: TypeAlias = Literal["length", "digits", "words", "shape"]

# A longest value from a few dozen pages is often doubled later; five times is another kind of text.
_LENGTH_FACTOR = 5
_LENGTH_SLACK = 60
# The longest of fewer values than this says little, so the limit is doubled.
_FEW_VALUES = 8
# "September 2010" is 31% digits, "Fahrenheit 451" 23%.
_FIGURE_SHARE = 0.3
_SHAPE_CHARS = 80

FREE_WORDS = frozenset("free gratis kostenlos gratuit gratuito grátis бесплатно 免费 無料 무료".split())
"""A price, though it has no digit."""
_DIGIT = re.compile(r"\d")
_CAPTION = re.compile(r"[^\W\d][^\d:：]{1,30}[:：]\s")
_DIVIDER = re.compile(r" [|·•]")
_NUMBER = re.compile(r"\w*\d(?:[.,]\d|\w)*")
_WORDS = re.compile(r"[^\W\d](?:[.'’&-]* ?[^\W\d])*\.?")


class Profile(Stored, frozen=True):
    pages: int
    """How many pages, or containers, the profile was taken from."""
    fill: float
    """The share of them that had a value."""
    length: tuple[int, int] = (0, 0)
    """The shortest and the longest value, in characters."""
    shapes: tuple[str, ...] = ()
    """The commonest shapes, as `shape_of` writes them."""
    always: bool = False
    """Whether a page without the value is reported."""
    firm: tuple[Trait, ...] = ()
    """The traits for which the sample was large and uniform enough to refuse a value that lacks them."""
    samples: tuple[str, ...] = ()
    """A few values, for people to read."""

    def allows(self, text: str) -> bool:
        try:
            self.check(text)
        except ValueError:
            return False
        return True

    def _is_stray_caption(self, text: str) -> bool:
        is_caption = _CAPTION.fullmatch(f"{text} ") is not None
        return is_caption and not any(shape.endswith(COLONS) for shape in self.shapes)

    def _longest_allowed(self) -> int:
        limit = _LENGTH_FACTOR * self.length[1] + _LENGTH_SLACK
        is_rough = round(self.pages * self.fill) < _FEW_VALUES and "digits" not in self.firm
        return 2 * limit if is_rough else limit

    def check(self, text: str) -> None:
        """Raise ValueError, with the reason, if `text` breaks a firm trait."""
        firm = self.firm
        if "length" in firm and len(text) > _LENGTH_SLACK and len(text) > self._longest_allowed():
            raise ValueError(f"{len(text)} characters, where the sample's longest had {self.length[1]}")
        if "digits" in firm and not has_digit(text):
            if text.casefold() in FREE_WORDS and CURRENCY_SIGN.search("".join(self.shapes)):
                return
            raise ValueError("no digit, where every sampled value had one")
        if "digits" in firm and _CAPTION.match(text) and not any(":" in shape for shape in self.shapes):
            raise ValueError("it starts with a caption, which no sampled value did")
        if "digits" in firm and _DIVIDER.search(text) and not _DIVIDER.search("".join(self.shapes)):
            raise ValueError("it has a second part, which no sampled value had")
        if firm and text.endswith(COLONS) and self._is_stray_caption(text):
            raise ValueError("it is a caption, which no sampled value was")
        if "words" in firm and is_figure(text):
            raise ValueError("a figure, where every sampled value was words")
        if "shape" in firm and (shape := shape_of(text)) not in self.shapes:
            known = " and ".join(map(repr, self.shapes))
            raise ValueError(f"shaped {shape!r}, where the sample had only {known}")


def shape_of(text: str) -> str:
    """Each number as 9 and each run of words as a: "June 29, 2010" is "a 9, 9"."""
    return _WORDS.sub("a", _NUMBER.sub("9", text[:_SHAPE_CHARS]))


def has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


def is_figure(text: str) -> bool:
    """Whether the text is a number, a price, a date or a code, rather than words with a number in them."""
    digits = len(_DIGIT.findall(text))
    return digits > 0 and digits >= _FIGURE_SHARE * sum(map(str.isalnum, text))
