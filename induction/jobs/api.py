"""What Python callers use. It takes their arguments as they are likely to have them."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from inspect import signature
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeAlias, TypeVar, cast, get_args

from induction.errors import InductionError, require_extra
from induction.jobs.apply import HostExtractor, all_wrappers, check_columns, site_extractor
from induction.jobs.run import Extract, extract_rows
from induction.page.markup import ContentFormat
from induction.page.model import Page
from induction.page.row import Extraction
from induction.sources.locate import as_sources
from induction.sources.read import read_pages
from induction.store.workspace import Site, crawl_sources
from induction.wrapper import file
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Settings, Wrapper

if TYPE_CHECKING:
    from induction.jobs.induce import Induced
    from induction.report.dashboard import NightlySummary

AnyPath: TypeAlias = str | os.PathLike[str]
Pages: TypeAlias = Iterable[Page | tuple[str | None, str | bytes]]
Input: TypeAlias = AnyPath | Iterable[AnyPath] | Page | Pages
"""Files, folders and archives; or pages, each a `Page` or a pair of its address and its HTML."""

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_TYPES: dict[str, tuple[type, ...]] = {
    "workspace": (str, os.PathLike),
    "examples": (str, os.PathLike, Mapping, list),
    "schema": (str, os.PathLike, Mapping, list),
    "like": (str,),
    "settings": (Settings,),
    "version": (int,),
}


def _checked(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Raise InductionError for arguments that the function does not take, or of the wrong kind."""

    @wraps(function)
    def checking(*positional: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        try:
            given = signature(function).bind(*positional, **named).arguments
        except TypeError as error:
            raise InductionError(f"{function.__name__}: {error}. See docs/python.md.") from error
        for name, value in given.items():
            if value is not None and not _is_allowed(name, value):
                raise InductionError(
                    f"{function.__name__}: `{name}` cannot be {value!r:.80}. See docs/python.md."
                )
        return function(*positional, **named)

    return checking


def _is_allowed(name: str, value: Any) -> bool:
    if name == "content":
        return value in get_args(ContentFormat)
    if name == "jobs":
        return isinstance(value, int) and value >= 1
    return isinstance(value, _TYPES.get(name, object))


class Rows(Iterator[Extraction]):
    """Rows as they are made, with the wrappers that fix their columns."""

    def __init__(self, rows: Iterator[Extraction], wrappers: Sequence[Wrapper] = ()) -> None:
        self._rows, self.wrappers = rows, wrappers

    def __next__(self) -> Extraction:
        return next(self._rows)

    def close(self) -> None:
        """Stop the workers before the last row."""
        getattr(self._rows, "close", lambda: None)()


@_checked
def induce(
    site: str | Pages,
    sources: Input = (),
    *,
    examples: AnyPath | Mapping[str, Any] | list[Any] | None = None,
    schema: AnyPath | Mapping[str, Any] | list[str] | None = None,
    like: str | None = None,
    settings: Settings | None = None,
    workspace: AnyPath = "",
) -> "Induced":
    """Learn the site's wrapper from `sources`, by default its own pages, and make it the current version.

    Given pages in place of a site's name, it stores nothing.
    """
    from induction.jobs import induce as job

    asked, typed = job.asked_schema(schema, like, Path(workspace)), job.typed_examples(examples)
    if not isinstance(site, str):
        given = _input(site)
        pages = read_pages(given) if isinstance(given, list) else given
        return job.induce_unstored(pages, job.joined(typed, asked), settings)
    place, given = Site(site, Path(workspace)), _input(sources)
    teaching = job.teaching_for(place, typed, asked)
    if isinstance(given, list):
        return job.induce_sources(place, given, teaching, settings)
    return job.induce_pages(place, given, teaching, settings)


@_checked
def apply(
    site: "str | Wrapper | Induced",
    sources: Input = (),
    *,
    version: int | None = None,
    content: ContentFormat | None = None,
    only: Sequence[str] = (),
    jobs: int | None = 1,
    workspace: AnyPath = "",
) -> Rows:
    """One row for each page of `sources`, by default the site's own pages, in input order."""
    given, only = _input(sources), _names(only)
    extract: Extract
    if isinstance(site, str):
        place = Site(site, Path(workspace))
        wrapper = place.store.load(version)
        extract = extractor = site_extractor(place, wrapper, content, only)
        if given == []:
            given = place.sources()
            if place.reads_crawl:
                extract = HostExtractor([wrapper], content, place.workspace, only)
    else:
        # An Induced is known by its attribute, since importing its class would load the learner.
        extract = extractor = Extractor(cast(Wrapper, getattr(site, "wrapper", site)), content, only=only)
    check_columns(only, [extractor.wrapper])
    return Rows(extract_rows(extract, given, jobs=jobs) if given else iter(()), [extractor.wrapper])


@_checked
def apply_all(
    sources: Input = (),
    *,
    content: ContentFormat | None = None,
    only: Sequence[str] = (),
    jobs: int | None = 1,
    workspace: AnyPath = "",
) -> Rows:
    """One row for each page whose host has a wrapper. By default the pages are those of `induce --all`."""
    home, only = Path(workspace), _names(only)
    extract = HostExtractor(all_wrappers({}, home), content, home, only)
    wrappers = [extractor.wrapper for extractor in extract.extractors.values()]
    check_columns(only, wrappers)
    return Rows(extract_rows(extract, _input(sources) or crawl_sources(home), jobs=jobs), wrappers)


def clean(sources: Input, *, jobs: int | None = 1, **settings: Any) -> Rows:
    """One row for each page, with no wrapper. `settings` are `method` and `content`."""
    from induction.jobs.clean import cleaner

    given = _input(sources)
    extract = _checked(cleaner)(given if isinstance(given, list) else [], **settings)
    return Rows(extract_rows(extract, given, jobs=jobs))


@_checked
def nightly(
    sites: str | Sequence[str] = (),
    *,
    sources: AnyPath | Sequence[AnyPath] = (),
    dry_run: bool = False,
    jobs: int | None = None,
    workspace: AnyPath = "",
) -> "NightlySummary":
    """Check and repair the sites' wrappers, by default all of them. `sources` hold new pages."""
    from induction.jobs.nightly import nightly as run

    return run(_names(sites), as_sources(sources), dry_run=dry_run, jobs=jobs, workspace=Path(workspace))


@_checked
def load_wrapper(path: AnyPath, *, version: int | None = None, workspace: AnyPath = "") -> Wrapper:
    """The wrapper in that file, or that of the site of that name: its current version, by default."""
    if not isinstance(path, str | os.PathLike):
        raise InductionError(f"load_wrapper takes a path or a site's name, not {path!r:.80}.")
    is_name = isinstance(path, str) and not Path(path).is_file() and Path(path).name == path
    if is_name and not str(path).endswith((".yaml", ".yml", ".json")):
        return Site(str(path), Path(workspace)).store.load(version)
    return file.load_wrapper(Path(path))


@_checked
def to_arrow(rows: Iterable[Extraction], *, records: bool = False) -> Any:
    """A `pyarrow.Table` with the columns of a Parquet output: a line for each page, or for each record.

    Straight from `apply`, typed fields are numbers and dates. In a list of rows they are text.
    """
    require_extra("pyarrow", "parquet", "A table")
    from induction.output.parquet import arrow_table
    from induction.output.table import Table, wrapper_like

    listed = list(rows) if isinstance(rows, Iterable) else [rows]
    if not all(isinstance(row, Extraction) for row in listed):
        raise InductionError("A table is made of the rows that `apply`, `clean` or an `Extractor` gives.")
    wrappers = rows.wrappers if isinstance(rows, Rows) and rows.wrappers else [wrapper_like(listed)]
    return arrow_table(listed, Table(wrappers, "record" if records else "page", typed=True))


def to_pandas(rows: Iterable[Extraction], *, records: bool = False) -> Any:
    """The same as a `pandas.DataFrame`."""
    require_extra("pandas", "pandas", "A DataFrame")
    return to_arrow(rows, records=records).to_pandas()


def _names(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _input(given: Any) -> list[str] | Iterator[Page]:
    """Sources, or pages, which may be a stream that is read only once."""
    if isinstance(given, str | os.PathLike | Page):
        given = [given]
    if isinstance(given, Mapping):
        given = given.items()
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise InductionError(f"{given!r:.80}: give paths, `Page`s or pairs of a URL and its HTML.")
    items = iter(given)
    first = list(islice(items, 1))
    # An empty list means the site's own pages, which a stream that has run dry must not.
    is_dry = not first and not isinstance(given, list | tuple)
    if is_dry or (first and not isinstance(first[0], str | os.PathLike)):
        return map(_page, chain(first, items))
    return as_sources([*first, *items])


def _page(item: Any) -> Page:
    if isinstance(item, Page):
        return item
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise InductionError(f"{item!r:.80}: not a `Page`, nor a pair of a URL and its HTML.")
    url, html = item
    if isinstance(url, str) and url.lstrip().startswith("<"):
        raise InductionError("A pair holds the URL first, and then the HTML.")
    # A table of pages has empty cells, and one bad page stops no batch.
    url = url if isinstance(url, str) else None
    if not isinstance(html, str | bytes):
        return Page(b"", url=url, problem="the page has no HTML")
    return Page(cast(bytes, html), url=url)
