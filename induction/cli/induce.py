"""`induction induce`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, counted, progress_bar, say, say_tally
from induction.cli.options import (
    FILE,
    complete_site_then_paths,
    encoding_option,
    jobs_option,
    like_option,
    schema_option,
)

if TYPE_CHECKING:
    from induction.jobs.induce import Induced
    from induction.wrapper.model import Wrapper

# That of jobs.shared_crawl, which takes too long to import for --help.
MIN_PAGES = 5
_SHOWN_SITES = 3


@click.command("induce")
@click.argument(
    "names", nargs=-1, required=True, metavar="SITE [SOURCE]...", shell_complete=complete_site_then_paths
)
@click.option("--examples", type=FILE, help="A YAML or JSON file of values typed from one to three pages.")
@schema_option
@like_option
@click.option("--seed", type=int, help="Picks the sample. The same pages and seed give the same wrapper.")
@click.option(
    "--sample-size", type=click.IntRange(2, 2000), help="The most pages to learn from.  [default: 60]"
)
@encoding_option
@click.option(
    "--without",
    type=click.Choice(["noise", "entropy", "weights"]),
    multiple=True,
    help="Switch a step off, to measure what it earns.",
)
@click.option("--all", "every_host", is_flag=True, help="Take no SITE: make one of each host in the sources.")
@click.option(
    "--min-pages",
    type=click.IntRange(min=2),
    default=MIN_PAGES,
    show_default=True,
    help="With --all, pass over hosts with fewer pages.",
)
@jobs_option
def command(
    names: tuple[str, ...],
    examples: Path | None,
    schema: str | None,
    like: str | None,
    every_host: bool,
    min_pages: int,
    jobs: int | None,
    **settings: Any,
) -> None:
    """Learn a site's wrapper from its pages.

    SOURCE is a file, folder, archive, glob or remote path; by default corpora/SITE. The wrapper goes
    to wrappers/SITE as a new version, unless nothing changed, and a report to reports/SITE.

    \b
    induction induce news
    induction induce shop crawl/*.warc.gz --examples examples.yaml
    induction induce shop2 --like shop
    induction induce --all crawl/*.warc.gz --schema product
    """
    changes = {name: value for name, value in settings.items() if value not in (None, ())}
    if every_host and examples:
        raise click.UsageError("--examples teaches one site, so it cannot go with --all.")
    if schema and like:
        raise click.UsageError("--schema and --like both name the columns. Give one of them.")
    if every_host:
        done = induce_every_host(names, schema, like, min_pages, changes, jobs)
    else:
        done = _induce_one(names[0], names[1:], changes, examples=examples, schema=schema, like=like)
    if not done:
        raise SystemExit(EXIT_NEEDS_PERSON)


def _induce_one(
    name: str,
    sources: tuple[str, ...],
    changes: dict[str, Any],
    examples: Path | None,
    schema: str | None,
    like: str | None,
) -> bool:
    from msgspec.structs import replace

    from induction.jobs.induce import asked_schema, induce_sources, teaching_for, typed_examples
    from induction.sources.tally import Tally
    from induction.store.workspace import Site

    site, tally = Site(name), Tally()
    settings = replace(site.config().settings, **changes)
    teaching = teaching_for(site, typed_examples(examples), asked_schema(schema, like, Path()))
    try:
        with progress_bar(sources or site.sources()) as advance:
            induced = induce_sources(site, sources, teaching, settings, tally, advance)
    finally:
        say_tally(tally)
    _say_induced(induced)
    return not tally.damaged and not induced.problems


def induce_every_host(
    sources: tuple[str, ...],
    schema: str | None,
    like: str | None,
    min_pages: int,
    changes: dict[str, Any],
    jobs: int | None,
) -> bool:
    """Say how each site went. False if any needs a person."""
    from induction.jobs.induce import asked_schema
    from induction.jobs.shared_crawl import induce_all
    from induction.sources.tally import Tally
    from induction.wrapper.model import Settings

    tally, done, wrappers = Tally(), True, []
    settings = Settings(**changes) if changes else None
    asked = asked_schema(schema, like, Path())
    if asked and asked.examples:
        raise click.UsageError(f"{schema} has examples, which teach one site, so it cannot go with --all.")
    outcomes = induce_all(
        sources, min_pages=min_pages, schema=asked, settings=settings, jobs=jobs, tally=tally
    )
    for outcome in outcomes:
        if outcome.induced:
            _say_induced(outcome.induced)
            wrappers.append(outcome.induced.wrapper)
            done = done and not outcome.induced.problems
        else:
            say(f"No wrapper for {outcome.problem}")
            done = False
    say_tally(tally)
    if asked:
        _say_coverage(wrappers, list(asked.schema))
    return done and not tally.damaged


def _say_coverage(wrappers: "list[Wrapper]", names: list[str]) -> None:
    from induction.report.columns import column_fill, write_coverage

    say(f"Sites that fill each column, of {len(wrappers):,}:")
    for name in names:
        lacking = [wrapper.site for wrapper in wrappers if not column_fill(wrapper, name)]
        line = f"  {name}: {len(wrappers) - len(lacking):,}"
        if 0 < len(lacking) <= min(_SHOWN_SITES, len(wrappers) - 1):
            line += f" (not {', '.join(lacking)})"
        say(line)
    say(f"Each site's columns: {write_coverage(wrappers, names)}")


def _say_induced(induced: "Induced") -> None:
    wrapper = induced.wrapper
    outcome = "written to" if induced.is_new else "is unchanged:"
    say(f"{wrapper.site}: version {wrapper.version} {outcome} {induced.path}")
    for name, pages in induced.pages.items():
        template = next(template for template in wrapper.templates if template.name == name)
        found = counted(len(template.fields), "field") + (", records" if template.records else "")
        say(f"  template {name}: {counted(pages, 'sampled page')}, {found}")
    if induced.strays:
        say(f"  sampled pages that share a template with no other: {induced.strays}")
    if induced.pin_note:
        say(f"  {induced.pin_note}")
    for sentence in (*induced.notes, *induced.problems):
        say(f"  {sentence}")
    say(f"Report: {induced.report}")
