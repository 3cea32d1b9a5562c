"""`induction clean`."""

from pathlib import Path
from typing import Any

import click

from induction.cli.options import (
    complete_path,
    complete_site,
    content_option,
    encoding_option,
    row_options,
)
from induction.cli.rows import run_rows

_METHODS = ("auto", "blocks", "density", "fft", "filters", "separators", "vips")


@click.command("clean")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, shell_complete=complete_path)
@click.option(
    "-m",
    "--method",
    type=click.Choice(_METHODS, case_sensitive=False),
    help="vips needs Chromium.  [default: auto; filters if one of its options is given]",
)
@content_option
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also write each cleaned page there as an HTML file.",
)
@click.option("--preset", metavar="NAME", help="Filters: start from default, small-screen or screen-reader.")
@click.option(
    "--filters", type=click.Path(path_type=Path), metavar="FILE", help="Filters: read settings from YAML."
)
@click.option("--remove", multiple=True, metavar="FILTER,...", help="Filters: switch these on.")
@click.option("--keep", multiple=True, metavar="FILTER,...", help="Filters: switch these off.")
@click.option("--set", "tunings", multiple=True, metavar="FILTER.SETTING=VALUE", help="Filters: tune one.")
@click.option(
    "--site",
    metavar="SITE",
    shell_complete=complete_site,
    help="Filters: also remove the noise set of this site's wrapper.",
)
@encoding_option
@row_options
def command(
    sources: tuple[str, ...],
    method: str | None,
    preset: str | None,
    filters: Path | None,
    remove: tuple[str, ...],
    keep: tuple[str, ...],
    tunings: tuple[str, ...],
    site: str | None,
    **options: Any,
) -> None:
    """Find the main content of single pages, with no wrapper.

    It reads the same sources and writes the same rows as apply. To get a page that looks like the
    original less the clutter, use --method filters --save FOLDER.

    The filters are scripts, adverts, link-lists, empty, forms, frames, navigation, comments, hidden and
    noise, which are on, and styles, images and attributes, which are off.
    """
    from induction.content.filter_settings import load_filters
    from induction.jobs.clean import cleaner

    on, off = _names(remove), _names(keep)
    both = set(on) & set(off)
    if both:
        raise click.UsageError(f"{min(both)} is given to both --remove and --keep.")
    flags = [*(f"{name}=on" for name in on), *(f"{name}=off" for name in off), *tunings]
    is_filtering = bool(preset or filters or flags or site)
    if is_filtering and method not in (None, "filters"):
        raise click.UsageError(
            "--preset, --filters, --remove, --keep, --set and --site need --method filters."
        )
    extract = cleaner(
        sources,
        method=method or ("filters" if is_filtering else "auto"),
        content=options.pop("content"),
        save=options.pop("save"),
        filters=load_filters(preset, filters, flags),
        site=site,
        encoding=options.pop("encoding"),
    )
    run_rows(extract, sources, **options)


def _names(lists: tuple[str, ...]) -> list[str]:
    return " ".join(lists).lower().replace(",", " ").replace("_", "-").split()
