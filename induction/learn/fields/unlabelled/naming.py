"""What to call a column: by its caption, then by its itemprop, class or id, then by its kind of value."""

from itertools import islice

from induction.learn.column_names import given_names, slug
from induction.learn.fields.nodes import Node
from induction.learn.fields.unlabelled.columns import Column, Source
from induction.learn.value_kinds import kind_of


def markup_names(node: Node, levels: int = 3) -> list[str]:
    """What the itemprops, classes and ids on and just above a node call it, the nearest first."""
    elements = (node.holder, *islice(node.holder.iterancestors(), levels))
    return [name for element in elements for name in given_names(element)]


def column_name(column: Column) -> tuple[str, bool]:
    """The column's name, and whether the page gave it to this very value."""
    node, caption = column.first.node, slug(column.caption)
    if column.source in (Source.ATTRIBUTE, Source.CAPTION) and caption:
        return caption, True
    if column.source is Source.PHRASE and caption.rpartition("_")[2] == "by":
        return ("author" if caption in ("by", "posted_by", "written_by") else caption), True
    telling = [caption] if len(caption) > 3 or not caption.isascii() else []
    given = [
        *(telling if column.source is Source.PHRASE or column.many else []),
        *markup_names(node, levels=0),
    ]
    if given:
        return given[0], True
    kind = "description" if column.source is Source.PROSE else kind_of(column.first.text)
    heading = "heading" if node.holder.tag in ("h1", "h2") else ""
    return next(
        filter(None, [kind, heading, *markup_names(node), *telling]), "items" if column.many else "field"
    ), False
