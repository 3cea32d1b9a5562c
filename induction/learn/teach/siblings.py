"""Taught fields on a template that has no example, such as the other half of an A/B test.

    taught    <p id="a"><b>Maker:</b> <i class="who">Ann</i></p>
    sibling   <p id="b"><b>Maker:</b> <i class="name">Bo</i></p>

A field whose rule finds nothing on the sibling is looked for as after a redesign, and needs the same proof.
The sibling then takes all of the taught fields or none.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from induction.learn.baseline import marked_captions, trace_of
from induction.learn.carry import works
from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.rank.assign import Match
from induction.learn.rank.match import find_columns
from induction.learn.rank.proof import Proof
from induction.learn.rank.wanted import Wanted
from induction.learn.rules.search import write_field
from induction.learn.shares import MOST
from induction.wrapper.fields import Field
from induction.wrapper.teaching import Example


def with_own_rules(fields: Sequence[Field], taught: PageSet, pages: PageSet) -> list[Field]:
    """The fields of the `taught` pages. Those that fail on `pages` have new rules, if any are proven."""
    captions = frozenset(marked_captions(taught))
    kept, sought = [], {}
    for field in fields:
        column = Column.read(field, taught, checked=True) if not field.members else None
        if column and column.cells:
            wanted = Wanted(field, trace_of(column, {}), {}, captions)
            if works(field, pages):
                kept.append((wanted, wanted.read_from(pages)))
            else:
                sought[wanted] = Proof.UNCHANGED
    rewritten: dict[str, Field] = {}

    def accepts(wanted: Wanted, match: Match) -> bool:
        field, written = wanted.field, write_field(wanted.field.name, match.column)
        # With no known page, nothing shows that a copy in the head is not shortened or added to.
        is_copy = wanted.trace.setting.offset is not None and not match.column.is_shown
        if written is None or is_copy:
            return False
        new = replace(field, rules=written.rules)
        if len(Column.read(new, pages, checked=True).cells) > MOST * len(match.column.cells):
            rewritten[field.name] = new
        return field.name in rewritten

    find_columns(sought, kept, pages, accepts)
    return [rewritten.get(field.name, field) for field in fields]


def have_their_fields(fields: Sequence[Field], pages: PageSet) -> bool:
    """Any page has a headline and `<meta>` elements, so it is the other fields that must work on them."""
    working, telling = 0, []
    for field in fields:
        works_here = bool(field.rules) and works(field, pages)
        working += works_here
        column = Column.read(field, pages) if works_here and not field.members else None
        if not (column and column.node.holder.tag in ("meta", "link", "title", "h1")):
            telling.append(works_here)
    return 2 * working > len(fields) and 2 * sum(telling) >= len(telling)


class Kind(NamedTuple):
    """A kind of page, so far as examples tell."""

    names: set[str]
    """Of the fields that its examples speak of."""
    homes: set[str]
    """The templates of those examples."""


def kinds_of_page(examples: Iterable[tuple[Example, str]]) -> list[Kind]:
    """Each example comes with its template. Those that share one, or a field, are of one kind."""
    kinds: list[Kind] = []
    for example, home in examples:
        if any(example.fields.values()):
            merged = Kind(set(example.fields), {home})
            for kind in [own for own in kinds if home in own.homes or own.names & merged.names]:
                kinds.remove(kind)
                merged = Kind(merged.names | kind.names, merged.homes | kind.homes)
            kinds.append(merged)
    return kinds
