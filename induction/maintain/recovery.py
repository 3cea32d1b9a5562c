"""What a night does once it has seen drift: build a candidate, try it, and give the verdict."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from induction.learn.baseline import known_keys, page_key
from induction.maintain.changes import describe_changes
from induction.maintain.gate import Trial, gain, try_candidate
from induction.maintain.health import Drift, lost_fields
from induction.maintain.merge.unread import unwanted_pages
from induction.maintain.merge.wrappers import merge_edits
from induction.maintain.reading import Reading, read_sample
from induction.maintain.rebuild import Candidate, Succession, rebuild
from induction.maintain.verdict import Night, Verdict
from induction.wrapper.diff import diff_wrappers
from induction.wrapper.model import Wrapper

# A quarter is enough to catch a rule that fits only the pages it was built from.
_HOLD_OUT_EVERY = 4
# With this share of the newest pages changed, every template is expected to have a successor.
_WHOLE_SITE_SHARE = 0.8
# A template that should have had this many of the newest pages, and has none, is gone.
_EXPECTED_PAGES = 3
# If these cannot be repaired, rows lack data. Other symptoms may be the site's own choice of words.
_LOSSES = ("unmatched", "missing", "short")
# A repair that leaves this share of the pages without a template is not the whole answer.
_UNREAD_SHARE = 0.25
_TAKEOVER = "The pages are of a new template, which does not seem to succeed any of the old ones."


@dataclass(frozen=True, slots=True, eq=False)
class _Attempt:
    candidate: Candidate
    trial: Trial
    pairs: list[tuple[Reading, Reading]]
    """Every changed page before and after, those that were held out first."""
    gains: list[int]
    notes: list[str]
    """The person's edits that the candidate could not keep."""


def recover(
    verdict: Verdict,
    current: Wrapper,
    drifts: Sequence[Drift],
    readings: list[Reading],
    changed: list[Reading],
) -> Night:
    """`readings` are tonight's sample, newest first; `changed` are the pages that show the drifts."""
    return _judged(verdict, current, drifts, _best_attempt(current, drifts, readings, changed))


def _vanished(current: Wrapper, readings: Sequence[Reading], changed: Sequence[Reading]) -> set[str]:
    """The names of the templates that no longer read pages well, among those since the change."""
    since = readings[: 1 + max(place for place, reading in enumerate(readings) if reading in changed)]
    well = [reading for reading in since if reading not in changed]
    in_use = {reading.template.name for reading in well if reading.template}
    is_whole_site = len(well) <= (1 - _WHOLE_SITE_SHARE) * len(since)
    return {
        t.name
        for t in current.templates
        if is_whole_site
        or (
            t.baseline
            and t.name not in in_use
            and len(since) * t.baseline.pages >= _EXPECTED_PAGES * t.baseline.matched[1]
        )
    }


def _best_attempt(
    current: Wrapper, drifts: Sequence[Drift], readings: Sequence[Reading], changed: Sequence[Reading]
) -> _Attempt:
    """A held-out page may be the only one of its kind, so a candidate that misses one gets a second try."""
    build = partial(rebuild, current, drifts, vanished=_vanished(current, readings, changed))
    keys = known_keys(current)
    # Pages with known values come first, where the search looks, and are the last to be held out.
    ordered = sorted(changed, key=lambda reading: page_key(reading.document.page) not in keys)
    unchanged = [reading for reading in readings if reading not in changed]
    first = _attempt(current, build, drifts, ordered, unchanged, 0)
    if not first.candidate.successions or (first.trial.passed and not _has_gaps(first)):
        return first
    second = _attempt(current, build, drifts, ordered, unchanged, 1)
    return max(first, second, key=lambda attempt: (attempt.trial.passed, sum(attempt.gains)))


