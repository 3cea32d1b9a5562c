"""Checking a template on pages that it was not induced from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from induction.content import auto
from induction.learn.pages import SampledPage
from induction.page.blocks import Content
from induction.page.model import Document
from induction.wrapper.content import content_roots, read_content
from induction.wrapper.executor import read_title
from induction.wrapper.model import Template
from induction.wrapper.routing import STRICT_MARK_SHARE, fit

# A smaller sample has no page to spare.
_MIN_PAGES = 10
_EVERY = 5


@dataclass(frozen=True, slots=True)
class PageCheck:
    matched: bool
    """Whether the page fits the template well and gives some text."""
    agreement: float
    """The F1 of its lines against those of single-page extraction, which is a second opinion."""


def hold_out(pages: Sequence[SampledPage]) -> tuple[list[SampledPage], list[SampledPage]]:
    """The pages to induce from, and those to check on."""
    held = list(pages[_EVERY - 1 :: _EVERY]) if len(pages) >= _MIN_PAGES else []
    return [page for page in pages if page not in held], held


def check_page(template: Template, page: SampledPage) -> PageCheck:
    found = fit(template, page.document.root)
    if not found or found.share < STRICT_MARK_SHARE:
        return PageCheck(False, 0.0)
    _, content = title_and_content(template, page.document)
    ours, theirs = (_letters(found) for found in (content, auto.extract(page.document, page.blocks)))
    agreement = 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())
    return PageCheck(bool(content.blocks) or template.content is None, agreement)


def check_figures(checks: Sequence[PageCheck]) -> dict[str, float]:
    if not checks:
        return {"pages": 0}
    return {
        "pages": len(checks),
        "matched": round(mean(check.matched for check in checks), 3),
        "agreement": round(mean(check.agreement for check in checks), 3),
    }


def title_and_content(template: Template, document: Document) -> tuple[str | None, Content]:
    title, rule = read_title(template.title, document), template.content
    return title, read_content(rule, content_roots(rule, document.root), title) if rule else Content([])


def _letters(content: Content) -> Counter[str]:
    return Counter({block.text: block.size for block in content.blocks})
