"""The words in which topics, pages and links are compared."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from induction.page.tokens import terms, tokens

Bag: TypeAlias = Mapping[str, int]

# Other languages' function words show themselves within a few pages, by being on all of them.
_FUNCTION_WORDS = frozenset(
    "a about after all also an and any are as at be been between both but by can could do does each for from "
    "had has have he her his how however htm html if in into is it its many may more most no not of on one "
    "only or other our out over php she so some such than that the their them then there these they this "
    "those through to under up was we were what when where which while who will with would you your".split()
)
_PLURAL = re.compile(r"(?<=[a-z]{2}[^aeiou])ies$|(?<=ss|sh|ch)es$|(?<=[a-z]{2}[^isu])s$")


def words(text: str) -> list[str]:
    """The terms that can carry a topic, with English plurals made singular."""
    return [_singular(term) for term in terms(text) if term not in _FUNCTION_WORDS and not term.isdigit()]


def bag_of(text: str) -> dict[str, int]:
    found = Counter(words(text))
    if not text.isascii():
        # A Chinese word can be one character, which the pairs that `terms` gives would hide.
        characters = Counter(token for token in tokens(text) if len(token) == 1 and not token.isascii())
        found |= characters
    return dict(found)


@lru_cache(maxsize=4096)
def parts_of(term: str) -> tuple[str, ...]:
    """The words that a text must hold to mention `term`, which may be a phrase."""
    return tuple(words(term) or terms(term))


def mentions(bag: Bag, term: str) -> int:
    return min((bag.get(part, 0) for part in parts_of(term)), default=0)


@lru_cache(maxsize=65536)
def _singular(term: str) -> str:
    if term in ("species", "series", "news"):
        return term
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", term)
