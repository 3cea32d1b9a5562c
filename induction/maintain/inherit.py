"""Keeping a site's columns and its earlier layouts when a person runs `induce` after a redesign."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from induction.learn.baseline import with_baseline
from induction.learn.carry import fill_rate
from induction.learn.columns.units import PageSet
from induction.learn.induce import Induction
from induction.learn.sample import TemplateSample
from induction.learn.shares import MOST
from induction.maintain.health import read_sample
from induction.maintain.leaps import leapt_prices
from induction.maintain.losses import (
    is_asked_for,
    missed_fields,
    missed_note,
    retired_fields,
    retired_note,
    with_retired,
)
from induction.maintain.merge.unread import with_pages_let_in
from induction.maintain.merge.wrappers import merge_edits
from induction.maintain.night import parsed, run_night
from induction.maintain.strictness import as_strict_as
from induction.maintain.verdict import CheckResult
from induction.page.model import Document, Page
from induction.store.versions import Current
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.places import named_fields
from induction.wrapper.routing import route
from induction.wrapper.scope import Scope


def caught_up(current: Current, pages: Sequence[Page]) -> tuple[Wrapper, CheckResult]:
    """The wrapper, repaired if the pages have changed, so that induction finds its names and columns."""
    newest_first = sorted(pages, key=lambda page: -page.moment)
    night = run_night(current.wrapper, newest_first, written=current.written)
    if night.candidate is None or night.verdict.verdict != "repaired":
        return current.wrapper, dataclasses.replace(night, notes=())
    return replace(night.candidate, version=current.wrapper.version), night


def with_doubts_kept(
    induction: Induction, previous: Wrapper, doubted: Collection[str]
) -> tuple[Induction, list[str]]:
    """A field that a night would hold for a person keeps its old trace, unless it has been learned anew.

    A trace from the changed pages would accept what they show, such as a delivery fee in the price's markup.
    """
    templates, names = list(induction.wrapper.templates), []
    for place, new in enumerate(templates):
        old = previous.newest_layout(new.name)
        if not (old and old.baseline and new.baseline) or new in previous.templates:
            continue
        rules = {name: field.rules for name, field in named_fields(old)}
        traces = dict(new.baseline.fields)
        for name, field in named_fields(new):
            if name in doubted and name in old.baseline.fields and field.rules == rules.get(name):
                traces[name] = old.baseline.fields[name]
                names.append(name)
        templates[place] = replace(new, baseline=replace(new.baseline, fields=traces))
    if not names:
        return induction, []
    note = (
        f"The pages have changed, and the newest lack these fields, or nothing proves that they still mean "
        f"the same: {', '.join(dict.fromkeys(names))}. Look at `induction columns {previous.site}`, and "
        "give an example from a new page for one that is right."
    )
    wrapper = replace(induction.wrapper, templates=tuple(templates))
    return dataclasses.replace(induction, wrapper=wrapper), [note]


def for_learners(previous: Wrapper | None, pages: Sequence[Page]) -> Wrapper | None:
    """The wrapper from which the learners take names and columns."""
    if previous is None or not previous.is_edited:
        return previous
    return with_pages_let_in(previous, list(parsed(pages, previous)))


def with_edits_kept(
    induction: Induction, previous: Wrapper, documents: Sequence[Document]
) -> tuple[Induction, list[str]]:
    """The induction with a person's edits to `previous`, and the notes on those that need a person."""
    merged = merge_edits(previous, induction.wrapper, documents)
    samples, analyses = {}, {}
    for template in induction.wrapper.templates:
        outcome = merged.outcomes.get(id(template))
        if outcome and template.name in induction.samples:
            samples[outcome.name] = induction.samples[template.name]
            analyses[outcome.name] = induction.analyses[template.name]
    edited = dataclasses.replace(induction, wrapper=merged.wrapper, samples=samples, analyses=analyses)
    return edited, merged.notes


def missed_notes(induction: Induction) -> list[str]:
    """A sentence for the fields that a person asked for, and that the sampled pages no longer give."""
    wrapper = induction.wrapper
    names: dict[str, None] = {}
    for template, idle, _ in _idle_fields(induction):
        asked = (name for name in idle if is_asked_for(name, template, wrapper.teaching))
        names |= dict.fromkeys((*missed_fields(template, wrapper.teaching), *asked))
    return [missed_note(wrapper.site, list(names))] if names else []


def with_idle_retired(induction: Induction) -> Induction:
    """Found fields that the sampled pages no longer give are null from now on, with no problem."""
    templates = list(induction.wrapper.templates)
    for template, idle, pages in _idle_fields(induction):
        unasked = [name for name in idle if not is_asked_for(name, template, induction.wrapper.teaching)]
        templates[templates.index(template)] = with_retired(template, unasked, {}, pages)
    wrapper = replace(induction.wrapper, templates=tuple(templates))
    return dataclasses.replace(induction, wrapper=wrapper)


