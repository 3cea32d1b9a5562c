"""Column names from captions and markup, in any language."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

_CAMEL_HUMP = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z][a-z])")
_MAX_WORDS = 5


def slug(text: str) -> str:
    """ "ISBN-13:" is `isbn_13`, "datePublished" is `date_published`, and "出版社：" is `出版社`."""
    text = unicodedata.normalize("NFKC", _CAMEL_HUMP.sub(" ", text)).replace("(s)", "s").lower()
    spaced = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    return "_".join(spaced.split()[:_MAX_WORDS])


def unique(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken."""
    return name if name not in taken else next(f"{name}_{n}" for n in count(2) if f"{name}_{n}" not in taken)
