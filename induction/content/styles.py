"""A page's style sheets as text, read from its own source and never from the network."""

import posixpath
import re
from collections.abc import Callable
from typing import TypeAlias

from w3lib.encoding import html_to_unicode

from induction.page.links import absolute_url
from induction.page.model import Document, Element, Page

ReadSheet: TypeAlias = Callable[[Page, str], bytes | None]
"""The bytes that a page's link refers to, or None if the page's source does not hold them."""

# Large sites link some dozens of sheets; more is a loop of imports.
MAX_SHEETS = 200

_REFERENCE = re.compile(
    r"""/\*.*?(?:\*/|\Z)
    | @import\s*(?:url\(\s*)?["']?(?P<sheet>[^"')\s;]{1,2000})["']?\s*\)?(?P<media>[^;{}]{0,500});
    | url\(\s*["']?(?P<file>[^"')\s]{1,2000})["']?\s*\)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
_LAYER = re.compile(r"\blayer\b(?:\([^)]*\))?|\bsupports\(.*\)", re.IGNORECASE)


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


class Styles:
    """Turns one page's `<style>` and `<link>` elements into CSS with the imports filled in."""

    def __init__(self, document: Document, read: ReadSheet, relocate: Callable[[str], str] = str) -> None:
        self.relocate = relocate
        """Turns a link of the page into one that works where the CSS will be."""
        self._page = document.page
        self._read = read
        self._base = next((href for base in document.root.iter("base") if (href := base.get("href"))), "")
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
        if address in importers or self._allowance < 0 or (raw := self._read(self._page, address)) is None:
            return None
        _, css = html_to_unicode("text/css; charset=utf-8", raw)
        return self._expand(css, address, (*importers, address))

    def _expand(self, css: str, address: str, importers: tuple[str, ...]) -> str:
        def replace(match: re.Match[str]) -> str:
            if match["file"] and not match["file"].startswith(("#", "data:")):
                return f'url("{self.relocate(resolve(address, match["file"]))}")'
            if not match["sheet"]:
                return match[0]
            target = resolve(address, match["sheet"])
            imported, media = self._sheet(target, importers), _LAYER.sub("", match["media"]).strip()
            if imported is None:
                return f'@import url("{self.relocate(target)}"){match["media"]};'
            return f"@media {media} {{{imported}}}" if media else imported

        return _REFERENCE.sub(replace, css)


def resolve(base: str, reference: str) -> str:
    """Like `urljoin`, but a relative base keeps its leading `..`."""
    reference = reference.strip()
    if any(address.startswith("/") or _SCHEME.match(address) for address in (base, reference)):
        return absolute_url(base, reference)
    return posixpath.join(posixpath.dirname(base.partition("?")[0]), reference)
