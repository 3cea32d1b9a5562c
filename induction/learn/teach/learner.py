"""Teaching a schema's fields from examples, and proving that the fields give what was typed.

    page: 0002.html
    fields: {maker: Ann, reviews: [{who: Bo, stars: "4"}]}

Each example is bound to its page. A plain field becomes goals for `learn_field`. A group's items are found
first, and its members are then taught in those containers, as fields are on pages.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import msgspec
from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.columns.column import match_key, texts_of
from induction.learn.columns.spots import finder
from induction.learn.columns.types import LINE_CHARS
from induction.learn.columns.units import PageSet
from induction.learn.formats import with_type
from induction.learn.rules.search import profiled
from induction.learn.teach.choosing import learn_field, likeness
from induction.learn.teach.examples import is_example_page
from induction.learn.teach.goals import Goal, reads_link
from induction.learn.teach.groups import BoundExample, FieldError, bind_items, group_rules, locate_items
from induction.learn.teach.refining import refined
from induction.learn.teach.schema import full_schema, listed, part_about, without_member
from induction.page.metadata import Origin
from induction.page.model import Document
from induction.wrapper.fields import Field, quoted, read_fields, with_hidden
from induction.wrapper.formats import Format
from induction.wrapper.scope import Scope
from induction.wrapper.teaching import Example, Spec, Teaching

_FEWEST_WITNESSES = 2
_MISTYPED_LIKENESS = 0.85


@dataclass(frozen=True, slots=True)
class Taught:
    fields: tuple[Field, ...]
    """The fields that were learned and that reproduce their examples, in the schema's order."""
    errors: Mapping[str, FieldError]
    """For each of the others, why not. A group's member that fails is there with no rule.

    A field that was learned without one faulty example is in both.
    """


class ExampleLearner:
    """A site's parsed sample, by template. Keep one: teaching again learns only the fields that changed."""

    def __init__(self, templates: Mapping[str, PageSet]) -> None:
        self._documents = {name: [unit.document for unit in pages.units] for name, pages in templates.items()}
        self._page_sets: dict[tuple[str, ...], PageSet] = {
            (name,): pages for name, pages in templates.items()
        }
        self._learned: dict[bytes, Field | FieldError] = {}

    def teach(self, teaching: Teaching) -> Taught:
        fields, errors = [], dict[str, FieldError]()
        for name, spec in full_schema(teaching).items():
            if field := self._sound_part(name, spec, teaching.examples, errors):
                fields.append(field)
        return Taught(tuple(fields), errors)

    def _sound_part(
        self, name: str, spec: Spec, examples: Sequence[Example], errors: dict[str, FieldError]
    ) -> Field | None:
        """The field, or as much of a group as can be learned. What fails is added to `errors`."""
        result = self._field(name, spec, examples)
        if isinstance(result, Field):
            return result
        if field := self._without_slip(name, spec, examples, result.page):
            advice = "Until then, the field is learned from the other examples"
            errors[name] = FieldError(name, f"{result.reason}. {advice}", result.page)
            return field
        member = result.field.removeprefix(f"{name}.").partition(".")[0]
        if result.field == name or member not in spec.fields or len(spec.fields) == 1:
            errors[name] = result
            return None
        errors[f"{name}.{member}"] = result
        rest = replace(spec, fields={own: other for own, other in spec.fields.items() if own != member})
        group = self._sound_part(name, rest, [without_member(own, name, member) for own in examples], errors)
        if group is None:
            return None
        learned = {own.name: own for own in group.members}
        members = (learned.get(own) or Field(own, (), other.many) for own, other in spec.fields.items())
        return replace(group, members=tuple(members))

    def _without_slip(self, name: str, spec: Spec, examples: Sequence[Example], page: str) -> Field | None:
        """The field that the other examples teach, if the one on `page` does not speak against it."""
        odd = next((own for own in examples if own.page == page), None)
        others = [own for own in examples if own is not odd]
        witnesses = sum(bool(own.fields.get(name)) for own in others)
        if odd is None or spec.fields or name in odd.wrong or witnesses < _FEWEST_WITNESSES:
            return None
        field, (_, document) = self._field(name, spec, others), self.find(odd)
        if isinstance(field, FieldError):
            return None
        given, typed = texts_of(field, Scope(document.root)), listed(odd.fields.get(name))
        is_near = all(any(_is_mistyped(value, text) for value in typed) for text in given)
        return field if is_near else None

    def find(self, example: Example) -> tuple[str, Document]:
        """The example's template and page. Of several files with its name, the shallowest is meant."""
        found, source = [], ""
        for template, documents in self._documents.items():
            for document in documents:
                source = source or document.page.source
                if is_example_page(example.page, document.page) or document.url == example.page:
                    found.append((template, document))
        if not found:
            raise InductionError(
                f"example page {example.page}: not among the site's readable pages. "
                f"Give a URL in the source or a path under it; one of its pages is {source}."
            )
        return min(found, key=lambda pair: pair[1].page.source.count("/"))

    def pages(self, *templates: str) -> PageSet:
        """The pages of these templates, in that order."""
        if templates not in self._page_sets:
            self._page_sets[templates] = PageSet(
                [unit for name in templates for unit in self.pages(name).units]
            )
        return self._page_sets[templates]

    def _field(self, name: str, spec: Spec, examples: Sequence[Example]) -> Field | FieldError:
        # A page of a kind that has none of the values, such as a category's, does not get the fields at all.
        homes = {self.find(example)[0] for example in examples if any(example.fields.values())}
        about = [own for example in examples if (own := part_about(name, example))]
        about = [own for own in about if self.find(own)[0] in homes or not homes]
        key = msgspec.json.encode([name, spec, about])
        if key not in self._learned:
            try:
                self._learned[key] = self._learn(name, spec, about)
            except FieldError as error:
                self._learned[key] = error.with_traceback(None)
        return self._learned[key]

    def _learn(self, name: str, spec: Spec, examples: Sequence[Example]) -> Field:
        places = [self.find(example) for example in examples]
        homes = {template for template, _ in places}
        pages = self.pages(*(template for template in self._documents if template in homes or not homes))
        roots, bound = [unit.root for unit in pages.units], []
        for example, (_, document) in zip(examples, places, strict=True):
            bound.append(BoundExample.of(example, roots.index(document.root), document.root))
        field = _fit_field(name, spec, bound, pages)
        for example, (_, document) in zip(examples, places, strict=True):
            replay(example, [field], document)
        return field


