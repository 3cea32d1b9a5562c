"""Cutting a value out of a longer text.

    "by Ann Lee on 3 May 2020"
    "by Bo on 14 June 2021"

The words that the texts share are the template's, and each stretch between them is a value. The name is
`after: "by "` and `before: " on "`; the date is `after: " on "`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from induction.learn.columns.facts import dashed_caption
from induction.learn.columns.types import (
    LINE_CHARS,
    SHORT_CHARS,
    date_span,
    has_content,
    kind_of,
    may_be_caption,
)
from induction.learn.shares import NEARLY_ALL
from induction.page.tokens import COLONS
from induction.wrapper.fields import Rule, cut_text
from induction.wrapper.profile import has_digit
from induction.wrapper.values.prices import PRICE

SEPARATORS = ("·", "•", "▪", "|", "›", "»", ";", " - ", " – ", " — ", " / ", "、", "，", ", ")
"""What sites put between the values in one text, the least ambiguous first."""
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_\u3040-\u9fff]+|\S")
_INNER_CAPTION = re.compile(r"(?:^|(?<=[|·•;,]) )([^\W\d][^:：|·•;,]{1,40}[:：])(?!//)\s*\S")
_BEFORE_COLON = re.compile(r"(?:(?<!\S)[^\W\d][\w.-]* ){0,2}(?<!\S)[^\W\d][\w.-]*[:：](?!//)")
_LAST_PART = re.compile(r".*[·•|;,]")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# A text with more parts than this is a list or a sentence.
_MAX_PARTS = 5


class Cut(NamedTuple):
    """The steps of a rule that follow its XPath."""

    json: str = ""
    join: bool = False
    after: str = ""
    before: str = ""
    split: str = ""
    part: int = 0
    through: int = 0
    hidden: bool = False
    unstruck: bool = False
    drop: str = ""
    trim: bool = False
    joint: str = ""
    only_date: bool = False
    match: str = ""

    @classmethod
    def of(cls, rule: Rule) -> "Cut":
        return cls(*(getattr(rule, name) for name in cls._fields))

    @property
    def is_whole(self) -> bool:
        return not (self.after or self.before or self.split or self.trim or self.only_date or self.match)

    @property
    def lead(self) -> str:
        """The words of `after` that speak of the value. Those before a separator are of the last one."""
        return _LAST_PART.sub("", self.after)

    def rule(self, xpath: str) -> Rule:
        return Rule(xpath, **self._asdict())

    def apply(self, text: str) -> list[str]:
        pieces = (piece.strip() for piece in cut_text(_as_rule(self), text))
        return [piece for piece in pieces if piece]


_ONLY_DATE = Cut(only_date=True)


def cuts_for(text: str, start: int, end: int) -> list[Cut]:
    """The cuts that give `text[start:end]`: by the words around it, as a date, then by counting parts."""
    cuts = []
    for after in _afters(text, start):
        for before in _befores(text, start, end):
            cuts.append(Cut(after=after, before=before))
    # A caption says which date it is, so a cut must look for that.
    if date_span(text) == (start, end) and not text[:start].rstrip().endswith(COLONS):
        cuts += [_ONLY_DATE] if _ONLY_DATE.apply(text) == [text[start:end]] else []
    for separator in (*SEPARATORS, ",", "/", " ", "-"):
        cuts += _parts(text, start, end, separator)
    return cuts + _word_cuts(text, start, end)


def _word_cuts(text: str, start: int, end: int) -> list[Cut]:
    """A part by what stands on one side of it alone: the year in "Spain, Italy 1969. 105min"."""
    cuts: list[Cut] = []
    if " " not in text[start:end] and text[start - 1 : start] == " ":
        cuts += (Cut(before=before, split=" ", part=-1) for before in _befores(text, 0, end) if before)
    if " " not in text[start:end] and text[end : end + 1] == " ":
        cuts += (Cut(after=after, split=" ", part=1) for after in _afters(text, start) if after)
    # "On May 3, 2020, Ann said:" has commas inside the date too.
    if text[:start].endswith(", ") and ", " not in text[start:]:
        cuts += (Cut(before=before, split=", ", part=-1) for before in _befores(text, 0, end) if before)
    if text[end:].startswith(", ") and text.count(", ", end) == 1 and ", " in text[start:end]:
        cuts += (Cut(after=after, split=", ", part=1, through=-2) for after in _afters(text, start) if after)
    return cuts


def likely_cuts(texts: Sequence[str]) -> list[Cut]:
    """For each value that a column's distinct texts seem to hold, the cut that gives it best."""
    if len(texts) < 2 or 2 * sum(len(text) > LINE_CHARS for text in texts) > len(texts):
        return []
    shared = shared_tokens(texts)
    by_length = sorted(texts, key=len)
    cuts: dict[Cut, None] = {}
    models = {text: _value_spans(text, shared) for text in (by_length[len(texts) // 2], by_length[0])}
    # Only the longest may have a note after its date or price.
    models.setdefault(
        by_length[-1], [span for span in _wholes(by_length[-1]) if span[1] < len(by_length[-1])]
    )
    for text, spans in models.items():
        for start, end in spans:
            options = [cut for cut in cuts_for(text, start, end) if _is_steady(cut, shared)]
            if options and cuts.keys().isdisjoint(options):
                # Commas are counted from the end, since the first part of an address may have its own.
                fits = {cut: (_fit(cut, text[start:end], texts), cut.split == ", ") for cut in options}
                cuts[max(fits, key=fits.__getitem__)] = None
    return list(cuts)


def caption_counts(census: Mapping[str, int]) -> Counter[str]:
    """On how many units each run of up to three words ends in a colon, in the lines that have several."""
    counts: Counter[str] = Counter()
    for text, units in census.items():
        if len(text) <= LINE_CHARS and sum(map(text.count, COLONS)) > 1:
            for words in _BEFORE_COLON.findall(text):
                counts.update(dict.fromkeys(_endings(words), units))
    return counts


def caption_cuts(text: str, counts: Counter[str]) -> list[Cut]:
    """A cut for each caption in a line such as "ISBN: 0123 Pub. Date: May 2020 | Pages: 90"."""
    # By where each ends: the caption, and what ends the value before it.
    found = {own.end(1): (own[1], text[own.start() - 1]) for own in _INNER_CAPTION.finditer(text)}
    for run in _BEFORE_COLON.finditer(text) if found else ():
        # The words that nearly always stand before the last are the caption's too. The others are a value's.
        endings = _endings(run[0])
        caption = next(own for own in endings if counts[own] >= NEARLY_ALL * counts[endings[-1]])
        lead = text[: run.end() - len(caption)].rstrip()
        if counts[caption] > 2 and run.end() > min(found) and not lead.endswith(COLONS):
            found.setdefault(run.end(), (caption, caption))
    ordered = [found[end] for end in sorted(found)]
    cuts = [Cut(after=caption, before=end) for (caption, _), (_, end) in pairwise([*ordered, ("", "")])]
    return [cut for cut in cuts if may_be_caption(cut.after)]


def _endings(words: str) -> list[str]:
    """The longest first."""
    parts = words.split(" ")
    return [" ".join(parts[start:]) for start in range(len(parts))]


def is_ragged(text: str) -> bool:
    """Whether a cut has left a sign at its edge, or half a pair of brackets."""
    is_unpaired = text.count("(") != text.count(")") or text.count("[") != text.count("]")
    return text[0] in ":,)|/·•>" or text[-1] in ":,(|-/·•▪" or text[:2] in ("- ", "– ") or is_unpaired


def shared_tokens(texts: Sequence[str]) -> set[str]:
    """The words and signs that most of the texts have. A plural's ending does not count."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update({_singular(token) for token in _TOKEN.findall(text[:LINE_CHARS])})
    floor = max(2, NEARLY_ALL * len(texts))
    return {token for token, count in counts.items() if count >= floor and not token[0].isdigit()}


def _singular(token: str) -> str:
    return token[:-1] if len(token) > 3 and token[-1] == "s" else token


@lru_cache
def _as_rule(cut: Cut) -> Rule:
    return cut.rule(".")


def value_runs(text: str, shared: set[str]) -> list[tuple[int, int]]:
    """The stretches between shared tokens. A date or a price is never divided."""
    wholes, runs = _wholes(text), list[tuple[int, int]]()
    is_open = False
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        is_value = _singular(token[0]) not in shared or any(a <= start < b for a, b in wholes)
        # The hyphen of a code and the full stop of a domain are inside their values.
        is_value = is_value or (token[0] in "-./'" and text[start - 1 : start].isalnum() and is_open)
        is_value = is_value or (token[0] in '"″' and text[start - 1 : start].isdigit() and is_open)  # Inches.
        if is_value and is_open:
            runs[-1] = (runs[-1][0], end)
        elif is_value:
            runs.append((start, end))
        is_open = is_value
    return runs


def _wholes(text: str) -> list[tuple[int, int]]:
    spans = [match.span() for match in PRICE.finditer(text)]
    return [*spans, date] if (date := date_span(text)) else spans


def _value_spans(text: str, shared: set[str]) -> list[tuple[int, int]]:
    """A date, each price, each run and each part, and all that lies between the outermost runs."""
    wholes, runs, span = _wholes(text), value_runs(text, shared), date_span(text)
    if len(runs) > _MAX_PARTS:
        runs = [(runs[0][0], runs[-1][1])]
    outer = [(runs[0][0], runs[-1][1]), (runs[0][0], len(text)), (runs[-1][0], len(text))] if runs else []
    outer += (match.span() for match in _YEAR.finditer(text) if not span and len(text) <= SHORT_CHARS)
    for separator in SEPARATORS:
        if separator.strip() in shared and 0 < text.count(separator) < _MAX_PARTS:
            outer += (
                match.span(1) for match in re.finditer(rf"\s*(.+?)\s*(?:{re.escape(separator)}|$)", text)
            )
    outer = [span for span in outer if not any(a < edge < b for edge in span for a, b in wholes)]
    spans = dict.fromkeys([*wholes, *outer, *runs])
    return [span for span in spans if span != (0, len(text)) and has_content(text[span[0] : span[1]])]


def _is_steady(cut: Cut, shared: set[str]) -> bool:
    """Whether the cut leans on the template's words alone. What `before` looks for may be optional."""
    if (cut.split == " " and not (cut.after or cut.before)) or cut.only_date:
        return False
    tokens = _TOKEN.findall(cut.after + cut.split)
    tokens += (token for token in _TOKEN.findall(cut.before) if token.isalnum())
    return all(_singular(token) in shared for token in tokens)


def _fit(cut: Cut, model: str, texts: Sequence[str]) -> int:
    """From how many texts the cut gives a value like `model`."""
    kind, digits, fitting = kind_of(model), has_digit(model), 0
    for text in texts:
        for value in cut.apply(text):
            fitting += 1 + (has_digit(value) == digits) + (kind_of(value) == kind)
    return fitting


def _afters(text: str, start: int) -> Iterator[str]:
    """Ends of what precedes the value that occur nowhere earlier. A whole caption comes first."""
    lead = text[:start].rstrip()
    if not lead:
        yield ""
        return
    starts = [token.start() for token in _TOKEN.finditer(lead)][:-4:-1]
    if lead.endswith(COLONS):
        # A figure before a caption is the value of the one before.
        starts = [at for at in starts if not (lead[at].isdigit() and " " in lead[at:])]
    if (lead.endswith(COLONS) and len(lead) <= SHORT_CHARS) or lead == dashed_caption(text):
        starts.insert(0, 0)
    for at in dict.fromkeys(starts):
        after = lead[at:]
        # Spaces keep "on" from being found in "Simon". A capital does too, and may start the text.
        if after[0].isalpha() and not after[0].isupper() and text[at - 1 : at] == " ":
            after = f" {after}"
        if after[-1].isalpha() and text[len(lead)] == " ":
            after += " "
        if len(text.partition(after)[2].lstrip()) == len(text) - start:
            yield after


def _befores(text: str, start: int, end: int) -> Iterator[str]:
    """Beginnings of what follows the value that do not occur in it."""
    rest = text[end:]
    if not rest.strip():
        yield ""
        return
    for token in list(_TOKEN.finditer(rest))[:2]:
        before = rest[: token.start()] + _singular(token[0])
        forms = [f"{before} ", before] if rest.startswith(f"{before} ") else [before]
        for form in forms:
            if text.find(form, len(text[:start].rstrip())) == end:
                yield form


def _parts(text: str, start: int, end: int, separator: str) -> Iterator[Cut]:
    """The value as the parts that it covers, counted from either end."""
    parts = text.split(separator)
    first, inside = text.count(separator, 0, start) + 1, text.count(separator, start, end)
    last = first + inside - len(parts) - 1
    if len(parts) == 1 or separator.join(parts[first - 1 : first + inside]).strip() != text[start:end]:
        return
    # The first part of an address may hold commas of its own, so "all but the last few" comes first.
    if first == 1 or inside:
        yield Cut(split=separator, part=first, through=last)
    yield Cut(split=separator, part=last - inside, through=last if inside else 0)
    yield Cut(split=separator, part=first, through=first + inside if inside else 0)
