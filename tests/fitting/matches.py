"""The `match` model: a field's column after a redesign, seeded or real, or none if the field is gone."""

from random import Random

from induction.learn.baseline import marked_captions, trace_of
from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet, thinned
from induction.learn.rank.match import match_candidates
from induction.learn.rank.wanted import Wanted
from induction.learn.teach.choosing import learn_field
from induction.learn.teach.goals import Goal
from induction.page.parse import parse
from tests.benchmarks.labelled import Labelled
from tests.benchmarks.repair import lacking, without
from tests.fitting.examples import typed_values
from tests.fitting.sites import Site, column_f1, found_sets, wanted_sets
from tests.fitting.trees import Choice, near_best
from tests.sites.redesigns import KINDS, Redesign, redated

PAGES = 8
KNOWN_PAGES = 4


def match_choices(site):
    pairs = site.read()
    if len(pairs) < 4:
        return
    old, new = (thinned(half, PAGES) for half in (pairs[::2], pairs[1::2]))
    if site.folder and site.folder.name in ("before", "after"):
        other = site.folder.with_name({"before": "after", "after": "before"}[site.folder.name])
        wanted = _wanted(site, thinned(pairs, 2 * PAGES))
        yield from _choices(
            site, "real", wanted, thinned(Site(site.name, site.kind, other).read(), 2 * PAGES), {}
        )
        return
    rng, wanted = Random(site.name), _wanted(site, old)
    values = {
        value.strip() for _, label in pairs for own in label.values() for value in typed_values(own, True)
    }
    redesign = Redesign.of([document.page for document, _ in new], values, seed=rng.randrange(100, 1000))
    # The kinds of change; how many fields are removed, and replaced; how many pages were seen before.
    trials = [
        (KINDS, 0, 0, 3),
        (rng.sample(KINDS[:-1], 3), 1, 1, 2),
        (("classes",), 1, 1, 0),
        (KINDS, 1, 0, 0),
    ]
    for kinds, removed, swapped, known in trials:
        gone = rng.sample(sorted(wanted), min(len(wanted), removed + swapped))
        chosen = _with_look_alikes([*old[:known], *new[known:]], gone[removed:], rng.randrange(100))
        changed = [_changed(item, redesign, kinds, gone[:removed]) for item in chosen]
        yield from _choices(
            site, " ".join(kinds), wanted, changed, {unit: str(unit) for unit in range(known)}
        )


def _wanted(site, pairs):
    """Each labelled field that can be taught, with its profile and the site's captions."""
    documents, labels = zip(*pairs, strict=True)
    pages, found = PageSet.of(documents), {}
    for name in sorted(labels[0]):
        sets = wanted_sets(labels, name)
        many = not site.has_alternatives and any(len(own) > 1 for own in sets.values())
        goals = [Goal(unit, typed_values(labels[unit][name], many)) for unit in list(sets)[:3]]
        if len(sets) > 1 and (field := learn_field(name, goals, pages, many=many)):
            trace = trace_of(
                Column.read(field, pages, checked=True), {unit: str(unit) for unit in range(KNOWN_PAGES)}
            )
            if trace.look.filled:
                found[name] = (field, trace, frozenset(marked_captions(pages)))
    return found


def _with_look_alikes(pairs, names, seed):
    items = []
    for document, label in pairs:
        items.append(
            Labelled(document.page, {name: list(typed_values(own, True)) for name, own in label.items()})
        )
    for name in names:
        items = list(lacking(items, "replaced", name, seed))
    return items


def _changed(item, redesign, kinds, gone):
    page, label = item.page, dict(item.fields)
    for name in gone:
        page, label[name] = without(page, label[name]), []
    if "dates" in kinds:
        label = {name: list(map(redated, values)) for name, values in label.items()}
    return parse(redesign.apply(page, kinds)), label


def _choices(site, change, wanted, pairs, keys):
    documents, labels = zip(*pairs, strict=True)
    pages = PageSet.of(documents)
    for name, (field, trace, captions) in wanted.items():
        columns, rows = match_candidates(Wanted(field, trace, keys, captions), pages)
        sets = wanted_sets(labels, name)
        merits = [
            column_f1(found_sets(column), sets, alternatives=site.has_alternatives) for column in columns
        ]
        if rows and name in labels[0]:
            yield Choice.of(site, f"{name} after {change}", rows, merits, near_best(merits, 0.6, 0.03))