def _attempt(
    current: Wrapper,
    build: Callable[[list[Reading]], Candidate],
    drifts: Sequence[Drift],
    changed: list[Reading],
    unchanged: list[Reading],
    fold: int,
) -> _Attempt:
    held = changed[::-1][fold::_HOLD_OUT_EVERY][: max(1, len(changed) // _HOLD_OUT_EVERY)]
    used = [reading for reading in changed if reading not in held]
    candidate, notes = _with_edits(current, build(used), used, unchanged)
    unwanted = unwanted_pages(candidate.wrapper, [reading.document for reading in changed])
    held = [reading for reading in held if reading.document not in unwanted]
    used = [reading for reading in used if reading.document not in unwanted]
    changed = held + used
    before = held + used + unchanged
    after = read_sample(candidate.wrapper, [reading.document for reading in before])
    pairs = list(zip(before, after, strict=True))
    trial = try_candidate(candidate.wrapper, drifts, pairs[: len(held)], pairs[len(changed) :])
    drifted = {drift.signal for drift in drifts}
    pairs = pairs[: len(changed)]
    return _Attempt(candidate, trial, pairs, [gain(*pair, drifted) for pair in pairs], notes)


def _with_edits(
    current: Wrapper, candidate: Candidate, used: Sequence[Reading], unchanged: Sequence[Reading]
) -> tuple[Candidate, list[str]]:
    merged = merge_edits(
        current, candidate.wrapper, [r.document for r in used], [r.document for r in unchanged]
    )
    successions = []
    for step in candidate.successions:
        if new := merged.outcomes.get(id(step.new)):
            # A person's own rule may still read what the search did not find.
            lost = [name for name in step.repair.lost if name in lost_fields(new) or not new.edits]
            successions.append(Succession(step.old, new, dataclasses.replace(step.repair, lost=lost)))
    return Candidate(merged.wrapper, successions, candidate.refusals), merged.notes


def _has_gaps(attempt: _Attempt) -> bool:
    """Whether a held-out page lacks a template, or a value that every other page of its template has."""
    held = attempt.trial.held_out
    for _, after in attempt.pairs[:held]:
        peers = [other for _, other in attempt.pairs[held:] if other.template is after.template]
        empty = (name for name, values in after.values.items() if not values)
        if after.template is None or any(all(peer.values.get(name) for peer in peers) for name in empty):
            return True
    return False


def _judged(verdict: Verdict, current: Wrapper, drifts: Sequence[Drift], attempt: _Attempt) -> Night:
    candidate, trial = attempt.candidate, attempt.trial
    lost = list(dict.fromkeys(name for step in candidate.successions for name in step.repair.lost))
    alarms = [drift for drift in drifts if _needs_person(drift, lost)]
    if not trial.passed and not alarms:
        return Night(verdict)
    troubles = [f"{refusal}." for refusal in candidate.refusals]
    if newly_lost := [name for name in lost if name not in verdict.lost]:
        troubles.append(
            f"Not found again, and null: {', '.join(newly_lost)}. "
            f"To teach one: `induction mark {current.site} --field {newly_lost[0]}`."
        )
    troubles += attempt.notes
    held = replace(verdict, verdict="held", needs_person=True)
    if not candidate.successions:
        advice = f"Version {current.version} stays. Look at the pages, and at what fetches them."
        return Night(replace(held, reasons=[*troubles, advice]))
    wrapper, verdict = _described(held, current, attempt)
    if not trial.passed or _is_takeover(attempt, alarms):
        doubt = _TAKEOVER if trial.passed else f"The candidate is not proven: it is {trial}."
        return Night(replace(verdict, has_candidate=True, reasons=[doubt, *troubles]), wrapper, attempt.notes)
    unread = sum(after.template is None for _, after in attempt.pairs)
    verdict = replace(
        verdict,
        verdict="repaired",
        needs_person=bool(newly_lost or attempt.notes) or unread >= _UNREAD_SHARE * verdict.pages,
        reasons=[*_news(candidate), f"The new version is {trial}.", *troubles],
        lost=lost,
    )
    return Night(verdict, wrapper, attempt.notes)


def _needs_person(drift: Drift, lost: Sequence[str]) -> bool:
    is_loss = drift.signal.symptom in _LOSSES or drift.signal.subject in lost
    return is_loss and drift.is_alarming and not drift.is_lost


def _described(verdict: Verdict, current: Wrapper, attempt: _Attempt) -> tuple[Wrapper, Verdict]:
    """The candidate with its trial's figures, and the verdict with what the candidate changes."""
    candidate, trial = attempt.candidate, attempt.trial
    check = {"held_out": trial.held_out, "better": trial.better, "worse": trial.worse}
    provenance = replace(candidate.wrapper.provenance, check={key: float(n) for key, n in check.items()})
    wrapper = replace(candidate.wrapper, version=0, provenance=provenance)
    changes = describe_changes(candidate.successions, attempt.pairs)
    return wrapper, replace(verdict, gate=check, changes=changes, diff=diff_wrappers(current, wrapper))


def _is_takeover(attempt: _Attempt, alarms: Sequence[Drift]) -> bool:
    """Whether nearly all pages are of templates that succeed none: another site, or a wall with much text."""
    is_all_new = all(succession.old is None for succession in attempt.candidate.successions)
    return is_all_new and any(drift.now.share >= _WHOLE_SITE_SHARE for drift in alarms)


def _news(candidate: Candidate) -> Iterator[str]:
    for succession in candidate.successions:
        name = succession.new.name
        yield f"The template {name} has a new layout." if succession.old else f"The template {name} is new."
