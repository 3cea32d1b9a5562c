"""The values in a tree of columns: which parts make one text, and which attributes say something."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from statistics import mean

from induction.learn.fields.locate import is_link_place
from induction.learn.fields.nodes import Node
from induction.learn.records.columns import STRUCK_TAGS, Column, walk
from induction.learn.records.cuts import Cut, stock_words
from induction.learn.records.outline import CAPTION, TEXT_TAG
from induction.learn.records.siblings import Mark
from induction.page.images import picture_attribute
from induction.page.tags import BLOCK_TAGS, CELL_TAGS
from induction.page.tokens import fold
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format
from induction.wrapper.profile import has_digit, is_figure, shape_of

# An item in this share of the lists is the template's.
_STOCK_SHARE = 0.9
# Signs that part a value from the one before or after it.
_SEPARATORS = frozenset("|·•,/-–—")
# A line in fewer of the records than this is a note, too rare to be worth taking apart.
_RARE_SHARE = 0.25
# A few records may have lost their link.
_LINKED_SHARE = 0.8
_UNSTRUCK = f"/node()[not({' or '.join(f'self::{tag}' for tag in STRUCK_TAGS)})]"
_HIGHLIGHT_TAGS = frozenset({"b", "strong", "em", "i", "mark", "u", "sub", "sup", "wbr"})
_CONTROL_TAGS = frozenset({"button", "label", "input"})
_SPLIT_PRICE = re.compile(r"[$€£¥₹] ?[\d.,]+ ?\d\d|[\d.,]+ ?[$€£]? ?\d\d ?[$€£]")


@dataclass(frozen=True, slots=True, eq=False)
class Values:
    columns: tuple[Column, ...]
    """Several, where one part sits in different wrappers in different records."""
    texts: dict[int, list[str]]
    attribute: str = ""
    after: str = ""
    before: str = ""
    stock: tuple[str, ...] = ()
    """Texts among the values that are not values: "by", "and"."""

    @property
    def column(self) -> Column:
        return self.columns[0]

    @property
    def xpath(self) -> str:
        ending = f"/@{self.attribute}" if self.attribute else _UNSTRUCK * self.is_corrected
        return " | ".join(
            dict.fromkeys((column.xpath() + ending).removeprefix("./") for column in self.columns)
        )

    @property
    def is_corrected(self) -> bool:
        """Whether the text has a part that is struck out, as a price on offer does."""
        return not self.attribute and _is_corrected(self.column)

    @property
    def link(self) -> Column | None:
        """The link around the text, or the only one in it."""
        if self.attribute or mean(text.in_link for text in self.column.first_texts) < _LINKED_SHARE:
            return None
        near = chain(reversed(self.column.lineage), walk(self.column.children))
        return next((column for column in near if column.tag == "a" and column.has_text), None)

    @property
    def is_link(self) -> bool:
        return is_link_place(f"@{self.attribute}")

    @property
    def is_many(self) -> bool:
        return any(len(set(texts)) > 1 for texts in self.texts.values())

    @property
    def all(self) -> list[str]:
        return [text for texts in self.texts.values() for text in texts]

    @property
    def firsts(self) -> list[str]:
        return [texts[0] for texts in self.texts.values()]

    @property
    def is_constant(self) -> bool:
        return len(set(self.all)) == 1

    def field(self, name: str) -> Field:
        rule = Rule(self.xpath, join=self.is_corrected, after=self.after, before=self.before)
        kind = Format("url") if self.is_link else None
        return Field(name, (rule,), many=self.is_many, blanks=self.stock, format=kind)


def values_in(tops: list[Column]) -> list[Values]:
    """In page order."""
    return _merged([values for top in tops for values in _values_under(top) if values.texts])


def _values_under(column: Column, *, with_text: bool = True) -> Iterator[Values]:
    if column.tag in _CONTROL_TAGS:
        return
    is_value = with_text and _is_one_value(column)
    if is_value:
        yield _text_values(column)
    if column.tag != TEXT_TAG:
        yield from (_attribute_values(column, name) for name in _attributes(column))
    for child in column.children:
        is_former = is_value and child.is_struck and _is_corrected(column)
        yield from _values_under(child, with_text=is_former or (with_text and not is_value))


def _is_corrected(column: Column) -> bool:
    struck = (child for child in column.children if child.is_struck and child.values)
    return column.is_single and any(all(map(is_figure, child.values.values())) for child in struck)


def _is_one_value(column: Column) -> bool:
    """Whether the column's text is a single value, and not several parts side by side."""
    is_headed = column.tag in CELL_TAGS and column.step.mark is Mark.CAPTION
    if column.tag == TEXT_TAG or (is_headed and all(node.end - node.start < 2 for node in column.nodes)):
        return True
    parts = [child for child in column.children if child.has_text]
    elements = [part for part in parts if part.tag != TEXT_TAG]
    if not elements:
        return bool(parts) and (len(parts) == 1 or all(child.tag != "br" for child in column.children))
    if any(map(_has_block, elements)):
        return bool(column.parent and column.words) and all(_is_paragraphs(part) for part in parts)
    is_item = column.step.mark is Mark.NOTHING and column.tag not in BLOCK_TAGS - {"li", "p"}
    if (
        is_item
        or _is_split_price(column, parts)
        or len(column.cells) < _RARE_SHARE * len(column.lineage[0].cells)
    ):
        return True
    own = [part for part in parts if part.tag == TEXT_TAG and len(set(part.values.values())) > 2]
    return bool(own) and all(map(_is_highlight, elements))


