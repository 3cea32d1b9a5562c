"""`induction induce`."""

from pathlib import Path

import click

from induction.cli.messages import say


@click.command("induce")
@click.argument("site")
@click.argument("sources", nargs=-1)
@click.option("--examples", type=click.Path(path_type=Path), help="Values typed from one to three pages.")
def command(site: str, sources: tuple[str, ...], examples: Path | None) -> None:
    """Learn a site's wrapper from its pages."""
    from induction.jobs.induce import induce

    say(str(induce(site, sources, examples=examples).path))
