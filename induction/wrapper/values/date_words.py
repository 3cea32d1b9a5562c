"""The words that a language writes dates with: dateparser's lists, and CLDR's names for parts of the day."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from induction.page.locales import locale_of
from induction.wrapper.values.text import plain

MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
# CLDR writes these in dates, and dateparser lacks them.
_FILLERS = {
    "es": "a la|hrs|hs",
    "pt": "as|o",
    "it": "ore|il|alle ore",
    "de": "am|den",
    "fr": "du",
    "th": "ที่|พศ|คศ",
}


class Word(NamedTuple):
    """One meaning of a word."""

    kind: str
    """`M` a month, `W` a weekday, `P` a part of the day, `_` a word that adds nothing, such as "of"."""
    values: tuple[int, ...] = ()
    """The month from 1, the weekday from 0, or the hours of the part of the day."""


_FILLER = Word("_")


def fold(text: str) -> str:
    """Pages differ in case, accents and dots: "Févr." is "fevr", and "p. m." is "pm"."""
    text = text.lower()
    if not text.isascii():
        letters = unicodedata.normalize("NFD", text.replace("ی", "ي").replace("ک", "ك").replace("ı", "i"))
        text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f\u064b-\u0652]", "", letters))
    text = re.sub(r"(?<![a-z])([ap])\. ?m\b", r"\1m", text)
    return re.sub(r"(?<=[^\d\s])[.॰]", "", text)


def known_languages() -> list[str]:
    """Most used first."""
    from dateparser.data.languages_info import language_order

    return list(language_order)


@lru_cache(maxsize=256)
def languages_for(tag: str) -> tuple[str, ...]:
    """The word lists for a language tag: one for each script that the language is written in."""
    language = tag.partition("-")[0]
    language = {"no": "nb", "iw": "he", "in": "id"}.get(language, language)
    return tuple(name for name in known_languages() if name.partition("-")[0] == language)


@lru_cache(maxsize=256)
def words_of(language: str) -> dict[str, frozenset[Word]]:
    """Every meaning of each folded word: in Spanish, "mar" is both March and Tuesday."""
    from dateparser.languages.loader import default_loader

    if language not in known_languages():
        raise ValueError(f"'{language}' is not a language in which dates can be read")
    info = default_loader.get_locale(language).info
    meanings = {name: Word("M", (number,)) for number, name in enumerate(MONTHS, 1)}
    meanings |= {name: Word("W", (number,)) for number, name in enumerate(_WEEKDAYS)}
    meanings |= {"am": Word("P", tuple(range(12))), "pm": Word("P", tuple(range(12, 24)))}
    meanings |= dict.fromkeys(("skip", "pertain", "year", "day", "hour"), _FILLER)
    pairs = [(name, meaning) for key, meaning in meanings.items() for name in info.get(key, ())]
    # The list for "in 2 days" holds "in" and "im", and also "after".
    pairs += [(name, _FILLER) for name in info.get("in", ()) if len(name) <= 2]
    pairs += [(name, meanings[name]) for name in ("am", "pm")]
    pairs += [(name, _FILLER) for name in _FILLERS.get(language, "").split("|")]
    words: dict[str, frozenset[Word]] = {}
    for name, meaning in pairs:
        key = fold(plain(name)).strip("-:()")
        if any(map(str.isalpha, key)):
            words[key] = words.get(key, frozenset()) | {meaning}
    return words


@lru_cache(maxsize=64)
def cldr_words_of(tag: str) -> dict[str, frozenset[Word]]:
    """A locale's own names of months, and of such parts of the day as 晚上, the evening."""
    locale = locale_of(tag.lower())
    if locale is None:
        return {}
    words: dict[str, frozenset[Word]] = {}
    for name, kind, numbers in locale.date_words:
        key = fold(plain(name))
        if any(map(str.isalpha, key)):
            words[key] = words.get(key, frozenset()) | {Word(kind, numbers)}
    return words
