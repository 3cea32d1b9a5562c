"""Writing a field's new rules from the column that was found for it. The rule learner does the work."""

from msgspec.structs import replace

from induction.learn.fields.choose import Effort
from induction.learn.fields.goals import Goal
from induction.learn.fields.learn import column as read_column
from induction.learn.fields.learn import learn_field, profiled
from induction.learn.fields.locate import spots_in
from induction.learn.fields.nodes import Cut, Spot
from induction.learn.fields.seeds import list_readings
from induction.learn.fields.steps import bare, named_steps
from induction.learn.fields.study import Study
from induction.learn.teach.settle import settle_format
from induction.learn.traces import Cell
from induction.maintain.columns import LIST_LEVELS, Column
from induction.page.paths import lineage
from induction.wrapper.fields import Field
from induction.wrapper.teaching import Spec
from induction.wrapper.values.currencies import may_be_same

# A column is a program's guess, so a rule may differ from it on a page in seven.
_EFFORT = Effort(tolerance=0.15, whole_lists=True)
_OPEN_EFFORT = Effort(tolerance=0.15)
# A rule that gives a much longer list than the column has run on into another list.
_MAX_GROWTH = 2
# A column that is this much emptier than the field was has probably missed pages that have the value.
_FILL_SLACK = 0.15


def rewritten(old: Field, column: Column, study: Study) -> Field | None:
    """The field, with its name and type, reading the column; None if no rule does."""
    learned = column.field or _learned(old, column, study)
    if learned is None:
        return None
    blanks = tuple(dict.fromkeys((*old.blanks, *learned.blanks)))
    field = replace(old, rules=learned.rules, blanks=blanks, profile=learned.profile)
    if column.field:
        field = profiled(field, study)
    if old.format and old.format.type not in ("url", "text"):
        # The site may write dates and numbers in a new way; consumers get them as before.
        try:
            form = settle_format(Spec(old.format.type), read_column(field, study), study.origins)
        except ValueError:
            return None
        # Prices in another currency are another column, however well they fit.
        if old.format.currency and form.currency and not may_be_same(old.format.currency, form.currency):
            return None
        field = replace(field, format=form)
    return field


def without_rules(field: Field) -> Field:
    """The field as a column that is null on every row, and says why."""
    return replace(field, rules=())


def _learned(old: Field, column: Column, study: Study) -> Field | None:
    goals = [Goal(page, cell.values, _spots(cell, many=old.many)) for page, cell in column.cells.items()]
    absent = [Goal(page, ()) for page in range(len(study)) if page not in column.cells]
    is_short = old.profile is not None and len(goals) / len(study) < old.profile.fill - _FILL_SLACK
    attempts = [goals, goals + absent] if is_short else [goals + absent, goals]
    for own in attempts[: 1 + bool(absent)]:
        if field := learn_field(old.name, own, study, many=old.many, effort=_EFFORT):
            return field
    # Where a list has no element of its own, the column may have stopped short of its end.
    field = learn_field(old.name, goals, study, many=True, effort=_OPEN_EFFORT) if old.many else None
    if field is None:
        return None
    longest = max(map(len, read_column(field, study)))
    is_close = longest <= _MAX_GROWTH * max(len(cell.values) for cell in column.cells.values())
    return _first_list(field, column, study) or (field if is_close else None)


def _first_list(field: Field, column: Column, study: Study) -> Field | None:
    """The field kept to the list that its first item is in, if that is the column: one table of several."""
    rule, node = field.rules[0], next(iter(column.cells.values())).node
    steps: list[str] = []
    for element in () if node.place else lineage(node.element)[:-LIST_LEVELS:-1]:
        named = [] if element.tag == "tr" else named_steps(element, study.vocabulary)
        steps.insert(0, named[0].xpath if named else bare(element))
        xpath = f"({rule.xpath})[1]/ancestor::*[{len(steps)}]/{'/'.join(steps)}"
        narrowed = replace(field, rules=(replace(rule, xpath=xpath),))
        found = read_column(narrowed, study)
        missed = sum(tuple(found[page]) != cell.values for page, cell in column.cells.items())
        if missed <= _EFFORT.tolerance * len(column.cells):
            return profiled(narrowed, study)
    return None


def _spots(cell: Cell, *, many: bool) -> tuple[Spot, ...]:
    if cell.json:
        return (Spot(cell.node, Cut(json=cell.json)),)
    spots = spots_in(cell.node, cell.values[0])
    return tuple(list_readings(spots, cell.values[0]) if many else spots)
