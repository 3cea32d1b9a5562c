"""Inducing a site's wrapper from its sources, and storing it."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from induction.errors import InductionError
from induction.jobs.induced import Induced
from induction.jobs.routes import Routes
from induction.learn import induce as learning
from induction.learn.sampling import Sampler
from induction.learn.teach.examples import example_pages, is_example_page
from induction.maintain.inherit import (
    caught_up,
    for_learners,
    missed_notes,
    sampled_pages,
    with_edits_kept,
    with_layouts_kept,
)
from induction.maintain.merge.matches import idle_schema_notes
from induction.page.model import Page
from induction.report.induction import write_report
from induction.sources.hosts import host_named, host_of
from induction.sources.read import read_pages
from induction.sources.tally import Tally
from induction.store.workspace import Site
from induction.wrapper.model import Settings, Wrapper
from induction.wrapper.teaching import Example, Teaching


class Material(NamedTuple):
    """What an induction starts from."""

    sample: list[Page]
    examples: list[Page]
    """The pages that the examples name."""
    settings: Settings
    previous: Wrapper | None
    """The current version, repaired first if the site has changed."""
    stored: Wrapper | None
    """The current version as it was read."""
    notes: Sequence[str]
    """The edits that the repair could not keep."""


class Learned(NamedTuple):
    induction: learning.Induction
    follows: Wrapper | None
    """The version whose edits it has."""
    problems: tuple[str, ...]


def induce_sources(
    site: Site,
    sources: Sequence[str],
    teaching: Teaching | None = None,
    settings: Settings | None = None,
    tally: Tally | None = None,
    advance: Callable[[int, int], None] | None = None,
) -> Induced:
    """Learn the site's wrapper from `sources` (by default its own pages) and make it the current version.

    `tally` is told of skipped and damaged input, and `advance` of the bytes and pages that were read.
    """
    pages = site_pages(site, sources, tally or Tally())
    induced = induce_pages(site, _announced(pages, advance) if advance else pages, teaching, settings)
    if sources:
        site.remember(sources)
    return induced


def induce_unstored(
    name: str, pages: Iterable[Page], teaching: Teaching | None, settings: Settings | None
) -> Induced:
    """No file is read or written."""
    sample, examples = _sample(Site(name), pages, settings or Settings(), teaching)
    induction = learning.induce(name, sample, settings, teaching=teaching, examples=examples)
    sizes = {template: len(own.documents) for template, own in induction.samples.items()}
    return Induced(induction.wrapper, True, None, None, sizes, len(induction.strays), induction.errors)


def induce_pages(
    site: Site, pages: Iterable[Page], teaching: Teaching | None = None, settings: Settings | None = None
) -> Induced:
    """The same for a stream of pages, of which only a bounded sample is held."""
    before = site.store.current_version()
    induction, follows, problems = learn_wrapper(site, pages, teaching, settings)
    pinned = site.store.current_version() if site.store.is_pinned() else None
    saved = site.store.save(induction.wrapper, follows=follows)
    return Induced(
        saved,
        is_new=saved.version != before,
        path=site.store.path(saved.version),
        report=write_report(site, dataclasses.replace(induction, wrapper=saved)),
        pages={name: len(sample.documents) for name, sample in induction.samples.items()},
        strays=len(induction.strays),
        problems=problems,
        ended_pin=None if saved.version == pinned else pinned,
    )


def learn_wrapper(
    site: Site, pages: Iterable[Page], teaching: Teaching | None = None, settings: Settings | None = None
) -> Learned:
    """What `induce_pages` would store. Nothing is written."""
    sample, examples, settings, previous, stored, notes = gather(site, pages, teaching, settings)
    known = for_learners(previous, sample)
    induction = learning.induce(
        site.name, sample, settings, teaching=teaching, examples=examples, previous=known
    )
    documents, problems = sampled_pages(induction), [*induction.errors, *notes]
    if previous and known:
        induction = with_layouts_kept(induction, known, is_taught=teaching is not None)
        induction, edit_notes = with_edits_kept(induction, previous, documents)
        problems += edit_notes
    problems += idle_schema_notes(induction.wrapper, documents)
    problems += missed_notes(induction)
    return Learned(induction, stored, tuple(dict.fromkeys(problems)))


def sampled_layout(
    site: Site, sources: Sequence[str], names: Sequence[str], tally: Tally
) -> learning.Induction:
    """The site's templates, from the sample that `induce` would take, with the pages in `names` added."""
    wanted = Teaching(examples=tuple(map(Example, names)))
    sample, named, settings, previous, _, _ = gather(site, site_pages(site, sources, tally), wanted)
    known = for_learners(previous, sample)
    return learning.induce_layout(site.name, sample, settings, examples=named, previous=known)


def site_pages(site: Site, sources: Sequence[str], tally: Tally) -> Iterator[Page]:
    pages = read_pages(sources or site.sources(), tally)
    return own_pages(site, pages, tally) if sources or not site.reads_crawl else _of_hosts(site, pages, tally)


def _of_hosts(site: Site, pages: Iterable[Page], tally: Tally) -> Iterator[Page]:
    """The site's pages in a crawl of many."""
    routes = Routes([site.store.load()], site.workspace)
    for page in pages:
        if routes.sites(host_of(page) or ""):
            yield page
        else:
            tally.skip("from another host")


def gather(
    site: Site, pages: Iterable[Page], teaching: Teaching | None, settings: Settings | None = None
) -> Material:
    settings = settings or site.config().settings
    if site.store.current_version() is None:
        return Material(*_sample(site, pages, settings, teaching), settings, None, None, ())
    current = site.store.load_with_edits()
    stored = current.wrapper
    # An encoding that a person put in the wrapper outranks that of site.yaml, but not --encoding.
    is_edited = any(edit.at == ("encoding",) for edit in stored.edits)
    if not settings.encoding or (is_edited and settings.encoding == site.config().settings.encoding):
        settings = replace(settings, encoding=stored.encoding)
    sample, examples = _sample(site, pages, settings, teaching or stored.teaching)
    previous, notes = caught_up(current, sample)
    return Material(sample, examples, settings, previous, stored, notes)


def _sample(
    site: Site, pages: Iterable[Page], settings: Settings, teaching: Teaching | None
) -> tuple[list[Page], list[Page]]:
    sampler = Sampler(settings.sample_size, settings.seed)
    names = example_pages(teaching) if teaching else []
    examples: dict[str, Page] = {}
    for page in pages:
        sampler.add(page)
        for name in names:
            # Of index.html and a/index.html, the name means the one nearer the top.
            if is_example_page(name, page) and (
                name not in examples or _depth(page) < _depth(examples[name])
            ):
                examples[name] = page
    if not sampler.seen:
        raise InductionError(
            f"{site.name}: found no HTML pages. Put them in {site.corpus}, or name a source after the site."
        )
    return sampler.pages(), list(dict.fromkeys(examples.values()))


def own_pages(site: Site, pages: Iterable[Page], tally: Tally) -> Iterator[Page]:
    """The pages, less those of hosts that the site's site.yaml does not list, if it lists any."""
    hosts = set(map(host_named, site.config().hosts))
    for page in pages:
        if hosts and (host := host_of(page)) and host not in hosts:
            tally.skip("from another host")
        else:
            yield page


def _announced(pages: Iterable[Page], advance: Callable[[int, int], None]) -> Iterator[Page]:
    for page in pages:
        advance(len(page.body), 1)
        yield page


def _depth(page: Page) -> int:
    return page.source.count("/")
