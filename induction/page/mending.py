"""Mending the markup in which libxml2 would lose or glue text that a browser shows.

    one</p>two  or  one</br>two      a browser breaks the line; libxml2 ignores the tag
    <h1>Title</h2>text               a browser ends the heading
    <noscript><div></noscript>text   a browser ends both; libxml2 keeps the text inside them
    <li><div>one</li><li>two         a browser ends both; libxml2 puts each later item inside the last
    <div>one</body>two</div>         a browser goes on; libxml2 ends every element

libxml2 says which end tags it ignored, but not reliably where. So such a page is parsed once more with a
comment on each side of those tags: where the two comments are neighbours, the tag had no effect. The
markup is mended only there, and only if text or a list would suffer, so that a sloppy page keeps the tree
that its site's sound pages have.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from lxml import etree

from induction.page.hiding import own_hiding
from induction.page.model import Element
from induction.page.paths import tag_of
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS, INVISIBLE_TAGS

_PAGE_ENDS = frozenset({"body", "html"})
_ITEM_TAGS = frozenset({"li", "dd"})
_TABLE_TAGS = frozenset("table caption tbody thead tfoot tr td th".split())
# At their end tag, a browser also ends the blocks that were left open inside.
_CLOSING_TAGS = (BLOCK_TAGS | set("a button noscript object select template".split())) - _PAGE_ENDS
_IGNORED_TAG = re.compile(r"(?:Unexpected end tag |(?P<open>Opening) and ending tag mismatch): (?P<name>\w+)")
# libxml2 reports no more than this many errors.
_MAX_ERRORS = 100
_INLINE_TAG = rf"</?(?!(?:{'|'.join(sorted(BLOCK_TAGS))})[\s/>])[^<>]*+>"
# Texts with this many pictures or empty elements between them do not run together.
_MAX_BLANK_NODES = 50
_MARK = "induction "


def doubtful_end_tags(markup: bytes, root: Element, errors: etree._ListErrorLog) -> frozenset[str]:
    """The names of the end tags that may have cost text in this parse. Most pages have none."""
    names: set[str] = set(_PAGE_ENDS if _has_text_after_body(root) else ())
    if len(errors) >= _MAX_ERRORS:
        return frozenset(names | _CLOSING_TAGS)
    lines: dict[tuple[str, bool], set[int]] = {}
    for error in errors:
        ignored = _IGNORED_TAG.match(error.message)
        # libxml2 ends a `div` as browsers do.
        if ignored and ignored["name"] in _CLOSING_TAGS and ignored["name"] != "div":
            lines.setdefault((ignored["name"], bool(ignored["open"])), set()).add(error.line)
    # One page in five has such a tag, and hardly ever does it matter.
    for (name, is_open), numbers in lines.items():
        breaks_line = is_open or name in ("p", "br")
        is_glued = name in BLOCK_TAGS and _is_before_text(name, markup, numbers, across_space=breaks_line)
        if is_glued or name in HEADING_TAGS or (is_open and (name in _ITEM_TAGS or _may_swallow(name, root))):
            names.add(name)
    return frozenset(names)


def mended(markup: bytes, names: frozenset[str]) -> bytes:
    """The markup with those end tags of these names rewritten that libxml2 misreads."""
    pieces = re.split(rf"(</(?i:{'|'.join(sorted(names))})(?=[\s/>])[^<>]*+>)".encode(), markup)
    probe = list(pieces)
    tag_names = {}
    for place in range(1, len(pieces), 2):
        tag_names[place] = re.split(rb"[\s/>]", pieces[place][2:], maxsplit=1)[0].lower().decode()
        # This is a comment only where the tag is a tag. In a script, attribute or comment it is mere text.
        mark = f"<!{_MARK}{place}>".encode()
        probe[place] = mark + (b"" if tag_names[place] in _PAGE_ENDS else pieces[place]) + mark
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    root: Element | None = etree.fromstring(b"".join(probe), parser)
    for place, comment in _ignored_places(root) if root is not None else ():
        if tag_names.get(place) in _PAGE_ENDS:
            pieces[place] = b""
        elif place in tag_names:
            pieces[place] = _rewritten(tag_names[place], comment).encode() or pieces[place]
    return b"".join(pieces)


def _has_text_after_body(root: Element) -> bool:
    body = next(root.iterchildren("body"), None)
    late = list(chain(() if body is None else body.itersiblings(), root.itersiblings()))
    texts = [None if body is None else body.tail]
    for element in late:
        texts += (part.text for part in element.iter() if part.tag not in INVISIBLE_TAGS)
        texts += (part.tail for part in element.iter())
    return any(text and not text.isspace() for text in texts)


def _may_swallow(name: str, root: Element) -> bool:
    """Whether text would be lost inside an element of this name that stayed open."""
    if name in INVISIBLE_TAGS:
        return True
    return any(
        own_hiding(part) for element in root.iter(name) for part in (element, *element.iterchildren("div"))
    )


def _is_before_text(name: str, markup: bytes, lines: set[int], *, across_space: bool) -> bool:
    """Whether text goes on straight after such an end tag on one of these lines."""
    between = rf"\s++|{_INLINE_TAG}" if across_space else _INLINE_TAG
    pattern = rf"</(?i:{name}(?=[\s/>])[^<>]*+>(?=(?:{between}){{0,20}}+[^<\s]))"
    line, counted, last = 1, 0, max(lines)
    for tag in re.finditer(pattern.encode(), markup):
        line += markup.count(b"\n", counted, tag.end())
        counted = tag.end()
        if line in lines or line > last:
            return line in lines
    return False


def _ignored_places(root: Element) -> Iterator[tuple[int, Element]]:
    """The number and the first comment of each end tag that did nothing."""
    for comment in root.iter(etree.Comment):
        following = comment.getnext()
        number = (comment.text or "").removeprefix(_MARK)
        if following is not None and following.text == comment.text and number.isdecimal():
            yield int(number), comment


def _rewritten(name: str, comment: Element) -> str:
    """Markup that has the effect that the ignored tag has in a browser; empty if no text is at stake."""
    left_open = _left_open(name, comment)
    is_item = name in _ITEM_TAGS and not any(e.tag in ("ul", "ol", "dl") for e in left_open)
    is_swallowing = any(e.tag in HEADING_TAGS or e.tag in INVISIBLE_TAGS or own_hiding(e) for e in left_open)
    if is_swallowing or (is_item and left_open):
        return "".join(f"</{tag_of(element)}>" for element in left_open)
    if name == "br":
        return "<br>" if _is_in_line(comment) else ""
    if name not in BLOCK_TAGS or not _is_in_line(comment):
        return ""
    # A browser ignores other end tags too, unless libxml2 ended their element early.
    return "<br>" if left_open or name == "p" else " "


def _left_open(name: str, comment: Element) -> list[Element]:
    """The elements that a browser ends at this tag, innermost first."""
    elements = []
    for element in comment.iterancestors():
        elements.append(element)
        if element.tag == name or (element.tag in HEADING_TAGS and name in HEADING_TAGS):
            return elements
        if element.tag in _TABLE_TAGS and name not in (*_TABLE_TAGS, "noscript", "template"):
            break
    return []


def _is_in_line(comment: Element) -> bool:
    """Whether there is text on both sides, with no break between."""
    return _meets_text(comment, backward=True) and _meets_text(comment, backward=False)


def _meets_text(node: Element, *, backward: bool) -> bool:
    for text in islice(_texts_to_line_end(node, backward=backward), _MAX_BLANK_NODES):
        if text and not text.isspace():
            return True
    return False


def _texts_to_line_end(node: Element, *, backward: bool) -> Iterator[str | None]:
    while (parent := node.getparent()) is not None:
        yield None if backward else node.tail
        for sibling in node.itersiblings(preceding=backward):
            if sibling.tag in BLOCK_TAGS:
                yield sibling.tail if backward else None
                return
            yield sibling.tail
            if isinstance(sibling.tag, str) and sibling.tag not in INVISIBLE_TAGS:
                yield from sibling.itertext()
        yield parent.text if backward else None
        if parent.tag in BLOCK_TAGS:
            return
        node = parent
