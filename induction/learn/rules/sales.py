"""A spare rule for the price to pay, for the day of a sale that the sample did not show.

    sampled:  <div class="price"><span class="regular">£12</span></div>
    on sale:  <div class="price"><del>£12</del> <ins class="special">£9</ins></div>

The span is gone, but its box stays. The spare rule reads the amount that is not struck out, and only where
the box has several. If more than one is left, the value is null with that reason.
"""

from itertools import islice

from msgspec.structs import replace

from induction.learn.columns.column import Column
from induction.learn.columns.cuts import Cut
from induction.learn.columns.types import LINE_CHARS, kind_of
from induction.learn.columns.units import PageSet
from induction.learn.rules.steps import AnchorKind, captions_in, named_steps
from induction.learn.schema.meanings import is_name_for
from induction.page.paths import literal
from induction.page.tokens import CURRENCY_SIGN
from induction.wrapper.fields import Field, Rule
from induction.wrapper.scope import node_text

_BOX_LEVELS = 2


def ready_for_a_sale(field: Field, pages: PageSet) -> Field:
    """The field as it is, unless it is a page's price that is found by its own class."""
    if pages.outer or field.many or len(field.rules) != 1:
        return field
    rule = field.rules[0]
    is_by_class = "has-class" in rule.xpath.rpartition("/")[2] and not captions_in(rule.xpath)
    if not (is_by_class and rule.unstruck and Cut.of(rule).is_whole and is_name_for(field.name, "price")):
        return field
    column = Column.read(field, pages)
    sign = CURRENCY_SIGN.search(column.texts[0]) if column.cells else None
    if sign is None or any(kind_of(text) != "price" for text in column.texts):
        return field
    for box in islice(column.node.holder.iterancestors(), _BOX_LEVELS):
        # A wider box may come to hold another product's sale.
        if box.find(".//h1") is not None or len(node_text(box)) > LINE_CHARS:
            break
        step = next((own for own in named_steps(box) if own.anchor == AnchorKind.NAME), None)
        if step is None:
            continue
        amounts = f"//{step.xpath}//text()[contains(., {literal(sign[0])})]"
        if _is_just_the_price(amounts, column):
            return replace(field, rules=(rule, Rule(f"({amounts})[last() > 1]", unstruck=True)))
    return field


def _is_just_the_price(amounts: str, column: Column) -> bool:
    for index, unit in enumerate(column.pages.units):
        wanted = column.cells[index].values if index in column.cells else ()
        if tuple(unit.scope.texts(amounts, hidden=True)) != wanted:
            return False
    return True
