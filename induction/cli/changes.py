"""`induction changes`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from induction.cli.messages import say

if TYPE_CHECKING:
    from induction.output.changes import RowChange

_KINDS = ("added", "removed", "changed")


@click.command("changes")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path), required=False)
@click.option("--key", metavar="COLUMN", help="Pair rows by this column.  [default: their address]")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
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
    from induction.output.changes import Comparison
    from induction.output.reading import open_output

    comparison = Comparison(open_output(old, less_last_run=new is None), open_output(new or old), key)
    if len({own.format.removesuffix(".gz") for own in (comparison.old, comparison.new)}) > 1:
        raise click.UsageError(
            "The two outputs have different formats, in which values are written otherwise."
        )
    if output and (
        output.suffix.lower() not in (".jsonl", ".csv")
        or output.resolve() in (old.resolve(), new and new.resolve())
    ):
        raise click.UsageError(f"{output}: name a .jsonl or .csv file that is not being compared.")
    if output:
        with replacing(output) as stream:
            _write(comparison.changes(), stream, is_csv=output.suffix.lower() == ".csv")
    else:
        _write(comparison.changes(), sys.stdout.buffer, is_csv=False)
    say(", ".join(f"{comparison.counts[kind]:,} {kind}" for kind in _KINDS))
    for reason, count in comparison.counts.items():
        if count and reason not in _KINDS:
            say(f"Passed over: {count:,} {reason}")
    if comparison.uncompared:
        say(f"Not compared, as only one output has them: {', '.join(comparison.uncompared)}")


def _write(changes: "Iterable[RowChange]", stream: BinaryIO, *, is_csv: bool) -> None:
    import msgspec

    from induction.output.csv import write_lines

    if is_csv:
        lines = (
            (own.change, own.site, own.key, own.url, own.status, name, values.old, values.new)
            for own in changes
            for name, values in own.fields.items()
        )
        write_lines(("change", "site", "key", "url", "status", "field", "old", "new"), lines, stream)
    else:
        stream.writelines(msgspec.json.encode(change) + b"\n" for change in changes)
    stream.flush()
