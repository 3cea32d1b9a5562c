"""A segmentation as plain data, for writing out."""

import msgspec

from induction.content.segments import PageKind, Segment, Segmentation, Separator
from induction.page.blocks import join_blocks
from induction.page.model import Document


class BlockNode(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    """Its place in the tree: 1.3.2 is the second part of the third part of the page."""
    xpath: str
    """The innermost element around the block."""
    x: int
    y: int
    width: int
    height: int
    letters: int
    link_share: float
    content: bool
    """Whether any of its text is the page's main content."""
    coherence: int | None = None
    separator: Separator | None = None
    text: str | None = None
    """Only undivided blocks have it."""
    children: list["BlockNode"] = []


class BlockTree(msgspec.Struct, frozen=True, kw_only=True):
    version: int = 1
    source: str
    url: str | None
    method: str
    kind: PageKind
    problems: tuple[str, ...]
    root: BlockNode


def block_tree(document: Document, method: str, segmentation: Segmentation) -> BlockTree:
    page = segmentation.page
    kept = set(segmentation.content.blocks)
    tree = document.root.getroottree()

    def describe(segment: Segment, name: str) -> BlockNode:
        indexes, box = segment.indexes, segment.box
        node = page.around(indexes[0], indexes[-1]) if indexes else page.nodes[0]
        letters = sum(page.sizes[index] for index in indexes)
        return BlockNode(
            id=name,
            xpath=tree.getpath(node.element),
            x=round(box.left),
            y=round(box.top),
            width=round(box.width),
            height=round(box.height),
            letters=letters,
            link_share=round(sum(page.link_sizes[index] for index in indexes) / max(1, letters), 2),
            content=any(page.blocks[index] in kept for index in indexes),
            coherence=segment.coherence,
            separator=segment.separator,
            text=None if segment.children else join_blocks(page.blocks[index] for index in indexes),
            children=[describe(child, f"{name}.{place}") for place, child in enumerate(segment.children, 1)],
        )

    return BlockTree(
        source=document.page.source,
        url=document.url,
        method=method,
        kind=segmentation.kind,
        problems=document.problems,
        root=describe(segmentation.root, "1"),
    )
