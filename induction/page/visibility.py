"""Which elements a reader does not get to see.

An element that its attributes hide is still content if the reader can open it, or if the page shows it
as soon as a script has run:

    <span hidden>$39.00</span>                                  unseen
    <div class="body" style="display:none">most of the text     seen: the page's body
    <div role="tabpanel" hidden>                                seen: a tab
    <button aria-expanded="false">Care</button><div hidden>     seen: an accordion

Each test looks at a few neighbours only, so that a page of many hidden parts takes linear time.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, zip_longest

from lxml import etree

from induction.page.hiding import Hiding, own_hiding
from induction.page.hints import REMEMBERED_NAMES, Role, name_words, roles
from induction.page.model import Element
from induction.page.paths import classes_of
from induction.page.struck import repeats_its_price
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS, INVISIBLE_TAGS
from induction.page.tokens import text_size

# Sizes in letters: more than any price or label; more than any notice.
_SENTENCE = 40
_PASSAGE = 150
# Siblings that are looked at on each side, and controls in each. A row of tabs, or a page, has more.
_NEIGHBOURS = 3
_TABS = 12
_PAGE_PARTS = 20
# A text is compared with its neighbours at this many places.
_PROBES = 8

# The eye gets these from the layout, as between 3 and ½. Without them, figures run together.
_SIGNS = frozenset("+−/⁄")
COPIED_TAGS = frozenset({"div", "section", "article", "ul", "table"})
_POPUP = re.compile(
    r"tooltip\w*|pop(?:up|over)\w*|modal|(?:alert)?dialog|overlay|lightbox|menu|error|alert|success|thanks?"
)
_ACCORDION = re.compile(r"accord[ie]on\w*|collaps\w+|spoiler\w*|toggle\w*|faqs?|question")
_TABS_NAME = re.compile(r"tabs?|tabbed|tab(?:panel|pane|content)")
_PANEL = re.compile(rf"{_ACCORDION.pattern}|{_TABS_NAME.pattern}|pane|expand\w*|answer|(?:read|show)?more")
_PANEL_TAGS = frozenset({"div", "section", "dd"})
_POINTING_ATTRIBUTES = ("aria-controls", "href", "data-target", "data-bs-target", "data-tab")
# React sends the late parts of a page in such boxes, and a script moves them into place.
_STREAMED_ID = re.compile(r"\w*S:[0-9a-f]+")
_SMALL_SCREEN = re.compile(r"mobile|(?<![a-z])(?:sp|mob)(?![a-z])", re.IGNORECASE)
_LARGE_SCREEN = re.compile(r"desktop|(?<![a-z])(?:pc|editor)(?![a-z])", re.IGNORECASE)


def hiding(element: Element) -> Hiding:
    """How the element is kept from a reader who sees its parent."""
    found = own_hiding(element)
    if not found and repeats_its_price(element):
        return Hiding.SWITCHED_OFF
    if not found:
        return Hiding.OTHER_READER if _is_mobile_twin(element) or repeats_previous(element) else found
    if element.tag in ("html", "body") or _is_left_open(element):
        return Hiding.NONE
    if found == Hiding.OTHER_READER and not len(element) and (element.text or "").strip() in _SIGNS:
        return Hiding.NONE
    if element.tag == "dialog" or _is_named(element, _POPUP):
        return found
    if (found == Hiding.SWITCHED_OFF and _is_panel(element)) or _is_body(element):
        return Hiding.NONE
    return found


def hiding_on_page(element: Element) -> Hiding:
    """The strongest hiding of the element or of one around it."""
    return max(map(hiding, chain([element], element.iterancestors())))


@lru_cache(maxsize=REMEMBERED_NAMES)
def names_small_screen(classes: str) -> bool:
    return bool(_SMALL_SCREEN.search(classes)) and not _LARGE_SCREEN.search(classes)


def repeats_previous(element: Element) -> bool:
    """Whether it is a passage that its neighbour has word for word: a copy for another screen."""
    size, tag = len(element), element.tag
    before = element.getprevious() if size and tag in COPIED_TAGS else None
    if before is None or len(before) != size or before.tag != tag:
        return False
    # An id with a number is that of a post or an item, which may well say the same as the last.
    if before.items() == element.items() or element.get("id", "")[-1:].isdigit():
        return False
    size = 0
    for ours, theirs in zip_longest(_lines(element), _lines(before)):
        if ours != theirs:
            return False
        size += len(ours)
    return size >= _PASSAGE and not own_hiding(before) and not _is_mobile_twin(before)


def _lines(element: Element) -> Iterator[str]:
    return filter(None, map(str.strip, element.itertext()))


def _is_mobile_twin(element: Element) -> bool:
    """Whether it repeats a sibling that is for desktops. The name alone may be that of a phone number."""
    classes = element.get("class", "")
    if not names_small_screen(classes):
        return False
    for sibling in _neighbours(element):
        other = sibling.get("class", "")
        if _LARGE_SCREEN.search(other) and not own_hiding(sibling):
            is_namesake = _SMALL_SCREEN.sub("", classes) == _LARGE_SCREEN.sub("", other)
            if is_namesake or _text(sibling) == _text(element):
                return True
    return False


def _is_left_open(element: Element) -> bool:
    """A browser ends a paragraph at any block; libxml2 does not know the newer ones."""
    return element.tag == "p" and any(child.tag in BLOCK_TAGS and child.tag != "br" for child in element)


def _is_body(element: Element) -> bool:
    """Whether it holds more of the text than all that stands around it, and is no copy of that."""
    if _STREAMED_ID.fullmatch(element.get("id", "")):
        return True
    size = _prose_size(element)
    has_headline = size > 0 and element.find(".//h1") is not None
    if size < _PASSAGE and not has_headline and element.tag != "main":
        return False
    # Wrappers that hold nothing else are passed.
    outer = element
    while (parent := outer.getparent()) is not None and not (around := _size_around(outer, size)):
        outer = parent
    if parent is None:
        return True
    is_named_body = size > 3 * _PASSAGE and roles(element) == {Role.CONTENT}
    return (around < size or is_named_body or has_headline) and not _is_copy(element, outer)


def _is_copy(element: Element, outer: Element) -> bool:
    """Whether most of its text is shown nearby too. A teaser that repeats its start does not make it one."""
    text = _text(element)
    starts = range(len(text) - _SENTENCE, 0, -max(1, len(text) // _PROBES))
    # Of copies that are all hidden, a script shows one. The first is taken.
    earlier = islice(outer.itersiblings(preceding=True), _NEIGHBOURS)
    others = [part for part in _neighbours(outer, _PAGE_PARTS) if not own_hiding(part)]
    shown = "".join(map(_text, dict.fromkeys([*earlier, *others])))
    return 2 * sum(text[start : start + _SENTENCE] in shown for start in starts) > len(starts)


def _is_panel(element: Element) -> bool:
    """Whether it is a tab, a fold of an accordion, or the rest of a text behind "more"."""
    if _is_named(element, _PANEL) or element.get("role") == "region" or _is_pointed_at(element):
        return True
    if element.tag in BLOCK_TAGS and _is_fold(element):
        return True
    size = _prose_size(element, _PASSAGE)
    if size < _SENTENCE:
        return False
    if _has_toggle(element):
        return True
    if element.tag not in _PANEL_TAGS:
        return False
    if size >= _PASSAGE and _has_shown_twin(element) and not _is_copy(element, element):
        return True
    parent = element.getparent()
    return _is_answer(element) or (parent is not None and _is_named(parent, _TABS_NAME))


def _is_fold(element: Element) -> bool:
    """Whether the line before it opens it, however little it holds."""
    before = element.getprevious()
    if before is None:
        return False
    if any(part.get("aria-expanded") for part in islice(before.iter(), _NEIGHBOURS)):
        return True
    if before.tag == "button" and element.get("x-show"):
        return True
    return any(_is_named(part, _ACCORDION) for part in (before, *islice(element.iterancestors(), 2)))


def _is_answer(element: Element) -> bool:
    """Whether it is hidden under a term, or is one of several that are hidden under a heading each."""
    if element.tag == "dd":
        return True
    headed = [
        part for part in (element, *_neighbours(element)) if own_hiding(part) and _follows_heading(part)
    ]
    return len(headed) > 1 and element in headed


def _follows_heading(element: Element) -> bool:
    before = element.getprevious()
    return before is not None and before.tag in HEADING_TAGS


def _has_toggle(element: Element) -> bool:
    """Whether a control stands beside it, or beside the hidden paragraphs that it is one of."""
    for preceding in (True, False):
        siblings = islice(element.itersiblings(preceding=preceding), _PAGE_PARTS)
        control = next((sibling for sibling in siblings if not own_hiding(sibling)), None)
        if control is not None and _is_toggle(control):
            return True
    return False


def _has_shown_twin(element: Element) -> bool:
    """Whether a sibling of its class is shown, as one tab of a row is."""
    kind = (element.tag, classes_of(element)[:1])
    twins = (other for other in _neighbours(element, _TABS) if (other.tag, classes_of(other)[:1]) == kind)
    return bool(kind[1]) and not all(map(own_hiding, twins))


def _is_toggle(element: Element) -> bool:
    if element.tag == "a":
        return element.get("href", "#").startswith(("#", "javascript:"))
    if element.tag == "button":
        # What follows the button that sends a form is the form's answer.
        return element.get("type") == "button" or next(element.iterancestors("form"), None) is None
    return element.get("onclick") is not None


def _is_pointed_at(element: Element) -> bool:
    name, parent = element.get("id"), element.getparent()
    if not name or parent is None:
        return False
    nearby = chain(
        islice(element.itersiblings(preceding=True), _TABS),
        islice(element.itersiblings(), 1),
        islice(parent.itersiblings(preceding=True), _NEIGHBOURS),
    )
    for sibling in nearby:
        for control in islice(sibling.iter("a", "button", "li"), 2 * _TABS):
            if any(control.get(key, "").removeprefix("#") == name for key in _POINTING_ATTRIBUTES):
                return True
    return False


def _is_named(element: Element, pattern: re.Pattern[str]) -> bool:
    names = " ".join(element.get(key, "") for key in ("class", "id", "role"))
    return any(pattern.fullmatch(word) for word in name_words(names))


def _neighbours(element: Element, reach: int = _NEIGHBOURS) -> Iterator[Element]:
    yield from islice(element.itersiblings(preceding=True), reach)
    yield from islice(element.itersiblings(), reach)


def _size_around(element: Element, enough: int) -> int:
    """The prose that is shown beside the element, counted until there is enough of it."""
    parent = element.getparent()
    size = _size(element.tail) + _size(None if parent is None else parent.text)
    for sibling in _neighbours(element, _PAGE_PARTS):
        size += _size(sibling.tail) + (0 if own_hiding(sibling) else _prose_size(sibling, enough))
        if size >= enough:
            break
    return size


def _prose_size(element: Element, enough: float = float("inf")) -> int:
    """How much text it holds outside links and scripts."""
    if not len(element):
        return 0 if element.tag in INVISIBLE_TAGS or element.tag == "a" else _size(element.text)
    size = 0
    walk = etree.iterwalk(element, events=("start",))
    for _, part in walk:
        if part.tag in INVISIBLE_TAGS or part.tag == "a":
            walk.skip_subtree()
        else:
            size += _size(part.text)
        if part is not element:
            size += _size(part.tail)
        if size >= enough:
            break
    return size


def _size(text: str | None) -> int:
    return text_size(text.strip()) if text else 0


def _text(element: Element) -> str:
    """Without what is hidden inside it, and without white space, in which copies differ."""
    texts = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, part in walk:
        if event == "end":
            texts.append("" if part is element else part.tail or "")
        elif part.tag in INVISIBLE_TAGS or (part is not element and own_hiding(part)):
            walk.skip_subtree()
        else:
            texts.append(part.text or "")
    return "".join("".join(texts).split())
