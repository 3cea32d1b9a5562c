"""Describing a column of values: how they look, and what surrounds them.

A field is described when its version is made, and each candidate for it after a redesign in the same
way, so that the two can be compared.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from statistics import fmean, median_low
from typing import Any, NamedTuple

from lxml import etree

from induction.learn.dates import date_span
from induction.learn.fields.nodes import Node
from induction.learn.fields.study import Study
from induction.page.hints import name_words
from induction.page.model import Element
from induction.page.tags import INVISIBLE_TAGS
from induction.page.tokens import fold, squeeze, tokens
from induction.wrapper.baseline import Look, Setting
from induction.wrapper.fields import Field, rule_texts
from induction.wrapper.profile import shape_of
from induction.wrapper.scope import Scope
from induction.wrapper.xpath import standard_xpath

# The first items of a list, and the first words of a text, show what the rest are like.
LIST_ITEMS = 8
_VALUE_CHARS = 200
_MAX_SHAPES = 5
_MAX_WORDS = 20
_CAPTION_WORDS = 4
# A caption is a few nodes from its value, with a colon, an icon or an empty cell between them.
_CAPTION_STEPS = 30
# A shorter value, such as a count, turns up elsewhere on a page by chance.
_DISTINCTIVE_CHARS = 5
_NEAR_LEVELS, _FAR_LEVELS = 3, 7
_NAMING_ATTRIBUTES = ("id", "class", "itemprop", "property", "name", "rel", "data-testid", "data-field")
_LOOSE_NUMBER = re.compile(r"(?<![\w-])\d[\d.,:/-]*")
_MONTH_AND_YEAR = re.compile(r"[01]?\d[/.-](?:19|20)\d\d|(?:19|20)\d\d[/.-][01]\d")
_LINK_FOLDER = re.compile(r"(?:https?://[^/]+)?[./]*([A-Za-z_-]{3,20})[/?]|(tel|mailto):")


class Cell(NamedTuple):
    """A column's values on one page, and the node that the first is read from."""

    values: tuple[str, ...]
    node: Node
    json: str = ""
    """The path to the values, if the node is a JSON-LD script."""


class Surroundings:
    """One page of a study, ready to say where its nodes are."""

    def __init__(self, study: Study, page: int) -> None:
        self.texts = study.texts[page]
        self.root = study.roots[page]
        self.title = "" if study.relative else fold(self.root.findtext("head/title") or "")
        self._study = study

    @cached_property
    def spans(self) -> dict[Node, tuple[int, int]]:
        """The first and the last text node of each node that has any, as indexes into `texts`."""
        firsts: dict[Node, int] = {}
        lasts: dict[Node, int] = {}
        numbered = list(enumerate(self.texts))
        for ends, order in ((firsts, numbered), (lasts, numbered[::-1])):
            for index, (node, _) in order:
                ends[node] = index
                element: Element | None = node.holder
                while element is not None and Node(element) not in ends:
                    ends[Node(element)] = index
                    element = element.getparent()
        return {node: (first, lasts[node]) for node, first in firsts.items()}

    @cached_property
    def origin(self) -> int:
        """The index of the headline: the page's own text that the window's title repeats most tellingly."""
        ranks = [
            (folded in self.title, _is_in_h1(node), self.title.startswith(folded), len(text), -index)
            for index, (node, text) in enumerate(self.texts)
            if (len(text) <= len(self.title) or node.holder.tag == "h1")
            and not self._study.is_template_text(text)
            and len(folded := fold(text)) > 1
        ]
        return -max(ranks)[-1] if ranks and not self._study.relative else 0

    def offset(self, cell: Cell) -> int | None:
        """How far from the headline the value is. Of its repetitions, the nearest is the telling one."""
        value, span = cell.values[0], self.spans.get(cell.node)
        places = [span[0]] if span else []
        if len(value) >= _DISTINCTIVE_CHARS:
            places += self._places.get(value, ())
            if not places and not cell.node.place.startswith(("@href", "@src")):
                places = [index for index, (_, text) in enumerate(self.texts) if value in text]
        return min((place - self.origin for place in places), key=abs, default=None)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, (_, text) in enumerate(self.texts):
            places[text].append(index)
        return places

    def suffix(self, cell: Cell) -> str:
        if cell.json:
            return ""
        rest = cell.node.text.partition(cell.values[0])[2]
        if not rest and (span := self.spans.get(cell.node)) and span[1] + 1 < len(self.texts):
            rest = self.texts[span[1] + 1][1]
        return next(iter(tokens(rest[:_VALUE_CHARS])), "")


def look_of(column: Sequence[Sequence[str]]) -> Look:
    """`column` holds each page's values."""
    filled = [values for values in column if values]
    if not filled:
        return Look(len(column))
    texts = [text for values in filled for text in values[:LIST_ITEMS]]
    words = Counter(word for values in filled for word in value_words(values))
    return Look(
        pages=len(column),
        filled=len(filled),
        distinct=len(set(map(tuple, filled))),
        length=median_low(map(len, texts)),
        count=median_low(map(len, filled)),
        shapes=dict(Counter(map(usual_shape, filled)).most_common(_MAX_SHAPES)),
        digits=round(median_low(map(_digit_share, texts)), 2),
        dates=round(fmean(map(_is_date, texts)), 2),
        words=" ".join(word for word, pages in words.most_common(_MAX_WORDS) if pages > 1),
    )


