"""What a page says that a column is, in all the places where it may say so.

    <h3>Details</h3><p class="row">Maker: <a class="brand-link" href="/brands/7">Ann</a></p>

"Ann" has the caption "Maker", the markup "brand-link" and "brands", and "row" and "Details" near it. If the
page's JSON-LD has `"brand": "Ann"` too, that is said of a twin.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from induction.learn.columns.candidates import candidates, constant_columns
from induction.learn.columns.captions import captions_of
from induction.learn.columns.column import SAMPLED_CELLS, Column
from induction.learn.columns.cuts import shared_tokens
from induction.learn.columns.icons import icon_meanings
from induction.learn.columns.lexicon import HASH, is_fragile
from induction.learn.columns.profile import caption_of, markup_names
from induction.learn.columns.types import SHORT_CHARS, kind_of
from induction.learn.columns.units import PageSet
from induction.learn.lists.members import title_column
from induction.learn.rank.features import column_features, is_declared, own_elements
from induction.learn.rank.model import model
from induction.learn.rank.ranking import Ranked, is_clean, ranked
from induction.learn.schema.meanings import Terms, meaning_of, spoken_terms, terms_of
from induction.learn.shares import MOST
from induction.learn.tree.vocabulary import VOLATILE
from induction.page.model import Element
from induction.page.paths import classes_of
from induction.page.tags import BLOCK_TAGS
from induction.page.tokens import COLONS
from induction.wrapper.profile import has_digit

# A longer text before a value is a sentence, and names nothing.
_MAX_WORDS = 6
YEAR, _ISO_DAY = re.compile(r"(?:19|20)\d\d"), re.compile(r"\d{4}-\d\d-(\d\d)")
# What a link is to, as in `/search?genre=drama` and `/apps/developer/7`.
_LINK_KEY = re.compile(r"(?<!/)[/?&]([a-z_-]{3,20})(?=[/?=].)")
# `type-post` and `field--type-string` say what sort of box it is, and not that it holds a type.
_KIND_OF_BOX = re.compile(r"(?:^|--|__)type-\w.*")
_MODEL_NAME = re.compile(r"\b[A-Z][a-z]+ [a-zA-Z]\d\w*")
# A program's state is no province.
_STORE = re.compile(r"_*(?:apollo|initial|preloaded|redux|app|page|dehydrated)_?state_*", re.IGNORECASE)
_GENERIC_KEYS = frozenset({"name", "value", "text", "amount", "url", "item", "node", "content", "label"})


class Clues(NamedTuple):
    caption: list[Terms]
    """Its caption, and the template's words that it is cut from or that it holds, such as a unit."""
    markup: list[Terms]
    """Its classes, its id and its declared property."""
    near: list[Terms]
    """Those of the boxes around it, its section's heading, and the words before it."""
    twin: list[Terms]
    """The captions and markup of other columns that have the same values."""

    @property
    def words(self) -> set[str]:
        return {word for texts in self for terms in texts for term in terms for word in term.words}

    def meanings(self, *, of_twins: bool = False) -> set[str]:
        """The vocabulary's entries that its caption and its markup have, and perhaps those of its twins."""
        texts = (*self.caption, *self.markup, *(self.twin if of_twins else ()))
        return {name for terms in texts for term in terms for name in term.meanings}


def offered_columns(pages: PageSet) -> list[Ranked]:
    """The likely candidates, and the constant ones: a shop's currency, a blog's only author."""
    return pages.remembered(_offered_columns)


def _offered_columns(pages: PageSet) -> list[Ranked]:
    columns = [column for column in constant_columns(pages) if _has_meaning(column)]
    features = [column_features(column) for column in columns]
    return [*ranked(pages), *map(Ranked, columns, features, model("column").chances(features))]


def _has_meaning(column: Column) -> bool:
    return any(term.meanings for terms in _terms(markup_of(column)) for term in terms)


def clues_of(column: Column) -> Clues:
    known = column.pages.remembered(_known_clues)
    if column not in known:
        said_of_twins: list[str] = []
        for twin in twins_of(column):
            said_of_twins += (
                *(_captions(twin) if twin.is_labelled or twin.is_marked else ()),
                *markup_of(twin),
            )
        captions = _terms(_captions(column), spoken_terms if column.is_marked else terms_of)
        known[column] = Clues(captions, *map(_terms, (markup_of(column), _near(column), said_of_twins)))
    return known[column]


def _known_clues(_: PageSet) -> dict[Column, Clues]:
    return {}


