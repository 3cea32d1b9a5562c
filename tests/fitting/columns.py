"""The `column` model: which columns of a page a person would label."""

import numpy as np

from induction.learn.columns.candidates import candidates
from induction.learn.columns.units import PageSet, thinned
from induction.learn.rank.features import column_features
from induction.learn.rank.ranking import Ranked, is_clean, is_named
from tests.fitting.sites import column_f1, found_sets, wanted_sets
from tests.fitting.trees import Choice, near_best


def page_choices(site):
    """From a large sample and a small one, as users bring both."""
    pairs = site.read()
    for sample in (thinned(pairs[::2], 30), thinned(pairs[:0:-2], 8)) if len(pairs) >= 8 else (pairs,):
        if len(sample) > 2:
            documents, labels = zip(*sample, strict=True)
            yield column_choice(site, PageSet.of(documents), labels)


def column_choice(site, pages, labels):
    columns = candidates(pages)
    found = [found_sets(column) for column in columns]
    names = sorted({name for label in labels for name in label if wanted_sets(labels, name)})
    merits = []
    for name in names:
        wanted = wanted_sets(labels, name)
        merits.append([column_f1(own, wanted, alternatives=site.has_alternatives) for own in found])
    marks = np.array([near_best(own, 0.7, 0.04) for own in merits])
    labelled = np.where((marks == 1).any(axis=0), 1, marks.min(axis=0))
    copies = {}
    groups = [copies.setdefault(tuple(column.keys.items()), len(copies)) for column in columns]
    rows = [column_features(column) for column in columns]
    # Labels name only some of the good columns. One that the page itself names is likely to be another.
    named = [
        is_named(column, row) and is_clean(Ranked(column, row, 0)) and column.distinct > 1
        for column, row in zip(columns, rows, strict=True)
    ]
    weak = np.array(named) & (labelled == 0)
    labelled[np.isin(groups, np.array(groups)[weak]) & (labelled == 0)] = -1
    labelled[weak] = 1
    extra = {"answers": len(names), "names": names, "groups": groups, "weak": weak}
    return Choice.of(site, f"{len(pages)} units", rows, merits, labelled, extra)


def column_figures(choice, chances):
    """The mean F1 of the labelled fields' best columns: among the first 15, the first 28, and all."""
    order = list({choice.extra["groups"][row]: row for row in np.argsort(chances, kind="stable")}.values())
    order.sort(key=lambda row: -chances[row])
    return {
        name: choice.merits[:, order[:count]].max(axis=1).mean()
        for name, count in (("first15", 15), ("first28", 28), ("any", None))
    }
