"""`induction apply`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from induction.cli.induce import MIN_PAGES, induce_every_host
from induction.cli.messages import EXIT_NEEDS_PERSON
from induction.cli.options import (
    complete_site_then_paths,
    content_option,
    encoding_option,
    row_options,
    schema_option,
)
from induction.cli.rows import output_folder, run_rows

if TYPE_CHECKING:
    from induction.jobs.run import Extract


@click.command("apply")
@click.argument("sources", nargs=-1, metavar="SITE [SOURCE]...", shell_complete=complete_site_then_paths)
@click.option("--all", "all_sites", is_flag=True, help="Name no SITE: give each page to its host's wrapper.")
@click.option("--version", type=click.IntRange(min=1), metavar="N", help="Use this version of the wrapper.")
@click.option("--only", metavar="NAME,...", help="Read just these columns, at their cost.")
@schema_option
@content_option
@encoding_option
@click.option("--classify", "model", type=click.Path(path_type=Path), metavar="MODEL", help="Add a label.")
@row_options
@click.option(
    "--redo", is_flag=True, help="With a folder: read again the shards that an earlier wrapper read badly."
)
def command(
    sources: tuple[str, ...],
    all_sites: bool,
    version: int | None,
    only: str | None,
    schema: str | None,
    content: Any,
    encoding: str | None,
    model: Path | None,
    redo: bool,
    **options: Any,
) -> None:
    """Turn pages into rows with a site's wrapper.

    A SOURCE is a page, a folder, an archive (WARC, ARC, WACZ, zip, tar, JSON Lines, Parquet), a quoted
    glob, an address such as s3://BUCKET/PATH, or - for standard input. The default is corpora/SITE,
    or what the wrappers were induced from.

    \b
    induction apply news > rows.jsonl
    induction apply forum --rows records -o posts.csv
    induction apply --all 'crawl/*.warc.gz' -o rows/ --format parquet
    induction apply --all crawl.warc.gz --schema product -o products.parquet

    With --schema, `induce --all --schema` runs on the sources first.
    """
    folder = output_folder(options["output"])
    if not sources and not all_sites:
        raise click.UsageError("Missing argument 'SITE'.")
    if redo and not folder:
        raise click.UsageError("--redo goes with a folder: -o FOLDER/.")
    if all_sites and version:
        raise click.UsageError("--version belongs to one site, so it cannot go with --all.")
    if schema and (not all_sites or "-" in sources):
        raise click.UsageError(
            "--schema needs --all, and sources that can be read twice. For one site, give it to `induce`."
        )
    from msgspec.structs import replace

    from induction.jobs.apply import HostExtractor, all_wrappers, check_columns, site_extractor
    from induction.output.shards import MANIFEST, pinned_versions
    from induction.store.workspace import Site, crawl_sources, sites_with_wrappers

    sources = sources or tuple(crawl_sources(Path()))
    # A run that is resumed goes on with the wrappers that it began with.
    pinned = pinned_versions(folder) if folder else {}
    is_done = True
    if schema and not (folder and (folder / MANIFEST).exists() and sites_with_wrappers()):
        changes = {"encoding": encoding} if encoding else {}
        is_done = induce_every_host(sources, schema, None, MIN_PAGES, changes, options["jobs"])
    columns = [name.strip() for name in (only or "").split(",") if name.strip()]
    extract: Extract
    if all_sites:
        wrappers = [replace(w, encoding=encoding or w.encoding) for w in all_wrappers(pinned)]
        extract = HostExtractor(wrappers, content, only=columns)
        extractors = list(extract.extractors.values())
    else:
        site = Site(sources[0])
        wrapper = site.store.load(version or pinned.get(site.name))
        wrappers = [replace(wrapper, encoding=encoding or wrapper.encoding)]
        extract = site_extractor(site, wrappers[0], content, columns)
        extractors = [extract]
        if not sources[1:] and site.reads_crawl:
            # The crawl holds other sites' pages too.
            extract = HostExtractor(wrappers, content, only=columns)
        sources = sources[1:] or tuple(site.sources())
    check_columns(columns, wrappers)
    if model:
        from induction.classify.model import Labeller, load_model

        extract = Labeller(load_model(model), extract, {w.site: w.encoding for w in wrappers})
    run_rows(extract, sources, extractors, redo=redo, **options)
    if not is_done:
        raise SystemExit(EXIT_NEEDS_PERSON)
