"""`induction columns`."""

from typing import TYPE_CHECKING

import click

from induction.cli.messages import say, say_tally
from induction.cli.options import complete_path, site_argument

if TYPE_CHECKING:
    from induction.jobs.columns import ColumnEntry


@click.command("columns")
@site_argument
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, shell_complete=complete_path)
@click.option("--all", "with_candidates", is_flag=True, help="Add the candidates that were left out.")
@click.option("--json", "as_json", is_flag=True, help="Write a JSON array, for programs.")
def command(site: str, sources: tuple[str, ...], with_candidates: bool, as_json: bool) -> None:
    """Show a wrapper's columns, each with its fill, some values and its rule.

    --all reads the pages again, from SOURCE or by default corpora/SITE. To keep a candidate, put
    `NAME: {was: CANDIDATE}` in the schema of an examples file.

    \b
    induction columns shop
    induction columns shop --all --json
    """
    import msgspec

    from induction.jobs.columns import candidate_columns, wrapper_columns
    from induction.sources.tally import Tally
    from induction.store.workspace import Site

    if sources and not with_candidates:
        raise click.UsageError("Pages are read only for the candidates, so SOURCE needs --all.")
    entries, tally = wrapper_columns(Site(site)), Tally()
    if with_candidates:
        entries += candidate_columns(Site(site), sources, tally)
        say_tally(tally)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(entries)))
        return
    if not entries:
        say(f"{site}: its rows have a title and a text, and no other column.")
    heading = ""
    for entry in entries:
        title = f"{'Candidates' if entry.candidate else 'Columns'} of the template {entry.template}"
        if title != heading:
            click.echo(f"\n{title}" if heading else title)
            heading = title
        for line in _lines(entry):
            # Values are page text, and must not steer the terminal.
            click.echo("".join(char if char.isprintable() else " " for char in line))


def _lines(entry: "ColumnEntry") -> list[str]:
    import msgspec

    traits = [f"{entry.fill:.0%} filled"] if entry.fill is not None else []
    if entry.many:
        traits.append("list")
    if entry.type != "text":
        traits.append(entry.type)
    lines = [f"  {entry.name}  ({', '.join(traits)})" if traits else f"  {entry.name}"]
    if entry.samples:
        lines.append(f"      {' | '.join(entry.samples)}")
    for rule in entry.rules:
        steps = [f"{key}: {value!r}" for key, value in msgspec.to_builtins(rule).items() if key != "xpath"]
        lines.append(f"      {'  '.join([rule.xpath, *steps])}")
    return lines if entry.rules else [*lines, "      no rule, so it is null"]
