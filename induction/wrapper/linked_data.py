"""JSON-LD as flat paths: the item's type, then the keys down to a value, as in `Book.author.name`."""

import html
import json
from functools import lru_cache
from typing import Any

from induction.page.tokens import squeeze

SCRIPTS = '//script[@type="application/ld+json"]'
# Real items nest three or four deep.
_MAX_DEPTH = 12


@lru_cache(maxsize=8)
def linked_data(script: str) -> dict[str, list[str]]:
    """The values at each path in a script's text; nothing if it is not JSON."""
    try:
        # Numbers stay as written, and sites often leave raw line breaks in strings.
        data = json.loads(script, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except (ValueError, RecursionError):
        return {}
    found: dict[str, list[str]] = {}
    for top in _listed(data):
        for item in _listed(top.get("@graph", top)) if isinstance(top, dict) else ():
            if isinstance(item, dict):
                _flatten(item, str(next(iter(_listed(item.get("@type"))), None) or "Thing"), found, 0)
    return found


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _flatten(value: Any, path: str, found: dict[str, list[str]], depth: int) -> None:
    if isinstance(value, str | bool):
        text = squeeze(html.unescape(value)) if isinstance(value, str) else str(value).lower()
        # JSON can spell half of a surrogate pair, which no output format can hold.
        found.setdefault(path, []).append(text if text.isascii() else text.encode(errors="replace").decode())
    elif isinstance(value, list) and depth < _MAX_DEPTH:
        for item in value:
            _flatten(item, path, found, depth + 1)
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        for key, item in value.items():
            if not key.startswith("@"):
                _flatten(item, f"{path}.{key}", found, depth + 1)
