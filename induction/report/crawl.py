"""The crawl report: the harvest curve beside other crawls', the concept graph drawn, and errors by kind."""

from pathlib import Path

from msgspec.structs import replace

from induction.crawl.summary import CrawlSummary
from induction.report.html import read_summary, save_report


def save_crawl_report(path: Path, summary: CrawlSummary) -> Path:
    rivals = {}
    for other_path in sorted(path.parent.parent.glob(f"*/{path.stem}.json")):
        other = read_summary(other_path, CrawlSummary)
        if other and other.site != summary.site and _is_same_task(other, summary):
            rivals[f"{other.strategy} ({other.site})"] = other.harvest
    return save_report(path, "crawl.html", replace(summary, rivals=rivals))


def _is_same_task(a: CrawlSummary, b: CrawlSummary) -> bool:
    return bool(a.graph and b.graph and a.graph.given() == b.graph.given() and set(a.seeds) == set(b.seeds))
