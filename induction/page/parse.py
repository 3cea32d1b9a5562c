"""Bytes to a tree, with libxml2's departures from browsers settled once."""

import re
import threading
from collections.abc import Iterator
from itertools import takewhile

from lxml import etree

from induction.page.decoding import check_label, to_utf8, writable
from induction.page.links import absolute_url, host_in
from induction.page.mending import doubtful_end_tags, mended
from induction.page.model import Document, Element, Page, UnreadablePageError
from induction.page.tags import CELL_TAGS
from induction.redaction import public_address

_SNIFFED_CHARS = 1024
_MENDING_ROUNDS = 3
_DOCUMENT_START = re.compile(rb"<(?:!doctype|html)\b", re.IGNORECASE)
_DOCUMENT_END = re.compile(rb"</(?:body|html)\b", re.IGNORECASE)

# Void in browsers, but libxml2 nests whatever follows inside them.
_VOID_TAGS = ("wbr", "source", "embed", "track", "keygen", "bgsound")
# The standard's list of the tags that end a drawing or a formula, and the parts of those that may hold them.
_HTML_TAGS = tuple(
    "b big blockquote br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 hr i img li menu nobr ol p pre "
    "ruby s small span strong strike sub sup table tt u ul var".split()
)
_HTML_HOLDERS = ("foreignobject", "desc", "mtext", "mi", "mo", "mn", "ms", "annotation-xml")
_HEAD_TAGS = frozenset({"title", "meta", "link", "base", "style", "script", "noscript", "template"})
# A request to turn scripts on is shorter than this.
_NOTICE_LENGTH = 400


class _Parsers(threading.local):
    """A parser is costly to set up, and keeps its last errors, so each thread has its own."""

    def __init__(self) -> None:
        self.html = etree.HTMLParser(
            encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
        )


_PARSERS = _Parsers()


def parse(page: Page, *, only_links: bool = False) -> Document:
    """Raises UnreadablePageError for an empty, binary, oversized or mislabelled page.

    A caller that wants `only_links` gets a mislabelled page as a browser would read it.
    """
    encoding, markup = to_utf8(page)
    if not only_links:
        check_label(page, encoding)
    return parse_markup(page, encoding, markup)


def parse_markup(page: Page, encoding: str, markup: bytes) -> Document:
    """The same for a page that `to_utf8` has been called on."""
    markup = writable(markup)
    root, problems = _mended_tree(markup)
    if page.doubt:
        problems.insert(0, page.doubt)
    if _ends_abruptly(markup):
        problems.append("the page is cut short: it ends inside its text or a tag; fetch it again")
    body = _settled_body(root, markup)
    if (noscript := _scriptless_page(body)) is not None:
        noscript.tag = "div"
    return _document(page, root, body, tuple(problems[:1]), encoding)


def parse_cut(page: Page, encoding: str, whole: bytes, cut: bytes) -> Document | None:
    """A part of the page's `whole` markup. None where the rest may matter."""
    markup = writable(cut)
    root, problems = _mended_tree(markup)
    body = _settled_body(root, markup)
    if problems or page.doubt or _ends_abruptly(whole) or _scriptless_page(body) is not None:
        return None
    return _document(page, root, body, (), encoding)


def _document(page: Page, root: Element, body: Element, problems: tuple[str, ...], encoding: str) -> Document:
    base = _base_href(root)
    return Document(page, root, body, page.url or _declared_url(root, base), problems, encoding, base)


def _mended_tree(markup: bytes) -> tuple[Element, list[str]]:
    """With what the parser gave up on."""
    parser = _PARSERS.html
    root = _tree(markup, parser)
    # Mending one tag can show that libxml2 misread another, which it had swallowed.
    for _ in range(_MENDING_ROUNDS):
        names = doubtful_end_tags(markup, root, parser.error_log)
        if not names or (better := mended(markup, names)) == markup:
            break
        markup, root = better, _tree(better, parser)
    problems = []
    for entry in parser.error_log.filter_from_fatals():
        reason = entry.message.partition(", use XML")[0].strip()
        problems.append(f"the page is cut short at line {entry.line}: {reason}")
    return root, problems


def _settled_body(root: Element, markup: bytes) -> Element:
    body = _gather_body(root)
    # Few pages have any of these, and one search is quicker than one for each.
    tags = {element.tag for element in root.iter(*_VOID_TAGS, "svg", "math", "tbody", "thead")}
    if not tags.isdisjoint(_VOID_TAGS):
        _close_void_elements(root)
    if "svg" in tags or "math" in tags:
        _close_drawings(body, markup)
    if "tbody" in tags:
        _unwrap_implied_tbodies(body)
    if "thead" in tags:
        _add_implied_rows(body)
    return body


def parse_html(html: str, url: str | None = None) -> Document:
    """Parse markup that is already text."""
    return parse(Page(html.encode(), url or "", url, "text/html; charset=utf-8"))


