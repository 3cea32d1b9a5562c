"""Noticing extracted text that is garbled, so that its row is not passed off as good."""

import re

# The replacement character, and what UTF-8's accented letters, quotes and Cyrillic become in the
# Western and Cyrillic code pages.
_SYMPTOM = re.compile("\ufffd|Ã[\x80-\xbf]|â€|[ÐÑ][\x80-\xbf]|Р[°µѕё][РС]")
_FIRST_LETTERS = ("\ufffd", "Ã", "â€", "Ð", "Ñ", "Р°", "Рµ", "Рѕ", "РёР", "РёС")
# One or two are a damaged character or a text about the trouble.
_MIN_SYMPTOMS = 3
# In a name or a title, one lost letter is too many. A longer value is prose.
_SHORT_VALUE = 200

GARBLED = "looks garbled; the page may be in another encoding than it was read in (see --encoding)"


def garble_problems(text: str, title: str | None = None) -> list[str]:
    problems = [f"title: {GARBLED}"] if title and is_garbled_value(title) else []
    # Looking for these letters is twenty times quicker than the search.
    if (
        not text.isascii()
        and any(letter in text for letter in _FIRST_LETTERS)
        and len(_SYMPTOM.findall(text)) >= _MIN_SYMPTOMS
    ):
        problems.append(f"text: {GARBLED}")
    return problems


def is_garbled_value(text: str) -> bool:
    return "\ufffd" in text and len(text) <= _SHORT_VALUE
