"""A tree's text as a reader sees it: one block for each paragraph, line or table cell."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
from lxml import etree

from induction.page.code import LISTING_TAGS, is_blank_line, is_listing, is_unended_line
from induction.page.formulas import MATH_TAGS
from induction.page.model import Element, Slot
from induction.page.stand_ins import NOTHING, StandIn, stand_in, stand_in_of_root
from induction.page.tags import BLOCK_TAGS, CELL_TAGS
from induction.page.tokens import squeeze, text_size

# These break no line.
_PLAIN_TAGS = frozenset("a b strong i em span font small u img".split())


class Block(msgspec.Struct, eq=False):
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


@dataclass(frozen=True, eq=False)
class Content:
    """The part of a page that an extractor chose."""

    blocks: Sequence[Block]
    roots: Sequence[Element] = ()
    """Elements around the blocks, whose images belong to the content; by default the smallest one."""
    skip: Collection[Element] = ()
    """Elements under the roots that are left out."""

    @cached_property
    def text(self) -> str:
        return join_blocks(self.blocks)


def text_blocks(root: Element, skip: Collection[Element] = (), *, with_hidden: bool = False) -> list[Block]:
    """The blocks under `root` in document order, less the elements in `skip`, which should be a set.

    The root is read even if it is hidden; the hidden parts inside it only `with_hidden`.
    """
    line = _Line(root)
    substitute = NOTHING if root in skip else stand_in_of_root(root)
    if substitute is not None:
        line.pass_over(root, substitute)
    else:
        _walk(root, line, skip, with_hidden)
    line.finish()
    return line.blocks


def _walk(root: Element, line: "_Line", skip: Collection[Element], with_hidden: bool) -> None:
    """A stack of its own, since pages may nest deeper than Python recurses."""
    line.enter(root, root.tag)
    levels = [(root, iter(root))]
    while levels:
        parent, children = levels[-1]
        for element in children:
            tag = element.tag
            substitute = NOTHING if skip and element in skip else stand_in(element, with_hidden)
            if substitute is not None:
                line.pass_over(element, substitute)
            elif len(element):
                line.enter(element, tag)
                levels.append((element, iter(element)))
                break
            else:
                line.add_leaf(element, tag)
            if tail := element.tail:
                line.add(tail, element, True)
        else:
            levels.pop()
            line.leave(parent, parent.tag)
            if levels and (tail := parent.tail):
                line.add(tail, parent, True)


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


def shown_text(element: Element, skip: Collection[Element] = (), *, with_hidden: bool = False) -> str:
    """An element's text on one line."""
    if not len(element) and (element.tag not in MATH_TAGS and element.text):
        return squeeze(element.text)
    if not skip and stand_in_of_root(element) is None and _is_plain(element):
        return squeeze(etree.tostring(element, method="text", encoding=str, with_tail=False))
    return squeeze(" ".join(block.text for block in text_blocks(element, skip, with_hidden=with_hidden)))


def text_slots(element: Element) -> list[Slot]:
    """The text nodes inside an element that are not blank, or the place of its text if it has none."""
    slots = []
    for event, part in etree.iterwalk(element, events=("start", "end")):
        is_tail = event == "end"
        text = part.tail if is_tail else part.text
        if text and not text.isspace() and not (is_tail and part is element):
            slots.append((part, is_tail))
    return slots or [(element, False)]


def link_density(blocks: Collection[Block]) -> float:
    """The share of the text that is inside links."""
    return sum(block.link_size for block in blocks) / max(1, sum(block.size for block in blocks))


def _is_plain(element: Element) -> bool:
    return all(part.tag in _PLAIN_TAGS and stand_in(part) is None for part in element.iterdescendants())


class _Line:
    """Gathers text nodes into blocks during one walk."""

    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self._open: list[Element] = []
        self._boxes = [root]
        self._links: list[Element] = []
        self._listings = list(root.iterancestors("pre"))
        self._parts: list[str] = []
        self._link_parts: list[str] = []
        self._slots: list[Slot] = []
        self._holder = root
        self._shallowest = 0
        self._blank_lines = 0

    def enter(self, element: Element, tag: object) -> None:
        if tag in BLOCK_TAGS:
            if self._listings and tag == "br":
                self._parts.append("\n")
            elif self._parts:
                self.finish()
            self._boxes.append(element)
        elif tag == "a" and element.get("href") is not None:
            self._links.append(element)
        if tag in LISTING_TAGS and is_listing(element):
            self.finish()
            self._listings.append(element)
        self._open.append(element)
        if text := element.text:
            self.add(text, element, False)

    def add_leaf(self, element: Element, tag: object) -> None:
        """An element with no children. Most are a paragraph, a break or a link, which need less care."""
        if self._listings or tag in LISTING_TAGS or (self._links and tag in BLOCK_TAGS):
            self.enter(element, tag)
            self.leave(element, tag)
        elif tag in BLOCK_TAGS:
            if self._parts:
                self.finish()
            if (text := element.text) and (text := squeeze(text)):
                self._blank_lines = 0
                self.blocks.append(Block(text, element, element, [(element, False)], ""))
        elif text := element.text:
            is_first = not self._slots
            self.add(text, element, False)
            if is_first:
                self._holder = element
            if tag == "a" and not self._links and element.get("href") is not None and not text.isspace():
                self._link_parts.append(text)

    def pass_over(self, element: Element, substitute: StandIn) -> None:
        if substitute.text:
            self._add_stand_in(substitute, element)
        elif element.tag in BLOCK_TAGS:
            self.finish()

    def leave(self, element: Element, tag: object) -> None:
        if tag in BLOCK_TAGS:
            if self._parts and tag != "br":
                self.finish()
            self._boxes.pop()
        elif self._links and self._links[-1] is element:
            self._links.pop()
        if self._listings and tag:
            self._leave_in_listing(element)
        self._open.pop()
        if len(self._open) < self._shallowest:
            self._shallowest = len(self._open)

    def add(self, text: str, element: Element, is_tail: bool) -> None:
        if text.isspace():
            if self._slots or self._listings:
                self._parts.append(text)
            return
        self._parts.append(text)
        if not self._slots:
            self._shallowest = len(self._open)
        self._holder = self._open[self._shallowest - 1]
        self._slots.append((element, is_tail))
        if self._links:
            self._link_parts.append(text)

    def _add_stand_in(self, substitute: StandIn, element: Element) -> None:
        if substitute.is_cents:
            self._parts[:] = ["".join(self._parts).rstrip()]
        first, *others = text_slots(element)
        self._open.append(element)
        self.add(substitute.text, *first)
        self._slots += others
        self.leave(element, "")

    def finish(self) -> None:
        if self._slots:
            raw = "".join(self._parts)
            text = raw.strip("\r\n").rstrip() if self._listings else squeeze(raw)
            if self._listings and self.blocks:
                text = "\n" * self._blank_lines + text
            self._blank_lines = 0
            link_text = squeeze("".join(self._link_parts)) if self._link_parts else ""
            self.blocks.append(Block(text, self._holder, self._boxes[-1], self._slots, link_text))
            self._slots, self._link_parts = [], []
        self._parts.clear()

    def _leave_in_listing(self, element: Element) -> None:
        self._blank_lines += is_blank_line(element)
        if element is self._listings[-1]:
            self.finish()
            self._listings.pop()
        elif is_unended_line(element):
            self._parts.append("\n")
