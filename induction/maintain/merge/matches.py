"""What each rule of a template finds on some pages, and which of the hand-written ones find nothing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from induction.learn.sampling import digest
from induction.maintain.merge.unread import with_pages_let_in
from induction.page.model import Document
from induction.wrapper.content import content_roots
from induction.wrapper.fields import Field, Rule, containers, rule_texts
from induction.wrapper.model import Edit, Template, Wrapper
from induction.wrapper.places import Place, column_name
from induction.wrapper.routing import route
from induction.wrapper.scope import Scope
from induction.wrapper.teaching import RECORDS, Spec


class RuleMatch(NamedTuple):
    """One rule, or one field's rules, tried on the pages."""

    at: Place
    item: str
    """The rule, if it is one entry of a list."""
    scopes: list[Scope]
    """The pages or containers that it was tried in."""
    found: list[list[object]]
    """For each of those, the texts or nodes that it gave."""

    @property
    def is_optional(self) -> bool:
        """Whether the rule is for something that a page need not have."""
        return self.at[-1] in ("drop", "unless")

    def owner(self, edits: Sequence[Edit]) -> Edit | None:
        """The edit by which a person wrote this rule."""
        for edit in edits:
            is_entry = edit.action == "added" and (edit.at, edit.item) == (self.at, self.item)
            if is_entry or edit.covers(self.at):
                return edit
        return None

    def never_matched(self, template: Template) -> bool:
        """Whether it is a field that was null on all of the baseline's pages too, as was said then."""
        trace = template.baseline.fields.get(column_name(self.at)) if template.baseline else None
        return trace is not None and not trace.look.filled

    def __str__(self) -> str:
        if self.at[-1] == "rules":
            return f"the field {column_name(self.at)}"
        return f"{'.'.join(self.at)} {self.item}".strip()


def matches(template: Template, documents: Sequence[Document]) -> list[RuleMatch]:
    pages = [Scope(document.root) for document in documents]
    found = [*_entries(("marks",), template.marks, pages), *_entries(("unless",), template.unless, pages)]
    if template.title:
        found.append(RuleMatch(("title",), "", pages, texts(template.title, pages)))
    if content := template.content:
        roots = [Scope(root) for page in pages for root in content_roots(content, page)]
        found += _entries(("content", "keep"), content.keep, pages)
        found += _entries(("content", "drop"), content.drop, roots)
    found += _fields(("fields",), template.fields, pages)
    for layout in template.records:
        records = _inside(layout.each, pages)
        found.append(RuleMatch(("records", "each"), "", pages, nodes(layout.each, pages)))
        found += _fields(("records", "fields"), layout.fields, records)
        if text := layout.text:
            found.append(RuleMatch(("records", "text", "keep"), "", records, nodes(text.keep, records)))
            found += _entries(("records", "text", "drop"), text.drop, _inside(text.keep, records))
    # The layouts of one list share their places.
    joined: dict[tuple[Place, str], RuleMatch] = {}
    for match in found:
        whole = joined.setdefault((match.at, match.item), RuleMatch(match.at, match.item, [], []))
        whole.scopes.extend(match.scopes)
        whole.found.extend(match.found)
    return list(joined.values())


def idle(template: Template, edits: Sequence[Edit], documents: Sequence[Document]) -> list[RuleMatch]:
    """The person's rules that find nothing. A member is not blamed where its group finds no container."""
    return [m for m in matches(template, documents) if m.scopes and not any(m.found) and m.owner(edits)]


def idle_note(template: Template, match: RuleMatch) -> str:
    outcome = ", so it is null" if match.at[-1] == "rules" else ""
    return (
        f"Template {template.name}: what you wrote for {match} matches nothing on its pages{outcome}. "
        "Correct it in the wrapper, or remove it."
    )


