"""The crawl report: the harvest curve beside other crawls', the concept graph drawn, and errors by kind."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from induction.crawl.summary import CrawlSummary
from induction.report.html import save_report


def save_crawl_report(path: Path, summary: CrawlSummary) -> Path:
    others = sorted(path.parent.parent.glob(f"*/{path.stem}.json"))
    rivals = {
        f"{other.strategy} ({other.site})": other.harvest
        for other in filter(None, map(_read, others))
        if other.site != summary.site and _is_same_task(other, summary)
    }
    return save_report(path, "crawl.html", replace(summary, rivals=rivals))


def _read(path: Path) -> CrawlSummary | None:
    """Another site's summary is only a comparison, so one that cannot be read is left out."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=CrawlSummary)
    return None


def _is_same_task(a: CrawlSummary, b: CrawlSummary) -> bool:
    return bool(a.graph and b.graph and a.graph.given() == b.graph.given() and set(a.seeds) == set(b.seeds))
