"""What the crawler reads off a page: its words by field, and its links with their surroundings.

    <h1>Boats</h1><p>The oldest <a href="/keel">keels</a> were of oak.</p>

The title's words are {"boat": 1}. The link has the anchor "keels", the context "The oldest were of oak.",
and the number of the visual block that it sits in.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import islice, pairwise
from typing import TypeAlias

import msgspec

from induction.content.auto import extract
from induction.content.segments import Segmentation
from induction.content.separators import segment
from induction.crawl.archive import Digests
from induction.crawl.fetch import ROBOT_NAME
from induction.crawl.urls import normalise, url_key
from induction.page.blocks import Block, join_blocks, shown_text, text_blocks
from induction.page.metadata import Origin, headline, meta_content
from induction.page.model import Document, Element
from induction.page.tags import HEADING_TAGS
from induction.page.tokens import squeeze, terms, tokens
from induction.page.xpath import select_elements

Bag: TypeAlias = Mapping[str, int]

# Other languages' function words show themselves within a few pages, by being on all of them.
_FUNCTION_WORDS = frozenset(
    "a about after all also an and any are as at be been between both but by can could do does each for from "
    "had has have he her his how however htm html if in into is it its many may more most no not of on one "
    "only or other our out over php she so some such than that the their them then there these they this "
    "those through to under up was we were what when where which while who will with would you your".split()
)
_PLURAL = re.compile(r"(?<=[a-z]{2}[^aeiou])ies$|(?<=ss|sh|ch)es$|(?<=[a-z]{2}[^isu])s$")

# A book's index has about 15,000 links.
MAX_LINKS = 50_000
# About a sentence on either side of a link, in characters.
_CONTEXT = 80
# The subject of a page shows long before this many characters, and each is kept while it is learned from.
_TOPIC_TEXT = 20_000
_DESCRIPTION = 500
_ITEM_SEPARATOR = re.compile(r"\n|[,，、] ?(?:and |or )?| and | or |[和与或]")
_ITEM = re.compile(r"[^\W\d_]{2,20}(?: [^\W\d_]{2,20})?")
# A calendar has days, weeks and a few years; a page of data has this many longer numbers.
_FIGURE = re.compile(r"\d[\d.,]+\d")
_DATA_FIGURES = 10
_REFRESH_TARGET = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)


def words(text: str) -> list[str]:
    """The terms that can carry a topic, with English plurals made singular."""
    return [_singular(term) for term in terms(text) if term not in _FUNCTION_WORDS and not term.isdigit()]


def bag_of(text: str) -> dict[str, int]:
    found = Counter(words(text))
    if not text.isascii():
        # A Chinese word can be one character, which the pairs that `terms` gives would hide.
        characters = Counter(token for token in tokens(text) if len(token) == 1 and not token.isascii())
        found |= characters
    return dict(found)


@lru_cache(maxsize=4096)
def parts_of(term: str) -> tuple[str, ...]:
    """The words that a text must hold to mention `term`, which may be a phrase."""
    return tuple(words(term) or terms(term))


def mentions(bag: Bag, term: str) -> int:
    return min((bag.get(part, 0) for part in parts_of(term)), default=0)


@lru_cache(maxsize=65536)
def _singular(term: str) -> str:
    if term in ("species", "series", "news"):
        return term
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", term)


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    address: str
    """With its query as the page wrote it. `url` is its key."""
    anchor: str
    context: str
    """The text around the link, in its own paragraph."""
    segment: int
    """Which visual block of its page the link sits in."""
    in_navigation: bool


class PageWords(msgspec.Struct, frozen=True):
    title: dict[str, int]
    headings: dict[str, int]
    description: dict[str, int]
    content: dict[str, int]
    neighbours: list[tuple[str, str]] = []
    """Short items that stand side by side in a list or an enumeration."""


class VisitedPage:
    """One page. Each part is worked out when a strategy first asks for it."""

    def __init__(
        self, url: str, document: Document, noise: Sequence[str] = (), *, may_follow: bool = True
    ) -> None:
        self.url = url
        self._document = document
        self._noise = noise
        self._may_follow = may_follow
        self._blocks = text_blocks(document.body)

    @cached_property
    def _canonical(self) -> str | None:
        for link in self._document.root.iter("link"):
            if "canonical" in link.get("rel", "").lower().split() and (href := link.get("href")):
                return normalise(Origin.of(self._document).resolve(href))
        return None

    @cached_property
    def digests(self) -> Digests:
        """Two pages are copies if they show the same, or share their canonical address and main text."""
        text = "\n".join(block.text for block in self._blocks)
        if self._canonical and self._content:
            shown = [url_key(self._canonical), headline(self._document) or "", join_blocks(self._content)]
        elif text:
            shown = [text, *(image.get("src", "") for image in self._document.body.iter("img"))]
        else:
            shown = [self.url]
        return Digests(_digest("\n".join(shown)), _digest(_wording(text)))

    @cached_property
    def is_index(self) -> bool:
        return self._segmentation.kind == "index"

    @cached_property
    def words(self) -> PageWords:
        text = join_blocks(self._outside_navigation(self._content))[:_TOPIC_TEXT]
        blocks = self._outside_navigation(self._blocks)
        headings = "\n".join(block.text for block in blocks if block.box.tag in HEADING_TAGS)
        description = meta_content(self._document, "description", "og:description") or ""
        return PageWords(
            title=bag_of(headline(self._document) or ""),
            headings=bag_of(headings[:_TOPIC_TEXT]),
            description=bag_of(description[:_DESCRIPTION]),
            content=bag_of(text),
            neighbours=_neighbours(text),
        )

    def segment_text(self, number: int) -> str:
        """With the line before it, which is often the heading that says what its links are."""
        before = self._segments[number - 1][-1:] if number else []
        return join_blocks([*before, *self._segments[number]])[:_TOPIC_TEXT]

    @cached_property
    def links(self) -> list[Link]:
        """The first link to each address, less those marked nofollow; one outside navigation wins."""
        if not self._may_follow or any(map(_is_nofollow_meta, self._document.root.iter("meta"))):
            return []
        found: dict[str, Link] = {}
        for link in self._all_links():
            if link.url != self.url and (link.url not in found or found[link.url].in_navigation):
                found[link.url] = link
        return list(found.values())

    def _all_links(self) -> Iterator[Link]:
        origin = Origin.of(self._document)
        locator = _LinkLocator(self._segments)
        for element in islice(self._document.root.iter("a", "area", "frame", "meta"), MAX_LINKS):
            target = _target(element)
            if not target or target.startswith("#"):
                continue
            if address := normalise(origin.resolve(target)):
                anchor = shown_text(element) or _label(element)
                context, number = locator.around(element, anchor)
                in_navigation = element in self._navigation
                yield Link(url_key(address), address, anchor[: 2 * _CONTEXT], context, number, in_navigation)

    @cached_property
    def _navigation(self) -> set[Element]:
        found: set[Element] = set()
        for xpath in self._noise:
            for root in select_elements(self._document.root, xpath):
                found.update(root.iter())
        return found

    def _outside_navigation(self, blocks: Sequence[Block]) -> list[Block]:
        return [block for block in blocks if block.holder not in self._navigation]

    @cached_property
    def _content(self) -> Sequence[Block]:
        return extract(self._document, self._blocks).blocks

    @cached_property
    def _segmentation(self) -> Segmentation:
        return segment(self._document)

    @cached_property
    def _segments(self) -> list[list[Block]]:
        return self._segmentation.leaf_blocks() or [[]]


class _LinkLocator:
    """Finds the paragraph and the segment of each link, when asked in document order."""

    def __init__(self, segments: Sequence[Sequence[Block]]) -> None:
        self._homes: dict[Element, tuple[Block, int]] = {}
        for number, blocks in enumerate(segments):
            for block in blocks:
                for element, is_tail in block.slots:
                    if not is_tail:
                        self._homes[element] = block, number
        self._read_up_to: dict[Block, int] = {}
        self._segment = 0

    def around(self, link: Element, anchor: str) -> tuple[str, int]:
        """A link with no text of its own belongs to the segment of the link before it."""
        home = next((self._homes[element] for element in link.iter() if element in self._homes), None)
        if not home:
            return "", self._segment
        block, self._segment = home
        start = self._read_up_to.get(block, 0)
        start = max(start, block.text.find(anchor, start, start + _TOPIC_TEXT))
        end = self._read_up_to[block] = start + len(anchor)
        text = f"{block.text[max(0, start - _CONTEXT) : start]} {block.text[end : end + _CONTEXT]}"
        return text.strip(), self._segment


def forbids_following(directives: str) -> bool:
    """For a robots `<meta>` or an X-Robots-Tag header, which may open with another robot's name."""
    robot = re.match(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:", directives.lower())
    if robot and robot[1] != ROBOT_NAME:
        return False
    return bool(re.search(r"\bnofollow\b|(?:^|,|induction:)\s*none\b", directives.lower()))


def _is_nofollow_meta(meta: Element) -> bool:
    is_for_us = meta.get("name", "").lower() in ("robots", ROBOT_NAME)
    return is_for_us and forbids_following(meta.get("content", ""))


def _neighbours(text: str) -> list[tuple[str, str]]:
    """`yawls, boats and canoes` gives (yawl, boat) and (boat, canoe)."""
    items = [" ".join(words(item)) if _ITEM.fullmatch(item) else "" for item in _ITEM_SEPARATOR.split(text)]
    return [(left, right) for left, right in pairwise(items) if left and right]


def _target(element: Element) -> str | None:
    if element.tag == "meta":
        refreshes = element.get("http-equiv", "").lower() == "refresh"
        target = _REFRESH_TARGET.search(element.get("content", "")) if refreshes else None
        return target[1] if target else None
    if "nofollow" in element.get("rel", "").lower():
        return None
    return element.get("src" if element.tag == "frame" else "href")


def _label(element: Element) -> str:
    return element.get("title") or " ".join(image.get("alt", "") for image in element.iter("img", "area"))


def _wording(text: str) -> str:
    """The text less its numbers, unless they are its point, as in a table of prices."""
    is_data = len(set(_FIGURE.findall(text))) >= _DATA_FIGURES
    return text if is_data else squeeze(re.sub(r"\d", "", text))


def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=12).digest()
