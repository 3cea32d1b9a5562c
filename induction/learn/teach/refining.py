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
from induction.learn.columns.profile import markup_names
from induction.learn.columns.types import LINE_CHARS
from induction.learn.columns.units import PageSet, Unit
from induction.learn.rank.proof import counts_position
from induction.learn.rules.sales import ready_for_a_sale
from induction.learn.rules.search import profiled
from induction.learn.rules.steps import bare_step, named_steps
from induction.learn.shares import MOST, NEARLY_ALL
from induction.learn.teach.choosing import are_alike
from induction.learn.teach.gaps import (
    with_other_captions,
    with_spare_rules,
    without_other_meanings,
    without_other_rows,
)
from induction.learn.teach.goals import Goal, GoalSearch
from induction.learn.teach.patterns import cut_by_form
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS
from induction.page.tokens import COLONS
from induction.page.xpath import exists
from induction.wrapper.fields import Field
from induction.wrapper.profile import has_digit, is_figure
from induction.wrapper.values.periods import periods_in

# So few lists may share an item by chance.
_FEW_LISTS = 3
_CAPTION_WORDS = 4
_LIST_SEPARATORS = (" / ", "|", "•", "·", ";", "、", ", ", "/")
_ASIDE_NAME = re.compile(
    r"badge|flag|label|pill|sticker|ribbon|status|hint|help|note|rank|closed|sold|new|sale|more",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"(?:Inc|Ltd|LLC|Co|Jr|Sr|II+|Ph\.?D|M\.?D|S\.A|GmbH)\.?")
_JOINING_END = re.compile(r"(?:[&+–]|\b(?:and|or|to|und|et|y))$")


def refined(field: Field, goals: Sequence[Goal], pages: PageSet) -> Field:
    search, better = GoalSearch(goals, pages, field.many), field
    column = Column.read(field, pages)
    for step in (
        cut_by_form,
        _without_steady_items,
        _without_invitation,
        _without_additions,
        _as_lists,
        without_other_meanings,
        without_other_rows,
        with_other_captions,
        with_spare_rules,
    ):
        examples = [goal for goal in goals if goal.values and goal.unit in column.cells]
        proposal = step(better, column, examples) if examples else None
        if proposal and search.holds(proposed := Column.read(proposal, pages)):
            better, column = proposal, proposed
    better = ready_for_a_sale(better, pages)
    if better is field:
        return field
    kept = {value for goal in goals for value in goal.values or ()}
    return profiled(better, pages, positional=counts_position(better), kept=kept)


def refined_without_examples(field: Field, pages: PageSet) -> Field:
    """For a field that was found by name. Where most values are one plain text, those are its examples."""
    column = Column.read(field, pages)
    if pages.outer or not column.cells:
        return field
    if sound := without_other_rows(field, column, ()):
        field = profiled(sound, pages, positional=counts_position(sound))
        column = Column.read(field, pages)
    plain = []
    for unit, spans in column.spans.items():
        if all(end - start == 1 for start, end in spans):
            plain.append(Goal(unit, column.cells[unit].values))
    proposal = _without_invitation(field, column, ()) or _as_lists(field, column, plain)
    if field.many:
        listed = proposal or field
        proposal = _with_last_two_apart(listed, Column.read(listed, pages)) or proposal
    if proposal is None and MOST * len(column.cells) <= len(plain) < len(column.cells):
        proposal = _without_additions(field, column, plain)
    if proposal is None and column.fill < 1:
        examples = [Goal(unit, cell.values) for unit, cell in column.sample]
        proposal = with_spare_rules(field, column, examples)
    if proposal is None:
        return ready_for_a_sale(field, pages)
    return profiled(proposal, pages, positional=counts_position(proposal))


