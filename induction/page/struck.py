"""Text that is struck out, or marked as a former price. No style sheet is read.

<del>$30</del>  <s>$30</s>  <b style="text-decoration: line-through">     struck
old-price, price--was, Price_compareAt__3kd9, line-through                struck
regular-price, original-price       not struck: shops use them for the only price too
has-old-price, price--show-compare  not struck: they hold both prices
"""

import re
from functools import lru_cache
from itertools import islice

from induction.page.hints import REMEMBERED_NAMES, name_words
from induction.page.model import Element
from induction.page.tokens import CURRENCY_SIGN

STRUCK_TAGS = frozenset({"del", "s", "strike"})
_NAMING_ATTRIBUTES = ("class", "data-testid", "data-test-id", "data-test")
# A price is wrapped in a few elements. Further up, a match is more likely a tag that was left open.
_NEAR_ANCESTORS = 4
_NEAR_TEXTS = 20
_STYLE = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.IGNORECASE)
_MODULE_HASH = re.compile(r"__(?=[\w-]*[\dA-Z])[\w-]{5}$")

# These patterns are matched against the words of one name, with a space between each two.
PRICE_WORD = r"(?:price|preis|prix|precio|prezzo|pre[cç]o|prijs)"
_FORMER = r"(?:old|was|former|previous|prev|compare|strike|striked|struck|crossed|slashed|barre)"
_STRUCK_NAME = re.compile(
    r"\b(?:line ?through|strike ?(?:through|thru|out)|(?:crossed|struck) ?out|compare ?at|streichpreis)\b"
    r"|^(?:(?:\w{1,3} )?text |is |u )?(?:strike|striked|struck)$"
    rf"|\b{_FORMER} ?{PRICE_WORD}\b|\b{PRICE_WORD} ?{_FORMER}\b|\b{PRICE_WORD}\b.* {_FORMER}$"
    rf"|\b{PRICE_WORD} before(?: discount| sale|$)"
)
# A name with one of these tells of what is inside or beside the element, or of a post's subject.
ABOUT_OTHERS = frozenset(
    "has have with without no not and new show hide hidden enabled tag category table button btn link".split()
)
_FORMER_CLASSES = frozenset({"old", "was", "former", "crossed"})
_PRICE_NAME = re.compile(PRICE_WORD, re.IGNORECASE)


def is_struck(element: Element) -> bool:
    """Whether the element itself is struck out, or named as a former price."""
    if element.tag in STRUCK_TAGS:
        return True
    for attribute, value in element.items():
        if attribute in _NAMING_ATTRIBUTES and _names_struck(value):
            return True
        if attribute == "style" and _STYLE.search(value):
            return True
    return False


def struck_on_page(element: Element) -> bool:
    """Whether the element, or one closely around it, is struck."""
    return is_struck(element) or any(map(is_struck, islice(element.iterancestors(), _NEAR_ANCESTORS)))


def struck_parts(element: Element) -> set[Element]:
    """The struck elements inside this one."""
    return set(filter(is_struck, element.iterdescendants()))


@lru_cache(maxsize=REMEMBERED_NAMES)
def _names_struck(value: str) -> bool:
    names = value.split()
    for name in names:
        words = name_words(_MODULE_HASH.sub("", name))
        # `hover:line-through` holds only at times.
        if ":" not in name and ABOUT_OTHERS.isdisjoint(words) and _STRUCK_NAME.search(" ".join(words)):
            return True
    # As in `class="price old"`.
    return not _FORMER_CLASSES.isdisjoint(names) and bool(_PRICE_NAME.search(value))


def repeats_its_price(element: Element) -> bool:
    """Whether it strikes out the very amount that stands beside it, and no other amount does.

    Themes write the former price whether or not there is a sale, and a style sheet hides it.
    """
    amount = (element.text or "").strip() if element.tag in STRUCK_TAGS and not len(element) else ""
    if not CURRENCY_SIGN.search(amount):
        return False
    box = [element, *islice(element.iterancestors(), 2)][-1]
    texts = [text.strip() for text in islice(box.itertext(), _NEAR_TEXTS) if CURRENCY_SIGN.search(text)]
    return set(texts) == {amount} and len(texts) > len(list(islice(box.iter(*STRUCK_TAGS), _NEAR_TEXTS)))
