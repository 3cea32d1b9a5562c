"""A page's bytes as UTF-8 that lxml can hold, and the signs that they were read in the wrong encoding."""

import re
from codecs import BOM_UTF8

from ahocorasick_rs import AhoCorasick, MatchKind
from w3lib.encoding import html_to_unicode, resolve_encoding

from induction.page.model import MAX_PAGE_BYTES, Page, UnreadablePageError

ENCODING_ADVICE = "give --encoding utf-8"
"""How the problem of a mislabelled page ends."""

# These parse, but lxml refuses to write them back into a tree.
_CONTROLS = bytes([*range(9), 11, *range(14, 32)])
_UNWRITABLE_REFERENCE = re.compile(
    rb"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0*(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)
_FORM_FEED_TO_SPACE = bytes.maketrans(b"\f", b" ")
# Random bytes are 11% control characters; text has a stray one at most.
_BINARY_SHARE = 0.05
_SNIFFED_CHARS = 1024
_CONTROL = re.compile(f"[{re.escape(_CONTROLS.decode())}]")
# Read as UTF-8, text in any other encoding has more faults than sound characters. UTF-8 has a few at most,
# where a teaser was cut inside a character.
_SOUND_PER_FAULT = 4
# Text in these is never sound UTF-8 by chance.
_WESTERN = ("cp1252", "iso8859-15")

# The replacement character, and what UTF-8's accented letters, quotes and Cyrillic become in the
# Western and Cyrillic code pages.
_SYMPTOM = re.compile("\ufffd|Ã[\x80-\xbf]|â€|[ÐÑ][\x80-\xbf]|Р[°µѕё][РС]")
_FIRST_LETTERS = AhoCorasick(
    ["\ufffd", "Ã", "â€", "Ð", "Ñ", "Р°", "Рµ", "Рѕ", "РёР", "РёС"], matchkind=MatchKind.LeftmostFirst
)
# One or two are a damaged character or a text about the trouble.
_MIN_SYMPTOMS = 3
# In a name or a title, one lost letter is too many. A longer value is prose.
_SHORT_VALUE = 200

GARBLED = "looks garbled; the page may be in another encoding than it was read in (see --encoding)"


class MislabelledPageError(UnreadablePageError):
    """The page is UTF-8, but it or its header names another encoding."""


def to_utf8(page: Page) -> tuple[str, bytes]:
    """The encoding that the page was read in, and its markup."""
    if page.problem:
        raise UnreadablePageError(page.problem)
    if len(page.body) > MAX_PAGE_BYTES:
        raise UnreadablePageError(f"the page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB")
    content_type = f"text/html; charset={page.encoding}" if page.encoding else page.content_type
    encoding, text = html_to_unicode(content_type, page.body, url=page.url)
    start = text[:_SNIFFED_CHARS]
    if len(_CONTROL.findall(start)) > _BINARY_SHARE * len(start):
        raise UnreadablePageError("the page is binary data, not HTML")
    markup = page.body.removeprefix(BOM_UTF8)
    # Most pages are sound UTF-8 already, and copying a large one costs a tenth of its whole extraction.
    is_sound = encoding == "utf-8" or (text.isascii() and len(text) == len(markup))
    if not is_sound or "\ufffd" in text or "\ufffe" in text or "\uffff" in text:
        markup = text.replace("\ufffe", "").replace("\uffff", "").encode(errors="replace")
    return encoding, markup


def writable(markup: bytes) -> bytes:
    """Less the characters that lxml would parse but not write."""
    markup = _UNWRITABLE_REFERENCE.sub(b"", markup.translate(_FORM_FEED_TO_SPACE, _CONTROLS))
    if not markup or markup.isspace():
        raise UnreadablePageError("the page is empty")
    return markup


def check_label(page: Page, encoding: str) -> None:
    """Raise MislabelledPageError if reading the page in the encoding that it declares would garble it."""
    if page.encoding or encoding.startswith("utf") or page.body.isascii():
        return
    sound, faults = _as_utf8(page.body)
    if sound and sound >= (1 if encoding in _WESTERN else _SOUND_PER_FAULT) * faults:
        raise MislabelledPageError(f"the page is UTF-8 but declares {encoding}; {ENCODING_ADVICE}")


def is_legacy(page: Page) -> bool:
    """Whether the page's letters outside ASCII are in some encoding other than UTF-8."""
    sound, faults = _as_utf8(page.body)
    return faults > sound


def _as_utf8(body: bytes) -> tuple[int, int]:
    """How many characters outside ASCII the bytes give as UTF-8, and how many faults."""
    text = body.decode(errors="replace")
    faults = text.count("\ufffd") - body.count("\ufffd".encode())
    return len(text) - len(text.encode("ascii", errors="ignore")) - faults, faults


def check_encoding(name: str | None) -> None:
    """Raise ValueError for a name that `to_utf8` would pass over."""
    if name is not None and resolve_encoding(name) is None:
        raise ValueError(f"'{name}' is not an encoding; use a name such as utf-8 or windows-1251")


def garble_problems(text: str, title: str | None = None) -> list[str]:
    problems = [f"title: {GARBLED}"] if title and is_garbled_value(title) else []
    # Looking for these letters is twenty times quicker than the search.
    if (
        not text.isascii()
        and len(_FIRST_LETTERS.find_matches_as_strings(text)) >= _MIN_SYMPTOMS
        and len(_SYMPTOM.findall(text)) >= _MIN_SYMPTOMS
    ):
        problems.append(f"text: {GARBLED}")
    return problems


def is_garbled_value(text: str) -> bool:
    return "\ufffd" in text and len(text) <= _SHORT_VALUE
