"""Words and text lengths that mean the same in every script."""

import re
import unicodedata
from itertools import pairwise

COLONS = (":", "：")
CONJUNCTIONS = ("and", "&", "und", "et", "y", "e")
CURRENCY_SIGN = re.compile("[$€£¥₹₽₩]")
_CJK = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# \w leaves out the vowel signs of Indic scripts and Thai, which would cut their words apart.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0e4e"
_TOKEN = re.compile(f"[{_CJK}]|(?:[^\\W_{_CJK}]|[{_MARKS}])+")
_TERM = re.compile(f"([{_CJK}]+)|((?:[^\\W_{_CJK}]|[{_MARKS}])+)")
_DENSE_RUN = re.compile(f"[{_CJK}\uac00-\ud7af]+")
# A Chinese, Japanese or Korean character says about as much as three Latin letters.
_DENSE_CHAR_WEIGHT = 3


def squeeze(text: str) -> str:
    """Each run of white space, no-break spaces too, as one space."""
    text = text.strip()
    # No white space is printable but the plain space. Most texts need nothing more, and this test is quick.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def fold(text: str) -> str:
    """The form in which texts are compared: spacing, letter case and Unicode forms do not count."""
    return squeeze(unicodedata.normalize("NFKC", text).casefold())


def tokens(text: str) -> list[str]:
    """Folded words; a Chinese or Japanese character is one token."""
    return _TOKEN.findall(fold(text))


def terms(text: str) -> list[str]:
    """Folded words that carry a topic; Chinese and Japanese runs give overlapping character pairs."""
    found: list[str] = []
    for run, word in _TERM.findall(fold(text)):
        if len(run) > 1:
            found.extend(a + b for a, b in pairwise(run))
        else:
            found.append(word or run)
    return found


def text_size(text: str) -> int:
    """How much a text says, in Latin letters."""
    if text.isascii():
        return len(text)
    return len(text) + (_DENSE_CHAR_WEIGHT - 1) * sum(map(len, _DENSE_RUN.findall(text)))
