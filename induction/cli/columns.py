"""`induction columns`."""

from typing import TYPE_CHECKING

import click

from induction.cli import completion
from induction.cli.messages import say
from induction.cli.progress import say_tally

if TYPE_CHECKING:
    from induction.jobs.columns import ColumnEntry


@click.command("columns")
@click.argument("site", shell_complete=completion.sites)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, shell_complete=completion.paths)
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

    if sources and not with_candidates:
        raise click.UsageError("Pages are read only for the candidates, so SOURCE needs --all.")
    entries, tally = wrapper_columns(site), Tally()
    if with_candidates:
        entries += candidate_columns(site, sources, tally=tally)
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
    traits += ["list"] * entry.many + [entry.type] * (entry.type != "text")
    lines = [f"  {entry.name}  ({', '.join(traits)})" if traits else f"  {entry.name}"]
    if entry.samples:
        lines.append(f"      {' | '.join(entry.samples)}")
    for rule in entry.rules:
        steps = [f"{key}: {value!r}" for key, value in msgspec.to_builtins(rule).items() if key != "xpath"]
        lines.append(f"      {'  '.join([rule.xpath, *steps])}")
    return lines if entry.rules else [*lines, "      no rule, so it is null"]
