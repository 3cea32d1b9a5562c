"""Several values in one text: "street, city, postcode", or a list with commas between its items."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from msgspec.structs import replace

from induction.learn.fields.cuts import SEPARATORS
from induction.learn.value_kinds import is_date
from induction.wrapper.fields import Field

_BRACKETED = re.compile(r"[^\W\d][^()]* \([^()]+\)")
_MAX_PARTS = 6
_MAX_PART_CHARS = 45
# A separator that nearly every value has is the template's; one that few have is part of a name.
_SEPARATED_SHARE = 0.9
_STEADY_SHARE = 0.7
_WANDERING_SHARE = 0.15


def part_fields(field: Field, texts: Sequence[str]) -> Iterator[Field]:
    """A field for each part of these values, if they come in a steady number of parts."""
    if field.many or field.format or any(rule.split for rule in field.rules):
        return
    is_bracketed = fmean(bool(_BRACKETED.fullmatch(text)) for text in texts) >= _SEPARATED_SHARE
    if is_bracketed and not any(rule.before for rule in field.rules):
        # "Publisher (date)".
        for part in (1, 2):
            rules = tuple(replace(rule, before=")", split="(", part=part) for rule in field.rules)
            yield Field(f"{field.name}_part_{part}", rules)
        return
    if is_date(texts[0]):
        return
    for separator in SEPARATORS:
        separator = ", " if separator == "," else separator
        counts = Counter(text.count(separator) + 1 for text in texts)
        count, frequency = counts.most_common(1)[0]
        enough = sum(pages for own, pages in counts.items() if own >= count)
        if (
            not 1 < count <= _MAX_PARTS
            or enough < _SEPARATED_SHARE * len(texts)
            or frequency < _STEADY_SHARE * len(texts)
        ):
            continue
        if fmean(map(len, texts)) > _MAX_PART_CHARS * count or _is_list(texts, separator):
            return
        # Extra commas fall in the first part, as in an address, so the others are counted from the end.
        spans = [(1, -count), *((part, 0) for part in range(1 - count, 0))]
        for number, (part, through) in enumerate(spans, 1):
            rules = tuple(replace(rule, split=separator, part=part, through=through) for rule in field.rules)
            yield Field(f"{field.name}_part_{number}", rules)
        return


def _is_list(texts: Sequence[str], separator: str) -> bool:
    """Whether the same items turn up in different places, as names do and a street and a town do not."""
    places: dict[str, set[int]] = {}
    for text in texts:
        for place, part in enumerate(reversed(text.split(separator))):
            places.setdefault(part, set()).add(place)
    return fmean(len(found) > 1 for found in places.values()) > _WANDERING_SHARE
