"""The options that several commands share, and what the shell offers for an argument."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)

# Those of output.formats, which takes too long to import for --help.
FORMATS = ("jsonl", "jsonl.gz", "csv", "csv.gz", "parquet", "xml", "xml.gz")


def complete_site(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    folders = (path for top in ("corpora", "wrappers") for path in Path(top).glob("[!.]*") if path.is_dir())
    return [CompletionItem(name) for name in sorted({f.name for f in folders if f.name.startswith(typed)})]


def complete_path(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """For an argument that is no `click.Path`, since it may also be a glob or an address."""
    return [CompletionItem(typed, type="file")]


def complete_site_then_paths(
    context: click.Context, parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    """For SITE [SOURCE]..., where --all takes the place of SITE."""
    every_site = any(context.params.get(str(p.name)) for p in context.command.params if "--all" in p.opts)
    if every_site or context.params.get(str(parameter.name)):
        return complete_path(context, parameter, typed)
    return complete_site(context, parameter, typed)


def _known_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    from induction.page.decoding import check_encoding

    try:
        check_encoding(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    return name


site_argument = click.argument("site", shell_complete=complete_site)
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
    shell_complete=complete_path,
    help="The columns to find, with no examples: product, article, job, property, recipe, event, or a file.",
)
like_option = click.option(
    "--like", metavar="OTHER", shell_complete=complete_site, help="Find that site's columns."
)
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Worker processes.  [default: one a core]"
)

_ROW_OPTIONS = (
    click.option(
        "-o",
        "--output",
        metavar="FILE|FOLDER/",
        shell_complete=complete_path,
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
