"""Prices that have leapt on every known page: what a monthly rate in the price's own markup looks like.

    before: <b class="price">£28.50</b>        after, on the same page: <b class="price">£2.38</b>

`apply` cannot tell, as it knows no page's earlier value.
"""

from collections.abc import Sequence

from induction.learn.columns.profile import SHOWN_CHARS, median_amount
from induction.maintain.health import CheckedPage
from induction.wrapper.baseline import Trace, page_key
from induction.wrapper.scope import Scope
from induction.wrapper.values.prices import is_leap
from induction.wrapper.witnesses import declared_texts

_FEWEST_KNOWN = 3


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
    return [name for name, own in leaps.items() if len(own) >= _FEWEST_KNOWN and all(own)]


def _is_declared(trace: Trace, reading: CheckedPage) -> bool:
    """A value that the structured data contradicts was refused, so one that it has is borne out."""
    return bool(trace.witnesses and declared_texts(trace.witnesses, Scope(reading.document.root)))
