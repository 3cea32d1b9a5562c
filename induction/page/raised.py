"""Raised and lowered text, written on one line so that it keeps its meaning.

$19<sup>99</sup>        $19.99
10<sup>-3</sup> m       10⁻³ m
2<sup>n+1</sup>         2^(n+1)
H<sub>2</sub>O          H₂O
1<sup>st</sup>          1st, as it stands; so do ®, [1] and a raised currency sign
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from induction.page.hiding import own_hiding
from induction.page.hints import REMEMBERED_NAMES, name_words
from induction.page.locales import decimal_mark, is_currency_code
from induction.page.model import Element
from induction.page.struck import PRICE_WORD
from induction.page.tags import BLOCK_TAGS, INVISIBLE_TAGS
from induction.page.tokens import squeeze

SMALL_PRINT_TAGS = frozenset("sup small span font b i em strong".split())
"""Those in which cents or an exponent can stand."""

_FIGURES = "0123456789+-−–=()"
_SMALL_FIGURES = {
    "sup": str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "sub": str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
_SIGNS = {"sup": "^", "sub": "_"}
# Letters that end an ordinal or an abbreviation, and marks that follow a name.
_SUFFIX = re.compile(r"[^\W\d]{2,}\.?|[eèoaºªйяе]", re.IGNORECASE)
# A lone small letter is a variable, but for the n of "number".
_VARIABLE = re.compile(r"(?<![^\W\d])[a-mo-z]$")
_EXPRESSION = re.compile(r"[\w+\-−–(][\w+\-−–=()/.,*×· ]{0,19}")
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*(?:(?P<sub>sub)|super|\d*\.?\d*[1-9])")
_CENTS = re.compile(r"(?P<before>[^\w\s.,]?)(?P<mark>[.,]?) ?(?P<digits>\d\d)(?P<after> ?\D{0,8})")
# What stands before cents: an amount that has none yet, and perhaps the decimal mark or the currency.
_WHOLE_AMOUNT = re.compile(r"(?<![\d.,])\d+(?:(?P<grouping>[.,'’ ])\d{3})* ?(?P<mark>[.,€]?)$")
_LAST_WORD = re.compile(r"(?:[^\W\d]+\.?|\S)?(?= ?$)")
_FIRST_WORD = re.compile(r"[^\W\d]+|\S|$")
_CURRENCY_WORDS = frozenset("kr zł kč ft lei rs rp tl руб грн лв 元 円".split())
_RAISED_WORDS = frozenset({"sup", "superscript"})
_CENTS_WORDS = _RAISED_WORDS | set("cent cents fraction fractional decimal decimals penny pence".split())
_PRICE_NAME = re.compile(f"{PRICE_WORD}|amount|cost", re.IGNORECASE)
# A price is spread over a few elements: sign, whole amount, mark, cents.
_PRICE_PARTS = 8
_CURRENCY_REACH = 5


@lru_cache(maxsize=REMEMBERED_NAMES)
def names_cents(classes: str) -> bool:
    return not _CENTS_WORDS.isdisjoint(name_words(classes))


def level_of(element: Element) -> str:
    """`sup` or `sub` if the element is raised or lowered, by its tag, style or class; else nothing."""
    if element.tag in _SIGNS:
        return str(element.tag)
    if element.tag not in SMALL_PRINT_TAGS:
        return ""
    if aligned := _RAISED_STYLE.search(element.get("style", "")):
        return aligned["sub"] or "sup"
    return "" if _RAISED_WORDS.isdisjoint(name_words(element.get("class", ""))) else "sup"


def cents(element: Element) -> str | None:
    """If the element holds the cents of the amount before it: what continues that amount, such as `.99`."""
    if element.tag not in SMALL_PRINT_TAGS or len(element) > 1:
        return None
    parts = _CENTS.fullmatch(_own_text(element))
    if not parts or any(child.tag == "a" for child in element):
        return None
    nearest = next((text.rstrip() for text in _texts_before(element) if not text.isspace()), "")
    if not nearest.endswith(tuple("0123456789.,€")):
        return None
    line = "".join(reversed(list(_texts_before(element))))
    before = squeeze(line)
    amount = _WHOLE_AMOUNT.search(before)
    if not amount:
        return None
    is_set_apart = level_of(element) == "sup" or names_cents(element.get("class", ""))
    # Two digits in an element of their own are cents only straight after the amount: not in `$5 <b>12</b>`.
    if not is_set_apart and not (line[-1:].isdigit() and (element.text or "")[:1].isdigit()):
        return None
    following = parts["before"] + parts["after"]
    words = (
        next(_LAST_WORD.finditer(before[: amount.start()][-_CURRENCY_REACH:]))[0],
        next(_FIRST_WORD.finditer(amount["mark"].strip(".,") + following + _text_after(element)))[0],
    )
    if not (any(map(_is_currency, words)) or parts["mark"] or _is_in_price(element)):
        return None
    mark = "" if amount["mark"] else parts["mark"] or _decimal_mark(element, amount["grouping"])
    return mark + parts["digits"] + following


def on_the_line(element: Element) -> str | None:
    """Raised or lowered text in the form that it takes in plain text; None if it can stand as it is."""
    level = level_of(element)
    if not level or not _EXPRESSION.fullmatch(text := _own_text(element)):
        return None
    if any(part.tag in _SIGNS for part in element):
        inner = (f"{_SIGNS.get(str(part.tag), '')}{_own_text(part)}{part.tail or ''}" for part in element)
        return f"{_SIGNS[level]}({squeeze((element.text or '') + ''.join(inner))})"
    base = next(_texts_before(element), " ")
    # With no base before it, it is only small print.
    has_base = not base[-1].isspace()
    if all(char in _FIGURES or char in ", " for char in text) and not re.search(r"\d,\d{3}", text):
        if element.tag not in _SIGNS and not base[-1].isalnum():
            return None
        written = text.translate(_SMALL_FIGURES[level])
    elif (
        not has_base
        or element.tag not in _SIGNS
        or (level == "sup" and _SUFFIX.fullmatch(text) and not _VARIABLE.search(base[-2:]))
    ):
        return None
    else:
        written = _SIGNS[level] + (text if text.isalnum() else f"({text})")
    raw = "".join(element.itertext())
    return " " * raw[:1].isspace() + written + " " * raw[-1:].isspace()


def _texts_before(element: Element) -> Iterator[str]:
    """The last few text nodes on the line before the element, nearest first."""
    return filter(None, islice(_texts_backward(element), 2 * _PRICE_PARTS))


def _texts_backward(element: Element) -> Iterator[str | None]:
    while element.tag not in BLOCK_TAGS and (parent := element.getparent()) is not None:
        for sibling in element.itersiblings(preceding=True):
            yield sibling.tail
            if sibling.tag in BLOCK_TAGS:
                return
            yield from _texts_inside(sibling, _PRICE_PARTS)
        yield parent.text
        element = parent


def _texts_inside(element: Element, depth: int) -> Iterator[str | None]:
    """From the last to the first."""
    if element.tag in INVISIBLE_TAGS or own_hiding(element) or not depth:
        return
    for child in reversed(element):
        yield child.tail
        yield from _texts_inside(child, depth - 1)
    yield element.text


def _text_after(element: Element) -> str:
    following = element.getnext()
    is_inline = following is not None and following.tag not in BLOCK_TAGS
    return squeeze(
        (element.tail or "") + ((following.text or "") if following is not None and is_inline else "")
    )


def _own_text(element: Element) -> str:
    return squeeze("".join(islice(element.itertext(), _PRICE_PARTS)) if len(element) else element.text or "")


def _is_currency(word: str) -> bool:
    if len(word) == 3 and word.isascii() and word.isupper():
        return is_currency_code(word)
    return word.lower().rstrip(".") in _CURRENCY_WORDS or (
        len(word) == 1 and unicodedata.category(word) == "Sc"
    )


def _is_in_price(element: Element) -> bool:
    around = [element, *islice(element.iterancestors(), 2)]
    return any(_PRICE_NAME.search(part.get("class", "") + part.get("itemprop", "")) for part in around)


def _decimal_mark(element: Element, grouping: str | None) -> str:
    """The mark that does not group the thousands, or else that of the page's language."""
    if grouping in (".", ","):
        return "," if grouping == "." else "."
    tag = element.getroottree().getroot().get("lang", "")
    return decimal_mark(tag.strip().lower().replace("_", "-")) or "."
