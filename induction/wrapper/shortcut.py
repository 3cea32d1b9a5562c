"""Parsing only the regions of a page that a wrapper's rules can read.

One search of the bytes says which templates the page may fit, and where their anchors are. The page is cut
to those, and the usual executor runs on the small tree. Whatever is in doubt takes the whole parse.

The anchors are read off the rules' XPath:

    //div[@id="page"]//span[has-class("cost")]/following-sibling::b

can select nothing unless a `span` tag holds the word `cost`, and needs no more than the box around that
span. The `div` is a box, whose tag stays in any cut. A path that this cannot be said of needs the whole page.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from induction.page.regions import (
    BOX_TAGS,
    ELEMENT,
    SCRIPT,
    TAG_ALONE,
    Anchor,
    AnchorFinder,
    Hit,
    SurpriseError,
    cut_markup,
)
from induction.page.xpath import PREDICATE, counts_position, outline
from induction.wrapper.baseline import checksum
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template
from induction.wrapper.routing import MIN_MARK_SHARE
from induction.wrapper.surroundings import shown_spares
from induction.wrapper.witnesses import caption_xpath, spellings

_STRING = r"""(?:"([^"]*)"|'([^']*)')"""
_WHOLE_NAME = re.compile(rf"(?:has-class\(\s*{_STRING}\s*\)|@[\w:-]+={_STRING})")
_PART_OF_NAME = re.compile(
    rf"(?:contains|starts-with)\((?:@[\w:-]+|translate\(@type, \"LDJSON\", \"ldjson\"\)), {_STRING}\)"
)
_TEXT = r"(?:\.|normalize-space\((?:text\(\))?\))"
_TEXT_TEST = re.compile(rf"(?:{_TEXT}={_STRING}|(?:starts-with|contains)\({_TEXT}, {_STRING}\))")
_INNER_TEXT_TEST = re.compile(r"(?:\.//)?text\(\)\[(.*)\]")
_STEP = re.compile(r"(//?)?(?:([a-z-]+)::)?([\w*@:.-]+(?:\(\))?)((?:\[_*\])*)")
_LITERAL = re.compile(_STRING)
_FAR_AXIS = re.compile(
    r"following::|preceding::|ancestor(?:-or-self)?::(?!table\[1\])|(?<![\w\]).*/])/|id\(|lang\("
)
# A page has too many of these for one to be an anchor by its tag alone.
_COMMON_TAGS = frozenset("div span a p li td tr b i".split())
_SHORT_NEEDLE = 4
# A search costs about a third of what regions save on a page.
_LEAST_SERVED_SHARE = 0.25
# From a cell, its row, a group of rows, and the table.
_TABLE_REACH = 3
# A page may write any of these as a character reference, and white space in any way.
_PLAIN_RUN = re.compile(r"""[^\s&<>"'\u00a0]+""")

# What the row's address, the page's base and its language come from.
_PAGE_PATHS = (
    '//link[@rel="canonical"]',
    '//link[@rel="Canonical"]',
    '//meta[@property="og:url"]',
    '//meta[@property="og:locale"]',
    '//meta[contains(@http-equiv, "anguage")]',
    "//base",
)
_HEADLINE_PATHS = ("//title", "//h1", "//h2", "//h3", '//meta[contains(@property, ":title")]')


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
        self._finder = AnchorFinder(sorted(anchors)) if _is_worth_searching(self._plans) else None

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


def _is_worth_searching(plans: Sequence[_Plan]) -> bool:
    """The search is wasted on each page whose template must be parsed whole."""
    sampled = [(plan, plan.template.baseline.pages if plan.template.baseline else 1) for plan in plans]
    served = sum(pages for plan, pages in sampled if plan.reading)
    return served > _LEAST_SERVED_SHARE * sum(pages for _, pages in sampled)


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


class UnboundedError(Exception):
    """A rule may read any part of the page."""


class _Step(NamedTuple):
    joint: str
    axis: str
    test: str
    predicates: list[str]


def mark_anchors(template: Template) -> list[frozenset[Anchor]]:
    """For each mark, the anchors of which a page that has it has one. May raise UnboundedError."""
    return [anchors_of(mark, is_read=False) for mark in template.marks]


