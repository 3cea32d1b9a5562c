"""Fitting a taught field to what the sample shows and the examples did not.

    example     <h1>Tin lantern</h1>                             <p>Ann</p>
    unlabelled  <h1>Oil lamp <span class="new">New</span></h1>   <p>Bo / Cy</p>

The title's rule gets a `drop` for the badge, and that of the makers a `split`. Each step must leave the
examples as they were typed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from induction.learn.columns.column import Column
from induction.learn.columns.cuts import is_ragged
from induction.learn.columns.nodes import Node
from induction.learn.columns.types import LINE_CHARS
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rank.proof import counts_position
from induction.learn.rules.search import MAX_RULES, profiled
from induction.learn.rules.steps import bare_step, plain_step
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.teach.choosing import are_alike
from induction.learn.teach.gaps import with_other_captions, with_spare_rules
from induction.learn.teach.goals import Goal, GoalSearch
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.fields import Field

_LIST_SEPARATORS = (" / ", "|", "•", "·", ";", "、", ", ", "/")
# Without a class, other inline elements stress a value's own words or link them.
_SMALL_PRINT_TAGS = ("small", "font")
_STRESSING_TAGS = ("i", "em", "sup", "sub", "abbr", "cite", "ruby", "time")
_JOINING_END = re.compile(r"(?:[&+–]|\b(?:and|or|to|und|et|y))$")


def refined(field: Field, goals: Sequence[Goal], pages: PageSet) -> Field:
    search, better = GoalSearch(goals, pages, field.many), field
    for step in (
        _without_steady_items,
        _without_additions,
        _as_lists,
        with_other_captions,
        with_spare_rules,
    ):
        column = Column.read(better, pages)
        examples = [goal for goal in goals if goal.values and goal.unit in column.cells]
        proposal = step(better, column, examples) if examples else None
        if proposal and search.holds(Column.read(proposal, pages)):
            better = proposal
    if better is field:
        return field
    kept = {value for goal in goals for value in goal.values or ()}
    return profiled(better, pages, positional=counts_position(better), kept=kept)


def refined_without_examples(field: Field, pages: PageSet) -> Field:
    """For a field that was found by name. Where most values are one plain text, those are its examples."""
    column = Column.read(field, pages)
    plain = []
    for unit, spans in column.spans.items():
        if all(end - start == 1 for start, end in spans):
            plain.append(Goal(unit, column.cells[unit].values))
    if pages.outer or not column.cells:
        return field
    proposal = _as_lists(field, column, plain)
    if proposal is None and MOST * len(column.cells) <= len(plain) < len(column.cells):
        proposal = _without_additions(field, column, plain)
    return profiled(proposal, pages, positional=counts_position(proposal)) if proposal else field


def _without_steady_items(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """A link that says "more" is in every list, and in none that was typed."""
    if not field.many or len(column.cells) <= MAX_RULES:
        return None
    lists = Counter(value for cell in column.cells.values() for value in set(cell.values))
    steady = [value for value, count in lists.items() if count > NEARLY_ALL * len(column.cells)]
    for goal in examples:
        others = {value for value in column.cells[goal.unit].values if value not in steady}
        if len(others) != len(goal.keys):
            return None
    return replace(field, blanks=(*field.blanks, *steady)) if steady else None


def _without_additions(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """Some pages have a badge, a hint or a link beside the value, in an element that no example had."""
    rule, *spares = field.rules
    if rule.json or rule.join or column.node.place or max(map(len, column.texts)) > LINE_CHARS:
        return None
    units = column.pages.units
    typed = [(units[goal.unit], node) for goal in examples for node in column.cells[goal.unit].nodes]
    known = {part for _, node in typed for part in node.element.iterdescendants()}
    is_plain = all((span := unit.span(node)) and span[1] - span[0] == 1 for unit, node in typed)
    steps = set()
    for index, cell in column.cells.items():
        for part in (part for node in cell.nodes for part in _edge_parts(units[index], node.element)):
            # Among a value's several parts, one more is an addition only if it is a set phrase.
            is_foreign = is_plain or column.pages.census[units[index].text(Node(part))] > 1
            if is_foreign and (step := _step_to_addition(part, known)):
                steps.add(step)
    if not steps:
        return None
    proposal = replace(field, rules=(replace(rule, drop=" | ".join(sorted(steps))), *spares))
    trimmed = Column.read(proposal, column.pages)
    rests = set(trimmed.values).difference(column.values)
    is_cut_short = any(is_ragged(rest) or _JOINING_END.search(rest) for rest in rests)
    return proposal if trimmed.cells.keys() >= column.cells.keys() and not is_cut_short else None


def _edge_parts(unit: Unit, element: Element) -> Iterator[Element]:
    """The children that hold its first or its last text, and not both."""
    first, end = unit.spans.get(element, (0, 0))
    for child in element:
        start, stop = unit.spans.get(child, (0, 0))
        if start < stop and (start == first) != (stop == end):
            yield child


def _step_to_addition(part: Element, known: set[Element]) -> str:
    """Empty if the part may be one of the value's own. `known` are the parts of the examples."""
    is_set_apart = bool(part.get("class") or part.get("id")) or part.tag in (*_SMALL_PRINT_TAGS, *BLOCK_TAGS)
    if not is_set_apart or part.tag in _STRESSING_TAGS:
        return ""
    namesakes = [other for other in known if other.tag == part.tag]
    if not namesakes and part.tag != "a":
        return bare_step(part).xpath
    step = plain_step(part)
    is_new = step != bare_step(part) and all(plain_step(other) != step for other in namesakes)
    return step.xpath if is_new else ""


def _as_lists(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """Each example had one item. Other pages have several in one element, on lines or between separators."""
    rule, *spares = field.rules
    if not field.many or rule.json or rule.split or len(column.values) > len(column.cells):
        return None
    options = []
    if not (column.node.place or rule.join or rule.drop) and column.cut.is_whole:
        elements = (node.element for cell in column.cells.values() for node in cell.nodes)
        if any(element.find(".//br") is not None for element in elements):
            options.append(replace(rule, xpath=f"{rule.xpath}//text()"))
    for separator in _LIST_SEPARATORS:
        counts = {value.count(separator) for value in column.values}
        # "Austin, TX" on every page is no list.
        if any(counts) and counts != {1}:
            options.append(replace(rule, split=separator))
    for option in options:
        proposal = replace(field, rules=(option, *spares))
        items = Column.read(proposal, column.pages).values
        if len(items) > len(column.cells) and are_alike(items, column):
            return proposal
    return None
