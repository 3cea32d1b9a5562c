"""Cutting a page's markup down to the stretches that some rules can read, before it is parsed.

    <div id="page"><div id="menu">…</div><h1>Ferry returns</h1><div class="ads">…</div>…

For an anchor on `h1` this leaves `<div id="page">·<h1>Ferry returns</h1>`, where · is the GAP. One search
finds all the anchors' words. One walk over the tags of boxes finds the boxes around each, whose own tags
stay, so that a path or a hidden box means what it does in the whole page.

The walk knows less than a parser. Where that may show, there is no cut; and a text that is read across a gap
holds the GAP, by which the reader knows to parse the whole page.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from induction.page.model import Element

GAP = "\ufdd0"
"""A noncharacter, which stands where markup was left out."""
SCRIPT, TAG_ALONE, ELEMENT = -2, -1, 0
BOX_TAGS = tuple(
    "div section article main aside header footer nav form ul ol dl table thead tbody tr td figure dialog "
    "noscript template".split()
)

_BOXES = [tag.encode() for tag in BOX_TAGS]
# What ends the stretches in which a parser sees no tags.
_RAW_ENDS = {b"<!--": b"-->"} | {
    b"<" + tag: b"</" + tag for tag in b"script style textarea title iframe noframes".split()
}
# With over 64 of these the search would lose its vector instructions. `<track` only outranks `<tr`.
_TOKENS = [
    *(b"<" + tag for tag in _BOXES),
    *(b"</" + tag for tag in _BOXES),
    *_RAW_ENDS,
    *(b"<html", b"<head", b"</head", b"<body", b"<track"),
]
_TOKEN_SEARCH = BytesAhoCorasick(_TOKENS, matchkind=MatchKind.LeftmostLongest)
_FIRST_END_TAG, _FIRST_OTHER = len(_BOXES), 2 * len(_BOXES)
_VOID_TAGS = frozenset(b"meta link base img input br hr source area embed".split())
_NO_PARENTS = _VOID_TAGS | {*_BOXES, b"body"}
# Their start tags end no element.
_INLINE_TAGS = frozenset(b"b bdi em font i ins span strong".split())
# libxml2 ignores an end tag that would have to close an element of a higher rank.
_RANKS = [
    {b"div": 1, b"td": 2, b"tr": 3, b"thead": 4, b"tbody": 4, b"table": 5}.get(tag, 0) for tag in _BOXES
]
# What is in these is read otherwise than elsewhere, or not at all.
_UNREAD_BOXES = frozenset(map(_BOXES.index, (b"noscript", b"template", b"dialog")))
# The items of these have start tags that the walk does not follow.
_LIST_BOXES = frozenset(map(_BOXES.index, (b"ul", b"ol", b"dl", b"tr")))
# A box this small is kept whole, with the inline elements that may stand around an anchor in it.
_SMALL_BOX_BYTES = 400
# libxml2 gives up a little deeper, and says so in the whole parse.
_MAX_DEPTH = 200
# Each needle's tag is read. Many needles in one endless tag would take quadratic time.
_MAX_READINGS = 50

_TAG_SO_FAR = re.compile(rb"""<([a-zA-Z][^\s/>]*+)(?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+""")
_TAG = re.compile(_TAG_SO_FAR.pattern + b">")
# A start tag that the cut would lose, and that strikes out or hides the box after it.
_VEIL = re.compile(
    rb"<(?:del|s|strike)[\s>]|<(?!%s)[a-z][^<>]*(?:hidden|display: ?none)" % b"|".join([*_BOXES, *_VOID_TAGS])
)
_AFTER_NAME = frozenset(bytes([byte]) for byte in b"\"' \t\n\r\f/>")
_BEFORE_NAME = frozenset(b"\"' \t\n\r\f=")
_GAP_BYTES = GAP.encode()


class Anchor(NamedTuple):
    """Something that a rule starts from."""

    needle: bytes
    """What the markup must hold where it is: its tag, a name in its start tag, or a word of its text."""
    tag: bytes = b""
    """The tag that holds the needle. Empty for a text."""
    is_name: bool = False
    """Whether the needle is a whole name in an attribute."""
    reach: int = ELEMENT
    """How much is needed: its TAG_ALONE, its ELEMENT, or all of the box this many levels around it.

    A needle in the text of a SCRIPT needs that script.
    """


Hit: TypeAlias = tuple[int, Anchor]
"""Where an anchor's start tag, or its text, begins."""


class SurpriseError(Exception):
    """The markup cannot safely be cut."""


class AnchorFinder:
    """Finds many anchors in one pass."""

    def __init__(self, anchors: Iterable[Anchor]) -> None:
        anchors = list(anchors)
        needles = list(dict.fromkeys(anchor.needle for anchor in anchors))
        self._search = BytesAhoCorasick(needles, matchkind=MatchKind.LeftmostLongest)
        # Of two needles at one place only the longer is reported, so it stands for those inside it.
        self._anchors = [
            [own for own in anchors if own.needle == needle or (own.needle in needle and not own.is_name)]
            for needle in needles
        ]
        self._are_names = [all(anchor.is_name for anchor in own) for own in self._anchors]

    def hits(self, markup: bytes) -> list[Hit]:
        """In the order of the page. Some may be in a script or a comment. Raises SurpriseError."""
        hits, allowance = [], _MAX_READINGS * len(markup)
        for needle, start, end in self._search.find_matches_as_indexes(markup):
            is_name = markup[start - 1] in _BEFORE_NAME and markup[end : end + 1] in _AFTER_NAME
            # Most matches are in some other word, and are turned down here.
            if self._are_names[needle] and not is_name:
                continue
            opening = markup.rfind(b"<", 0, start + 1)
            found = _TAG_SO_FAR.match(markup, opening) if opening >= 0 else None
            tag_end = found.end() if found else 0
            if (allowance := allowance - max(start, tag_end) + opening) < 0:
                raise SurpriseError
            tag = found[1].lower() if found and start <= tag_end < len(markup) else b""
            for anchor in self._anchors[needle]:
                if anchor.reach == SCRIPT:
                    hits.append((start, anchor))
                elif anchor.tag == tag and (is_name or not anchor.is_name):
                    hits.append((opening if tag else start, anchor))
        return hits


def cut_markup(markup: bytes, hits: Sequence[Hit]) -> bytes:
    """Raises SurpriseError."""
    walk = _Walk(markup.lower(), hits)
    walk.run()
    pieces, done = [], 0
    for start, end in sorted(walk.stretches):
        if start > done:
            # Text in the head would end it.
            is_gap = done > walk.body_start >= 0 and not markup[done:start].isspace()
            pieces.append(_GAP_BYTES if is_gap else b" ")
            done = start
        if end > done:
            pieces.append(markup[done:end])
            done = end
    return b"".join(pieces) + _GAP_BYTES


def is_at_gap(element: Element) -> bool:
    """Whether some of what is in the element, or near it, was left out."""
    around = [element, *islice(element.iterancestors(), 2)][-1]
    return any(GAP in text for text in around.itertext())


class _Walk:
    """Follows the open boxes from the top of the page to the last stretch. The markup is in lower case."""

    def __init__(self, markup: bytes, hits: Sequence[Hit]) -> None:
        self.stretches: list[tuple[int, int]] = []
        self.body_start = -1
        self._markup = markup
        self._waiting = list(reversed(hits))
        self._open: list[tuple[int, int, int]] = []
        """Each open box's token: which it is, and where it starts and ends."""
        self._kept = 0
        """How many of the open boxes have their start tags among the stretches."""
        self._small: dict[int, int] = {}
        """By depth, the open boxes that are kept whole if they end before this byte."""
        self._whole = _MAX_DEPTH + 1
        """The depth of the outermost open box that is kept whole in any case."""

    def run(self) -> None:
        markup, boxes, waiting = self._markup, self._open, self._waiting
        upcoming = self._upcoming()
        raw_end = 0
        for token in _TOKEN_SEARCH.find_matches_as_indexes(markup):
            kind, start, _ = token
            if start < raw_end:
                continue
            if start > upcoming:
                while waiting and waiting[-1][0] < start:
                    self._take(*waiting.pop())
                if (upcoming := self._upcoming()) < start:
                    return
            if kind < _FIRST_END_TAG:
                boxes.append(token)
            elif kind >= _FIRST_OTHER:
                raw_end = self._pass(_TOKENS[kind], start)
            elif len(boxes) > self._kept and boxes[-1][0] == kind - _FIRST_END_TAG:
                boxes.pop()
            else:
                self._leave(kind - _FIRST_END_TAG, start)
                upcoming = self._upcoming()
        while waiting:
            self._take(*waiting.pop())
        self._close(0, len(markup))

    def _upcoming(self) -> int:
        """Up to where there is nothing to do but follow the boxes."""
        if self._waiting:
            return self._waiting[-1][0]
        is_open = self._whole < len(self._open) or self.body_start < 0
        return len(self._markup) if is_open else max(self._small.values(), default=0)

    def _pass(self, token: bytes, start: int) -> int:
        """Deal with a token that is no box's, and give where tags count again."""
        markup, waiting = self._markup, self._waiting
        if token not in _RAW_ENDS:
            if token != b"<track":
                self._keep_frame(token, start)
            return start
        found = markup.find(_RAW_ENDS[token], start + 2)
        end = (markup.find(b">", found) + 1 if found >= 0 else 0) or len(markup)
        if token != b"<!--" and markup[markup.find(b">", start) - 1] == ord("/"):
            # libxml2 takes `<script/>` for an empty element.
            return start
        while waiting and waiting[-1][0] < end:
            place, anchor = waiting.pop()
            # What is in a script or a comment is no element.
            is_needed = place == start or (anchor.reach == SCRIPT and token == b"<script")
            if is_needed and self._whole >= len(self._open):
                self._keep_open_boxes()
                self.stretches.append((start, end))
        return end

    def _keep_frame(self, token: bytes, start: int) -> None:
        if self.body_start >= 0:
            raise SurpriseError
        end = self._markup.find(b">", start) + 1 if token == b"</head" else self._end_of_tag(start)
        self.stretches.append((start, end))
        if token == b"<body":
            self.body_start = start

    def _leave(self, kind: int, start: int) -> None:
        for depth in reversed(range(len(self._open))):
            other = self._open[depth][0]
            if other == kind:
                end = self._markup.find(b">", start) + 1
                if depth < self._kept:
                    self.stretches.append((start, end))
                self._close(depth, end)
                return
            if _RANKS[other] > _RANKS[kind]:
                # A box that is left open in a list's item is ended when the page is mended.
                if kind in _LIST_BOXES and _BOXES[other] == b"div":
                    raise SurpriseError
                return

    def _close(self, depth: int, end: int) -> None:
        """End the box at this depth, and any that were left open inside it."""
        for inner in range(depth, len(self._open)):
            if inner == self._whole or end <= self._small.pop(inner, 0):
                self.stretches.append((self._open[inner][1], end))
                self._small.pop(inner, None)
        if self._whole >= depth:
            self._whole = _MAX_DEPTH + 1
        del self._open[depth:]
        self._kept = min(self._kept, depth)

    def _take(self, place: int, anchor: Anchor) -> None:
        boxes, (_, tag, _, reach) = self._open, anchor
        if reach == SCRIPT:
            return
        is_box = bool(boxes) and boxes[-1][1] == place
        depth = len(boxes) - is_box
        # The first level around an inline element is often no box, but a paragraph.
        if reach > 1 and tag in _INLINE_TAGS and self._follows_open_element(place):
            is_after_comment = b"-->" in self._markup[self._markup.rfind(b"<", 0, place) : place]
            reach -= not is_after_comment
        if self._whole <= depth - reach and self._whole < len(boxes):
            return
        if self._kept < len(boxes):
            self._keep_open_boxes()
        if reach <= ELEMENT and tag in _VOID_TAGS:
            self.stretches.append((place, self._end_of_tag(place)))
            return
        if reach != TAG_ALONE:
            self._check_is_read(place)
        if reach > ELEMENT:
            self._keep_whole(depth - reach)
            # A caption may have a box of its own inside the element that the rule names.
            for outer in range(max(0, depth - reach - 1), depth - reach) if not tag else ():
                self._small[outer] = boxes[outer][1] + 4 * _SMALL_BOX_BYTES
            return
        if not is_box:
            self._keep_element(place, tag)
        elif reach == ELEMENT:
            self._keep_whole(depth)
        if reach == ELEMENT:
            self._keep_surroundings(place, depth - 1)

    def _keep_open_boxes(self) -> None:
        if len(self._open) > _MAX_DEPTH:
            raise SurpriseError
        for _, start, _ in self._open[self._kept :]:
            end = self._end_of_tag(start)
            # libxml2 takes `<div/>` for an empty element, so it is not around what follows.
            if self._markup[end - 2] == ord("/"):
                raise SurpriseError
            if _VEIL.match(self._markup, max(0, self._markup.rfind(b"<", 0, start)), start):
                raise SurpriseError
            self.stretches.append((start, end))
        self._kept = len(self._open)

    def _check_is_read(self, place: int) -> None:
        markup = self._markup
        is_in_attribute = markup.rfind(b"<", 0, place) > markup.rfind(b">", 0, place)
        is_unread = self.body_start < 0 or not _UNREAD_BOXES.isdisjoint([box[0] for box in self._open])
        if is_in_attribute or is_unread:
            raise SurpriseError

    def _keep_whole(self, depth: int) -> None:
        if depth < 0:
            raise SurpriseError
        self._whole = min(self._whole, depth)

    def _keep_element(self, place: int, tag: bytes) -> None:
        """One that is no box. If it has no end tag, the box around it must do."""
        markup, start = self._markup, self._end_of_tag(place)
        depth = 1
        for found in _tags_named(tag).finditer(markup, start):
            depth += -1 if found[1] else 1
            if depth == 0:
                self.stretches.append((place, found.end()))
                return
            if depth > 2:
                break
        self._keep_whole(len(self._open) - 1)

    def _keep_surroundings(self, place: int, parent: int) -> None:
        """The box around it, if that is small, or if an element that is no box may stand between the two."""
        kind, start, _ = self._open[parent] if parent >= 0 else (-1, self.body_start, 0)
        if kind in _LIST_BOXES or self._follows_open_element(place):
            self._keep_whole(parent)
        elif parent >= 0 and place - start < _SMALL_BOX_BYTES:
            self._small[parent] = start + _SMALL_BOX_BYTES

    def _follows_open_element(self, place: int) -> bool:
        """Whether the last tag before it starts an element that is no box."""
        before = _TAG.match(self._markup, self._markup.rfind(b"<", 0, place))
        return before is not None and before[1] not in _NO_PARENTS and not before[0].endswith(b"/>")

    def _end_of_tag(self, start: int) -> int:
        found = _TAG.match(self._markup, start)
        if not found:
            raise SurpriseError
        return found.end()


@cache
def _tags_named(tag: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"<(/?)%s(?=[\s/>])[^<>]*+>?" % re.escape(tag))
