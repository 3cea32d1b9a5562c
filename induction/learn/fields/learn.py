"""From known values to a field with ranked rules and a profile, for teaching, discovery and repair."""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.learn.fields.candidates import Footing
from induction.learn.fields.choose import Effort, choose_rules
from induction.learn.fields.goals import Goal, is_placeholder
from induction.learn.fields.profiles import take_profile
from induction.learn.fields.study import Study
from induction.wrapper.fields import Field, field_texts
from induction.wrapper.formats import Format

_THOROUGH = Effort()


def learn_field(
    name: str, goals: Sequence[Goal], study: Study, *, many: bool = False, effort: Effort = _THOROUGH
) -> Field | None:
    """The field that meets the goals and does best on the study's other pages; None if no rule does."""
    choices = choose_rules(goals, study, many=many, effort=effort)
    if not choices:
        return None
    best = choices[0]
    is_link = best.is_link and not (best.rule.after or best.rule.split)
    field = Field(name, tuple(c.rule for c in choices), many, format=Format("url") if is_link else None)
    return profiled(with_blanks(field, goals, study), study, positional=best.footing is Footing.POSITION)


def with_blanks(field: Field, goals: Sequence[Goal], study: Study) -> Field:
    """The field, knowing the placeholders that it meets in the study, unless a goal asks for them."""
    given = {value for goal in goals for value in goal.values or ()}
    seen = dict.fromkeys(text for texts in column(field, study) for text in texts)
    return replace(field, blanks=tuple(text for text in seen if is_placeholder(text) and text not in given))


def column(field: Field, study: Study) -> list[list[str]]:
    """The field's texts on each page, before its profile and type; none where it would have to guess."""
    found = []
    for scope in study.scopes:
        try:
            found.append(field_texts(field, scope))
        except ValueError:
            found.append([])
    return found


def profiled(field: Field, study: Study, *, positional: bool = False) -> Field:
    """The field with a profile taken from the study's pages."""
    texts = column(field, study)
    is_link = field.format is not None and field.format.type == "url"
    free = is_link or _is_headline(texts, study)
    return replace(field, profile=take_profile(texts, positional=positional, free=free))


def _is_headline(texts: list[list[str]], study: Study) -> bool:
    """Whether the values open the window's title: a book may be called 1984."""
    titles = [scope.joined("/html/head/title") for scope in study.scopes]
    opening = sum(bool(own) and title.startswith(own[0]) for own, title in zip(texts, titles, strict=True))
    return 2 * opening > len(study)
