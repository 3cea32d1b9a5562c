"""What a night does once it has seen drift: build a candidate, try it, and give the verdict."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from induction.learn.baseline import with_baseline
from induction.learn.induce import without_collection
from induction.maintain.changes import describe_changes, format_notes
from induction.maintain.gate import Trial, gain, try_candidate
from induction.maintain.health import NO_TEMPLATE, CheckedPage, Drift, fill_share, matched_share, read_sample
from induction.maintain.losses import (
    is_asked_for,
    lost_fields,
    missed_fields,
    missed_note,
    read_names,
    retired_fields,
    retired_note,
)
from induction.maintain.merge.unread import unwanted_pages
from induction.maintain.merge.wrappers import merge_edits
from induction.maintain.rebuild import Candidate, Succession, is_expected, rebuild
from induction.maintain.verdict import CheckResult, Verdict
from induction.wrapper.baseline import page_key
from induction.wrapper.file import diff_wrappers
from induction.wrapper.model import Wrapper
from induction.wrapper.places import with_fields_changed
from induction.wrapper.routing import route

# A quarter is enough to catch a rule that fits only the pages it was built from.
_HOLD_OUT_EVERY = 4
# With this share of the newest pages changed, every template is expected to have a successor.
_WHOLE_SITE_SHARE = 0.8
# A repair that leaves this share of the rows not `ok` is not the whole answer.
_TROUBLED_SHARE = 0.25
_ODD_PAGES = 2
_FIGURES = re.compile(r"\d+")
_TAKEOVER = "The pages are of a new template, which does not seem to succeed any of the old ones."


class _Losses(NamedTuple):
    """The fields that a candidate has not found again, by name."""

    missed: list[str]
    """Those that a person asked for."""
    retired: list[str]
    guessed: list[str]
    """The fields for which there is a likely column, with no proof."""

    @classmethod
    def of(cls, candidate: Candidate, current: Wrapper) -> "_Losses":
        missed, retired, guessed = list[str](), list[str](), list[str]()
        for step in candidate.successions:
            missed += missed_fields(step.new, current.teaching)
            retired += [name for name in step.repair.lost if name in retired_fields(step.new)]
            guessed += step.repair.guesses
        read = {name for step in candidate.successions for name in read_names(step.new)}
        for old in candidate.heirless:
            # Its pages may have been taken for another template's, where nothing would ask for these.
            missed += (
                name for name in sorted(read_names(old) - read) if is_asked_for(name, old, current.teaching)
            )
        return cls(*(list(dict.fromkeys(names)) for names in (missed, retired, guessed)))

    def sentences(self, site: str) -> Iterator[str]:
        if self.missed:
            yield missed_note(site, self.missed)
        if gone := [name for name in self.retired if name not in self.guessed]:
            yield retired_note(gone)
        if guessed := ", ".join(self.guessed):
            yield f"Null, as the candidate's column looks like it but is not proven to be: {guessed}."


@dataclass(frozen=True, slots=True, eq=False)
class _Attempt:
    candidate: Candidate
    trial: Trial
    pairs: list[tuple[CheckedPage, CheckedPage]]
    """Every changed page before and after, those that were held out first."""
    gains: list[int]
    notes: list[str]
    """The person's edits that the candidate could not keep."""
    losses: _Losses


@without_collection()
def recover(
    verdict: Verdict,
    current: Wrapper,
    drifts: Sequence[Drift],
    readings: list[CheckedPage],
    changed: list[CheckedPage],
) -> CheckResult:
    """`readings` are tonight's sample, newest first; `changed` are the pages that show the drifts."""
    night = _judged(verdict, current, drifts, _best_attempt(current, drifts, readings, changed))
    if night.candidate is None or night.verdict.verdict != "repaired":
        return night
    after = read_sample(night.candidate, [reading.document for reading in readings])
    verdict = replace(night.verdict, matched_after=matched_share(after), filled_after=fill_share(after))
    return dataclasses.replace(night, verdict=verdict)


