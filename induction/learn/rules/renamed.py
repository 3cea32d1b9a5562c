"""An old rule with the names that its elements have now, for a site that has renamed its classes and ids.

    before: (//div[@id="menu"]//a)[2]        after: (//div[@id="x7Kq"]//a)[2]

A rule written afresh from a few pages may agree with them by chance. The old one has stood on many.
"""

import re
from collections.abc import Iterator
from itertools import islice, product

from msgspec.structs import replace

from induction.learn.columns.column import Column, texts_of
from induction.learn.columns.units import Unit
from induction.learn.rules.search import MAX_TRIES
from induction.page.model import Element
from induction.page.paths import class_test, classes_of, literal, tag_of, tag_test
from induction.wrapper.fields import Field

_NAMED_STEP = re.compile(r'(?P<tag>[\w*-]+)\[(?:(?P<id>@id="[^"]+")|has-class\("[^"]+"\))\]')


def renamed_fields(old: Field, column: Column, index: int) -> Iterator[Field]:
    """Copies of the field, with names from around the column's cell in unit `index`, that read that cell."""
    if not old.rules:
        return
    unit, cell = column.pages.units[index], column.cells[index]
    holder = cell.nodes[0].holder
    line = [holder, *holder.iterancestors()]
    gone = {}
    for step in _NAMED_STEP.finditer(old.rules[0].xpath):
        if not _count(unit, step[0]):
            gone[step[0]] = _successors(step, line, unit)
    for steps in islice(product(*gone.values()), MAX_TRIES) if gone else ():
        rules = old.rules
        for before, after in zip(gone, steps, strict=True):
            rules = tuple(replace(rule, xpath=rule.xpath.replace(before, after)) for rule in rules)
        field = replace(old, rules=rules)
        if tuple(texts_of(field, unit.scope)) == cell.values:
            yield field


def _successors(step: re.Match[str], line: list[Element], unit: Unit) -> list[str]:
    """Steps to the elements of the line: those of the old tag first, and then the rarest names."""
    ranks = {}
    for element in line:
        tag = tag_test(tag_of(element))
        tests = [class_test(name) for name in classes_of(element)]
        if step["id"] and element.get("id"):
            tests = [f"@id={literal(element.get('id', ''))}"]
        for test in tests:
            ranks[f"{tag}[{test}]"] = tag != step["tag"], _count(unit, f"{tag}[{test}]")
    return sorted(ranks, key=ranks.__getitem__)


def _count(unit: Unit, step: str) -> int:
    return len(unit.scope.nodes(f"//{step}"))
