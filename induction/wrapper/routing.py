"""Finding the template that a page fits."""

from collections.abc import Sequence
from typing import NamedTuple

from induction.page.model import Element
from induction.wrapper.content import content_roots
from induction.wrapper.model import Template
from induction.wrapper.xpath import exists

# A few sampled pages share some marks by chance, so the next page may lack up to half.
MIN_MARK_SHARE = 0.5


class Fit(NamedTuple):
    template: Template
    roots: list[Element]
    """The elements that hold the page's content."""
    share: float
    """The share of the template's marks that the page has."""


def route(templates: Sequence[Template], root: Element) -> Fit | None:
    """The template with the largest share of its marks on the page; of equals, the first."""
    best: Fit | None = None
    for template in templates:
        found = fit(template, root)
        if found and (best is None or found.share > best.share):
            best = found
            if best.share == 1:
                break
    return best


def fit(template: Template, root: Element) -> Fit | None:
    roots: list[Element] = []
    if rule := template.content:
        roots = content_roots(rule, root)
        if not roots or (rule.most is not None and len(roots) > rule.most):
            return None
    marks = template.marks
    share = sum(exists(root, mark) for mark in marks) / len(marks) if marks else 1.0
    return Fit(template, roots, share) if share >= MIN_MARK_SHARE else None
