"""The columns that hold more than the value, or less, and so are never taken for a name.

    <ul class="crumbs"><li>Home</li><li>Lamps</li><li>Tin lamp</li></ul>

The `category` is not the whole trail as one text, nor a list that ends in the page's own title.
"""

import re
from itertools import pairwise
from math import log1p
from statistics import fmean

from lxml.etree import XPath

from induction.learn.columns.column import Column
from induction.learn.columns.nodes import Leaf
from induction.learn.columns.types import LINE_CHARS
from induction.learn.rank.features import is_breadcrumb
from induction.learn.rank.model import Features
from induction.learn.rank.ranking import Ranked
from induction.learn.schema.clues import is_headline, record_title, twins_of
from induction.learn.schema.compounds import may_be_headline
from induction.learn.schema.request import Request
from induction.learn.shares import MOST, NEARLY_ALL, SOME
from induction.page.model import Element
from induction.page.tokens import fold, tokens
from induction.wrapper.profile import has_digit

_TRAIL_SIGN = re.compile(r"\w ?[>›»→] ?\w")
# So few pages, or texts, may agree by chance.
_FEW = 3
_OPTIONS_BESIDE = XPath('../option | ..//input[@type="radio"]')


def is_in_headline(column: Column) -> bool:
    holder = column.node.holder
    return column.is_shown and "h1" in (own.tag for own in (holder, *holder.iterancestors()))


def has_another_extent(request: Request, row: Features, own: Ranked) -> bool:
    """Whether it is only the first of the wanted list, or a box of which the value is a part at most."""
    column, features, meaning = own.column, own.features, request.meaning
    is_first = features["opens_list"] and column.is_shown and not column.many
    if request.spec.many and is_first and not row["in_place"]:
        return True
    if _is_another_name_for_the_page(request, row, own) or _is_part_of_a_choice(request, column):
        return True
    # A few pages share words by chance, as the "Opel" of "2010 Opel Corsa".
    if meaning.place == "subject" and column.distinct <= _FEW and column.cut.before.strip().isalpha():
        return True
    # A job's position is its whole headline.
    if request.says("position") and not row["is_headline"] and is_in_headline(column):
        return True
    # The last of a trail of links may be the make, which is one word of the model.
    is_one_word = all(" " not in text for text in column.texts) and features["in_title"] == 1
    if meaning.place == "subject" and features["breadcrumb"] and is_one_word and not row["said"]:
        return True
    if (meaning.look == "prose" and _is_not_the_text(request, row, own)) or _runs_links_together(column):
        return True
    if _splits_a_link(column) or _nests_its_items(column):
        return True
    if _lists_the_headline(column) or (meaning.place == "breadcrumb" and _is_whole_trail(column)):
        return True
    if meaning.place not in ("headline", "subject") and _holds_the_headline(column):
        return True
    # A name is one line, unless the box is called just that.
    is_one_line = meaning.look in ("name", "line", "words") and not (column.many or row["in_place"])
    if is_one_line and features["lines"] > MOST and features["template_leaves"] and row["said_of_itself"] < 1:
        return True
    is_whole_card = column.pages.outer and features["own_text_held"] > NEARLY_ALL
    is_never_box = meaning.look == "price" or meaning.place == "breadcrumb" or is_whole_card
    return bool(features["box"] > MOST and is_never_box and not row["said_of_itself"])


def _is_not_the_text(request: Request, row: Features, own: Ranked) -> bool:
    column = own.column
    # What a page declares as its description is the first lines of its body.
    is_summary = request.means("body") and not column.is_shown and row["said_of_itself"] < 1
    return is_summary or _is_one_line(column) or _is_formula(column) or _is_box_of_details(row, own)


def _is_formula(column: Column) -> bool:
    """Whether it is the headline in the template's sentence: "Buy the Tin lamp online at Ann's"."""
    texts = list(dict.fromkeys(column.texts))
    if column.is_shown or len(texts) < _FEW or max(map(len, texts)) > 2 * LINE_CHARS:
        return False
    words = [tokens(text) for text in texts]
    shared = set.intersection(*map(set, words))
    return all(sum(word in shared for word in own) > MOST * len(own) for own in words)


def _is_box_of_details(row: Features, own: Ranked) -> bool:
    """Whether a long text is a card's title, captions and figures together, as a pop-up's is."""
    column, features = own.column, own.features
    if column.many or row["said"] == 1 or features["leaves"] < log1p(_FEW):
        return False
    title = column.pages.remembered(record_title) if column.pages.outer else None
    starts = [column.keys[unit].startswith(title.keys.get(unit, " ")) for unit, _ in column.sample if title]
    return features["template_leaves"] > SOME or fmean(starts or [0]) > MOST


def _is_part_of_a_choice(request: Request, column: Column) -> bool:
    """Whether it is one of the sizes or colours that a form offers, for a field that has a single value."""
    if request.spec.many or not column.is_shown:
        return False
    holders = (cell.nodes[0].holder for _, cell in column.sample)
    return fmean(map(_is_among_options, holders)) > MOST


