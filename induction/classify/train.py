"""Fitting a linear SVM or complement naive Bayes, and measuring it by stratified cross-validation."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC

from induction.classify.features import Features, Indices, Numbers, Weighting, zone_of
from induction.classify.model import FORMAT, Classifier, Method, pack
from induction.errors import InductionError

_FOLDS = 5
# Among this many pages, a term that only one has is a name or a typo; among fewer, every term counts.
_PAGES_TO_DROP_RARE = 200
# Keeps the model's file near 100 MB at worst; the terms on the fewest pages go first.
_MOST_COEFFICIENTS = 16_000_000
_MOST_FEATURES = 300_000
# Both chosen by cross-validation; accuracy is flat for a factor of two either way.
_SVM_COST = 4.0
_BAYES_SMOOTHING = 0.03
# A tighter fit takes longer and changes no answer.
_SVM_TOLERANCE = 0.01


@dataclass(frozen=True, slots=True)
class LabelFigures:
    """How one label fared on pages that the model had not seen."""

    label: str
    pages: int
    precision: float
    recall: float
    f1: float
    mistaken_for: str | None
    """The wrong label that its pages got most often."""


@dataclass(frozen=True, slots=True)
class Figures:
    accuracy: float
    by_label: list[LabelFigures]


class TrainingSet:
    """The labelled pages as one sparse matrix of counts."""

    def __init__(self, examples: Iterable[tuple[Features, str]], weights: Mapping[str, float]) -> None:
        self.labels: list[str] = []
        self._weights = weights
        vectorizer = DictVectorizer(dtype=np.float32)
        self._counts = csr_array(vectorizer.fit_transform(self._noting_labels(examples)))
        self._features: list[str] = vectorizer.feature_names_
        self._has_weight = np.array([zone_of(name) in self._weights for name in self._features], dtype=bool)

    def fit(self, method: Method) -> Classifier:
        columns, rarity = self._vocabulary(self._counts)
        fitted = _estimator(method).fit(self._weighed(self._counts, columns, rarity), self.labels)
        coefficients, intercepts = _linear_form(fitted)
        return Classifier(
            format=FORMAT,
            method=method,
            labels=tuple(map(str, fitted.classes_)),
            weights=self._weights,
            features=tuple(self._features[column] for column in columns),
            rarity=pack(rarity),
            coefficients=pack(coefficients.T),
            intercepts=pack(intercepts),
        )

    def cross_validate(self, method: Method) -> Figures:
        """Needs two labels with two pages each. The vocabulary too is learned without the tested pages."""
        labels = np.array(self.labels)
        folds = np.empty(len(labels), dtype=int)
        shuffled = np.random.default_rng(0).permutation(len(labels))
        # Dealt like cards, label by label, so that a label with fewer pages than folds is no obstacle.
        folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % _FOLDS
        answers = np.empty_like(labels)
        for fold in np.unique(folds):
            tested = folds == fold
            columns, rarity = self._vocabulary(self._counts[~tested])
            values = self._weighed(self._counts, columns, rarity)
            answers[tested] = _estimator(method).fit(values[~tested], labels[~tested]).predict(values[tested])
        return _figures(self.labels, answers.tolist())

    def _noting_labels(self, examples: Iterable[tuple[Features, str]]) -> Iterable[Features]:
        for features, label in examples:
            self.labels.append(label)
            yield features

    def _vocabulary(self, counts: csr_array) -> tuple[Indices, Numbers]:
        """The columns worth keeping, and the inverse document frequency of each."""
        pages = counts.shape[0]
        frequency = np.bincount(counts.indices, minlength=len(self._features)) * self._has_weight
        most = min(_MOST_FEATURES, _MOST_COEFFICIENTS // len(set(self.labels)))
        columns = np.sort(np.argsort(-frequency, kind="stable")[:most])
        columns = columns[frequency[columns] >= (2 if pages >= _PAGES_TO_DROP_RARE else 1)]
        if not len(columns):
            raise InductionError(
                f"The labelled pages have too few words in the weighted zones ({', '.join(self._weights)}). "
                "Check the pages, and any --weight."
            )
        return columns, 1 + np.log((1 + pages) / (1 + frequency[columns]))

    def _weighed(self, counts: csr_array, columns: Indices, rarity: Numbers) -> csr_array:
        weighting = Weighting((self._features[column] for column in columns), rarity, self._weights)
        cells = counts[:, columns].tocoo()
        # liblinear takes only 32-bit indices.
        places = (cells.row.astype(np.int32), cells.col.astype(np.int32))
        return csr_array((weighting.weigh(cells.row, cells.col, cells.data), places), shape=cells.shape)


def _estimator(method: Method) -> Any:
    if method == "bayes":
        return ComplementNB(alpha=_BAYES_SMOOTHING)
    return LinearSVC(C=_SVM_COST, class_weight="balanced", tol=_SVM_TOLERANCE, random_state=0)


def _linear_form(fitted: Any) -> tuple[Numbers, Numbers]:
    """A row of coefficients and an intercept for each label; the label with the highest score wins."""
    if isinstance(fitted, ComplementNB):
        return fitted.feature_log_prob_, np.zeros(len(fitted.classes_))
    if len(fitted.classes_) == 2:  # one row, which speaks for the second label
        return np.vstack([-fitted.coef_, fitted.coef_]), np.hstack([-fitted.intercept_, fitted.intercept_])
    return fitted.coef_, fitted.intercept_


def _figures(labels: Sequence[str], answers: Sequence[str]) -> Figures:
    names = [label for label, _ in Counter(labels).most_common()]
    scores = precision_recall_fscore_support(labels, answers, labels=names, zero_division=0)
    mistakes = Counter(pair for pair in zip(labels, answers, strict=True) if pair[0] != pair[1])
    commonest = dict(pair for pair, _ in reversed(mistakes.most_common()))
    by_label = [
        LabelFigures(name, int(pages), float(precision), float(recall), float(f1), commonest.get(name))
        for name, precision, recall, f1, pages in zip(names, *scores, strict=True)
    ]
    return Figures(1 - mistakes.total() / len(labels), by_label)
