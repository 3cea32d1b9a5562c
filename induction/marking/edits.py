"""The changes that a person can make to the schema and the examples.

The browser sends each as JSON that names its class, such as `{"edit": "rename", "path": ["cost"], "name":
"price"}`. Its `apply` then changes the sheet in an `EditContext`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from induction.errors import InductionError
from induction.learn.columns.column import match_key
from induction.learn.columns.nodes import pin_of
from induction.learn.teach.examples import MAX_EXAMPLES
from induction.learn.teach.groups import item_around, item_rows
from induction.learn.teach.kept import spec_of
from induction.marking.clicks import element_of, item_for
from induction.marking.pages import MarkablePage, ValuePlace, find_places
from induction.marking.results import Proposals, Results, fields_of
from induction.marking.sheet import FieldPath, Mark, Marks, Sheet, all_marks, dotted
from induction.page.model import Element
from induction.page.tokens import squeeze
from induction.wrapper.fields import Field, Rule, containers, read_field
from induction.wrapper.formats import DateOrder, Decimal, Type
from induction.wrapper.teaching import Spec

_NAME = re.compile(r"[^\W\d][\w-]{0,79}")

# A list in a group in a list is as deep as real pages go.
MAX_DEPTH = 6


@dataclass(frozen=True)
class EditContext:
    """The sheet that an edit changes, and what the person saw when making it."""

    sheet: Sheet
    page: MarkablePage
    pages: Sequence[MarkablePage]
    results: Results
    proposals: Proposals

    def adopt(self, path: FieldPath) -> Spec:
        """Take a found field into the schema with its rules, where it can be changed."""
        found = self.results.field(self.page.template, path[:1])
        if found and path[0] not in self.sheet.schema:
            self.sheet.schema[path[0]] = spec_of(found)
        return self.sheet.spec(path)

    def displaced(self, later: Results) -> list[str]:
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
                item = {}
                items.append(item)
            holder = item
        others = [other for other in holder.get(path[-1], ()) if many and other != mark]
        holder[path[-1]] = [*others, mark]

    def item_at(self, group: FieldPath, element: Element | None, page: MarkablePage) -> Element | None:
        """The container of the group's item that holds the element. Only a list's first layout counts."""
        if len(group) > 1:
            found = [place.nodes[0].element for place in self.results.places(group, page)]
        else:
            field = self.results.field(page.template, group)
            found = containers(field, page.scope) if field else []
        return None if element is None else item_around(element, item_rows(found))

    def marked_item(self, group: FieldPath, element: Element, page: MarkablePage) -> Marks | None:
        """The marks of the item that holds the element, if it has any."""
        container = self.item_at(group, element, page)
        if container is None:
            return None
        items: list[Marks] = self.sheet.page(page.name).marks(group)
        for item in items:
            for _, mark in all_marks(item):
                if self.item_at(group, element_of(mark, page), page) is container:
                    return item
        return None

    def set_rules(self, path: FieldPath, field: Field) -> None:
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
        for page in own_pages:
            if not members and read_field(field, page.scope, page.origin, []) is not None:
                self.put(path, _mark_at(next(find_places([field], page.scope)), page), page)
                break

    def relearn(self, path: FieldPath) -> None:
        """Give up the field's fixed rules. If it has no mark, take one from a page where they stand."""
        self.sheet.change(path, rules=(), was="")
        for page in self.pages:
            said = self.sheet.page(page.name)
            is_faulted = said.is_absent(path) or dotted(path) in said.wrong
            if page.template == self.page.template and not is_faulted and not self.sheet.is_marked(path):
                for place in self.results.places(path, page)[:2]:
                    self.put(path, _mark_at(place, page), page)


def _mark_at(place: ValuePlace, page: MarkablePage) -> Mark:
    is_pinned = len(place.nodes) == 1 and page.holds(place.nodes[0])
    return Mark(place.text, pin_of(place.nodes[0]) if is_pinned else "")


class _Edit(Struct, frozen=True, tag_field="edit", tag=str.lower, forbid_unknown_fields=True):
    pass


class _FieldEdit(_Edit, frozen=True):
    path: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_DEPTH)]


class Add(_FieldEdit, frozen=True):
    """Add a field or, with members, a group. It takes the place of a found field of that name."""

    many: bool = False
    members: tuple[str, ...] = ()

    def apply(self, context: EditContext) -> None:
        if len(self.path) > 1 and not context.adopt(self.path[:-1]).fields:
            raise InductionError(f"{dotted(self.path[:-1])} is not a group, so it cannot have members.")
        path = (*self.path[:-1], context.free_name(self.path, self.path[-1]))
        context.sheet.siblings(path)[path[-1]] = group = Spec(many=self.many, fields={})
        for member in self.members:
            group.fields[context.free_name((*path, member), member)] = Spec()


