"""Whether two sets of words, from captions, classes or a column's name, speak of the same thing."""

from collections.abc import Iterable
from functools import lru_cache

# The words that shops, papers and directories commonly use for one thing.
_SYNONYMS = """
author by byline written writer creator contributor autor auteur von par por
date published posted pubdate publication released release created issued datum fecha
title headline heading titel titre titulo
price cost amount msrp preis prix precio
tag keyword topic label tagged
category section genre rubric kategorie
publisher imprint verlag editeur editorial
rating score star rated
description summary synopsis abstract overview blurb
company employer organization organisation hiring
manufacturer brand make maker vendor
phone tel telephone call telefon
address street addr adr adresse
location locality city place town
website homepage url web
format binding edition
isbn ean gtin
sku mpn
image photo picture cover thumbnail img
duration runtime length
availability stock
salary pay compensation
director directed
"""
_CONCEPTS = {word: line.split()[0] for line in _SYNONYMS.strip().splitlines() for word in line.split()}
# Words of layout, which say nothing of what a value is.
_LAYOUT_WORDS = frozenset(
    """the of a an and in on at to for this our col row container wrapper wrap inner outer content main box
    block item list text value data info detail left right clear clearfix div span link body cell field
    """.split()
)
# "Vert." and "vertical" are one word; "pub" and "public" are not.
_MIN_PREFIX = 4


@lru_cache(maxsize=16384)
def concepts(words: str) -> frozenset[str]:
    singular = (
        word if word in _CONCEPTS or len(word) < _MIN_PREFIX else word.removesuffix("s")
        for word in words.split()
    )
    return frozenset(_CONCEPTS.get(word, word) for word in singular if word not in _LAYOUT_WORDS)


def share_in(ours: frozenset[str], theirs: Iterable[str]) -> float:
    """The share of our concepts that they have, in full or abbreviated."""
    others = list(theirs)
    return sum(any(_is_same(own, other) for other in others) for own in ours) / len(ours) if ours else 0.0


def _is_same(a: str, b: str) -> bool:
    return a == b or (min(len(a), len(b)) >= _MIN_PREFIX and (a.startswith(b) or b.startswith(a)))
