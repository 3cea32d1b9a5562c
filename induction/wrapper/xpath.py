"""Running a wrapper's XPath.

It is XPath 1.0, so it can run no code and read no file. The one addition is parsel's `has-class("name")`,
which is written out as standard XPath before it runs.
"""

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from induction.page.model import Element

_STRING = r""""[^"]*"|'[^']*'"""
# Strings are matched too, so that one that holds the words "has-class" is passed over.
_HAS_CLASS = re.compile(rf"{_STRING}|(?<![\w-])has-class\(\s*({_STRING})\s*\)")


def standard_xpath(xpath: str) -> str:
    """`xpath` for any XPath 1.0 processor."""
    return _HAS_CLASS.sub(_written_out, xpath)


@lru_cache(maxsize=16384)
def compiled(xpath: str, smart: bool = False) -> etree.XPath:
    # A smart string knows its element, which is needed to tell whether a text node is hidden.
    selects_text = "text()" in xpath or "node()" in xpath
    return etree.XPath(standard_xpath(xpath), regexp=False, smart_strings=smart or selects_text)


def select(context: Element, xpath: str, *, smart: bool = False) -> list[Element | str]:
    """The elements, texts and attribute values that `xpath` gives. If `smart`, each knows its element."""
    result: Any = (compiled(xpath, True) if smart else compiled(xpath))(context)
    if isinstance(result, list):
        # Namespaces come as pairs, and hold no value.
        return [node for node in result if not isinstance(node, tuple)] if "namespace" in xpath else result
    return [result] if isinstance(result, str) else []


def select_elements(context: Element, xpath: str) -> list[Element]:
    return [node for node in select(context, xpath) if isinstance(node, Element)]


def exists(context: Element, xpath: str) -> bool:
    return bool(compiled(xpath)(context))


def check_xpath(xpath: str) -> None:
    """Raise ValueError unless `xpath` is valid. Stored types call this as they are loaded."""
    try:
        compiled(xpath)(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise ValueError(f"{xpath!r} is not valid XPath 1.0 ({error})") from error


def _written_out(match: re.Match[str]) -> str:
    if not (name := match[1]):
        return match[0]
    padded = f"{name[0]} {name[1:-1]} {name[0]}"
    # The plain search comes first because it rules out most elements at a third of the cost.
    return f'(contains(@class, {name}) and contains(concat(" ", normalize-space(@class), " "), {padded}))'