def _vanished(current: Wrapper, readings: Sequence[CheckedPage], changed: Sequence[CheckedPage]) -> set[str]:
    """The names of the templates that no longer read pages well, among those since the change."""
    since = readings[: 1 + max(place for place, reading in enumerate(readings) if reading in changed)]
    well = [reading for reading in since if reading not in changed]
    in_use = {reading.template.name for reading in well if reading.template}
    is_whole_site = len(well) <= (1 - _WHOLE_SITE_SHARE) * len(since)
    return {
        t.name
        for t in current.templates
        if is_whole_site or (t.name not in in_use and is_expected(t, len(since)))
    }


def _best_attempt(
    current: Wrapper, drifts: Sequence[Drift], readings: Sequence[CheckedPage], changed: Sequence[CheckedPage]
) -> _Attempt:
    """A held-out page may be the only one of its kind, or the only one on sale.

    So a candidate that fails gets a second try, and one that passes with gaps is built again from all pages.
    """
    build = partial(rebuild, current, drifts, vanished=_vanished(current, readings, changed))
    keys = current.known_keys
    # Pages with known values come first, where the search looks, and are the last to be held out.
    ordered = sorted(changed, key=lambda reading: page_key(reading.document.page) not in keys)
    unchanged = [reading for reading in readings if reading not in changed]
    attempt = partial(_attempt, current, build, drifts, ordered, unchanged)
    first = attempt(_held_out(ordered, 0))
    if not first.candidate.successions or (
        first.trial.passed and not (first.losses.missed or _has_gaps(first))
    ):
        return first
    if not first.trial.passed:
        # A candidate that changes no row would change none with other pages either.
        if not any(first.gains):
            return first
        # Where it matters to only a few pages, it must be tried on some of those.
        gainers = [before for (before, _), points in zip(first.pairs, first.gains, strict=True) if points > 0]
        held = gainers[::2] if 1 < len(gainers) < len(ordered) / 2 else _held_out(ordered, 1)
        return max(first, attempt(held), key=_merit)
    whole = attempt(_held_out(ordered, 0), learns_all=True)
    return dataclasses.replace(whole, trial=first.trial) if _merit(whole) > _merit(first) else first


