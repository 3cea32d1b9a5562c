"""What a language tag says about numbers and dates. `tests/cldr.py` writes the file of CLDR's facts."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

DecimalMark: TypeAlias = Literal[".", ","]
DateOrder: TypeAlias = Literal["DMY", "MDY", "YMD"]

FACTS_PATH = Path(__file__).with_name("cldr.json")
_TAG = re.compile(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?(?:-|$)")


class Locale(msgspec.Struct, frozen=True):
    language: str
    decimal: DecimalMark
    order: DateOrder | None
    magnitudes: list[tuple[str, int]]
    """Words such as `Mio.`, with their powers of ten."""
    date_words: list[tuple[str, str, tuple[int, ...]]]
    """Names of months (M), weekdays (W) and parts of the day (P), with their numbers or hours."""


class Facts(msgspec.Struct, frozen=True):
    tags: dict[str, int]
    """The place of each tag's locale, unless it is that of its language."""
    locales: list[msgspec.Raw]
    territories: dict[str, str]
    """Where each language is most used."""
    language_aliases: dict[str, str]
    territory_currencies: dict[str, list[str]]
    currency_places: dict[str, int]
    """Every ISO code, with its number of decimals."""
    currency_signs: dict[str, str]
    """As English writes them."""


@cache
def cldr() -> Facts:
    return msgspec.json.decode(FACTS_PATH.read_bytes(), type=Facts)


def language_of(tag: str) -> str:
    return tag.partition("-")[0]


def territory_of(tag: str) -> str:
    """The country that the tag names, else the one where its language is most used; for `en`, none."""
    parts = _TAG.match(tag)
    if parts is None or tag == "en":
        return ""
    if parts[3]:
        return parts[3][1:].upper()
    return cldr().territories.get(parts[1] + (parts[2] or "")) or cldr().territories.get(parts[1], "")


def currencies_of(tag: str) -> list[str]:
    """The ISO codes that the tag's country has ever had, so that the answer does not change with the day."""
    return cldr().territory_currencies.get(territory_of(tag), [])


def is_currency_code(word: str) -> bool:
    return word in cldr().currency_places


@lru_cache(maxsize=256)
def locale_of(tag: str) -> Locale | None:
    """The nearest locale that CLDR has: `de` for `de-us`."""
    if parts := _TAG.match(tag):
        for name in (parts[0].rstrip("-"), parts[1] + (parts[2] or ""), parts[1]):
            if name in cldr().tags:
                return msgspec.json.decode(cldr().locales[cldr().tags[name]], type=Locale)
    return None


def decimal_mark(tag: str) -> DecimalMark | None:
    """None where the tag does not tell: Spain writes a comma, and Mexico a point."""
    locale = locale_of(tag)
    return locale.decimal if locale and tag != "es" else None


def date_order(tag: str) -> DateOrder | None:
    """None where the tag does not tell, as `en` does not."""
    locale = locale_of(tag)
    return locale.order if locale else None