def idle_edit_notes(wrapper: Wrapper, documents: Sequence[Document], fewest: int) -> list[str]:
    """For a night with no repair: the hand-written rules that have ceased to match anything."""
    notes = []
    own_pages = pages_by_template(with_pages_let_in(wrapper, documents).templates, documents)
    for place, template in enumerate(wrapper.templates):
        pages = own_pages.get(place, [])
        if not template.edits or len(pages) < fewest or not are_new(pages, wrapper):
            continue
        for match in idle(template, template.edits, pages):
            if not match.is_optional and not match.never_matched(template):
                notes.append(idle_note(template, match))
    return notes


def idle_schema_notes(wrapper: Wrapper, documents: Sequence[Document]) -> list[str]:
    """A sentence for each of the schema's hand-written rules that finds nothing on any page."""
    written = set(_written_names(wrapper.teaching.schema, "")) if wrapper.teaching else set()
    if not written:
        return []
    is_found: dict[str, bool] = {}
    for place, pages in pages_by_template(wrapper.templates, documents).items():
        for match in matches(wrapper.templates[place], pages):
            name = column_name(match.at)
            if match.at[-2:] == ("text", "keep"):
                name = f"{RECORDS}.text"
            if name in written and match.scopes and not match.item:
                is_found[name] = is_found.get(name, False) or any(match.found)
    return [
        f"Field {name}: its rule in the schema matches nothing on the sampled pages, so it is "
        f"{'empty' if name == RECORDS else 'null'}. Correct the rule in the examples file, or remove it."
        for name in is_found
        if not is_found[name]
    ]


def are_new(documents: Sequence[Document], wrapper: Wrapper) -> bool:
    """Whether the wrapper was made from none of the pages. Otherwise their layout is the one it knows."""
    return not any(digest(document.page) in wrapper.provenance.sample for document in documents)


def pages_by_template(
    templates: Sequence[Template], documents: Sequence[Document]
) -> dict[int, list[Document]]:
    """The pages that each template reads, by its place."""
    places = {id(template): place for place, template in enumerate(templates)}
    pages: dict[int, list[Document]] = {}
    for document in documents:
        if fit := route(templates, document.root):
            pages.setdefault(places[id(fit.template)], []).append(document)
    return pages


def texts(rules: Sequence[Rule], scopes: Sequence[Scope]) -> list[list[object]]:
    """In each scope, the texts of the first rule that gives any."""
    column: list[list[object]] = []
    for scope in scopes:
        answers = (rule_texts(rule, scope) for rule in rules)
        column.append(list(next(filter(None, answers), [])))
    return column


def nodes(xpath: str, scopes: Sequence[Scope]) -> list[list[object]]:
    return [list(scope.nodes(xpath)) for scope in scopes]


def _entries(at: Place, xpaths: Sequence[str], scopes: list[Scope]) -> Iterator[RuleMatch]:
    for xpath in xpaths:
        yield RuleMatch(at, xpath, scopes, nodes(xpath, scopes))


def _fields(at: Place, fields: Sequence[Field], scopes: list[Scope]) -> Iterator[RuleMatch]:
    for field in fields:
        if not field.rules:
            continue
        place = (*at, field.name, "rules")
        if not field.members:
            yield RuleMatch(place, "", scopes, texts(field.rules, scopes))
            continue
        boxes = [containers(field, scope) for scope in scopes]
        yield RuleMatch(place, "", scopes, [list(found) for found in boxes])
        inner = [Scope(box) for found in boxes for box in found]
        yield from _fields((*at, field.name, "members"), field.members, inner)


def _inside(xpath: str, scopes: Sequence[Scope]) -> list[Scope]:
    return [Scope(element) for scope in scopes for element in scope.elements(xpath)]


def _written_names(schema: Mapping[str, Spec], prefix: str) -> Iterator[str]:
    for name, spec in schema.items():
        if spec.rules and not spec.optional:
            yield prefix + name
        yield from _written_names(spec.fields, f"{prefix}{name}.")
