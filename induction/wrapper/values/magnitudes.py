"""Words and letters that multiply a number: `1.2m`, `5 млрд`, `3万5000`.

The words are CLDR's compact forms. Those of the page's language come first, then English ones, then
those of other widely used languages, since a page's tag is often wrong. A word that those disagree on,
as they do on `billion` and `mil`, has no power, and its number is refused.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from induction.page.locales import language_of, locale_of
from induction.wrapper.values.text import first_word, is_letter, plain

_WIDELY_USED = "de es pt fr it nl sv da pl cs ro hu fi tr id vi ru uk el ar fa he hi bn th".split()
# Spellings that CLDR lacks, by their powers of ten.
_SPELLINGS = {
    2: "hundred",
    3: "k thousand thousands tsd tys tis тыс тис الف हजार",
    5: "l lakh lakhs lac lacs",
    6: "m mm mn mln mio million millions",
    7: "cr crore crores",
    9: "b bn mld mrd billion billions",
    12: "t tn trn trillion trillions",
}
_UNCLEAR = (
    "w mil mill mille mils bil bill bln bio mds mdr mia thou grand dozen dozens hundreds т.р лям к м кк"
)
# Beside an amount these may multiply it: a Dutch ton is 100,000, and LPA is lakhs a year.
_MONEY_SLANG = frozenset({"ton", "mjn", "lpa"})
# The `k.k.` after a Dutch house price is no thousand.
_INITIALS = re.compile(r"[a-z]\.[a-z]\b", re.IGNORECASE)
_SMALL = {"十": 1, "百": 2, "千": 3, "십": 1, "백": 2, "천": 3}
_LARGE = {"万": 4, "萬": 4, "만": 4, "億": 8, "亿": 8, "억": 8, "万亿": 12, "兆": 12, "조": 12, "京": 16}
# These also start units and other words: 千克 is a kilogram, 兆 a megabyte, εκ. a centimetre.
_ONLY_IN_MONEY = frozenset({*_SMALL, "兆", "조", "京", "εκ"})
# Outside money, these may be magnitudes, or metres, minutes, kelvins, bytes and the like.
_LOOKALIKES = frozenset("k K m M b B T MM mn Mn Md tn tr cr Cr rb jt к К М кк".split())
_MILLIONS = re.compile(r"[mb]il+[ijy]+(?:[oóu]n|ard)|м[иі]л+[иіь]+(?:[оя]н|[ая]рд)", re.IGNORECASE)
_UNSPACED = re.compile("[ก-๛一-鿿가-힣]")
_PART = re.compile(rf"(\d{{1,3}}(?:,\d{{3}})+|\d+|)([{''.join(_SMALL)}]?)([万萬만億亿억兆조]?) ?")
_UNIT = f"[{''.join(_SMALL)}万萬만億亿억兆조]"
_COMPOUND = re.compile(rf"(?<![\d.,])(?:\d[\d,]*{_UNIT}+ ?)+\d[\d,]*{_UNIT}*(?![\d.])")
_LONGEST = 24
# A word that starts with a magnitude this long is an inflection of it.
_STEM = 5


class Magnitude(NamedTuple):
    word: str
    """As it is shown; empty where there is none."""
    power: int | None = 0
    """None where it may be one of several."""
    is_spaced: bool = False
    is_lookalike: bool = False
    """Whether it may as well be a unit."""
    is_native: bool = False
    """Whether the page's language, other than English, spells a magnitude just so."""


def magnitude_at(after: str, tag: str, *, is_money: bool) -> Magnitude:
    """The magnitude that `after`, the text after a number, starts with."""
    rest = after.lstrip()
    if not is_letter(rest[:1]) or _INITIALS.match(rest):
        return Magnitude("")
    if is_money and first_word(rest).lower() in _MONEY_SLANG:
        return Magnitude(first_word(rest), None)
    powers, native = _powers(tag), _own_powers(tag)
    word = _longest_word(rest, powers)
    if not word:
        word = first_word(rest)
        is_inflected = any(word[:end].lower() in powers for end in range(_STEM, min(len(word), _LONGEST)))
        return Magnitude(word, None) if is_inflected or _MILLIONS.match(word) else Magnitude("")
    key = word.lower()
    found = Magnitude(word, powers[key], rest != after, is_native=word in native)
    if is_money:
        return found
    if key in _ONLY_IN_MONEY:
        return found._replace(power=None)
    if len(word) > 2 or key == "bn" or _UNSPACED.match(word):
        return found
    if len(word) == 2 and key != "mm" and key in map(str.lower, native):
        return found
    return found._replace(is_lookalike=True) if word in _LOOKALIKES or found.is_native else Magnitude("")


