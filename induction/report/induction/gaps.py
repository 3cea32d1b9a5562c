"""Sampled pages on which a field that a person asked for is empty, though they seem to show a value.

    taught on:  <b class="price">£12</b>        empty on:  <b class="sale">£9</b>

The row is `ok`, since the sample says that the price is optional. But a column of the site tree has a
value of that kind on just those pages, or has the field's values and these too.
"""

from collections.abc import Iterator
from statistics import mode

from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import Column
from induction.learn.columns.types import kind_of
from induction.learn.columns.units import PageSet
from induction.learn.teach.examples import is_example_page
from induction.maintain.losses import is_asked_for
from induction.wrapper.fields import quoted
from induction.wrapper.model import Template
from induction.wrapper.teaching import Teaching


def gaps(template: Template, teaching: Teaching | None, pages: PageSet) -> Iterator[tuple[int, str]]:
    """Each such page's place among `pages`, with a sentence."""
    for field in template.fields if teaching else ():
        is_plain = field.rules and not field.members and is_asked_for(field.name, template, teaching)
        column = Column.read(field, pages) if is_plain else None
        if teaching is None or column is None or not 0 < column.fill < 1:
            continue
        absent = [own.page for own in teaching.examples if own.fields.get(field.name, "") is None]
        for place, text in _missed_values(column).items():
            page = pages.units[place].document.page
            if text not in field.blanks and not any(is_example_page(name, page) for name in absent):
                yield place, f"{field.name}: empty, though the page shows {quoted(text)}"


def _missed_values(column: Column) -> dict[int, str]:
    kind, missed = mode(map(kind_of, column.texts)), dict[int, str]()
    for other in sorted(candidates(column.pages), key=lambda own: own.crowd):
        if other.many or not other.is_shown or other.crowd > 2 or other.distinct < 2:
            continue
        takes_turns = bool(kind) and other.crowd == 1 and other.cells.keys().isdisjoint(column.cells)
        is_fuller = column.distinct > 1 and column.repeats(other)
        for place, cell in other.cells.items() if takes_turns or is_fuller else ():
            if place not in column.cells and kind_of(cell.values[0]) == kind:
                missed.setdefault(place, cell.values[0])
    return missed