class Keep(_FieldEdit, frozen=True):
    def apply(self, context: EditContext) -> None:
        context.adopt(self.path)


class Choose(_FieldEdit, frozen=True):
    """Take one of the columns that are proposed for a schema's field."""

    option: Annotated[int, Meta(ge=0)]

    def apply(self, context: EditContext) -> None:
        options = context.proposals.of(context.page.template, dotted(self.path))
        if self.option >= len(options):
            raise InductionError(f"{dotted(self.path)} has no such proposal. Reload the page.")
        context.set_rules(self.path, options[self.option])


class Rename(_FieldEdit, frozen=True):
    name: str

    def apply(self, context: EditContext) -> None:
        was_found = bool(context.adopt(self.path).rules) and len(self.path) == 1
        field = context.results.field(context.page.template, self.path)
        if len(self.path) == 1 and context.sheet.is_waiting(self.path) and field and field.rules:
            # It was found by the name that it now loses.
            context.set_rules(self.path, field)
        context.sheet.rename(self.path, context.free_name(self.path, self.name))
        if was_found:
            context.sheet.drop.append(self.path[0])


class Drop(_FieldEdit, frozen=True):
    def apply(self, context: EditContext) -> None:
        context.adopt(self.path)
        context.sheet.remove(self.path)
        if self.path[0] not in context.sheet.schema:
            context.sheet.drop.append(self.path[0])


class Discover(_Edit, frozen=True):
    """Drop every found field that was not kept, or bring them all back."""

    on: bool

    def apply(self, context: EditContext) -> None:
        sheet = context.sheet
        sheet.discover = self.on
        if self.on:
            sheet.drop = []
            return
        # Even so, a template keeps its found list, and its found fields while it has no taught one.
        for template in context.results.templates.values():
            sheet.drop += [field.name for field in fields_of(template) if field.name not in sheet.schema]


class Configure(_FieldEdit, frozen=True):
    many: bool
    type: Type = "text"
    required: bool = False
    decimal: Decimal | None = None
    date_order: DateOrder | None = None

    def apply(self, context: EditContext) -> None:
        spec = context.adopt(self.path)
        is_group = bool(spec.fields)
        # A rule for one value is seldom the rule for all of them, or the other way round.
        if self.many != spec.many and not is_group and context.sheet.is_marked(self.path):
            context.sheet.change(self.path, rules=(), was="")
        context.sheet.change(
            self.path,
            many=self.many,
            type="text" if is_group else self.type,
            required=self.required,
            decimal=self.decimal,
            date_order=self.date_order,
        )
        if not self.many:
            for marks in context.sheet.pages.values():
                for holder in marks.holders(self.path):
                    del holder.get(self.path[-1], [])[1:]


class Write(_FieldEdit, frozen=True):
    """Set the field's rules by hand; with none, they are learned from its marks again."""

    rules: tuple[Rule, ...]

    def apply(self, context: EditContext) -> None:
        context.adopt(self.path)
        context.sheet.change(self.path, rules=self.rules, was="")


class Clear(_FieldEdit, frozen=True):
    """Start the field again, with no mark and no rule."""

    def apply(self, context: EditContext) -> None:
        context.adopt(self.path)
        context.sheet.forget(self.path)
        for path in [*(path for path, _ in context.sheet.walk(self.path)), self.path]:
            context.sheet.change(path, rules=(), was="")


