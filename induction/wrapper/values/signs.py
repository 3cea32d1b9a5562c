"""Whether a number is negative, from the text on either side of it.

    -$5    $-5    EUR −5    5.00-    ($5.00)    ▲5 in Japanese     negative
    Price - $5    5-star    12,-     (12 reviews)                  not negative
    - 5    5-     ±5        ▼5                                     in doubt, so refused

The callers have taken the currency and the magnitude out of the text.
"""

import re
from functools import lru_cache

from induction.wrapper.values.text import is_letter

_MINUS_WORDS = r"minus|negative|минус|мінус|マイナス|零下|氷点下|负|負|영하|마이너스"
# "Au moins 5" is "at least 5", so these count only where they stand alone.
_LESS_WORDS = r"moins|menos|meno|eksi"
_SAYS_MINUS = re.compile(rf"(?:{_MINUS_WORDS}|{_LESS_WORDS}) ?", re.IGNORECASE)
_UNCLEAR_BEFORE = re.compile(rf"(?:[±∓▼▽↓△]|[-+−]/?[-−]|{_MINUS_WORDS}) ?$", re.IGNORECASE)
_UNCLEAR_AFTER = re.compile(r"[▼▽↓]|^ ?(?:DR|Dr|CR)\b|\bbelow zero")
# A currency that is not known, and so is still in the text, as in "-R13" and "(S/ 5)".
_MINUS_AND_WORD = re.compile(r"(?<!\w)[-−][^\s()-]{1,5} ?$")
_BRACKET_AND_WORD = re.compile(r"\([^\s()]{0,5} ?$")
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_TRAILING_DASH = re.compile(r" *[-−](?: *%| [A-Za-z]{1,3})? *$")
_DOUBT = "the number may be negative"


@lru_cache(maxsize=1024)
def has_minus(before: str, after: str, *, has_fraction: bool, language: str) -> bool:
    """Raises ValueError for a mark that may be a minus, and may be something else."""
    before = before.removesuffix("%")  # Turkish writes -%5.
    if before.rstrip().endswith(("▲", "△")) and language == "ja":
        return True
    if _SAYS_MINUS.fullmatch(before):
        return True
    if _UNCLEAR_BEFORE.search(before) or _MINUS_AND_WORD.search(before) or _UNCLEAR_AFTER.search(after):
        raise ValueError(_DOUBT)
    if "▲" in before and (language in ("", "ko") or _JAPANESE.search(before + after)):
        raise ValueError(_DOUBT)
    if before.rstrip().endswith("−"):
        return True
    if before.rstrip().endswith("-"):
        return _is_leading_minus(before)
    if _TRAILING_DASH.match(after):
        # Ledgers write "5.00-", but "1990-" is an open range and "¥500-" a whole amount.
        if has_fraction and not after.startswith(" -"):
            return True
        raise ValueError(_DOUBT)
    return False


def _is_leading_minus(before: str) -> bool:
    caption, _, gap = before.rpartition("-")
    if gap:
        # After a word it is a dash; at the start, or after a colon, it may be a bullet.
        if is_letter(caption.rstrip()[-1:]):
            return False
        raise ValueError(_DOUBT)
    last = caption[-1:]
    if not is_letter(last):
        return True
    # A hyphen, as in "size-5", unless the script has no spaces between its words.
    if last.lower() != last.upper():
        return False
    raise ValueError(_DOUBT)


def has_minus_brackets(before: str, after: str, *, is_amount: bool, accounting: bool) -> bool:
    """`accounting` says that the site's values are seldom in brackets, so that brackets mean something."""
    # A word in an amount's brackets may be its currency, while "(12 reviews)" is a count.
    is_alone = before.rstrip().endswith("(") and after.lstrip(" %").startswith(")")
    if not is_alone and not (is_amount and _BRACKET_AND_WORD.search(before)):
        return False
    has_caption = any(map(is_letter, before + after))
    if not accounting and (has_caption or not is_amount):
        return False
    if accounting and is_amount and is_alone and not has_caption:
        return True
    raise ValueError("the brackets may make the number negative")
