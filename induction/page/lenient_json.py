"""JSON as sites write it into scripts: inside CDATA marks, with stray commas, bare quotes or comments.

Numbers are given as the texts that the page has, so that `19.90` and `0012345` lose no zero.
"""

import html
import json
import re
from typing import Any

# Mending is slow Python. Real scripts that need it have some kilobytes.
MAX_MENDED_CHARS = 500_000

# CDATA and comment marks, and semicolons. The ending is matched backward, to take linear time.
_OPENING = re.compile(r"(?:\s|//|/\*|\*/|<!--|<!\[CDATA\[)*")
_ENDING_REVERSED = re.compile(r"(?:[\s;]|//|/\*|\*/|>--|>\]\])*")
_BARE_NUMBER = re.compile(r"[:,\[]\s*(-?\d+(?:\.\d+)?)(?=\s*[,}\]\"/]|\s*$)", re.MULTILINE)
_ESCAPE = re.compile(r"""\\(?:u[\da-fA-F]{4}|["\\/bfnrt])""")
_DISGUISE = re.compile("\ufdd0([\\da-f]{4})")
_LEADING_ZERO = re.compile(r"-?0\d")


def json_values(script: str) -> list[Any]:
    """The values in a script's text, of which sloppy scripts have several; none if it is past mending."""
    try:
        # Sites often leave raw line breaks in strings.
        return [json.loads(script, parse_int=str, parse_float=str, parse_constant=str, strict=False)]
    except RecursionError:
        return []
    except ValueError:
        return _mended(script) if len(script) <= MAX_MENDED_CHARS else []


def _mended(script: str) -> list[Any]:
    import json_repair

    text = _OPENING.sub("", script, count=1)
    text = _ENDING_REVERSED.sub("", text[::-1], count=1)[::-1]
    if '"' not in text:
        text = html.unescape(text)
    # A script that is cut short ends in a part of a value, which must not pass for the whole.
    if not text.endswith(("}", "]")) or not (start := re.search(r"[\[{]", text)):
        return []
    text = _ESCAPE.sub(_disguised, text[start.start() :])
    try:
        values = json_repair.loads(f"[{text}]", skip_json_loads=True)
        return _as_written(values, _spellings(text)) if isinstance(values, list) else []
    except (ValueError, RecursionError):
        return []


def _disguised(escape: re.Match[str]) -> str:
    """json_repair misreads escapes such as `\\/`, so each goes through it as a noncharacter and a code."""
    character = json.loads(f'"{escape[0]}"')
    return f"\ufdd0{ord(character):04x}"


def _spellings(text: str) -> dict[str, str | None]:
    """How each number is written, by its `repr`; None where `12` and `0012` are both there."""
    spellings: dict[str, str | None] = {}
    for written in _BARE_NUMBER.findall(text):
        key = repr(float(written) if "." in written else int(written))
        first = spellings.setdefault(key, written)
        if first and first != written and (_LEADING_ZERO.match(first) or _LEADING_ZERO.match(written)):
            spellings[key] = None
    return spellings


def _as_written(value: Any, spellings: dict[str, str | None]) -> Any:
    """A number that the text does not have was made up in mending, and becomes null."""
    if isinstance(value, list):
        return [_as_written(item, spellings) for item in value]
    if isinstance(value, dict):
        return {_as_written(key, spellings): _as_written(item, spellings) for key, item in value.items()}
    if isinstance(value, int | float) and not isinstance(value, bool):
        return spellings.get(repr(value))
    if value in ("undefined", "NaN"):
        return None
    if isinstance(value, str):
        text = _DISGUISE.sub(lambda disguise: chr(int(disguise[1], 16)), value)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value
