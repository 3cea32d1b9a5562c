"""Keeping a site's columns and its earlier layouts when a person runs `induce` after a redesign."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from induction.learn.baseline import with_baseline
from induction.learn.induce import Induction
from induction.learn.sample import TemplateSample
from induction.maintain.night import run_night
from induction.page.model import Page
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.routing import route


def caught_up(previous: Wrapper, pages: Sequence[Page]) -> Wrapper:
    """The wrapper, repaired if the pages have changed, so that induction finds its names and columns."""
    night = run_night(previous, pages)
    is_proven = night.candidate is not None and night.verdict.verdict == "repaired"
    return replace(night.candidate, version=previous.version) if night.candidate and is_proven else previous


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
        if not olds or any(layouts[old.name] == 1 for old in olds):
            templates.append(new)
        elif len(olds) == 1 and olds[0].name == new.name and (is_taught or _is_newest(olds[0], previous)):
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


def _is_newest(template: Template, wrapper: Wrapper) -> bool:
    return template is next(other for other in wrapper.templates if other.name == template.name)


def _in_place_of(old: Template, new: Template, sample: TemplateSample) -> Template:
    """The marks and signs are what tells this layout from the others, and the traces find lost fields."""
    kept = replace(new, marks=old.marks, unless=old.unless, baseline=old.baseline)
    return with_baseline(kept, sample, new.baseline.matched) if new.baseline else kept


def _newest_first(templates: list[Template], previous: Wrapper) -> tuple[Template, ...]:
    """The layouts of each template in their earlier order, in the places that they have now."""
    ranks = {(old.name, old.marks, old.unless): rank for rank, old in enumerate(previous.templates)}
    ranked = sorted(templates, key=lambda t: ranks.get((t.name, t.marks, t.unless), -1))
    return tuple(
        ranked.pop(next(i for i, t in enumerate(ranked) if t.name == place.name)) for place in templates
    )
