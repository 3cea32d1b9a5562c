"""The JSON that a page carries: JSON-LD, data scripts, state that scripts assign, and attributes.

    <script>window.shop = {item: {sizes: [{name: "S"}, {name: "M"}]}}</script>
    <form data-stock='{"left": 3}'>

has two sources. `//script[contains(., "window.shop")]` has `S` and `M` at `shop.item.sizes.name`, and a
group of two at `shop.item.sizes`. `//form/@data-stock` has `3` at `left`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from induction.page.json_paths import all_paths, objects_at, path_key, values_at
from induction.page.linked_data import SCRIPTS, linked_graph, without_vocabulary
from induction.page.model import Element
from induction.page.paths import classes_of, literal, tag_of, tag_test
from induction.page.script_data import Assignment, assignments, literal_value

MAX_CHARS = 8_000_000
MAX_SOURCES = 100
TOP_ARRAY = "items"
"""The first key of the paths into JSON that is an array, and so has no key of its own."""

# The type of the script that stands for one object of a group.
_OBJECT_TYPE = "application/x-object+json"
_DATA_TYPE = re.compile(r"[/+]json\b|x-magento-init")
_CODE_TYPE = re.compile(r"$|module|.*(?:java|ecma)script")
_LINKED_KEYS = frozenset({"@context", "@type", "@graph"})
_OPENS_DATA = re.compile(r"\s*[{\[]")
_WRAPPING = re.compile(r"\s*(?:<!--|(?://\s*)?<!\[CDATA\[)(.*)(?:-->|\]\]>)\s*", re.DOTALL)
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_BEFORE_ID = re.compile(r"[A-Za-z_-]*[-_]|")
_MAX_NUXT_NESTING = 100


class JsonSource(NamedTuple):
    element: Element
    """The first script, or the first element with the attribute."""
    xpath: str
    paths: dict[str, list[str]]
    """What a rule with this `xpath` gives for each `json` path."""
    groups: dict[str, int]
    """The number of objects at each path that holds an array of them."""


class _Parsed(NamedTuple):
    """What one script or attribute holds."""

    linked_text: str | None = None
    data: tuple[Any, ...] = ()
    assigned: tuple[Assignment, ...] = ()


ParsedNodes: TypeAlias = dict[Element | str, _Parsed]


class EmbeddedJson:
    """The JSON in some scripts or attributes. Those that share `parsed` parse each node once."""

    def __init__(self, nodes: Iterable[Element | str], parsed: ParsedNodes) -> None:
        self._data: list[Any] = []
        self._objects: dict[str, list[Element]] = {}
        linked_texts = []
        for node in nodes:
            found = _parsed(node, parsed)
            self._data += found.data
            if found.linked_text is not None:
                linked_texts.append(found.linked_text)
        self._graph = linked_graph(*linked_texts) if linked_texts else None

    def values(self, path: str) -> list[str]:
        linked = self._graph.paths.get(without_vocabulary(path), []) if self._graph else []
        return linked + values_at(self._data, path) if self._data else linked

    def objects(self, path: str) -> list[Element]:
        """For each object at the path, a script that is on no page and holds only that object."""
        if path in self._objects:
            return self._objects[path]
        linked = self._graph.objects.get(without_vocabulary(path), []) if self._graph else []
        scripts = self._objects[path] = []
        for members in linked + objects_at(self._data, path):
            script = etree.Element("script", type=_OBJECT_TYPE)
            script.text = json.dumps(members)
            scripts.append(script)
        return scripts

    def listed(self, start: str = "") -> tuple[dict[str, list[str]], dict[str, int]]:
        """A source's `paths` and `groups`: all of them, or those under a variable's name."""
        paths, groups = all_paths(self._data, start)
        if self._graph:
            for path, texts in self._graph.paths.items():
                if path.startswith(start) and any(texts):
                    paths[path] = [text for text in texts if text] + paths.get(path, [])
            for path, objects in self._graph.objects.items():
                if path.startswith(start) and path in self._graph.arrays:
                    groups[path] = len(objects) + len(objects_at(self._data, path))
        return paths, groups


class _Selection(NamedTuple):
    element: Element
    xpath: str
    nodes: list[Any]
    start: str = ""


def json_sources(root: Element, *, relative: bool = False) -> list[JsonSource]:
    """The JSON of a page or, if `relative`, of one element, from which each `xpath` then starts."""
    parsed: ParsedNodes = {}
    if relative and root.tag == "script":
        selections = [_Selection(root, ".", [root])]
    else:
        search = ".//" if relative else "//"
        selections = [*_script_selections(root, search, parsed), *_attribute_selections(root, search)]
    sources: list[JsonSource] = []
    for element, xpath, nodes, start in selections:
        paths, groups = EmbeddedJson(nodes, parsed).listed(start)
        if paths:
            sources.append(JsonSource(element, xpath, paths, groups))
        if len(sources) == MAX_SOURCES:
            break
    return sources


def _script_selections(root: Element, search: str, parsed: ParsedNodes) -> Iterator[_Selection]:
    scripts = list(root.iter("script"))
    if linked := [script for script in scripts if _is_linked_type(script.get("type", ""))]:
        yield _Selection(linked[0], search + SCRIPTS.removeprefix("//"), linked)
    tests: dict[str, Element] = {}
    variables: dict[str, tuple[Element, str]] = {}
    for script in scripts:
        found = _parsed(script, parsed)
        for target, keys, _ in found.assigned:
            variables.setdefault(target, (script, ".".join(map(path_key, keys))))
        if (found.data or found.linked_text) and not found.assigned and script not in linked:
            tests.setdefault(_script_test(script), script)
    for test, script in list(tests.items())[:MAX_SOURCES]:
        selected: Any = root.xpath(f"$scripts[{test}]", scripts=scripts)
        yield _Selection(script, f"{search}script[{test}]", selected)
    texts = [script.text or "" for script in scripts] if variables else []
    for target, (script, start) in list(variables.items())[:MAX_SOURCES]:
        selected = [other for other, text in zip(scripts, texts, strict=True) if target in text]
        yield _Selection(script, f"{search}script[contains(., {literal(target)})]", selected, start)


def _script_test(script: Element) -> str:
    """A predicate for a data script that holds on the template's other pages. Digits seldom do."""
    name = script.get("id", "")
    if _is_stable(name):
        return f"@id={literal(name)}"
    if (prefix := _BEFORE_ID.match(name)) and len(prefix[0]) > 3:
        return f"starts-with(@id, {literal(prefix[0])})"
    for attribute in script.attrib:
        if attribute.startswith("data-") and _is_stable(attribute):
            return f"@{attribute}"
    for word in filter(_is_stable, classes_of(script)):
        return f"contains(@class, {literal(word)})"
    kind = script.get("type", "")
    test = f"@type={literal(kind)}" if kind.isprintable() else "@type"
    return test if script.get("id") is not None else f"{test} and not(@id)"


