"""Where a browser puts a page's text."""

from dataclasses import dataclass

import msgspec
from lxml import etree

from induction.content.copying import copy_tree, doctype, remove
from induction.content.outline import Outline, OutlineNode
from induction.content.segments import Box
from induction.content.styles import ReadSheet, Styles, is_style
from induction.content.tab import measure
from induction.page.hiding import own_hiding
from induction.page.model import Document, Element
from induction.page.visibility import hiding

# Some pages hide everything until a script has run. One that shows less of its prose loses its styles.
_SHOWN_SHARE = 0.1
_UNUSED_TAGS = frozenset(
    {"script", "noscript", "template", "meta", "base", "link", "source", "frame", "title"}
)
_LOADING_ATTRIBUTES = ("src", "srcset", "srcdoc", "data", "poster", "background", "alt")


class Font(msgspec.Struct, frozen=True):
    size: float
    bold: bool
    family: str


class RenderedLines(msgspec.Struct, frozen=True):
    """How a text block is shown."""

    box: Box
    font: Font


class Frame(msgspec.Struct, frozen=True):
    """How an element that is not inline is shown."""

    box: Box
    display: str
    background: str | None
    bordered: bool
    clips: bool


class _Measures(msgspec.Struct):
    lines: dict[int, RenderedLines]
    frames: dict[int, Frame]


@dataclass(frozen=True, slots=True)
class Rendering:
    lines: dict[int, RenderedLines]
    """By the block's place in the outline; hidden blocks are absent."""
    frames: dict[OutlineNode, Frame]


def render_layout(document: Document, page: Outline, read_sheet: ReadSheet) -> Rendering:
    """Raises UnreadablePageError if the browser fails on this page, and InductionError if there is none."""
    rendering = _measure(_marked_up(document, page, Styles(document, read_sheet)), page)
    if sum(page.prose[index] for index in rendering.lines) < _SHOWN_SHARE * page.nodes[0].prose:
        return _measure(_marked_up(document, page, None), page)
    return rendering


def _measure(html: str, page: Outline) -> Rendering:
    measures = msgspec.json.decode(measure(html), type=_Measures)
    count = len(page.nodes)
    frames = {page.nodes[number]: frame for number, frame in measures.frames.items() if number < count}
    return Rendering({i: lines for i, lines in measures.lines.items() if i < len(page.blocks)}, frames)


def _marked_up(document: Document, page: Outline, styles: Styles | None) -> str:
    """The page with its style sheets inside it, nothing to load, and the marks that measure.js reads."""
    copies = copy_tree(document)
    for element, copy in copies.items():
        for name in _LOADING_ATTRIBUTES if styles else (*_LOADING_ATTRIBUTES, "style", "hidden"):
            copy.attrib.pop(name, None)
        copy.attrib.pop("data-induction", None)
        if styles and own_hiding(element) and not hiding(element):
            # A tab, or a body that waits for a script.
            copy.attrib.pop("hidden", None)
            copy.set("style", "display:revert!important;visibility:visible!important")
        if is_style(element):
            copy.tag, copy.text = "style", styles.css(element) if styles else None
    for number, node in enumerate(page.nodes):
        copies[node.element].set("data-induction", str(number))
    for number, block in enumerate(page.blocks):
        for element, is_tail in block.slots:
            _mark_text(copies[element], is_tail, number)
    root = copies[document.root]
    remove(root, list(root.iter(*_UNUSED_TAGS)))
    return doctype(document) + etree.tostring(root, method="html", encoding="unicode")


def _mark_text(element: Element, is_tail: bool, number: int) -> None:
    marker = etree.Comment(str(number))
    if is_tail:
        marker.tail, element.tail = element.tail, None
        element.addnext(marker)
    else:
        marker.tail, element.text = element.text, None
        element.insert(0, marker)
