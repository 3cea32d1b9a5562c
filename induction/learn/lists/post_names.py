"""What tells a poster's name from the other short texts of a byline, where the markup names none of them.

    <span>JO</span> <b>Re: Leaks</b> - Answer from Jo Okoro to Pip, 3 May

"JO" is initials, "Re: Leaks" is like the headline, and "Pip" follows "to". "Jo Okoro" follows "from".
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from induction.learn.columns.column import Cell, Column
from induction.learn.columns.units import Unit
from induction.learn.shares import A_LITTLE
from induction.page.tokens import tokens

_BY = re.compile(
    r"(?:\b(?:by|from|von|par|por|de|di|da|door|van|av|af|przez|od|от)|автор|aut\w{2,3})\W*$", re.IGNORECASE
)
_TO = re.compile(r"(?:\b(?:to|an|a|à|aan|auf|para|quoted|для)|@|→)\W*$", re.IGNORECASE)
_VERB = re.compile(
    r"\W*(?:wrote|writes|says|said|asked|answered|replied|commented|posted|schrieb|sagt|a écrit|dit|dijo|dice"
    r"|escribió|ha scritto|schreef|skrev|napisał|писал|пишет)\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"[^\s:?!]+(?: [^\s:?!]+){0,3}(?<![a-z]{3}\.)")
_COUNT = re.compile(r"[\d,.]+ [a-z]+s")
_SENTENCE = re.compile(r"(?:\S+ ){3}\S*[^\W\d][.!?]$")
_RANK = re.compile(
    r"\b(?:member|moderat|administrat|newbie|regular|veteran|expert|staff|mitglied|membre|miembro|участник)",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"[A-ZÀ-ÞА-Я]{1,2}")
_CONTEXT_CHARS = 20


def name_features(column: Column, prose: Sequence[Sequence[float]]) -> dict[str, float]:
    """`prose` has each post's running total of its own words."""
    rows = [_of_cell(column.pages.units[at], cell, prose[at]) for at, cell in column.sample]
    counts = Counter(column.keys.values())
    # Even where two people take turns, neither wrote nearly all of the posts.
    commonest = (max(counts.values()) - 1) / len(column.pages)
    return {name: fmean(row[name] for row in rows) for name in rows[0]} | {"commonest": commonest}


def _of_cell(unit: Unit, cell: Cell, prose: Sequence[float]) -> dict[str, float]:
    value, (start, end) = cell.values[0], unit.span(cell.nodes[0]) or (0, 0)
    before = " ".join(leaf.text for leaf in unit.leaves[max(0, start - 1) : start])
    after = " ".join(leaf.text for leaf in unit.leaves[end : end + 1])
    lead, _, tail = unit.text(cell.nodes[0]).partition(value)
    lead, tail = f"{before} {lead}"[-_CONTEXT_CHARS:], f"{tail} {after}"
    words, longest = set(tokens(value)), max((leaf.text for leaf in unit.leaves), key=len, default="")
    title = tokens(unit.document.root.findtext("head/title") or "")
    held = (prose[end] - prose[start]) / max(prose[-1], 1e-9)
    return {
        "like_name": _NAME.fullmatch(value) is not None and not _COUNT.fullmatch(value),
        "in_link_text": any(leaf.in_link and value in leaf.text[1:] for leaf in unit.leaves[start:end]),
        "like_rank": _RANK.search(value) is not None,
        "initials": _INITIALS.fullmatch(value) is not None,
        "after_by": _BY.search(lead) is not None,
        "after_to": _TO.search(lead) is not None,
        "after_comma": lead.rstrip().endswith(","),
        "before_verb": _VERB.match(tail) is not None,
        "is_verb": _VERB.match(value) is not None,
        "like_headline": len(words.intersection(title)) / max(1, len(words)),
        "like_text": longest != value and longest.startswith(value) and " " in value,
        "prose_held": held,
        "in_main_text": held > A_LITTLE and _SENTENCE.search(unit.text(cell.nodes[0])) is not None,
    }