def replay(example: Example, fields: Sequence[Field], document: Document) -> None:
    """Raise InductionError unless each of `fields` gives what the example says of it."""
    origin = Origin.of(document)
    for field in fields:
        problems: list[str] = []
        found = read_fields([field], document.root, origin, problems)[field.name]
        typed = example.fields.get(field.name)
        if field.name in example.fields and not _agrees(field, typed, found, origin):
            name, typed, found = _disagreement(field, typed, found, origin)
            doubts = [own.partition(": ") for own in problems]
            reason = next((f"{why}; " for place, _, why in doubts if column_of(place) == name), "")
            raise FieldError(
                name,
                f"{reason}the example says {_shown(typed)}, but the nearest that the wrapper gives is "
                f"{_shown(found)}. Correct the example, or the field in the schema",
                example.page,
            )
        for name, text in _texts(found, field.name):
            if match_key(text) in map(match_key, example.wrong.get(name, ())):
                raise FieldError(
                    name,
                    f'the wrapper still gives "{text}", which is marked as wrong. '
                    "Give the right value for this page, or null",
                    example.page,
                )


def _is_mistyped(typed: str, shown: str) -> bool:
    """Whether the two differ by a comma or a letter at most. Two figures that differ are two values."""
    if re.findall(r"\d+", typed) != re.findall(r"\d+", shown):
        return False
    ours, theirs = (match_key(text)[:LINE_CHARS] for text in (typed, shown))
    return SequenceMatcher(a=ours, b=theirs, autojunk=False).ratio() >= _MISTYPED_LIKENESS


def column_of(place: str) -> str:
    """`reviews.author` for the place `reviews[2].author` in a row's problems."""
    return ".".join(step.partition("[")[0] for step in place.split("."))


def _disagreement(field: Field, typed: Any, found: Any, origin: Origin) -> tuple[str, Any, Any]:
    """The column that disagrees, with what was typed and found: in a group, the nearest item's member."""
    for item in listed(typed) if field.members and found else ():
        misses = [(_missed_members(field, item, other, origin), other) for other in listed(found)]
        missed, nearest = min(misses, key=lambda pair: len(pair[0]))
        if missed:
            member = missed[0]
            name, *values = _disagreement(member, item[member.name], nearest[member.name], origin)
            return f"{field.name}.{name}", values[0], values[1]
    return field.name, typed, found


def _fit_field(
    name: str, spec: Spec, examples: Sequence[BoundExample], pages: PageSet, prefix: str = ""
) -> Field:
    """Raises InductionError, naming the page and the field, if the examples cannot be met."""
    if not spec.rules and not any(example.values.get(name) for example in examples):
        raise FieldError(
            prefix + name,
            "no example gives it a value, and the schema gives it no rule. "
            "Add an example from a page that has it",
        )
    if spec.fields:
        return _fit_group(name, spec, examples, pages, prefix)
    about = [example for example in examples if name in example.values or name in example.wrong]
    goals = [example.goal(name, pages) for example in about]
    if spec.rules:
        field: Field | None = _written(name, spec, goals, pages)
    else:
        field = learn_field(name, goals, pages, many=spec.many)
        field = refined(field, goals, pages) if field else _with_new_blanks(name, goals, pages, spec.many)
    if field is None:
        raise _conflict(name, about, goals, pages, spec.many)
    try:
        return with_type(replace(field, required=spec.required), spec, pages)
    except ValueError as doubt:
        raise FieldError(prefix + name, str(doubt)) from doubt


