"""Chosen content as inert HTML or Markdown, with its structure kept and its links absolute."""

import re
from functools import cache, partial
from html import escape
from itertools import islice
from typing import Any, Literal, TypeAlias
from urllib.parse import quote

import nh3
from lxml import etree

from induction.page.blocks import Content, shown_text, text_blocks
from induction.page.code import LISTING_TAGS, is_gutter, is_listing, is_unended_line, language_of
from induction.page.hints import Role, roles
from induction.page.images import image_address
from induction.page.metadata import Origin
from induction.page.model import Document, Element, Slot
from induction.page.paths import common_ancestor, tag_of
from induction.page.stand_ins import StandIn, stand_in, stand_in_of_root
from induction.page.tags import BLOCK_TAGS, CELL_TAGS

ContentFormat: TypeAlias = Literal["markdown", "html"]

_KEPT_TAGS = frozenset(
    "a b blockquote br caption code dd del div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i img kbd li "
    "ol p pre s strong sub sup table tbody td tfoot th thead tr ul".split()
)
_EMPTY_TAGS = frozenset({"br", "hr", "img"})
_TABLE_PARTS = frozenset({"td", "th", "tr", "tbody", "thead", "tfoot"})
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
# Only the writer sets these: a listing's language, and the mark of a formula.
_OWN_ATTRIBUTES = {"pre": {"class"}, "span": {"class"}}
_SCHEME = re.compile(r"([^/?#:]*):")
_HAS_ADDRESS = re.compile(' (?:href|src)="')
# Readers of Markdown recurse. Only unclosed tags nest deeper, and their text is kept without them.
_MAX_NESTING = 60

_TEX = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$(?=[^$]{0,200}\\[a-zA-Z])[^$\s][^$]{0,400}\$|\\\([^$]{1,400}?\\\)|\\\[[^$]{1,2000}?\\\]"
)
# TeX ignores a space, and these would open a tag or a link for a reader that knows no formulas.
_OPENS_MARKUP = re.compile(r"<(?=\S)|\](?=[(\[:])")
# Markdown cannot end an emphasis and start one like it inside a word.
_SEAM = re.compile(r"</(b|strong|i|em)><\1>")
_MAY_END_ADDRESS = re.compile(r"[\s<>()]")
_BALANCED = re.compile(r"(?:[^()]|\([^()]*\))*")


def render(document: Document, content: Content, form: ContentFormat) -> str:
    if not content.blocks:
        return ""
    roots = content.roots or [_default_root(content)]
    writer = _Writer(content, Origin.of(document), form)
    markup = "\n".join(map(writer.write, roots))
    return _cleaner().clean(markup).strip() if form == "html" else to_markdown(markup)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(tags={*_KEPT_TAGS, "span"}, attributes=_ATTRIBUTES | _OWN_ATTRIBUTES, link_rel=None)


def _default_root(content: Content) -> Element:
    root = common_ancestor(block.box for block in content.blocks)
    return next(root.iterancestors("table"), root) if root.tag in _TABLE_PARTS - CELL_TAGS else root


