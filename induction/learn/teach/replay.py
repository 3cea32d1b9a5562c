"""Running the finished fields on the example pages, to prove that they give what was typed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from induction.errors import InductionError
from induction.learn.fields.locate import match_key
from induction.learn.teach.schema import listed
from induction.page.model import Document
from induction.page.origin import Origin
from induction.wrapper.fields import Field, read_fields
from induction.wrapper.model import Template
from induction.wrapper.routing import route
from induction.wrapper.teaching import RECORDS, Example


def replay_wrapper(
    templates: Sequence[Template], pages: Sequence[tuple[Example, Document]], taught: Mapping[str, Field]
) -> None:
    """Raise InductionError unless each example page goes to a template that gives its values."""
    for example, document in pages:
        fit = route(templates, document.root)
        fields = {field.name: field for field in fit.template.fields} if fit else {}
        if fit and fit.template.records and RECORDS in taught:
            fields.setdefault(RECORDS, taught[RECORDS])
        if missing := [name for name, value in example.fields.items() if value and name not in fields]:
            raise InductionError(
                f"example page {example.page}, field {missing[0]}: the page fits no template that has this "
                "field. Add more pages like it to the source, or take the example from a more typical page."
            )
        replay(example, list(fields.values()), document)


def replay(example: Example, fields: Sequence[Field], document: Document) -> None:
    """Raise InductionError unless each of `fields` gives what the example says of it."""
    origin = Origin.of(document)
    for field in fields:
        problems: list[str] = []
        found = read_fields([field], document.root, origin, problems)[field.name]
        typed = example.fields.get(field.name)
        if field.name in example.fields and not _agrees(field, typed, found, origin):
            reason = f" ({problems[0]})" if problems else ""
            raise InductionError(
                f"example page {example.page}, field {field.name}: the example says {_shown(typed)}, but the "
                f"nearest that the wrapper gives is {_shown(found)}{reason}. "
                "Correct the example, or the field in the schema."
            )
        for name, text in _texts(found, field.name):
            if match_key(text) in map(match_key, example.wrong.get(name, ())):
                raise InductionError(
                    f'example page {example.page}, field {name}: the wrapper still gives "{text}", which is '
                    "marked as wrong. Give the right value for this page, or null."
                )


def _agrees(field: Field, typed: Any, found: Any, origin: Origin) -> bool:
    wanted, given = listed(typed), listed(found)
    if field.members:
        wanted = [item for item in wanted if any(item.values())]
    if not wanted:
        return not given
    if field.members:
        return all(any(_group_agrees(field, item, other, origin) for other in given) for item in wanted)
    try:
        expected = [field.format.convert(text, origin) if field.format else text for text in wanted]
    except ValueError:
        return False
    return Counter(map(match_key, expected)) <= Counter(map(match_key, given))


def _group_agrees(group: Field, typed: Mapping[str, Any], found: Mapping[str, Any], origin: Origin) -> bool:
    return all(_agrees(m, typed[m.name], found[m.name], origin) for m in group.members if m.name in typed)


def _texts(value: Any, name: str) -> Iterator[tuple[str, str]]:
    for item in listed(value):
        if isinstance(item, dict):
            for member, inner in item.items():
                yield from _texts(inner, f"{name}.{member}")
        else:
            yield name, item


def _shown(value: Any) -> str:
    return "null" if value is None else f"{value!r:.200}"
