"""From sampled pages to a wrapper."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.baseline import with_baselines
from induction.learn.content.analysis import (
    Analysis,
    PageCheck,
    analyse,
    check_figures,
    check_page,
    hold_out,
    title_and_content,
)
from induction.learn.rules.locate import locate
from induction.learn.sample import TemplateSample, shortened
from induction.learn.sampling import SampledPage, digest, distinct, parse_sample
from induction.learn.tables import Tables
from induction.learn.teach.schema import full_schema
from induction.learn.templates.grouping import group_by_template
from induction.learn.templates.marks import template_names
from induction.page.links import host_in
from induction.page.model import Document, Page
from induction.wrapper.model import Provenance, Settings, Template, Wrapper
from induction.wrapper.routing import fit, route
from induction.wrapper.teaching import Teaching

# The largest parts of a template's noise set that are stored; the rest are single labels.
_STORED_NOISE = 12


@dataclass(frozen=True, slots=True, eq=False)
class Induction:
    """A wrapper, and the evidence behind each of its templates, by name."""

    wrapper: Wrapper
    analyses: dict[str, Analysis]
    samples: dict[str, TemplateSample]
    strays: list[Document]
    """Sampled pages that share their template with no other."""
    errors: tuple[str, ...] = ()
    """For each taught field that could not be learned, why not."""


@contextmanager
def without_collection() -> Iterator[None]:
    """Learning makes millions of objects that all stay alive, and searching them takes a third longer."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@without_collection()
def induce(
    site: str,
    pages: Sequence[Page],
    settings: Settings | None = None,
    *,
    teaching: Teaching | None = None,
    examples: Sequence[Page] = (),
    previous: Wrapper | None = None,
) -> Induction:
    """The whole method. `teaching` is new on this run; `examples` are the taught pages."""
    layout = induce_layout(site, pages, settings, examples=examples, previous=previous)
    tables = Tables(layout.samples)
    templates = tables.filled(layout.wrapper.templates, teaching, previous)
    errors = tuple(map(str, tables.learn(teaching).errors.values())) if teaching else ()
    errors += tuple(tables.unfound)
    teaching = teaching or (previous.teaching if previous else None)
    asked = full_schema(teaching) if teaching else {}
    templates = with_baselines(templates, layout.samples, len(layout.strays), asked)
    templates += tuple(_unsampled(previous, layout))
    provenance = replace(layout.wrapper.provenance, origin="taught" if teaching else "induced")
    wrapper = replace(layout.wrapper, templates=templates, teaching=teaching, provenance=provenance)
    return Induction(wrapper, layout.analyses, layout.samples, layout.strays, errors)


def induce_layout(
    site: str,
    pages: Sequence[Page],
    settings: Settings | None = None,
    *,
    examples: Sequence[Page] = (),
    previous: Wrapper | None = None,
) -> Induction:
    """Templates, noise, titles and content, as yet without fields or records."""
    settings = settings or Settings()
    required, sample = _parsed(examples, pages, settings)
    whole = {id(page.document.page): page.document for page in sample}
    required, sample = _with_short_tables(required, sample)
    groups = _groups(site, sample, required)
    checks: list[PageCheck] = []
    analyses = [_analyse_and_check(group, sample, settings, checks) for group in groups]
    documents = [[whole[id(page.document.page)] for page in group] for group in groups]
    names = template_names(
        documents, [a.template.name for a in analyses], previous.templates if previous else ()
    )
    templates = [replace(a.template, name=name) for a, name in zip(analyses, names, strict=True)]
    wrapper = Wrapper(
        site=site,
        hosts=_hosts([document for group in documents for document in group]),
        encoding=settings.encoding,
        templates=_narrowest_first(templates, documents),
        noise=tuple(dict.fromkeys(xpath for analysis in analyses for xpath in _noise_xpaths(analysis))),
        provenance=Provenance(
            origin="induced",
            settings=settings,
            check=check_figures(checks),
            sample=tuple(sorted(digest(page.document.page) for page in sample)),
        ),
    )
    grouped = {page for group in groups for page in group}
    return Induction(
        wrapper,
        dict(zip(names, analyses, strict=True)),
        {t.name: _template_sample(t, d) for t, d in zip(templates, documents, strict=True)},
        [whole[id(page.document.page)] for page in sample if page not in grouped],
    )