def is_magnitude_word(word: str, tag: str) -> bool:
    return len(word) > 2 and word.lower() in _powers(tag) and word.lower() not in _UNCLEAR.split()


def _longest_word(text: str, powers: dict[str, int | None]) -> str:
    for end in range(min(len(text), _LONGEST), 0, -1):
        word, following = text[:end], text[end : end + 1]
        is_whole = not (is_letter(following) or following.isnumeric())
        if word.lower() in powers and (is_whole or _UNSPACED.match(word)):
            return word
    return ""


def with_compounds_summed(text: str) -> str:
    """`1억 2천만원` is `120000000원`."""
    return _COMPOUND.sub(lambda found: str(_sum(found[0])), text)


def _sum(compound: str) -> int:
    """Speech leaves out the last unit: `3万5` is 35000, and `1억 2천` is 120000000. Those are refused."""
    total = section = last_large = 0
    last_small = 4
    for digits, small, large in _PART.findall(compound)[:-1]:
        value = int(digits.replace(",", "") or 0) * 10 ** _SMALL.get(small, 0)
        is_clipped = not small and not large and len(digits) < last_small - 1
        if (
            not 0 < value < 10**last_small
            or is_clipped
            or (last_large and _LARGE.get(large, 0) >= last_large)
        ):
            raise ValueError("the parts of the number do not add up")
        section += value
        last_small = _SMALL.get(small, 0)
        if large:
            total += section * 10 ** _LARGE[large]
            section, last_small, last_large = 0, 4, _LARGE[large]
    if section and last_large > 4:
        raise ValueError("the number's last unit may be left out")
    return total + section


@lru_cache(maxsize=64)
def _powers(tag: str) -> dict[str, int | None]:
    """By the word in lower case."""
    powers = dict(_common_powers())
    english = _spellings()
    for word, power in _own_powers(tag).items():
        key = word.lower()
        powers[key] = power if english.get(key, power) == power else None
    # "6 Bio Eier" are six organic eggs.
    powers["bio"] = None
    if language_of(tag) == "de":
        powers["bio."] = 12
    return powers


@cache
def _common_powers() -> dict[str, int | None]:
    powers: dict[str, int | None] = {}
    for tag in _WIDELY_USED:
        for word, power in _own_powers(tag).items():
            key = word.lower()
            # A short word may be anything in another language, and billions differ even within one.
            is_unclear = (key.isascii() and len(key) <= 4) or len(key) <= 2 or re.match("(?:b|tr)il", key)
            powers[key] = power if powers.get(key, power) == power and not is_unclear else None
    powers.update(dict.fromkeys(_UNCLEAR.split()))
    powers.update(_spellings() | _SMALL | _LARGE)
    for small, small_power in _SMALL.items():
        for large, large_power in _LARGE.items():
            powers[small + large] = small_power + large_power
    return powers


def _spellings() -> dict[str, int]:
    return {plain(word): power for power, words in _SPELLINGS.items() for word in words.split()}


@lru_cache(maxsize=256)
def _own_powers(tag: str) -> dict[str, int | None]:
    """By the word as CLDR spells it."""
    locale = locale_of(tag)
    if locale is None:
        return {}
    powers: dict[str, int | None] = {}
    if locale.language == "zh":
        powers["w"] = None  # 万, or a watt.
    for spelling, power in locale.magnitudes:
        if word := plain(spelling).strip(" ."):
            powers[word] = power if powers.get(word, power) == power else None
    return powers
