"""The `induction` command. Each subcommand imports its job only when it runs, so that help is instant."""

import io
import os
import signal
import sys
import threading
from importlib import import_module
from typing import Any

import click

from induction.errors import InductionError

# Each is `induction.cli.NAME.command`. The summaries stand here so that --help need load none of them.
_COMMANDS = {
    "induce": "Learn a site's wrapper from its pages.",
    "apply": "Turn pages into rows with a site's wrapper.",
    "changes": "Say what was added, removed or changed between two outputs.",
    "columns": "Show a wrapper's columns, and the candidates.",
    "schemas": "List the built-in schemas, or print one.",
    "nightly": "Check each site's wrapper, and repair it after a redesign.",
    "wrappers": "List, read, compare, roll back and export wrapper versions.",
    "clean": "Find the main content of single pages, with no wrapper.",
    "segment": "Divide one page into a tree of visual blocks.",
    "classify": "Sort pages into your own classes, learned from labels.",
    "mark": "Teach or correct a wrapper by clicking values in a browser.",
    "crawl": "Fetch a site's pages, politely, into WARC files.",
    "demo": "Try induction on the bundled sites.",
}

EXIT_INTERRUPTED = 130


class _Induction(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"induction.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if sys.stdout is None:
            raise click.ClickException("Standard output is closed. Send it to a file or to /dev/null.")
        sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
        # A scheduler's stop then unwinds like Ctrl-C, which removes unfinished files.
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except InductionError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            # The reader has all it wants. Python flushes stdout on exit, which would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
            ) from error
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(EXIT_INTERRUPTED)


@click.group(cls=_Induction, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="induction")
def main() -> None:
    """Learn a site's wrapper from its pages, then turn archives into clean text and tables.

    The current folder is the workspace: pages in corpora/SITE, wrappers in wrappers/SITE, reports in
    reports/SITE.

    Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but something needs a person.
    """
