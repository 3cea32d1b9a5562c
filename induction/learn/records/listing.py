"""The fields of a list that is not a thread: each column of values, named, less buttons and duplicates."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from induction.learn.fields.names import unique
from induction.learn.fields.profiles import take_profile
from induction.learn.records.columns import Column, Mark, text_of
from induction.learn.records.cuts import Cut, stock_words
from induction.learn.records.headings import column_name
from induction.learn.records.outline import CAPTION, TEXT_TAG, Node
from induction.page.blocks import BLOCK_TAGS, HEADING_TAGS
from induction.page.tokens import fold, squeeze, tokens
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format

# A rarer column is an accident of a few records.
_MIN_COVERAGE = 0.08
# A line in fewer of the records than this is a note, too rare to be worth taking apart.
_RARE_SHARE = 0.25
# A column in this share of the records is one of the list's own.
_REGULAR_SHARE = 0.6
# An article's sections have most of their text in runs of paragraphs, which fill no regular column.
_REGULAR_TEXT_SHARE = 0.5
# A constant text in fewer of the records than this is a flag, such as "Sponsored".
_FLAG_COVERAGE = 0.9
# A table wider than this is no longer read by its column names; the fullest columns are kept.
MAX_COLUMNS = 30
# Two columns that agree in this share of the sparser one's records say the same.
_DUPLICATE_SHARE = 0.9
# The links and pictures of a card are its own page's, its maker's, and then buttons.
_MAX_LINKS = 3
_HIGHLIGHT_TAGS = frozenset({"b", "strong", "em", "i", "mark", "u", "sub", "sup", "wbr"})
_CONTROL_TAGS = frozenset({"button", "label", "input", "form"})
# Lazy loading leaves a placeholder in `src`.
_IMAGE_ATTRIBUTES = ("data-src", "data-original", "src")


@dataclass(frozen=True, slots=True, eq=False)
class _Values:
    column: Column
    xpath: str
    texts: dict[int, list[str]]
    attribute: str = ""
    cut: Cut = Cut()  # noqa: RUF009

    @property
    def is_link(self) -> bool:
        return self.attribute in ("href", *_IMAGE_ATTRIBUTES)

    @property
    def is_many(self) -> bool:
        return any(len(set(texts)) > 1 for texts in self.texts.values())

    @property
    def size(self) -> int:
        return sum(len(text) for texts in self.texts.values() for text in texts)

    @property
    def is_constant(self) -> bool:
        return len({text for texts in self.texts.values() for text in texts}) == 1


def list_fields(tops: list[Column], count: int) -> tuple[Field, ...]:
    """The fields of `count` records: texts in page order, then links. None if they make no table."""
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
        name = column_name(values.column, values.attribute, values.cut.after, samples)
        names[values] = unique(name, names.values())
    in_order = [values for values in useful if values in texts] + links
    return tuple(_field(names[values], values, count) for values in in_order)


def _is_table(columns: list[_Values], count: int) -> bool:
    """Whether the columns are those of a list, and not the headings and paragraphs of an article."""
    regular = [
        values for values in columns if len(values.texts) >= _REGULAR_SHARE * count and not values.is_many
    ]
    if sum(values.size for values in regular) <= _REGULAR_TEXT_SHARE * sum(values.size for values in columns):
        return False
    is_led_by_link = all(node.in_link for node in _first_texts(regular[0].column))
    parts = [
        values for values in regular if values.column.tag not in ("p", *HEADING_TAGS) or values.column.words
    ]
    return is_led_by_link or len(parts) >= 2 or len(regular) > 2


def _first_texts(column: Column) -> list[Node]:
    return [text for node in column.nodes for text in column.outline.texts_of(node)[:1]]


def _field(name: str, values: _Values, count: int) -> Field:
    is_positional = values.column.step.mark is Mark.POSITION
    # Names and titles may be anything, so only a value found by position must prove itself.
    profile = take_profile(
        [values.texts.get(number, []) for number in range(count)], positional=True, free=not is_positional
    )
    return Field(
        name,
        (Rule(values.xpath, after=values.cut.after),),
        many=values.is_many,
        format=Format("url") if values.is_link else None,
        profile=profile,
    )


def _values_under(column: Column, *, with_text: bool = True) -> Iterator[_Values]:
    if column.tag in _CONTROL_TAGS - {"form"}:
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
    parts = [child for child in column.children if any(node.start < node.end for node in child.nodes)]
    elements = [part for part in parts if part.tag != TEXT_TAG]
    if not elements:
        return bool(parts) and (len(parts) == 1 or all(child.tag != "br" for child in column.children))
    if any(part.tag in BLOCK_TAGS for part in elements):
        return False
    if len(column.cells) < _RARE_SHARE * len(column.lineage[0].cells):
        return True
    own = [part for part in parts if part.tag == TEXT_TAG and len(set(part.values.values())) > 2]
    return bool(own) and all(map(_is_highlight, elements))


def _is_highlight(column: Column) -> bool:
    """Whether the column marks words inside a text, as a search does with its terms."""
    if not column.is_single or (column.parent and len(column.cells) < len(column.parent.cells) / 2):
        return True
    by_page = defaultdict(set)
    for node in column.nodes:
        by_page[node.page].add(fold(text_of(node)))
    is_term = sum(map(len, by_page.values())) < len(column.nodes) / 4 and len(set(column.values.values())) > 1
    return is_term or (column.tag in _HIGHLIGHT_TAGS and not column.words and not _is_caption(column))


def _is_caption(column: Column) -> bool:
    return all(CAPTION.fullmatch(text) for text in column.values.values())


def _text_values(column: Column) -> _Values:
    texts = {number: list(filter(None, map(text_of, nodes))) for number, nodes in column.cells.items()}
    after = _caption_in([text for found in texts.values() for text in found])
    cut = Cut(after)
    kept = {number: list(filter(None, map(cut.apply, found))) for number, found in texts.items()}
    return _Values(
        column, column.xpath(), {number: found for number, found in kept.items() if found}, cut=cut
    )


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
    xpath = f"{column.xpath()}/@{name}".removeprefix("./")
    return _Values(column, xpath, {number: found for number, found in texts.items() if found}, name)


def _merged(found: list[_Values]) -> list[_Values]:
    """One column for a named part that sits in different wrappers in different records."""
    merged: list[_Values] = []
    places: dict[tuple[str, ...], int] = {}
    for values in found:
        lineage = values.column.lineage
        named = max((n for n, column in enumerate(lineage) if column.words), default=0)
        key = (lineage[named].words, *(c.tag for c in lineage[named:]), values.attribute, values.cut.after)
        place = places.setdefault(key, len(merged))
        if place < len(merged) and merged[place].texts.keys().isdisjoint(values.texts):
            first = merged[place]
            xpath = " | ".join(dict.fromkeys([*first.xpath.split(" | "), values.xpath]))
            merged[place] = replace(first, xpath=xpath, texts=first.texts | values.texts)
        else:
            merged.append(values)
    return merged


def _is_data(values: _Values, count: int) -> bool:
    texts = [text for found in values.texts.values() for text in found]
    if len(values.texts) < max(2, _MIN_COVERAGE * count) or not any(map(_has_content, texts)):
        return False
    if values.attribute:
        is_inert = any(text.startswith(("javascript:", "data:", "#")) for text in texts)
        is_button = len(values.column.values) > 2 and len(set(values.column.values.values())) == 1
        return not (values.is_constant or is_inert or is_button)
    if values.is_constant:
        is_control = values.column.tag == "dt" or any(text.in_link for text in _first_texts(values.column))
        return len(values.texts) < _FLAG_COVERAGE * count and not is_control and not texts[0].islower()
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
