"""Prices that have leapt on every known page: what a monthly rate in the price's own markup looks like.

    before: <b class="price">£28.50</b>        after, on the same page: <b class="price">£2.38</b>

So has a price in a script that was "28.5" and is now "2850", on pages that are known or not.

`apply` cannot tell, as it knows no page's earlier value.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from statistics import median

from induction.learn.columns.lexicon import concepts
from induction.learn.columns.profile import SHOWN_CHARS, median_amount
from induction.maintain.health import CheckedPage, templates_in_use
from induction.wrapper.baseline import Trace, page_key
from induction.wrapper.scope import Scope
from induction.wrapper.values.prices import is_leap
from induction.wrapper.witnesses import declared_texts

_FEWEST_KNOWN = 3
_NEWEST_VALUES = 8
_FIGURE = re.compile(r"\d+(?:\.\d+)?")
# A hundred, less what two samples of one shop's prices may differ by.
_CENTS_FACTOR = 20


def leapt_prices(readings: Sequence[CheckedPage]) -> list[str]:
    """The names of the fields whose price has leapt on every known page."""
    leaps: dict[str, list[bool]] = {}
    for reading in readings:
        baseline = reading.template.baseline if reading.template else None
        key = page_key(reading.document.page)
        # Files are often numbered anew with each capture, so the headline must be the known one too.
        if baseline is None or baseline.known.get(key) != (reading.title or "")[:SHOWN_CHARS]:
            continue
        for name, trace in baseline.fields.items():
            if key in trace.known and trace.witnesses and trace.witnesses.lowest and reading.values.get(name):
                has_leapt = is_leap(median_amount([trace.known[key]]), median_amount(reading.values[name]))
                leaps.setdefault(name, []).append(has_leapt and not _is_declared(trace, reading))
    leapt = [name for name, own in leaps.items() if len(own) >= _FEWEST_KNOWN and all(own)]
    return list(dict.fromkeys((*leapt, *_in_other_units(readings))))


def _in_other_units(readings: Sequence[CheckedPage]) -> Iterator[str]:
    """The prices with no currency's sign that have gone from pounds to pence on the newest pages, or back."""
    for template in templates_in_use(readings):
        for name, trace in template.baseline.fields.items() if template.baseline else ():
            texts = [
                text for own in readings if own.template is template for text in own.values.get(name, ())
            ]
            before, after = trace.known.values(), texts[:_NEWEST_VALUES]
            if "price" in concepts(name) and (_are_cents(before, after) or _are_cents(after, before)):
                yield name


def _are_cents(amounts: Collection[str], cents: Collection[str]) -> bool:
    if min(len(amounts), len(cents)) < _FEWEST_KNOWN or not all(map(str.isdecimal, cents)):
        return False
    if not all(map(_FIGURE.fullmatch, amounts)) or all(map(str.isdecimal, amounts)):
        return False
    return median(map(float, cents)) > _CENTS_FACTOR * median(map(float, amounts))


def _is_declared(trace: Trace, reading: CheckedPage) -> bool:
    """A value that the structured data contradicts was refused, so one that it has is borne out."""
    return bool(trace.witnesses and declared_texts(trace.witnesses, Scope(reading.document.root)))
