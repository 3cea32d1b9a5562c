"""Noticing extracted text that is garbled, so that its row is not passed off as good."""

import re

# The replacement character, and what UTF-8's accented letters, quotes and Cyrillic become in the
# Western and Cyrillic code pages.
_SYMPTOM = re.compile("\ufffd|Ã[\x80-\xbf]|â€|[ÐÑ][\x80-\xbf]|Р[°µѕё][РС]")
# One or two are a damaged character or a text about the trouble.
_MIN_SYMPTOMS = 3


def garble_problems(text: str) -> list[str]:
    if text.isascii() or len(_SYMPTOM.findall(text)) < _MIN_SYMPTOMS:
        return []
    return ["text: looks garbled; the page may be in another encoding than it declares (see --encoding)"]
