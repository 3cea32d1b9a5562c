"""`induction changes`."""

import sys
from pathlib import Path

import click

from induction.cli.messages import say
from induction.cli.options import FILE

_KINDS = ("added", "removed", "changed")


@click.command("changes")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path), required=False)
@click.option("--key", metavar="COLUMN", help="Pair rows by this column.  [default: their address]")
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="Write a .jsonl file, or a .csv with a line for each value.  [default: standard output]",
)
def command(old: Path, new: Path | None, key: str | None, output: Path | None) -> None:
    """Say what was added, removed or changed between two outputs of `apply`.

    Each is a file or a folder, in JSON Lines, CSV or Parquet. One folder alone is compared with what it
    held before its last run.

    \b
    induction changes monday.jsonl tuesday.jsonl
    induction changes rows/ --key sku -o changes.csv
    """
    from induction.files import replacing
    from induction.output.changes import Comparison, open_output, write_changes

    comparison = Comparison(open_output(old, less_last_run=new is None), open_output(new or old), key)
    if comparison.old.format.removesuffix(".gz") != comparison.new.format.removesuffix(".gz"):
        raise click.UsageError(
            "The two outputs have different formats, in which values are written otherwise."
        )
    if output:
        is_compared = output.resolve() in (old.resolve(), (new or old).resolve())
        if is_compared or output.suffix.lower() not in (".jsonl", ".csv"):
            raise click.UsageError(f"{output}: name a .jsonl or .csv file that is not being compared.")
        with replacing(output) as stream:
            write_changes(comparison.changes(), stream, as_csv=output.suffix.lower() == ".csv")
    else:
        write_changes(comparison.changes(), sys.stdout.buffer)
    say(", ".join(f"{comparison.counts[kind]:,} {kind}" for kind in _KINDS))
    for reason, count in comparison.counts.items():
        if count and reason not in _KINDS:
            say(f"Passed over: {count:,} {reason}")
    if comparison.uncompared:
        say(f"Not compared, as only one output has them: {', '.join(comparison.uncompared)}")
