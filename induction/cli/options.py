"""What the commands that write rows share: their options, and how a run is reported."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from induction.cli.messages import say

F = TypeVar("F", bound=Callable[..., Any])

content_option = click.option(
    "--content", type=click.Choice(["markdown", "html"]), help="Add the content with its structure kept."
)


def row_options(command: F) -> F:
    """Add the options that `run_rows` takes."""
    command = click.option("-j", "--jobs", type=click.IntRange(min=1), help="Worker processes.")(command)
    return click.option("-o", "--output", type=click.Path(path_type=Path), help="The file to write.")(command)


def run_rows(extract: Any, sources: Sequence[str], **options: Any) -> None:
    """Write a row for each page, and say how it went."""
    from induction.jobs.run import write_rows

    summary = write_rows(extract, sources, **options)
    say(", ".join(f"{count} {status}" for status, count in summary.statuses.items()))
