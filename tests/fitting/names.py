"""The `name` model: the column that a field's name asks for, or none if the pages lack it."""

from random import Random

from induction.learn.columns.units import PageSet, thinned
from induction.learn.schema.features import name_candidates
from induction.learn.schema.meanings import meaning_of, vocabulary
from induction.learn.schema.request import Request
from induction.wrapper.teaching import Spec
from tests.fitting.disguises import without_classes
from tests.fitting.examples import typed_values
from tests.fitting.lists import labelled_records
from tests.fitting.sites import column_f1, found_sets, wanted_sets
from tests.fitting.trees import Choice, near_best

ABSENT_NAMES = 3
PARTLY_RIGHT = 0.2
# A page has the right value several times over, and each copy should earn a high chance.
_SEVERAL_RIGHT = {"answers": 4}


def name_choices(site):
    """From a sample, and from a smaller one with no classes."""
    pairs = site.read()
    samples = [thinned(pairs[::2], 20) if len(pairs) >= 8 else pairs]
    if not site.is_heavy:
        samples.append([(without_classes(document), label) for document, label in thinned(pairs[::-1], 8)])
    for number, sample in enumerate(samples):
        if site.kind == "records":
            pages, labels = labelled_records(thinned(sample, 4))
        else:
            documents, labels = zip(*sample, strict=True)
            pages = PageSet.of(documents)
        if len(pages) > 1:
            yield from _choices(site, pages, labels, Random(f"{site.name} {number}"))


def _with_and_without(site, pages, request, wanted):
    """The choice among all columns, and among those that are left when the right ones are taken away.

    On the labelled sites the right column is nearly always offered. On others it is often not understood,
    and the best of the rest must then not seem right for being the best.
    """
    name = request.name + "*" * bool(request.spec.samples)
    offered, rows = name_candidates(request, pages)
    found = (found_sets(own.column) for own in offered)
    merits = [column_f1(own, wanted, alternatives=site.has_alternatives) for own in found]
    if rows:
        yield Choice.of(site, name, rows, merits, near_best(merits, 0.55, 0.04), _SEVERAL_RIGHT)
    right = {own.column for own, merit in zip(offered, merits, strict=True) if merit > PARTLY_RIGHT}
    if right and (rest := name_candidates(request, pages, right)[1]):
        wrong = [0] * len(rest)
        yield Choice.of(site, f"without {name}", rest, wrong, wrong, _SEVERAL_RIGHT | {"weight": 0.5})


def _choices(site, pages, labels, rng):
    names = sorted({name for label in labels for name in label if wanted_sets(labels, name)})
    for name in names:
        wanted = wanted_sets(labels, name)
        many = not site.has_alternatives and any(len(own) > 1 for own in wanted.values())
        specs = [Spec(many=many)]
        # Another site's values are less alike than its own, so they are given only now and then.
        if rng.random() < 0.4:
            values = typed_values(labels[rng.choice(list(wanted))][name], False)
            specs.append(Spec(many=many, samples=values))
        for spec in specs:
            yield from _with_and_without(site, pages, Request(name, spec), wanted)
    meant = {meaning_of(name).look for name in names} | {"line"}
    others = [name for name, meaning in vocabulary().items() if meaning.look not in meant - {"words", "name"}]
    for name in rng.sample(others, ABSENT_NAMES):
        # The pages may have it with no label, so only the columns that nothing names are known to be wrong.
        rows = [row for row in name_candidates(Request(name, Spec()), pages)[1] if row["said"] < 0.5]
        if rows:
            yield Choice.of(site, f"absent {name}", rows, [0] * len(rows), [0] * len(rows), _SEVERAL_RIGHT)
