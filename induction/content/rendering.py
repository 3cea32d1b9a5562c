"""Where a browser puts a page's text, as a tree of visual blocks.

A copy of the page gets its style sheets inside it, and a number on each element and each text block:

    <p class="lead">Hello</p>   becomes   <p class="lead" data-induction="3"><!--0-->Hello</p>

measure.js gives each number's box, font and background. What the styles hide has no box, and is left out.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from lxml import etree

from induction.content.browser import measure
from induction.content.copying import copy_tree, doctype, remove
from induction.content.outline import Outline, OutlineNode
from induction.content.segments import LANDMARK_TAGS, WINDOW_WIDTH, Box, bounding
from induction.content.styles import ReadSheet, Styles, is_style
from induction.page.hiding import own_hiding
from induction.page.model import Document, Element
from induction.page.visibility import hiding

# Some pages hide everything until a script has run. One that shows less of its prose loses its styles.
_SHOWN_SHARE = 0.1
_UNUSED_TAGS = frozenset(
    {"script", "noscript", "template", "meta", "base", "link", "source", "frame", "title"}
)
_LOADING_ATTRIBUTES = ("src", "srcset", "srcdoc", "data", "poster", "background", "alt")

# Text for screen readers alone is clipped to a pixel or two.
_CLIPPED = 2
_ARRANGING_DISPLAYS = frozenset({"flex", "inline-flex", "grid", "inline-grid", "table-row"})
_WHOLE_TAGS = frozenset({"p", "pre", "figure", "blockquote"})


class Font(msgspec.Struct, frozen=True):
    size: float
    bold: bool
    family: str


class RenderedLines(msgspec.Struct, frozen=True):
    """How a text block is shown."""

    box: Box
    font: Font


class RenderedElement(msgspec.Struct, frozen=True):
    """How an element that is not inline is shown."""

    box: Box
    display: str
    background: str | None
    bordered: bool
    clips: bool


class _Measures(msgspec.Struct):
    """What measure.js gives, by place in the outline. Hidden blocks are absent."""

    lines: dict[int, RenderedLines]
    frames: dict[int, RenderedElement]


class _Backdrop(NamedTuple):
    """What a node's text is shown against and set in."""

    background: str | None
    column: Box


@dataclass(slots=True, eq=False)
class Visual:
    """A text block, or an element that shows several."""

    box: Box
    """Around the text alone, since an element's own box ignores floats and includes padding."""
    first: int
    """The place in the outline of its first visible block."""
    font: Font
    """That of its first block."""
    background: str | None
    column: Box
    """The room that it is set in."""
    parts: list["Visual"] = field(default_factory=list)
    nodes: list[OutlineNode] = field(default_factory=list)
    """The elements that show exactly this text, innermost first."""
    frames: list[RenderedElement] = field(default_factory=list)

    @property
    def is_landmark(self) -> bool:
        return any(node.tag in LANDMARK_TAGS or node.is_boilerplate for node in self.nodes)

    @property
    def is_bordered(self) -> bool:
        return any(frame.bordered for frame in self.frames)

    @property
    def arranges_parts(self) -> bool:
        """Whether its parts are the items of a flex box, a grid or a table row."""
        return bool(self.parts and self.frames) and self.frames[0].display in _ARRANGING_DISPLAYS

    @property
    def is_whole(self) -> bool:
        """Whether it is one piece of text, never to be divided."""
        return not self.parts or self.nodes[0].tag in _WHOLE_TAGS

    def texts(self) -> list["Visual"]:
        """Its text blocks, in document order."""
        found, stack = [], [self]
        while stack:
            visual = stack.pop()
            stack += reversed(visual.parts)
            if not visual.parts:
                found.append(visual)
        return found


def visual_tree(document: Document, page: Outline, read_sheet: ReadSheet) -> Visual | None:
    """All that the page shows, with chains of wrappers collapsed; None if it shows no text.

    Raises UnreadablePageError if the browser fails on this page, and InductionError if there is none.
    """
    measures = _measure(document, page, Styles(document, read_sheet))
    if sum(page.prose[index] for index in measures.lines) < _SHOWN_SHARE * page.nodes[0].prose:
        measures = _measure(document, page, None)
    frames = {node: measures.frames.get(number) for number, node in enumerate(page.nodes)}
    backdrops = _backdrops(frames)
    parts: dict[OutlineNode, list[Visual]] = {node: [] for node in page.nodes}
    for index, lines in measures.lines.items():
        holder = page.holders[index]
        if holder in backdrops:
            parts[holder].append(Visual(lines.box, index, lines.font, *backdrops[holder]))
    visual = None
    for node in reversed(page.nodes):
        if not parts[node] or node not in backdrops:
            continue
        inner = sorted(parts[node], key=lambda part: part.first)
        visual = inner[0]
        if len(inner) > 1:
            box = bounding(part.box for part in inner)
            visual = Visual(box, visual.first, visual.font, *backdrops[node], inner)
        visual.nodes.append(node)
        if frame := frames[node]:
            visual.frames.append(frame)
        if node.parent:
            parts[node.parent].append(visual)
    return visual


def _backdrops(frames: dict[OutlineNode, RenderedElement | None]) -> dict[OutlineNode | None, _Backdrop]:
    """A node inherits what it does not set itself. One that is clipped away is absent."""
    backdrops: dict[OutlineNode | None, _Backdrop] = {None: _Backdrop(None, Box(0, 0, WINDOW_WIDTH, 0))}
    for node, frame in frames.items():
        if node.parent not in backdrops:
            continue
        background, column = backdrops[node.parent]
        if frame:
            if node.parent and frame.clips and min(frame.box.width, frame.box.height) <= _CLIPPED:
                continue
            background = frame.background or background
            if frame.box.width:
                column = frame.box
        backdrops[node] = _Backdrop(background, column)
    return backdrops


def _measure(document: Document, page: Outline, styles: Styles | None) -> _Measures:
    measures = msgspec.json.decode(measure(_marked_up(document, page, styles)), type=_Measures)
    # A page's own markup can pass for a number.
    measures.lines = {index: lines for index, lines in measures.lines.items() if index < len(page.blocks)}
    return measures


def _marked_up(document: Document, page: Outline, styles: Styles | None) -> str:
    """The page with its style sheets inside it, nothing to load, and the marks that measure.js reads."""
    unused = _LOADING_ATTRIBUTES if styles else (*_LOADING_ATTRIBUTES, "style", "hidden")
    copies = copy_tree(document)
    for element, copy in copies.items():
        for name in (*unused, "data-induction"):
            copy.attrib.pop(name, None)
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
