"""`induction wrappers promote`."""

import click

from induction.cli import completion
from induction.cli.messages import say


@click.command("promote")
@click.argument("site", shell_complete=completion.sites)
@click.option("--dry-run", is_flag=True, help="Only show how the rules would change.")
def command(site: str, dry_run: bool) -> None:
    """Accept the candidate that `nightly` held back, and show how the rules change."""
    from induction.store.workspace import Site
    from induction.wrapper.diff import diff_wrappers

    store = Site(site).store
    before = store.load()
    after = store.candidate() if dry_run else store.promote()
    for line in diff_wrappers(before, after):
        click.echo(line)
    if not dry_run:
        say(f"{site}: version {after.version} is now current.")
