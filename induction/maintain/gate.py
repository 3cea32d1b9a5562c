"""The gate: a candidate must beat the current version on pages that it was not built from.

There are no labels, so the two are compared where they differ. A candidate has only rules that were proven
to read the same fields, so its values count for it. A value that shows a symptom that drifted counts
against its wrapper, and so does a null that it takes for a fault, where the other knows better.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from induction.maintain.health import (
    NEW_LAYOUT,
    TEXT,
    TITLE,
    CheckedPage,
    Drift,
    Signal,
    find_drifts,
    matched_share,
    usual_rate,
)
from induction.maintain.losses import lost_fields, retired_fields
from induction.wrapper.model import Wrapper
from induction.wrapper.places import named_fields

# A symptom that the candidate's own sample showed more often than this says nothing against a value.
_RARE_SHARE = 0.2
# One page in twenty may be odd, and read worse for reasons of its own.
_TOLERATED_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Trial:
    """How a candidate did against the current version, in pages."""

    held_out: int
    """The changed pages that it was not built from."""
    better: int
    worse: int
    """Among those, and among the pages that had not changed."""
    passed: bool
    restored: int = 0
    """Where too few held-out pages had lost anything: how many of all the changed pages are read better."""

    def __str__(self) -> str:
        if self.restored:
            return f"better on {self.restored} of the pages, and the same on all the others"
        return (
            f"better on {self.better} of {self.held_out} pages that it was not built from, "
            f"and worse on {self.worse}"
        )


def try_candidate(
    candidate: Wrapper,
    drifts: Sequence[Drift],
    held_out: Sequence[tuple[CheckedPage, CheckedPage]],
    unchanged: Sequence[tuple[CheckedPage, CheckedPage]],
    built_from: Sequence[tuple[CheckedPage, CheckedPage]] = (),
) -> Trial:
    """Each pair is one page, as the current version and as the candidate read it."""
    drifted = {drift.signal for drift in drifts}
    gains = [gain(before, after, drifted) for before, after in held_out]
    better = sum(points > 0 for points in gains)
    worse = sum(points < 0 for points in gains) + sum(_is_harmed(*pair, drifted) for pair in unchanged)
    read = [after for _, after in held_out if after.template]
    alarms = {
        drift.signal for drift in find_drifts(candidate, read) if drift.is_alarming and not drift.is_lost
    }
    # The held-out pages were picked for lacking a field that has become rarer.
    if not any(after.problems for after in read):
        alarms -= {own.signal for own in drifts if own.signal.symptom == "missing" and not own.is_gone}
    # The fields that a person asked for are worth having, in rows that say that their text is short.
    is_steady = not alarms - ({Signal(TEXT, "short")} if candidate.teaching else set())
    is_safe = worse <= _TOLERATED_SHARE * (len(held_out) + len(unchanged))
    # No candidate can do better on a page that has lost the value.
    hopeless = sum(not points and _has_lost(*pair) for pair, points in zip(held_out, gains, strict=True))
    # As many held-out pages as of its own are of kinds that the candidate makes no claim to.
    coverage = matched_share([after for _, after in built_from]) or 1.0
    is_better = better > 0 and 2 * better >= coverage * (len(gains) - hopeless)
    restored = 0 if is_better else _count_restored([*held_out, *built_from], drifted)
    passed = (is_better or restored > 0) and is_safe and is_steady
    return Trial(len(held_out), better, worse, passed, restored)


def _count_restored(pairs: Sequence[tuple[CheckedPage, CheckedPage]], drifted: Collection[Signal]) -> int:
    """New markup may break only a rare field's rule. It is enough to mend that and to change nothing else."""
    if NEW_LAYOUT not in drifted or any(_is_harmed(*pair, drifted) for pair in pairs):
        return 0
    if any(before.template and before.text != after.text for before, after in pairs):
        return 0
    return sum(gain(*pair, drifted) > 0 for pair in pairs)


def gain(before: CheckedPage, after: CheckedPage, drifted: Collection[Signal]) -> int:
    """By how many values the page is better read."""
    points = (after.template is not None) - (before.template is not None)
    for subject, symptom in before.signals.intersection(drifted):
        points += symptom == "missing" and _demand(after, subject) < _demand(before, subject)
    ours, theirs = _cells(before), _cells(after)
    for subject in ours.keys() | theirs.keys():
        old, new = ours.get(subject), theirs.get(subject)
        if old != new:
            is_suspect = any(signal.subject == subject and signal in drifted for signal in before.signals)
            points += (bool(new) and not _is_odd(after, subject)) - (
                0 if not old else -1 if is_suspect else 1
            )
    return points


def _is_harmed(before: CheckedPage, after: CheckedPage, drifted: Collection[Signal]) -> bool:
    """Whether a page that was read well loses a value, or gets another in its place."""
    suspects = {signal.subject for signal in before.signals if signal in drifted}
    kept = (
        after.values.get(name) == values
        for name, values in before.values.items()
        if values and name not in suspects
    )
    return gain(before, after, drifted) < 0 or not all(kept)


def _has_lost(before: CheckedPage, after: CheckedPage) -> bool:
    lost = lost_fields(after.template) if after.template else ()
    return any(Signal(name, "missing") in before.signals for name in lost)


def _is_odd(reading: CheckedPage, subject: str) -> bool:
    baseline = reading.template.baseline if reading.template else None
    rates = (usual_rate(baseline, s) for s in reading.signals if baseline and s.subject == subject)
    return any(rate and rate.seen + 1 <= _RARE_SHARE * rate.pages for rate in rates)


def _demand(reading: CheckedPage, subject: str) -> int:
    """How firmly its template expects a value: not at all, sometimes, or on every page."""
    template = reading.template
    if template is None or subject in retired_fields(template):
        return 0
    field = dict(named_fields(template)).get(subject)
    if field is None:
        return 1 + (subject in lost_fields(template) or any(layout.always for layout in template.records))
    return 1 + (not field.rules or (field.profile is not None and field.profile.always))


def _cells(reading: CheckedPage) -> dict[str, object]:
    return {TITLE: reading.title, TEXT: reading.text, **reading.values}
