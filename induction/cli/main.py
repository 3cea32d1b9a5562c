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

# Each is `induction.cli.NAME.command`.
_COMMANDS = (
    "induce",
    "apply",
    "nightly",
    "wrappers",
    "clean",
    "segment",
    "classify",
    "mark",
    "crawl",
    "demo",
)

EXIT_INTERRUPTED = 130


class _Induction(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"induction.cli.{cmd_name}").command
        return command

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
