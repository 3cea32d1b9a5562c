"""`induction wrappers`."""

from typing import TYPE_CHECKING

import click

from induction.cli import completion, export, pin, promote
from induction.cli.messages import say

if TYPE_CHECKING:
    from induction.jobs.history import VersionEntry

_VERSION = click.IntRange(min=1)


@click.group("wrappers")
def command() -> None:
    """List, read, compare, roll back and export wrapper versions."""


@command.command("list")
@click.argument("site", required=False, shell_complete=completion.sites)
def list_versions(site: str | None) -> None:
    """List a site's versions, or every site's current one. A * marks the current version."""
    from induction.jobs.history import history

    rows = [("", "SITE", "VERSION", "CREATED", "ORIGIN", "TEMPLATES")]
    rows += [
        (_sign(e), e.site, str(e.version), e.created, e.origin, ", ".join(e.templates)) for e in history(site)
    ]
    if len(rows) == 1:
        say("No site has a wrapper yet. Run `induction induce SITE`.")
        return
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _sign(entry: "VersionEntry") -> str:
    return "* pinned" if entry.is_pinned else "*" if entry.is_current else ""


@command.command()
@click.argument("site", shell_complete=completion.sites)
@click.option("--version", type=_VERSION, help="A version other than the current one.")
def show(site: str, version: int | None) -> None:
    """Print a wrapper's YAML."""
    from induction.store.workspace import Site

    store = Site(site).store
    click.echo(store.path(store.load(version).version).read_bytes(), nl=False)


@command.command()
@click.argument("site", shell_complete=completion.sites)
@click.argument("old", type=_VERSION, required=False)
@click.argument("new", type=_VERSION, required=False)
def diff(site: str, old: int | None, new: int | None) -> None:
    """Show how the rules changed from version OLD to NEW.

    NEW is the current version by default, and OLD the one that it came from.
    """
    from induction.store.workspace import Site
    from induction.wrapper.diff import diff_wrappers

    store = Site(site).store
    after = store.load(new)
    old = old or after.provenance.parent
    lines = diff_wrappers(store.load(old) if old else None, after)
    for line in lines:
        click.secho(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[0]))
    if not lines:
        say("The rules are the same.")


@command.command()
@click.argument("site", shell_complete=completion.sites)
@click.option("--to", "version", type=_VERSION, help="The version to use; by default the one before.")
def rollback(site: str, version: int | None) -> None:
    """Make an earlier version the current one. No version is deleted."""
    from induction.store.workspace import Site

    store = Site(site).store
    say(f"{site}: version {store.rollback(version).version} is now current.")
    if store.is_pinned():
        say(f"It is pinned; `induction wrappers unpin {site}` lets nightly replace it.")


for _other in (export.command, promote.command, pin.pin, pin.unpin):
    command.add_command(_other)
