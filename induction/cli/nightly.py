"""`induction nightly`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, say
from induction.cli.options import complete_site, jobs_option

if TYPE_CHECKING:
    from induction.maintain.verdict import Verdict

_SHOWN_DRIFTS = 5


@click.command("nightly")
@click.argument("sites", nargs=-1, metavar="[SITE]... [SOURCE]...", shell_complete=complete_site)
@click.option("--dry-run", is_flag=True, help="Say what would happen. Nothing is fetched or written.")
@click.option("--json", "as_json", is_flag=True, help="Also print the summary on standard output.")
@jobs_option
def command(sites: tuple[str, ...], dry_run: bool, as_json: bool, jobs: int | None) -> None:
    """Check each site's wrapper, and repair it after a redesign.

    A repair becomes the current version only if it beats the current one on pages that it was not built
    from. Otherwise the site is held, and the exit status is 3. Every site that has a wrapper is checked
    by default. A SOURCE holds new pages, and is remembered. The summary is reports/nightly.json, and the
    dashboard reports/nightly.html.
    """
    import msgspec

    from induction.jobs.nightly import nightly

    sources = [name for name in sites if _is_source(name)]
    names = [name for name in sites if name not in sources]
    summary = nightly(names, sources, dry_run=dry_run, jobs=jobs, announce=_say_verdict)
    if as_json:
        click.echo(msgspec.json.encode(summary))
    say("Dry run: nothing was changed." if dry_run else f"Dashboard: {Path('reports', 'nightly.html')}")
    if all(verdict.verdict == "failed" for verdict in summary.sites):
        raise SystemExit(1)
    if summary.needs_person:
        say(f"Needs a person: {', '.join(summary.needs_person)}")
        raise SystemExit(EXIT_NEEDS_PERSON)


def _is_source(name: str) -> bool:
    """A site's name outranks a folder of that name."""
    if any(sign in name for sign in "/*?[") or name == "-":
        return True
    return Path(name).exists() and not Path("wrappers", name).is_dir()


def _say_verdict(verdict: "Verdict") -> None:
    versions = " to ".join(map(str, dict.fromkeys((verdict.checked, verdict.version))))
    facts = f" (version {versions}, {verdict.pages} pages checked)" if verdict.checked else ""
    say(f"{verdict.site}: {verdict.verdict}{facts}")
    lines = verdict.drifts[:_SHOWN_DRIFTS] if verdict.verdict != "healthy" else []
    if lines and len(verdict.drifts) > len(lines):
        lines.append(f"and {len(verdict.drifts) - len(lines)} more symptoms")
    if verdict.lost and verdict.verdict == "healthy":
        lines.append(f"Still with no rule, and null: {', '.join(verdict.lost)}.")
    for line in (*lines, *verdict.reasons):
        say(f"  {line}")
