"""JSON-LD as flat paths: the item's type, then the keys down to a value.

    {"@graph": [{"@type": "Book", "author": {"@id": "#ann"}}, {"@id": "#ann", "name": {"@value": "Ann"}}]}

has `Ann` at `Book.author.name`, and at `Thing.name`.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from html.entities import html5
from typing import Any, TypeAlias

from induction.page.blocks import shown_text
from induction.page.lenient_json import json_values
from induction.page.model import Page
from induction.page.parse import parse_markup
from induction.page.tokens import squeeze

SCRIPTS = '//script[contains(translate(@type, "LDJSON", "ldjson"), "ld+json")]'
# Real items nest three or four deep.
_MAX_DEPTH = 12
# From a product to its offer, and on to the seller. Further on, a graph only leads back to the site.
_MAX_REFERENCES = 2
# References can make a small graph stand for a huge tree. Past this many values, no more are followed.
_MAX_REFERENCED_VALUES = 100_000
_VOCABULARY = re.compile(r"^(?:https?://(?:www\.)?schema\.org/|schema:)")
_WRAPPING_KEYS = ("@value", "@list", "@set")
# Without its semicolon, `&reg` is the start of `&region=`.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|(?P<name>\w+));")
_MARKUP = re.compile(r"</(?:p|div|span|li|a|b|i|em|strong|h[1-6]|td)>|<br ?/?>", re.IGNORECASE)


_Ids: TypeAlias = tuple[object, ...]


@lru_cache(maxsize=8)
def linked_graph(*scripts: str) -> "LinkedData":
    """The data in the texts of a page's scripts, which may refer to each other's items."""
    data = [value for script in scripts for value in json_values(script)]
    graph = LinkedData(data)
    for item in _items(data, _MAX_DEPTH):
        kinds = item.get("@type")
        kind = next(iter(kinds), None) if isinstance(kinds, list) else kinds
        graph.add_keys(item, without_vocabulary(str(kind or "Thing")), 0, (item.get("@id"),))
    return graph


def without_vocabulary(path: str) -> str:
    """`https://schema.org/Product` and `schema:Product` are `Product`."""
    return _VOCABULARY.sub("", path)


class LinkedData:
    def __init__(self, data: list[Any]) -> None:
        self.paths: dict[str, list[str]] = {}
        self.objects: dict[str, list[dict[str, Any]]] = {}
        """The objects at each path as plain JSON: unwrapped, and with their references written out."""
        self.arrays: set[str] = set()
        """The paths at which the page has an array."""
        self._by_id = _nodes_by_id(data)
        self._allowance = _MAX_REFERENCED_VALUES

    def add_keys(self, node: dict[str, Any], path: str, depth: int, followed: _Ids) -> list[Any]:
        """`followed` holds the ids of the item and of the references that led here.

        Like the methods below, it returns what it has added at `path`.
        """
        plain = {}
        for key, value in node.items():
            if not key.startswith("@") and (added := self._add(value, f"{path}.{key}", depth + 1, followed)):
                plain[key] = added if isinstance(value, list) or len(added) > 1 else added[0]
        if not plain:
            return []
        self.objects.setdefault(path, []).append(plain)
        return [plain]

    def _add(self, value: Any, path: str, depth: int, followed: _Ids) -> list[Any]:
        self._allowance -= len(followed) > 1
        if isinstance(value, str) and "#" in value and value in self._by_id and not path.endswith(".url"):
            value = {"@id": value}
        added: list[Any] = []
        if isinstance(value, str | bool):
            self.paths.setdefault(path, []).append(value_text(value))
            added.append(value)
        elif isinstance(value, list) and depth < _MAX_DEPTH:
            self.arrays.add(path)
            for item in value:
                added += self._add(item, path, depth + 1, followed)
        elif isinstance(value, dict) and depth < _MAX_DEPTH:
            added = self._add_node(value, path, depth, followed)
        return added

    def _add_node(self, node: dict[str, Any], path: str, depth: int, followed: _Ids) -> list[Any]:
        added: list[Any] = []
        for key in _WRAPPING_KEYS:
            if key in node:
                added += self._add(node[key], path, depth + 1, followed)
        name = node.get("@id")
        known = self._by_id.get(name) if isinstance(name, str) else None
        if known is None and len(node) == 1 and isinstance(name, str) and not re.search("#|^_:", name):
            # A term such as https://schema.org/InStock.
            added += self._add(name, path, depth + 1, followed)
        may_follow = name not in followed and len(followed) <= _MAX_REFERENCES and self._allowance > 0
        if known and may_follow and not known.keys() <= node.keys():
            return added + self.add_keys(known | node, path, depth, (*followed, name))
        return added + self.add_keys(node, path, depth, followed)


def _items(value: Any, depth: int) -> Iterator[dict[str, Any]]:
    """The things that the page describes: those at the top, and in a `@graph`."""
    if isinstance(value, list) and depth:
        for item in value:
            yield from _items(item, depth - 1)
    elif isinstance(value, dict) and depth:
        yield value
        yield from _items(value.get("@graph"), depth - 1)


def _nodes_by_id(data: list[Any]) -> dict[str, dict[str, Any]]:
    """All that is said of each id. One that is given to different things, as sites do, names none."""
    nodes: dict[str, dict[str, Any]] = {}
    ambiguous = set()
    pending = list(data)
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            name = value.get("@id")
            if isinstance(name, str) and len(value) > 1:
                known = nodes.setdefault(name, {})
                if any(
                    key in known and key in value and known[key] != value[key] for key in ("@type", "name")
                ):
                    ambiguous.add(name)
                known.update(value)
    return {name: {} if name in ambiguous else node for name, node in nodes.items()}


def value_text(value: str | bool) -> str:
    """A JSON value as a field has it."""
    if isinstance(value, bool):
        return str(value).lower()
    text = squeeze(_ENTITY.sub(_character, value) if "&" in value else value)
    # JSON can spell half of a surrogate pair, which no output format can hold.
    text = text if text.isascii() else text.encode(errors="replace").decode()
    return _shown(text) if "<" in text and _MARKUP.search(text) else text


def _shown(markup: str) -> str:
    """Sites give a description, or a recipe's step, with the tags that it has on the page."""
    document = parse_markup(Page(b""), "utf-8", f"<body>{markup}".encode())
    return shown_text(document.body)


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity['name']};", entity[0]) if entity["name"] else html.unescape(entity[0])
