"""A page's style sheets as text, read from its own source and never from the network.

Imports are filled in, and addresses are rewritten so that they work from wherever the CSS will be:

    css/a.css:        @import "sub/b.css" print;
    css/sub/b.css:    p {background: url(dot.png)}
    give              @media print {p {background: url("css/sub/dot.png")}}
"""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple, TypeAlias

import tinycss2
from tinycss2.ast import LiteralToken, Node
from tinycss2.serializer import serialize_string_value
from w3lib.encoding import html_to_unicode

from induction.page.links import absolute_url
from induction.page.model import Document, Element, Page

ReadSheet: TypeAlias = Callable[[Page, str], bytes | None]
"""The bytes that a page's link refers to, or None if the page's source does not hold them."""

# Large sites link some dozens of sheets; more is a loop of imports.
MAX_SHEETS = 200

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
# Stands for a reference while a sheet is written out. The parser leaves no NUL of the sheet's own.
_GAP = LiteralToken(0, 0, "\0")
# What an escape can spell, but no HTML file can hold.
_UNWRITABLE = re.compile("[\x01-\x08\x0b\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def no_sheets(page: Page, reference: str) -> None:
    """The `ReadSheet` for a page that came alone."""


def is_style(element: Element) -> bool:
    """Whether a browser takes style rules from the element."""
    if element.tag == "link":
        relations = element.get("rel", "").lower().split()
        if "stylesheet" not in relations or "alternate" in relations or not element.get("href"):
            return False
    elif element.tag != "style":
        return False
    return next(element.iterancestors("noscript", "template"), None) is None


class _Reference(NamedTuple):
    """A `url()`, or a whole `@import` rule."""

    address: str
    is_import: bool = False
    conditions: str = ""
    """All that follows an import's address."""
    media: str = ""
    """The media query among the conditions."""


class Styles:
    """Turns one page's `<style>` and `<link>` elements into CSS with the imports filled in."""

    def __init__(self, document: Document, read: ReadSheet, relocate: Callable[[str], str] = str) -> None:
        self.relocate = relocate
        """Turns a link of the page into one that works where the CSS will be."""
        self._page = document.page
        self._read = read
        hrefs = (base.get("href", "") for base in document.root.iter("base"))
        self._base = next(filter(None, hrefs), "")
        self._allowance = MAX_SHEETS

    def css(self, element: Element) -> str | None:
        """CSS that can stand inside `<style>`; None for a link that the source does not hold."""
        if element.tag == "style":
            css: str | None = self._expand(element.text or "", self._base, ())
        else:
            css = self._sheet(resolve(self._base, element.get("href", "")), ())
        return css and css.replace("</", "<\\/")

    def inline(self, declarations: str) -> str:
        """A `style` attribute with its addresses relocated."""
        return self._expand(declarations, self._base, ())

    def _sheet(self, address: str, importers: tuple[str, ...]) -> str | None:
        self._allowance -= 1
        if address in importers or self._allowance < 0:
            return None
        raw = self._read(self._page, address)
        if raw is None:
            return None
        _, css = html_to_unicode("text/css; charset=utf-8", raw)
        return self._expand(css, address, (*importers, address))

    def _expand(self, css: str, address: str, importers: tuple[str, ...]) -> str:
        texts, references = _split(css)
        pieces = [texts[0]]
        for reference, text in zip(references, texts[1:], strict=True):
            pieces += [self._rewritten(reference, resolve(address, reference.address), importers), text]
        return _UNWRITABLE.sub("\ufffd", "".join(pieces))

    def _rewritten(self, reference: _Reference, target: str, importers: tuple[str, ...]) -> str:
        url = f'url("{serialize_string_value(self.relocate(target))}")'
        if not reference.is_import:
            return url
        imported = self._sheet(target, importers)
        if imported is None:
            return f"@import {url}{reference.conditions};"
        if reference.media:
            return f"@media {reference.media} {{{imported}}}"
        return imported


@lru_cache(maxsize=64)
def _split(css: str) -> tuple[list[str], list[_Reference]]:
    """The texts between a sheet's references, and the references. Cached, as a site's pages share sheets."""
    if "url(" not in css.lower() and "@import" not in css.lower():
        return [css], []
    references: list[_Reference] = []
    try:
        tokens = _take_references(tinycss2.parse_component_value_list(css), references)
        return tinycss2.serialize(tokens).split(_GAP.value), references
    except (RecursionError, ValueError):
        # Hundreds of nested brackets, or a number with thousands of digits.
        return [""], []


def _take_references(tokens: list[Node], references: list[_Reference]) -> list[Node]:
    """The tokens with a gap in place of each reference, which is added to `references`."""
    kept = []
    remaining = iter(tokens)
    for token in remaining:
        address = _url(token)
        if token.type == "at-keyword" and token.lower_value == "import":
            rule = _import_rule(takewhile(lambda inner: inner != ";", remaining))
            if not rule:
                continue
            references.append(rule)
            token = _GAP
        elif address and not address.startswith(("#", "data:")):
            references.append(_Reference(address))
            token = _GAP
        elif token.type == "function":
            token.arguments = _take_references(token.arguments, references)
        elif token.type.endswith(" block"):
            token.content = _take_references(token.content, references)
        kept.append(token)
    return kept


def _import_rule(tokens: Iterable[Node]) -> _Reference | None:
    """From what stands between `@import` and the semicolon. None if that is no address."""
    rest = list(dropwhile(lambda token: token.type in ("whitespace", "comment"), tokens))
    if not rest:
        return None
    first, *conditions = rest
    address = first.value if first.type == "string" else _url(first)
    if not address:
        return None
    media = []
    for token in conditions:
        name = token.lower_name if token.type == "function" else token.serialize().lower()
        if name not in ("layer", "supports"):
            media.append(token)
    return _Reference(address, True, tinycss2.serialize(conditions), tinycss2.serialize(media).strip())


def _url(token: Node) -> str:
    """What `url(a.png)` or `url("a.png")` names; empty for any other token."""
    if token.type == "url":
        return str(token.value)
    if token.type == "function" and token.lower_name == "url":
        for argument in token.arguments:
            if argument.type == "string":
                return str(argument.value)
    return ""


def resolve(base: str, reference: str) -> str:
    """Like `urljoin`, but a relative base keeps its leading `..`."""
    reference = reference.strip()
    if any(address.startswith("/") or _SCHEME.match(address) for address in (base, reference)):
        return absolute_url(base, reference)
    return posixpath.join(posixpath.dirname(base.partition("?")[0]), reference)
