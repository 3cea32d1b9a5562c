"""The data that a script spells out. Nothing is run: whatever would have to be computed is null.

    window.shop = {sku: 'A1', price: 19.90, sale: !0, total: price * 2};

assigns `{"sku": "A1", "price": "19.90", "sale": True, "total": None}` to `shop`. As in `lenient_json`,
numbers are the texts that the page has.
"""

import json
import re
from typing import Any, NamedTuple

# Strict JSON is read in C. All else is read here, one step for each value, bracket or string.
MAX_STEPS = 200_000
MAX_ASSIGNMENTS = 200
_MAX_NESTING = 100
_LONGEST_NAME = 120

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
# A slash after an operator starts a regular expression, whose quotes and brackets mean nothing.
_PATTERN = r"(?:(?<=[(,=:!&|?]/)|(?<=[(,=:!&|?] /))(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,99}+\]){1,300}+/"
_NO_CODE = rf"{_STRING}|{_COMMENT}|/{_PATTERN}|\\."
_GAP = rf"\s*+(?:(?:{_COMMENT})\s*+)*+"
_NAME = r"[A-Za-z_$][\w$]*+"
_PARSE_CALL = r"JSON\.parse\(\s*+"
_FUNCTION = r"\(function\s*\((?P<parameters>[\w$,\s]*+)\)\s*\{"
_DATA_FOLLOWS = rf"=(?<![=!<>]=)\s*+(?=[{{\[]\s*+[^\s\]}}]|{_PARSE_CALL}|\(function\s*\()"

