"""`induction wrappers`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, say, say_tally
from induction.cli.options import complete_site, site_argument
from induction.errors import InductionError

if TYPE_CHECKING:
    from induction.store.versions import WrapperStore

_VERSION = click.IntRange(min=1)


@click.group("wrappers")
def command() -> None:
    """List, read, compare, roll back and export wrapper versions."""


@command.command("list")
@click.argument("site", required=False, shell_complete=complete_site)
def list_versions(site: str | None) -> None:
    """List a site's versions, or every site's current one. A * marks the current version."""
    from induction.store.workspace import sites_with_wrappers

    rows = [["", "SITE", "VERSION", "CREATED", "ORIGIN", "TEMPLATES"]]
    if site is None:
        for place in sites_with_wrappers():
            version = place.store.current_version()
            if version:
                rows.append(_version_row(place.store, version))
    else:
        store = _store(site)
        # With no version, `load` says that the site has no wrapper.
        rows += [_version_row(store, version) for version in store.versions() or [store.load().version]]
    if len(rows) == 1:
        say("No site has a wrapper yet. Run `induction induce SITE`.")
        return
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _version_row(store: "WrapperStore", version: int) -> list[str]:
    sign = ""
    if version == store.current_version():
        sign = "* pinned" if store.is_pinned() else "*"
    try:
        wrapper = store.load(version)
    except InductionError:
        return [sign, store.site, str(version), "", "damaged", ""]
    names = ", ".join(dict.fromkeys(template.name for template in wrapper.templates))
    return [sign, store.site, str(version), wrapper.provenance.created, wrapper.provenance.origin, names]


@command.command()
@site_argument
@click.option("--version", type=_VERSION, help="A version other than the current one.")
def show(site: str, version: int | None) -> None:
    """Print a wrapper's YAML."""
    store = _store(site)
    click.echo(store.path(store.load(version).version).read_bytes(), nl=False)


@command.command()
@site_argument
@click.argument("old", type=_VERSION, required=False)
@click.argument("new", type=_VERSION, required=False)
def diff(site: str, old: int | None, new: int | None) -> None:
    """Show how the rules changed from version OLD to NEW.

    NEW is the current version by default, and OLD the one that it came from.
    """
    from induction.wrapper.file import diff_wrappers

    store = _store(site)
    after = store.load(new)
    old = old or after.provenance.parent
    lines = diff_wrappers(store.load(old) if old else None, after)
    for line in lines:
        click.secho(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[0]))
    if not lines:
        say("The rules are the same.")


@command.command()
@site_argument
@click.option("--to", "version", type=_VERSION, help="The version to use; by default the one before.")
def rollback(site: str, version: int | None) -> None:
    """Make an earlier version the current one. No version is deleted."""
    store = _store(site)
    say(f"{site}: version {store.rollback(version).version} is now current.")
    if store.is_pinned():
        say(f"It is pinned; `induction wrappers unpin {site}` lets nightly replace it.")


@command.command()
@site_argument
@click.option("--to", "version", type=_VERSION, help="By default the current version.")
def pin(site: str, version: int | None) -> None:
    """Keep a version current: `nightly` still checks it, but holds any repair for you."""
    say(f"{site}: version {_store(site).pin(version).version} is current, and pinned.")


@command.command()
@site_argument
def unpin(site: str) -> None:
    """Let `nightly` replace the current version again, after a pin or a rollback."""
    say(f"{site}: version {_store(site).unpin().version} is current, and not pinned.")


@command.command()
@site_argument
@click.option("--dry-run", is_flag=True, help="Only show how the rules would change.")
def promote(site: str, dry_run: bool) -> None:
    """Accept the candidate that `nightly` held back, and show how the rules change."""
    from induction.wrapper.file import diff_wrappers

    store = _store(site)
    before = store.load()
    after = store.candidate() if dry_run else store.promote()
    for line in diff_wrappers(before, after):
        click.echo(line)
    if not dry_run:
        say(f"{site}: version {after.version} is now current.")


@command.command()
@site_argument
@click.argument("sources", metavar="[PAGE]...", nargs=-1)
@click.option(
    "--format",
    "form",
    type=click.Choice(["xslt", "xpath", "page"], case_sensitive=False),
    default="xslt",
    show_default=True,
    help="xslt: a stylesheet. xpath: the rules as JSON. page: a PAGE as the XML that the stylesheet runs on.",
)
@click.option("--version", type=_VERSION, help="A version other than the current one.")
@click.option("-o", "--output", metavar="PATH", help="A file to write; for several pages, a FOLDER/.")
def export(site: str, sources: tuple[str, ...], form: str, version: int | None, output: str | None) -> None:
    """Write a wrapper for other tools: as XSLT 1.0, or as XPath for Scrapy and parsel.

    \b
      induction wrappers export shop --format xslt -o shop.xsl
      induction wrappers export shop --format page book.html -o book.xml
      xsltproc shop.xsl book.xml
    """
    from induction.jobs.apply import site_extractor
    from induction.output.export import one_page_xml, rule_list, stylesheet, write_page_xml
    from induction.sources.tally import Tally
    from induction.store.workspace import Site

    if bool(sources) != (form == "page"):
        raise click.UsageError("--format page needs a PAGE, and the other formats take none.")
    wrapper = _store(site).load(version)
    if form != "page":
        _write(stylesheet(wrapper) if form == "xslt" else rule_list(wrapper), output)
        return
    extractor, tally = site_extractor(Site(site), wrapper), Tally()
    failures: list[str] = []
    if output and (output.endswith("/") or Path(output).is_dir()):
        written, failures = write_page_xml(extractor, sources, Path(output), tally)
        for failure in failures:
            say(f"Not written: {failure}")
        say(f"Pages written to {output}: {written:,}")
    else:
        _write(one_page_xml(extractor, sources, tally), output)
    say_tally(tally)
    if failures or tally.damaged:
        raise SystemExit(EXIT_NEEDS_PERSON)


def _write(text: str, output: str | None) -> None:
    from induction.files import write_atomically

    if output and output != "-":
        write_atomically(Path(output), text)
    else:
        click.echo(text.encode(), nl=False)


def _store(site: str) -> "WrapperStore":
    from induction.store.workspace import Site

    return Site(site).store
