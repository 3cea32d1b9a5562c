"""A block tree as a picture."""

from collections.abc import Iterator
from textwrap import wrap

from induction.content.segments import WINDOW_WIDTH, BlockNode, BlockTree
from induction.page.tokens import text_size
from induction.report.html import render

# The picture's type, in pixels.
_LETTER_WIDTH = 6.5
_LINE_HEIGHT = 16
# A word may stick out of a small block sooner than be cut.
_SHORTEST_LINE = 14


def picture_of(tree: BlockTree) -> str:
    """An SVG image: each block where it lies on the page, with the content in green."""
    root = tree.root
    return render(
        "segments.svg",
        tree=tree,
        shapes=[(block, _fitting_lines(block)) for block in _top_down(root)],
        width=max(WINDOW_WIDTH, root.x + root.width),
        height=root.y + root.height,
        line_height=_LINE_HEIGHT,
    )


def _top_down(block: BlockNode) -> Iterator[BlockNode]:
    yield block
    for child in block.children:
        yield from _top_down(child)


def _fitting_lines(block: BlockNode) -> list[str]:
    """As much of the block's text as fits in it."""
    text = block.text
    if not text:
        return []
    letters = int(block.width / _LETTER_WIDTH * len(text) / text_size(text))
    rows = max(1, block.height // _LINE_HEIGHT)
    paragraphs = text.split("\n")
    if len(paragraphs) > rows:
        paragraphs = [" · ".join(paragraphs)]
    lines = []
    for paragraph in paragraphs:
        lines += wrap(paragraph, max(letters, _SHORTEST_LINE))
    return lines[:rows]
