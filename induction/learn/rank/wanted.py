"""A field that is being looked for on changed pages, with all that is remembered of it."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from zlib import crc32

from induction.learn.columns.column import SAMPLED_CELLS, Column, match_key
from induction.learn.columns.profile import SHOWN_CHARS, caption_words, shape
from induction.learn.columns.units import PageSet, Unit
from induction.learn.sample import TemplateSample
from induction.learn.shares import NEARLY_ALL, SOME
from induction.page.tokens import fold
from induction.wrapper.baseline import SEPARATOR, Baseline, Trace, page_key
from induction.wrapper.fields import Field
from induction.wrapper.values.sameness import keys_of


@dataclasses.dataclass(frozen=True, eq=False)
class Wanted:
    field: Field
    trace: Trace
    keys: Mapping[int, str]
    """The `page_key` of each unit that seems to be one of the old sample's."""
    captions: frozenset[str]
    """The captions that the old pages had, for this field or for anything else."""
    _columns: dict[PageSet, Column] = dataclasses.field(default_factory=dict)

    @cached_property
    def other_captions(self) -> frozenset[str]:
        return self.captions - {self.trace.setting.caption, caption_words(self.trace.setting.label)}

    @cached_property
    def known(self) -> dict[int, list[str]]:
        """Its old values in those of the units for which they are stored in full."""
        stored = self.trace.known
        return {unit: stored[key].split(SEPARATOR) for unit, key in self.keys.items() if key in stored}

    @cached_property
    def seen(self) -> dict[int, str]:
        """The digest of its old value in each unit that had one."""
        stored = _stored_digests(self.trace)
        found = {unit: _digests(values[0])[0] for unit, values in self.known.items()}
        for unit, key in self.keys.items():
            if _digest(key) in stored:
                found[unit] = stored[_digest(key)]
        return found

    @cached_property
    def samples(self) -> tuple[str, ...]:
        known = [text for values in self.trace.known.values() for text in values.split(SEPARATOR)]
        return (*known, *(self.field.profile.samples if self.field.profile else ())) or ("",)

    @cached_property
    def is_never_struck(self) -> bool:
        """Whether what is struck out is known to be no value of it. A lost field has no rule to say so."""
        witnesses = self.trace.witnesses
        if self.field.many or self.trace.setting.struck:
            return False
        if self.field.rules:
            return all(rule.unstruck for rule in self.field.rules)
        return witnesses is not None and witnesses.lowest

    def agreeing(self, column: Column) -> list[int]:
        """The units in which the column has the old value, in whatever spelling or order."""
        same = []
        for unit in self.seen.keys() & column.cells.keys():
            values = column.cells[unit].values[:SAMPLED_CELLS]
            if any(self.seen[unit] in _digests(text) for text in values):
                same.append(unit)
        return same

    def differs_from(self, column: Column) -> bool:
        """Whether the column has none of the known values, and not just for writing its figures anew."""
        is_comparable = self.has_its_shape(column) or self.trace.look.digits < SOME
        return bool(self.seen) and is_comparable and not self.agreeing(column)

    def has_its_shape(self, column: Column) -> bool:
        """Values that are written anew, as "2 h" is for "120 min", cannot be compared."""
        return shape(column.texts[0]) in self.trace.look.shapes

    def known_in(self, pages: PageSet) -> dict[int, list[str]]:
        """`known`, and the single values that a text of their page gives back by its digest."""
        found = dict(self.known)
        for unit in () if self.field.many else self.seen.keys() - found.keys():
            texts = {leaf.text for leaf in pages.units[unit].leaves}
            same = [text for text in texts if _digests(text)[0] == self.seen[unit]]
            if len(same) == 1:
                found[unit] = same
        return dict(sorted(found.items()))

    def surplus(self, column: Column) -> int:
        """On how many pages the column has a value where the field had none. Format 1 does not say."""
        lacking = self.keys.keys() - self.seen.keys() if self.trace.digests else set()
        return len(lacking & column.cells.keys())

    def was_value(self, text: str) -> bool:
        """Whether any of the old pages had this value."""
        return f":{_digests(text)[0]}" in self.trace.digests

    def was_unique(self, unit: int) -> bool:
        """Whether no other of the old pages had the value that this unit had."""
        return self.trace.digests.count(f":{self.seen[unit]}") == 1

    def read_from(self, pages: PageSet) -> Column:
        """What its old rules give there."""
        if pages not in self._columns:
            self._columns[pages] = Column.read(self.field, pages, checked=True)
        return self._columns[pages]


def known_pages(baseline: Baseline, sample: TemplateSample) -> dict[int, str]:
    """The keys of the old sample's pages that are in this one too, by their places here."""
    titles = [fold((title or "")[:SHOWN_CHARS]) for title in sample.titles]
    old_titles = {key: fold(title) for key, title in baseline.known.items()}
    uses = Counter([*titles, *old_titles.values()])
    # Where headlines recur, as "2 bedroom flat" does, one that two pages share proves nothing.
    are_names = baseline.titles == baseline.pages
    found = {}
    for place, (document, title) in enumerate(zip(sample.documents, titles, strict=True)):
        own = page_key(document.page)
        old = old_titles.get(own)
        # Files are often numbered anew with each capture, so a name alone proves nothing.
        unit = sample.short_pages.units[place]
        if old is not None and (document.page.url or _shows(unit, old) or _has_values(unit, own, baseline)):
            found[place] = own
        elif title and uses[title] == 2:
            # A teaser may have taken the headline's place, so something else must name the page too.
            for key, other in old_titles.items():
                is_named = are_names and title in unit.title
                if other == title and (is_named or _has_values(unit, key, baseline, title)):
                    found[place] = key
    return found


def _shows(unit: Unit, title: str) -> bool:
    """The headline may have a new rule, so any text of the page will do."""
    start = "".join(title.split())
    return bool(start) and start in "".join(fold(" ".join(leaf.text for leaf in unit.leaves)).split())


def _has_values(unit: Unit, key: str, baseline: Baseline, besides: str = "") -> bool:
    """Whether it shows two of the values that only that page had, `besides` the title that is in doubt."""
    texts = (leaf.text for leaf in unit.leaves if fold(leaf.text[:SHOWN_CHARS]) != besides)
    shown, count = {_digests(text)[0] for text in texts}, 0
    for trace in baseline.fields.values():
        if trace.look.distinct > NEARLY_ALL * trace.look.filled:
            count += _stored_digests(trace).get(_digest(key)) in shown
    return count > 1


def _stored_digests(trace: Trace) -> dict[str, str]:
    return dict(entry.partition(":")[::2] for entry in trace.digests.split())


def digests_of(values: Mapping[str, Sequence[str]]) -> str:
    """A field's values by `page_key`, as a trace stores them."""
    entries = (f"{_digest(key)}:{_digests(own[0])[0]}" for key, own in values.items())
    return " ".join(entries)


@lru_cache(maxsize=4096)
def _digests(value: str) -> list[str]:
    """A value's own digest first, then those of its other readings. Of a long one, format 1 has the start."""
    whole = [match_key(value)] if len(value) > SHOWN_CHARS else []
    return [_digest(key) for key in (*whole, *keys_of(value[:SHOWN_CHARS]))]


def _digest(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')) >> 16:04x}"