def _terms(texts: Iterable[str], read: Callable[[str], Terms] = terms_of) -> list[Terms]:
    found = (read(text) for text in dict.fromkeys(texts) if len(text) <= SHORT_CHARS)
    return [terms for terms in found if 0 < len(terms) <= _MAX_WORDS]


def _captions(column: Column) -> Iterator[str]:
    # The caption of a line is not that of each of its parts.
    if not (column.whole and column.cut.after and any(map(str.isalpha, column.cut.after))):
        yield column.caption
    yield column.cut.lead
    leads = {text.partition(": ")[0] for text in column.texts if ": " in text}
    if len(leads) == 1 and all(": " in text for text in column.texts):
        yield leads.pop()
    if column.cut.after.rstrip().endswith(COLONS) and column.cut.after != column.caption:
        yield caption_of(column, column.sample[0][0])
    if all(map(has_digit, column.texts)) and max(map(len, column.texts)) <= SHORT_CHARS // 2:
        # What follows a captioned value or a date is the next one's caption.
        if not any(map(str.isalpha, column.cut.lead)) and kind_of(column.texts[0]) != "date":
            yield column.cut.before
        if column.is_shown and not kind_of(column.texts[0]):
            shared = shared_tokens(column.texts)
            # "8 cores" counts them, and "Core i5" does not.
            words = _MODEL_NAME.sub("", column.texts[0]).split()
            yield " ".join(word for word in words if word.rstrip("s") in shared)


def markup_of(column: Column) -> Iterator[str]:
    """The names that the column's own markup, or its keys in JSON, give it."""
    if column.cut.json:
        keys = _json_keys(column)
        yield keys[-1]
        if len(keys) > 1:
            yield " ".join(keys[-2:])
        return
    # The first element of a joined line is not the part that a later caption leads to.
    if column.cut.join and any(map(str.isalpha, column.cut.after)):
        return
    if column.node.is_attribute and column.node.place not in ("@content", "@title", "@href", "@value"):
        yield "image" if column.is_link else column.node.place.removeprefix("@").removeprefix("data-")
    yield from icon_meanings(column)
    index, _ = column.sample[0]
    for element in (
        *own_elements(column),
        *(twin[index][0].holder for twin in column.twins if index in twin),
    ):
        yield from _names(element, column)


def _json_keys(column: Column) -> list[str]:
    """`author.name` is the author, and `Product.name` is the name."""
    keys = [key for key in column.cut.json.split(".") if "*" not in key and not _STORE.fullmatch(key)] or [""]
    if is_declared(column) and len(keys) > 1:
        keys = keys[1:]
    while len(keys) > 1 and keys[-1] in _GENERIC_KEYS:
        keys.pop()
    return keys


def _names(element: Element, column: Column) -> Iterator[str]:
    if element.tag == "time":
        yield "date"
    if element.get("itemprop") == "name":
        # The name of an inner item is that item's property, such as the brand.
        owner = next((above for above in element.iterancestors() if "itemscope" in above.attrib), None)
        if owner is not None and owner.get("itemprop") and owner is not column.pages.units[0].root:
            yield owner.get("itemprop", "")
            return
    if element.tag == "a":
        yield from _LINK_KEY.findall(element.get("href", ""))[-1:]
    for name in markup_names(element).split():
        name = _KIND_OF_BOX.sub("", HASH.sub("", name))
        # A paper's section is a category, but a box of boxes that is called so is a part of the page.
        if terms_of(name) == terms_of("section") and any(child.tag in BLOCK_TAGS for child in element):
            continue
        if (element.tag == "meta" or not is_fragile(name) or len(name) < 4) and not VOLATILE.search(name):
            yield name
            yield _without_block(name, element)


def _without_block(name: str, element: Element) -> str:
    """`card__price` is a price, and so is `tile-price` inside a `tile`."""
    block, _, rest = name.partition("-")
    boxes = islice(element.iterancestors(), SAMPLED_CELLS) if rest and "__" not in name else ()
    if any(block in classes_of(box) for box in boxes) and not meaning_of(block).words:
        return rest
    return name.rpartition("__")[2]


