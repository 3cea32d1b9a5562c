"""Threads with no element around each post, which a plain tree cannot hold.

    <h4>Ann, 3 May</h4><p>It leaks.</p><p>Help!</p><h4>Bo, 4 May</h4><p>Mend it.</p>

Each short line with a date starts a post, whose text runs up to the next such line.
"""

from collections.abc import Iterator
from itertools import starmap
from statistics import fmean

from induction.learn.columns.nodes import Node
from induction.learn.columns.types import (
    SHORT_CHARS,
    is_dateline,
)
from induction.learn.columns.units import PageSet, Unit
from induction.learn.lists.post_features import is_free
from induction.learn.lists.posts import find_byline
from induction.learn.lists.regions import Region, repeated_kinds
from induction.learn.rules.containers import container_rule
from induction.learn.rules.steps import plain_step, says
from induction.learn.shares import MOST, NEARLY_ALL
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.records import Passage, Records


def flat_posts(pages: PageSet) -> tuple[Records, ...]:
    """Threads with no element around each post: a short line with a date, then loose text up to the next."""
    for region in repeated_kinds(pages):
        rows = _byline_rows(region)
        if rows and _spans_most_text(region) and (layout := _layout(region, rows)):
            return (layout,)
    return ()


def _spans_most_text(region: Region) -> bool:
    """Whether the lines' parent holds most of what the pages say, unlike a box of latest posts."""
    held = 0.0
    for page, lines in region.elements.items():
        information = region.pages.information[page]
        start, end = region.pages.units[page].spans[next(lines[0].iterancestors())]
        held += information[end] - information[start]
    return held > MOST * sum(information[-1] for information in region.pages.information)


def _layout(region: Region, rows: dict[Element, list[Element]]) -> Records | None:
    pages, units, starts = region.pages, [], {}
    for page, lines in region.elements.items():
        starts[page] = [rows[line][0] for line in lines]
        units += [Unit(pages.units[page].document, pages.units[page].origin, rows[line]) for line in lines]
    byline, fields = find_byline(PageSet(units, pages))
    names = list(byline["author"].keys.values()) if len(byline) > 1 else []
    # Some name comes again in a thread, unlike the headings of a diary.
    if not 1 < len(set(names)) < len(names) or not (choice := container_rule(pages, starts, many=True)):
        return None
    first, *later = units[0].rows
    keep = "/".join(f"following-sibling::*[1][self::{plain_step(row).xpath}]" for row in later)
    stops = dict.fromkeys([f"self::{plain_step(first).xpath}", *_trailers(region, rows)])
    return Records(choice.rule.xpath, fields, Passage(keep or ".", up_to=" or ".join(stops)))


def _byline_rows(region: Region) -> dict[Element, list[Element]] | None:
    """Each dated line with the short elements that are beside them all, if loose text follows each."""
    lines = [(region.pages.units[page], line) for page, own in region.elements.items() for line in own]
    first = lines[0][1]
    if first.tag not in BLOCK_TAGS or (first.tag == "p" and not first.get("class")):
        return None
    if any(own[0].getparent() is not own[-1].getparent() for own in region.elements.values()):
        return None
    if not all(starmap(_is_line, lines)) or fmean(starmap(_is_dated, lines)) < NEARLY_ALL:
        return None
    rows = {line: [line] for _, line in lines}
    for line, before in _companions(lines, is_before=True).items():
        rows[line].insert(0, before)
    for line, after in _companions(lines, is_before=False).items():
        rows[line].append(after)
    return rows if all(_opens_loose_text(own[-1]) for own in rows.values()) else None


def _companions(lines: list[tuple[Unit, Element]], *, is_before: bool) -> dict[Element, Element]:
    """The element on one side of each line, if all have one of the same kind that is a short line too."""
    found, dated = {}, {line for _, line in lines}
    for unit, line in lines:
        beside = line.getprevious() if is_before else line.getnext()
        if beside is None or beside in dated or _is_loose(beside) or not _is_line(unit, beside):
            return {}
        found[line] = beside
    return found if len(set(map(plain_step, found.values()))) == 1 else {}


def _is_dated(unit: Unit, line: Element) -> bool:
    start, end = unit.spans[line]
    return any(is_dateline(leaf.text) for leaf in unit.leaves[start:end])


def _is_line(unit: Unit, element: Element) -> bool:
    return element in unit.spans and 0 < len(unit.text(Node(element))) <= 2 * SHORT_CHARS


def _is_loose(element: Element) -> bool:
    return is_free(element) and (element.tag == "p" or element.tag not in BLOCK_TAGS)


def _opens_loose_text(row: Element) -> bool:
    following = row.getnext()
    return bool((row.tail or "").strip()) or (following is not None and _is_loose(following))


def _trailers(region: Region, rows: dict[Element, list[Element]]) -> Iterator[str]:
    """Tests for what follows only a page's last post, such as a pager or a notice."""
    for page, lines in region.elements.items():
        unit = region.pages.units[page]
        inner = {plain_step(own) for own in lines[-1].itersiblings(preceding=True)}
        for element in rows[lines[-1]][-1].itersiblings():
            step = plain_step(element)
            if "[" in step.xpath and step not in inner:
                yield f"self::{step.xpath}"
            elif region.pages.is_template_text(unit.text(Node(element))):
                yield says(Node(element))
