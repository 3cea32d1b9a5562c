"""A trained linear classifier, its file of only names and numbers, and putting its labels on rows."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec
import numpy as np
from msgspec.structs import replace

from induction.classify.features import Features, Numbers, Weighting, count_terms, zone_texts
from induction.errors import InductionError
from induction.files import read_at_most, write_atomically
from induction.page.decoding import garble_problems
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.row import Extraction, blank_row

Method: TypeAlias = Literal["svm", "bayes"]

FORMAT = 1
# Training keeps a model under half of this.
MAX_MODEL_BYTES = 256 * 2**20

_MODEL_START = re.compile(rb'\{"format":\d+,"method":')
_FLOAT = np.dtype("<f4")
# Every page of a site has its menu's links, so they alone are no ground for a label.
_NO_GROUND = "links:"

_UNKNOWN = "label: the model knows none of this page's words"


class _Header(msgspec.Struct, frozen=True):
    format: int


class Classifier(_Header, frozen=True, dict=True, forbid_unknown_fields=True):
    """The arrays are packed by `pack`, which JSON shows as Base64."""

    method: Method
    labels: tuple[str, ...]
    weights: Mapping[str, float]
    """By zone."""
    features: tuple[str, ...]
    rarity: bytes
    """One number for each feature."""
    coefficients: bytes
    """One row for each feature, one column for each label."""
    intercepts: bytes
    """One number for each label."""

    def __post_init__(self) -> None:
        features, labels = len(self.features), len(self.labels)
        arrays = [_unpack(packed) for packed in (self.rarity, self.coefficients, self.intercepts)]
        if labels < 2 or [len(array) for array in arrays] != [features, features * labels, labels]:
            raise ValueError("its arrays do not fit its features and labels")
        if not all(np.isfinite(array).all() for array in arrays) or (arrays[0] <= 0).any():
            raise ValueError("some of its numbers are out of range")
        zones = tuple(f"{zone}:" for zone, weight in self.weights.items() if weight > 0)
        if not all(feature.startswith(zones) for feature in self.features):
            raise ValueError("a feature's zone has no weight")

    def predict(self, features: Features) -> str | None:
        """The best label, or None for a page with no word that the model knows."""
        known = [feature for feature in features if feature in self._columns]
        if not known or (len(self.weights) > 1 and all(name.startswith(_NO_GROUND) for name in known)):
            return None
        columns = np.array([self._columns[feature] for feature in known])
        counts = np.array([features[feature] for feature in known], dtype=float)
        values = self._weighting.weigh(np.zeros_like(columns), columns, counts)
        coefficients = _unpack(self.coefficients).reshape(-1, len(self.labels))
        return self.labels[np.argmax(values @ coefficients[columns] + _unpack(self.intercepts))]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features)}

    @cached_property
    def _weighting(self) -> Weighting:
        return Weighting(self.features, _unpack(self.rarity), self.weights)


def pack(numbers: Numbers) -> bytes:
    return numbers.astype(_FLOAT).tobytes()


def _unpack(packed: bytes) -> Numbers:
    return np.frombuffer(packed, _FLOAT)


def check_destination(path: Path) -> None:
    """A model replaces an earlier model, but never another file, such as the labels."""
    if path.is_file():
        with path.open("rb") as stream:
            start = stream.read(64)
        if start and not _MODEL_START.match(start):
            raise InductionError(
                f"{path}: already there, and not a model. Choose another path for the model."
            )


def save_model(model: Classifier, path: Path) -> None:
    write_atomically(path, msgspec.json.encode(model) + b"\n")


def load_model(path: Path) -> Classifier:
    advice = "Make one with `induction classify train`."
    raw = read_at_most(path, MAX_MODEL_BYTES, advice)
    try:
        stated = msgspec.json.decode(raw, type=_Header).format
        if stated != FORMAT:
            raise InductionError(
                f"{path}: written in format {stated}, and this release reads format {FORMAT}. "
                "Upgrade induction, or train the model again."
            )
        return msgspec.json.decode(raw, type=Classifier)
    except (ValueError, RecursionError) as error:
        raise InductionError(f"{path}: not a model, or a damaged one: {error}. {advice}") from error


@dataclass(frozen=True, slots=True)
class Labeller:
    """Turns pages into rows with a `label`. It pickles."""

    model: Classifier
    extract: Callable[[Page], Extraction] | None = None
    """Gives the rest of the row; without it, the row has only the page's address and title."""
    encodings: Mapping[str | None, str | None] = field(default_factory=dict)
    """The user's word on how pages are encoded, by the row's site; None stands for rows with no site."""

    def __call__(self, page: Page) -> Extraction:
        row = self.extract(page) if self.extract else None
        try:
            document = parse(page.read_as(self.encodings.get(row.site if row else None)))
        except UnreadablePageError as error:
            return replace(row or blank_row(page, "failed", str(error)), label=None)
        # From the page and not from the row's text, because that is how the training pages were read.
        texts = zone_texts(document)
        label = self.model.predict(count_terms(texts))
        row = row or replace(blank_row(page, "ok"), url=document.url, title=texts["title"] or None)
        doubts = [*document.problems, *garble_problems(texts["text"])]
        if not label:
            doubts.append(_UNKNOWN)
        status = "partial" if doubts and row.status == "ok" else row.status
        return replace(row, label=label, status=status, problems=list(dict.fromkeys(row.problems + doubts)))
