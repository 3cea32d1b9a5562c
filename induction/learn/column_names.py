"""Column names from captions and markup, in any language."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from induction.page.hints import name_words
from induction.page.model import Element
from induction.page.paths import classes_of

_CAMEL_HUMP = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z][a-z])")
_MAX_WORDS = 5
_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-field")
_LAYOUT_WORDS = frozenset(
    "absolute align badge big black block blue body bold border bottom box btn capitalize card cell "
    "center class clear clearfix col column container content ctl dark data desktop div entry field "
    "fill first flex float font gray green grey grid header hidden hide holder icon inline inner "
    "italic item items large last lbl left light link list lowercase main medium mid middle mobile "
    "module muted normal nowrap outer pad page panel pre primary pull quiet red relative right "
    "rounded row secondary section shadow show small span strong style sub table text top truncate "
    "txt underline uppercase val value white with wrap wrapper".split()
)
# Whole classes of Tailwind, Bootstrap and their like: `hover:underline`, `mt-2`, `font-semibold`.
_UTILITY = re.compile(
    r"[:\[/]|^-?(?:[mp][trblxyse]?|[whdz]|f[wst]|lh|bg|gap|space|m(?:in|ax)-[wh]|font|leading|tracking|flex"
    r"|whitespace|overflow|justify|items|self|align|rounded|shadow|opacity|cursor|line-clamp|break|shrink"
    r"|tabular)-|(?:^|-)(?:color|size|spacing)-"
    r"|^text-(?:\w+-\d+|\d?x[sl]|sm|base|lg|success|danger|warning|info|ellipsis|end|start)$"
)
_GENERATED = re.compile(r"^(?:css|sc|jsx|svelte)-|\d[a-zA-Z]+\d")
# What CSS modules append to a name: `Card_cost__a8Xk2`.
_HASH = re.compile(r"__(?=[a-zA-Z_-]*\d|\w*[A-Z]\w*[A-Z])[\w-]{5}$")
# The last words of a long class are the ones that name the value.
_MAX_CLASS_WORDS = 3


def slug(text: str) -> str:
    """ "ISBN-13:" is `isbn_13`, "datePublished" is `date_published`, and "出版社：" is `出版社`."""
    text = unicodedata.normalize("NFKC", _CAMEL_HUMP.sub(" ", text)).replace("(s)", "s").lower()
    spaced = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    return "_".join(spaced.split()[:_MAX_WORDS])


def unique(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken."""
    return name if name not in taken else next(f"{name}_{n}" for n in count(2) if f"{name}_{n}" not in taken)


def given_names(element: Element) -> list[str]:
    """As names for a column, the surest first."""
    is_author = element.get("rel") == "author" or "/author/" in element.get("href", "")
    stated = (element.get(attribute, "") for attribute in _NAMING_ATTRIBUTES)
    names = (*stated, "author" * is_author, *classes_of(element), element.get("id", ""))
    return list(filter(None, map(meaning_of, names)))


def meaning_of(name: str) -> str:
    """`productCard__old-price--big` is `old_price`; a name that says nothing of the value gives ""."""
    name = _HASH.sub("", name)
    if _UTILITY.search(name) or _GENERATED.search(name):
        return ""
    words = [word for word in name_words(_telling_piece(name)) if len(word) > 2 and word not in _LAYOUT_WORDS]
    return "_".join(words[-_MAX_CLASS_WORDS:])


def _telling_piece(name: str) -> str:
    """Of block__element--modifier the element, unless it could be any block's: `byline__name`."""
    whole = name.partition("--")[0]
    element = whole.rpartition("__")[2]
    return whole if element in ("name", "title", "count", "type") else element
