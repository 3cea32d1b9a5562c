"""Listings of code: where they are, their language, and what highlighters add to them.

    <tr><td><pre>1<br>2</pre></td><td><pre class="language-c">a;<br>  b;</pre></td></tr>

is the two lines `a;` and `  b;`, in C. The first cell is a gutter of line numbers.
"""

import re
from functools import lru_cache
from itertools import chain, islice

from induction.page.hints import REMEMBERED_NAMES, name_words
from induction.page.model import Element

LISTING_TAGS = frozenset({"pre", "code", "td", "div"})
"""Only these can be listings."""

_GUTTER_CLASS = re.compile(
    r"line[-_]?(?:nos?|num\w*|nr)\b|gutter|numbering|(?<![^\s_-])(?:lnt?|lnum|lno|blob-num)(?![^\s_-])",
    re.IGNORECASE,
)
_TOOLBAR_CLASS = re.compile(r"toolbar|clipboard|(?<![a-z])copy(?![a-z])", re.IGNORECASE)
_UNSELECTABLE = re.compile(r"user-select\s*:\s*none")
_KEEPS_SPACING = re.compile(r"white-space\s*:\s*pre(?!-line)")
# On a box, `pre-wrap` is as often for prose.
_NEVER_WRAPS = re.compile(r"white-space\s*:\s*pre(?!-)")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_CODE_WORDS = frozenset("code highlight highlighter syntaxhighlighter hljs source listing".split())
_LANGUAGE_CLASS = re.compile(
    r"(?<!\S)(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode |^highlight (?=\w+$))"
    r"([A-Za-z][\w+#.-]{0,29})"
)
_LANGUAGE_NAME = re.compile(r"[A-Za-z][\w+#.-]{0,29}")
_NO_LANGUAGE = frozenset({"default", "none", "plaintext", "rouge", "wrapper", "wrap", "container"})
# A highlighter puts up to this many boxes around a listing.
_WRAPPERS = 5


@lru_cache(maxsize=REMEMBERED_NAMES)
def names_gutter(classes: str) -> bool:
    return bool(_GUTTER_CLASS.search(classes))


@lru_cache(maxsize=REMEMBERED_NAMES)
def names_addition(classes: str) -> bool:
    """Whether the names may be those of something that a highlighter adds."""
    return names_gutter(classes) or bool(_TOOLBAR_CLASS.search(classes))


def is_toolbar(element: Element) -> bool:
    """Whether it is a control inside a listing, or the bar that holds one."""
    if element.tag != "button" and not (
        element.tag == "div" and _TOOLBAR_CLASS.search(element.get("class", ""))
    ):
        return False
    return element.find(".//code") is None and next(element.iterancestors("pre"), None) is not None


def is_gutter(element: Element) -> bool:
    """Whether the element only numbers the lines of a listing."""
    is_named = names_gutter(element.get("class", "")) or _UNSELECTABLE.search(element.get("style", ""))
    if not is_named and (element.tag != "td" or element.find("pre") is None):
        return False
    if not all(_NUMBERS.fullmatch(text) for text in element.itertext()):
        return False
    following = element.getnext()
    is_beside_code = following is not None and _holds_code(following)
    if is_named and element.tag not in ("pre", "code"):
        # libxml2 ends a `pre` at a list, so a list of numbers at its end comes after it.
        before = element.getprevious()
        is_after_code = element.tag == "ul" and before is not None and before.tag == "pre"
        return is_beside_code or is_after_code or next(element.iterancestors("pre", "code"), None) is not None
    # A listing itself may be named for having line numbers, and may hold only a number.
    numbers = " ".join(element.itertext()).split()
    return is_beside_code and numbers == [str(number) for number in range(1, len(numbers) + 1)]


def is_listing(element: Element) -> bool:
    """Whether the element's spaces and line breaks are shown as they are."""
    if element.tag == "pre":
        return True
    if element.tag == "code":
        # Inside a sentence, such a style only keeps the code from wrapping.
        return bool(_KEEPS_SPACING.search(element.get("style", ""))) and "\n" in "".join(element.itertext())
    if element.tag == "div":
        return bool(_NEVER_WRAPS.search(element.get("style", "")))
    before = element.getprevious() if element.tag == "td" else None
    return before is not None and names_gutter(before.get("class", "")) and is_gutter(before)


def is_unended_line(element: Element) -> bool:
    """Whether it is a line of a listing that only a style sheet keeps apart from the next."""
    following = element.getnext()
    if element.tag != "span" or element.tail or following is None or following.tag != "span":
        return False
    if not all("line" in name_words(part.get("class", "")) for part in (element, following)):
        return False
    return element.find(".//br") is None and not "".join(element.itertext()).endswith("\n")


def is_blank_line(element: Element) -> bool:
    """Whether it is an empty line of a listing that has an element for each line."""
    if element.tag not in ("div", "td") or any(text.strip() for text in element.itertext()):
        return False
    return element.tag == "td" or (element.find(".//br") is not None and element.find("div") is None)


def language_of(listing: Element) -> str:
    """As the highlighter names it; empty if none does."""
    for element in chain(listing.iterchildren("code"), [listing], islice(listing.iterancestors(), _WRAPPERS)):
        if element.tag in ("body", "article", "main"):
            break
        named = _LANGUAGE_CLASS.search(element.get("class", ""))
        name = named[1] if named else element.get("data-language") or element.get("data-lang") or ""
        # Around a listing, `lang-en` is more likely the language of the text.
        is_own = element.tag in ("pre", "code", "figure") or len(name) > 2
        if is_own and _LANGUAGE_NAME.fullmatch(name):
            return "" if name.lower() in _NO_LANGUAGE else name.lower()
    return ""


def _holds_code(element: Element) -> bool:
    if next(element.iter("pre"), None) is not None:
        return True
    around = chain([element], islice(element.iterancestors(), 2))
    return any(not _CODE_WORDS.isdisjoint(name_words(part.get("class", ""))) for part in around)
