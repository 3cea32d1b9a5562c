"""Trying a rule on the sample while it is being typed."""

from typing import Any

import msgspec
from lxml import etree

from induction.errors import InductionError
from induction.marking.editor import Editor
from induction.marking.pages import MarkablePage
from induction.marking.places import find_places, rule_places
from induction.marking.results import fields_of
from induction.marking.sheet import FieldPath
from induction.marking.view import Spotlight, spotlight
from induction.wrapper.fields import Rule
from induction.wrapper.scope import Scope


class RuleTrial(msgspec.Struct, frozen=True):
    error: str = ""
    """Why the rule cannot be used; then nothing else is set."""
    filled: int = 0
    several: int = 0
    """On how many pages it gives a value, and on how many it gives different ones in one place."""
    values: list[Spotlight] = []
    """What it gives on the open page."""


def try_rule(editor: Editor, page: MarkablePage, path: FieldPath, typed: dict[str, Any]) -> RuleTrial:
    try:
        rule = msgspec.convert(typed, Rule)
        found = {
            other: [list(rule_places(rule, scope, path)) for scope in _scopes(editor, other, path)]
            for other in editor.siblings(page)
        }
    except msgspec.ValidationError as error:
        return RuleTrial(str(error))
    except etree.XPathError as error:
        return RuleTrial(f"{typed['xpath']!r} cannot be run ({error})")
    return RuleTrial(
        filled=sum(map(any, found.values())),
        several=sum(
            any(len({place.text for place in own}) > 1 for own in scopes) for scopes in found.values()
        ),
        values=[spotlight(place, page) for own in found[page] for place in own],
    )


def require_sound(editor: Editor, page: MarkablePage, path: FieldPath, rule: Rule) -> None:
    """Some faults in XPath show only when it meets a page."""
    if error := try_rule(editor, page, path, msgspec.to_builtins(rule)).error:
        raise InductionError(f"{error}. Correct the rule.")


def _scopes(editor: Editor, page: MarkablePage, path: FieldPath) -> list[Scope]:
    """Fresh ones, so that the learner's do not keep the results of every keystroke."""
    if len(path) == 1:
        return [Scope(page.document.root)]
    groups = [field for field in fields_of(editor.results.templates[page.template]) if field.name == path[0]]
    return [Scope(p.nodes[0].element) for p in find_places(groups, page.scope) if p.path == path[:-1]]