def _is_paragraphs(column: Column) -> bool:
    return column.tag == "p" and column.step.mark is Mark.NOTHING and not column.words


def _is_split_price(column: Column, parts: list[Column]) -> bool:
    """Whether the units and the cents of one price are set apart."""
    figures = sum(all(map(has_digit, part.values.values())) for part in parts)
    return figures > 1 and all(map(_SPLIT_PRICE.fullmatch, column.values.values()))


def _has_block(column: Column) -> bool:
    return column.tag in BLOCK_TAGS or any(_has_block(child) for child in column.children if child.has_text)


def _is_highlight(column: Column) -> bool:
    """Whether the column marks words inside a text, as a search does with its terms."""
    if not column.is_single or (column.parent and len(column.cells) < len(column.parent.cells) / 2):
        return True
    by_page = defaultdict(set)
    for node in column.nodes:
        by_page[node.page].add(fold(column.text_of(node)))
    is_term = sum(map(len, by_page.values())) < len(column.nodes) / 4 and len(set(column.values.values())) > 1
    return is_term or (column.tag in _HIGHLIGHT_TAGS and not column.words and not _is_caption(column))


def _is_caption(column: Column) -> bool:
    return all(CAPTION.fullmatch(text) for text in column.values.values())


def _text_values(column: Column) -> Values:
    texts = {number: list(filter(None, map(column.text_of, nodes))) for number, nodes in column.cells.items()}
    cut = _cut_for([text for found in texts.values() for text in found])
    stock = _stock_items(list(texts.values()))
    kept = {
        number: values
        for number, found in texts.items()
        if (values := [value for value in map(cut.apply, found) if value and value not in stock])
    }
    return Values((column,), kept, after=cut.after, before=cut.before, stock=stock)


def _stock_items(lists: list[list[str]]) -> tuple[str, ...]:
    """In a column of lists, the items that are punctuation, or that nearly every list has."""
    if all(len(items) < 2 for items in lists):
        return ()
    counts = Counter(text for items in lists for text in set(items))
    floor = max(3, _STOCK_SHARE * len(lists))
    return tuple(sorted(text for text, count in counts.items() if count >= floor or not has_content(text)))


def _cut_for(texts: list[str]) -> Cut:
    """It takes off the caption that all the texts open with ("Price:", "by "), and a sign at either end."""
    caption = CAPTION.match(texts[0]) if texts else None
    if caption and all(text.startswith(caption[0]) for text in texts):
        return Cut(caption[0])
    after, before = stock_words(texts) if len(set(texts)) > 2 else Cut()
    is_last = before.strip() in _SEPARATORS and all(text.count(before) == 1 for text in texts)
    is_sign = after.strip() in _SEPARATORS
    return Cut(after if after.islower() or is_sign else "", before if is_last else "")


def _attributes(column: Column) -> list[str]:
    """The attributes that hold a value: where a link leads, a picture, and what an icon stands for."""
    element = column.nodes[0].element
    if column.tag == "img":
        return [picture_attribute(element), "alt"]
    is_hidden_text = not column.values or any(text.endswith(("...", "…")) for text in column.values.values())
    return ["href"] * (column.tag == "a") + ["title", "aria-label"] * is_hidden_text


def _attribute_values(column: Column, name: str) -> Values:
    texts = {
        number: [text for node in nodes if (text := Node(node.element, f"@{name}").text)]
        for number, nodes in column.cells.items()
    }
    return Values((column,), {number: found for number, found in texts.items() if found}, name)


def _merged(found: list[Values]) -> list[Values]:
    """One column for a named part that sits in different wrappers in different records."""
    merged: list[Values] = []
    places: dict[object, int] = {}
    for values in found:
        lineage = values.column.lineage
        named = max((n for n, column in enumerate(lineage) if column.words), default=0)
        start = max((n for n, column in enumerate(lineage) if column.step.caption), default=named)
        mark = lineage[start].step.caption or lineage[start].words or id(values)
        key = (mark, *(column.tag for column in lineage[start:]), values.attribute, values.after)
        place = places.setdefault(key, len(merged))
        if place < len(merged) and _complements(values, first := merged[place]):
            merged[place] = replace(
                first, columns=first.columns + values.columns, texts=first.texts | values.texts
            )
        else:
            merged.append(values)
    return merged


def _complements(values: Values, other: Values) -> bool:
    """Whether no record has both, and their values look alike."""
    shapes = set(map(shape_of, values.all)) & set(map(shape_of, other.all))
    return bool(shapes) and values.texts.keys().isdisjoint(other.texts)


def has_content(text: str) -> bool:
    return any(char.isalnum() or char in "★☆✓✔" for char in text) and not CAPTION.fullmatch(text)
