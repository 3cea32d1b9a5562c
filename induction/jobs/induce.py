"""Inducing a site's wrapper from its pages and what it is taught, and storing it.

The pages are sampled. If the site has a wrapper already, that is repaired first, so that the new version
keeps its column names, its earlier layouts and a person's edits.
"""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from induction import yamlfile
from induction.errors import InductionError
from induction.jobs.routes import site_pages
from induction.learn import induce as learning
from induction.learn.sampling import Sampler
from induction.learn.schema.files import read_schema, schema_like
from induction.learn.teach.examples import example_pages, is_example_page, read_teaching, teaching_of
from induction.learn.teach.schema import part_about, retaught
from induction.maintain.inherit import (
    caught_up,
    for_learners,
    missed_notes,
    outdates_baseline,
    retired_notes,
    sampled_pages,
    with_doubts_kept,
    with_edits_kept,
    with_idle_retired,
    with_layouts_kept,
)
from induction.maintain.merge.matches import idle_schema_notes
from induction.page.model import Page
from induction.report.induction import write_report
from induction.sources.tally import Tally
from induction.store.workspace import Site
from induction.wrapper.model import Settings, Wrapper
from induction.wrapper.teaching import Example, Teaching


@dataclasses.dataclass(frozen=True, slots=True)
class Induced:
    """What an induction left in the workspace."""

    wrapper: Wrapper
    """The current version."""
    is_new: bool
    """False when the rules came out as they were, so that no version was written."""
    path: Path | None
    report: Path | None
    """None, as is `path`, if nothing was stored."""
    pages: dict[str, int]
    """How many sampled pages each template has."""
    strays: int
    """How many sampled pages share a template with no other."""
    problems: tuple[str, ...] = ()
    """What needs a person: edits that no longer apply, and hand-written rules that match nothing."""
    ended_pin: int | None = None
    """The version that was pinned, if the new one has replaced it."""
    notes: tuple[str, ...] = ()
    """What a person should know, and need not act on."""

    @property
    def pin_note(self) -> str:
        """What to tell a person whose pin has ended; empty if none has."""
        if self.ended_pin is None:
            return ""
        return (
            f"This ended the pin on version {self.ended_pin}. "
            f"To go back: `induction wrappers pin {self.wrapper.site} --to {self.ended_pin}`."
        )


class _Inputs(NamedTuple):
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
    """On the edits that the repair could not keep."""
    doubted: Sequence[str]
    """The fields for which a night would call a person."""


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


def induce_unstored(pages: Iterable[Page], teaching: Teaching | None, settings: Settings | None) -> Induced:
    """No file is read or written."""
    site = Site("site")
    sample, examples = _sample(site, pages, settings or Settings(), teaching)
    induction = learning.induce(site.name, sample, settings, teaching=teaching, examples=examples)
    sizes = {template: len(own.documents) for template, own in induction.samples.items()}
    return Induced(induction.wrapper, True, None, None, sizes, len(induction.strays), induction.errors)


def induce_pages(
    site: Site, pages: Iterable[Page], teaching: Teaching | None = None, settings: Settings | None = None
) -> Induced:
    """The same for a stream of pages, of which only a bounded sample is held."""
    before = site.store.current_version()
    induction, follows, problems = learn_wrapper(site, pages, teaching, settings)
    pinned = site.store.current_version() if site.store.is_pinned() else None
    renews = follows is not None and outdates_baseline(induction, follows)
    saved = site.store.save(induction.wrapper, follows=follows, renews=renews)
    return Induced(
        saved,
        is_new=saved.version != before,
        path=site.store.path(saved.version),
        report=write_report(site, dataclasses.replace(induction, wrapper=saved)),
        pages={name: len(sample.documents) for name, sample in induction.samples.items()},
        strays=len(induction.strays),
        problems=problems,
        ended_pin=None if saved.version == pinned else pinned,
        notes=tuple(retired_notes(follows, saved)),
    )


def learn_wrapper(
    site: Site, pages: Iterable[Page], teaching: Teaching | None = None, settings: Settings | None = None
) -> Learned:
    """What `induce_pages` would store. Nothing is written."""
    sample, examples, settings, previous, stored, notes, doubted = _gather(site, pages, teaching, settings)
    known = for_learners(previous, sample)
    induction = learning.induce(
        site.name, sample, settings, teaching=teaching, examples=examples, previous=known
    )
    documents, problems = sampled_pages(induction), [*induction.errors, *notes]
    if previous and known:
        induction = with_layouts_kept(induction, known, is_taught=teaching is not None)
        induction, edit_notes = with_edits_kept(induction, previous, documents)
        induction = with_idle_retired(induction)
        # Examples that a field already had do not say what the changed pages mean.
        settled = retaught(previous.teaching, teaching) if teaching else set()
        unsettled = [name for name in doubted if name.partition(".")[0] not in settled]
        induction, doubt_notes = with_doubts_kept(induction, previous, unsettled)
        problems += [*doubt_notes, *edit_notes]
    problems += idle_schema_notes(induction.wrapper, documents)
    problems += missed_notes(induction)
    return Learned(induction, stored, tuple(dict.fromkeys(problems)))


