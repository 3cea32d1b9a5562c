"""A logistic model and boosted trees whose log odds add up, stored as data and run with numpy.

`make fit` writes the files in `weights/`. A file names its features, gives each a weight, and holds whole
trees of one depth: each fork's feature and threshold in level order, then each leaf's share of the log odds.
Weights learn from few sites; trees add what depends on several features at once.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT = 1
DECIMALS = 3
"""Features are rounded to this many, in the fit too, so that a threshold need not be exact."""
Features = Mapping[str, float]


@dataclass(frozen=True)
class Model:
    features: list[str]
    bias: float
    weights: NDArray[np.float64]
    forks: NDArray[np.intp]
    thresholds: NDArray[np.float64]
    leaves: NDArray[np.float64]

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Model":
        forks, thresholds, leaves = (np.array(part) for part in zip(*data["trees"], strict=True))
        return cls(data["features"], data["bias"], np.array(data["weights"]), forks, thresholds, leaves)

    def chances(self, rows: Sequence[Features]) -> list[float]:
        """For each row, the chance that it is what the model looks for."""
        if not rows:
            return []
        return self.chances_of(np.array([[row[name] for name in self.features] for row in rows], dtype=float))

    def chances_of(self, values: NDArray[np.float64]) -> list[float]:
        values = values.round(DECIMALS)
        trees, row_numbers = np.arange(len(self.forks)), np.arange(len(values))[:, None]
        places = np.zeros((len(values), len(trees)), dtype=np.intp)
        fork_count = self.forks.shape[1]
        for _ in range(fork_count.bit_length()):
            goes_right = values[row_numbers, self.forks[trees, places]] > self.thresholds[trees, places]
            places = 2 * places + 1 + goes_right
        odds = self.bias + values @ self.weights + self.leaves[trees, places - fork_count].sum(axis=1)
        # Rounded, so that every machine orders near ties alike.
        return [round(float(chance), 6) for chance in 1 / (1 + np.exp(-odds))]


@cache
def model(name: str) -> Model:
    return Model.of(json.loads(files(__package__).joinpath("weights", f"{name}.json").read_bytes()))
