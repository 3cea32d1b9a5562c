"""Completing the rules of a field that was found by its name, for the pages that its column leaves out.

<p><s>£12</s> <b class="sale">£9</b></p>      the column
<p><b>£15</b></p>                             gets a spare rule
<p><b class="sale">Ask us</b></p>             is a blank
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from induction.learn.columns.column import Column
from induction.learn.columns.types import SHORT_CHARS
from induction.learn.columns.units import PageSet
from induction.learn.rules.search import profiled, write_field
from induction.learn.schema.clues import offered_columns
from induction.learn.schema.request import Request
from induction.learn.shares import MOST
from induction.wrapper.fields import Field, Rule
from induction.wrapper.profile import FREE_WORDS, has_digit
from induction.wrapper.values.periods import periods_in

_TOP_OF_TRAIL = frozenset(
    "home homepage start startseite accueil inicio início главная 首页 首頁 ホーム トップ 홈 "
    "catalog catalogue katalog catálogo каталог shop products produkte produits productos".split()
)


def around_amount(reader: Field, pages: PageSet) -> Field:
    """A period may stand beside its amount, as in `<b>£350</b> <small>pw</small>`."""

    def count_periods(own: Field) -> int:
        texts = (cell.values[0] for cell in Column.read(own, pages).cells.values())
        return sum(len(text) <= SHORT_CHARS and len(periods_in(text)) == 1 for text in texts)

    rules = tuple(Rule(f"{rule.xpath}/..", unstruck=rule.unstruck) for rule in reader.rules if not rule.json)
    return max(reader, replace(reader, rules=rules), key=count_periods) if rules else reader


def with_set_phrases(reader: Field, pages: PageSet, *, is_text: bool) -> Field:
    """Where some pages have "Ask us" or a bare "/kg" in place of a number, that says that they have none."""
    texts = Column.read(reader, pages).values
    phrases = Counter(text for text in texts if not has_digit(text))
    # A type refuses an odd phrase by itself, and says so.
    blanks = [
        text
        for text, count in phrases.items()
        if text.casefold() not in FREE_WORDS and (is_text or count > 1)
    ]
    if not blanks or phrases.total() > MOST * len(texts):
        return reader
    return profiled(replace(reader, blanks=(*reader.blanks, *blanks)), pages)


def without_zero(reader: Field, pages: PageSet) -> Field:
    """What nobody has rated has no rating. A scale starts at one star, and sites write 0 for none."""
    return profiled(replace(reader, blanks=(*reader.blanks, "0", "0.0", "0.00")), pages)


def without_top_of_trail(reader: Field, pages: PageSet) -> Field:
    """ "Home" and "Shop" are no categories."""
    tops = {text for text in Column.read(reader, pages).values if text.casefold() in _TOP_OF_TRAIL}
    return profiled(replace(reader, blanks=(*reader.blanks, *sorted(tops))), pages) if tops else reader


def without_item_numbers(reader: Field, pages: PageSet) -> Field:
    """Of "Step 2 Stir well", the list's order says the first two words."""
    rule, *spares = reader.rules
    lists = [cell.values for cell in Column.read(replace(reader, rules=(rule,)), pages).cells.values()]
    if not lists or rule.json or rule.split or rule.trim or max(map(len, lists)) < 2:
        return reader
    word = rule.after or lists[0][0].partition(" ")[0] + " "
    for items in lists:
        numbers = [item.removeprefix(word).partition(" ")[0].rstrip(".:)") for item in items]
        has_word = rule.after or all(item.startswith(word) for item in items)
        if not (has_word and _are_counted(numbers) and word.strip().isalpha()):
            return reader
    rule = replace(rule, after=word, split=" ", part=2, through=-1)
    return profiled(replace(reader, rules=(rule, *spares)), pages)


def _are_counted(numbers: Sequence[str]) -> bool:
    """Each part of a recipe may start anew."""
    if not all(map(str.isdecimal, numbers)):
        return False
    return all(after in (1, before + 1) for before, after in pairwise([0, *map(int, numbers)]))


def with_spare(reader: Field, column: Column | None) -> Field:
    """With a rule more for the units that it leaves empty, and that `column` fills."""
    spare = write_field(reader.name, column) if column and len(reader.rules) == 1 else None
    if column is None or spare is None:
        return reader
    return profiled(replace(reader, rules=(*reader.rules, *spare.rules[:1])), column.pages)


def gap_filler(request: Request, form: Column, matched: Column) -> Column | None:
    """The column that has the value where `form`, which is a form of `matched`, has none."""
    if form.fill == 1 or not form.is_shown:
        return None
    if form.many:
        return matched if matched.many and matched.cells.keys() > form.cells.keys() else None
    return _usual_price(form) if request.means("price") else None


def _usual_price(sale: Column) -> Column | None:
    """A sale's price has markup of its own. On other days a bare amount stands in its box."""
    place = _box_place(sale)
    for own in offered_columns(sale.pages):
        other = own.column
        is_bare = other.is_shown and not (other.many or other.whole or other.caption or other.position)
        if not is_bare or own.features["kind_price"] < 1 or own.features["struck"]:
            continue
        if other.cells.keys().isdisjoint(sale.cells) and _box_place(other) is place:
            return other
    return None


def _box_place(column: Column) -> object:
    """In the site tree, the nearest box around it that every page has. A new object if there is none."""
    for element in column.node.holder.iterancestors():
        place = column.pages.tree.node_of.get(element)
        if place is not None and len(place.elements) == len(column.pages):
            return place
    return object()
