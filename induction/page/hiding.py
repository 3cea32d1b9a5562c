"""How an element's own attributes hide it on a desktop screen. No style sheet is read.

Class names are read by the grammar that CSS frameworks share, so that a site's own variants count too:

    hidden, is-hidden, d-none, price--hidden           switched off
    sr-only, u-visuallyHidden                          for another reader
    md:hidden, d-md-none, visible-xs, hide-on-desktop  for another reader
    hidden md:block, hidden-xs, overflow-hidden        not hidden
"""

import re
from enum import IntEnum
from functools import lru_cache

from induction.page.hints import REMEMBERED_NAMES, name_words
from induction.page.model import Element


class Hiding(IntEnum):
    NONE = 0
    OTHER_READER = 1
    """It is there for screen readers, small screens or print. What it says still holds."""
    SWITCHED_OFF = 2
    """Nobody gets it. It may be out of date, as is the price of a product that has sold out."""


HIDING_ATTRIBUTES = frozenset({"hidden", "style", "role", "popover"})
"""Those other than `class`."""

_OFF_STYLE = re.compile(r"(?<![\w-])display\s*:\s*none", re.I)
_INVISIBLE_STYLE = re.compile(r"(?<![\w-])visibility\s*:\s*(?:hidden|collapse)", re.I)
# Text that fades in as it is scrolled to starts out invisible.
_ANIMATED = re.compile(r"anim|fade|reveal|\bwow\b", re.I)
_COLLAPSED_STYLE = re.compile(r"(?!.*padding)(?=.*overflow\s*:\s*hidden).*(?<!line-)height\s*:\s*0(?![\d.])")
_OFF_SCREEN_STYLE = re.compile(
    r"(?:left|top|indent)\s*:\s*-(?:\d{4}|\d{3}r?em)|clip\s*:\s*rect\(\s*[01](?:px)?[ ,]", re.I
)
_NO_SIZE_STYLE = re.compile(r"font-size\s*:\s*0(?![\d.])")
# The state alone, after a framework's short prefix, or as the modifier of a component.
_OFF_CLASS = re.compile(
    r"(?!(?:overflow|over|flow|o|o[vf]|ovf|not?|auto|un|[xy])[-_]?(?:-[xy]-)?hid)"
    r"(?:!|[a-z\d]{1,4}[-_]{0,2}(?:helper-)?|\S+(?:--|__)(?:is-)?)?(?:hidden|hide)"
    r"|(?:is-|\w+-condition-)?invisible|(?:\w+[-_])?display[-_]?none|no-?display|d-none"
)
# A CSS module writes `Price_hidden__3kd9` for `hidden`.
_MODULE_CLASS = re.compile(r"[A-Za-z-]+_{1,2}([A-Za-z-]+)_{2,3}[\w-]{4,8}")
# Matched against the end of a class name's letters.
_OTHER_READER_CLASS = re.compile(
    r"(?:(?<!not)sronly|[a-z]screenonly|srtext|forsr|screenreaders?(?:text|only)?|readers?only|visual(?:ly)?hid(?:e|den)"
    r"|hid(?:e|den)(?:visually|accessible)|offscreen|^blind|assistive(?:text)?"
    r"|(?:\bay|accessible|accessibility)(?:text|hidden|only)|tooltip(?:text|content)|editsection)$"
)
_DISPLAY = (
    r"none|hidden|block|flex|grid|contents|list-item|(?:not-)?sr-only|(?:inline|table|line-clamp)[\w-]*"
)
# Tailwind's and Bootstrap's: the display from a width upward, where the widest that applies wins.
_FROM_WIDTH_CLASS = re.compile(
    rf"(?P<width>[a-z]+|min-\S+):!?(?:[a-z]{{1,3}}-)??(?P<display>{_DISPLAY})"
    rf"|d-(?:(?P<bootstrap_width>[a-z]{{2}})-)?(?P<bootstrap_display>{_DISPLAY})"
)
_SCREENS = (
    "print",
    "xs small mobile phone phones smartphone sp touch",
    "s sm",
    "m md med medium tablet",
    "l lg large laptop desktop pc",
    "xl xxl widescreen",
)
_WIDTHS = {word: width for width, words in enumerate(_SCREENS) for word in words.split()}
_DESKTOP = _WIDTHS["desktop"]
_HIDE_WORDS = frozenset({"hide", "hidden"})
_SHOW_WORDS = frozenset({"show", "visible", "only"})
_JOINING_WORDS = frozenset("on for if in at when is and up down screen window view block inline".split())


