"""The options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from induction.cli import completion

F = TypeVar("F", bound=Callable[..., Any])

# Those of output.formats, which takes too long to import for --help.
FORMATS = ("jsonl", "jsonl.gz", "csv", "csv.gz", "parquet", "xml", "xml.gz")


def _known_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    from induction.page.decoding import check_encoding

    try:
        check_encoding(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    return name


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    help="Read pages in this encoding, such as utf-8, whatever they declare.",
)
content_option = click.option(
    "--content", type=click.Choice(["markdown", "html"]), help="Add the content with its structure kept."
)
schema_option = click.option(
    "--schema",
    metavar="NAME|FILE",
    shell_complete=completion.paths,
    help="The columns to find, with no examples: product, article, job, property, recipe, event, or a file.",
)
like_option = click.option(
    "--like", metavar="OTHER", shell_complete=completion.sites, help="Find that site's columns."
)
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Worker processes.  [default: one a core]"
)

_ROW_OPTIONS = (
    click.option(
        "-o",
        "--output",
        metavar="FILE|FOLDER/",
        shell_complete=completion.paths,
        help="Write a file, in the format that its name ends with. A folder gets shards and a manifest, "
        "and a later run reads only what is new.  [default: standard output]",
    ),
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The format, where no file name says it.  [default: jsonl]",
    ),
    click.option(
        "--rows",
        type=click.Choice(["pages", "records"]),
        default="pages",
        show_default=True,
        help="One row for each page, or for each record of its list.",
    ),
    jobs_option,
    click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster, such as tcp://HOST:8786."),
    click.option(
        "--page-timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        default=60,
        show_default=True,
        metavar="SECONDS",
        help="A page that takes longer gives a failed row.",
    ),
    click.option(
        "--shard-pages",
        type=click.IntRange(min=1),
        default=10_000,
        show_default=True,
        metavar="N",
        help="Close a folder's shard soon after this many pages.",
    ),
)


def row_options(command: F) -> F:
    """Add the options that `run_rows` takes."""
    for option in reversed(_ROW_OPTIONS):
        command = option(command)
    return command
