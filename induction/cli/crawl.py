"""`induction crawl`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, counted, say
from induction.cli.options import FILE, site_argument
from induction.errors import InductionError

if TYPE_CHECKING:
    from induction.crawl.crawler import Progress
    from induction.jobs.crawl import Crawled

# How often progress is written where it cannot be redrawn, as in a log file.
_LOG_SECONDS = 30
_POSITIVE = click.FloatRange(min=0, min_open=True)


@click.command("crawl")
@site_argument
@click.option("--seed", "seeds", metavar="URL", multiple=True, help="Where to start; give it once or more.")
@click.option("--topic", metavar="WORDS", help="Look for pages on this topic. Commas set phrases apart.")
@click.option("--topic-file", type=FILE, help="A concept graph, as a crawl saves it.")
@click.option("--exclude", metavar="WORDS", help="Words of subjects that the topic must not drift to.")
@click.option("--max-pages", type=click.IntRange(min=1), metavar="N", help="Pages in all.  [default: 100]")
@click.option("--max-minutes", type=_POSITIVE, metavar="MINUTES", help="Stop this run after that long.")
@click.option(
    "--delay",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Rest for a host after each request.  [default: 1]",
)
@click.option("--timeout", type=_POSITIVE, metavar="SECONDS", help="For one request.  [default: 30]")
@click.option(
    "--host", "hosts", metavar="HOST", multiple=True, help="Another host to visit, such as '*.example.org'."
)
@click.option(
    "--strategy",
    type=click.Choice(["sample", "breadth", "best", "concept"]),
    help="The order of links.  [default: concept with a topic, sample without]",
)
@click.option("--freeze", "frozen", is_flag=True, help="Keep the concept graph as it was given.")
@click.option("--contact", metavar="ADDRESS", help="Your URL or e-mail address, for the User-Agent header.")
def command(
    site: str, topic: str | None, topic_file: Path | None, exclude: str | None, **options: Any
) -> None:
    """Fetch a site's pages, politely, into WARC files in corpora/SITE.

    Without a topic it gathers a sample fit for `induce`. It obeys robots.txt and stays on the seeds' hosts.
    Run the same command again to go on after a stop or a crash. The crawl section of the site's site.yaml
    gives defaults for --seed, --max-pages and --delay.

    \b
    induction crawl shop --seed https://shop.example/
    induction crawl birds --seed https://wiki.example/ --topic 'bird, nest' --max-pages 500
    """
    from induction.crawl.plan import Plan
    from induction.crawl.topic import read_topic
    from induction.jobs.crawl import crawl
    from induction.store.workspace import Site

    place = Site(site)
    section = place.config().crawl
    defaults: dict[str, Any] = {}
    if section:
        defaults = {"seeds": section.seeds, "max_pages": section.max_pages, "delay": section.delay}
    given = {name: value for name, value in options.items() if value not in (None, ())}
    has_topic = topic is not None or topic_file is not None
    if not has_topic and (exclude or options["frozen"]):
        raise click.UsageError("--exclude and --freeze need a topic. Add --topic WORDS.")
    if topic and topic.lower().endswith((".yaml", ".yml", ".json")):
        raise click.UsageError(f"--topic takes words. For a file, write --topic-file {topic}.")
    graph = read_topic(topic or "", topic_file, exclude or "") if has_topic else None
    try:
        plan = Plan(topic=graph, **(defaults | given))
    except InductionError as error:
        raise click.UsageError(str(error)) from error
    with _progress(plan.max_pages, has_topic) as progress:
        crawled = crawl(place, plan, progress)
    _conclude(crawled, place.corpus)


@contextmanager
def _progress(max_pages: int, has_topic: bool) -> Iterator[Callable[["Progress"], None]]:
    from tqdm import tqdm

    is_live = sys.stderr.isatty()
    logged_at = time.monotonic()

    def show(progress: "Progress") -> None:
        nonlocal logged_at
        harvest = f"{progress.on_topic:,} of {progress.new_pages:,} on topic, " if has_topic else ""
        detail = f"{harvest}{progress.errors:,} failed"
        bar.set_postfix_str(detail, refresh=False)
        bar.update(progress.pages - bar.n)
        if not is_live and time.monotonic() - logged_at >= _LOG_SECONDS:
            logged_at = time.monotonic()
            say(f"{progress.pages:,} of {max_pages:,} pages: {detail}")

    with tqdm(total=max_pages, unit=" pages", leave=False, miniters=0, disable=not is_live) as bar:
        yield show


def _conclude(crawled: "Crawled", corpus: Path) -> None:
    summary = crawled.summary
    for warning in summary.warnings:
        say(warning)
    if not summary.pages:
        raise InductionError(
            f"{summary.site}: no page was fetched. Check the seeds in a browser. Report: {crawled.report}"
        )
    harvest = f", {summary.harvest[-1][1]:.0%} on topic" if summary.harvest else ""
    say(f"{summary.site}: {counted(summary.pages, 'page')} in {corpus} ({summary.new_pages:,} new{harvest}).")
    say(f"The crawl stopped because {summary.stop}.")
    if summary.problems:
        kinds = ", ".join(f"{problem.kind} ({problem.count:,})" for problem in summary.problems)
        say(f"No page from: {kinds}")
    if crawled.topic_file:
        say(f"Concept graph: {crawled.topic_file}")
    say(f"Report: {crawled.report}")
    if summary.warnings:
        raise SystemExit(EXIT_NEEDS_PERSON)
