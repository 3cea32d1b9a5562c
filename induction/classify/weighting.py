"""TF-IDF with each zone scaled to its own weight, so that a long text cannot drown the title.

Training and prediction share this arithmetic, and prediction needs no more than NumPy.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from induction.classify.zones import zone_of

Numbers: TypeAlias = NDArray[np.floating]
Indices: TypeAlias = NDArray[np.integer]


class Weighting:
    def __init__(self, features: Iterable[str], rarity: Numbers, weights: Mapping[str, float]) -> None:
        """`rarity` is each feature's inverse document frequency; `weights` are by zone."""
        numbers = {zone: number for number, zone in enumerate(weights)}
        self._zones = np.array([numbers[zone_of(feature)] for feature in features], dtype=np.intp)
        self._weights = np.array(list(weights.values()))
        self._rarity = rarity

    def weigh(self, pages: Indices, columns: Indices, counts: Numbers) -> Numbers:
        """The values for the cells of a sparse matrix of counts. Each page comes out with length 1."""
        zones = self._zones[columns]
        values = (1 + np.log(counts)) * self._rarity[columns]
        values = _unit_length(values, pages * len(self._weights) + zones) * self._weights[zones]
        return _unit_length(values, pages)


def _unit_length(values: Numbers, groups: Indices) -> Numbers:
    lengths: Numbers = np.sqrt(np.bincount(groups, values**2))
    return values / lengths[groups]
