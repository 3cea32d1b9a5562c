"""Mending the markup in which libxml2 would lose or glue text that a browser shows.

    one</p>two  or  one</br>two      a browser breaks the line; libxml2 ignores the tag
    <h1>Title</h2>text               a browser ends the heading
    <noscript><div></noscript>text   a browser ends both; libxml2 keeps the text inside them
    <div>one</body>two</div>         a browser goes on; libxml2 ends every element

libxml2 says which end tags it ignored, but not reliably where. So such a page is parsed once more with a
comment on each side of those tags: where the two comments are neighbours, the tag had no effect. The
markup is mended only there, and only if text would suffer, so that a sloppy page keeps the tree that its
site's sound pages have.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain

from lxml import etree

from induction.page.hiding import own_hiding
from induction.page.model import Element
from induction.page.paths import tag_of
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS, INVISIBLE_TAGS

_PAGE_ENDS = frozenset({"body", "html"})
_TABLE_TAGS = frozenset("table caption tbody thead tfoot tr td th".split())
# At their end tag, a browser also ends the blocks that were left open inside.
_CLOSING_TAGS = (BLOCK_TAGS | set("a button noscript object select template".split())) - _PAGE_ENDS
_IGNORED_TAG = re.compile(
    r"Unexpected end tag : (?P<unopened>\w+)|Opening and ending tag mismatch: (?P<open>\w+)"
)
# libxml2 reports no more than this many errors.
_MAX_ERRORS = 100
_INLINE_TAG = rf"</?(?!(?:{'|'.join(sorted(BLOCK_TAGS))})[\s/>])[^<>]*+>"
_BEFORE_TEXT = re.compile(
    rf"</(\w++)[^<>]*+>(?=(?:\s++|{_INLINE_TAG}){{0,20}}+[^<\s])".encode(), re.IGNORECASE
)
_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+"""
_MARK = "induction "


def doubtful_end_tags(markup: bytes, root: Element, errors: etree._ListErrorLog) -> frozenset[str]:
    """The names of the end tags that may have cost text in this parse. Most pages have none."""
    names: set[str] = set(_PAGE_ENDS if _has_text_after_body(root) else ())
    if len(errors) >= _MAX_ERRORS:
        return frozenset(names | _CLOSING_TAGS)
    unopened: dict[int, set[str]] = {}
    for error in errors:
        if not (ignored := _IGNORED_TAG.match(error.message)):
            continue
        name = ignored["open"] or ignored["unopened"]
        if name in HEADING_TAGS or (ignored["open"] in _CLOSING_TAGS and name != "div"):
            names.add(name)
        elif ignored["unopened"] in BLOCK_TAGS - _PAGE_ENDS:
            unopened.setdefault(error.line, set()).add(name)
    # One page in ten has a lone </p>, and hardly ever is there text straight after it.
    line_starts = _line_starts(markup, max(unopened, default=0))
    for line, on_line in unopened.items():
        names |= on_line & _ends_before_text(markup, *line_starts[line - 1 : line + 1])
    return frozenset(names)


def mended(markup: bytes, names: frozenset[str]) -> bytes:
    """The markup with those end tags of these names rewritten that libxml2 misreads."""
    pieces = _split_at_end_tags(markup, names)
    probe = list(pieces)
    tag_names = {}
    for place in range(1, len(pieces), 2):
        tag_names[place] = re.split(rb"[\s/>]", pieces[place][2:], maxsplit=1)[0].lower().decode()
        if tag_names[place] in _PAGE_ENDS:
            probe[place] = pieces[place] = b""
        else:
            mark = f"<!--{_MARK}{place}-->".encode()
            probe[place] = mark + pieces[place] + mark
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    root: Element | None = etree.fromstring(b"".join(probe), parser)
    for place, comment in _ignored_places(root) if root is not None else ():
        if place in tag_names:
            pieces[place] = _rewritten(tag_names[place], comment).encode() or pieces[place]
    return b"".join(pieces)


def _has_text_after_body(root: Element) -> bool:
    body = root.find("body")
    late = list(chain(() if body is None else body.itersiblings(), root.itersiblings()))
    texts = [None if body is None else body.tail]
    for element in late:
        texts += (part.text for part in element.iter() if part.tag not in INVISIBLE_TAGS)
        texts += (part.tail for part in element.iter())
    return any(text and not text.isspace() for text in texts)


def _line_starts(markup: bytes, lines: int) -> list[int]:
    """Where each of the first lines starts, and the one after them."""
    starts = [0]
    for _ in range(lines):
        starts.append(markup.find(b"\n", starts[-1]) + 1 or len(markup))
    return starts


def _ends_before_text(markup: bytes, start: int, end: int) -> set[str]:
    """The names of the end tags in this stretch after which a line of text goes on."""
    names = set()
    while (start := markup.find(b"</", start, end)) >= 0:
        if tag := _BEFORE_TEXT.match(markup, start):
            names.add(tag[1].lower().decode())
        start += 2
    return names


def _split_at_end_tags(markup: bytes, names: frozenset[str]) -> list[bytes]:
    """Pieces of which every second is such an end tag. Those in scripts, comments and attributes are none."""
    return [piece for match in _up_to_end_tag(names).finditer(markup) for piece in match.groups(b"")[::2]]


@lru_cache(maxsize=64)
def _up_to_end_tag(names: Collection[str]) -> re.Pattern[bytes]:
    end_tag = rf"/(?:{'|'.join(sorted(names))})(?=[\s/>])"
    passed = (
        r"[^<]++",
        r"<!--.*?(?:-->|\Z)",
        rf"<(script|style|textarea|title|xmp|iframe|noembed|noframes)(?=[\s>]){_ATTRIBUTES}(?<!/)>.*?(?:</\2|\Z)",
        rf"<[a-z]{_ATTRIBUTES}",
        rf"<(?!{end_tag})",
    )
    return re.compile(rf"((?:{'|'.join(passed)})*)(<{end_tag}[^>]*+>?)?".encode(), re.IGNORECASE | re.DOTALL)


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
    if any(e.tag in HEADING_TAGS or e.tag in INVISIBLE_TAGS or own_hiding(e) for e in left_open):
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
    if not backward and (node.tail or "").strip():
        return True
    for sibling in node.itersiblings(preceding=backward):
        has_tail = bool((sibling.tail or "").strip())
        if sibling.tag in BLOCK_TAGS:
            return backward and has_tail
        is_inline = isinstance(sibling.tag, str) and sibling.tag not in INVISIBLE_TAGS
        if has_tail or (is_inline and any(text.strip() for text in sibling.itertext())):
            return True
    parent = node.getparent()
    if parent is None:
        return False
    if backward and (parent.text or "").strip():
        return True
    return parent.tag not in BLOCK_TAGS and _meets_text(parent, backward=backward)
