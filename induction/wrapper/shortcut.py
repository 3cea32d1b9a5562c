"""Parsing only the regions of a page that a wrapper's rules can read.

One search of the bytes says which templates the page may fit, and where their anchors are. The page is cut
to those, and the usual executor runs on the small tree. Whatever is in doubt takes the whole parse.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from induction.page.regions import Anchor, AnchorFinder, Hit, SurpriseError, cut_markup
from induction.wrapper.anchors import UnboundedError, mark_anchors, reading_anchors, routing_anchors
from induction.wrapper.baseline import checksum
from induction.wrapper.model import Template
from induction.wrapper.routing import MIN_MARK_SHARE


class _Plan(NamedTuple):
    """What a template needs of a page. Where that is all of it, there are no anchors."""

    template: Template
    marks: Sequence[frozenset[Anchor]] = ()
    routing: frozenset[Anchor] = frozenset()
    reading: frozenset[Anchor] = frozenset()


class CutPage(NamedTuple):
    markup: bytes
    hits: int
    possible: list[Template]
    """The templates that the page may fit."""
    readable: list[Template]
    """Those of them whose regions the markup holds."""


class Shortcut:
    def __init__(self, templates: Sequence[Template]) -> None:
        self._plans = [_plan(template, is_alone=len(templates) == 1) for template in templates]
        anchors = {
            anchor
            for plan in self._plans
            for own in (*plan.marks, plan.routing, plan.reading)
            for anchor in own
        }
        self._finder = AnchorFinder(sorted(anchors)) if any(plan.reading for plan in self._plans) else None

    def cut(self, markup: bytes) -> CutPage | None:
        """None if the page must be parsed whole."""
        try:
            return self._cut(markup, self._finder.hits(markup)) if self._finder else None
        except SurpriseError:
            return None

    def _cut(self, markup: bytes, hits: list[Hit]) -> CutPage | None:
        present = {anchor for _, anchor in hits}
        shares = [(_mark_share(plan, present), plan) for plan in self._plans]
        possible = [plan for share, plan in shares if share >= MIN_MARK_SHARE]
        best = max(share for share, _ in shares)
        likeliest = [plan for share, plan in shares if share == best >= MIN_MARK_SHARE and plan.reading]
        if not likeliest or not all(plan.routing for plan in possible):
            return None
        if len(self._plans) > 1:
            needed = frozenset[Anchor]().union(
                *(p.routing for p in possible), *(p.reading for p in likeliest)
            )
            hits = [hit for hit in hits if hit[1] in needed]
        kept = cut_markup(markup, hits)
        return CutPage(
            kept, len(hits), [plan.template for plan in possible], [plan.template for plan in likeliest]
        )


def rules_checksum(template: Template) -> str:
    """Of all that decides which parts of a page the template reads."""
    return checksum(replace(template, name="", edits=(), baseline=None, regions=""))


def has_regions(template: Template) -> bool:
    """Whether the template is still as it was when its sample gave the same rows both ways."""
    return bool(template.regions) and template.regions == rules_checksum(template)


def _plan(template: Template, *, is_alone: bool) -> _Plan:
    """A template with no rival keeps just enough marks. A page that lacks one of them is parsed whole."""
    plan, needed = _Plan(template), template
    if is_alone:
        needed = replace(template, marks=template.marks[: ceil(MIN_MARK_SHARE * len(template.marks))])
    with suppress(UnboundedError):
        plan = plan._replace(marks=mark_anchors(needed))
        plan = plan._replace(routing=routing_anchors(needed))
        if has_regions(template):
            plan = plan._replace(reading=reading_anchors(needed))
    return plan


def _mark_share(plan: _Plan, present: set[Anchor]) -> float:
    """The most that the page can have of the template's marks."""
    return sum(not present.isdisjoint(mark) for mark in plan.marks) / len(plan.marks) if plan.marks else 1.0
