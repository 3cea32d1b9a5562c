"""The run of a command that writes rows."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, progress_bar, say, say_summary

if TYPE_CHECKING:
    from induction.jobs.run import Extract
    from induction.output.summary import Summary
    from induction.wrapper.executor import Extractor

# These say where and how a run happens. Every other parameter shapes its rows, or is checked another way.
_NOT_SETTINGS = frozenset(
    "output format rows jobs scheduler page_timeout shard_pages sources version redo".split()
)


def output_folder(output: str | None) -> Path | None:
    """The folder that `-o` names, if it names one."""
    return Path(output) if output and (output.endswith(("/", os.sep)) or Path(output).is_dir()) else None


def run_rows(
    extract: "Extract",
    sources: Sequence[str],
    extractors: "Sequence[Extractor]" = (),
    redo: bool = False,
    **options: Any,
) -> None:
    """Write the rows, say how it went, and exit with 3 if that needs a person."""
    from induction.jobs.run import Execution
    from induction.jobs.write import Run
    from induction.output.formats import Writer, choose_format
    from induction.store.workspace import Site

    wrappers = [extractor.wrapper for extractor in extractors]
    started = time.monotonic()
    folder = output_folder(options["output"])
    file = None
    if not folder and options["output"] not in (None, "-", "/dev/stdout"):
        file = Path(options["output"])
    unit = options["rows"].removesuffix("s")
    writer = Writer(choose_format(file, options["format"]), unit, wrappers)
    on_screen = not (file or folder) and sys.stdout.isatty()
    if on_screen and writer.is_binary:
        raise click.UsageError(f"The {writer.format} format is not text. Name a file with -o.")
    execution = Execution(options["jobs"], options["scheduler"], options["page_timeout"])
    with progress_bar(sources, wanted=not on_screen) as advance:
        run = Run(extract, sources, writer, execution, advance)
        if folder:
            stored = [Site(wrapper.site).store.load(wrapper.version, migrated=False) for wrapper in wrappers]
            run.to_folder(folder, _settings(), options["shard_pages"], stored, redo=redo)
        else:
            run.to_file(file)
    say_summary(run.summary, time.monotonic() - started, run.resumed_pages)
    for note in run.notes:
        say(note)
    if _say_fill_problems(extractors, run.summary) or run.summary.needs_person:
        raise SystemExit(EXIT_NEEDS_PERSON)


def _say_fill_problems(extractors: "Sequence[Extractor]", summary: "Summary") -> bool:
    """Name the columns that have collapsed, and give whether there are any."""
    from induction.maintain.fills import fill_problems

    sites = []
    for extractor in extractors:
        for problem in fill_problems(extractor, summary.fills):
            say(f"{extractor.wrapper.site}: {problem}.")
            sites.append(extractor.wrapper.site)
    if sites:
        say(f"If the site has changed, add its new pages and run `induction nightly {sites[0]}`.")
    return bool(sites)


def _settings() -> dict[str, str]:
    """The command's parameters that shape its rows. A folder stores them under these names."""
    context = click.get_current_context()
    given = {name: value for name, value in context.params.items() if value and name not in _NOT_SETTINGS}
    return {"command": str(context.command.name), **{name: _described(given[name]) for name in sorted(given)}}


def _described(value: object) -> str:
    """A file, such as a model, is known by its content."""
    if not (isinstance(value, Path) and value.is_file()):
        return str(value)
    import hashlib

    return f"sha256:{hashlib.sha256(value.read_bytes()).hexdigest()[:16]}"
