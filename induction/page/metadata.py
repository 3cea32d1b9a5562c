"""What a page says about itself in its head: its headline, its base address and its language."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from induction.page.blocks import shown_text
from induction.page.hiding import Hiding
from induction.page.links import absolute_url
from induction.page.model import Document, Element
from induction.page.tokens import fold, squeeze
from induction.page.visibility import hiding_on_page

_TITLE_SEPARATOR = re.compile(r" [-–—·»«/:]+ | ?[|｜_] ?")
# A heading that is a smaller part of the title than this is the site's or the section's name.
_HEADLINE_SHARE = 0.4


def meta_content(document: Document, *names: str) -> str | None:
    """The content of the first of these lower-case `<meta>` names or properties that the page has."""
    found: dict[str, str] = {}
    for meta in document.root.iter("meta"):
        name = (meta.get("property") or meta.get("name") or "").lower()
        if name in names and (content := squeeze(meta.get("content") or "")):
            found.setdefault(name, content)
    return next((found[name] for name in names if name in found), None)


def window_title(document: Document) -> str | None:
    """The text of `<title>`, which often holds the site's name too."""
    for title in document.root.iter("title"):
        if next(title.iterancestors("svg"), None) is None:
            return squeeze(title.text or "") or None
    return None


def headline(document: Document) -> str | None:
    """The page's own headline, judged from this page alone."""
    declared = meta_content(document, "og:title", "twitter:title") or window_title(document)
    headings = [(h, text) for h in document.body.iter("h1", "h2", "h3") if (text := shown_text(h))]
    if not declared:
        shown = (text for h, text in headings if h.tag == "h1" and hiding_on_page(h) < Hiding.SWITCHED_OFF)
        return next(shown, None)
    folded = fold(declared)
    echoes = [
        text for _, text in headings if len(text) >= _HEADLINE_SHARE * len(folded) and fold(text) in folded
    ]
    return max(echoes or _TITLE_SEPARATOR.split(declared), key=len) or None


@dataclass(frozen=True)
class Origin:
    """The default is a page of which nothing is known."""

    base: str = ""
    """What relative links are relative to."""
    encoding: str = "utf-8"
    root: Element | None = field(default=None, compare=False)

    @classmethod
    def of(cls, document: Document) -> "Origin":
        base = absolute_url(document.url or "", document.base) if document.url or document.base else ""
        return cls(base, document.encoding, document.root)

    @cached_property
    def locale(self) -> str:
        """The language tag that the page declares, in lower case. Only typed fields ask for it."""
        if self.root is None:
            return ""
        tag = _tag(self.root.get("lang") or self.root.get("xml:lang"))
        if "-" in tag:
            return tag
        for other in _other_tags(self.root):
            # Plugins write en_US unless they are told otherwise, so its country is not believed.
            other = "en" if other == "en-us" else other
            if not tag or other.startswith(f"{tag}-"):
                tag = other
        return tag

    def resolve(self, link: str) -> str:
        return absolute_url(self.base, link, self.encoding)


def _other_tags(root: Element) -> list[str]:
    tags = [_tag(body.get("lang")) for body in root.iterchildren("body")]
    for meta in root.iterfind("head/meta"):
        name = meta.get("http-equiv") or meta.get("property") or meta.get("name") or ""
        if name.lower() in ("content-language", "og:locale"):
            tags.append(_tag(meta.get("content")))
    return tags


def _tag(declared: str | None) -> str:
    """A list of languages says nothing of this page's."""
    return "" if not declared or "," in declared else declared.strip().lower().replace("_", "-")
