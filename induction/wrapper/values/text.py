"""One spelling for the digits, spaces and dashes of every script."""

import unicodedata
from functools import cache

_DASHES = "‐‑‒–—―﹘﹣－⁃⁻₋➖"
_APOSTROPHES = "’‘ʼ´′"


def plain(text: str) -> str:
    """`\u200f١٢ – ３ m²` is `12 - 3 m²`. The true minus sign stays, as it is never punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", "".join(map(_plain_character, text)))
    return " ".join(text.split())


@cache
def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    if category == "Cf":
        return ""
    if character in _DASHES:
        return "-"
    if character in _APOSTROPHES:
        return "'"
    normal = unicodedata.normalize("NFKC", character)
    # NFKC would make 103 of 10³, and 11⁄2 of 1½.
    return character if any(map(str.isdigit, normal)) else normal


def is_letter(character: str) -> bool:
    """Unlike `str.isalpha`, true of the vowel signs of Indic scripts and Thai."""
    return bool(character) and unicodedata.category(character)[0] in "LM"


def first_word(text: str) -> str:
    """The letters that the text starts with, if any."""
    for index, character in enumerate(text):
        if not is_letter(character):
            return text[:index]
    return text


def last_word(text: str) -> str:
    return first_word(text[::-1])[::-1]
