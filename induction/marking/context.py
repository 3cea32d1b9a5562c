"""What edits have in common: the sheet that they change, and the results that they answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from induction.errors import InductionError
from induction.learn.columns.nodes import pin_of
from induction.marking.items import item_for
from induction.marking.pages import MarkablePage
from induction.marking.places import Place, find_places
from induction.marking.results import Results, fields_of, spec_of
from induction.marking.sheet import FieldPath, Mark, Sheet, dotted
from induction.wrapper.teaching import Spec

_NAME = re.compile(r"[^\W\d][\w-]{0,79}")


@dataclass(frozen=True)
class Context:
    """The sheet that an edit changes, and what the person saw when making it."""

    sheet: Sheet
    page: MarkablePage
    pages: Sequence[MarkablePage]
    results: Results

    def places(self, path: FieldPath, page: MarkablePage | None = None) -> list[Place]:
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
            if self.sheet.spec(path[:depth]).many:
                item = item_for(items, path[depth:], mark, page, many=many)
            else:
                item = next(iter(items), None)
            if item is None:
                items.append(item := {})
            holder = item
        others = [other for other in holder.get(path[-1], ()) if many and other != mark]
        holder[path[-1]] = [*others, mark]

    def relearn(self, path: FieldPath) -> None:
        """Give up the field's fixed rules. If it has no mark, take one from a page where they stand."""
        self.sheet.change(path, rules=(), was="")
        for page in self.pages:
            said = self.sheet.page(page.name)
            is_faulted = said.is_absent(path) or dotted(path) in said.wrong
            if page.template == self.page.template and not is_faulted and not self.sheet.is_marked(path):
                for _, text, nodes in self.places(path, page)[:2]:
                    self.put(
                        path,
                        Mark(text, pin_of(nodes[0]) if len(nodes) == 1 and page.holds(nodes[0]) else ""),
                        page,
                    )
