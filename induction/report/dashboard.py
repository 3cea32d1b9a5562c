"""The nightly summary, each site's history of nights, and the dashboard that is drawn from them.

reports/nightly.json is the last run alone. The dashboard shows every site's latest night, whichever run
that was in, from reports/SITE/nights.json.
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from filelock import FileLock

from induction.files import write_atomically
from induction.maintain.verdict import Outcome, Verdict
from induction.report.html import read_summary, render, save_summary

FORMAT = 1
# A quarter of a year is as much as a small chart can show.
MAX_NIGHTS = 90


class NightlySummary(msgspec.Struct, frozen=True):
    format: int
    started: str
    dry_run: bool
    needs_person: list[str]
    """The names of the sites that do."""
    sites: list[Verdict]


class PastNight(msgspec.Struct, frozen=True):
    started: str
    verdict: Outcome
    version: int | None
    matched: float | None
    filled: float | None


class History(msgspec.Struct, frozen=True):
    format: int
    latest: Verdict
    nights: list[PastNight]
    last_repair: Verdict | None = None
    """Kept, so that a repair can still be reviewed after healthy nights."""

    def series(self) -> dict[str, list[tuple[float, float]]]:
        """The lines of the site's chart, by name."""
        lines: dict[str, list[tuple[float, float]]] = {"pages matched": [], "values found": []}
        for number, night in enumerate(self.nights):
            for name, share in (("pages matched", night.matched), ("values found", night.filled)):
                if share is not None:
                    lines[name].append((number, share))
        return {name: points for name, points in lines.items() if points}


def write_dashboard(reports: Path, summary: NightlySummary, sites: Sequence[str]) -> None:
    """Add the run to the histories of `sites`, which are all that have a wrapper, and draw them."""
    reports.mkdir(parents=True, exist_ok=True)
    with FileLock(reports / ".nightly.lock"):
        histories = {}
        for site in sites:
            history = read_summary(reports / site / "nights.json", History)
            if history:
                histories[site] = history
        for verdict in summary.sites:
            histories[verdict.site] = _extended(histories.get(verdict.site), verdict, summary.started)
            if verdict.site in sites:
                save_summary(reports / verdict.site / "nights.json", histories[verdict.site])
        save_summary(reports / "nightly.json", summary)
        ranked = sorted(histories.values(), key=_urgency)
        write_atomically(reports / "nightly.html", render("nightly.html", summary=summary, histories=ranked))


def _extended(history: History | None, verdict: Verdict, started: str) -> History:
    history = history or History(FORMAT, verdict, [])
    matched, filled, last_repair = verdict.matched, verdict.filled, history.last_repair
    if verdict.verdict == "repaired":
        last_repair = verdict
        if verdict.matched_after is not None:
            matched, filled = verdict.matched_after, verdict.filled_after
    nights = [*history.nights, PastNight(started, verdict.verdict, verdict.version, matched, filled)]
    return History(FORMAT, verdict, nights[-MAX_NIGHTS:], last_repair)


def _urgency(history: History) -> tuple[bool, bool, str]:
    return not history.latest.needs_person, history.latest.verdict == "healthy", history.latest.site
