"""A rough layout without a browser or style sheets.

Widths and columns come from the markup. Heights are unknown, so each part gets the lines that its
text needs and is placed relative to its neighbours: below the one before it, or beside it in a row.
"""

import re
from dataclasses import dataclass, field
from math import ceil

from induction.content.outline import Outline, OutlineNode
from induction.content.segments import WINDOW_WIDTH, Box
from induction.page.hints import Role

# A letter and a line of 16-pixel text.
_LETTER_WIDTH = 8
_LINE_HEIGHT = 24
# A side bar's usual share of its row.
_SIDE_BAR_SHARE = 0.25
# Browsers widen a column to its longest word, whatever the markup says.
_NARROWEST = 40

_ROW_STYLE = re.compile(r"display\s*:\s*flex(?!.*column)|grid-template-columns", re.IGNORECASE)
_FLOAT_STYLE = re.compile(r"float\s*:\s*(?:left|right)", re.IGNORECASE)
_WIDTH_STYLE = re.compile(r"(?<![\w-])width\s*:\s*([^;]+)", re.IGNORECASE)
_LENGTH = re.compile(r"\s*(\d{1,5}(?:\.\d+)?)\s*(%|px|)\s*", re.IGNORECASE)
_TWELFTHS = re.compile(r"\b(?:col-(?:[a-z]{2}-)?|span-?|grid[-_])(1[0-2]|[1-9])\b")
_SIDE_BAR = re.compile(r"(?<!\S)side-?bar", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Part:
    """An element, or a line of text that has none of its own, with its place."""

    node: OutlineNode | None
    start: int
    end: int
    parts: list["Part"] = field(default_factory=list)
    is_row: bool = False
    left: float = 0
    top: float = 0
    width: float = WINDOW_WIDTH
    height: float = 0

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.left + self.width, self.top + self.height)


def sketch(page: Outline) -> Part:
    """The body, laid out."""
    parts = [Part(page.nodes[0], 0, len(page.blocks))]
    for part in parts:
        if part.node and part.node.count > 1:
            part.parts = _parts_of(part.node)
            _share_width(part, part.node)
            parts += part.parts
    for part in reversed(parts):
        if part.parts:
            heights = [inner.height for inner in part.parts]
            part.height = max(heights) if part.is_row else sum(heights)
        elif part.end > part.start:
            part.height = _LINE_HEIGHT * ceil(page.sizes[part.start] * _LETTER_WIDTH / part.width)
    for part in parts:
        _place_parts(part)
    return parts[0]


def _parts_of(node: OutlineNode) -> list[Part]:
    parts: list[Part] = []
    index = node.start
    for child in node.children:
        parts += (Part(None, own, own + 1) for own in range(index, child.start))
        parts.append(Part(child, child.start, child.end))
        index = child.end
    return parts + [Part(None, own, own + 1) for own in range(index, node.end)]


def _share_width(part: Part, node: OutlineNode) -> None:
    for inner in part.parts:
        inner.width = part.width
    if not 1 < len(part.parts) == len(node.children) <= part.width / _NARROWEST:
        return
    part.is_row = _is_row(node)
    if part.is_row:
        shares = [_declared_share(child, part.width) for child in node.children]
        rest = max(1 - sum(shares), _SIDE_BAR_SHARE) / max(1, shares.count(0))
        shares = [share or rest for share in shares]
        total = sum(shares)
        for inner, share in zip(part.parts, shares, strict=True):
            inner.width = max(_NARROWEST, part.width * share / total)


def _is_row(node: OutlineNode) -> bool:
    if node.tag == "tr" or _ROW_STYLE.search(node.element.get("style", "")):
        return True
    columns = sum(map(is_column, node.children))
    # One column of a row is often left to take what the others leave.
    return len(node.children) <= 3 and columns >= len(node.children) - 1


def is_column(node: OutlineNode) -> bool:
    """Whether the markup says that the node stands beside its neighbours."""
    get = node.element.get
    return bool(_is_side_bar(node) or _FLOAT_STYLE.search(get("style", "")) or _twelfths(node))


def _is_side_bar(node: OutlineNode) -> bool:
    get = node.element.get
    return Role.CHROME in node.roles and (
        node.tag == "aside" or bool(_SIDE_BAR.search(f"{get('id', '')} {get('class', '')}"))
    )


def _twelfths(node: OutlineNode) -> int:
    """The width in a twelve-column grid, if less than all of it."""
    return int(match[1]) % 12 if (match := _TWELFTHS.search(node.look[1])) else 0


def _declared_share(node: OutlineNode, row_width: float) -> float:
    """The node's share of its row; 0 if the markup does not say."""
    styled = _WIDTH_STYLE.search(node.element.get("style", ""))
    if length := _LENGTH.fullmatch(styled[1] if styled else node.element.get("width", "")):
        return float(length[1]) / (100 if length[2] == "%" else row_width)
    return _SIDE_BAR_SHARE if _is_side_bar(node) else _twelfths(node) / 12


def _place_parts(part: Part) -> None:
    left, top = part.left, part.top
    for inner in part.parts:
        inner.left, inner.top = left, top
        if part.is_row:
            left += inner.width
        else:
            top += inner.height
