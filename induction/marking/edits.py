"""The changes that a person can make to the schema and the examples. The browser sends each as JSON."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from induction.errors import InductionError
from induction.learn.columns.column import match_key
from induction.learn.columns.nodes import pin_of
from induction.learn.teach.examples import MAX_EXAMPLES
from induction.marking.context import Context, mark_at
from induction.marking.items import element_of
from induction.marking.pages import MarkablePage
from induction.marking.results import fields_of
from induction.marking.sheet import Mark, Marks, dotted
from induction.page.tokens import squeeze
from induction.wrapper.fields import Rule
from induction.wrapper.formats import DateOrder, Decimal, Type
from induction.wrapper.teaching import Spec

# A list in a group in a list is as deep as real pages go.
MAX_DEPTH = 6


class _Edit(Struct, frozen=True, tag_field="edit", tag=str.lower, forbid_unknown_fields=True):
    pass


class _FieldEdit(_Edit, frozen=True):
    path: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_DEPTH)]


class Add(_FieldEdit, frozen=True):
    """Add a field or, with members, a group. It takes the place of a found field of that name."""

    many: bool = False
    members: tuple[str, ...] = ()

    def apply(self, context: Context) -> None:
        if len(self.path) > 1 and not context.adopt(self.path[:-1]).fields:
            raise InductionError(f"{dotted(self.path[:-1])} is not a group, so it cannot have members.")
        path = (*self.path[:-1], context.free_name(self.path, self.path[-1]))
        context.sheet.siblings(path)[path[-1]] = group = Spec(many=self.many, fields={})
        for member in self.members:
            group.fields[context.free_name((*path, member), member)] = Spec()


class Keep(_FieldEdit, frozen=True):
    def apply(self, context: Context) -> None:
        context.adopt(self.path)


class Choose(_FieldEdit, frozen=True):
    """Take one of the columns that are proposed for a schema's field."""

    option: Annotated[int, Meta(ge=0)]

    def apply(self, context: Context) -> None:
        options = context.proposals.of(context.page.template, dotted(self.path))
        if self.option >= len(options):
            raise InductionError(f"{dotted(self.path)} has no such proposal. Reload the page.")
        context.fix(self.path, options[self.option])


class Rename(_FieldEdit, frozen=True):
    name: str

    def apply(self, context: Context) -> None:
        was_found = bool(context.adopt(self.path).rules) and len(self.path) == 1
        field = context.results.field(context.page.template, self.path)
        if len(self.path) == 1 and context.sheet.is_waiting(self.path) and field and field.rules:
            # It was found by the name that it now loses.
            context.fix(self.path, field)
        context.sheet.rename(self.path, context.free_name(self.path, self.name))
        if was_found:
            context.sheet.drop.append(self.path[0])


class Drop(_FieldEdit, frozen=True):
    def apply(self, context: Context) -> None:
        context.adopt(self.path)
        context.sheet.remove(self.path)
        if self.path[0] not in context.sheet.schema:
            context.sheet.drop.append(self.path[0])


class Discover(_Edit, frozen=True):
    """Drop every found field that was not kept, or bring them all back."""

    on: bool

    def apply(self, context: Context) -> None:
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

    def apply(self, context: Context) -> None:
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

    def apply(self, context: Context) -> None:
        context.adopt(self.path)
        context.sheet.change(self.path, rules=self.rules, was="")


class Clear(_FieldEdit, frozen=True):
    """Start the field again, with no mark and no rule."""

    def apply(self, context: Context) -> None:
        context.adopt(self.path)
        context.sheet.forget(self.path)
        for path in [*(path for path, _ in context.sheet.walk(self.path)), self.path]:
            context.sheet.change(path, rules=(), was="")


class Map(_FieldEdit, frozen=True):
    """Say what the field holds on this page: a text at a node, or one that was typed."""

    text: str
    node: int | None = None
    attribute: str = ""

    def apply(self, context: Context) -> None:
        if context.adopt(self.path).fields:
            raise InductionError(f"{dotted(self.path)} is a group. Choose one of its members to mark.")
        if len(context.sheet.teaching().examples) >= MAX_EXAMPLES:
            raise InductionError(
                f"The limit of {MAX_EXAMPLES} example pages is reached. Three are usually enough."
            )
        page, mark = context.page, self._mark(context.page)
        self._check_inside_kept_group(context, mark)
        stated = page.json_node(self.node)
        if stated and len(self.path) == 1:
            context.sheet.forget(self.path)
            context.sheet.change(self.path, rules=(stated.rule,), was="")
        elif not self._rules_agree(context, mark):
            context.sheet.change(self.path, rules=(), was="")
        context.put(self.path, mark, page)
        wrong = context.sheet.page(page.name).wrong
        if rest := tuple(text for text in wrong.pop(dotted(self.path), ()) if text != mark.text):
            wrong[dotted(self.path)] = rest

    def _mark(self, page: MarkablePage) -> Mark:
        if not (text := squeeze(self.text)):
            raise InductionError(
                "That holds no text. Pick another node or an attribute, or mark the field absent."
            )
        node = (
            None if self.node is None or page.json_node(self.node) else page.node(self.node, self.attribute)
        )
        if node and match_key(text) in match_key(node.text):
            return Mark(text, pin_of(node))
        if page.text.holds(text):
            return Mark(text)
        raise InductionError(
            f"“{text:.80}” is not on this page. The nearest text is “{page.text.nearest(text):.80}”."
        )

    def _rules_agree(self, context: Context, mark: Mark) -> bool:
        texts = {place.text for place in context.places(self.path)}
        field = context.results.field(context.page.template, self.path)
        many = context.sheet.spec(self.path).many
        if field is None or field.many != many:
            return False
        return mark.text in texts if many or len(self.path) > 1 else texts == {mark.text}

    def _check_inside_kept_group(self, context: Context, mark: Mark) -> None:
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

    def apply(self, context: Context) -> None:
        marks = context.sheet.page(context.page.name)
        if self.text is None:
            marks.forget(self.path)
        for mark in marks.marks(self.path):
            if isinstance(mark, Mark) and mark.text == self.text:
                marks.unmark(self.path, mark)


class Wrong(_FieldEdit, frozen=True):
    text: str

    def apply(self, context: Context) -> None:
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

    def apply(self, context: Context) -> None:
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
        if spec.rules and not spec.fields and context.places(self.path):
            context.relearn(self.path)

    def _item(self, context: Context) -> Marks:
        """An item is known by the mark of another member, so one is made if it has none."""
        group, page = self.path[:-1], context.page
        items = context.sheet.page(page.name).marks(group)
        if self.node is None and items:
            last: Marks = items[-1]
            return last
        element = None if self.node is None else page.node(self.node).holder
        container = context.item_at(group, element, page)
        others = [(*group, name) for name in context.sheet.spec(group).fields if name != self.path[-1]]
        for place in (own for path in others for own in context.places(path) if own.text and own.nodes):
            if container is not None and context.item_at(group, place.nodes[0].holder, page) is container:
                context.put(place.path, mark_at(place, page), page)
                if item := context.marked_item(group, container, page):
                    return item
        raise InductionError("Mark another member of the item first, so that it is clear which one is meant.")


Edit: TypeAlias = (
    Add | Keep | Choose | Rename | Drop | Discover | Configure | Write | Clear | Map | Unmark | Wrong | Absent
)
