"""The ways to cut a value out of a longer text."""

import re
from collections.abc import Iterator

from induction.learn.fields.nodes import Cut

SEPARATORS = ("·", "•", "|", "›", "»", ";", " - ", " – ", " — ", " / ", "、", "，", ",")
"""What sites put between the values in one text, the least ambiguous first."""

_CUT_COST = 0.5
# Counting parts is a kind of position; counting words is the weakest kind.
_PART_COST = 0.7
_WORD_COST = 2.4
# Digits and capitals beside a value are more often other data than template.
_DATA_COST = 0.4
_UNMARKED_COST = 0.3
_TOKEN = re.compile(r"[^\W\d_\u3040-\u9fff]+|\d+|\S")
_MAX_CAPTION_CHARS = 60


def cuts_for(text: str, start: int, end: int) -> list[tuple[Cut, float]]:
    """Cuts that give `text[start:end]`, each with its cost."""
    found = [
        (Cut(after=after, before=before), _CUT_COST + after_cost + before_cost)
        for after, after_cost in _afters(text, start)
        for before, before_cost in _befores(text, start, end)
    ]
    for separator in (*SEPARATORS, "/", " "):
        cost = _WORD_COST if separator == " " else _PART_COST
        found += _parts(text, start, end, separator, cost)
    return found


def _afters(text: str, start: int) -> Iterator[tuple[str, float]]:
    """Ends of what precedes the value that occur nowhere earlier."""
    lead = text[:start].rstrip()
    if not lead:
        yield "", 0.0
        return
    starts = [token.start() for token in _TOKEN.finditer(lead)]
    # A whole caption cannot be taken for another; a bare colon can.
    captioned = lead[-1] in ":：" and len(lead) <= _MAX_CAPTION_CHARS
    for rank, at in enumerate(dict.fromkeys([*([0] if captioned else []), *starts[:-4:-1]])):
        after = lead[at:]
        if after[0].isalpha() and at and text[at - 1] == " " and len(after) < 4:
            after = f" {after}"
        if after[-1].isalpha() and text[len(lead)] == " ":
            after += " "
        if len(text.partition(after)[2].lstrip()) == len(text) - start:
            yield (
                after,
                0.05 * rank
                + (0 if lead[-1] in ":：" else _UNMARKED_COST + _DATA_COST * _looks_like_data(after)),
            )


def _befores(text: str, start: int, end: int) -> Iterator[tuple[str, float]]:
    """Beginnings of what follows the value that do not occur in it."""
    rest = text[end:]
    if not rest.strip():
        yield "", 0.0
        return
    for rank, token in enumerate(list(_TOKEN.finditer(rest))[:2]):
        before = rest[: token.end()]
        forms = [before]
        if rest[token.end() : token.end() + 1] == " ":
            forms.insert(0, f"{before} ")
        if before.endswith("s") and len(before) > 4 and not rank:
            forms = [before[:-1]]  # "1 page" as well as "2 pages"
        for order, form in enumerate(forms):
            if text.find(form, len(text[:start].rstrip())) == end:
                yield form, 0.1 * rank + 0.02 * order + _DATA_COST * _looks_like_data(form)


def _looks_like_data(text: str) -> bool:
    return any(char.isdigit() or char.isupper() for char in text) and not text.rstrip().endswith((":", "："))


def _parts(text: str, start: int, end: int, separator: str, cost: float) -> Iterator[tuple[Cut, float]]:
    """The value as the parts it covers, counted from either end."""
    parts = text.split(separator)
    first, inside = text.count(separator, 0, start) + 1, text.count(separator, start, end)
    last = first + inside - len(parts) - 1
    if len(parts) == 1 or separator.join(parts[first - 1 : first + inside]).strip() != text[start:end]:
        return
    # The first part of an address may hold commas of its own, so "all but the last few" comes first.
    if first == 1 and last < -2:
        yield Cut(split=separator, part=first, through=last), cost - 0.35
    else:
        yield Cut(split=separator, part=first, through=last), cost + 0.15
    yield Cut(split=separator, part=last - inside, through=last if inside else 0), cost
    yield Cut(split=separator, part=first, through=first + inside if inside else 0), cost + 0.05
