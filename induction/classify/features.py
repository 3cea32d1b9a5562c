"""A page as the classifier sees it: counted terms in a few zones, weighed by TF-IDF.

    <h1>Owls</h1><p>Owls hunt.</p>      gives   title:owls, text:owls, text:hunt, opening:owls, opening:hunt

Each zone's vector is scaled to the zone's own weight, so that a long text cannot drown the title. Training
and prediction share this arithmetic, and prediction needs no more than NumPy.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from induction.content import auto
from induction.errors import InductionError
from induction.page.blocks import text_blocks
from induction.page.metadata import headline, meta_content
from induction.page.model import Document
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import terms

Features: TypeAlias = Counter[str]
"""Counts by `zone:term`."""

# Chosen by cross-validation on an encyclopedia. It has no keywords or headings, so those follow their kin.
DEFAULT_WEIGHTS: Mapping[str, float] = {
    "text": 1.0,
    "opening": 0.5,
    "title": 0.4,
    "description": 0.35,
    "keywords": 0.35,
    "headings": 0.3,
    "links": 0.3,
}
# Past this ratio the other zone has no say, and 0 means that better.
MAX_WEIGHT = 1000
# A text names its subject in its first few sentences.
_OPENING_TERMS = 100
# The topic is plain long before this, and a book-length page then costs no more than a long one.
_ZONE_CHARS = 100_000

Numbers: TypeAlias = NDArray[np.floating]
Indices: TypeAlias = NDArray[np.integer]


def page_features(document: Document) -> Features:
    return count_terms(zone_texts(document))


def zone_texts(document: Document) -> dict[str, str]:
    blocks = text_blocks(document.body)
    content = auto.extract(document, blocks)
    texts = {
        "text": content.text,
        "title": headline(document),
        "description": meta_content(document, "description", "og:description"),
        "keywords": meta_content(document, "keywords", "news_keywords"),
        "headings": "\n".join(block.text for block in content.blocks if block.box.tag in HEADING_TAGS),
        # Of the whole page: breadcrumbs and tags name the subject, and the menu is too common to count.
        "links": "\n".join(block.link_text for block in blocks),
    }
    return {zone: (text or "")[:_ZONE_CHARS] for zone, text in texts.items()}


def count_terms(texts: Mapping[str, str]) -> Features:
    zones = {zone: terms(text) for zone, text in texts.items()}
    zones["opening"] = zones["text"][:_OPENING_TERMS]
    return Counter(f"{zone}:{term}" for zone, found in zones.items() for term in found)


def zone_weights(changes: Mapping[str, float]) -> dict[str, float]:
    """The zones that count, with the default weights but for `changes`."""
    for zone, weight in changes.items():
        if zone not in DEFAULT_WEIGHTS:
            raise InductionError(f"'{zone}' is not a zone. Choose from {', '.join(DEFAULT_WEIGHTS)}.")
        if weight and not 1 / MAX_WEIGHT <= weight <= MAX_WEIGHT:
            raise InductionError(
                f"{zone}={weight:g}: a weight is 0, or from {1 / MAX_WEIGHT} to {MAX_WEIGHT}."
            )
    return {zone: weight for zone, weight in {**DEFAULT_WEIGHTS, **changes}.items() if weight}


def zone_of(feature: str) -> str:
    return feature.partition(":")[0]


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
