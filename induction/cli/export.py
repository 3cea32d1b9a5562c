"""`induction wrappers export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from induction.cli.messages import EXIT_NEEDS_PERSON, say

if TYPE_CHECKING:
    from induction.wrapper.executor import Extractor


@click.command("export")
@click.argument("site")
@click.argument("sources", metavar="[PAGE]...", nargs=-1)
@click.option(
    "--format",
    "form",
    type=click.Choice(["xslt", "xpath", "page"], case_sensitive=False),
    default="xslt",
    show_default=True,
    help="xslt: a stylesheet. xpath: the rules as JSON. page: a PAGE as the XML that the stylesheet runs on.",
)
@click.option("--version", type=click.IntRange(min=1), help="A version other than the current one.")
@click.option("-o", "--output", metavar="PATH", help="A file to write; for several pages, a FOLDER/.")
def command(site: str, sources: tuple[str, ...], form: str, version: int | None, output: str | None) -> None:
    """Write a wrapper for other tools: as XSLT 1.0, or as XPath for Scrapy and parsel.

    \b
      induction wrappers export shop --format xslt -o shop.xsl
      induction wrappers export shop --format page book.html -o book.xml
      xsltproc shop.xsl book.xml
    """
    from induction.store.workspace import Site

    if bool(sources) != (form == "page"):
        raise click.UsageError("--format page needs a PAGE, and the other formats take none.")
    wrapper = Site(site).store.load(version)
    if form == "page":
        from induction.jobs.apply import site_extractor

        _export_pages(site_extractor(Site(site), wrapper), sources, output)
    elif form == "xslt":
        from induction.output.export.xslt import stylesheet

        _write(stylesheet(wrapper), output)
    else:
        from induction.output.export.xpaths import rule_list

        _write(rule_list(wrapper), output)


def _export_pages(extractor: "Extractor", sources: tuple[str, ...], output: str | None) -> None:
    from induction.cli.progress import say_tally
    from induction.jobs.export import one_page_xml, write_page_xml
    from induction.sources.tally import Tally

    tally, written, failed = Tally(), 0, 0
    if output and (output.endswith("/") or Path(output).is_dir()):
        for problem in write_page_xml(extractor, sources, Path(output), tally):
            if problem:
                say(f"Not written: {problem}")
                failed += 1
            else:
                written += 1
        say(f"Pages written to {output}: {written:,}")
    else:
        _write(one_page_xml(extractor, sources, tally), output)
    say_tally(tally)
    if failed or tally.damaged:
        raise click.exceptions.Exit(EXIT_NEEDS_PERSON)


def _write(text: str, output: str | None) -> None:
    from induction.files import write_atomically

    if output and output != "-":
        write_atomically(Path(output), text)
    else:
        click.echo(text.encode(), nl=False)
