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

    @classmethod
    def of(cls, started: str, verdicts: Sequence[Verdict], *, dry_run: bool) -> "NightlySummary":
        return cls(FORMAT, started, dry_run, [v.site for v in verdicts if v.needs_person], list(verdicts))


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
        lines = {
            "pages matched": [night.matched for night in self.nights],
            "values found": [night.filled for night in self.nights],
        }
        points = {
            name: [(float(x), y) for x, y in enumerate(ys) if y is not None] for name, ys in lines.items()
        }
        return {name: line for name, line in points.items() if line}


def dashboard_path(reports: Path) -> Path:
    return reports / "nightly.html"


def write_dashboard(reports: Path, summary: NightlySummary, sites: Sequence[str]) -> None:
    """Add the run to the histories of `sites`, which are all that have a wrapper, and draw them."""
    from induction.report.html import render

    reports.mkdir(parents=True, exist_ok=True)
    with FileLock(reports / ".nightly.lock"):
        histories = {site: history for site in sites if (history := _read(reports / site / "nights.json"))}
        for verdict in summary.sites:
            histories[verdict.site] = _extended(histories.get(verdict.site), verdict, summary.started)
            if verdict.site in sites:
                _write(reports / verdict.site / "nights.json", histories[verdict.site])
        _write(reports / "nightly.json", summary)
        ranked = sorted(histories.values(), key=_urgency)
        write_atomically(dashboard_path(reports), render("nightly.html", summary=summary, histories=ranked))


def _extended(history: History | None, verdict: Verdict, started: str) -> History:
    is_repaired = verdict.verdict == "repaired" and verdict.matched_after is not None
    shares = (
        (verdict.matched_after, verdict.filled_after) if is_repaired else (verdict.matched, verdict.filled)
    )
    night = PastNight(started, verdict.verdict, verdict.version, *shares)
    nights = [*(history.nights if history else ()), night][-MAX_NIGHTS:]
    repair = verdict if verdict.verdict == "repaired" else history.last_repair if history else None
    return History(FORMAT, verdict, nights, repair)


def _urgency(history: History) -> tuple[bool, bool, str]:
    return not history.latest.needs_person, history.latest.verdict == "healthy", history.latest.site


def _read(path: Path) -> History | None:
    """A history is only a record, so one that cannot be read starts afresh."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=History)
    except (OSError, msgspec.DecodeError):
        return None


def _write(path: Path, data: msgspec.Struct) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(data)) + b"\n")