def retired_notes(before: Wrapper | None, after: Wrapper) -> list[str]:
    """A sentence for the fields that this version is the first to give up."""
    known = {name for template in before.templates for name in retired_fields(template)} if before else set()
    names = [name for template in after.templates for name in retired_fields(template) if name not in known]
    return [retired_note(names)] if before and names else []


def _idle_fields(induction: Induction) -> Iterator[tuple[Template, list[str], PageSet]]:
    """Each sampled template's newest layout, its usual fields that give nothing now, and its pages."""
    templates = induction.wrapper.templates
    newest = {template.name: template for template in reversed(templates)}
    for template in (newest[name] for name in induction.samples if name in newest):
        earlier = [own for own in templates if own.name == template.name and own is not template]
        units = induction.samples[template.name].pages.units
        if earlier:
            units = [unit for unit in units if not _is_routed_to(earlier, templates, unit.scope)]
        pages, idle = PageSet(list(units)), []
        for field in template.fields if pages.units else ():
            was_usual = field.profile is not None and field.profile.fill > MOST and not field.absent
            # A person's own rule that finds nothing is reported as such.
            is_edited = any(edit.is_within("fields", field.name) for edit in template.edits)
            if was_usual and not (is_edited or field.may_be_empty or fill_rate(field, pages)):
                idle.append(field.name)
        yield template, idle, pages


def _is_routed_to(layouts: Sequence[Template], templates: Sequence[Template], page: Scope) -> bool:
    fit = route(templates, page)
    return fit is not None and fit.template in layouts


def outdates_baseline(induction: Induction, previous: Wrapper) -> bool:
    """Whether it accepts what no night does, with the same rules: other prices, or other declared titles."""
    declaring = [
        {own.name for own in wrapper.templates if own.baseline and own.baseline.headline}
        for wrapper in (previous, induction.wrapper)
    ]
    return bool(declaring[0] - declaring[1] or leapt_prices(read_sample(previous, sampled_pages(induction))))


def sampled_pages(induction: Induction) -> list[Document]:
    grouped = [document for sample in induction.samples.values() for document in sample.documents]
    return grouped + induction.strays


def with_layouts_kept(induction: Induction, previous: Wrapper, *, is_taught: bool) -> Induction:
    """Where `previous` has several layouts of one template, they stay apart, each with its own rules.

    Induction would take them for one template, or for two with different columns. `is_taught` says
    that the induction was given examples, whose fields then outrank the earlier ones.
    """
    layouts = Counter(template.name for template in previous.templates)
    templates: list[Template] = []
    samples, analyses = dict(induction.samples), dict(induction.analyses)
    for new in induction.wrapper.templates:
        is_induced = not any(new is old for old in previous.templates)
        olds = _routed(previous, samples[new.name]) if is_induced else []
        is_newest = bool(olds) and olds[0] is previous.newest_layout(new.name)
        if not olds or any(layouts[old.name] == 1 for old in olds):
            templates.append(new)
        elif len(olds) == 1 and olds[0].name == new.name and (is_taught or is_newest):
            templates.append(_in_place_of(olds[0], new, samples[new.name]))
        elif is_taught:
            templates.append(new)
        else:
            templates += [old for old in olds if old not in templates]
            if new.name != olds[0].name:
                del samples[new.name], analyses[new.name]
    wrapper = replace(induction.wrapper, templates=_newest_first(templates, previous))
    return dataclasses.replace(induction, wrapper=wrapper, samples=samples, analyses=analyses)


def _routed(previous: Wrapper, sample: TemplateSample) -> list[Template]:
    fits = [route(previous.templates, document.root) for document in sample.documents]
    return [old for old in previous.templates if any(found and found.template is old for found in fits)]


def _in_place_of(old: Template, new: Template, sample: TemplateSample) -> Template:
    """The marks and signs are what tells this layout from the others, and the traces find lost fields."""
    kept = replace(new, marks=old.marks, unless=old.unless, baseline=old.baseline)
    return as_strict_as(new, with_baseline(kept, sample, new.baseline.matched)) if new.baseline else kept


def _newest_first(templates: list[Template], previous: Wrapper) -> tuple[Template, ...]:
    """The layouts of each template in their earlier order, in the places that they have now."""
    ranks = {(old.name, old.marks, old.unless): rank for rank, old in enumerate(previous.templates)}
    ranked = sorted(templates, key=lambda t: ranks.get((t.name, t.marks, t.unless), -1))
    return tuple(
        ranked.pop(next(i for i, t in enumerate(ranked) if t.name == place.name)) for place in templates
    )