_HAS_ASSIGNMENT = re.compile(_DATA_FOLLOWS)
_NEXT_ASSIGNMENT = re.compile(rf"{_NO_CODE}|{_DATA_FOLLOWS}", re.DOTALL)
_NEXT_MARK = re.compile(rf"{_NO_CODE}|[,;(){{}}\[\]]", re.DOTALL)
# Matched against the reversed text before the `=`, to take linear time.
_TARGET_REVERSED = re.compile(
    r"""\s*+(?P<name>(?:[\w$.]|\]["'][\w$-]+["']\[)++)(?P<declaration> (?:rav|tel|tsnoc)\b)?""", re.ASCII
)
_GLOBALS = ("window", "self", "globalThis")
_KEY = re.compile(rf"{_GAP}({_STRING}|[\w$.]++){_GAP}:", re.DOTALL)
_VALUE = re.compile(
    rf"{_GAP}(?:(?P<opening>[{{\[])|(?P<string>{_STRING})|(?P<number>-?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?)"
    rf"|(?P<call>{_PARSE_CALL})(?P<quoted>{_STRING})\s*\)|(?P<word>![01]|{_NAME}))?",
    re.DOTALL,
)
_SEPARATOR = re.compile(rf"{_GAP}([,)\]}}])", re.DOTALL)
_ENDS_ITEMS = re.compile(r"\s*+[)\]]")
_STARTS_FUNCTION = re.compile(_FUNCTION)
_RETURN = re.compile(r"\s*return\b")
_STARTS_ARGUMENTS = re.compile(r"\s*\)?\s*\(")
_GOES_ON = re.compile(r"\s*\.|\[")
_ESCAPE = re.compile(r"\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_WORDS = {"true": True, "!0": True, "false": False, "!1": False}


class Assignment(NamedTuple):
    target: str
    """As it is written: `window.shop.item`, or `var item`."""
    keys: tuple[str, ...]
    """The target's names, less `window`."""
    value: Any


def literal_value(text: str) -> Any:
    """The value of a text that is JSON or one JavaScript literal; else None."""
    reader = _Reader(text)
    try:
        value = reader.outer_value()
    except ValueError:
        return None
    return None if text[reader.at :].strip("; \t\r\n") else value


def assignments(script: str) -> list[Assignment]:
    """The objects and arrays that the script gives a name to."""
    found: list[Assignment] = []
    if not _HAS_ASSIGNMENT.search(script):
        return found
    reader, tries = _Reader(script), 0
    while tries < MAX_ASSIGNMENTS and (match := _NEXT_ASSIGNMENT.search(script, reader.at)):
        reader.at = match.end()
        reader.steps += 1
        if reader.steps > MAX_STEPS:
            break
        if not match[0].startswith("=") or not (target := _target(script, match.start())):
            continue
        tries += 1
        keys = _keys(target)
        try:
            value = reader.returned_value() if keys == ("__NUXT__",) else reader.outer_value()
        except ValueError:
            reader.at = match.end()
            continue
        # `[1, 2].map(f)` is not `[1, 2]`.
        if value and keys and isinstance(value, dict | list) and not _GOES_ON.match(script, reader.at):
            found.append(Assignment(target, keys, value))
    return found


def _target(script: str, end: int) -> str:
    """What is assigned to by the `=` at `end`, unless that is a local name in minified code."""
    before = script[max(0, end - _LONGEST_NAME) : end][::-1]
    match = _TARGET_REVERSED.match(before)
    if not match or match["name"].endswith("."):
        return ""
    starts_line = before[match.end() :].lstrip(" \t")[:1] in ("", "\n")
    is_short = len(match["name"].rpartition(".")[2]) <= 2
    return "" if is_short and not starts_line else match[0][::-1].rstrip()


def _keys(target: str) -> tuple[str, ...]:
    names = re.findall(r"[\w$-]+", target.rpartition(" ")[2])
    return tuple(names[1:] if names[0] in _GLOBALS else names)


class _Reader:
    """Reads values from `at` onward. Raises ValueError where the text is cut short or past a limit."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.steps = 0
        self._words: dict[str, Any] = _WORDS

    def outer_value(self) -> Any:
        try:
            value, self.at = _DECODER.raw_decode(self.text, self.at)
        except (ValueError, RecursionError):
            return self._value(0)
        return value

    def returned_value(self) -> Any:
        """Nuxt 2 writes `{x: 1, y: 1}` as `(function(a){return {x:a,y:a}}(1))`."""
        function = _STARTS_FUNCTION.match(self.text, self.at)
        if not function:
            return self.outer_value()
        self.at = function.end()
        while not (returned := _RETURN.match(self.text, self.at)):
            if self._skip() == "}":
                return None
        while self._skip() != "}":
            pass
        if not (call := _STARTS_ARGUMENTS.match(self.text, self.at)):
            return None
        self.at = call.end()
        names = re.findall(_NAME, function["parameters"])
        self._words = _WORDS | dict(zip(names, self._items(0), strict=False))
        end, self.at = self.at, returned.end()
        try:
            return self._value(0)
        finally:
            self.at, self._words = end, _WORDS

    def _value(self, depth: int) -> Any:
        self.steps += 1
        match = _VALUE.match(self.text, self.at)
        if not match or self.steps > MAX_STEPS or depth > _MAX_NESTING:
            raise ValueError("too much data")
        self.at = match.end()
        kind = match.lastgroup
        if kind == "string":
            return _unquoted(match[kind])
        if kind == "number":
            return match[kind]
        if kind == "word":
            return self._words.get(match[kind])
        if kind == "opening":
            return self._members(depth + 1) if match[kind] == "{" else self._items(depth + 1)
        return _strict_value(_unquoted(match[kind]) or "") if kind else None

    def _members(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        mark = ","
        while mark == ",":
            # With no key, this is the end, a method or a spread.
            if key := _KEY.match(self.text, self.at):
                self.at = key.end()
                name = _unquoted(key[1]) if key[1][0] in "\"'" else key[1]
                members[name or ""], mark = self._entry(depth)
            else:
                mark = self._skip()
        return members

    def _items(self, depth: int) -> list[Any]:
        items = []
        mark = ","
        while mark == ",":
            if end := _ENDS_ITEMS.match(self.text, self.at):
                self.at = end.end()
                break
            item, mark = self._entry(depth)
            items.append(item)
        return items

    def _entry(self, depth: int) -> tuple[Any, str]:
        """A value and the mark after it. The value is None if it is only the start of an expression."""
        value = self._value(depth)
        if separator := _SEPARATOR.match(self.text, self.at):
            self.at = separator.end()
            return value, separator[1]
        return None, self._skip()

    def _skip(self) -> str:
        """Go past the next comma, semicolon or closing bracket at this level, and give it."""
        depth = 0
        for match in _NEXT_MARK.finditer(self.text, self.at):
            self.steps += 1
            mark = match[0]
            if self.steps > MAX_STEPS:
                break
            if not depth and mark in (",", ";", ")", "]", "}"):
                self.at = match.end()
                return mark
            depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
        raise ValueError("cut short")


def _strict_value(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def _unquoted(string: str) -> str | None:
    if string[0] == "`" and "${" in string:
        return None
    if "\\" not in string:
        return string[1:-1]
    if string[0] == '"' and isinstance(text := _strict_value(string), str):
        return text
    text = _ESCAPE.sub(_character, string[1:-1])
    # Two escapes may be the halves of one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    return _ESCAPED.get(escape[4], escape[4])