def _parsed(
    examples: Sequence[Page], pages: Sequence[Page], settings: Settings
) -> tuple[list[SampledPage], list[SampledPage]]:
    """The example pages, and the whole sample, which starts with them."""
    required = parse_sample(page.read_as(settings.encoding) for page in examples)
    others = parse_sample(page.read_as(settings.encoding) for page in pages)
    return required, required + [page for page in distinct(required + others) if page not in required]


def _with_short_tables(
    required: list[SampledPage], sample: list[SampledPage]
) -> tuple[list[SampledPage], list[SampledPage]]:
    """A few hundred of a table's rows show its place in the layout as well as all of them."""
    short = []
    for page in sample:
        document = shortened(page.document, "tr")
        short.append(page if document is page.document else SampledPage.of(document))
    return short[: len(required)], short


def _groups(site: str, sample: list[SampledPage], required: list[SampledPage]) -> list[list[SampledPage]]:
    if len(sample) < 2:
        found = "only one distinct page" if sample else "no readable page with text"
        raise InductionError(
            f"{site}: found {found}, and induction compares at least two. "
            "Add more pages of the site, or use `induction clean` for single pages."
        )
    if groups := group_by_template(sample, required):
        return groups
    raise InductionError(
        f"{site}: no two of the {len(sample)} sampled pages share a template. "
        "Give more pages from one site, or use `induction clean` for unrelated pages."
    )


def _analyse_and_check(
    group: list[SampledPage], sample: list[SampledPage], settings: Settings, checks: list[PageCheck]
) -> Analysis:
    """A template that misses a page held back from it is induced again, with that page."""
    strangers = [page.document for page in sample if page not in group]
    used, held = hold_out(group)
    analysis = analyse(used, strangers, settings)
    results = [check_page(analysis.template, page) for page in held]
    checks += results
    return analysis if all(result.matched for result in results) else analyse(group, strangers, settings)


def _narrowest_first(templates: list[Template], groups: list[list[Document]]) -> tuple[Template, ...]:
    """Routing takes the first of equal fits, so a template that others' pages fit too comes after them."""

    def strangers_taken(index: int) -> int:
        strangers = [group[0] for other, group in enumerate(groups) if other != index]
        fits = (fit(templates[index], document.root) for document in strangers)
        return sum(1 for found in fits if found and found.share == 1)

    return tuple(templates[index] for index in sorted(range(len(templates)), key=strangers_taken))


def _template_sample(template: Template, documents: list[Document]) -> TemplateSample:
    found = [title_and_content(template, document) for document in documents]
    return TemplateSample(documents, [c for _, c in found], [t for t, _ in found])


def _noise_xpaths(analysis: Analysis) -> list[str]:
    content = {node for part in analysis.final for node in part.walk()}
    nodes = [node for node in analysis.noise.outermost(analysis.tree) if node.parent and node not in content]
    nodes.sort(key=lambda node: -analysis.entropy[node].size)
    return [locate(analysis.tree, node) for node in nodes[:_STORED_NOISE]]


def _hosts(documents: list[Document]) -> tuple[str, ...]:
    return tuple(sorted({host for document in documents if (host := host_in(document.url or ""))}))


def _unsampled(previous: Wrapper | None, induction: Induction) -> list[Template]:
    """Earlier templates that no sampled page fits. Older captures may still need them."""
    if previous is None:
        return []
    documents = [document for sample in induction.samples.values() for document in sample.documents]
    fits = (route(previous.templates, document.root) for document in documents)
    replaced = {id(found.template) for found in fits if found}
    return [template for template in previous.templates if id(template) not in replaced]
