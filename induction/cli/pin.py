"""`induction wrappers pin` and `unpin`."""

import click

from induction.cli import completion
from induction.cli.messages import say


@click.command()
@click.argument("site", shell_complete=completion.sites)
@click.option("--to", "version", type=click.IntRange(min=1), help="By default the current version.")
def pin(site: str, version: int | None) -> None:
    """Keep a version current: `nightly` still checks it, but holds any repair for you."""
    from induction.store.workspace import Site

    say(f"{site}: version {Site(site).store.pin(version).version} is current, and pinned.")


@click.command()
@click.argument("site", shell_complete=completion.sites)
def unpin(site: str) -> None:
    """Let `nightly` replace the current version again, after a pin or a rollback."""
    from induction.store.workspace import Site

    say(f"{site}: version {Site(site).store.unpin().version} is current, and not pinned.")
