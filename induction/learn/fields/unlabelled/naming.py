"""What to call a column: by its caption, then by its itemprop, class or id, then by its kind of value."""

import re
from itertools import islice

from induction.learn.fields.kinds import kind_of
from induction.learn.fields.names import slug
from induction.learn.fields.nodes import Node
from induction.learn.fields.unlabelled.columns import Column, Source
from induction.page.hints import name_words
from induction.page.paths import classes_of

_LAYOUT_WORDS = frozenset(
    "align big black block blue body bold border bottom box btn cell center class clear clearfix col column "
    "container content ctl dark data div entry field fill first flex float font gray green grey grid hidden "
    "holder inline inner item items large last lbl left light link list main medium mid middle module normal "
    "outer pad page panel pre primary quiet red right row secondary section small span strong style sub "
    "table text top txt val value white wrap wrapper desktop header hide mobile show with".split()
)
_GENERATED = re.compile(r"^(?:css|sc|jsx|svelte)-|\d[a-zA-Z]+\d")


def markup_names(node: Node, levels: int = 3) -> list[str]:
    """What the itemprops, classes and ids on and just above a node call it, the nearest first."""
    found = []
    for element in (node.holder, *islice(node.holder.iterancestors(), levels)):
        given = (element.get(name, "") for name in ("itemprop", "data-testid", "data-field"))
        link = ["author"] if element.get("rel") == "author" or "/author/" in element.get("href", "") else []
        for name in (*given, *link, *classes_of(element), element.get("id", "")):
            words = [word for word in name_words(_telling_piece(name)) if len(word) > 2]
            telling = [word for word in words if word not in _LAYOUT_WORDS]
            if telling and not _GENERATED.search(name):
                found.append("_".join(telling[-3:]))
    return found


def _telling_piece(name: str) -> str:
    """Of block__element--modifier the element, unless it could be any block's: `byline__name`."""
    whole = name.partition("--")[0]
    element = whole.rpartition("__")[2]
    return whole if element in ("name", "title", "count", "type") else element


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
