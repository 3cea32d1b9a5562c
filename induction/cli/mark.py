"""`induction mark`."""

from contextlib import suppress
from pathlib import Path

import click

from induction.cli.messages import say, say_tally
from induction.cli.options import (
    FILE,
    complete_path,
    like_option,
    schema_option,
    site_argument,
)
from induction.errors import require_extra


@click.command("mark")
@site_argument
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, shell_complete=complete_path)
@click.option(
    "--examples",
    type=FILE,
    help="The examples file to open and save.  [default: corpora/SITE/examples.yaml]",
)
@schema_option
@like_option
@click.option("--field", metavar="NAME", help="Open at this field, on the page where it does worst.")
@click.option("--page", metavar="NAME", help="Open at this page: a path under the source, or a URL in it.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Listen here, not on any free port."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    site: str,
    sources: tuple[str, ...],
    examples: Path | None,
    schema: str | None,
    like: str | None,
    field: str | None,
    page: str | None,
    port: int,
    no_browser: bool,
) -> None:
    """Teach or correct a wrapper by clicking values in a browser.

    Serves a page on this machine only, until Ctrl-C. Saving there writes the examples file and a new
    version of the wrapper. Unsaved marks are kept for the next run.

    \b
    induction mark shop
    induction mark shop --schema product
    induction mark shop --field price
    """
    for module in ("flask", "ruamel"):
        require_extra(module, "mark", "The marking page")
    import threading
    import webbrowser

    from induction.jobs.induce import asked_schema
    from induction.jobs.mark import marking_page
    from induction.sources.tally import Tally
    from induction.store.workspace import Site

    place, tally = Site(site), Tally()
    say(f"{site}: sampling the pages…")
    asked = asked_schema(schema, like, place.workspace)
    opened = marking_page(
        place, sources, examples=examples, schema=asked, field=field, page=page, port=port, tally=tally
    )
    with opened as address, suppress(KeyboardInterrupt):
        say_tally(tally)
        say("Open this address in a browser, and press Ctrl-C here when you are done.")
        click.echo(address)
        if not no_browser:
            webbrowser.open(address)
        threading.Event().wait()
