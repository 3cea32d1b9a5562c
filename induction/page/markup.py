"""Chosen content as inert HTML or Markdown, with its structure kept and its links absolute."""

from html import escape
from typing import Literal, TypeAlias

import nh3
from lxml import etree

from induction.page.blocks import BLOCK_TAGS, CELL_TAGS, INVISIBLE_TAGS, Content, Slot, text_blocks
from induction.page.hints import Role, roles
from induction.page.model import Document, Element
from induction.page.origin import Origin
from induction.page.paths import common_ancestor, tag_of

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
# The Markdown writer recurses. Only unclosed tags nest deeper, and their text is kept without them.
_MAX_NESTING = 60


def render(document: Document, content: Content, form: ContentFormat) -> str:
    if not content.blocks:
        return ""
    roots = content.roots or [_default_root(content)]
    writer = _Writer(content, Origin.of(document))
    markup = "\n".join(map(writer.write, roots))
    html = nh3.clean(markup, tags=set(_KEPT_TAGS), attributes=_ATTRIBUTES, link_rel=None).strip()
    return html if form == "html" else _markdown(html)


def _default_root(content: Content) -> Element:
    root = common_ancestor(block.box for block in content.blocks)
    return next(root.iterancestors("table"), root) if root.tag in _TABLE_PARTS - CELL_TAGS else root


def _markdown(html: str) -> str:
    from markdownify import markdownify

    # escape_misc keeps text such as "<script>" or "[a](b)" from becoming markup.
    return markdownify(
        html, heading_style="ATX", bullets="-", escape_misc=True, table_infer_header=True
    ).strip()


class _Writer:
    """Writes the chosen text nodes, with the elements around them and the images among them."""

    def __init__(self, content: Content, origin: Origin) -> None:
        self._origin = origin
        self._skip = content.skip
        self._kept = {slot for block in content.blocks for slot in block.slots}
        self._with_kept_text = _holders(self._kept)

    def write(self, root: Element) -> str:
        with_text = _holders({slot for block in text_blocks(root) for slot in block.slots})
        parts: list[str] = []
        closers: list[str] = []
        depth = 0
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                closer = closers.pop()
                depth -= bool(closer)
                parts += (closer, "" if element is root else self._text(element.tail, (element, True)))
            elif self._is_left_out(element, with_text):
                walk.skip_subtree()
                closers.append("")
            else:
                opener, closer = self._tags(element, root) if depth < _MAX_NESTING else (" ", "")
                parts += (opener, self._text(element.text, (element, False)))
                closers.append(closer)
                depth += bool(closer)
        return "".join(parts)

    def _is_left_out(self, element: Element, with_text: set[Element]) -> bool:
        if element in self._with_kept_text:
            return False
        if element.tag in INVISIBLE_TAGS:
            return True
        if _is_picture(element):
            return False
        if element in self._skip:
            return True
        if element.tag in _EMPTY_TAGS or element.tag in _TABLE_PARTS:
            return False
        return element in with_text or (element.find(".//img") is None and element.tag in BLOCK_TAGS)

    def _text(self, text: str | None, slot: Slot) -> str:
        return escape(text, quote=False) if text and (slot in self._kept or text.isspace()) else ""

    def _tags(self, element: Element, root: Element) -> tuple[str, str]:
        tag = tag_of(element)
        if tag not in _KEPT_TAGS or (element is root and tag in _TABLE_PARTS):
            return ("<div>", "</div>") if tag in BLOCK_TAGS else ("", "")
        values = {name: element.get(name) for name in sorted(_ATTRIBUTES.get(tag, ()))}
        if tag == "img":
            # Lazy loading leaves a placeholder in src.
            values["src"] = element.get("data-src") or values["src"]
        attributes = "".join(
            f' {name}="{escape(self._origin.resolve(value) if name in ("href", "src") else value)}"'
            for name, value in values.items()
            if value
        )
        return f"<{tag}{attributes}>", "" if tag in _EMPTY_TAGS else f"</{tag}>"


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
