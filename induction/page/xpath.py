"""Running a wrapper's XPath.

It is XPath 1.0, so it can run no code and read no file. The one addition is parsel's `has-class("name")`,
which is written out as standard XPath before it runs.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lxml import etree

from induction.page.model import Element

_STRING = r""""[^"]*"|'[^']*'"""
# Strings are matched too, so that one that holds the words "has-class" is passed over.
_HAS_CLASS = re.compile(rf"{_STRING}|(?<![\w-])has-class\(\s*({_STRING})\s*\)")
PREDICATE = re.compile(r"\[_*\]")
"""Finds them in an `outline`."""
_SEARCH = re.compile(r"//(?:[A-Za-z][\w-]*|\*|text\(\))(?:\[_*\])*(?=[/)| ]|$)")
# A comparison, a function that gives a truth, or a path.
_TEST = re.compile(
    r".*[=<>].*|(?:contains|starts-with|has-class|not)\(.*\)|[@.A-Za-z](?:[\w/.:@*\[\]-]|(?<=text)\(\))*"
)
_KNOWN_CALLS = (
    "last position count id local-name namespace-uri name string concat starts-with contains substring "
    "substring-before substring-after string-length normalize-space translate boolean not true false lang "
    "number sum floor ceiling round text node comment processing-instruction and or div mod"
).split()
_CALL = re.compile(r"(?<![\w.:-])(?!(?:and|or|div|mod|has-class|text|node)\b)[a-z][a-z-]*\(")
_UNKNOWN_NAME = re.compile(
    rf'\$[\w-]+|(?<![\w.-])(?!(?:{"|".join(_KNOWN_CALLS)})\s*\(|has-class\(\s*""\s*\))[A-Za-z_][\w.-]*(?=\s*\()'
)


def standard_xpath(xpath: str) -> str:
    """`xpath` for any XPath 1.0 processor."""
    return _HAS_CLASS.sub(_written_out, xpath)


@lru_cache(maxsize=16384)
def compiled(xpath: str, smart: bool = False) -> etree.XPath:
    # A smart string knows its element, which is needed to tell whether a text node is hidden.
    selects_text = "text()" in xpath or "node()" in xpath
    return etree.XPath(
        standard_xpath(_with_quick_searches(xpath)), regexp=False, smart_strings=smart or selects_text
    )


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


@lru_cache(maxsize=16384)
def check_xpath(xpath: str) -> None:
    """Raise ValueError unless `xpath` is valid. Stored types call this as they are loaded."""
    try:
        # libxml2 looks a name up only when it comes to it, and a predicate waits for a page that fits.
        if unknown := _UNKNOWN_NAME.search(re.sub(_STRING, '""', xpath)):
            raise ValueError(f"{unknown[0]} is not known")
        for part in (xpath, *(f"self::*[{call}]" for call in _calls(xpath))):
            compiled(part)(etree.Element("html"))
    except (etree.XPathError, ValueError) as error:
        raise ValueError(f"{xpath!r} is not valid XPath 1.0 ({error})") from error


def _calls(xpath: str) -> Iterator[str]:
    """Each call of a function that takes arguments, by itself."""
    shape = re.sub(_STRING, lambda match: "_" * len(match[0]), xpath)
    for call in _CALL.finditer(shape):
        depth = 0
        for place in range(call.end() - 1, len(shape)):
            depth += (shape[place] == "(") - (shape[place] == ")")
            if depth == 0:
                yield xpath[call.start() : place + 1]
                break


@lru_cache(maxsize=16384)
def outline(xpath: str) -> str:
    """The path with what is in its strings and its predicates blanked out, and of the same length."""
    shape, depth = [], 0
    for char in re.sub(_STRING, lambda match: "_" * len(match[0]), xpath):
        depth -= char == "]"
        shape.append("_" if depth else char)
        depth += char == "["
    return "".join(shape)


def searches(xpath: str) -> list[tuple[int, int]]:
    """Where the path has a step `//tag[…]` that counts no positions, and so may be run from any ancestor."""
    shape, found = outline(xpath), []
    for step in _SEARCH.finditer(shape):
        brackets = PREDICATE.finditer(shape, *step.span())
        if not any(counts_position(xpath[own.start() + 1 : own.end() - 1]) for own in brackets):
            found.append(step.span())
    return found


def counts_position(predicate: str) -> bool:
    """Whether it may: anything that is not plainly a test does."""
    shape = outline(predicate)
    return not _TEST.fullmatch(shape) or "last()" in shape or "position()" in shape


def _with_quick_searches(xpath: str) -> str:
    """Unlike `descendant::p`, libxml2 runs `//p[…]` from several starts in quadratic time."""
    for start, _ in reversed(searches(xpath)):
        xpath = f"{xpath[:start]}/descendant::{xpath[start + 2 :]}"
    return xpath


def _written_out(match: re.Match[str]) -> str:
    if not (name := match[1]):
        return match[0]
    padded = f"{name[0]} {name[1:-1]} {name[0]}"
    # The plain search comes first because it rules out most elements at a third of the cost.
    return f'(contains(@class, {name}) and contains(concat(" ", normalize-space(@class), " "), {padded}))'
