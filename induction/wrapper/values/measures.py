"""Units of measurement. A number loses its unit, so `500 g` among values in kilograms must not become 500."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from induction.wrapper.values.text import plain

# Each quantity's units, between commas, and each unit's spellings, of which the first is its name.
_QUANTITIES = {
    "mass": "mg мг, g gr gram gramm gramme г гр, kg kilo kilogram кг, oz ounce, lb pound, tonne ton т",
    "length": "mm millimeter millimetre мм, cm centimeter centimetre см, m meter metre м, "
    'km kilometer kilometre км, in inch inche ", ft foot feet, yd yard, mi mile',
    "area": "m² m2 sqm qm м² м2, ft² sqft, acre, ha hectare га",
    "volume": "ml мл, cl, l liter litre л, gal gallon",
    "time": "sec second sek сек, min minute minuten m мин, h hr hour std stunde stunden ч, "
    "day, week, month, year yr",
    "data": "kb кб, mb мб, gb гб, tb тб",
    "power": "w watt вт, kw квт, hp bhp",
    "energy": "kcal ккал, kj кдж",
    "speed": "km/h kph км/ч, mph",
}
_UNIT_AFTER_NUMBER = re.compile(r'(?<=[\d½¼¾])[ -]?(sq\.? ?[a-z]+|[^\W\d_]+(?:2|/[hч]\b)?|")')
_FEW_OTHERS = 0.25


def unit_named(word: str) -> str:
    """ "kg" for "Kilos"; empty if the word is no unit."""
    return next(filter(None, (_unit_of(word, quantity) for quantity in _QUANTITIES)), "")


def rival_units(words: Sequence[str], unit: str) -> set[str]:
    """The other units of the same quantity that the words name. There are none if one names this unit."""
    named = {_unit_of(word, _quantity_of(unit)) for word in words} - {""}
    return set() if unit in named else named


def unit_words(text: str) -> list[str]:
    """What follows each number, and so may be its unit."""
    return _UNIT_AFTER_NUMBER.findall(plain(text))


def check_unit(text: str, unit: str) -> None:
    """Raise ValueError if the text's number is in another unit. One with no unit is taken to be in this."""
    if rivals := rival_units(unit_words(text), unit):
        raise ValueError(f"it is in {min(rivals)}, and the field's numbers are in {unit}")


def usual_unit(texts: Sequence[str]) -> str:
    """The commonest, if nearly all measure one quantity. The amounts of a recipe's ingredients do not."""
    words = [word for text in texts for word in unit_words(text)[:1]]
    counts = [Counter(filter(None, (_unit_of(word, own) for word in words))) for own in _QUANTITIES]
    units = max(counts, key=Counter.total)
    if not units or len(words) - units.total() > _FEW_OTHERS * len(words):
        return ""
    return max(units, key=units.__getitem__)


def _unit_of(word: str, quantity: str) -> str:
    spellings, word = _spellings(quantity), re.sub(r"[. ]", "", word.lower())
    return spellings.get(word) or spellings.get(word.removesuffix("s") if len(word) > 2 else word, "")


@cache
def _quantity_of(unit: str) -> str:
    return next((own for own in _QUANTITIES if unit in _spellings(own).values()), "")


@cache
def _spellings(quantity: str) -> dict[str, str]:
    units = map(str.split, _QUANTITIES.get(quantity, "").split(","))
    return {spelling: unit[0] for unit in units for spelling in unit}
