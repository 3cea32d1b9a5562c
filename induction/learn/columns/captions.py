"""Captions: template text that names the value after it, in any language.

    <h2>Details</h2> <p><b>Maker:</b> <a>Ann</a>, <a>Bo</a><br><b>Year:</b> 1990</p>

"Maker:" is the caption of "Ann", and its section runs to the line break. "Details" has a section too, which
holds the other two. In a table with headings, each cell is a section under its column's heading.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from induction.learn.columns.facts import fact_captions, styled
from induction.learn.columns.labels import Label, labels_of
from induction.learn.columns.lexicon import concept_of
from induction.learn.columns.nodes import Leaf, Node
from induction.learn.columns.types import SHORT_CHARS, is_filler, may_be_caption
from induction.learn.columns.units import PageSet, Unit
from induction.learn.shares import MOST, SOME
from induction.page.blocks import shown_text
from induction.page.hints import REMEMBERED_NAMES
from induction.page.model import Element
from induction.page.tags import CELL_TAGS, HEADING_TAGS
from induction.page.tokens import COLONS
from induction.wrapper.grid import heading_rows

_CAPTION_TAGS = frozenset({"th", "dt", "label"})
_TITLE_TAGS = HEADING_TAGS | {"caption", "legend", "summary"}
_CAPTION_CLASS = re.compile(r"label|(?<![a-z])(?:key|term)(?![a-z])", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[^\W\d]{3})(?:\((?:s|es|en|n)\)|s|es|en)$")
_Style = tuple[object, ...]


class Caption(NamedTuple):
    leaf: int
    """Its place among the unit's leaves."""
    text: str
    is_marked: bool
    """Whether a colon, a tag, a class or a row of two says that it names what follows."""
    is_heading: bool
    is_inline: bool
    """Whether the next leaf is on its line, and it is no link or button."""
    end: int
    """The leaf past the end of the element that holds both it and what follows it."""


