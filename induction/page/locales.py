"""What a language tag says about numbers and dates. The facts are CLDR's, through Babel."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from babel import Locale

DecimalMark: TypeAlias = Literal[".", ","]
DateOrder: TypeAlias = Literal["DMY", "MDY", "YMD"]

_TAG = re.compile(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?(?:-|$)")


def language_of(tag: str) -> str:
    return tag.partition("-")[0]


def territory_of(tag: str) -> str:
    """The country that the tag names, else the one where its language is most used; for `en`, none."""
    from babel.core import get_global

    parts = _TAG.match(tag)
    if parts is None or tag == "en":
        return ""
    if parts[3]:
        return parts[3][1:].upper()
    likely = get_global("likely_subtags")
    full: str = likely.get(parts[1] + (parts[2] or "").title().replace("-", "_")) or likely.get(parts[1], "")
    return full.rpartition("_")[2]


def currencies_of(tag: str) -> list[str]:
    """The ISO codes that the tag's country has ever had, so that the answer does not change with the day."""
    from babel.core import get_global

    return [entry[0] for entry in get_global("territory_currencies").get(territory_of(tag), ())]


@lru_cache(maxsize=256)
def locale_of(tag: str) -> "Locale | None":
    """The nearest locale that CLDR has: `de` for `de-us`."""
    from babel import Locale, UnknownLocaleError

    parts = _TAG.match(tag)
    if parts is None or parts[1] == "und":
        return None
    for name in (parts[0].rstrip("-"), parts[1]):
        try:
            locale = Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
        return locale
    return None


@lru_cache(maxsize=256)
def decimal_mark(tag: str) -> DecimalMark | None:
    """None where the tag does not tell: Spain writes a comma, and Mexico a point."""
    locale = locale_of(tag)
    if locale is None or tag == "es":
        return None
    return "," if locale.number_symbols["latn"]["decimal"] == "," else "."


@lru_cache(maxsize=256)
def date_order(tag: str) -> DateOrder | None:
    """None where the tag does not tell, as `en` does not."""
    locale = locale_of(tag)
    if locale is None or (locale.language == "en" and not locale.territory):
        return None
    orders: dict[str, DateOrder] = {"dMy": "DMY", "Mdy": "MDY", "yMd": "YMD"}
    letters = re.findall("[dMy]", locale.date_formats["short"].pattern)
    return orders.get("".join(dict.fromkeys(letters)))
