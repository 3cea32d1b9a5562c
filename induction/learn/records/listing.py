"""The fields of a list that is not a thread: each column of values, named, less buttons and duplicates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mean

from induction.learn.fields.names import unique
from induction.learn.records.columns import Column
from induction.learn.records.cuts import Cut, stock_words
from induction.learn.records.headings import column_name
from induction.learn.records.outline import CAPTION, TEXT_TAG, Node
from induction.learn.records.siblings import Mark
from induction.page.blocks import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import fold, squeeze, tokens
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format
from induction.wrapper.profile import has_digit, shape_of

# A rarer column is an accident of a few records.
_MIN_COVERAGE = 0.08
# A line in fewer of the records than this is a note, too rare to be worth taking apart.
_RARE_SHARE = 0.25
# A column in this share of the records is one of the list's own.
_REGULAR_SHARE = 0.6
# An article's sections have most of their text in runs of paragraphs, which fill no regular column.
_PARAGRAPH_CHARS = 80
# A constant text in fewer of the records than this is a flag, such as "Sponsored".
_FLAG_COVERAGE = 0.9
# A longer one is a notice.
_FLAG_CHARS = 30
# A table wider than this is no longer read by its column names; the fullest columns are kept.
MAX_COLUMNS = 30
# Two columns that agree in this share of the sparser one's records say the same.
_DUPLICATE_SHARE = 0.9
# The links and pictures of a card are its own page's, its maker's, and then buttons.
_MAX_LINKS = 3
_HIGHLIGHT_TAGS = frozenset({"b", "strong", "em", "i", "mark", "u", "sub", "sup", "wbr"})
_CONTROL_TAGS = frozenset({"button", "label", "input"})
_SPLIT_PRICE = re.compile(r"[$€£¥₹] ?[\d.,]+ ?\d\d|[\d.,]+ ?[$€£]? ?\d\d ?[$€£]")
# Lazy loading leaves a placeholder in `src`.
_IMAGE_ATTRIBUTES = ("data-src", "data-original", "src")


@dataclass(frozen=True, slots=True, eq=False)
class _Values:
    columns: tuple[Column, ...]
    """Several, where one part sits in different wrappers in different records."""
    texts: dict[int, list[str]]
    attribute: str = ""
    after: str = ""
    stock: tuple[str, ...] = ()
    """Texts among the values that are not values: "by", "and"."""

    @property
    def column(self) -> Column:
        return self.columns[0]

    @property
    def xpath(self) -> str:
        ending = f"/@{self.attribute}" if self.attribute else ""
        return " | ".join(
            dict.fromkeys((column.xpath() + ending).removeprefix("./") for column in self.columns)
        )

    @property
    def is_link(self) -> bool:
        return self.attribute in ("href", *_IMAGE_ATTRIBUTES)

    @property
    def is_many(self) -> bool:
        return any(len(set(texts)) > 1 for texts in self.texts.values())

    @property
    def all(self) -> list[str]:
        return [text for texts in self.texts.values() for text in texts]

    @property
    def is_constant(self) -> bool:
        return len(set(self.all)) == 1


def list_fields(tops: list[Column], count: int) -> tuple[Field, ...]:
    """The fields of `count` records: texts in page order, links, then sparse columns.

    None if they make no table."""
    found = _merged([values for top in tops for values in _values_under(top) if values.texts])
    useful = _distinct([values for values in found if _is_data(values, count)])
    if not _is_table([values for values in useful if not values.attribute], count):
        return ()
    fullest = sorted(useful, key=lambda values: (-len(values.texts), bool(values.attribute)))
    links = [values for values in fullest if values.is_link][:_MAX_LINKS]
    texts = [values for values in fullest if not values.is_link][: MAX_COLUMNS - len(links)]
    names: dict[_Values, str] = {}
    for values in texts + links:
        samples = [found[0] for found in values.texts.values()]
        name = column_name(
            values.column, values.attribute, values.after or "".join(values.stock[:1]), samples
        )
        names[values] = unique(name, names.values())
    in_order = [values for values in useful if values in texts] + links
    in_order.sort(key=lambda values: len(values.texts) < _REGULAR_SHARE * count)
    return tuple(_field(names[values], values) for values in in_order)


def _is_table(columns: list[_Values], count: int) -> bool:
    """Whether the columns are those of a list, and not the headings and paragraphs of an article."""
    regular = [
        values for values in columns if len(values.texts) >= _REGULAR_SHARE * count and not values.is_many
    ]
    if not regular:
        return False
    if _is_linked_title(regular[0]):
        return True
    loose = [
        text for values in columns if values not in regular and not values.is_constant for text in values.all
    ]
    paragraphs = sum(len(text) for text in loose if len(text) >= _PARAGRAPH_CHARS)
    parts = [v for v in regular if v.column.tag not in ("p", *HEADING_TAGS) or v.column.words]
    has_parts = len(parts) >= 2 or len(regular) > 2
    is_led = all(text.in_link for text in _first_texts(regular[0].column))
    return (has_parts or is_led) and sum(len(text) for values in regular for text in values.all) > paragraphs


def _is_linked_title(values: _Values) -> bool:
    """Whether the values are links, and not those of an article's paragraphs or sections."""
    column = values.column
    in_prose = column.parent and any(
        part.tag == TEXT_TAG and part.step.mark is Mark.NOTHING for part in column.parent.children
    )
    is_section = column.lineage[0].tag in ("p", "section", *HEADING_TAGS)
    return (
        not in_prose
        and not is_section
        and mean(text.in_link for text in _first_texts(column)) >= _REGULAR_SHARE
    )


