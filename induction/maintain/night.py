"""One site's night, from its pages to a verdict and perhaps a candidate. Nothing here writes a file."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from induction.maintain.health import Drift, fill_share, find_drifts, lost_fields
from induction.maintain.reading import Reading, read_sample
from induction.maintain.verdict import Night, Verdict
from induction.page.model import Document, Page, UnreadablePageError
from induction.page.parse import parse
from induction.wrapper.model import Wrapper

# Three pages to build a candidate from, and one to try it on.
MIN_PAGES = 4


def run_night(current: Wrapper, pages: Sequence[Page], known: Iterable[Page] = ()) -> Night:
    """`pages` are the newest, newest first. `known` are others whose values the baselines hold."""
    readings = read_sample(current, list(_parsed(pages, current)))
    matched = sum(reading.template is not None for reading in readings)
    verdict = Verdict(
        site=current.site,
        verdict="healthy",
        checked=current.version,
        version=current.version,
        pages=len(readings),
        matched=round(matched / len(readings), 3) if readings else None,
        filled=fill_share(readings),
        lost=_lost_in_use(readings),
    )
    if len(readings) < MIN_PAGES:
        reason = f"A check needs {MIN_PAGES} readable pages, and found {len(readings)}. Add fresh pages."
        is_bad = not readings or matched < len(readings)
        return Night(replace(verdict, verdict="too few pages", needs_person=is_bad, reasons=[reason]))
    if not (drifts := find_drifts(current, readings)):
        return Night(verdict)
    verdict = replace(verdict, drifts=[str(drift) for drift in drifts if not drift.is_lost])
    changed = _changed(readings, drifts) + _changed_too(
        read_sample(current, list(_parsed(known, current))), drifts
    )
    # Most nights are healthy, and need not load the learners.
    from induction.maintain.recovery import recover

    return recover(verdict, current, drifts, readings, changed)


def _parsed(pages: Iterable[Page], wrapper: Wrapper) -> Iterator[Document]:
    for page in pages:
        try:
            yield parse(page.read_as(wrapper.encoding))
        except UnreadablePageError:
            continue


def _lost_in_use(readings: Sequence[Reading]) -> list[str]:
    in_use = {id(reading.template): reading.template for reading in readings}
    return list(dict.fromkeys(name for t in in_use.values() if t for name in lost_fields(t)))


def _changed(readings: Sequence[Reading], drifts: Sequence[Drift]) -> list[Reading]:
    shown = {reading for drift in drifts for reading in drift.readings}
    return [reading for reading in readings if reading in shown]


def _changed_too(readings: Sequence[Reading], drifts: Sequence[Drift]) -> list[Reading]:
    return [r for r in readings if any(d.template is r.template and d.signal in r.signals for d in drifts)]