def routing_anchors(template: Template) -> frozenset[Anchor]:
    """Those of all that says whether a page fits."""
    tests = [anchors_of(xpath, is_read=False) for xpath in (*template.marks, *template.unless)]
    kept = [anchors_of(xpath) for xpath in (template.content.keep if template.content else ())]
    return frozenset[Anchor]().union(*tests, *kept, *map(anchors_of, _PAGE_PATHS))


def reading_anchors(template: Template) -> frozenset[Anchor]:
    """Those of all that the template's row is made from."""
    return routing_anchors(template).union(*(anchors_of(*pair) for pair in _read_paths(template)))


@lru_cache(maxsize=16384)
def anchors_of(xpath: str, climb: int = 0, *, is_read: bool = True) -> frozenset[Anchor]:
    """`climb` is how far other rules go up from what it selects. Unless it `is_read`, it need only exist."""
    anchors: set[Anchor] = set()
    for path in _branches(xpath):
        anchors.update(_path_anchors(_steps(path), climb, is_read))
    return frozenset(anchors)


def _read_paths(template: Template) -> Iterator[tuple[str, int]]:
    if not template.title:
        yield from ((xpath, 0) for xpath in _HEADLINE_PATHS)
    yield from ((rule.xpath, 0) for rule in template.title)
    if template.baseline and template.baseline.headline:
        yield from ((rule.xpath, 0) for rule in template.baseline.headline.declared)
    if content := template.content:
        yield from ((xpath, _climb(content.drop)) for xpath in content.keep)
    traces = template.baseline.fields if template.baseline else {}
    for field in template.fields:
        rules = list(field.rules)
        if field.name in traces and (witnesses := traces[field.name].witnesses):
            rules += witnesses.declared
            if witnesses.reach and field.rules:
                yield field.rules[0].xpath, witnesses.reach
            if witnesses.spares:
                yield from ((rule.xpath, witnesses.reach) for rule in shown_spares(field))
            if witnesses.caption and (field.absent or not (field.profile and field.profile.always)):
                yield from ((caption_xpath(own), 0) for own in spellings(witnesses.caption))
        yield from ((rule.xpath, _members_climb(field.members)) for rule in rules)
    for layout in template.records:
        climb = max(_members_climb(layout.fields), _TABLE_REACH - 1 if layout.grid else 0)
        if text := layout.text:
            climb = max(climb, _climb([text.keep]) + max(_climb(text.drop), bool(text.up_to)))
        yield layout.each, climb


def _members_climb(members: Sequence[Field]) -> int:
    rules: list[Rule] = [rule for member in members for rule in member.rules]
    inner = max((_members_climb(member.members) for member in members), default=0)
    return _climb([rule.xpath for rule in rules]) + inner


def _climb(xpaths: Sequence[str]) -> int:
    """How many levels above their start these relative paths may read."""
    climbs = [0]
    for path in (path for xpath in xpaths for path in _branches(xpath)):
        steps = _steps(path)
        if steps[0].joint:
            raise UnboundedError
        climbs.append(-_levels(steps)[0])
    return max(climbs)


def _path_anchors(steps: list[_Step], climb: int, is_read: bool) -> list[Anchor]:
    """Of the last step that has a needle, and before which there are only boxes."""
    found: list[Anchor] = []
    for place, step in enumerate(steps):
        if step.axis or not step.joint:
            break
        lowest, last = _levels([step._replace(axis="self"), *steps[place + 1 :]])
        reach = max(-lowest, climb - last, any(map(counts_position, step.predicates)))
        is_bare = not is_read and place == len(steps) - 1 and _tests_only_names(step)
        found = _step_anchors(step, TAG_ALONE if is_bare else reach, has_other=bool(found)) or found
        if step.test not in (*BOX_TAGS, "html", "head", "body") or not _tests_only_names(step):
            break
    if not found:
        raise UnboundedError
    return found


