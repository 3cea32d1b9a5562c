"""Fitting one field of the schema, or one group with its members, to the lessons about it."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.fields.goals import Goal, Likeness
from induction.learn.fields.learn import column, learn_field, profiled, with_blanks
from induction.learn.fields.locate import is_link_place
from induction.learn.fields.study import Study
from induction.learn.teach import groups
from induction.learn.teach.lessons import Lesson
from induction.learn.teach.settle import settle_format
from induction.wrapper.fields import Field, with_hidden
from induction.wrapper.formats import Format
from induction.wrapper.teaching import Spec

# "Sold out" among prices scores under this; another name among names does not.
_UNLIKE = 0.5


def fit_field(name: str, spec: Spec, lessons: Sequence[Lesson], study: Study, prefix: str = "") -> Field:
    """Raises InductionError, naming the page and the field, if the lessons cannot be met."""
    if not spec.rules and not any(lesson.values.get(name) for lesson in lessons):
        raise InductionError(
            f"field {prefix}{name}: no example gives it a value, and the schema gives it no rule. "
            "Add an example from a page that has it."
        )
    if spec.fields:
        return _fit_group(name, spec, lessons, study, prefix)
    about = [lesson for lesson in lessons if name in lesson.values or name in lesson.wrong]
    goals = [lesson.goal(name, study, many=spec.many) for lesson in about]
    if spec.rules:
        is_link = is_link_place(spec.rules[0].xpath.rpartition("/")[2])
        written = Field(name, spec.rules, spec.many, format=Format("url") if is_link else None)
        if not any(column(written, study)):
            # A rule that finds only hidden parts in the whole sample means them.
            meant = replace(written, rules=with_hidden(spec.rules))
            written = meant if any(column(meant, study)) else written
        field: Field | None = profiled(with_blanks(written, goals, study), study)
    else:
        field = learn_field(name, goals, study, many=spec.many) or _with_new_blanks(
            name, goals, study, spec.many
        )
    if field is None:
        raise _conflict(name, about, goals, study, spec.many)
    try:
        return _typed(replace(field, required=spec.required), spec, study)
    except ValueError as doubt:
        raise InductionError(f"field {prefix}{name}: {doubt}.") from doubt


def _fit_group(name: str, spec: Spec, lessons: Sequence[Lesson], study: Study, prefix: str) -> Field:
    items = groups.locate_items(name, lessons, study)
    if not items and not spec.rules:
        raise InductionError(
            f"field {prefix}{name}: no example gives any of its members a value. Add one that does."
        )
    rules = spec.rules or groups.container_rules(name, items, lessons, study, many=spec.many)
    group = Field(name, rules, spec.many, spec.required)
    inner = groups.inner_study(group, study)
    inner_lessons = []
    for item in items:
        if (lesson := groups.inner_lesson(item, inner)) is None:
            text = next(iter(item.nodes.values())).text
            raise item.lesson.error(
                "*",
                f'no rule selects the item around "{text:.200}" along with the others. '
                "Check that its values belong together",
            )
        inner_lessons.append(lesson)
    members = (
        fit_field(own, member, inner_lessons, inner, f"{prefix}{name}.")
        for own, member in spec.fields.items()
    )
    return replace(group, members=tuple(members))


def _with_new_blanks(name: str, goals: Sequence[Goal], study: Study, many: bool) -> Field | None:
    """Where the user calls the value absent and the page has a stock phrase there, that phrase is a blank."""
    present = [goal for goal in goals if goal.values != ()]
    field = learn_field(name, present, study, many=many) if len(present) < len(goals) else None
    if field is None:
        return None
    likeness = Likeness([value for goal in goals for value in goal.values or ()])
    texts = column(field, study)
    phrases = dict.fromkeys(text for goal in goals if goal.values == () for text in texts[goal.page])
    if any(likeness(text) >= _UNLIKE for text in phrases):
        return None
    return profiled(replace(field, blanks=(*field.blanks, *phrases)), study)


def _conflict(
    name: str, lessons: Sequence[Lesson], goals: Sequence[Goal], study: Study, many: bool
) -> InductionError:
    """The error for the example without which the others can be met."""
    for lesson, goal in reversed(list(zip(lessons, goals, strict=True))):
        others = [other for other in goals if other is not goal]
        if field := learn_field(name, others, study, many=many):
            nearest = ", ".join(column(field, study)[goal.page]) or study.page_text(goal.page).nearest(
                "".join(goal.values or ())
            )
            return lesson.error(
                name,
                f"no rule gives {_wish(goal)} here and fits the other examples. "
                f'The nearest text is "{nearest:.200}". Check this example against the others',
            )
    lesson, goal = next(pair for pair in zip(lessons, goals, strict=True) if pair[1].values)
    nearest = study.page_text(goal.page).nearest((goal.values or ("",))[0])
    return lesson.error(
        name,
        f'no rule gives {_wish(goal)}. The nearest text is "{nearest}". '
        "Type values that stand in the same place on each page",
    )


def _wish(goal: Goal) -> str:
    if goal.values is None:
        return "anything but what is marked as wrong"
    return ", ".join(f'"{value:.80}"' for value in goal.values[:3]) or "null"


def _typed(field: Field, spec: Spec, study: Study) -> Field:
    if spec.type == "text":
        return field
    pages = column(field, study)
    if spec.type == "url":
        texts = [text for page in pages for text in page]
        # "www.example.org", shown as text, is no path on this site.
        is_link = field.format or all(text.startswith(("/", ".", "http:", "https:")) for text in texts)
        return replace(field, format=Format("url") if is_link else None)
    form = settle_format(spec, pages, study.origins)
    # The type is a better judge of a value's shape than the sample is.
    return replace(field, format=form, profile=field.profile and replace(field.profile, firm=()))
