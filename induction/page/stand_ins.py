"""What a reader takes from an element where that is not simply the text inside it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from induction.page import code, formulas, raised
from induction.page.hiding import HIDING_ATTRIBUTES, hiding_by_class
from induction.page.hints import REMEMBERED_NAMES
from induction.page.model import Element
from induction.page.struck import STRUCK_TAGS
from induction.page.tags import INVISIBLE_TAGS
from induction.page.visibility import COPIED_TAGS, hiding, names_small_screen, repeats_previous


class StandIn(NamedTuple):
    """Text that takes the place of an element and of all that is in it."""

    text: str
    is_cents: bool = False
    """Whether it continues the amount before it, across any white space."""
    is_formula: bool = False


NOTHING = StandIn("")

_SPECIAL_TAGS = INVISIBLE_TAGS | {"sup", "sub", "dialog", "button", *STRUCK_TAGS, *formulas.MATH_TAGS}
_TELLING_TAGS = frozenset({"a", "td", *COPIED_TAGS, *raised.SMALL_PRINT_TAGS})
_TELLING_ATTRIBUTES = HIDING_ATTRIBUTES | formulas.FORMULA_ATTRIBUTES | {"class"}
# Every style that hides or raises an element, or marks a line's number, has one of these.
_TELLING_STYLE = re.compile(r"none|hidden|collapse|-\d{3}|clip|size\s*:\s*0|vertical-align", re.IGNORECASE)
_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "\u200b"})


def stand_in(element: Element, with_hidden: bool = False) -> StandIn | None:
    """None for the usual element, which is read as it stands."""
    # This is asked of every element, so the usual ones must be settled at a glance.
    tag, names = element.tag, element.keys()
    if tag in _SPECIAL_TAGS or (names and _has_special_attribute(element, names)):
        return _special_stand_in(element, with_hidden)
    if tag not in _TELLING_TAGS:
        return None
    if tag == "a":
        return NOTHING if element.text in _PERMALINK_SIGNS and _is_permalink(element) else None
    if tag in COPIED_TAGS:
        return NOTHING if not with_hidden and repeats_previous(element) else None
    if tag == "td":
        return NOTHING if len(element) == 1 and element[0].tag == "pre" and code.is_gutter(element) else None
    return _raised(element) if _may_be_cents(element) else None


def may_be_hidden(element: Element) -> bool:
    """False for the usual element, at a fraction of the cost of `hiding`."""
    tag = element.tag
    return (
        _has_special_attribute(element, element.keys())
        or tag == "dialog"
        or tag in STRUCK_TAGS
        or (tag in COPIED_TAGS and repeats_previous(element))
    )


def _special_stand_in(element: Element, with_hidden: bool) -> StandIn | None:
    tag = element.tag
    if (tag in INVISIBLE_TAGS and tag != "script") or (tag == "a" and _is_permalink(element)):
        return NOTHING
    if (tex := formulas.formula(element)) is not None:
        return StandIn(tex, is_formula=True) if tex else NOTHING
    if tag == "script" or code.is_gutter(element) or code.is_toolbar(element):
        return NOTHING
    if not with_hidden and hiding(element) and not formulas.is_drawn_beside(element):
        return NOTHING
    return _raised(element)


def stand_in_of_root(element: Element) -> StandIn | None:
    """The same for an element that was asked for by itself, and so is read although hidden or raised."""
    if element.tag in formulas.MATH_TAGS or element.tag in INVISIBLE_TAGS:
        return stand_in(element, with_hidden=True)
    return None


def _raised(element: Element) -> StandIn | None:
    if cents := raised.cents(element):
        return StandIn(cents, is_cents=True)
    text = raised.on_the_line(element)
    return StandIn(text) if text else None


def _may_be_cents(element: Element) -> bool:
    text = element.text
    return text is not None and text[:2].isdigit() and not text[2:3].isdigit() and len(text) > 1


def _has_special_attribute(element: Element, names: Iterable[str]) -> bool:
    for name in names:  # noqa: SIM110 (a generator is slower)
        if name in _TELLING_ATTRIBUTES and _is_special(name, element.get(name)):
            return True
    return False


@lru_cache(maxsize=REMEMBERED_NAMES)
def _is_special(name: str, value: str) -> bool:
    if name == "class":
        return _is_special_class(value)
    if name == "style":
        return bool(_TELLING_STYLE.search(value))
    return name != "role" or value == "tooltip"


def _is_special_class(classes: str) -> bool:
    tests = (
        hiding_by_class,
        names_small_screen,
        raised.names_cents,
        formulas.names_formula,
        code.names_addition,
    )
    return any(test(classes) for test in tests)


def _is_permalink(link: Element) -> bool:
    """The sign that documentation puts after a heading, and shows only under the pointer."""
    return link.text in _PERMALINK_SIGNS and not len(link) and link.get("href", "").startswith("#")
