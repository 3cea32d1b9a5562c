"""The ways in which a column's texts may hold a value: whole, less a caption or unit, or as one part."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from lxml import etree
from msgspec.structs import replace

from induction.learn.dates import date_span
from induction.learn.fields.cuts import SEPARATORS
from induction.wrapper.fields import Rule, rule_values

Trim: TypeAlias = Callable[[str], Sequence[str]]

# A value is cut from a line, not from a paragraph.
_MAX_LINE_CHARS = 160
_MAX_FIGURES = 3
# What most of a column's texts open or close with is the template's.
_AFFIX_SHARE = 0.75
_AFFIX_PIECES = 5
_PIECE = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d]+|\W")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_MARKED_NUMBER = re.compile(rf"[$€£¥₹#] ?{_NUMBER.pattern}|{_NUMBER.pattern} ?[€%]")


def trims_for(texts: Sequence[str], cuts: Sequence[Rule], *, many: bool) -> Iterator[Trim]:
    """The trims worth trying on these texts. `cuts` are the old rules, whose own steps may still apply."""
    if 2 * sum(len(text) > _MAX_LINE_CHARS for text in texts) > len(texts):
        return
    yield from (partial(_as_before, rule) for rule in cuts)
    lead, tail = _affix(texts, at_end=False), _affix(texts, at_end=True)
    for ends in sorted({(lead, ""), ("", tail), (lead, tail)} - {("", "")}):
        yield partial(_between, *ends)
    for separator in (s for s in SEPARATORS if any(s in text for text in texts)):
        if many:
            yield partial(_parts, lead, separator, slice(None))
        elif 2 * sum(separator in text for text in texts) > len(texts):
            places = (slice(0, 1), slice(1, 2), slice(-2, -1), slice(-1, None))
            yield from (partial(_parts, lead, separator, place) for place in places)
    if not many and 2 * sum(_NUMBER.search(text) is not None for text in texts) > len(texts):
        yield _date
        for pattern in (_NUMBER, _MARKED_NUMBER):
            yield from (partial(_figure, pattern, place) for place in range(_MAX_FIGURES))


def _affix(texts: Sequence[str], *, at_end: bool) -> str:
    order = -1 if at_end else 1
    pieces = [_PIECE.findall(text)[::order] for text in dict.fromkeys(texts)]
    affix = ""
    for size in range(1, 2 * _AFFIX_PIECES):
        ends = Counter(tuple(own[:size]) for own in pieces if len(own) > size)
        end, count = next(iter(ends.most_common(1)), ((), 0))
        if count < max(2, _AFFIX_SHARE * len(pieces)) or end[-1][0].isdigit():
            break
        affix = "".join(end[::order])
    return affix


def _as_before(rule: Rule, text: str) -> list[str]:
    holder = etree.Element("p")
    holder.text = text
    return rule_values(replace(rule, xpath=".", join=False, json=""), holder)


def _between(lead: str, tail: str, text: str) -> list[str]:
    return [text.removeprefix(lead).removesuffix(tail).strip()] if text.startswith(lead) else []


def _parts(lead: str, separator: str, place: slice, text: str) -> list[str]:
    return [part.strip() for part in text.removeprefix(lead).split(separator)[place]]


def _date(text: str) -> list[str]:
    span = date_span(text)
    return [text[span[0] : span[1]]] if span else []


def _figure(pattern: re.Pattern[str], place: int, text: str) -> list[str]:
    return pattern.findall(text)[place : place + 1]