def _near(column: Column) -> Iterator[str]:
    if column.cut.json:
        yield from (key for key in column.cut.json.split(".")[-4:-1] if not _STORE.fullmatch(key))
        return
    index, _ = column.sample[0]
    spans, headline = column.pages.units[index].spans, column.pages.headlines[index]
    for element in own_elements(column, 3)[len(own_elements(column)) :]:
        # The name of a box that holds much of the page says nothing of one value.
        first, last = spans.get(element, (0, 0))
        if last - first <= SAMPLED_CELLS or (column.many and not first <= headline < last):
            yield from _names(element, column)
    if index in column.spans:
        start, end = column.spans[index][0][0], column.spans[index][-1][1]
        section = captions_of(column.pages).section(index, start)
        if section and start - section.leaf <= SAMPLED_CELLS and not column.is_marked:
            yield section.text
        if column.is_marked:
            yield _heading_above(column, index, start)
        leaves = column.pages.units[index].leaves
        if start and column.pages.is_template_text(leaves[start - 1].text) and not column.is_marked:
            yield caption_of(column, index)
        if end < len(leaves) and kind_of(column.texts[0]) == "number" and not column.is_marked:
            yield leaves[end].text


def _heading_above(column: Column, index: int, start: int) -> str:
    """The template's words at the head of the box of captioned rows that the value is in."""
    unit, captions = column.pages.units[index], captions_of(column.pages).of(index)
    for box in column.node.holder.iterancestors():
        first = unit.spans.get(box, (start, start))[0]
        is_row = first in captions and captions[first].is_marked and not captions[first].is_heading
        if first < start - 1 and not is_row:
            text = unit.leaves[first].text
            return text if column.pages.is_template_text(text) else ""
    return ""


def is_headline(column: Column) -> bool:
    """Whether it is all of the page's headline, or a record's title."""
    if column.pages.outer:
        title = column.pages.remembered(record_title)
        return title is not None and column.is_shown and column.keys == title.keys
    if column.many or column.whole or not column.spans:
        return False
    units, headlines = column.pages.units, column.pages.headlines
    found = []
    for index, _ in column.sample:
        start, end = column.spans[index][0] if index in column.spans else (0, 0)
        heading = next(column.cells[index].nodes[0].holder.iterancestors("h1"), None)
        is_whole_h1 = column.cells[index].nodes[0].holder.tag == "h1" or (
            heading is not None and units[index].spans.get(heading) == (start, end)
        )
        found.append(is_whole_h1 or (start, end) == (headlines[index], headlines[index] + 1))
    return fmean(found) > MOST and column.distinct > 1


def record_title(records: PageSet) -> Column | None:
    return title_column(own.column for own in offered_columns(records) if is_clean(own))


def twins_of(column: Column) -> list[Column]:
    """Other columns with the same values, however written: "£12" and "12.00", "3 May 2020" and 2020-05-03."""
    known = column.pages.remembered(_known_twins)
    if column not in known:
        known[column] = _twins(column)
    return known[column]


def _known_twins(_: PageSet) -> dict[Column, list[Column]]:
    return {}


def _twins(column: Column) -> list[Column]:
    index, counts = column.pages.remembered(_by_value), Counter[Column]()
    for unit, _ in column.sample if column.distinct > 1 else ():
        counts.update(index.get((unit, _loose_key(column, unit)), ())[:SHORT_CHARS])
    found = [other for other, count in counts.items() if 2 * count > len(column.sample)]
    return [other for other in found if other is not column and _is_coextensive(column, other)]


def _is_coextensive(column: Column, other: Column) -> bool:
    """The price is the regular price except in a sale, and many homes have a bath to each bed."""
    shared = column.cells.keys() & other.cells.keys()
    differing = sum(_loose_key(column, unit) != _loose_key(other, unit) for unit in shared)
    return differing <= len(shared) / (2 * SAMPLED_CELLS) or kind_of(column.texts[0]) not in (
        "price",
        "number",
    )


def _by_value(pages: PageSet) -> dict[tuple[int, str], list[Column]]:
    index: dict[tuple[int, str], list[Column]] = defaultdict(list)
    for column in candidates(pages):
        for unit in column.cells if column.distinct > 1 and column.crowd <= SAMPLED_CELLS else ():
            index[unit, _loose_key(column, unit)].append(column)
    return index


def _loose_key(column: Column, unit: int) -> str:
    values: Sequence[str] = column.cells[unit].values
    text = values[0]
    if len(values) > 1 or len(text) > SHORT_CHARS or not has_digit(text):
        return column.keys[unit]
    kind = kind_of(text)
    if kind in ("price", "number"):
        return re.sub(r"[.,]0+\b|\D", "", re.sub(r"([.,]\d)0\b", r"\1", text))
    if kind == "date" and (year := YEAR.search(text)):
        day = _ISO_DAY.match(text) or re.search(r"(?<!\d)(\d\d?)(?!\d)", text)
        return f"{year[0]} {day and int(day[1])}"
    return column.keys[unit]
