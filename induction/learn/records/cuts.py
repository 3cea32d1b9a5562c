"""Learning the stock words around a value, so that a rule can cut them off."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# A word in this share of the lines is the template's.
_STOCK_SHARE = 0.6
# A word, or a sign that is not inside a number.
_PIECE = re.compile(r"[^\W\d]+[:：]?|(?<!\d)[^\w\s]|[^\w\s](?!\d)")
# The template's words stand next to the value, or beyond a weekday or a time zone.
_REACH = 4
# Lines enough to tell stock words from chance.
_MAX_LINES = 60


class Line(NamedTuple):
    """A text, and where the wanted value is in it."""

    text: str
    start: int
    end: int


class Cut(NamedTuple):
    after: str = ""
    before: str = ""

    def apply(self, text: str) -> str:
        """What a rule with this cut keeps."""
        text = text.partition(self.after)[2] if self.after else text
        return (text.partition(self.before)[0] if self.before else text).strip()


def learn_cut(lines: Sequence[Line]) -> Cut:
    """The cut that keeps each line's value with the least besides."""
    lines = lines[:: len(lines) // _MAX_LINES + 1]
    heads = _stock([_pieces(line.text, 0, line.start)[-_REACH:] for line in lines], _STOCK_SHARE)
    after = min((Cut(after) for after in ("", *heads)), key=lambda cut: _loss(cut, lines)).after
    # A tail, such as a note of an edit, may be on a few lines only, and cutting it does the others no harm.
    tails = _stock([_pieces(line.text, line.end, len(line.text))[:_REACH] for line in lines], 0)
    return min((Cut(after, before) for before in ("", *tails)), key=lambda cut: _loss(cut, lines))


def _pieces(text: str, start: int, end: int) -> list[tuple[str, ...]]:
    """The ways to write each word or sign in a range, the safest first: with the spaces beside it."""
    spans = (found.span() for found in _PIECE.finditer(text, start, end))
    return [
        (text[max(0, a - (text[a - 1] == " ")) : b + (text[b : b + 1] == " ")], text[a:b]) for a, b in spans
    ]


def _stock(lines: Sequence[Iterable[tuple[str, ...]]], share: float) -> list[str]:
    counts = Counter(form for pieces in lines for form in dict.fromkeys(f for p in pieces for f in p))
    floor = max(min(2, len(lines)), share * len(lines))
    return [form for form, count in counts.most_common() if count >= floor]


def _loss(cut: Cut, lines: Sequence[Line]) -> tuple[int, int]:
    """How many values the cut damages, and how much text it leaves."""
    kept = [cut.apply(line.text) for line in lines]
    damaged = sum(text[start:end] not in value for value, (text, start, end) in zip(kept, lines, strict=True))
    return damaged, sum(map(len, kept))


def stock_words(texts: list[str]) -> Cut:
    """The cut for words that all the different texts open or close with: "by", "wrote:"."""
    lines = [text.split(" ") for text in set(texts)]
    if len(lines) < 2:
        return Cut()
    head, tail = _shared_start(lines), _shared_start([line[::-1] for line in lines])
    return Cut(" ".join([*head, ""]) if head else "", " ".join(["", *tail[::-1]]) if tail else "")


def _shared_start(lines: list[list[str]]) -> list[str]:
    shared = []
    for words in zip(*lines, strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return shared
