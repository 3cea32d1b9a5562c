"""`induction demo`."""

from pathlib import Path

import click

from induction.cli.messages import say

_SHOWN_ROWS = 3


@click.command("demo")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Try induction on the bundled sites.

    Copies them to FOLDER/corpora (by default in the current folder), induces the bookshop's wrapper
    and prints its first rows. No file of yours is replaced.
    """
    from itertools import islice

    import msgspec

    from induction.jobs.api import apply, induce
    from induction.jobs.demo import DEMO_SITE, copy_bundled_sites

    sites = copy_bundled_sites(folder)
    induced = induce(DEMO_SITE, workspace=folder)
    for row in islice(apply(DEMO_SITE, workspace=folder), _SHOWN_ROWS):
        click.echo(msgspec.json.encode(row))
    say(f"\nSites:   {folder / 'corpora'} ({', '.join(sites)})")
    say(f"Wrapper: {induced.path}")
    say(f"Report:  {induced.report}")