def _is_among_options(holder: Element) -> bool:
    if holder.tag in ("label", "option"):
        return len(_OPTIONS_BESIDE(holder)) > 1
    return len(holder.findall(".//option")) > 1


def _is_another_name_for_the_page(request: Request, row: Features, own: Ranked) -> bool:
    """Whether it only repeats the headline, and the field is none that a headline gives."""
    column = own.column
    whole = column.whole if column.whole and column.distinct == column.whole.distinct else column
    if column.is_marked:
        return False
    if not any(map(is_headline, (whole, *twins_of(whole)))):
        return not request.meaning.place and _slips_into_headline(column)
    if request.meaning.place in ("headline", "subject"):
        return not may_be_headline(request, column.pages)
    return not (row["markup_exact"] and column.is_shown) or request.spec.many


def _slips_into_headline(column: Column) -> bool:
    """The first line of a title's box is the series, or the title itself where the book is in none."""
    if column.pages.outer or column.many or column.whole:
        return False
    headlines = column.pages.headlines
    return any(spans[0] == (headlines[at], headlines[at] + 1) for at, spans in column.spans.items())


def _runs_links_together(column: Column) -> bool:
    """Whether it is a list of links or chips that only a style sheet parts, as one text: "DramaComedy"."""
    if column.many or column.whole or not column.spans:
        return False
    found = []
    for index, spans in column.spans.items():
        leaves = column.pages.units[index].leaves[slice(*spans[0])]
        glued = [(a, b) for a, b in pairwise(leaves) if not b.gap and _are_items(a, b)]
        found.append(any(a.text[-1].isalpha() and b.text[0].isupper() for a, b in glued))
    return fmean(found) > MOST


def _splits_a_link(column: Column) -> bool:
    """Whether it takes the one link "Lee, Ann" for a list of two."""
    if not (column.many and column.cut.split):
        return False
    for index, spans in column.spans.items():
        leaves = column.pages.units[index].leaves[slice(*spans[0])]
        if any(leaf.in_link and column.cut.split in leaf.text for leaf in leaves):
            return True
    return False


def _nests_its_items(column: Column) -> bool:
    """Whether it lists a group of steps, and then each of them again."""
    if not (column.many and column.is_shown) or column.whole:
        return False
    count = 0
    for _, cell in column.sample:
        elements = {node.element for node in cell.nodes if not node.place}
        count += any(not elements.isdisjoint(element.iterancestors()) for element in elements)
    return count > MOST * len(column.sample)


def _are_items(a: Leaf, b: Leaf) -> bool:
    ours, theirs = a.node.holder, b.node.holder
    are_alike = ours is not theirs and bool(ours.get("class")) and ours.get("class") == theirs.get("class")
    return are_alike or (a.in_link and b.in_link)


def _is_one_line(column: Column) -> bool:
    """Whether it is one of an element's lines, which together are one text."""
    node = column.node
    if not node.is_text or column.many or column.cut.join:
        return False
    return bool(column.position) or (node.place == "text" and node.element.find("br") is not None)


def _holds_the_headline(column: Column) -> bool:
    if column.whole or column.is_marked or not column.is_shown:
        return False
    if column.pages.outer:
        title = column.pages.remembered(record_title)
        return title is not None and column.overlaps(title) and len(column.texts[0]) > len(title.texts[0])
    return all(cell.nodes[0].holder.find(".//h1") is not None for _, cell in column.sample)


def _is_whole_trail(column: Column) -> bool:
    """Whether it is a whole trail, as "Home / Lamps / Tin lamp" is, or the last step of one."""
    if column.pages.outer or column.is_marked:
        return False
    units, headlines = column.pages.units, column.pages.headlines
    found = []
    for index, cell in column.sample:
        title = next(iter(units[index].headings), "") or units[index].leaves[headlines[index]].text
        is_part = column.whole is not None and cell.values[-1] in title
        is_trail = len(cell.nodes[0].holder.findall("li")) > 1 and not column.many
        last = cell.values[-1]
        is_shortened = last.endswith(("…", "...")) and title.startswith(last.rstrip("…. "))
        has_steps = bool(_TRAIL_SIGN.search(last))
        found.append(is_part or is_trail or has_steps or is_shortened or last.endswith(title))
    return fmean(found) > MOST


def _lists_the_headline(column: Column) -> bool:
    """The page itself, at the end of its trail of links, is no category."""
    if not column.many or column.pages.outer:
        return False
    # A shop may put the product's code there, and not its name.
    lasts = [cell.values[-1] for cell in column.cells.values() if len(cell.values) > 1]
    are_codes = all(has_digit(last) and " " not in last for last in lasts) and is_breadcrumb(column)
    if are_codes and len(set(lasts)) == len(column.cells) > _FEW:
        return True
    found = []
    for index, cell in column.sample:
        unit = column.pages.units[index]
        titles = {unit.leaves[column.pages.headlines[index]].text, *unit.headings}
        is_in_title = fold(cell.values[-1]) == unit.title
        found.append(is_in_title or not titles.isdisjoint((cell.values[0], cell.values[-1])))
    return fmean(found) > MOST
