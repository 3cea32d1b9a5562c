"""Icons, which stand for captions on many of today's pages.

    <li><i class="fa fa-map-marker"></i> Leeds</li>  <li><svg><use href="#icon-bed"/></svg><b>3</b></li>

The first says that "Leeds" is a location, and the second that "3" counts beds. Each also shows where its
value is on a page that lacks the other.
"""

import re
from itertools import islice
from typing import NamedTuple

from induction.learn.columns.attributes import row_name
from induction.learn.columns.column import Column
from induction.learn.columns.lexicon import words_of
from induction.learn.columns.nodes import Node
from induction.learn.columns.units import Unit
from induction.page.model import Element
from induction.page.paths import class_test, classes_of, literal, tag_of, tag_test

# Each line has what a picture stands for, the likeliest first, and then the names that icon sets give it.
_PICTURES = """
location: location marker pin map geo place
address: address
phone: phone telephone call
email: email envelope mail
website: website globe
date: date calendar event
time duration: clock time timer schedule hourglass stopwatch
price salary: money dollar euro pound cash wallet coin coins banknote payments price
salary: salary
company: company building business
author: author user person pen
tag: tag tags
category: category folder
views: eye views
comments: comment comments
bedrooms: bed beds bedroom bedrooms
bathrooms: bath baths bathtub bathroom bathrooms shower
parking: parking garage car
area: area ruler sqft
mileage: mileage odometer speedometer tachometer road
fuel: fuel gas
transmission: transmission gearbox
engine: engine
servings: servings utensils cutlery
language: language
work: briefcase work suitcase
"""
_MEANINGS = {
    name: tuple(line.partition(":")[0].split())
    for line in _PICTURES.strip().splitlines()
    for name in line.partition(":")[2].split()
}
_ICON_TAGS = frozenset({"i", "span", "svg", "img", "div"})
_NAMING_ATTRIBUTES = ("href", "xlink:href", "data-icon", "data-testid", "name", "alt", "aria-label")
_SAYS_ICON = re.compile(r"ico|^(?:fa|bi|la|ti|ri|mdi|ion|lucide|feather)-", re.IGNORECASE)
# An icon is a few elements, and a value's wrappers are a few more.
_MAX_PARTS = 4


class Icon(NamedTuple):
    meanings: tuple[str, ...]
    xpath: str
    """A step to the element that names it, and the steps up to the whole icon."""
    value: Node
    """What follows it."""
    caption: str = ""
    """Its tooltip, where that names the value."""


def icon_before(unit: Unit, at: int) -> Icon | None:
    """The icon that opens a box, where the leaf is the first text in that box."""
    leaf = unit.leaves[at].node
    boxes = [leaf.holder, *islice(leaf.holder.iterancestors(), _MAX_PARTS)]
    values = [Node(box) for box in boxes]
    for value in [leaf, *values] if leaf.place == "tail" else values:
        parent = value.parent
        if parent is None or unit.spans.get(parent, (None,))[0] != at:
            return None
        before = value.element if value.place == "tail" else value.element.getprevious()
        if before is not None and before.tag in _ICON_TAGS and (icon := _icon(before, value)):
            return icon
    return None


def icon_meanings(column: Column) -> tuple[str, ...]:
    """Of the icon that stands before all of its sampled cells."""
    found = set()
    for index, _ in column.sample:
        unit, (start, end) = column.pages.units[index], column.spans.get(index, [(0, 0)])[0]
        icon = icon_before(unit, start) if start < end else None
        # A box that only opens with the icon holds other values too.
        if icon is None or any(icon_before(unit, at) for at in range(start + 1, end)[:_MAX_PARTS]):
            return ()
        found.add(icon.meanings)
    return found.pop() if len(found) == 1 else ()


def _icon(element: Element, value: Node) -> Icon | None:
    said = value.parent is not None and row_name(value.parent)
    for attribute, text in element.items():
        if text == said and text not in _MEANINGS and attribute in ("alt", "title", "aria-label"):
            step = f"{tag_test(tag_of(element))}[@{attribute}={literal(text)}]"
            return Icon((text,), step, value, caption=text)
    for part in islice(element.iter(), _MAX_PARTS):
        names = [(class_test(name), name) for name in classes_of(part) if _SAYS_ICON.search(name)]
        for attribute in _NAMING_ATTRIBUTES:
            # A photograph's description is a sentence.
            if (name := part.get(attribute)) and len(words_of(name)) <= _MAX_PARTS:
                names.append((f"@{'*' if ':' in attribute else attribute}={literal(name)}", name))
        if part.tag == "title" and part.text and len(words_of(part.text)) <= _MAX_PARTS:
            depth = [part, *part.iterancestors()].index(element)
            return Icon((part.text.strip(),), f"title[.={literal(part.text)}]" + "/.." * depth, value)
        for test, name in names:
            if meanings := next(filter(None, map(_MEANINGS.get, words_of(name))), ()):
                depth = [part, *part.iterancestors()].index(element)
                return Icon(meanings, f"{tag_test(tag_of(part))}[{test}]" + "/.." * depth, value)
    return None
