"""What a page says about itself in its head."""

import re

from induction.page.blocks import shown_text
from induction.page.hiding import Hiding
from induction.page.model import Document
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
