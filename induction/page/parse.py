"""Bytes to a tree, with libxml2's departures from browsers settled once."""

import re
import threading
from codecs import BOM_UTF8

from lxml import etree
from w3lib.encoding import html_to_unicode, resolve_encoding

from induction.page.links import absolute_url
from induction.page.model import MAX_PAGE_BYTES, Document, Element, Page, UnreadablePageError

# These parse, but lxml refuses to write them back into a tree.
_CONTROLS = bytes([*range(9), 11, *range(14, 32)])
_UNWRITABLE_REFERENCE = re.compile(
    rb"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0*(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)
_FORM_FEED_TO_SPACE = bytes.maketrans(b"\f", b" ")
# Random bytes are 11% control characters; text has a stray one at most.
_BINARY_SHARE = 0.05
_SNIFFED_CHARS = 1024
_CONTROL = re.compile(f"[{re.escape(_CONTROLS.decode())}]")
_DOCUMENT_START = re.compile(rb"<(?:!doctype|html)\b", re.IGNORECASE)
_DOCUMENT_END = re.compile(rb"</(?:body|html)\b", re.IGNORECASE)

# Void in browsers, but libxml2 nests whatever follows inside them.
_VOID_TAGS = ("wbr", "source", "embed", "track", "keygen", "bgsound")
_HEAD_TAGS = frozenset({"title", "meta", "link", "base", "style", "script", "noscript", "template"})
# A request to turn scripts on is shorter than this.
_NOTICE_LENGTH = 400
_SHOWN_TEXTS = etree.XPath("descendant::text()[not(parent::script or parent::style)]", smart_strings=False)


class _Parsers(threading.local):
    """A parser is costly to set up, and keeps its last errors, so each thread has its own."""

    def __init__(self) -> None:
        self.html = etree.HTMLParser(
            encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
        )


_PARSERS = _Parsers()


def parse(page: Page) -> Document:
    """Raises UnreadablePageError for an empty, binary or oversized page."""
    parser = _PARSERS.html
    encoding, markup = _utf8(page)
    root: Element | None = etree.fromstring(markup, parser)
    if root is None:
        raise UnreadablePageError("the page is empty")
    problems = tuple(
        f"the page is cut short at line {entry.line}: {entry.message.partition(', use XML')[0].strip()}"
        for entry in parser.error_log.filter_from_fatals()
    )
    if _ends_abruptly(markup):
        problems += ("the page is cut short: it ends inside its text or a tag; fetch it again",)
    body = _gather_body(root)
    _close_void_elements(root)
    _unwrap_implied_tbodies(body)
    _show_scriptless_page(body)
    return Document(page, root, body, page.url or _declared_url(root), problems[:1], encoding)


def parse_html(html: str, url: str | None = None) -> Document:
    """Parse markup that is already text."""
    return parse(Page(html.encode(), url or "", url, "text/html; charset=utf-8"))


def check_encoding(name: str | None) -> None:
    """Raise ValueError for a name that `parse` would pass over."""
    if name is not None and resolve_encoding(name) is None:
        raise ValueError(f"'{name}' is not an encoding; use a name such as utf-8 or windows-1251")


def _utf8(page: Page) -> tuple[str, bytes]:
    if page.problem:
        raise UnreadablePageError(page.problem)
    if len(page.body) > MAX_PAGE_BYTES:
        raise UnreadablePageError(f"the page is larger than the limit of {MAX_PAGE_BYTES >> 20} MB")
    encoding, text = html_to_unicode(page.content_type, page.body, url=page.url)
    start = text[:_SNIFFED_CHARS]
    if len(_CONTROL.findall(start)) > _BINARY_SHARE * len(start):
        raise UnreadablePageError("the page is binary data, not HTML")
    markup = page.body.removeprefix(BOM_UTF8)
    # Most pages are sound UTF-8 already, and copying a large one costs a tenth of its whole extraction.
    if encoding != "utf-8" or any(sign in text for sign in "\ufffd\ufffe\uffff"):
        markup = text.replace("\ufffe", "").replace("\uffff", "").encode(errors="replace")
    markup = _UNWRITABLE_REFERENCE.sub(b"", markup.translate(_FORM_FEED_TO_SPACE, _CONTROLS))
    if not markup or markup.isspace():
        raise UnreadablePageError("the page is empty")
    return encoding, markup


def _ends_abruptly(markup: bytes) -> bool:
    """HTML may leave out its end tags, but a whole document that has none still ends on some tag."""
    if markup[-_SNIFFED_CHARS:].rstrip().endswith(b">") or not _DOCUMENT_START.search(
        markup, 0, _SNIFFED_CHARS
    ):
        return False
    return not _DOCUMENT_END.search(markup)


def _gather_body(root: Element) -> Element:
    """Move into the body what libxml2 left in the head, after `</body>` or after `</html>`."""
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    early = [child for head in root.iterchildren("head") for child in head if child.tag not in _HEAD_TAGS]
    early += [child for child in reversed(list(body.itersiblings(preceding=True))) if child.tag != "head"]
    if early:
        early[-1].tail, body.text = (early[-1].tail or "") + (body.text or ""), None
        body[:0] = early
    if body.tail and not body.tail.isspace():
        _append_text(body, body.tail)
        body.tail = None
    late = [*body.itersiblings(), *root.itersiblings()]
    if late:
        body.extend(late)
        etree.strip_tags(body, "html", "head", "body")
    return body


def _append_text(parent: Element, text: str) -> None:
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def _close_void_elements(root: Element) -> None:
    """Give each one's start tag to a new, empty element, and unwrap what it swallowed."""
    swallowing = [element for element in root.iter(_VOID_TAGS) if element.text or len(element)]
    for element in swallowing:
        void = element.makeelement(element.tag)
        void.attrib.update({name: value for name, value in element.items() if name.isidentifier()})
        element.addprevious(void)
    _unwrap(root, swallowing)


def _unwrap_implied_tbodies(body: Element) -> None:
    """A browser adds a bare `tbody` when it saves a page; both copies must give one tree."""
    bare = [element for element in body.iter("tbody") if not element.attrib]
    _unwrap(body, [e for e in bare if not _has_twin(e, preceding=True) and not _has_twin(e, preceding=False)])


def _has_twin(element: Element, *, preceding: bool) -> bool:
    return next(element.itersiblings("tbody", preceding=preceding), None) is not None


def _show_scriptless_page(body: Element) -> None:
    """No script runs here, so a `noscript` that holds most of the text is the page, not a notice."""
    largest = max(body.iterchildren("noscript"), key=_text_length, default=None)
    if (
        largest is not None
        and (size := _text_length(largest)) > _NOTICE_LENGTH
        and 2 * size > _text_length(body)
    ):
        largest.tag = "div"


def _text_length(element: Element) -> int:
    return sum(len(text.strip()) for text in _SHOWN_TEXTS(element))


def _unwrap(root: Element, elements: list[Element]) -> None:
    if elements:
        for element in elements:
            element.tag = "induction-unwrap"
        etree.strip_tags(root, "induction-unwrap")


def _declared_url(root: Element) -> str | None:
    base = base_href(root)
    for link in root.iter("link"):
        if (link.get("rel") or "").strip().lower() == "canonical" and (href := link.get("href")):
            return absolute_url(base, href)
    return base or None


def base_href(root: Element) -> str:
    return next((href.strip() for base in root.iter("base") if (href := base.get("href"))), "")