def _without_steady_items(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """A link that says "more" is in every list, and in none that was typed."""
    if not field.many or len(column.cells) <= _FEW_LISTS:
        return None
    lists = Counter(value for cell in column.cells.values() for value in set(cell.values))
    steady = [value for value, count in lists.items() if count > NEARLY_ALL * len(column.cells)]
    for goal in examples:
        others = {value for value in column.cells[goal.unit].values if value not in steady}
        if len(others) != len(goal.keys):
            return None
    return replace(field, blanks=(*field.blanks, *steady)) if steady else None


def _without_invitation(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """Pages with no value may have a sentence with a link in its place: "No cast yet. Add it <a>here</a>"."""
    invited = [unit for unit in column.spans if _is_link_in_sentence(column, unit)]
    texts = {value for unit in invited for value in column.cells[unit].values}
    others = {value for unit in column.cells.keys() - invited for value in column.cells[unit].values}
    if len(invited) < 2 or len(texts) > 1 or not others or texts <= others:
        return None
    return replace(field, blanks=(*field.blanks, *texts))


def _is_link_in_sentence(column: Column, unit: int) -> bool:
    start, leaves = column.spans[unit][0][0], column.pages.units[unit].leaves
    if not start or not leaves[start].in_link or leaves[start].gap == "\n":
        return False
    before = leaves[start - 1].text
    is_sentence = len(before.split()) > _CAPTION_WORDS and not before.endswith(COLONS)
    return is_sentence and column.pages.census[before] > 1


def _without_additions(field: Field, column: Column, examples: Sequence[Goal]) -> Field | None:
    """Some pages have a badge, a hint or a link beside the value, in an element that no example had."""
    rule, *spares = field.rules
    if rule.json or rule.join or column.node.place or max(map(len, column.texts)) > LINE_CHARS:
        return None
    typed = [node.element for goal in examples for node in column.cells[goal.unit].nodes]
    steps = set()
    for index, cell in column.cells.items():
        unit = column.pages.units[index]
        for part in (part for node in cell.nodes for part in _edge_parts(unit, node.element)):
            step = _step_to(part)
            if step and _is_addition(part, unit, column) and not any(exists(own, step) for own in typed):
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


def _step_to(part: Element) -> str:
    """By a name, since another `span` may hold the cents. Empty if it has none, and is no small print."""
    step = next(iter(named_steps(part)), None)
    if step:
        return step.xpath
    return bare_step(part).xpath if part.tag == "small" else ""


def _is_addition(part: Element, unit: Unit, column: Column) -> bool:
    """A unit, a suffix or a second line has an element of its own too, so there must be a sign."""
    text = unit.text(Node(part))
    if periods_in(text):
        return False
    if _ASIDE_NAME.search(markup_names(part)) or text[:1] + text[-1:] in ("()", "[]"):
        return True
    is_set_phrase = column.pages.census[text] > 1
    if part.tag == "a" or part.tag in BLOCK_TAGS:
        return is_set_phrase and not has_digit(text)
    is_words = not any(map(is_figure, column.texts)) and not has_digit(text) and not _SUFFIX.fullmatch(text)
    return is_words and (is_set_phrase or part.tag == "small")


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
    is_linked = column.is_link_text or _is_one_link(column)
    for separator in () if is_linked else _LIST_SEPARATORS:
        if _separates_items(separator, column.values):
            options.append(replace(rule, split=separator))
    for option in options:
        proposal = replace(field, rules=(option, *spares))
        items = Column.read(proposal, column.pages).values
        if len(items) > len(column.cells) and are_alike(items, column):
            return proposal
    return None


def _is_one_link(column: Column) -> bool:
    places = [(column.pages.units[unit].leaves, *spans[0]) for unit, spans in column.spans.items()]
    linked = sum(end - start == 1 and leaves[start].in_link for leaves, start, end in places)
    return linked > MOST * len(column.cells)


def _with_last_two_apart(field: Field, column: Column) -> Field | None:
    """In "Comedy, Drama and Crime" the "and" is the site's, if it is only ever in the last item."""
    rule, *spares = field.rules
    lists = [cell.values for cell in column.cells.values()]
    joined = [items[-1] for items in lists if " and " in items[-1]]
    if rule.split.strip() != "," or rule.joint or len(set(joined)) < 2:
        return None
    is_only_last = not any(" and " in item for items in lists for item in items[:-1])
    if not is_only_last or len(joined) < sum(len(items) > 1 for items in lists):
        return None
    return replace(field, rules=(replace(rule, trim=True, joint=" and "), *spares))


def _separates_items(separator: str, values: Sequence[str]) -> bool:
    """A comma or a slash may be inside one item too: "Acme, Inc.", or "Austin, TX" on every page."""
    later = {part.strip() for value in values for part in value.split(separator)[1:]}
    if not later or all(value.count(separator) == 1 for value in values):
        return False
    if separator not in (", ", "/"):
        return True
    return not any(map(_SUFFIX.fullmatch, later)) and (len(later) > 1 or not later.isdisjoint(values))
