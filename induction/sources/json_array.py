"""Cutting a JSON array into its items, without holding the whole file.

    [{"html": "<p>a, [b]</p>"}, {"html": NaN}]   gives the bytes of each {...}, and where it starts

Only quotes, brackets and commas are looked at. Each item is then parsed by itself, as a line of JSON Lines
is, so a bad or huge one costs no other. Streaming parsers stop at the first NaN, which Python's writer
leaves for an empty cell, hold a string of any length, and do not say where an item starts.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import NamedTuple

from induction.sources.streams import DamagedDataError, Stream, read_at

_PIECE_BYTES = 2**18
_MARK = re.compile(rb'["\[\]{},]')
# Up to the closing quote, or to a backslash that ends the piece.
_IN_STRING = re.compile(rb'[^"\\]*+(?:\\.[^"\\]*+)*+', re.DOTALL)


class ArrayItem(NamedTuple):
    offset: int
    text: bytes | None
    """None for an item past the limit."""


def array_items(stream: Stream, limit: int) -> Iterator[ArrayItem]:
    """Arrays may follow each other, as they do when a scraper appends to its file.

    Raises DamagedDataError, after the last item, if an array is left open.
    """
    scanner = _Scanner()
    position = len(BOM_UTF8) if read_at(stream, 0, len(BOM_UTF8)) == BOM_UTF8 else 0
    pending = _Pending(limit)
    while piece := read_at(stream, position, _PIECE_BYTES):
        start = 0
        for separator in scanner.separators(piece):
            pending.add(piece[start:separator], position + start)
            yield from pending.take()
            start = separator + 1
        pending.add(piece[start:], position + start)
        position += len(piece)
    # Half an item is reported once, as the cut.
    if scanner.depth <= 1 and not scanner.in_string:
        yield from pending.take()
    if scanner.depth:
        raise DamagedDataError("the JSON array is cut short")


class _Pending:
    """The bytes since the last separator."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._offset = 0
        self._text = bytearray()

    def add(self, data: bytes, position: int) -> None:
        if not self._text:
            stripped = data.lstrip()
            self._offset = position + len(data) - len(stripped)
            data = stripped
        if len(self._text) <= self._limit:
            self._text += data

    def take(self) -> list[ArrayItem]:
        """The item, unless there was only white space."""
        if not self._text:
            return []
        text = bytes(self._text) if len(self._text) <= self._limit else None
        self._text.clear()
        return [ArrayItem(self._offset, text)]


class _Scanner:
    """Follows the nesting from one piece of the file to the next."""

    def __init__(self) -> None:
        self.depth = 0
        self.in_string = False
        self._is_escaped = False

    def separators(self, piece: bytes) -> Iterator[int]:
        """Where the outermost array's brackets and commas are."""
        position = self._pass_string(piece, 0) if self.in_string else 0
        while mark := _MARK.search(piece, position):
            position = mark.end()
            if mark[0] == b'"':
                position = self._pass_string(piece, position)
            elif self._separates(mark[0]):
                yield mark.start()

    def _separates(self, mark: bytes) -> bool:
        if mark in b"[{":
            self.depth += 1
            return mark == b"[" and self.depth == 1
        if mark in b"]}":
            self.depth = max(self.depth - 1, 0)
            return mark == b"]" and self.depth == 0
        return self.depth <= 1

    def _pass_string(self, piece: bytes, position: int) -> int:
        """Where to go on: after the string, or at the end of the piece."""
        if self._is_escaped:
            position += 1
        inside = _IN_STRING.match(piece, position)
        end = inside.end() if inside else position
        self._is_escaped = piece.startswith(b"\\", end)
        self.in_string = not piece.startswith(b'"', end)
        return end + 1
