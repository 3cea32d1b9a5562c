"""Columns of values that follow a caption, wherever their row stands on the page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from induction.learn.fields.captions import is_marked_caption
from induction.learn.fields.goals import is_placeholder
from induction.learn.fields.nodes import Node, nodes_after, text_nodes, tightest
from induction.learn.fields.study import COLONS, Study, stem
from induction.learn.fields.unlabelled.columns import Cell, Column, Source
from induction.learn.fields.unlabelled.places import Places
from induction.learn.value_kinds import is_date
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import text_size
from induction.wrapper.nodes import joined_text

_INLINE_CAPTION = re.compile(r"([^\W\d][^:：]{0,35}?) ?(?:: |：)\s*(.+)")
_BETWEEN_PAIRS = re.compile(r" ?[|·•] ?|[;,] | [-–—/] ")
_EDGES = f"{COLONS}|,;·•› "
_MAX_PHRASE_SIZE = 30
# A longer text with a colon in it is a sentence.
_MAX_INLINE_CHARS = 160
# A cell with more text nodes than this is a section of the page, not a value.
_MAX_VALUE_NODES = 60
_MAX_MIXED_NODES = 12
# A slot holds captions if nearly all of its texts come back on other pages.
_RECURRING_SHARE = 0.8
# A caption that often has several different values on a page belongs to a list of teasers or records.
_REPEATED_SHARE = 0.3
_STOCK_SHARE = 0.9
# "and", "und", "et", "y".
_MAX_JOINER_CHARS = 3


@dataclass(frozen=True, slots=True)
class _Value:
    """What follows one caption on one page."""

    siblings: Sequence[Node]
    texts: Sequence[tuple[Node, str]]


class CaptionedColumns:
    def __init__(self, study: Study, places: Places) -> None:
        self._study, self._places = study, places
        self.used: set[Node] = set()
        """The text nodes that are captions, or values of the columns."""
        self._marked = {
            node
            for page in study.texts
            for node, text in page
            if self._recurs(text) and is_marked_caption(node, text)
        }
        self._phrases = self._find_phrases()

    def columns(self) -> list[Column]:
        found: dict[tuple[str, object], tuple[Column, dict[int, list[_Value]]]] = {}
        for page, texts in enumerate(self._study.texts):
            for node, caption, source, value in self._pairs(texts):
                place = self._places.of(node)
                column = Column(source, caption, row=place.trunk)
                key = stem(caption), (place.aside, place.hidden, node.holder.tag, place.steps[-1:])
                found.setdefault(key, (column, {}))[1].setdefault(page, []).append(value)
        return [column for column, values in found.values() if self._fill(column, values)]

    def _recurs(self, text: str) -> bool:
        census = self._study.census
        return census[text] > 1 or (text[-1] in COLONS and len(self._study.spellings(text)) > 1)

    def _find_phrases(self) -> set[Node]:
        """Captions that nothing marks: the texts of a slot that holds one phrase, or the same few."""
        slots: dict[object, list[tuple[Node, str]]] = defaultdict(list)
        for page in self._study.texts:
            for node, text in page:
                place = self._places.of(node)
                is_heading = place.box.tag in HEADING_TAGS and not len(node.holder)
                if place.link is None and not is_heading and not place.aside:
                    slots[place.key, node.place, node.holder.getprevious() is None].append((node, text))
        found: set[Node] = set()
        for texts in slots.values():
            counts = Counter(text for _, text in texts)
            phrases = {text for text, count in counts.items() if count > 1 and _is_phrase(text)}
            recurring = sum(counts[text] for text in phrases) >= _RECURRING_SHARE * len(texts)
            is_slot = recurring and (len(counts) == 1 or len(texts) >= 2 * len(self._study))
            found.update(
                n for n, t in texts if t in phrases and (is_slot or counts[t] == len(self._study) > 3)
            )
        return found

    def _pairs(self, texts: Sequence[tuple[Node, str]]) -> Iterator[tuple[Node, str, Source, _Value]]:
        taken: set[Node] = set()
        for node, text in texts:
            if node in taken:
                continue
            marked = node in self._marked
            if (marked or node in self._phrases) and (value := self._value_after(node, marked)):
                taken.update(own for own, _ in value.texts)
                self.used.add(node)
                yield node, text, Source.CAPTION if marked else Source.PHRASE, value
                continue
            for inline in self._inline_captions(node, text):
                yield node, f"{inline[1]}:", Source.CAPTION, _Value([node], [(node, inline[2])])

    def _inline_captions(self, node: Node, text: str) -> list[re.Match[str]]:
        """Captions and their values in one text. In a link or a heading, that is a title with a subtitle."""
        if len(text) > _MAX_INLINE_CHARS or node.holder.tag in HEADING_TAGS:
            return []
        if self._places.of(node).link is not None or not (whole := _INLINE_CAPTION.fullmatch(text)):
            return []
        pairs = [_INLINE_CAPTION.fullmatch(piece) for piece in _BETWEEN_PAIRS.split(text)]
        return list(filter(None, pairs)) if all(pairs) else [whole]

    def _value_after(self, caption: Node, marked: bool) -> _Value | None:
        top = _top_of(caption)
        siblings: list[Node] = []
        texts: list[tuple[Node, str]] = []
        for sibling in islice(nodes_after(top), _MAX_VALUE_NODES):
            tag = None if sibling.is_text else sibling.element.tag
            inside = (
                [(sibling, sibling.text)]
                if sibling.is_text
                else list(islice(text_nodes(sibling.element), _MAX_VALUE_NODES + 1))
            )
            has_value = any(text.strip(_EDGES) for _, text in texts)
            if has_value and (tag == "sup" or tag in BLOCK_TAGS - {"dd"}):
                break
            if any(node in self._marked for node, _ in inside) or (
                not marked and inside and inside[0][0] in self._phrases
            ):
                break
            siblings.append(sibling)
            texts += (pair for pair in inside if pair[0].holder.tag != "sup")
            if tag in BLOCK_TAGS - {"br", "dd"}:
                break
        texts = self._trimmed(texts)
        if (
            not texts
            or len(texts) > _MAX_VALUE_NODES
            or (not marked and not self._is_pair(top, caption, siblings, texts))
        ):
            return None
        last = {texts[-1][0], *map(Node, texts[-1][0].holder.iterancestors()), Node(texts[-1][0].holder)}
        end = next(index for index, sibling in enumerate(siblings) if sibling in last)
        return _Value(siblings[: end + 1], texts)

    def _is_pair(self, top: Node, caption: Node, siblings: list[Node], texts: list[tuple[Node, str]]) -> bool:
        """Whether an unmarked phrase and what follows it are a caption and its value, not two neighbours."""
        if top.is_text or top.element.tag not in BLOCK_TAGS:
            return siblings[0].is_text or siblings[0].element.tag not in BLOCK_TAGS or len(texts) == 1
        twins = self._places.of(caption).key == self._places.of(texts[0][0]).key
        row = top.parent
        # A row of two or three pairs.
        if top.element.tag == "td" and row is not None and len(row) in (4, 6) and len(texts) == 1:
            return not twins or (row.index(top.element) % 2 == 0 and not self._is_headings(row))
        return (
            top.element.tag not in ("li", "tr")
            and row is not None
            and (len(row) == 2 or (not twins and len(texts) == 1))
        )

    def _is_headings(self, row: Element) -> bool:
        return all(self._study.is_template_text(text) for _, text in islice(text_nodes(row), 4))

    def _trimmed(self, texts: list[tuple[Node, str]]) -> list[tuple[Node, str]]:
        """Without the punctuation at its ends, and the stock links, such as "edit", that follow it."""
        worded = [index for index, (_, text) in enumerate(texts) if text.strip(f"{_EDGES}()[]")]
        while len(worded) > 1 and self._is_stock(texts[: worded[-1] + 1]):
            worded.pop()
        return texts[worded[0] : worded[-1] + 1] if worded else []

    def _is_stock(self, texts: list[tuple[Node, str]]) -> bool:
        """Whether the last of these texts is the template's."""
        node, text = texts[-1]
        pages, is_link = self._study.census[text], self._places.of(node).link is not None
        if is_link and texts[-2][1].endswith(("|", "(", "[") if pages > 1 else "|"):
            return self._places.of(node).key != self._places.of(texts[0][0]).key
        return pages >= max(3, _STOCK_SHARE * len(self._study)) and (is_link or " " in text)

    def _fill(self, column: Column, values: dict[int, list[_Value]]) -> bool:
        repeated = sum(len({value.texts[0][1] for value in own}) > 1 for own in values.values())
        is_inline = all(
            own[0].siblings == [own[0].texts[0][0]] and own[0].texts[0][1] != own[0].siblings[0].text
            for own in values.values()
        )
        if len(values) < (
            max(2, len(self._study) // 4) if is_inline else 2
        ) or repeated > _REPEATED_SHARE * len(values):
            return False
        firsts = {page: own[0] for page, own in values.items()}
        items = {page: self._items(value) for page, value in firsts.items()}
        several = [found for page, found in items.items() if len(firsts[page].texts) > 1]
        column.many = bool(several) and sum(map(bool, several)) >= _RECURRING_SHARE * len(several)
        for page, value in firsts.items():
            if cells := items[page] if column.many else _whole(value):
                column.cells[page] = cells
                if column.many or len(value.texts) == 1:
                    self.used.update(node for own in values[page] for node, _ in own.texts)
        return len(column.cells) > 1

    def _items(self, value: _Value) -> list[Cell]:
        """The value's items, if it is a list: texts in like places, with only separators between them."""
        shown = [
            (node, text) for node, text in value.texts if not self._places.of(node).hidden
        ] or value.texts
        first = self._places.of(shown[0][0]).key
        items = [
            (node, text) for node, text in shown if self._places.of(node).key == first and text.strip(_EDGES)
        ]
        rest = [text for node, text in shown if (node, text) not in items]
        if any(len(text.strip(_EDGES)) > _MAX_JOINER_CHARS for text in rest) or (rest and len(items) == 1):
            return []
        if len(items) > 1 and any(
            len(node.holder) and node.holder.find("br") is None for node, _ in items[1:]
        ):
            return []
        return [Cell(text.strip(_EDGES), tightest(node)) for node, text in items]


def _is_phrase(text: str) -> bool:
    return (
        text_size(text) <= _MAX_PHRASE_SIZE
        and text[0].isalpha()
        and text[-1] not in ".!?"
        and not (is_placeholder(text) or is_date(text))
    )


def _top_of(caption: Node) -> Node:
    """The largest node that holds the caption and no other words."""
    top, text = caption, caption.text.strip(_EDGES)
    for element in (caption.holder, *islice(caption.holder.iterancestors(), 4)):
        words = (own.strip(_EDGES) for _, own in islice(text_nodes(element), 3))
        if [word for word in words if word] != [text] or element.tag == "tr":
            break
        top = Node(element)
        if element.tag in ("td", "th", "dt"):
            break
    return top


def _whole(value: _Value) -> list[Cell]:
    first, text = value.texts[0]
    if len(value.texts) == 1:
        # "(first published 1956)": the bracket closes one that opened before the caption.
        return [Cell(text.strip(_EDGES if "(" in text else f"{_EDGES})"), tightest(first))]
    if len(value.texts) > _MAX_MIXED_NODES:
        return []
    solid = [node for node in value.siblings if node.text.strip(_EDGES)]
    text = joined_text(node.raw if node.is_text else node.element for node in value.siblings)
    return [Cell(text.strip(_EDGES), solid[0])]