def _tree(markup: bytes, parser: etree.HTMLParser) -> Element:
    root: Element | None = etree.fromstring(markup, parser)
    if root is None:
        raise UnreadablePageError("the page is empty")
    return root


def _ends_abruptly(markup: bytes) -> bool:
    """HTML may leave out its end tags, but a whole document that has none still ends on some tag."""
    if markup[-_SNIFFED_CHARS:].rstrip().endswith(b">") or not _DOCUMENT_START.search(
        markup, 0, _SNIFFED_CHARS
    ):
        return False
    return not _DOCUMENT_END.search(markup)


def _gather_body(root: Element) -> Element:
    """Move into the body what libxml2 left in the head, after `</body>` or after `</html>`."""
    body = next(root.iterchildren("body"), None)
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
        void.attrib.update(
            {name: value for name, value in element.items() if name.replace("-", "_").isidentifier()}
        )
        element.addprevious(void)
    _unwrap(root, swallowing)


def _close_drawings(body: Element, markup: bytes) -> None:
    """A browser ends an unclosed `svg` or `math` at the first HTML tag; libxml2 puts the rest inside it."""
    for tag in ("svg", "math"):
        drawings = list(body.iter(tag))
        if not drawings or len(drawings) <= markup.count(f"</{tag}".encode()):
            continue
        for drawing in reversed(drawings):
            for element in drawing.iter(_HTML_TAGS):
                if next(element.iterancestors(tag, *_HTML_HOLDERS)) is drawing:
                    _end_before(drawing, element)
                    break


def _end_before(outer: Element, element: Element) -> None:
    """Move `element`, and all that follows it inside `outer`, to just after `outer`."""
    moved = [element, *element.itersiblings()]
    for ancestor in takewhile(lambda ancestor: ancestor is not outer, element.iterancestors()):
        moved[-1].tail, ancestor.tail = (moved[-1].tail or "") + (ancestor.tail or ""), None
        moved += ancestor.itersiblings()
    moved[-1].tail, outer.tail = (moved[-1].tail or "") + (outer.tail or ""), None
    for part in reversed(moved):
        outer.addnext(part)


def _unwrap_implied_tbodies(body: Element) -> None:
    """A browser adds a bare `tbody` when it saves a page; both copies must give one tree."""
    bare = [element for element in body.iter("tbody") if not element.attrib]
    _unwrap(body, [e for e in bare if not _has_twin(e, preceding=True) and not _has_twin(e, preceding=False)])


def _add_implied_rows(body: Element) -> None:
    """A browser puts headings that stand straight in a `thead` into a row."""
    for head in list(body.iter("thead")):
        if len(head) and all(child.tag in CELL_TAGS for child in head):
            row = head.makeelement("tr")
            row.extend(list(head))
            head.append(row)


def _has_twin(element: Element, *, preceding: bool) -> bool:
    return next(element.itersiblings("tbody", preceding=preceding), None) is not None


def _scriptless_page(body: Element) -> Element | None:
    """No script runs here, so a `noscript` that holds most of the text is the page, not a notice."""
    # Nearly all hold a tracking image or a line, which is seen sooner than their text is measured.
    possible = (own for own in body.iter("noscript") if _raw_length(own) > _NOTICE_LENGTH)
    largest = max(possible, key=_text_length, default=None)
    size = 0 if largest is None else _text_length(largest)
    return largest if size > _NOTICE_LENGTH and 2 * size > _text_length(body, 2 * size) else None


def is_more_than_notice(noscript: Element) -> bool:
    return _text_length(noscript, _NOTICE_LENGTH) > _NOTICE_LENGTH


def _raw_length(element: Element) -> int:
    return len(etree.tostring(element, method="text", encoding=str, with_tail=False))


def _text_length(element: Element, enough: float = float("inf")) -> int:
    """Counted until it is more than enough."""
    length = 0
    for part in element.iter():
        if part.text and part.tag not in ("script", "style"):
            length += len(part.text.strip())
        if part.tail and part is not element:
            length += len(part.tail.strip())
        if length > enough:
            break
    return length


def _unwrap(root: Element, elements: list[Element]) -> None:
    if elements:
        for element in elements:
            element.tag = "induction-unwrap"
        etree.strip_tags(root, "induction-unwrap")


def _declared_url(root: Element, base: str) -> str | None:
    """A tool that mirrors a site turns the canonical link into a file's name, and leaves `og:url` alone."""
    return next((url for url in _declared_urls(root, base) if host_in(url)), None)


def _declared_urls(root: Element, base: str) -> Iterator[str]:
    for link in root.iter("link"):
        if (link.get("rel") or "").strip().lower() == "canonical" and (href := link.get("href")):
            yield public_address(absolute_url(base, href))
            break
    for meta in root.iter("meta"):
        if (meta.get("property") or meta.get("name")) == "og:url" and (content := meta.get("content")):
            yield public_address(absolute_url(base, content.strip()))
            break
    yield base


def _base_href(root: Element) -> str:
    return next(
        (public_address(href.strip()) for base in root.iter("base") if (href := base.get("href"))), ""
    )
