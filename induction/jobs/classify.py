"""Training a page classifier, and labelling pages with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from induction.classify.examples import LeftOut, read_examples
from induction.classify.labels import read_labels
from induction.classify.matching import match_pages
from induction.classify.model import Method, check_destination, load_model, save_model
from induction.classify.rows import Labeller
from induction.classify.zones import zone_weights
from induction.jobs.run import extract_rows
from induction.page.row import Extraction
from induction.sources.read import read_pages
from induction.sources.tally import Tally

if TYPE_CHECKING:
    from induction.classify.train import Figures


@dataclass(frozen=True, slots=True)
class Trained:
    figures: "Figures"
    left_out: LeftOut
    damage: tuple[str, ...]
    """Where the sources were damaged."""


def train_classifier(
    sources: Sequence[str],
    labels: Path,
    model: Path,
    *,
    method: Method = "svm",
    weights: Mapping[str, float] | None = None,
) -> Trained:
    """Learn from the pages that the file `labels` names, and write the file `model`.

    `weights` change the default weight of some zones, such as `{"title": 1.0}`.
    """
    check_destination(model)
    weights, table, tally = zone_weights(weights or {}), read_labels(labels), Tally()
    # The sources are read twice, so that a wrong name is reported before the slow part and no page is held.
    matched = match_pages(table, read_pages(sources, tally), sources)
    from induction.classify.train import TrainingSet  # scikit-learn takes a second to import

    left_out = LeftOut(table.unlabelled)
    pages = TrainingSet(read_examples(read_pages(sources), matched, labels, left_out), weights)
    figures = pages.cross_validate(method)
    save_model(pages.fit(method), model)
    return Trained(figures, left_out, tuple(tally.damage))


def classify(sources: Sequence[str], model: Path, *, jobs: int | None = 1) -> Iterator[Extraction]:
    """One row with a `label` for each page, in input order."""
    return extract_rows(Labeller(load_model(model)), sources, jobs=jobs)
