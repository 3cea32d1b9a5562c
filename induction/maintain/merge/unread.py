"""The pages that a person has chosen not to read, by removing a template or narrowing one.

Such pages are no sign of a redesign, and no template is learned for them.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from induction.page.model import Document
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.routing import STRICT_MARK_SHARE, route

REMOVED = " (removed)"
"""Ends the name of a template that stands in for a removed one."""


def unwanted_pages(wrapper: Wrapper, documents: Sequence[Document]) -> set[Document]:
    """If an edited template reads no page at all, it is broken, and was not meant to turn them all away."""
    if not wrapper.is_edited:
        return set()
    fits = [route(wrapper.templates, document.root) for document in documents]
    in_use = [found.template for found in fits if found]
    widened = [_widened(t) if t in in_use else _without_signs(t) for t in wrapper.templates]
    return set(_turned_away(wrapper, widened, documents))


def _turned_away(
    wrapper: Wrapper, widened: Sequence[Template], documents: Sequence[Document]
) -> dict[Document, Template]:
    """Each page that an edit turns away, with the template that would read it otherwise."""
    removed = [Template(edit.at[-1] + REMOVED, edit.marks) for edit in wrapper.edits if edit.marks]
    widened = [template for template in widened if template not in wrapper.templates]
    unwanted = {}
    for document in documents:
        found = route(wrapper.templates, document.root)
        # A page may still fit another template loosely. One whose marks a person chose is meant to have it.
        if found and any(edit.at in ((), ("marks",)) for edit in found.template.edits):
            continue
        share = found.share if found else 0.0
        gone, narrowed = route(removed, document.root), route(widened, document.root)
        if gone and gone.share >= STRICT_MARK_SHARE and gone.share > share:
            unwanted[document] = gone.template
        elif narrowed and narrowed.share > share:
            unwanted[document] = narrowed.template
    return unwanted


def with_pages_let_in(wrapper: Wrapper, documents: Sequence[Document]) -> Wrapper:
    """The wrapper as a learner should see it, which tells a template by where most of its pages go."""
    widened = [_widened(template) for template in wrapper.templates]
    readers = list(_turned_away(wrapper, widened, documents).values())
    templates = [
        wide if wide in readers else own for own, wide in zip(wrapper.templates, widened, strict=True)
    ]
    for reader in readers:
        if reader.name.endswith(REMOVED) and reader not in templates:
            templates.append(reader)
    return replace(wrapper, templates=tuple(templates))


def _without_signs(template: Template) -> Template:
    added = [edit.item for edit in template.edits if edit.at == ("unless",) and edit.action == "added"]
    return replace(template, unless=tuple(sign for sign in template.unless if sign not in added))


def _widened(template: Template) -> Template:
    """The template without the edits that turn pages away."""
    template = _without_signs(template)
    content, places = template.content, [edit.at for edit in template.edits]
    if content:
        content = replace(
            content,
            keep=_unedited(template, content.keep, "content", "keep"),
            most=None if ("content", "most") in places else content.most,
            optional=content.optional or ("content", "optional") in places,
        )
    return replace(
        template, marks=_unedited(template, template.marks, "marks") or template.marks, content=content
    )


def _unedited(template: Template, items: Sequence[str], *at: str) -> tuple[str, ...]:
    added = [edit.item for edit in template.edits if edit.at == at and edit.action == "added"]
    removed = [edit.item for edit in template.edits if edit.at == at and edit.action == "removed"]
    return (*(item for item in items if item not in added), *filter(None, removed))
