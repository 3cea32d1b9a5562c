"""How well a column fits what is remembered of a field.

Each clue adds or takes away points, which are meant as rough log odds. No single clue is needed,
because a redesign may change any of them.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from math import log
from statistics import fmean

from induction.learn.dates import is_dateline
from induction.learn.fields.locate import match_key
from induction.learn.traces import Cell, caption_words, value_words
from induction.maintain.columns import Column
from induction.maintain.concepts import concepts, share_in
from induction.page.hints import Role, name_words, roles_of_names
from induction.page.tokens import tokens
from induction.wrapper.baseline import SEPARATOR, Look, Setting, Trace
from induction.wrapper.fields import Field

_ASIDE_ROLES = frozenset({Role.CHROME, Role.PROMO, Role.COMMENTS})
_PLAIN_SHAPES = ("a", "9")
_DIGIT, _LETTERS, _NUMBER = re.compile(r"\d"), re.compile(r"[^\W\d]+"), re.compile(r"\d+")
# Values that are mostly digits are figures, whose exact pattern tells a rating from a page count.
_FIGURE_DIGITS = 0.3
# Agreement on this many different known values is as good as proof.
_PROVING_VALUES = 3
# Names are listed from the inside out, and about this many are the value's own element's.
_OWN_NAMES = 4
# No wording or setting makes up for values that are this unlike the old ones.
_HOPELESS_POINTS = -6.0
_COMPARED_CELLS = 8
# The two nearest fields give up to a point each.
MAX_NEIGHBOUR_POINTS = 2
_PROSE_CHARS = 100


@dataclass(frozen=True, eq=False)
class Wanted:
    """A field that is being looked for."""

    field: Field
    trace: Trace
    known: Mapping[int, Sequence[str]]
    """Its old values on the fresh pages that seem to be pages of the old sample."""
    captions: frozenset[str]
    """The captions that the old pages had, for this field or for anything else."""
    phrases: Collection[str]
    """The texts that the fresh pages share."""

    @property
    def had_caption(self) -> bool:
        return self.trace.setting.caption in self.captions

    @cached_property
    def other_captions(self) -> frozenset[str]:
        return self.captions - {self.trace.setting.caption}

    @cached_property
    def samples(self) -> list[str]:
        known = [text for values in self.trace.known.values() for text in values.split(SEPARATOR)]
        return [*known, *(self.field.profile.samples if self.field.profile else ())]

    @cached_property
    def patterns(self) -> set[str]:
        return set(map(_pattern, self.samples))

    @cached_property
    def trigrams(self) -> frozenset[str]:
        return frozenset().union(*map(_trigrams, self.samples))

    @cached_property
    def words(self) -> set[str]:
        return set(self.trace.look.words.split())

    @cached_property
    def name(self) -> frozenset[str]:
        return concepts(" ".join(name_words(self.field.name) or tokens(self.field.name)))


def value_points(wanted: Wanted, column: Column) -> float:
    """From the values alone, which is cheap enough for every column."""
    old, new = wanted.trace.look, column.look
    points = _form_points(old, new) + _spread_points(old, new) - min(1.5, 0.5 * log(column.crowd))
    points += _known_points(wanted, column) - 0.3 * column.is_cut
    if points < _HOPELESS_POINTS:
        return points
    cells = list(islice(column.cells.values(), _COMPARED_CELLS))
    if not old.dates:
        points += _wording_points(wanted, cells)
    if old.digits > _FIGURE_DIGITS and not min(old.dates, new.dates):
        same = fmean(_pattern(cell.values[0]) in wanted.patterns for cell in cells)
        points += 3.5 * same - 2.0 if len(wanted.patterns) == 1 else same
    is_fragment = old.length > _PROSE_CHARS and cells[0].node.is_text
    caption, colon, _ = cells[0].values[0].partition(":")
    holds_caption = bool(colon) and caption_words(caption) in wanted.captions
    return points - 1.0 * is_fragment - 3.0 * holds_caption


def _wording_points(wanted: Wanted, cells: Sequence[Cell]) -> float:
    """Whether the values are spelt like the old ones, and use their words."""
    look = wanted.trace.look
    spellings = [_trigrams(cell.values[0]) for cell in cells]
    points = 3.0 * fmean(len(own & wanted.trigrams) / len(own) for own in spellings)
    if wanted.words:
        usual = 1 - wanted.trace.symptoms.get("words", 0) / look.filled
        familiar = fmean(not wanted.words.isdisjoint(value_words(cell.values)) for cell in cells)
        points += usual * (2.5 * familiar - 1.0 if 2 * look.distinct <= look.filled else familiar)
    # Prose shares many trigrams with any other prose.
    return points / 2 if look.length > _PROSE_CHARS else points


def setting_points(wanted: Wanted, column: Column, aliases: frozenset[str]) -> float:
    """`aliases` are the names under which the page gives the same values elsewhere, as in its JSON-LD."""
    old, new = wanted.trace.setting, column.setting
    points = _caption_points(wanted, new) + _markup_points(old, new) + _place_points(old, new)
    points += 1.2 * (old.suffix == new.suffix != "")
    nearest = " ".join([new.caption, *new.names.split()[:_OWN_NAMES], new.suffix if column.is_cut else ""])
    named = ((2.0, concepts(nearest)), (1.5, aliases), (1.0, concepts(new.names)))
    return points + max(weight * share_in(wanted.name, words) for weight, words in named)


def neighbour_points(old: Setting, new: Setting, settled: Sequence[tuple[Setting, Setting]]) -> float:
    """Whether the column stands beside a field that is already found, as the old values did."""
    if old.offset is None or new.offset is None:
        return 0.0
    gaps = [
        (old.offset - was.offset, new.offset - now.offset)
        for was, now in settled
        if was.offset is not None and now.offset is not None and was.offset != old.offset
    ]
    nearest = sorted(gaps, key=lambda gap: abs(gap[0]))[:MAX_NEIGHBOUR_POINTS]
    return sum(
        1.0 if a == b else 0.5 if a * b > 0 and abs(a - b) <= 2 else 0.0 for a, b in nearest if abs(a) <= 12
    )


def agrees(known: Sequence[str], values: Sequence[str]) -> bool:
    """Whether these are the known values, in any order and letter case, or the same date written anew."""
    keys = [match_key(value) for value in values]
    is_start = (
        any(key == own or (len(own) > 50 and key.startswith(own)) for key in keys)
        for own in map(match_key, known)
    )
    if all(is_start):
        return True
    if not (is_dateline(known[0]) and is_dateline(values[0])):
        return False
    fewer, more = sorted((set(map(int, _NUMBER.findall(text))) for text in (known[0], values[0])), key=len)
    return bool(fewer) and fewer <= more


def _form_points(old: Look, new: Look) -> float:
    stretch = abs(log(max(1, new.length) / max(1, old.length)))
    if min(old.dates, new.dates) > 0.5:
        return 2.5 + 0.5 * _shape_overlap(old, new) - 0.5 * stretch
    shape = next(iter(old.shapes), "a")
    is_telling = shape not in _PLAIN_SHAPES and (old.digits > 0.1 or "a" not in shape)
    points = (min(3.5, 2.0 + len(shape) / 4) if is_telling else 1.5) * _shape_overlap(old, new)
    points -= 5.0 * max(0.0, abs(old.digits - new.digits) - 0.1) + 2.0 * abs(old.dates - new.dates)
    return points - 2.0 * max(0.0, stretch - (0.15 if old.digits > _FIGURE_DIGITS else 0.4))


def _shape_overlap(old: Look, new: Look) -> float:
    """Free text has a new shape on each page, and is like other free text."""
    shared = sum(
        min(pages / old.filled, new.shapes.get(shape, 0) / new.filled) for shape, pages in old.shapes.items()
    )
    free = min(
        1 - sum(pages for pages in look.shapes.values() if pages > 1) / look.filled for look in (old, new)
    )
    return min(1.0, shared + 0.7 * free)


def _spread_points(old: Look, new: Look) -> float:
    """How often values are there, how much they vary, and how many a page has."""
    points = -4.0 * max(0.0, abs(old.filled / old.pages - new.filled / new.pages) - 0.25)
    pages = min(old.filled, new.filled)
    was, now = ((min(look.distinct, pages) - 1) / max(1, pages - 1) for look in (old, new))
    is_stock = was > 0.5 and new.distinct <= max(1, new.filled / 5)
    points -= 3.0 * max(0.0, abs(was - now) - 0.3) + 3.0 * is_stock
    return points - abs(log(new.count / old.count)) + (min(old.count, new.count) > 2)


def _known_points(wanted: Wanted, column: Column) -> float:
    if not wanted.known:
        return 0.0
    cells = column.cells
    same = [
        tuple(own) for page, own in wanted.known.items() if page in cells and agrees(own, cells[page].values)
    ]
    share = len(same) / len(wanted.known)
    # Prices and counts change from one capture to the next; names do not.
    doubt = 1.0 if wanted.trace.look.digits > _FIGURE_DIGITS else 3.0
    return 6.0 * share * min(1.0, len(set(same)) / _PROVING_VALUES) - doubt * (1 - share)


def _caption_points(wanted: Wanted, new: Setting) -> float:
    old = wanted.trace.setting
    if old.caption and old.caption == new.caption:
        return 4.0 if wanted.had_caption else 2.5
    if new.caption in wanted.other_captions:
        return -4.0
    others = (caption for caption in wanted.other_captions if f" {caption} " in f" {new.caption} ")
    if len(max(others, key=len, default="")) > len(old.caption) * (old.caption in new.caption):
        # "Our invoice price" is the old "Invoice price" reworded, rather than the old "Price".
        return -2.0
    if wanted.had_caption and old.caption in wanted.phrases and old.caption not in new.caption:
        # The caption was not reworded, so the value is beside it or nowhere.
        return -2.0
    was, now = concepts(old.caption), concepts(new.caption)
    points = 1.5 * (share_in(was, now) + share_in(now, was)) or 1.0 * share_in(was, concepts(new.names))
    # A value that had a caption is likely to have one still, however it is worded.
    return points + (0.5 if new.caption else -0.5) * wanted.had_caption


def _markup_points(old: Setting, new: Setting) -> float:
    was, now = old.tags.split() or [""], new.tags.split() or [""]
    points = (1.5 if was[0] in ("h1", "time") else 0.5) * (was[0] == now[0]) + 0.3 * (was == now)
    if was[0] != now[0] and {was[0], now[0]} & {"@href", "@src"}:
        points -= 4.0
    points -= 1.0 * (now[0].startswith(("@", "json")) and was[0] != now[0])
    for weight, ours, theirs in ((1.0, old.names, new.names), (0.4, old.region, new.region)):
        a, b = concepts(ours), concepts(theirs)
        points += weight * (share_in(a, b) + share_in(b, a))
    return points - 1.0 * (_is_aside(new) and not _is_aside(old))


def _place_points(old: Setting, new: Setting) -> float:
    points = 2.0 * min(old.echo, new.echo) - 2.0 * max(0.0, abs(old.echo - new.echo) - 0.3)
    if old.offset is None or new.offset is None:
        return points - 1.5 * (old.offset is not None)
    distance = abs(log(3 + abs(old.offset)) - log(3 + abs(new.offset))) + (old.offset * new.offset < 0)
    is_in_place = abs(old.offset - new.offset) <= min(abs(old.offset) / 4, 2 + abs(old.offset) / 20)
    return points + 1.0 * is_in_place + 1.0 * (old.offset == new.offset == 0) + 0.5 - min(2.0, 0.7 * distance)


def _is_aside(setting: Setting) -> bool:
    return bool(roles_of_names("", f"{setting.names} {setting.region}") & _ASIDE_ROLES)


@lru_cache(maxsize=16384)
def _trigrams(text: str) -> frozenset[str]:
    padded = f" {text[:_PROSE_CHARS].casefold()} "
    return frozenset(padded[at : at + 3] for at in range(len(padded) - 2))


def _pattern(text: str) -> str:
    return _LETTERS.sub("a", _DIGIT.sub("9", text))
