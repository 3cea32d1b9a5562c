"""The `example` model: of the columns that hold a few examples, the one that is right on other pages."""

from random import Random

from induction.learn.columns.column import texts_of
from induction.learn.columns.units import PageSet, thinned
from induction.learn.teach.choosing import example_features, fitting_columns
from induction.learn.teach.goals import Goal
from tests.benchmarks.labelled import value_set
from tests.fitting.sites import column_f1, wanted_sets
from tests.fitting.trees import Choice, near_best


def example_choices(site):
    """Each field is taught from three pages and from one, and judged on pages outside the sample too."""
    pairs = thinned(site.read(), 30)
    if len(pairs) < 6:
        return
    rng = Random(site.name)
    everything = PageSet.of([document for document, _ in pairs])
    labels = [label for _, label in pairs]
    pages = PageSet(everything.units[::2])
    for name in sorted(labels[0]):
        wanted = wanted_sets(labels, name)
        many = not site.has_alternatives and any(len(own) > 1 for own in wanted.values())
        filled = [unit // 2 for unit in wanted if unit % 2 == 0]
        for count in (3, 1) if filled else ():
            units = {rng.choice(filled), *rng.sample(range(len(pages)), count - 1)}
            goals = [Goal(unit, typed_values(labels[2 * unit].get(name), many)) for unit in sorted(units)]
            fits = fitting_columns(name, goals, pages, many=many)
            merits = [field_merit(fit.field, everything, wanted, site) for fit in fits]
            if merits:
                rows = example_features(name, fits, goals)
                yield Choice.of(site, f"{name} from {count}", rows, merits, near_best(merits, 0, 0.005))


def field_merit(field, pages, wanted, site):
    """F1, with a wrong value counted as worse than none."""
    found = {
        index: own
        for index, unit in enumerate(pages.units)
        if (own := value_set(texts_of(field, unit.scope)))
    }
    wrong = sum(own.isdisjoint(wanted.get(index, ())) for index, own in found.items())
    return max(0, column_f1(found, wanted, alternatives=site.has_alternatives) - wrong / len(pages) / 2)


def typed_values(values, many):
    values = [values] if isinstance(values, str) else values or []
    return tuple(value.lstrip(": ") for value in values[: None if many else 1])
