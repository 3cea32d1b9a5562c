"""Running a wrapper's XPath. It is XPath 1.0 with no extension, so it can run no code and read no file."""

from functools import lru_cache
from typing import Any

from lxml import etree

from induction.page.model import Element


@lru_cache(maxsize=16384)
def compiled(xpath: str) -> etree.XPath:
    return etree.XPath(xpath, regexp=False, smart_strings=False)


def select(context: Element, xpath: str) -> list[Element | str]:
    """The elements, texts and attribute values that `xpath` gives."""
    result: Any = compiled(xpath)(context)
    if isinstance(result, list):
        return result
    return [result] if isinstance(result, str) else []


def select_elements(context: Element, xpath: str) -> list[Element]:
    return [node for node in select(context, xpath) if isinstance(node, Element)]


def check_xpath(xpath: str) -> None:
    """Raise ValueError unless `xpath` is valid. Stored types call this as they are loaded."""
    try:
        compiled(xpath)(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise ValueError(f"{xpath!r} is not valid XPath 1.0 ({error})") from error


def exists(context: Element, xpath: str) -> bool:
    return bool(compiled(xpath)(context))