def _written(name: str, spec: Spec, goals: Sequence[Goal], pages: PageSet) -> Field:
    field = Field(name, spec.rules, spec.many, format=Format("url") if reads_link(spec.rules[0]) else None)
    if not any(_column(field, pages)):
        # A rule that finds only hidden parts in the whole sample means them.
        meant = replace(field, rules=with_hidden(spec.rules))
        field = meant if any(_column(meant, pages)) else field
    return profiled(field, pages, kept={value for goal in goals for value in goal.values or ()})


def _fit_group(name: str, spec: Spec, examples: Sequence[BoundExample], pages: PageSet, prefix: str) -> Field:
    items = locate_items(name, examples, pages)
    if not items and not spec.rules:
        raise FieldError(prefix + name, "no example gives any of its members a value. Add one that does")
    rules = spec.rules or group_rules(name, items, examples, pages, many=spec.many)
    group = Field(name, rules, spec.many, spec.required)
    inner, bound = bind_items(group, items, pages)
    members = (
        _fit_field(own, member, bound, inner, f"{prefix}{name}.") for own, member in spec.fields.items()
    )
    return replace(group, members=tuple(members))


def _with_new_blanks(name: str, goals: Sequence[Goal], pages: PageSet, many: bool) -> Field | None:
    """Where the user calls the value absent and the page has a set phrase there, that phrase is a blank."""
    present = [goal for goal in goals if goal.values != ()]
    field = learn_field(name, present, pages, many=many) if len(present) < len(goals) else None
    if field is None:
        return None
    texts, values = _column(field, pages), [value for goal in goals for value in goal.values or ()]
    phrases = dict.fromkeys(text for goal in goals if goal.values == () for text in texts[goal.unit])
    # "Sold out" is unlike prices, and another name is like names.
    if phrases and likeness(list(phrases), values)["like_kind"]:
        return None
    return profiled(replace(field, blanks=(*field.blanks, *phrases)), pages)


def _conflict(
    name: str, examples: Sequence[BoundExample], goals: Sequence[Goal], pages: PageSet, many: bool
) -> FieldError:
    """The error for the example without which the others can be met."""
    pairs = list(zip(examples, goals, strict=True))
    for example, goal in reversed(pairs):
        if field := learn_field(name, [other for other in goals if other is not goal], pages, many=many):
            given = ", ".join(texts_of(field, pages.units[goal.unit].scope))
            nearest = given or finder(pages, goal.unit).nearest("".join(goal.values or ()))
            return example.error(
                name,
                f"no rule gives {_wish(goal)} here and fits the other examples. "
                f'The nearest text is "{nearest:.200}". Check this example against the others',
            )
    example, goal = next(pair for pair in pairs if pair[1].values)
    nearest = finder(pages, goal.unit).nearest((goal.values or ("",))[0])
    return example.error(
        name,
        f'no rule gives {_wish(goal)}. The nearest text is "{nearest}". '
        "Type values that stand in the same place on each page",
    )


def _wish(goal: Goal) -> str:
    if goal.values is None:
        return "anything but what is marked as wrong"
    return ", ".join(f'"{value:.80}"' for value in goal.values[:3]) or "null"


def _column(field: Field, pages: PageSet) -> list[list[str]]:
    return [texts_of(field, unit.scope) for unit in pages.units]


def _agrees(field: Field, typed: Any, found: Any, origin: Origin) -> bool:
    wanted, given = listed(typed), listed(found)
    if field.members:
        wanted = [item for item in wanted if any(item.values())]
    if not wanted:
        return not given
    if field.members:
        return all(any(not _missed_members(field, item, own, origin) for own in given) for item in wanted)
    try:
        expected = [field.format.convert(text, origin) if field.format else text for text in wanted]
    except ValueError:
        return False
    return Counter(map(match_key, expected)) <= Counter(map(match_key, given))


def _missed_members(
    group: Field, typed: Mapping[str, Any], found: Mapping[str, Any], origin: Origin
) -> list[Field]:
    judged = (member for member in group.members if member.name in typed and member.rules)
    return [own for own in judged if not _agrees(own, typed[own.name], found[own.name], origin)]


def _texts(value: Any, name: str) -> Iterator[tuple[str, str]]:
    for item in listed(value):
        if isinstance(item, dict):
            for member, inner in item.items():
                yield from _texts(inner, f"{name}.{member}")
        else:
            yield name, item


def _shown(value: Any) -> str:
    texts = [text for _, text in _texts(value, "")]
    return quoted(*texts) if texts else "null"