def sampled_layout(
    site: Site, sources: Sequence[str], names: Sequence[str], tally: Tally
) -> learning.Induction:
    """The site's templates, from the sample that `induce` would take, with the pages in `names` added."""
    wanted = Teaching(examples=tuple(map(Example, names)))
    sample, named, settings, previous, *_ = _gather(site, site_pages(site, sources, tally), wanted)
    known = for_learners(previous, sample)
    return learning.induce_layout(site.name, sample, settings, examples=named, previous=known)


def _gather(
    site: Site, pages: Iterable[Page], teaching: Teaching | None, settings: Settings | None = None
) -> _Inputs:
    settings = settings or site.config().settings
    if site.store.current_version() is None:
        return _Inputs(*_sample(site, pages, settings, teaching), settings, None, None, (), ())
    current = site.store.load_with_edits()
    stored = current.wrapper
    # An encoding that a person put in the wrapper outranks that of site.yaml, but not --encoding.
    is_edited = any(edit.at == ("encoding",) for edit in stored.edits)
    if not settings.encoding or (is_edited and settings.encoding == site.config().settings.encoding):
        settings = replace(settings, encoding=stored.encoding)
    sample, examples = _sample(site, pages, settings, teaching or stored.teaching)
    previous, night = caught_up(current, sample)
    return _Inputs(sample, examples, settings, previous, stored, night.notes, night.doubted)


def _sample(
    site: Site, pages: Iterable[Page], settings: Settings, teaching: Teaching | None
) -> tuple[list[Page], list[Page]]:
    """The sampled pages, and those that the examples name."""
    sampler = Sampler(settings.sample_size, settings.seed)
    names = example_pages(teaching) if teaching else []
    examples: dict[str, Page] = {}
    for page in pages:
        sampler.add(page)
        for name in names:
            if is_example_page(name, page):
                # Of index.html and a/index.html, the name means the one nearer the top.
                examples[name] = min(examples.get(name, page), page, key=lambda own: own.source.count("/"))
    if not sampler.seen:
        raise InductionError(
            f"{site.name}: found no HTML pages. Put them in {site.corpus}, or name a source after the site."
        )
    return sampler.pages(), list(dict.fromkeys(examples.values()))


def _announced(pages: Iterable[Page], advance: Callable[[int, int], None]) -> Iterator[Page]:
    for page in pages:
        advance(len(page.body), 1)
        yield page


def asked_schema(schema: Any, like: str | None, workspace: Path) -> Teaching | None:
    """`schema` is a built-in one's name, a file, or what a file would hold."""
    if schema and like:
        raise InductionError(
            "A schema and another site's columns cannot both be asked for. Give one of them."
        )
    if like:
        return schema_like(Site(like, workspace).store.load())
    if isinstance(schema, Mapping | list):
        return teaching_of(yamlfile.as_read(schema), "schema", is_schema=True)
    return read_schema(os.fspath(schema)) if schema else None


def typed_examples(examples: Any) -> Teaching | None:
    """`examples` is a file, or what one would hold."""
    if isinstance(examples, Mapping | list):
        return teaching_of(yamlfile.as_read(examples), "examples")
    return read_teaching(Path(examples)) if examples else None


def joined(typed: Teaching | None, schema: Teaching | None) -> Teaching | None:
    """Examples and a schema as one teaching. Where both speak, the examples win."""
    if not (typed and schema):
        return typed or schema
    return replace(
        typed,
        schema=schema.schema | typed.schema,
        examples=typed.examples or schema.examples,
        needs=typed.needs or schema.needs,
    )


def teaching_for(site: Site, typed: Teaching | None, schema: Teaching | None) -> Teaching | None:
    """None if the site is to keep what it was taught. `schema` outranks the one in its site.yaml."""
    if schema is None and site.config().schema:
        schema = read_schema(site.config().schema, site.corpus)
    if typed or schema is None:
        return joined(typed, schema)
    stored = site.store.load().teaching if site.store.current_version() else None
    if stored is None or schema.examples:
        return schema
    # Examples win, so a schema that is given again to many sites undoes no one site's teaching.
    own = (_about_fields(example, schema) for example in stored.examples)
    schema = replace(schema, examples=tuple(example for example in own if example.fields or example.wrong))
    return None if schema == stored else schema


def _about_fields(example: Example, schema: Teaching) -> Example:
    """What the example says of the schema's fields."""
    kept = Example(example.page)
    for name in schema.schema:
        part = part_about(name, example)
        if part:
            kept = Example(
                example.page, kept.fields | part.fields, kept.at | part.at, kept.wrong | part.wrong
            )
    return kept
