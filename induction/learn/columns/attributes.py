"""The attributes that name an element's value, and those that hold one.

<td data-label="Beds">3</td>  <time datetime="2020-05-03">  <a href="tel:0113">Call</a>
"""

import re
from collections.abc import Iterator
from itertools import islice

from induction.learn.columns.lexicon import names_a_value
from induction.learn.columns.types import SHORT_CHARS, may_be_caption
from induction.learn.columns.units import Unit
from induction.page.images import picture_attribute
from induction.page.model import Element
from induction.wrapper.profile import has_digit, is_figure

_WEBSITE_WORDS = frozenset({"website", "homepage", "webseite", "сайт"})
_ROW_TAGS = frozenset({"li", "div", "span", "p"})
_TOOLTIPS = ("title", "aria-label")
# Tables that fold up on a small screen repeat each heading in one of these.
_CELL_CAPTIONS = ("data-label", "data-th")
CAPTION_ATTRIBUTES = (*_TOOLTIPS, *_CELL_CAPTIONS)
# Most of these are hooks for a site's own tests, which outlast its classes.
_NAMING_ATTRIBUTES = frozenset(
    "itemprop property name data-field data-testid data-test-id data-test data-qa data-cy data-hook "
    "data-automation-id data-automation".split()
)
_VALUE_ATTRIBUTES = frozenset({"content", "datetime", "title", "alt", "aria-label", "value", "href"})
_RATING_CLASS = re.compile(r"star|rating", re.IGNORECASE)
CONTACT_LINKS = {"tel:": "phone", "mailto:": "email"}
_INERT_LINKS = ("javascript:", "data:", "#", "mailto:?")


def stated_names(element: Element) -> list[tuple[str, str]]:
    """The attributes that say what it holds. The tooltip of a link or a picture says something else."""
    return [
        (name, value)
        for name, value in element.items()
        if name in _NAMING_ATTRIBUTES
        or name in _CELL_CAPTIONS
        or (name in _TOOLTIPS and (_is_name_of_figure(value, element) or row_name(element) == value))
    ]


def row_name(row: Element) -> str | None:
    """The tooltip of a row or of the picture that opens it, where a row beside it has another."""
    name = _tooltip_of_row(row)
    beside = (row.getprevious(), row.getnext()) if name else ()
    others = {_tooltip_of_row(other) for other in beside if other is not None and other.tag == row.tag}
    return name if others - {None, name} else None


def _tooltip_of_row(row: Element) -> str | None:
    if row.tag not in _ROW_TAGS or len(row) > 2 or row.find(".//a") is not None:
        return None
    opens_with_picture = len(row) and not (row.text or "").strip() and not (row[0].text or "").strip()
    named = (row, row[0]) if opens_with_picture else (row,)
    name = next(filter(None, (own.get(key) for own in named for key in (*_TOOLTIPS, "alt"))), "")
    if name.count(" ") > 2 or has_digit(name) or not may_be_caption(name):
        return None
    # A tooltip that repeats the text, as a flag's or a colour's does, is no caption.
    text = "".join(islice(row.itertext(), 4)).strip()
    return name if 0 < len(text) <= SHORT_CHARS and name.lower() not in text.lower() else None


def leads_to_website(link: Element) -> bool:
    """Whether its words say so, as "Visit website" does."""
    words = (link.text or "").lower().split()
    return len(words) < 4 and not _WEBSITE_WORDS.isdisjoint(words)


def _is_name_of_figure(tooltip: str, element: Element) -> bool:
    if (
        element.tag in ("a", "img", "abbr")
        or len(element) > 2
        or tooltip.count(" ") > 2
        or has_digit(tooltip)
    ):
        return False
    return bool(tooltip) and has_digit("".join(islice(element.itertext(), 4))[:SHORT_CHARS])


def value_attributes(element: Element, unit: Unit) -> Iterator[str]:
    if element.tag == "img":
        yield picture_attribute(element)
    for name, value in element.items():
        if name == "href":
            # A page's own links are its menus and teasers.
            is_wanted = unit.is_record or element.tag == "link" or value.startswith(tuple(CONTACT_LINKS))
            is_wanted = is_wanted or (value.startswith("http") and leads_to_website(element))
            is_value = is_wanted and not value.startswith(_INERT_LINKS)
        elif name == "class":
            span = unit.spans.get(element, (0, 0))
            is_value = span[0] == span[1] and _RATING_CLASS.search(value) is not None
        elif name.startswith("data-"):
            # A picture's sizes are not its product's.
            is_layout = element.tag in ("img", "source") and name.endswith(("sizes", "width", "height"))
            is_value = len(value) <= SHORT_CHARS and names_a_value(name, in_markup=True) and not is_layout
        else:
            is_value = name in _VALUE_ATTRIBUTES and (
                name != "title" or unit.is_record or is_figure(value[:3])
            )
        if is_value and value:
            yield name