def setting_of(cells: Sequence[tuple[Cell, Surroundings]]) -> Setting:
    if not cells:
        return Setting()
    lines = [[c.node.holder, *islice(c.node.holder.iterancestors(), _FAR_LEVELS - 1)] for c, _ in cells]
    offsets = [offset for cell, page in cells if (offset := page.offset(cell)) is not None]
    first = cells[0][0]
    place = ["json"] if first.json else [first.node.place] if first.node.place.startswith("@") else []
    return Setting(
        caption=_usual([caption_of(cell, page.root) for cell, page in cells]),
        suffix=_usual([page.suffix(cell) for cell, page in cells]),
        tags=" ".join(place + [str(element.tag) for element in lines[0][:_NEAR_LEVELS]]),
        names=" ".join(name_words(first.json)) or _shared_names([line[:_NEAR_LEVELS] for line in lines]),
        region=_shared_names([line[_NEAR_LEVELS:] for line in lines]),
        offset=median_low(offsets) if offsets else None,
        echo=round(fmean(fold(cell.values[0]) in page.title for cell, page in cells), 1),
    )


def cell_of(field: Field, values: Sequence[str], scope: Scope) -> Cell | None:
    """The values that a field gave in `scope`, with the node that it read the first from."""
    rule = next((rule for rule in field.rules if rule_texts(rule, scope)), None) if values else None
    if rule is None:
        return None
    found: Any = scope.nodes(rule.xpath)
    if any(isinstance(node, str) for node in found):
        found = _tracing(rule.xpath)(scope.element)
    nodes = [node for node in map(_as_node, found if isinstance(found, list) else ()) if node]
    node = next((n for n in nodes[:LIST_ITEMS] if n.text and (rule.join or values[0] in n.text)), None)
    return Cell(tuple(values), node or nodes[0], rule.json) if nodes else None


def caption_of(cell: Cell, root: Element) -> str:
    """The last words before the value, in its own node or in the one before."""
    if cell.json or cell.node.place.startswith("@"):
        return ""
    lead, found, _ = cell.node.text.partition(cell.values[0])
    return caption_words(lead if found and _has_letter(lead) else _text_before(cell.node, root))


def caption_words(text: str) -> str:
    """Its last words. A number counts only where it is part of a word, as in ISBN-13."""
    return " ".join(tokens(_LOOSE_NUMBER.sub("", text[-_VALUE_CHARS:]))[-_CAPTION_WORDS:])


def usual_shape(values: Sequence[str]) -> str:
    if len(values) == 1:
        return _shape(values[0])
    return Counter(map(_shape, values[:LIST_ITEMS])).most_common(1)[0][0]


def value_words(values: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(word for text in values[:LIST_ITEMS] for word in _words(text[:_VALUE_CHARS])))


_shape = lru_cache(maxsize=8192)(shape_of)


@lru_cache(maxsize=8192)
def _words(text: str) -> list[str]:
    return [word for word in tokens(text) if not word.isdecimal()]


@lru_cache(maxsize=8192)
def _digit_share(text: str) -> float:
    start = text[:_VALUE_CHARS]
    return sum(map(str.isdigit, start)) / max(1, sum(map(str.isalnum, start)))


def _is_date(text: str) -> bool:
    if _MONTH_AND_YEAR.fullmatch(text):
        return True
    span = date_span(text) if _digit_share(text) else None
    return span is not None and 3 * (span[1] - span[0]) >= 2 * len(text)


def _usual(texts: list[str]) -> str:
    """What most of the texts are, if anything."""
    text, count = Counter(texts).most_common(1)[0]
    return text if 2 * count > len(texts) else ""


def _shared_names(lines: list[list[Element]]) -> str:
    words = Counter(word for line in lines for word in dict.fromkeys(_names(line)))
    return " ".join([word for word, pages in words.items() if 2 * pages > len(lines)][:_MAX_WORDS])


def _names(line: list[Element]) -> Iterable[str]:
    for element in line:
        names = " ".join(filter(None, map(element.get, _NAMING_ATTRIBUTES)))
        if element.tag == "a" and (folder := _LINK_FOLDER.match(element.get("href", ""))):
            names += f" {folder[1] or folder[2]}"
        yield from (word for word in name_words(names) if len(word) > 2)


def _text_before(node: Node, root: Element) -> str:
    """The nearest earlier text under `root` that has a letter or a digit."""
    element, is_past = node.element, node.place == "tail"
    for _ in range(_CAPTION_STEPS):
        if is_past and len(element) and element.tag not in INVISIBLE_TAGS:
            element = element[-1]
            text = element.tail
        elif is_past:
            text, is_past = None if element.tag in INVISIBLE_TAGS else element.text, False
        elif element is root:
            break
        elif (previous := element.getprevious()) is not None:
            element, text, is_past = previous, previous.tail, True
        elif (parent := element.getparent()) is not None:
            element, text = parent, parent.text
        else:
            break
        if text and any(map(str.isalnum, text)):
            return squeeze(text)
    return ""


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _is_in_h1(node: Node) -> bool:
    return any(e.tag == "h1" for e in (node.holder, *islice(node.holder.iterancestors(), 2)))


@lru_cache(maxsize=1024)
def _tracing(xpath: str) -> etree.XPath:
    """The XPath in the slower form whose texts know their elements."""
    return etree.XPath(standard_xpath(xpath), regexp=False)


def _as_node(found: Any) -> Node | None:
    if isinstance(found, Element):
        return Node(found)
    if not isinstance(found, etree._ElementUnicodeResult) or (parent := found.getparent()) is None:
        return None
    return Node(parent, f"@{found.attrname}" if found.is_attribute else "tail" if found.is_tail else "text")
