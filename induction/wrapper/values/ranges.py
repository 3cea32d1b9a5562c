"""The two ends of a range of amounts.

    "£30,000 - £35,000 a year"    "£30,000"   "£35,000 a year"
    "50-60k €"                    "50k €"     "60k €"
    "up to $9"                    none        "$9"

A single amount is both ends.
"""

import re
from typing import Literal, TypeAlias

End: TypeAlias = Literal["low", "high"]

_LONGEST = 200
_AMOUNT = r"\d+(?:[.,']\d+|[ \u00a0\u202f]\d{3}(?!\d))*"
_RANGE = re.compile(
    rf"(?P<low>\D*(?P<first>{_AMOUNT})(?P<unit>\D{{0,24}}?))"
    r"(?:\s*[-–—~〜～]\s*|\s(?:to|and|bis|à|et|a|y|e|até|tot|do|до)\s)"
    rf"(?P<high>\D{{0,6}}(?P<second>{_AMOUNT})(?P<ending>\D*))",
    re.IGNORECASE,
)
_ONLY = {
    "low": re.compile(
        r"^\W*(?:from|starting|as low as|at least|over|min|ab|dès|à partir|a partir|desde|da|vanaf|od|от)\b"
        r"|\d[kK]?\+|[〜～起]\W*$",
        re.IGNORECASE,
    ),
    "high": re.compile(r"^\W*(?:up to|under|max|bis|jusqu|hasta|fino|até|tot|do|до)\b", re.IGNORECASE),
}


def end_of(text: str, end: End) -> str:
    """The text of that end, or an empty one if the range is open there. Raises ValueError for a doubt."""
    parts = _RANGE.fullmatch(text) if len(text) <= _LONGEST else None
    if parts is None:
        other: End = "high" if end == "low" else "low"
        return "" if _ONLY[other].search(text) else text
    if "%" in parts["ending"] and "%" not in parts["unit"]:
        raise ValueError("it holds an amount and a percentage")
    low, is_rising = parts["low"], _rough_size(parts["first"]) <= _rough_size(parts["second"])
    if is_rising and not parts["unit"].strip():
        # What follows the second number may be meant for both. "900 - 1.2k" is not such a range.
        low += parts["ending"]
    elif not is_rising and parts["unit"].strip() == parts["ending"].strip():
        raise ValueError("its first amount is the larger, so it is no range")
    return low if end == "low" else parts["high"]


def _rough_size(amount: str) -> int:
    """Its whole part, with a mark before three digits taken to group thousands."""
    return int(re.sub(r"[.,]\d\d?$|\D", "", amount))