def _held_out(changed: list[CheckedPage], fold: int) -> list[CheckedPage]:
    return changed[::-1][fold::_HOLD_OUT_EVERY][: max(1, len(changed) // _HOLD_OUT_EVERY)]


def _merit(attempt: _Attempt) -> tuple[bool, int, int, int]:
    troubled = sum(bool(after.problems) for _, after in attempt.pairs)
    return attempt.trial.passed, -len(attempt.losses.missed), sum(attempt.gains), -troubled


def _attempt(
    current: Wrapper,
    build: Callable[[list[CheckedPage]], Candidate],
    drifts: Sequence[Drift],
    changed: list[CheckedPage],
    unchanged: list[CheckedPage],
    held: list[CheckedPage],
    *,
    learns_all: bool = False,
) -> _Attempt:
    used = [reading for reading in changed if reading not in held]
    source = changed if learns_all else used
    candidate, notes = _with_edits(current, _without_poachers(build(source), unchanged), source, unchanged)
    unwanted = unwanted_pages(candidate.wrapper, [reading.document for reading in changed])
    held = [reading for reading in held if reading.document not in unwanted]
    used = [reading for reading in used if reading.document not in unwanted]
    changed = held + used
    before = held + used + unchanged
    after = read_sample(candidate.wrapper, [reading.document for reading in before])
    pairs = list(zip(before, after, strict=True))
    tried, built_from, others = pairs[: len(held)], pairs[len(held) : len(changed)], pairs[len(changed) :]
    trial = try_candidate(candidate.wrapper, drifts, tried, others, built_from)
    drifted = {drift.signal for drift in drifts}
    pairs = pairs[: len(changed)]
    gains = [gain(*pair, drifted) for pair in pairs]
    return _Attempt(candidate, trial, pairs, gains, notes, _Losses.of(candidate, current))


def _without_poachers(candidate: Candidate, unchanged: Sequence[CheckedPage]) -> Candidate:
    """A template for a few odd pages is not worth an old one's pages, and would hold up the whole repair."""
    fits = (route(candidate.wrapper.templates, own.document.root) for own in unchanged if own.template)
    takers = [found.template for found in fits if found]
    poachers = [step.new for step in candidate.successions if step.old is None and step.new in takers]
    if len(poachers) == len(candidate.successions):
        return candidate
    templates = tuple(own for own in candidate.wrapper.templates if own not in poachers)
    successions = [step for step in candidate.successions if step.new not in poachers]
    wrapper = replace(candidate.wrapper, templates=templates)
    return dataclasses.replace(candidate, wrapper=wrapper, successions=successions)


def _with_edits(
    current: Wrapper, candidate: Candidate, used: Sequence[CheckedPage], unchanged: Sequence[CheckedPage]
) -> tuple[Candidate, list[str]]:
    merged = merge_edits(
        current, candidate.wrapper, [r.document for r in used], [r.document for r in unchanged]
    )
    successions = []
    for step in candidate.successions:
        if new := merged.outcomes.get(id(step.new)):
            # A person's own rule may still read what the search did not find.
            unread = (*lost_fields(new), *retired_fields(new))
            lost = [name for name in step.repair.lost if name in unread or not new.edits]
            guesses = {
                name: own for name, own in step.repair.guesses.items() if name in lost or not new.edits
            }
            repair = dataclasses.replace(step.repair, lost=lost, guesses=guesses)
            successions.append(Succession(step.old, new, step.sample, repair))
    return dataclasses.replace(candidate, wrapper=merged.wrapper, successions=successions), merged.notes


def _has_gaps(attempt: _Attempt) -> bool:
    """Whether a held-out page lacks a template, or fares worse than every other page of its template."""
    held = attempt.trial.held_out
    for _, after in attempt.pairs[:held]:
        peers = [other for _, other in attempt.pairs[held:] if other.template is after.template]
        empty = (name for name, values in after.values.items() if not values)
        is_odd = bool(after.problems) and not any(peer.problems for peer in peers)
        if (
            after.template is None
            or is_odd
            or any(all(peer.values.get(name) for peer in peers) for name in empty)
        ):
            return True
    return False


def _judged(verdict: Verdict, current: Wrapper, drifts: Sequence[Drift], attempt: _Attempt) -> CheckResult:
    candidate, trial, losses = attempt.candidate, attempt.trial, attempt.losses
    alarms = [
        drift
        for drift in drifts
        if _needs_person(drift, losses, bool(candidate.refusals)) or _has_only_moved(drift, attempt)
    ]
    if not trial.passed and not alarms and not (losses.missed and losses.guessed):
        return CheckResult(verdict)
    # An optional field may be absent from a night's pages by chance. Only finding it elsewhere is news.
    if not any(drift.is_believed or _has_only_moved(drift, attempt) for drift in drifts):
        return CheckResult(verdict)
    troubles = [*(f"{refusal}." for refusal in candidate.refusals), *attempt.notes]
    held = replace(verdict, verdict="held", needs_person=True)
    if not candidate.successions or not (trial.passed or losses.guessed or _changes_rows(attempt)):
        advice = f"Version {current.version} stays. Look at the pages, and at what fetches them."
        harmed = dict.fromkeys(own for drift in alarms for own in drift.readings)
        reasons = [*troubles, *_commonest_problem(harmed), advice]
        return CheckResult(replace(held, reasons=reasons), doubted=losses.missed)
    wrapper, verdict = _described(held, current, attempt)
    proposal = _with_guesses(wrapper, candidate.successions) if losses.guessed else None
    lost = list(losses.sentences(current.site))
    if not trial.passed or _is_takeover(attempt, alarms):
        left = [*lost, *_commonest_problem([] if lost else [after for _, after in attempt.pairs])]
        troubles = [*(f"With the candidate: {sentence}" for sentence in left), *troubles]
        doubt = _TAKEOVER if trial.passed else f"The candidate is not proven: it is {trial}."
        diff = diff_wrappers(current, proposal or wrapper)
        verdict = replace(verdict, has_candidate=True, reasons=[doubt, *troubles], diff=diff)
        doubted = [name for name in losses.guessed if any(old.values.get(name) for old, _ in attempt.pairs)]
        return CheckResult(verdict, proposal or wrapper, attempt.notes, doubted=[*doubted, *losses.missed])
    untaught = list(_untaught_notes(current, candidate, drifts))
    troubles = [*lost, *untaught, *troubles]
    troubled = sum(bool(after.problems) for _, after in attempt.pairs)
    is_suffering = troubled > _ODD_PAGES and troubled >= _TROUBLED_SHARE * len(attempt.pairs)
    if is_suffering and not losses.missed:
        troubles.append(
            f"Still not `ok` with the new version: {troubled} of the {len(attempt.pairs)} changed pages."
        )
    # In a new layout some found fields are always lost. In the old one, a look-alike is worth a look.
    is_replaced = any(step.repair.guesses and _is_amended(step) for step in candidate.successions)
    verdict = replace(
        verdict,
        verdict="repaired",
        needs_person=bool(losses.missed or attempt.notes or untaught) or is_suffering or is_replaced,
        has_candidate=proposal is not None,
        reasons=[
            *_news(candidate),
            f"The new version is {trial}.",
            *format_notes(verdict.changes),
            *troubles,
        ],
        lost=[*losses.missed, *losses.retired],
    )
    return CheckResult(verdict, wrapper, attempt.notes, proposal)


def _untaught_notes(current: Wrapper, candidate: Candidate, drifts: Sequence[Drift]) -> Iterator[str]:
    """Many new pages with none of the wanted fields may be a redesign that has begun, and not a new kind."""
    asked = {
        name
        for own in current.templates
        for name in read_names(own)
        if is_asked_for(name, own, current.teaching)
    }
    are_many = any(drift.signal == NO_TEMPLATE and drift.now.share >= _TROUBLED_SHARE for drift in drifts)
    largest = max(candidate.successions, key=lambda step: len(step.sample.documents))
    # A list or a thread is plainly another kind of page.
    is_like = largest.old is None and not largest.new.records
    if asked and are_many and is_like and asked.isdisjoint(read_names(largest.new) - {"title"}):
        yield (
            f"Many of the newest pages are of {largest.new.name}, which has none of the fields that you "
            f"asked for. If it should, teach them with `induction mark {current.site}`."
        )


def _changes_rows(attempt: _Attempt) -> bool:
    return any(
        (old.title, old.text, old.values, old.problems) != (new.title, new.text, new.values, new.problems)
        for old, new in attempt.pairs
    )


def _commonest_problem(readings: Iterable[CheckedPage]) -> Iterator[str]:
    causes = defaultdict(list)
    for reading in readings:
        if reading.cause:
            causes[_FIGURES.sub("", reading.cause)].append(reading.cause)
    if commonest := max(causes.values(), key=len, default=None):
        yield f"The commonest problem, on {len(commonest)} of the pages: {commonest[0]}."


def _needs_person(drift: Drift, losses: _Losses, is_refused: bool) -> bool:
    is_lost = drift.signal.subject in (*losses.missed, *losses.retired)
    # A field that is missing more often, on rows that are `ok`, has only become rarer.
    is_loss = drift.signal.symptom in ("unmatched", "short", "followed", "repeats") or is_lost or is_refused
    return (
        (is_loss and drift.is_alarming) or (is_lost and drift.is_sure) or drift.is_harmful
    ) and not drift.is_lost


def _has_only_moved(drift: Drift, attempt: _Attempt) -> bool:
    """Whether the candidate finds the value on most of the pages that seem to lack it."""
    subject, symptom = drift.signal
    found = [
        after for before, after in attempt.pairs if before in drift.readings and after.values.get(subject)
    ]
    return symptom == "missing" and len(found) > max(_ODD_PAGES, len(drift.readings) / 2)


def _with_guesses(wrapper: Wrapper, successions: Sequence[Succession]) -> Wrapper:
    """The candidate with its unproven rules too, for a person to judge."""
    templates = list(wrapper.templates)
    for step in successions:
        if step.repair.guesses and step.new.baseline and step.new in templates:
            guessed = with_fields_changed(step.new, step.repair.guesses.get)
            templates[templates.index(step.new)] = with_baseline(
                guessed, step.sample, step.new.baseline.matched
            )
    return replace(wrapper, templates=tuple(templates))


def _is_amended(step: Succession) -> bool:
    return step.old is not None and step.old.marks == step.new.marks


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
        if succession.old is None:
            yield f"The template {name} is new."
        else:
            yield f"The template {name} {'is amended' if _is_amended(succession) else 'has a new layout'}."