def _first_texts(column: Column) -> list[Node]:
    return [column.outline.texts[node.start] for node in column.nodes if node.start < node.end]


def _field(name: str, values: _Values) -> Field:
    return Field(
        name,
        (Rule(values.xpath, after=values.after),),
        many=values.is_many,
        blanks=values.stock,
        format=Format("url") if values.is_link else None,
    )


def _values_under(column: Column, *, with_text: bool = True) -> Iterator[_Values]:
    if column.tag in _CONTROL_TAGS:
        return
    is_value = with_text and _is_one_value(column)
    if is_value:
        yield _text_values(column)
    if column.tag != TEXT_TAG:
        yield from (_attribute_values(column, name) for name in _attributes(column))
    for child in column.children:
        yield from _values_under(child, with_text=with_text and not is_value)


def _is_one_value(column: Column) -> bool:
    """Whether the column's text is a single value, and not several parts side by side."""
    if column.tag == TEXT_TAG:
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


def _text_values(column: Column) -> _Values:
    texts = {number: list(filter(None, map(column.text_of, nodes))) for number, nodes in column.cells.items()}
    cut = Cut(_caption_in([text for found in texts.values() for text in found]))
    stock = _stock_items(list(texts.values()))
    kept = {
        number: values
        for number, found in texts.items()
        if (values := [value for value in map(cut.apply, found) if value and value not in stock])
    }
    return _Values((column,), kept, after=cut.after, stock=stock)


def _stock_items(lists: list[list[str]]) -> tuple[str, ...]:
    """In a column of lists, the items that are punctuation, or that nearly every list has."""
    if all(len(items) < 2 for items in lists):
        return ()
    counts = Counter(text for items in lists for text in set(items))
    floor = max(3, _FLAG_COVERAGE * len(lists))
    return tuple(sorted(text for text, count in counts.items() if count >= floor or not _has_content(text)))


def _caption_in(texts: list[str]) -> str:
    """The caption that all the texts open with: "Price:", "by "."""
    caption = CAPTION.match(texts[0]) if texts else None
    if caption and all(text.startswith(caption[0]) for text in texts):
        return caption[0]
    opening = stock_words(texts).after
    return opening if opening.islower() and len(set(texts)) > 2 else ""


def _attributes(column: Column) -> list[str]:
    """The attributes that hold a value: where a link leads, a picture, and what an icon stands for."""
    element = column.nodes[0].element
    if column.tag == "img":
        return [*[name for name in _IMAGE_ATTRIBUTES if element.get(name)][:1], "alt"]
    is_hidden_text = not column.values or any(text.endswith(("...", "…")) for text in column.values.values())
    return ["href"] * (column.tag == "a") + ["title", "aria-label"] * is_hidden_text


def _attribute_values(column: Column, name: str) -> _Values:
    texts = {
        number: [text for node in nodes if (text := squeeze(node.element.get(name, "")))]
        for number, nodes in column.cells.items()
    }
    return _Values((column,), {number: found for number, found in texts.items() if found}, name)


def _merged(found: list[_Values]) -> list[_Values]:
    """One column for a named part that sits in different wrappers in different records."""
    merged: list[_Values] = []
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


def _complements(values: _Values, other: _Values) -> bool:
    """Whether no record has both, and their values look alike."""
    shapes = set(map(shape_of, values.all)) & set(map(shape_of, other.all))
    return bool(shapes) and values.texts.keys().isdisjoint(other.texts)


def _is_data(values: _Values, count: int) -> bool:
    texts = values.all
    if len(values.texts) < max(2, _MIN_COVERAGE * count) or not any(map(_has_content, texts)):
        return False
    if values.attribute:
        is_inert = any(text.startswith(("javascript:", "data:", "#")) for text in texts)
        is_button = len(values.column.values) > 2 and len(set(values.column.values.values())) == 1
        return not (values.is_constant or is_inert or is_button)
    if values.is_constant:
        is_control = values.column.tag in ("dt", TEXT_TAG) or any(
            text.in_link for text in _first_texts(values.column)
        )
        is_label = len(texts[0]) <= _FLAG_CHARS and not texts[0].islower()
        return len(values.texts) < _FLAG_COVERAGE * count and is_label and not is_control
    return True


def _has_content(text: str) -> bool:
    return any(char.isalnum() or char in "★☆✓✔" for char in text) and not CAPTION.fullmatch(text)


def _distinct(found: list[_Values]) -> list[_Values]:
    """Without the columns that repeat a fuller one; shown text outranks an attribute."""
    kept: dict[_Values, set[tuple[int, str]]] = {}
    for values in sorted(found, key=lambda values: (bool(values.attribute), -len(values.texts))):
        said = {(number, "".join(tokens(" ".join(texts)))) for number, texts in values.texts.items()}
        if all(len(said & other) < _DUPLICATE_SHARE * len(said) for other in kept.values()):
            kept[values] = said
    return [values for values in found if values in kept]
