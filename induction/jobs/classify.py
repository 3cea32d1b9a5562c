"""Training a page classifier."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from induction.classify.features import zone_weights
from induction.classify.labels import LeftOut, match_pages, read_examples, read_labels
from induction.classify.model import Method, check_destination, save_model
from induction.errors import InductionError, require_extra
from induction.page.model import Page
from induction.sources.locate import STANDARD_INPUT
from induction.sources.read import read_pages
from induction.sources.tally import Tally

if TYPE_CHECKING:
    from induction.classify.train import Figures


@dataclass(frozen=True, slots=True)
class Trained:
    figures: "Figures"
    left_out: LeftOut
    tally: Tally
    """What the sources held besides pages, and where they were damaged."""


def train_classifier(
    sources: Sequence[str],
    labels: Path,
    model: Path,
    *,
    method: Method = "svm",
    weights: Mapping[str, float] | None = None,
    encoding: str | None = None,
    advance: Callable[[int, int], None] = lambda size, pages: None,
) -> Trained:
    """Learn from the pages that the file `labels` names, and write the file `model`.

    `weights` change the default weight of some zones, such as `{"title": 1.0}`. `advance` is told of
    the bytes and pages that were read.
    """
    require_extra("sklearn", "train", "Training a classifier")
    check_destination(model)
    weights, table, tally = zone_weights(weights or {}), read_labels(labels), Tally()
    # The sources are read twice, so that a wrong name is reported before the slow part and no page is held.
    if any(source == STANDARD_INPUT or Path(source).is_fifo() for source in sources):
        raise InductionError("Training reads its pages twice, which a pipe cannot give. Save them to a file.")
    matched = match_pages(table, read_pages(sources, tally), sources)
    from induction.classify.train import TrainingSet  # scikit-learn takes a second to import

    def pages() -> Iterator[Page]:
        for page in read_pages(sources):
            advance(len(page.body), 1)
            yield page.read_as(encoding)

    left_out = LeftOut(table.unlabelled)
    examples = TrainingSet(read_examples(pages(), matched, labels, left_out), weights)
    figures = examples.cross_validate(method)
    save_model(examples.fit(method), model)
    return Trained(figures, left_out, tally)