def _step_anchors(step: _Step, reach: int, *, has_other: bool) -> list[Anchor]:
    tag, first = step.test.encode(), next(iter(step.predicates), "")
    is_named_tag = step.test.replace("-", "").isalnum() and step.test not in ("html", "head", "body")
    name = _WHOLE_NAME.fullmatch(first) or _PART_OF_NAME.fullmatch(first)
    if name and is_named_tag and (needle := _needle(name)):
        is_whole = name.re is _WHOLE_NAME and needle.decode() in name.groups()
        return [Anchor(needle, tag, is_whole, reach)]
    inner = _INNER_TEXT_TEST.fullmatch(first)
    texts = [_TEXT_TEST.fullmatch(test) for test in (inner[1] if inner else first).split(" or ")]
    needles = [_needle(text) if text else b"" for text in texts]
    # Every box around a text contains it.
    is_vague = (step.test in BOX_TAGS and first.startswith(("contains(", ".//"))) or (
        has_other and min(map(len, needles)) < _SHORT_NEEDLE
    )
    if all(needles) and step.test == "script" and reach == ELEMENT:
        return [Anchor(needle, reach=SCRIPT) for needle in needles]
    if all(needles) and not is_vague and step.test != "script":
        # The box around a text may be the element itself, or one inside it.
        levels = max(1, reach + (step.test in BOX_TAGS)) if step.test != "text()" else max(1, reach)
        return [Anchor(needle, reach=levels) for needle in needles]
    # A page has few headlines, while the box around one may hold all of the text.
    if is_named_tag and step.test not in _COMMON_TAGS and (step.test == "h1" or not has_other):
        return [Anchor(b"<" + spelling, tag, False, reach) for spelling in (tag, tag.upper())]
    return []


def _needle(test: re.Match[str]) -> bytes:
    literal = next(filter(None, test.groups()), "")
    return max(_PLAIN_RUN.findall(literal), key=len, default="").encode()


def _tests_only_names(step: _Step) -> bool:
    return all(_WHOLE_NAME.fullmatch(own) or _PART_OF_NAME.fullmatch(own) for own in step.predicates)


def _levels(steps: Sequence[_Step]) -> tuple[int, int]:
    """The highest level that the steps may read, and the highest at which they end. Their start is 0."""
    lowest = level = 0
    for step in steps:
        if step.test == ".." or step.axis == "parent":
            level -= 1
        elif step.axis.endswith("sibling"):
            lowest = min(lowest, level - 1)
        elif step.axis in ("", "child", "descendant"):
            level += step.test != "."
        elif step.axis not in ("self", "descendant-or-self", "attribute"):
            raise UnboundedError
        lowest = min(lowest, level - max(map(_predicate_climb, step.predicates), default=0))
    return lowest, level


def _predicate_climb(predicate: str) -> int:
    bare = _LITERAL.sub("x", predicate)
    if _FAR_AXIS.search(bare):
        raise UnboundedError
    if "ancestor" in bare:
        return _TABLE_REACH
    return bare.count("..") + bare.count("parent::") + ("sibling::" in bare)


def _branches(xpath: str) -> list[str]:
    """The paths of a union. What picks among a path's nodes, as in `(//a)[1]`, needs them all."""
    shape, branches, start, depth = outline(xpath), [], 0, 0
    for place, char in enumerate(f"{shape}|"):
        depth += (char == "(") - (char == ")")
        if char == "|" and depth == 0:
            branches += _unbracketed(xpath[start:place].strip())
            start = place + 1
    return branches


def _unbracketed(path: str) -> list[str]:
    if not path.startswith("("):
        return [path]
    shape = outline(path)
    end = shape.rindex(")")
    if PREDICATE.sub("", shape[end + 1 :]) or _predicate_climb(path[end + 1 :]):
        raise UnboundedError
    # A test of what the nodes hold needs more than their tags.
    return [f"{inner}/." for inner in _branches(path[1:end])]


def _steps(path: str) -> list[_Step]:
    shape, place = outline(path), 0
    steps: list[_Step] = []
    while place < len(shape):
        step = _STEP.match(shape, place)
        if not step or (steps and not step[1]):
            raise UnboundedError
        brackets = PREDICATE.finditer(shape, *step.span(4))
        predicates = [path[own.start() + 1 : own.end() - 1] for own in brackets]
        steps.append(_Step(step[1] or "", step[2] or "", step[3], predicates))
        place = step.end()
    if not steps:
        raise UnboundedError
    return steps
