"""JSON as dotted paths that are the same on every page of a template.

    {"ROOT_QUERY": {"book({\\"id\\":7})": {"__ref": "Book:7"}},
     "Book:7": {"tags": ["sea", "war"]}, "Book:8": {"tags": ["art"]}}

has `sea` and `war` at `ROOT_QUERY.book(*).tags`, and all three at `Book:*.tags`. Arrays add nothing to a
path. One path is read, and all are listed, by the same steps, so the two cannot disagree.
"""

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from induction.page.linked_data import value_text

MAX_KEYS = 16
MAX_VALUES_AT_PATH = 5_000
MAX_LISTED_VALUES = 30_000
MAX_OBJECT_VALUES = 200_000
# From a query to its book, the book's work, and the work's author.
MAX_REFERENCES = 3
_MAX_NESTED_ARRAYS = 4
_LONGEST_KEY = 80
_QUERIES = "ROOT_QUERY"

# A number, a run of digits, a hexadecimal hash, a UUID, or a long word that mixes letters and digits.
_ID = re.compile(
    r"^-?[\d.]+$|(?<![a-z\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)[\da-f]{8,}"
    r"|(?=(?:[a-z]*\d+[a-z]){2})[a-z\d]{10,})(?![a-z\d])|\d{4,}|(?<=[-_])\d+$(?<![-_]\d)",
    re.IGNORECASE,
)
_TYPED_ID = re.compile(r"(\$?[A-Z]\w*):.")
_CALL = re.compile(r"([\w$.]+)[({:]\{?[\"})]|([\w$.]+)\(")


class _Trail(NamedTuple):
    """What is needed to follow references from a value."""

    store: dict[str, Any]
    """Apollo's cache, in which each object is kept under its id."""
    followed: tuple[str, ...]
    allowed: int


_Found: TypeAlias = list[tuple[Any, _Trail]]
_NO_TRAIL = _Trail({}, (), 0)


@lru_cache(maxsize=16384)
def path_key(key: str) -> str:
    """A key as a path has it: ids and arguments are `*`, and a dot is `_`."""
    if typed := _TYPED_ID.match(key):
        return f"{typed[1]}:*"
    if call := _CALL.match(key):
        return f"{path_key(call[1] or call[2])}(*)"
    if not key or len(key) > _LONGEST_KEY or "/" in key or not key.isprintable():
        return "*"
    return _ID.sub("*", key).replace(".", "_")


def values_at(data: Sequence[Any], path: str) -> list[str]:
    return _texts(_reach(data, path))


def objects_at(data: Sequence[Any], path: str) -> list[dict[str, Any]]:
    """The objects at the path, with what their references lead to written out."""
    copier = _Copier()
    try:
        return [copier.copy(value, trail, MAX_KEYS) for value, trail in _objects(_reach(data, path))]
    except OverflowError:
        return []


def all_paths(data: Sequence[Any], start: str = "") -> tuple[dict[str, list[str]], dict[str, int]]:
    """The values at each path from `start` on, and the number of objects at each that has an array of them.

    Short paths come first. Past the limit, paths are left out whole: none has only some of its values.
    """
    paths: dict[str, list[str]] = {}
    groups: dict[str, int] = {}
    pending = deque([(start, _unspread(data, start))])
    listed = queued = 0
    while pending and listed < MAX_LISTED_VALUES:
        path, held = pending.popleft()
        found = _spread(held)
        listed += len(found)
        if path and (texts := _texts(found)):
            paths[path] = texts
        if not (objects := _objects(found)):
            continue
        if path and any(isinstance(value, list) and value for value, _ in held):
            groups[path] = len(objects)
        size = sum(len(members) for members, _ in objects)
        if path.count(".") + 1 < MAX_KEYS and queued + size <= MAX_LISTED_VALUES:
            queued += size
            for key, inner in _by_key(objects).items():
                pending.append((f"{path}.{key}" if path else key, inner))
    return paths, groups


def _reach(data: Sequence[Any], path: str) -> _Found:
    return _spread(_unspread(data, path))


def _unspread(data: Sequence[Any], path: str) -> _Found:
    """What the path's last key holds, with its arrays still whole."""
    held = [(value, _NO_TRAIL) for value in data]
    for key in path.split(".") if path else ():
        held = _by_key(_objects(_spread(held)), key).get(key, [])
    return held


def _by_key(objects: _Found, only: str = "") -> dict[str, _Found]:
    found: dict[str, _Found] = {}
    for members, trail in objects:
        is_store = _QUERIES in members
        for key, value in members.items():
            name = path_key(key)
            if value is None or (only and name != only):
                continue
            found.setdefault(name, []).append((value, _store_trail(members, key) if is_store else trail))
    return found


def _store_trail(store: dict[str, Any], key: str) -> _Trail:
    """Only the queries lead to the page's own objects. From all of a type, one step is enough."""
    return _Trail(store, (key,), MAX_REFERENCES if key == _QUERIES else 1)


def _spread(held: _Found) -> _Found:
    """Arrays give way to their items, and references to their objects. Too many become nulls."""
    found: _Found = []
    for entry in held:
        value, trail = entry
        if isinstance(value, list):
            if not _add_items(found, value, trail, _MAX_NESTED_ARRAYS):
                break
        else:
            found.append(_followed(value, trail) if trail.store else entry)
    # The nulls give no value, but count toward the limits, as the work that they took should.
    return found if len(found) <= MAX_VALUES_AT_PATH else [(None, _NO_TRAIL)] * MAX_VALUES_AT_PATH


def _add_items(found: _Found, items: list[Any], trail: _Trail, depth: int) -> bool:
    """Whether they stay within the limit."""
    for item in items:
        if not isinstance(item, list):
            found.append(_followed(item, trail) if trail.store else (item, trail))
        else:
            # It counts too, since shared arrays can hold any number of empty ones.
            found.append((None, trail))
            if depth > 1 and not _add_items(found, item, trail, depth - 1):
                return False
        if len(found) > MAX_VALUES_AT_PATH:
            return False
    return True


def _followed(value: Any, trail: _Trail) -> tuple[Any, _Trail]:
    if not isinstance(value, dict):
        return value, trail
    # Apollo 2 writes a reference as {"type": "id", "id": …}.
    name = value.get("id") if value.get("type") == "id" else value.get("__ref")
    if not isinstance(name, str):
        return value, trail
    target = trail.store.get(name)
    if not trail.allowed or name in trail.followed or not isinstance(target, dict):
        return None, trail
    return target, _Trail(trail.store, (*trail.followed, name), trail.allowed - 1)


def _objects(found: _Found) -> _Found:
    return [entry for entry in found if isinstance(entry[0], dict) and entry[0]]


def _texts(found: _Found) -> list[str]:
    texts = []
    for value, _ in found:
        if isinstance(value, str | bool) and (text := value_text(value)):
            texts.append(text)
    return texts


class _Copier:
    """Raises OverflowError where shared or referenced objects stand for too large a tree."""

    def __init__(self) -> None:
        self._allowance = MAX_OBJECT_VALUES

    def copy(self, value: Any, trail: _Trail, depth: int) -> Any:
        self._allowance -= 1
        if self._allowance < 0:
            raise OverflowError
        if isinstance(value, list):
            return [self.copy(item, own, depth) for item, own in _spread([(value, trail)])]
        value, trail = _followed(value, trail) if trail.store else (value, trail)
        if not isinstance(value, dict):
            return value
        return {key: self.copy(inner, trail, depth - 1) for key, inner in value.items()} if depth else None