def own_hiding(element: Element) -> Hiding:
    """By its attributes alone. `visibility.hiding` also asks whether a reader can bring it into view."""
    if element.get("hidden") not in (None, "until-found"):
        return Hiding.SWITCHED_OFF
    if element.tag == "dialog" and element.get("open") is None:
        return Hiding.SWITCHED_OFF
    if style := element.get("style"):
        if _OFF_STYLE.search(style) or _COLLAPSED_STYLE.match(style):
            return Hiding.SWITCHED_OFF
        if _INVISIBLE_STYLE.search(style) and not _ANIMATED.search(style + element.get("class", "")):
            return Hiding.SWITCHED_OFF
        # On a box, no size only removes the gaps between its children.
        if _OFF_SCREEN_STYLE.search(style) or (not len(element) and _NO_SIZE_STYLE.search(style)):
            return Hiding.OTHER_READER
    if element.get("role") == "tooltip" or element.get("popover") is not None:
        return Hiding.OTHER_READER
    return hiding_by_class(element.get("class", ""))


@lru_cache(maxsize=REMEMBERED_NAMES)
def hiding_by_class(classes: str) -> Hiding:
    names = [module[1] if (module := _MODULE_CLASS.fullmatch(name)) else name for name in classes.split()]
    on_desktop = _by_least_width(names)
    if on_desktop is None:
        on_desktop = _by_named_screen(names)
    if on_desktop is not None:
        return Hiding.NONE if on_desktop else Hiding.OTHER_READER
    is_off = False
    for name in names:
        if ":" not in name and _OTHER_READER_CLASS.search("".join(name_words(name))):
            return Hiding.OTHER_READER
        if _OFF_CLASS.fullmatch(name.lower()) and not _names_screen(name):
            is_off = True
    return Hiding.SWITCHED_OFF if is_off else Hiding.NONE


def _names_screen(name: str) -> bool:
    return any(len(word) > 1 and word in _WIDTHS for word in name_words(name))


def _by_least_width(names: list[str]) -> bool | None:
    """Whether classes such as `md:hidden` show the element on a desktop; None if there are none."""
    displays = {}
    for name in names:
        if match := _FROM_WIDTH_CLASS.fullmatch(name):
            screen = match["width"] or match["bootstrap_width"] or ""
            if width := _WIDTHS.get("md" if screen.startswith("min-") else screen):
                displays[width] = match["display"] or match["bootstrap_display"]
    return displays[max(displays)] not in ("none", "hidden", "sr-only") if displays else None


def _by_named_screen(names: list[str]) -> bool | None:
    """The same for classes such as `hide-on-desktop` and `mobile-only`."""
    shown: bool | None = None
    for name in names:
        # UIkit writes `@m` for medium and up.
        words = name_words(name) + ["up"] * ("@" in name)
        widths = [_WIDTHS[word] for word in words if word in _WIDTHS]
        verbs = {word for word in words if word in _HIDE_WORDS or word in _SHOW_WORDS}
        # The first word may be a framework's prefix.
        is_plain = all(word in _WIDTHS or word in verbs or word in _JOINING_WORDS for word in words[1:])
        has_screen = len(widths) == 1 and ("@" in name or _names_screen(name))
        if ":" in name or not (has_screen and verbs and is_plain):
            continue
        covers_desktop = _covers_desktop(widths[0], words)
        if verbs.isdisjoint(_HIDE_WORDS):
            shown = shown or covers_desktop
        elif covers_desktop:
            return False
    return shown


def _covers_desktop(width: int, words: list[str]) -> bool:
    if "down" in words:
        return width >= _DESKTOP
    # Foundation's `show-for-medium` means medium and up.
    if "up" in words or ("for" in words and "only" not in words and width >= _WIDTHS["medium"]):
        return width <= _DESKTOP
    return width >= _DESKTOP if _HIDE_WORDS.isdisjoint(words) else width == _DESKTOP
