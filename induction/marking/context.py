"""What edits have in common: the sheet that they change, and the results that they answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from induction.errors import InductionError
from induction.learn.columns.nodes import pin_of
from induction.learn.teach.groups import item_around, item_rows
from induction.learn.teach.kept import spec_of
from induction.marking.items import element_of, item_for
from induction.marking.pages import MarkablePage
from induction.marking.places import ValuePlace, find_places
from induction.marking.proposals import Proposals
from induction.marking.results import Results, fields_of
from induction.marking.sheet import FieldPath, Mark, Marks, Sheet, all_marks, dotted
from induction.page.model import Element
from induction.wrapper.fields import Field, containers, read_field
from induction.wrapper.teaching import Spec

_NAME = re.compile(r"[^\W\d][\w-]{0,79}")


@dataclass(frozen=True)
class Context:
    """The sheet that an edit changes, and what the person saw when making it."""

    sheet: Sheet
    page: MarkablePage
    pages: Sequence[MarkablePage]
    results: Results
    proposals: Proposals

    def places(self, path: FieldPath, page: MarkablePage | None = None) -> list[ValuePlace]:
        page = page or self.page
        fields = [
            field for field in fields_of(self.results.templates[page.template]) if field.name == path[0]
        ]
        return [place for place in find_places(fields, page.scope) if place.path == path]

    def adopt(self, path: FieldPath) -> Spec:
        """Take a found field into the schema with its rules, where it can be changed."""
        if path[0] not in self.sheet.schema and (found := self.results.field(self.page.template, path[:1])):
            self.sheet.schema[path[0]] = spec_of(found)
        return self.sheet.spec(path)

    def ousted(self, later: Results) -> list[str]:
        """The found fields that the later results lack, though they were neither dropped nor renamed."""
        template, sheet = self.page.template, self.sheet
        known = {*sheet.schema, *sheet.drop, *self.results.teaching.schema}
        found = [field.name for field in self.results.templates[template].fields if field.name not in known]
        return [name for name in found if sheet.discover and later.field(template, (name,)) is None]

    def free_name(self, path: FieldPath, typed: str) -> str:
        name = "_".join(typed.split())
        if not _NAME.fullmatch(name):
            raise InductionError(
                f"“{typed}” cannot name a field. Start with a letter, and use letters, digits, _ and -."
            )
        if name in self.sheet.siblings(path):
            raise InductionError(f"There is already a field called {name}. Choose another name.")
        return name

    def put(self, path: FieldPath, mark: Mark, page: MarkablePage) -> None:
        """The mark joins a list's others, and replaces a single value."""
        holder, many = self.sheet.page(page.name).values, self.sheet.spec(path).many
        for depth, name in enumerate(path[:-1], 1):
            items = holder.setdefault(name, [])
            group, element = self.sheet.spec(path[:depth]), element_of(mark, page)
            if group.many and group.rules and element is not None:
                item = self.marked_item(path[:depth], element, page)
            elif group.many:
                item = item_for(items, path[depth:], mark, page, many=many)
            else:
                item = next(iter(items), None)
            if item is None:
                items.append(item := {})
            holder = item
        others = [other for other in holder.get(path[-1], ()) if many and other != mark]
        holder[path[-1]] = [*others, mark]

    def item_at(self, group: FieldPath, element: Element | None, page: MarkablePage) -> Element | None:
        """The container of the group's item that holds the element. Only a list's first layout counts."""
        if len(group) > 1:
            found = [place.nodes[0].element for place in self.places(group, page)]
        else:
            field = self.results.field(page.template, group)
            found = containers(field, page.scope) if field else []
        return None if element is None else item_around(element, item_rows(found))

    def marked_item(self, group: FieldPath, element: Element, page: MarkablePage) -> Marks | None:
        """The marks of the item that holds the element, if it has any."""
        container = self.item_at(group, element, page)
        for item in self.sheet.page(page.name).marks(group) if container is not None else ():
            if any(
                self.item_at(group, element_of(mark, page), page) is container for _, mark in all_marks(item)
            ):
                found: Marks = item
                return found
        return None

    def fix(self, path: FieldPath, field: Field) -> None:
        """Give a schema's field these rules, and a mark from them, which says what pages it is for."""
        own_pages = [self.page, *(page for page in self.pages if page.template == self.page.template)]
        rules = list(field.rules)
        for template in self.results.templates:
            other = self.results.field(template, path)
            # Another layout keeps its own rule, unless that would find something else here.
            if other and not any(any(find_places([other], page.scope)) for page in own_pages):
                rules += other.rules
        self.sheet.forget(path)
        members = spec_of(field).fields
        self.sheet.change(path, rules=tuple(dict.fromkeys(rules)), was="", fields=members)
        for page in own_pages if not members else ():
            if read_field(field, page.scope, page.origin, []) is not None:
                self.put(path, mark_at(next(find_places([field], page.scope)), page), page)
                break

    def relearn(self, path: FieldPath) -> None:
        """Give up the field's fixed rules. If it has no mark, take one from a page where they stand."""
        self.sheet.change(path, rules=(), was="")
        for page in self.pages:
            said = self.sheet.page(page.name)
            is_faulted = said.is_absent(path) or dotted(path) in said.wrong
            if page.template == self.page.template and not is_faulted and not self.sheet.is_marked(path):
                for place in self.places(path, page)[:2]:
                    self.put(path, mark_at(place, page), page)


def mark_at(place: ValuePlace, page: MarkablePage) -> Mark:
    is_pinned = len(place.nodes) == 1 and page.holds(place.nodes[0])
    return Mark(place.text, pin_of(place.nodes[0]) if is_pinned else "")
