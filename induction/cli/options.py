"""What the commands that write rows share: their options, and the run itself."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from induction.cli import completion
from induction.cli.messages import EXIT_NEEDS_PERSON
from induction.cli.progress import progress_bar, say_summary

if TYPE_CHECKING:
    from induction.jobs.worker import Extract
    from induction.wrapper.model import Wrapper

F = TypeVar("F", bound=Callable[..., Any])

# Those of output.formats, which takes too long to import for --help.
FORMATS = ("jsonl", "jsonl.gz", "csv", "csv.gz", "parquet", "xml", "xml.gz")


def _known_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    from induction.page.parse import check_encoding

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
        "and the same command resumes a stopped run.  [default: standard output]",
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
# These say where and how a run happens. Every other parameter shapes its rows, or is checked another way.
_NOT_SETTINGS = frozenset(
    "output format rows jobs scheduler page_timeout shard_pages sources source version".split()
)


def row_options(command: F) -> F:
    """Add the options that `run_rows` takes."""
    for option in reversed(_ROW_OPTIONS):
        command = option(command)
    return command


def output_folder(output: str | None) -> Path | None:
    """The folder that `-o` names, if it names one."""
    return Path(output) if output and (output.endswith(("/", os.sep)) or Path(output).is_dir()) else None


def run_rows(
    extract: "Extract", sources: Sequence[str], wrappers: "Sequence[Wrapper]" = (), **options: Any
) -> None:
    """Write the rows, say how it went, and exit with 3 if that needs a person."""
    from induction.jobs.run import Execution
    from induction.jobs.write import Run
    from induction.output.formats import Writer, choose_format

    started = time.monotonic()
    folder = output_folder(options["output"])
    file = None if folder or options["output"] in (None, "-", "/dev/stdout") else Path(options["output"])
    unit = options["rows"].removesuffix("s")
    writer = Writer(choose_format(file, options["format"]), unit, wrappers)
    on_screen = not (file or folder) and sys.stdout.isatty()
    if on_screen and writer.is_binary:
        raise click.UsageError(f"The {writer.format} format is not text. Name a file with -o.")
    execution = Execution(options["jobs"], options["scheduler"], options["page_timeout"])
    with progress_bar(sources, wanted=not on_screen) as advance:
        run = Run(extract, sources, writer, execution, advance)
        if folder:
            run.to_folder(folder, _settings(), options["shard_pages"])
        else:
            run.to_file(file)
    say_summary(run.summary, time.monotonic() - started, run.resumed_pages)
    if run.summary.needs_person:
        sys.exit(EXIT_NEEDS_PERSON)


def _settings() -> dict[str, str]:
    context = click.get_current_context()
    given = {name: value for name, value in context.params.items() if value and name not in _NOT_SETTINGS}
    return {"command": str(context.command.name), **{name: _described(given[name]) for name in sorted(given)}}


def _described(value: object) -> str:
    """A file, such as a model, is known by its content."""
    if not (isinstance(value, Path) and value.is_file()):
        return str(value)
    import hashlib

    return f"sha256:{hashlib.sha256(value.read_bytes()).hexdigest()[:16]}"
