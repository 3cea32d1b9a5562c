"""Inducing a site's wrapper from its sources, and storing it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from induction.errors import InductionError
from induction.learn import induce as learning
from induction.learn.sampling import Sampler
from induction.learn.teach.examples import example_pages, is_example_page, read_teaching
from induction.page.model import Page
from induction.sources.read import read_pages
from induction.sources.tally import Tally
from induction.store.workspace import Site
from induction.wrapper.model import Settings, Wrapper
from induction.wrapper.teaching import Teaching


@dataclass(frozen=True, slots=True)
class Induced:
    """What an induction left in the workspace."""

    wrapper: Wrapper
    """The current version."""
    is_new: bool
    """False when the rules came out as they were, so that no version was written."""
    path: Path
    report: Path | None
    damage: tuple[str, ...] = ()
    """Where the sources were damaged."""


def induce(
    site: str,
    sources: Sequence[str] = (),
    *,
    examples: Path | None = None,
    settings: Settings | None = None,
    workspace: Path = Path(),
) -> Induced:
    """Learn the site's wrapper from `sources` (by default its own pages) and make it the current version."""
    place, tally = Site(site, workspace), Tally()
    teaching = read_teaching(examples) if examples else None
    pages = read_pages(sources or place.sources(), tally)
    return replace(induce_pages(place, pages, teaching, settings), damage=tuple(tally.damage))


def induce_pages(
    site: Site, pages: Iterable[Page], teaching: Teaching | None = None, settings: Settings | None = None
) -> Induced:
    """The same for a stream of pages, of which only a bounded sample is held."""
    settings = settings or site.config().settings
    previous = site.store.current()
    teaching = teaching or (previous.teaching if previous else None)
    sample, examples = sample_pages(site, pages, settings, teaching)
    induction = learning.induce(
        site.name, sample, settings, teaching=teaching, examples=examples, previous=previous
    )
    saved = site.store.save(induction.wrapper)
    is_new = previous is None or saved.version != previous.version
    return Induced(saved, is_new, site.store.path(saved.version), None)


def sample_pages(
    site: Site, pages: Iterable[Page], settings: Settings, teaching: Teaching | None
) -> tuple[list[Page], list[Page]]:
    """The seeded sample, and the pages that the examples name."""
    sampler = Sampler(settings.sample_size, settings.seed)
    names = example_pages(teaching) if teaching else []
    examples: dict[str, Page] = {}
    for page in pages:
        sampler.add(page)
        for name in names:
            if name not in examples and is_example_page(name, page):
                examples[name] = page
    if not sampler.seen:
        raise InductionError(
            f"{site.name}: found no HTML pages. Put them in {site.corpus}, or name a source after the site."
        )
    return sampler.pages(), list(dict.fromkeys(examples.values()))
