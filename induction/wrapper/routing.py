"""Finding the template that a page fits."""

from collections.abc import Sequence
from typing import NamedTuple

from induction.page.model import Element
from induction.wrapper.content import content_roots
from induction.wrapper.model import Template
from induction.wrapper.scope import Scope

# A few sampled pages share some marks by chance, so the next page may lack up to half.
MIN_MARK_SHARE = 0.5
# A page that lacks the content, or is from a host that was not sampled, needs stronger proof.
STRICT_MARK_SHARE = 0.8


class Fit(NamedTuple):
    template: Template
    roots: list[Element]
    """The elements that hold the page's content."""
    share: float
    """The share of the template's marks that the page has."""


def route(templates: Sequence[Template], page: Element | Scope) -> Fit | None:
    """The template with the largest share of its marks on the page; of equals, the first."""
    best: Fit | None = None
    scope = Scope.of(page)
    for template in templates:
        found = fit(template, scope)
        if found and (best is None or found.share > best.share):
            best = found
            if best.share == 1:
                break
    return best


def fit(template: Template, page: Element | Scope, enough: float = 1.0) -> Fit | None:
    """Marks are sought in their order, until the page is seen to have the share that is `enough`."""
    scope = Scope.of(page)
    missing, total = 0, max(1, len(template.marks))
    for tried, mark in enumerate(template.marks):
        if tried - missing >= enough * total:
            missing += total - tried
            break
        missing += not scope.has(mark)
        if total - missing < MIN_MARK_SHARE * total:
            return None
    if any(scope.has(sign) for sign in template.unless):
        return None
    rule = template.content
    roots = content_roots(rule, scope) if rule else []
    if rule and rule.most is not None and len(roots) > rule.most:
        return None
    if rule and not roots and not rule.optional and total - missing < STRICT_MARK_SHARE * total:
        return None
    return Fit(template, roots, 1 - missing / total)
