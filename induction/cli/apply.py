"""`induction apply`."""

from typing import Any

import click

from induction.cli.options import content_option, row_options, run_rows


@click.command("apply")
@click.argument("site")
@click.argument("sources", nargs=-1)
@click.option("--version", type=click.IntRange(min=1), help="A version other than the current one.")
@content_option
@row_options
def command(site: str, sources: tuple[str, ...], version: int | None, content: Any, **options: Any) -> None:
    """Turn a site's pages into rows with its wrapper."""
    from induction.store.workspace import Site
    from induction.wrapper.executor import Extractor

    place = Site(site)
    run_rows(Extractor(place.store.load(version), content), sources or place.sources(), **options)