class Map(_FieldEdit, frozen=True):
    """Say what the field holds on this page: a text at a node, or one that was typed."""

    text: str
    node: int | None = None
    attribute: str = ""

    def apply(self, context: EditContext) -> None:
        if context.adopt(self.path).fields:
            raise InductionError(f"{dotted(self.path)} is a group. Choose one of its members to mark.")
        if len(context.sheet.teaching().examples) >= MAX_EXAMPLES:
            raise InductionError(
                f"The limit of {MAX_EXAMPLES} example pages is reached. Three are usually enough."
            )
        page, mark = context.page, self._mark(context.page)
        self._check_in_group(context, mark)
        stated = page.json_node(self.node)
        if stated and len(self.path) == 1:
            context.sheet.forget(self.path)
            context.sheet.change(self.path, rules=(stated.rule,), was="")
        elif not self._rules_agree(context, mark):
            context.sheet.change(self.path, rules=(), was="")
        context.put(self.path, mark, page)
        wrong = context.sheet.page(page.name).wrong
        rest = tuple(text for text in wrong.pop(dotted(self.path), ()) if text != mark.text)
        if rest:
            wrong[dotted(self.path)] = rest

    def _mark(self, page: MarkablePage) -> Mark:
        text = squeeze(self.text)
        if not text:
            raise InductionError(
                "That holds no text. Pick another node or an attribute, or mark the field absent."
            )
        if self.node is not None and not page.json_node(self.node):
            node = page.node(self.node, self.attribute)
            if match_key(text) in match_key(node.text):
                return Mark(text, pin_of(node))
        if page.text.holds(text):
            return Mark(text)
        raise InductionError(
            f"“{text:.80}” is not on this page. The nearest text is “{page.text.nearest(text):.80}”."
        )

    def _rules_agree(self, context: EditContext, mark: Mark) -> bool:
        texts = {place.text for place in context.results.places(self.path, context.page)}
        field = context.results.field(context.page.template, self.path)
        many = context.sheet.spec(self.path).many
        if field is None or field.many != many:
            return False
        return mark.text in texts if many or len(self.path) > 1 else texts == {mark.text}

    def _check_in_group(self, context: EditContext, mark: Mark) -> None:
        group, page = self.path[:-1], context.page
        rules = context.sheet.spec(group).rules if group else ()
        element = element_of(mark, page) if rules and not rules[0].json else None
        if element is not None and context.item_at(group, element, page) is None:
            raise InductionError(
                f"That is not in one of the usual items of {dotted(group)}. Click inside another item. "
                f"Or, to teach another list, select {dotted(group)} and press Start over."
            )


class Unmark(_FieldEdit, frozen=True):
    """Take back what was said about this text on this page; with no text, all that was said here."""

    text: str | None = None

    def apply(self, context: EditContext) -> None:
        marks = context.sheet.page(context.page.name)
        if self.text is None:
            marks.forget(self.path)
        for mark in marks.marks(self.path):
            if isinstance(mark, Mark) and mark.text == self.text:
                marks.unmark(self.path, mark)


class Wrong(_FieldEdit, frozen=True):
    text: str

    def apply(self, context: EditContext) -> None:
        context.adopt(self.path)
        Unmark(self.path, self.text).apply(context)
        wrong = context.sheet.page(context.page.name).wrong
        wrong[dotted(self.path)] = tuple(dict.fromkeys([*wrong.get(dotted(self.path), ()), self.text]))
        # A fixed rule was never a click: its values elsewhere are all that says what the field is.
        if context.sheet.spec(self.path).rules:
            context.relearn(self.path)


class Absent(_FieldEdit, frozen=True):
    """A repeated group's member is absent from the item around `node`, or else from the last one marked."""

    node: int | None = None

    def apply(self, context: EditContext) -> None:
        spec, marks = context.adopt(self.path), context.sheet.page(context.page.name)
        if any(context.sheet.spec(self.path[:depth]).many for depth in range(1, len(self.path))):
            holder = self._item(context)
        else:
            marks.forget(self.path)
            holder = marks.values
            for name in self.path[:-1]:
                holder[name] = holder.get(name) or [{}]
                holder = holder[name][0]
        holder[self.path[-1]] = []
        if spec.rules and not spec.fields and context.results.places(self.path, context.page):
            context.relearn(self.path)

    def _item(self, context: EditContext) -> Marks:
        """An item is known by the mark of another member, so one is made if it has none."""
        group, page = self.path[:-1], context.page
        items: list[Marks] = context.sheet.page(page.name).marks(group)
        if self.node is None and items:
            return items[-1]
        element = None if self.node is None else page.node(self.node).holder
        container = context.item_at(group, element, page)
        others = [(*group, name) for name in context.sheet.spec(group).fields if name != self.path[-1]]
        places = [
            own for path in others for own in context.results.places(path, page) if own.text and own.nodes
        ]
        for place in places:
            if container is not None and context.item_at(group, place.nodes[0].holder, page) is container:
                context.put(place.path, _mark_at(place, page), page)
                item = context.marked_item(group, container, page)
                if item:
                    return item
        raise InductionError("Mark another member of the item first, so that it is clear which one is meant.")


Edit: TypeAlias = (
    Add | Keep | Choose | Rename | Drop | Discover | Configure | Write | Clear | Map | Unmark | Wrong | Absent
)
