"""One site's night, from its pages to a verdict and perhaps a candidate. Nothing here writes a file."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from induction.maintain.health import (
    NEW_LAYOUT,
    CheckedPage,
    Drift,
    fill_share,
    find_drifts,
    matched_share,
    read_sample,
    templates_in_use,
)
from induction.maintain.leaps import leapt_prices
from induction.maintain.losses import lost_fields, missed_fields, missed_note, retired_fields
from induction.maintain.merge.matches import idle_edit_notes
from induction.maintain.merge.unread import unwanted_pages
from induction.maintain.verdict import CheckResult, Verdict
from induction.page.decoding import MislabelledPageError, to_utf8
from induction.page.model import Document, Page, UnreadablePageError
from induction.page.parse import parse
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Wrapper
from induction.wrapper.routing import route

# Three pages to build a candidate from, and one to try it on.
MIN_PAGES = 4
_NEWEST_PAGES = 16


def run_night(
    current: Wrapper, pages: Sequence[Page], known: Iterable[Page] = (), written: Wrapper | None = None
) -> CheckResult:
    """`pages` are the newest, newest first. `known` are others whose values the baselines hold.

    `written` is the version as the program wrote it, if a person has changed it since.
    """
    documents = list(parsed(pages, current))
    unwanted = unwanted_pages(current, documents)
    documents = [document for document in documents if document not in unwanted]
    night = _check(current, documents, known, written)
    if night.verdict.verdict == "healthy" and (names := _misread_by_regions(current, documents)):
        return _without_regions(night.verdict, current, names)
    if count := _count_mislabelled(pages, documents, current):
        reason = (
            f"Pages in UTF-8 that declare another charset, and so give no row: {count}. "
            f"Run `induction induce {current.site} --encoding utf-8`."
        )
        verdict = replace(night.verdict, reasons=[*night.verdict.reasons, reason], needs_person=True)
        night = dataclasses.replace(night, verdict=verdict)
    if night.candidate or not current.is_edited:
        return night
    notes = idle_edit_notes(current, documents, MIN_PAGES)
    reasons = [*night.verdict.reasons, *notes]
    if unwanted:
        reasons.append(f"Pages that your edits leave unread, and that were not checked: {len(unwanted)}.")
    needs_person = night.verdict.needs_person or bool(notes)
    verdict = replace(night.verdict, reasons=reasons, needs_person=needs_person)
    return dataclasses.replace(night, verdict=verdict, notes=notes)


def _check(
    current: Wrapper, documents: Sequence[Document], known: Iterable[Page], written: Wrapper | None
) -> CheckResult:
    readings = read_sample(current, documents)
    in_use = templates_in_use(readings)
    verdict = Verdict(
        site=current.site,
        verdict="healthy",
        checked=current.version,
        version=current.version,
        pages=len(readings),
        matched=matched_share(readings),
        filled=fill_share(readings),
        lost=list(dict.fromkeys(name for template in in_use for name in lost_fields(template))),
    )
    if len(readings) < MIN_PAGES:
        reason = f"A check needs {MIN_PAGES} readable pages, and found {len(readings)}. Add fresh pages."
        is_bad = verdict.matched != 1
        return CheckResult(replace(verdict, verdict="too few pages", needs_person=is_bad, reasons=[reason]))
    if names := ", ".join(leapt_prices(readings)):
        reason = (
            f"On page after page, a price is over three times or under a third of what it was: {names}. "
            f"If it is still the price, run `induction induce {current.site}`."
        )
        return CheckResult(replace(verdict, verdict="held", needs_person=True, reasons=[reason]))
    drifts = find_drifts(current, readings)
    if drifts and written:
        _excuse_edits(readings, written)
        drifts = find_drifts(current, readings)
    if not drifts:
        return _with_reminder(CheckResult(verdict), current, readings)
    verdict = replace(verdict, drifts=[str(drift) for drift in drifts if not drift.is_lost])
    changed = _changed(readings, drifts) + _changed_too(
        read_sample(current, list(parsed(known, current))), drifts
    )
    changed = [reading for reading in changed if not _is_from_before(reading, drifts)] or changed
    # Most nights are healthy, and need not load the learners.
    from induction.maintain.recovery import recover

    return _with_reminder(recover(verdict, current, drifts, readings, changed), current, readings)


def _misread_by_regions(wrapper: Wrapper, documents: Sequence[Document]) -> set[str]:
    """The templates that give a page another row from its regions than from the whole of it."""
    extractor, names = Extractor(wrapper), set()
    for document in documents if any(template.regions for template in wrapper.templates) else ():
        row = extractor.from_regions(document.page, *to_utf8(document.page))
        if row and row != extractor.extract(document):
            names.add(row.template or "")
    return names


def _without_regions(verdict: Verdict, current: Wrapper, names: set[str]) -> CheckResult:
    templates = tuple(replace(own, regions="") if own.name in names else own for own in current.templates)
    candidate = replace(
        current, templates=templates, provenance=replace(current.provenance, origin="repaired")
    )
    reason = f"Pages of {', '.join(sorted(names))} are parsed whole from now on, as their regions fell short."
    return CheckResult(replace(verdict, verdict="repaired", reasons=[reason]), candidate)


def _excuse_edits(readings: Sequence[CheckedPage], written: Wrapper) -> None:
    """The baselines describe what the program's rules gave, and a person's rules may give something else.

    So a page's symptoms count only if the program's rules, too, find that the page has changed.
    """
    pages = [reading.document.page for reading in readings]
    drifts = find_drifts(written, read_sample(written, list(parsed(pages, written))))
    changed = {reading.document.page.body for drift in drifts for reading in drift.readings}
    for reading in readings:
        if reading.template and reading.document.page.body not in changed:
            reading.signals.clear()


def parsed(pages: Iterable[Page], wrapper: Wrapper) -> Iterator[Document]:
    for page in pages:
        try:
            yield parse(page.read_as(wrapper.encoding))
        except UnreadablePageError:
            continue


def _count_mislabelled(pages: Sequence[Page], documents: Sequence[Document], wrapper: Wrapper) -> int:
    read = {document.page.body for document in documents}
    count = 0
    for page in pages:
        try:
            if page.body not in read:
                parse(page.read_as(wrapper.encoding))
        except UnreadablePageError as error:
            count += isinstance(error, MislabelledPageError)
    return count


def _with_reminder(night: CheckResult, current: Wrapper, readings: Sequence[CheckedPage]) -> CheckResult:
    """A lost field that a person asked for calls for one on every night, even one that mends another."""
    verdict = night.verdict
    if verdict.needs_person:
        return night
    in_use = templates_in_use(readings)
    if night.candidate:
        fits = (route(night.candidate.templates, own.document.root) for own in readings[:_NEWEST_PAGES])
        in_use = [fit.template for fit in fits if fit]
    missed = dict.fromkeys(name for template in in_use for name in missed_fields(template, current.teaching))
    if not missed:
        keeps_candidate = night.candidate is None and any(map(retired_fields, in_use))
        return dataclasses.replace(night, keeps_candidate=keeps_candidate)
    reasons = [*verdict.reasons, missed_note(current.site, list(missed))]
    verdict = replace(verdict, verdict="repaired" if night.candidate else "held", reasons=reasons)
    return dataclasses.replace(night, verdict=replace(verdict, needs_person=True))


def _changed(readings: Sequence[CheckedPage], drifts: Sequence[Drift]) -> list[CheckedPage]:
    shown = {reading for drift in drifts if not drift.is_lost for reading in drift.readings}
    # Every page lacks a field that has no rule, and only the newest can show that it is back.
    shown = shown or {reading for drift in drifts for reading in drift.readings[:_NEWEST_PAGES]}
    # A template for the new layout must be told from the pages that are of none.
    takes_strays = any(drift.signal == NEW_LAYOUT for drift in drifts)
    return [own for own in readings if own in shown or (takes_strays and own.template is None)]


def _changed_too(readings: Sequence[CheckedPage], drifts: Sequence[Drift]) -> list[CheckedPage]:
    return [r for r in readings if any(d.template is r.template and d.signal in r.signals for d in drifts)]


def _is_from_before(reading: CheckedPage, drifts: Sequence[Drift]) -> bool:
    """Whether the page has all the values that have since gone, and would make them seem to be only rare."""
    gone = [drift for drift in drifts if drift.is_gone and drift.template is reading.template]
    return bool(gone) and all(reading.values.get(drift.signal.subject) for drift in gone)