class Captions:
    """The captions of a set of units."""

    def __init__(self, pages: PageSet) -> None:
        self._pages = pages
        self._by_unit: dict[int, dict[int, Caption]] = {}
        self._sections: dict[int, list[Caption | None]] = {}
        self._labels: dict[Unit, dict[Node, Label]] = {}
        self._headings: dict[Element, list[Element]] = {}

    def of(self, unit: int) -> dict[int, Caption]:
        """The unit's captions, by their leaves."""
        if unit not in self._by_unit:
            self._by_unit[unit] = {caption.leaf: caption for caption in self._find(self._pages.units[unit])}
        return self._by_unit[unit]

    def before(self, unit: int, index: int) -> Caption | None:
        """The caption right before a leaf, with at most a sign between."""
        leaves = self._pages.units[unit].leaves
        if index > 1 and is_filler(leaves[index - 1].text):
            index -= 1
        caption = self.of(unit).get(index - 1)
        return caption if caption and caption.end > caption.leaf + 1 else None

    def section(self, unit: int, index: int) -> Caption | None:
        """The nearest marked caption or heading whose section holds the leaf."""
        if unit not in self._sections:
            captions, open_ones = self.of(unit), list[Caption]()
            sections = self._sections[unit] = []
            for place in range(len(self._pages.units[unit].leaves) + 1):
                while open_ones and open_ones[-1].end <= place:
                    open_ones.pop()
                sections.append(open_ones[-1] if open_ones else None)
                if (caption := captions.get(place)) and (caption.is_marked or caption.is_heading):
                    open_ones.append(caption)
        return self._sections[unit][index]

    def labels(self, unit: Unit) -> dict[Node, Label]:
        """By their values, the captions that do not stand right before those."""
        if unit not in self._labels:
            self._labels[unit] = {label.value: label for label in labels_of(self._pages, unit)}
        return self._labels[unit]

    def heading_rows(self, row: Element) -> list[Element]:
        """The rows of headings above a row: those marked as such, else a first row of template text."""
        table = next(row.iterancestors("table"), None)
        if table is None:
            return []
        if table not in self._headings:
            self._headings[table] = heading_rows(table) or self._unmarked_headings(table)
        return self._headings[table]

    def headings(self, cell: Element) -> dict[str, tuple[int, Element]]:
        """The headings above a table's cell, each with the number of its row: "Goals", then "Home"."""
        row = cell.getparent()
        if cell.tag not in CELL_TAGS or row is None or len(row) < 2:
            return {}
        above, found = self.heading_rows(row), {}
        for number, heading_row in enumerate([] if row in above else above, 1):
            if len(heading_row) == len(row):
                heading = heading_row[row.index(cell)]
                found[shown_text(heading)] = (number, heading)
        return found

    def row_heading(self, cell: Element) -> Element | None:
        """The first cell of the row, if it names the row, and `cell` is one of several under headings."""
        row = cell.getparent()
        if row is None or len(row) < 3 or cell is row[0] or not self.headings(cell):
            return None
        text, neighbours = shown_text(row[0]), (row.getprevious(), row.getnext())
        is_alone = all(own is None or own in self.heading_rows(row) for own in neighbours)
        return (
            row[0] if not is_alone and may_be_caption(text) and self._pages.is_template_text(text) else None
        )

    def spellings(self, caption: str) -> list[str]:
        """The caption with its singular or plural twins in the sample: "Author:" and "Authors:"."""
        twins = self._by_stem.get((stem(caption), caption.endswith(COLONS)), [])
        return [caption, *sorted(text for text in twins if text != caption)]

    def are_seen_together(self, one: str, other: str) -> bool:
        """Whether some unit has marked captions with both stems, so that they are no synonyms."""
        return not self._units_by_stem[one].isdisjoint(self._units_by_stem[other])

    @cached_property
    def _units_by_stem(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for index, unit in enumerate(self._pages.units):
            marked = [caption.leaf for caption in self.of(index).values() if caption.is_marked]
            for at in (*marked, *(label.leaf for label in self.labels(unit).values())):
                found[stem(unit.leaves[at].text)].add(index)
        return found

    @cached_property
    def _by_stem(self) -> dict[tuple[str, bool], list[str]]:
        found = defaultdict(list)
        for text in self._pages.census:
            if len(text) <= SHORT_CHARS:
                found[stem(text), text.endswith(COLONS)].append(text)
        return found

    @cached_property
    def _caption_styles(self) -> set[_Style]:
        """The markup in which most texts recur and open a pair. There a rare text is a caption too."""
        texts = defaultdict(list)
        for unit in self._pages.units:
            for index, leaf in enumerate(unit.leaves[:-1]):
                if style := _style(leaf):
                    is_pair = unit.spans.get(next(leaf.node.holder.iterancestors())) == (index, index + 2)
                    texts[style].append(leaf.text if is_pair and may_be_caption(leaf.text) else "")
        styles = set()
        for style, own in texts.items():
            recurring = [text for text in own if text and self._pages.census[text] > 1]
            if len(recurring) > MOST * len(own) and any(map(self._pages.is_template_text, recurring)):
                styles.add(style)
        return styles

    def _unmarked_headings(self, table: Element) -> list[Element]:
        pages, first = self._pages.outer or self._pages, next(table.iter("tr"))
        if len(first) <= 2 or first.find(".//table") is not None:
            return []
        texts = [text for cell in first if (text := shown_text(cell))]
        is_template = all(may_be_caption(text) and pages.is_template_text(text) for text in texts)
        return [first] if len(texts) > 2 and is_template else []

    def _find(self, unit: Unit) -> Iterator[Caption]:
        census, leaves = self._pages.census, unit.leaves
        facts = self._pages.remembered(fact_captions)
        detached = {label.leaf for label in self.labels(unit).values()}
        # Beside rows that other pages have, one that only this page has is a detail too.
        detailed = {_table_of_details(leaf) for leaf in leaves if census[leaf.text] > 1} - {None}
        for index, leaf in enumerate(leaves[:-1]):
            text = leaf.text
            has_colon = text.endswith(COLONS) or (
                leaves[index + 1].text.startswith(COLONS) and not leaf.in_link
            )
            is_styled = _style(leaf) in self._caption_styles
            is_fact = styled(leaf) in facts and not leaf.in_link
            is_known = has_colon or census[text] > 1 or is_styled or _table_of_details(leaf) in detailed
            if not (is_known or is_fact) or not may_be_caption(text):
                continue
            own, end = _extent(unit, leaf, index)
            if own and _numbers_a_step(text, own[-1]):
                continue
            if own and not has_colon and (_is_badge(own[-1]) or (_is_initial(text, own) and not is_fact)):
                continue
            if index in detached or (own and not has_colon and _ends_row_of_headings(own[-1])):
                end = index + 1
            following = leaves[index + 1]
            if _has_empty_cell(own) and _is_twin(following, leaf) and census[following.text] > 1:
                end = index + 1
            is_control = leaf.in_link or any(element.tag == "button" for element in own)
            is_marked = (
                has_colon or is_fact or any(_is_caption_element(element, is_control) for element in own)
            )
            # The title of a teaser that recurs on a few pages is no heading of the template.
            is_usual = has_colon or census[text] > SOME * len(self._pages)
            is_heading = is_usual and not leaf.in_link and any(element.tag in _TITLE_TAGS for element in own)
            is_item = bool(own) and own[-1].tag == "li"
            is_phrase = self._is_template_phrase(text) and not (leaf.in_link or is_item)
            opens_pair = end == index + 2 and not leaf.in_link and _is_first_half(unit, own, index)
            is_phrase = is_phrase or (is_styled and opens_pair)
            if own and not leaf.in_link and self._alternates(unit, own[-1]):
                opens_pair = is_phrase = True
            if is_marked or is_phrase or is_heading or opens_pair:
                is_inline = leaves[index + 1].gap != "\n" and not is_control
                yield Caption(
                    index, text, is_marked or (is_phrase and opens_pair), is_heading, is_inline, end
                )

    def _is_template_phrase(self, text: str) -> bool:
        """The plural of a caption is one too, however few units have several values."""
        return any(map(self._pages.is_template_text, self.spellings(text)))

    def _alternates(self, unit: Unit, element: Element) -> bool:
        """Whether its box is a grid of names and values by turns, in which it is a name."""
        box, style = element.getparent(), element.get("class")
        if box is None or not style or len(box) % 2 or not 4 <= len(box) <= SHORT_CHARS:
            return False
        names, values = box[::2], box[1::2]
        if any(own.get("class") != style for own in names) or any(
            own.get("class") == style for own in values
        ):
            return False
        usual = [own for own in names if self._pages.is_template_text(unit.text(Node(own)))]
        return len(usual) > MOST * len(names)


def captions_of(pages: PageSet) -> Captions:
    return pages.remembered(Captions)


@lru_cache(maxsize=REMEMBERED_NAMES)
def stem(caption: str) -> str:
    """The caption without its colon and plural endings."""
    return " ".join(_PLURAL.sub("", word).removesuffix("e") for word in caption.rstrip(":： ").split(" "))


def _style(leaf: Leaf) -> _Style | None:
    """The tag and the classes of its element and of that one's parent, if they have any."""
    holder = leaf.node.holder
    parent = holder.getparent()
    if leaf.in_link or parent is None or not (holder.get("class") or parent.get("class")):
        return None
    return holder.tag, holder.get("class"), parent.tag, parent.get("class")


def _table_of_details(leaf: Leaf) -> Element | None:
    """The table in which the leaf heads a row of two, or the list in which it is a term."""
    holder = leaf.node.holder
    if holder.tag not in ("th", "dt") or (row := holder.getparent()) is None:
        return None
    if holder.tag == "dt":
        return next(holder.iterancestors("dl"), None)
    return row.getparent() if [cell.tag for cell in row] == ["th", "td"] else None


def _extent(unit: Unit, leaf: Leaf, index: int) -> tuple[list[Element], int]:
    """The elements that hold nothing but this leaf, and the end of the first that holds more after it."""
    own, holder = list[Element](), leaf.node.holder
    has_colon_leaf = is_filler(unit.leaves[index + 1].text)
    for element in (holder, *holder.iterancestors()):
        if element not in unit.spans:
            break
        first, end = unit.spans[element]
        if end > index + 1 + has_colon_leaf:
            return own, end
        if first == index:
            own.append(element)
    return own, len(unit.leaves)


def _is_caption_element(element: Element, is_control: bool = False) -> bool:
    # A button's or a tag's own words are called its label too.
    if element.tag in _CAPTION_TAGS or (not is_control and _CAPTION_CLASS.search(element.get("class", ""))):
        return True
    row = element.getparent()
    return element.tag == "td" and row is not None and len(row) == 2 and row[0] is element


def _is_first_half(unit: Unit, own: list[Element], index: int) -> bool:
    """Whether the leaf opens an element that holds it and one more."""
    parent = own[-1].getparent() if own else None
    if parent is None or unit.spans.get(parent, (None,))[0] != index:
        return False
    return parent.tag not in ("ul", "ol")


def _numbers_a_step(text: str, element: Element) -> bool:
    """ "Step 2" counts the items of one list, and names no value of its own."""
    word, _, number = text.rstrip(".:").rpartition(" ")
    if not number.isdecimal():
        return False
    return concept_of(word.lower()) == "instruction" or next(element.iterancestors("ol"), None) is not None


def _ends_row_of_headings(cell: Element) -> bool:
    """Such a heading names the column beneath it, and not the cell that comes next."""
    before = cell.getprevious()
    return cell.tag == "th" and cell.getnext() is None and before is not None and before.tag == "th"


def _has_empty_cell(own: list[Element]) -> bool:
    """Whether the caption is all the text of a row that has a place for a value."""
    return any(inner.getnext() is not None for inner in own[:-1])


def _is_twin(leaf: Leaf, caption: Leaf) -> bool:
    ours, theirs = leaf.node.holder, caption.node.holder
    return ours.tag == theirs.tag and ours.get("class") == theirs.get("class")


def _is_badge(element: Element) -> bool:
    """Whether it is a variant of the element after it, as `pill pill--new` is of `pill`."""
    other, classes = element.getnext(), element.get("class", "").split()
    if other is None or other.get("class") not in classes or _is_caption_element(element):
        return False
    return len(classes) > 1


def _is_initial(text: str, own: list[Element]) -> bool:
    """A member with no picture is shown by a letter."""
    return len(text) == 1 and text.isascii() and not any(map(_is_caption_element, own))