class _Writer:
    """Writes the chosen text nodes, with the elements around them and the images among them."""

    def __init__(self, content: Content, origin: Origin, form: ContentFormat) -> None:
        self._origin = origin
        self._form = form
        self._escape = escaped if form == "markdown" else partial(escape, quote=False)
        self._skip = content.skip
        self._kept = {slot for block in content.blocks for slot in block.slots}
        self._with_kept_text = _holders(self._kept)

    def write(self, root: Element) -> str:
        parts: list[str] = []
        closers: list[str] = []
        depth = 0
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                closer = closers.pop()
                depth -= bool(closer)
                parts += (closer, "" if element is root else self._text(element.tail, (element, True)))
                continue
            substitute = stand_in_of_root(root) if element is root else stand_in(element)
            if self._form == "html" and element.tag in ("sup", "sub") and substitute and substitute.text:
                substitute = None
            if substitute is not None:
                self._add_stand_in(substitute, element, parts)
            elif element in self._with_kept_text and self._is_bare_listing(element):
                parts.append(self._listing(element))
            elif not self._is_left_out(element):
                opener, closer = self._tags(element, root) if depth < _MAX_NESTING else (" ", "")
                parts += (opener, self._text(element.text, (element, False)))
                closers.append(closer)
                depth += bool(closer)
                continue
            walk.skip_subtree()
            closers.append("")
        return "".join(parts)

    def _add_stand_in(self, substitute: StandIn, element: Element, parts: list[str]) -> None:
        if not substitute.text or element not in self._with_kept_text:
            # A block that is left out still ends the line.
            parts.append(" " if element.tag in BLOCK_TAGS - _TABLE_PARTS else "")
            return
        if substitute.is_cents:
            _strip_last_text(parts)
        text = escape(substitute.text, quote=False)
        parts.append(f'<span class="math">{text}</span>' if substitute.is_formula else text)

    def _is_bare_listing(self, element: Element) -> bool:
        """HTML keeps the links and emphasis in a `pre`; a fence cannot."""
        if element.tag == "table":
            return any(map(is_gutter, islice(element.iter("td"), 1)))
        return (
            element.tag in LISTING_TAGS
            and is_listing(element)
            and (self._form == "markdown" or element.tag != "pre")
        )

    def _listing(self, element: Element) -> str:
        """Code as its bare text, since highlighters' elements would break its lines."""
        lines = [block for block in text_blocks(element, self._skip) if block.slots[0] in self._kept]
        code = escape("\n".join(block.text for block in lines), quote=False)
        return _fenced(code, _language_class(lines[0].box if lines else element), self._form)

    def _is_left_out(self, element: Element) -> bool:
        if element in self._with_kept_text:
            return False
        if _is_picture(element):
            return False
        if element in self._skip:
            return True
        if element.tag in _EMPTY_TAGS or element.tag in _TABLE_PARTS:
            return False
        if element.tag in BLOCK_TAGS and next(element.iter("img"), None) is None:
            return True
        return bool(shown_text(element))

    def _text(self, text: str | None, slot: Slot) -> str:
        if not text or text.isspace():
            return text or ""
        return self._escape(text) if slot in self._kept else ""

    def _tags(self, element: Element, root: Element) -> tuple[str, str]:
        tag = tag_of(element)
        if tag == "pre":
            return f"<pre{_language_class(element)}>", "</pre>"
        if (
            tag == "span"
            and is_unended_line(element)
            and next(element.iterancestors("pre"), None) is not None
        ):
            return "", "\n"
        if tag not in _KEPT_TAGS or (element is root and tag in _TABLE_PARTS):
            return ("<div>", "</div>") if tag in BLOCK_TAGS else ("", "")
        attributes = self._attributes(element, tag) if tag in _ATTRIBUTES else ""
        if self._form == "markdown" and tag in ("a", "img") and not _HAS_ADDRESS.search(attributes):
            return "", ""
        return f"<{tag}{attributes}>", "" if tag in _EMPTY_TAGS else f"</{tag}>"

    def _attributes(self, element: Element, tag: str) -> str:
        written = ""
        for name in sorted(_ATTRIBUTES[tag]):
            value = image_address(element) if name == "src" else element.get(name)
            if value and name in ("href", "src"):
                value = self._origin.resolve(value)
                value = destination(value) if self._form == "markdown" else value
                value = value if _is_inert(value) else None
            if value:
                written += f' {name}="{escape(value)}"'
        return written


def _is_inert(address: str) -> bool:
    """Whether following it runs nothing. A browser passes over white space and controls in a scheme."""
    scheme = _SCHEME.match(address)
    return scheme is None or scheme[1].lower() in nh3.ALLOWED_URL_SCHEMES


def _fenced(code: str, language: str, form: ContentFormat) -> str:
    return f"<pre{language}>{code}</pre>" if form == "html" else f"<pre><code{language}>{code}</code></pre>"


def _language_class(listing: Element) -> str:
    language = language_of(listing)
    return f' class="language-{language}"' if language else ""


def _strip_last_text(parts: list[str]) -> None:
    for place in reversed(range(len(parts))):
        if not parts[place].startswith("<"):
            parts[place] = parts[place].rstrip()
            if parts[place]:
                return


def _is_picture(element: Element) -> bool:
    """A picture with its caption, whose text may be left out while the image stays."""
    return (element.tag == "figure" or Role.CAPTION in roles(element)) and element.find(".//img") is not None


def _holders(slots: set[Slot]) -> set[Element]:
    """Every element that has one of these text nodes somewhere inside it."""
    found: set[Element] = set()
    for element, is_tail in slots:
        holder = element.getparent() if is_tail else element
        while holder is not None and holder not in found:
            found.add(holder)
            holder = holder.getparent()
    return found


def destination(address: str) -> str:
    """Markdown ends an address at a space, or at a bracket that closes nothing."""
    if not _MAY_END_ADDRESS.search(address):
        return address
    ends = r"[\s<>]" if _BALANCED.fullmatch(address) else r"[\s<>()]"
    return re.sub(ends, lambda char: quote(char[0]), address)


def escaped(text: str) -> str:
    """The text as HTML for `to_markdown`. TeX that stands in it, for a script to draw, is a formula too."""
    html = escape(text, quote=False)
    return _TEX.sub(r'<span class="math">\g<0></span>', html) if "\\" in text or "$$" in text else html


def to_markdown(html: str) -> str:
    from turbohtml import parse_fragment

    return parse_fragment(_SEAM.sub("", html)).to_markdown(_options())


@cache
def _options() -> Any:
    from turbohtml import Markdown

    return Markdown(
        links=Markdown.Links(autolink=False),
        tables=Markdown.Tables(cell_blocks="text"),
        converters={"span": _formula},
    )


def _formula(span: Any, _: str) -> str:
    """Only a formula is in a `span`. Escaping would spoil its TeX."""
    tex = _OPENS_MARKUP.sub(r"\g<0> ", " ".join(span.text.split()))
    return tex.replace("|", r"\|") if span.closest("td, th") else tex