def _is_stable(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and not any(map(str.isdigit, name))


def _attribute_selections(root: Element, search: str) -> Iterable[_Selection]:
    found: dict[str, _Selection] = {}
    for element in root.iter():
        for value in element.values():
            # This is asked of every attribute on the page, so the usual ones must be settled at a glance.
            if value[:1] in "{[ \n\t\r" and _OPENS_DATA.match(value):
                break
        else:
            continue
        owner = "" if element is root and search == ".//" else f"{search}{tag_test(tag_of(element))}/"
        for name, value in element.items():
            xpath = f"{owner}@{tag_test(name)}"
            if _OPENS_DATA.match(value) and xpath.isprintable():
                found.setdefault(xpath, _Selection(element, xpath, [])).nodes.append(value)
    return found.values()


def _is_linked_type(kind: str) -> bool:
    return "ld+json" in kind.lower()


def _parsed(node: Element | str, known: ParsedNodes) -> _Parsed:
    if isinstance(node, etree._ElementUnicodeResult) and node.is_text:
        holder = node.getparent()
        node = node if holder is None else holder
    if (found := known.get(node)) is None:
        found = known[node] = _parse(node)
    return found


def _parse(node: Element | str) -> _Parsed:
    text = str(node) if isinstance(node, str) else node.text or ""
    is_script = not isinstance(node, str) and node.tag == "script"
    kind = "" if isinstance(node, str) else node.get("type", "").strip().lower()
    if _is_linked_type(kind):
        return _Parsed(linked_text=text)
    if not text or len(text) > MAX_CHARS:
        return _Parsed()
    if kind == _OBJECT_TYPE:
        return _Parsed(data=(literal_value(text),))
    if isinstance(node, str) or not is_script:
        return _parse_data(text, False)
    if _DATA_TYPE.search(kind):
        is_flat = node.get("id") == "__NUXT_DATA__" or node.get("data-nuxt-data") is not None
        return _parse_data_script(text, is_flat)
    return _parse_code(text) if _CODE_TYPE.match(kind) else _Parsed()


# Each record has a scope of its own, and its rules may still reach for a script of the page.
@lru_cache(maxsize=4)
def _parse_data_script(text: str, is_flat: bool) -> _Parsed:
    wrapped = _WRAPPING.fullmatch(text)
    return _parse_data(wrapped[1].rstrip().removesuffix("//") if wrapped else text, is_flat)


@lru_cache(maxsize=4)
def _parse_code(text: str) -> _Parsed:
    assigned = assignments(text)
    data = []
    for _, keys, value in assigned:
        for key in reversed(keys):
            value = {key: value}
        data.append(value)
    return _Parsed(data=tuple(data), assigned=tuple(assigned))


def _parse_data(text: str, is_flat: bool) -> _Parsed:
    value = literal_value(text.lstrip()) if _OPENS_DATA.match(text) else None
    if is_flat and isinstance(value, list):
        value = _revived(value, "0", {}, _MAX_NUXT_NESTING)
    if not value or not isinstance(value, dict | list):
        return _Parsed()
    first = value[0] if isinstance(value, list) else value
    if isinstance(first, dict) and not is_flat and not _LINKED_KEYS.isdisjoint(first):
        return _Parsed(linked_text=text)
    return _Parsed(data=({TOP_ARRAY: value} if isinstance(value, list) else value,))


def _revived(table: list[Any], place: Any, done: dict[str, Any], depth: int) -> Any:
    """Nuxt 3 writes `{"sku": "A1"}` as `[{"sku": 1}, "A1"]`: a value holds places in the table."""
    if not _is_place(place) or int(place) >= len(table) or not depth:
        return None
    if place in done:
        return done[place]
    # A value that holds itself finds None there.
    done[place] = None
    value = table[int(place)]
    if isinstance(value, dict):
        value = {key: _revived(table, inner, done, depth - 1) for key, inner in value.items()}
    elif isinstance(value, list) and value[:1] in (["Date"], ["BigInt"]):
        value = value[-1]
    elif isinstance(value, list) and value[:1] in (["Map"], ["null"]):
        keys = value[1::2] if value[0] == "null" else [_revived(table, k, done, 1) for k in value[1::2]]
        items = [_revived(table, inner, done, depth - 1) for inner in value[2::2]]
        value = {key: item for key, item in zip(keys, items, strict=False) if isinstance(key, str)}
    elif isinstance(value, list):
        items = [_revived(table, inner, done, depth - 1) for inner in value]
        # A name in front, as in ["Reactive", 4], says how to watch the one value that follows.
        is_wrapper = len(value) == 2 and str(value[0]).isalpha() and value[0] != "Set"
        value = items[1] if is_wrapper else items
    done[place] = value
    return value


def _is_place(value: Any) -> bool:
    return isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10
