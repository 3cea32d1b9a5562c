"""A page's language as a short code, from its tag or from its text."""

import re

from induction.page.locales import cldr

_TAG = re.compile(r"([A-Za-z]{2,3})(?:[-_][A-Za-z\d]{2,8})*")
# This much text tells a language as well as all of it.
_JUDGED_CHARS = 2000
_MIN_CONFIDENCE = 0.8


def read_language(text: str) -> str:
    """`en` for the tag `en-GB`, and for an English text. Raises ValueError if it cannot be told."""
    from turbohtml.detect import detect_language

    if tag := _TAG.fullmatch(text):
        code = tag[1].lower()
    else:
        found = detect_language(text[:_JUDGED_CHARS])
        if found.language is None or found.confidence < _MIN_CONFIDENCE:
            raise ValueError("its language cannot be told")
        code = found.language
    return cldr().language_aliases.get(code, code)
