"""A tree's text as a reader sees it: one block for each paragraph, line or table cell."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from induction.page.model import Element
from induction.page.tokens import squeeze, text_size

INVISIBLE_TAGS = frozenset(
    "script style noscript template head title svg canvas iframe object noembed noframes select textarea "
    "datalist audio video rp rt annotation".split()
)
BLOCK_TAGS = frozenset(
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre "
    "section summary table tbody td tfoot th thead tr ul".split()
)
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELL_TAGS = frozenset({"td", "th"})
# These neither hide text nor break a line.
_PLAIN_TAGS = frozenset("b strong i em span font small u sub sup img".split())
_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "\u200b"})

Slot: TypeAlias = tuple[Element, bool]
"""Where a text node lives: an element, and whether the text is its tail."""


@dataclass(slots=True, eq=False)
class Block:
    """Text that a browser would set on lines of its own."""

    text: str
    holder: Element
    """The innermost element around all of the text; it may be inline."""
    box: Element
    """The innermost block-level element around the text."""
    slots: list[Slot]
    """The text nodes that are not blank."""
    link_text: str

    @property
    def size(self) -> int:
        return text_size(self.text)

    @property
    def link_size(self) -> int:
        return text_size(self.link_text)


@dataclass(frozen=True, slots=True, eq=False)
class Content:
    """The part of a page that an extractor chose."""

    blocks: Sequence[Block]
    roots: Sequence[Element] = ()
    """Elements around the blocks, whose images belong to the content; by default the smallest one."""
    skip: Collection[Element] = ()
    """Elements under the roots that are left out."""

    @property
    def text(self) -> str:
        return join_blocks(self.blocks)


def text_blocks(root: Element, skip: Collection[Element] = ()) -> list[Block]:
    """The blocks under `root` in document order, less the elements in `skip`, which should be a set."""
    line = _Line(root)
    walk = etree.iterwalk(root, events=("start", "end"))
    hidden = None
    for event, element in walk:
        tag = element.tag
        if event == "end":
            if element is not hidden:
                line.leave(element, tag)
            if (text := element.tail) and element is not root:
                line.add(text, element, True)
        elif tag in INVISIBLE_TAGS or element in skip or (tag == "a" and _is_permalink(element)):
            if tag in BLOCK_TAGS:
                line.finish()
            hidden = element
            walk.skip_subtree()
        else:
            line.enter(element, tag)
            if text := element.text:
                line.add(text, element, False)
    line.finish()
    return line.blocks


def join_blocks(blocks: Iterable[Block]) -> str:
    """One paragraph a line; the cells of a table row share a line, with tabs between."""
    parts: list[str] = []
    last_cell: Element | None = None
    for block in blocks:
        cell = block.box if block.box.tag in CELL_TAGS else None
        same_row = (
            cell is not None
            and last_cell is not None
            and cell is not last_cell
            and cell.getparent() is last_cell.getparent()
        )
        parts += ("\t" if same_row else "\n", block.text)
        last_cell = cell
    return "".join(parts[1:])


def shown_text(element: Element, skip: Collection[Element] = ()) -> str:
    """An element's text on one line."""
    if not len(element):
        return squeeze(element.text or "")
    if (
        not skip
        and all(child.tag in _PLAIN_TAGS for child in element.iterdescendants())
        and element.tag not in INVISIBLE_TAGS
    ):
        return squeeze(etree.tostring(element, method="text", encoding=str, with_tail=False))
    return squeeze(" ".join(block.text for block in text_blocks(element, skip)))


def link_density(blocks: Collection[Block]) -> float:
    """The share of the text that is inside links."""
    return sum(block.link_size for block in blocks) / max(1, sum(block.size for block in blocks))


def _is_permalink(link: Element) -> bool:
    """The sign that documentation puts after a heading, and shows only under the pointer."""
    return link.text in _PERMALINK_SIGNS and not len(link) and link.get("href", "").startswith("#")


class _Line:
    """Gathers text nodes into blocks during one walk."""

    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self._open: list[Element] = []
        self._boxes = [root]
        self._links: list[Element] = []
        self._pre_depth = len(list(root.iterancestors("pre")))
        self._parts: list[str] = []
        self._link_parts: list[str] = []
        self._slots: list[Slot] = []
        self._holder = root
        self._shallowest = 0

    def enter(self, element: Element, tag: object) -> None:
        if tag in BLOCK_TAGS:
            if self._pre_depth and tag == "br":
                self._parts.append("\n")
            elif self._parts:
                self.finish()
            self._boxes.append(element)
            self._pre_depth += tag == "pre"
        elif tag == "a" and element.get("href") is not None:
            self._links.append(element)
        self._open.append(element)

    def leave(self, element: Element, tag: object) -> None:
        if tag in BLOCK_TAGS:
            if self._parts and tag != "br":
                self.finish()
            self._boxes.pop()
            self._pre_depth -= tag == "pre"
        elif self._links and self._links[-1] is element:
            self._links.pop()
        self._open.pop()
        if len(self._open) < self._shallowest:
            self._shallowest = len(self._open)

    def add(self, text: str, element: Element, is_tail: bool) -> None:
        if text.isspace():
            if self._slots or self._pre_depth:
                self._parts.append(text)
            return
        self._parts.append(text)
        if not self._slots:
            self._shallowest = len(self._open)
        self._holder = self._open[self._shallowest - 1]
        self._slots.append((element, is_tail))
        if self._links:
            self._link_parts.append(text)

    def finish(self) -> None:
        if self._slots:
            raw = "".join(self._parts)
            text = raw.strip("\r\n").rstrip() if self._pre_depth else squeeze(raw)
            link_text = squeeze("".join(self._link_parts)) if self._link_parts else ""
            self.blocks.append(Block(text, self._holder, self._boxes[-1], self._slots, link_text))
            self._slots, self._link_parts = [], []
        self._parts.clear()
