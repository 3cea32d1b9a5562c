"""Cutting a taught value by its own form, where the words around it on the examples are chance.

    <time>Monday 5 November 2012 17.24 EDT</time>        date: 5 November 2012

`after: "Monday "` gives it on Mondays only, and `match: \\b\\d\\d? [^\\W\\d]+\\.? \\d{4}\\b` on any day.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from induction.learn.columns.column import Column
from induction.learn.columns.cuts import Cut
from induction.learn.columns.types import is_calendar_word, kind_of
from induction.learn.teach.goals import Goal
from induction.page.tokens import COLONS
from induction.wrapper.fields import Field, Rule
from induction.wrapper.profile import has_digit

_TOKEN = re.compile(r"\d+|[^\W\d]+\.?|.")
# A postcode, or the code of a state or a country.
_CODE = re.compile(r"\d{5,6}|[A-Z]{2}")
_CLOCK_WORD = re.compile(r"[AaPp]\.?[Mm]\.?|[A-Z]{1,3}T|UTC")
_ANY_WORD = r"[^\W\d]+\.?"


def cut_by_form(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """For a date, a time, a year or a code. It must still give every such value that the sample gave."""
    values = [column.cells[goal.unit].values[0] for goal in examples]
    if field.many or not all(map(_has_set_form, values)):
        return None
    kept = {unit: key for unit, key in column.keys.items() if _is_like(column.cells[unit].values[0], values)}
    # "PG" on every page is no code of two letters: the others are "R" and "PG-13".
    if values[0].isalpha() and len(set(kept.values())) < 2:
        return None
    for rules in _options(field.rules, values):
        proposal = replace(field, rules=tuple(dict.fromkeys(rules)))
        if proposal != field and kept.items() <= Column.read(proposal, column.pages).keys.items():
            return proposal
    return None


def pattern_of(values: Sequence[str]) -> str:
    """A regular expression for values of this form; empty unless they all have one."""
    rows = [_TOKEN.findall(value) for value in values]
    if len(set(map(len, rows))) > 1:
        return ""
    parts = [_part(set(tokens)) for tokens in zip(*rows, strict=True)]
    start, end = (r"\b" * (char.isascii() and char.isalnum()) for char in (values[0][0], values[0][-1]))
    return start + "".join(parts) + end if all(parts) else ""


def _part(tokens: set[str]) -> str:
    """What stands in one place of the values."""
    lengths, first = set(map(len, tokens)), min(tokens)
    if all(map(str.isdecimal, tokens)):
        if max(lengths) <= 2:
            return r"\d\d?"
        return rf"\d{{{len(first)}}}" if len(lengths) == 1 else ""
    if not all(token[0].isalpha() for token in tokens):
        return re.escape(first).replace("\\ ", " ") if len(tokens) == 1 else ""
    if all(len(token) == 2 and token.isascii() and token.isalpha() for token in tokens):
        return "[A-Z]{2}" if all(map(str.isupper, tokens)) else "[A-Za-z]{2}"
    return _ANY_WORD


def _has_set_form(value: str) -> bool:
    return kind_of(value) in ("date", "time", "year") or _CODE.fullmatch(value) is not None


def _is_like(text: str, values: Sequence[str]) -> bool:
    """A date in another form is one still, but not with a place or a time that no example had."""
    is_no_longer = len(text.split()) <= max(len(value.split()) for value in values)
    return _has_set_form(text) and kind_of(text) == kind_of(values[0]) and is_no_longer


def _options(rules: Sequence[Rule], values: Sequence[str]) -> Iterator[list[Rule]]:
    """`only_date` comes first, as it knows every form of date."""
    if kind_of(values[0]) == "date":
        yield [_recut(rule, Cut(only_date=True)) if _is_open(rule) else rule for rule in rules]
    # The form of a date varies, so it is trusted only in place of words that vary more.
    is_risky = _goes_by_chance if kind_of(values[0]) == "date" else _is_open
    if pattern := pattern_of(values):
        yield [_recut(rule, Cut(match=pattern)) if is_risky(rule) else rule for rule in rules]


def _is_open(rule: Rule) -> bool:
    """Whether it cuts, and another page may well have more words between its ends."""
    is_captioned = rule.after.endswith(COLONS) and not (rule.before or rule.split)
    is_bracketed = rule.after.endswith("(") and rule.before.startswith(")")
    return not (Cut.of(rule).is_whole or rule.only_date or rule.json or is_captioned or is_bracketed)


def _goes_by_chance(rule: Rule) -> bool:
    ends_at_word = rule.before.strip()[:1].isupper()
    return _is_open(rule) and (rule.split == " " or ends_at_word or _is_data(f"{rule.after} {rule.before}"))


def _is_data(words: str) -> bool:
    """A sample from one afternoon has the same weekday, "pm" and time zone on every page."""
    bare = (word.strip(",.") for word in words.split())
    return has_digit(words) or any(is_calendar_word(word) or _CLOCK_WORD.fullmatch(word) for word in bare)


def _recut(rule: Rule, cut: Cut) -> Rule:
    """The template's words before the value stay, as they may say which date it is."""
    after = "" if _is_data(rule.after) else rule.after
    return replace(
        rule, after=after, before="", split="", part=0, through=0, only_date=cut.only_date, match=cut.match
    )
