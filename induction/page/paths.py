"""Places in a tree, and the XPath that names them."""

import re
from collections.abc import Collection, Iterable

from induction.page.model import Element

_PLAIN_TAG = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_XML_SPACE = re.compile(r"[^ \t\r\n]+")


def lineage(element: Element) -> list[Element]:
    """The path from the root down to `element`."""
    return [*reversed(list(element.iterancestors())), element]


def common_ancestor(elements: Iterable[Element]) -> Element:
    """The innermost element that is, or holds, each of `elements`, of which there is at least one."""
    first, *others = elements
    path = lineage(first)
    depths = {ancestor: depth for depth, ancestor in enumerate(path)}
    shared = len(path) - 1
    for element in others:
        climbed = []
        while element not in depths and (parent := element.getparent()) is not None:
            climbed.append(element)
            element = parent
        depth = depths[element]
        depths.update(dict.fromkeys(climbed, depth))
        shared = min(shared, depth)
    return path[shared]


def outermost(elements: Iterable[Element]) -> list[Element]:
    """Those of `elements` that are not inside another, in the order given."""
    given = dict.fromkeys(elements)
    if len(given) < 2:
        return list(given)
    return [element for element in given if given.keys().isdisjoint(element.iterancestors())]


def in_document_order(elements: Collection[Element], root: Element) -> list[Element]:
    """`elements` are under `root`, and in a set or a dict. XPath's union takes quadratic time."""
    return [element for element in root.iter(*set(map(tag_of, elements))) if element in elements]


def tag_of(element: Element) -> str:
    return str(element.tag)


def classes_of(element: Element) -> list[str]:
    """The class names, split as XPath's normalize-space splits them."""
    classes = element.get("class") or ""
    # The parser has left no control character at which only `split` would cut.
    return classes.split() if classes.isascii() else _XML_SPACE.findall(classes)


def literal(text: str) -> str:
    """`text` as an XPath string, whatever quotes it holds: page text never becomes part of a query."""
    if '"' not in text:
        return f'"{text}"'
    if "'" not in text:
        return f"'{text}'"
    return "concat(" + ", '\"', ".join(f'"{part}"' for part in text.split('"')) + ")"


def tag_test(tag: str) -> str:
    """The XPath step for a tag, also one such as `fb:like` that XPath would read as a namespace."""
    return tag if _PLAIN_TAG.fullmatch(tag) else f"*[name()={literal(tag)}]"


def class_test(name: str) -> str:
    """An XPath predicate: the element has this class, among any others."""
    if '"' in name and "'" in name:
        return f'contains(concat(" ", normalize-space(@class), " "), {literal(f" {name} ")})'
    return f"has-class({literal(name)})"
