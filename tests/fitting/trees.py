"""Fitting boosted trees, writing them as the data that induction runs, and judging them on sites left out."""

from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from induction.learn.rank.model import DECIMALS, FORMAT, Model
from induction.learn.records import MAX_TRIED_LISTS

FOLDS = 6
WEAK_WEIGHT = 0.1
MAX_WRONG_ROWS = 50_000


@dataclass
class Choice:
    """One decision: rows of features, and how good each would be to choose, from 0 to 1."""

    family: str
    name: str
    features: list
    values: np.ndarray
    merits: np.ndarray
    labels: np.ndarray
    """1 for a row to learn to choose, 0 to pass over, and -1 for one that is neither."""
    is_generated: bool = False
    extra: object = None

    @classmethod
    def of(cls, site, name, rows, merits, labels, extra=None):
        features = sorted(rows[0])
        values = np.array([[row[feature] for feature in features] for row in rows], dtype=np.float32)
        return cls(
            site.family,
            f"{site.name} {name}",
            features,
            values,
            np.array(merits),
            np.array(labels),
            bool(site.made),
            extra,
        )

    def only_likeliest(self, model):
        """Cut down to the rows that another model puts first: one right row, or a few wrong ones."""
        count = 1 if self.labels[0] else MAX_TRIED_LISTS
        top = np.argsort(self.chances(model), kind="stable")[::-1][:count]
        return replace(self, values=self.values[top], merits=self.merits[top], labels=self.labels[top])

    def chances(self, model):
        places = [self.features.index(name) for name in model.features]
        return model.chances_of(self.values[:, places].astype(float))


def near_best(merits, floor, margin=0.02):
    """Labels for a choice of one: the best rows, if they are good enough, against the clearly worse."""
    best = max(merits)
    return [
        1 if merit >= max(floor, best - margin) else -1 if merit >= max(floor, best - 3 * margin) else 0
        for merit in merits
    ]


def fit(choices, *, depth, trees, rising="", falling="", linear=0.5, slack=0.3):
    """The model's data. Each choice counts alike, however many rows it has.

    `linear` is the logistic model's share, and `slack` is how large its weights may grow (scikit-learn's C).
    """
    rising, falling = rising.split(), falling.split()
    features = choices[0].features
    assert set(rising + falling) <= set(choices[0].features)
    values = np.concatenate([choice.values[choice.labels >= 0] for choice in choices])
    values = values.astype(float).round(DECIMALS)
    labels = np.concatenate([choice.labels[choice.labels >= 0] for choice in choices])
    weights = np.concatenate([_weights(choice)[choice.labels >= 0] for choice in choices])
    # Of very many wrong rows, some stand for the rest.
    step = (labels == 0).sum() // MAX_WRONG_ROWS + 1
    kept = (labels == 1) | (np.arange(len(labels)) % step == 0)
    values, labels, weights = values[kept], labels[kept], np.where(labels == 1, weights, step * weights)[kept]
    directions = np.array([(name in rising) - (name in falling) for name in features])
    fitted = HistGradientBoostingClassifier(
        learning_rate=12 / trees,
        max_iter=trees,
        max_depth=depth,
        min_samples_leaf=8,
        l2_regularization=5,
        max_features=0.15,
        max_bins=32,
        early_stopping=False,
        random_state=0,
        monotonic_cst=directions,
    ).fit(values, labels, sample_weight=weights)
    scaler = StandardScaler().fit(values)
    logistic = _logistic(scaler.transform(values), labels, weights, directions, slack)
    slopes = logistic.coef_[0] / scaler.scale_
    intercept = logistic.intercept_[0] - slopes @ scaler.mean_
    data = {
        "format": FORMAT,
        "features": features,
        "bias": round(float(linear * intercept + (1 - linear) * fitted._baseline_prediction[0, 0]), 4),
        "weights": [round(float(linear * slope), 5) for slope in slopes],
        "trees": [_whole_tree(predictor.nodes, depth, 1 - linear) for (predictor,) in fitted._predictors],
    }
    some = values[:200]
    odds = linear * logistic.decision_function(scaler.transform(some)) + (
        1 - linear
    ) * fitted.decision_function(some)
    assert np.allclose(Model.of(data).chances_of(some), 1 / (1 + np.exp(-odds)), atol=0.01)
    return data


def _logistic(values, labels, weights, directions, slack):
    """A feature whose weight comes out against its known direction is left out, and the rest fitted again."""
    while True:
        logistic = LogisticRegression(C=slack, max_iter=500).fit(values, labels, weights)
        contrary = logistic.coef_[0] * directions < 0
        if not contrary.any():
            return logistic
        values = np.where(contrary, 0, values)


def left_out(choices, **settings):
    """Each choice on a real site, with the chances from a model that was fitted without that site."""
    for fold, data in fold_models(choices, **settings).items():
        for choice in choices:
            if fold_of(choice.family) == fold and not choice.is_generated:
                yield choice, choice.chances(Model.of(data))


def fold_models(choices, **settings):
    """For each fold, the data of a model that was fitted without its sites."""
    models = {}
    for fold in range(FOLDS):
        models[fold] = fit([choice for choice in choices if fold_of(choice.family) != fold], **settings)
    return models


def fold_of(family):
    return crc32(family.encode()) % FOLDS


def _weights(choice):
    """Copies of a right answer share its weight, and thousands of wrong ones weigh like a few dozen."""
    extra = choice.extra or {}
    answers, weak = extra.get("answers", 1), extra.get("weak", np.zeros(len(choice.labels), bool))
    right = (choice.labels == 1) & ~weak
    wrong_weight = min(1, (20 * answers / max(1, (choice.labels == 0).sum())) ** 0.5)
    weak_weight = min(WEAK_WEIGHT, answers / max(1, weak.sum()))
    weights = np.select([right, weak], [answers / max(1, right.sum()), weak_weight], wrong_weight)
    return extra.get("weight", 1) * weights


def _whole_tree(nodes, depth, share):
    """A leaf above the last level becomes a fork whose two sides are that leaf."""
    forks, thresholds, level = [], [], [nodes[0]]
    for _ in range(depth):
        below = []
        for node in level:
            forks.append(0 if node["is_leaf"] else int(node["feature_idx"]))
            thresholds.append(0 if node["is_leaf"] else round(float(node["num_threshold"]) + 1e-4, 4))
            below += [node, node] if node["is_leaf"] else [nodes[node["left"]], nodes[node["right"]]]
        level = below
    return [forks, thresholds, [round(share * float(node["value"]), 4) for node in level]]
