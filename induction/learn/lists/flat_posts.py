"""Threads with no element around each post, which a plain tree cannot hold.

    <h4>Ann, 3 May</h4><p>It leaks.</p><p>Help!</p><h4>Bo, 4 May</h4><p>Mend it.</p>

Each short line with a date starts a post, whose text runs up to the next such line.
"""

from collections.abc import Iterator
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
from induction.learn.shares import NEARLY_ALL
from induction.page.model import Element
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.records import Passage, Records


def flat_posts(pages: PageSet) -> tuple[Records, ...]:
    """Threads with no element around each post: a short line with a date, then loose text up to the next."""
    for region in repeated_kinds(pages):
        rows = _byline_rows(region)
        if rows is None:
            continue
        starts = {page: [rows[line][0] for line in lines] for page, lines in region.elements.items()}
        choice = container_rule(pages, starts, many=True)
        units = [
            Unit(pages.units[page].document, pages.units[page].origin, rows[line])
            for page, lines in region.elements.items()
            for line in lines
        ]
        byline, fields = find_byline(PageSet(units, pages))
        names = list(byline["author"].keys.values()) if len(byline) > 1 else []
        # Some name comes again in a thread, unlike the headings of a diary.
        if choice and 1 < len(set(names)) < len(names):
            first = units[0].rows
            keep = (
                "/".join(f"following-sibling::*[1][self::{plain_step(row).xpath}]" for row in first[1:])
                or "."
            )
            stops = [f"self::{plain_step(first[0]).xpath}", *_trailers(region, rows)]
            return (
                Records(choice.rule.xpath, fields, Passage(keep, up_to=" or ".join(dict.fromkeys(stops)))),
            )
    return ()


def _byline_rows(region: Region) -> dict[Element, list[Element]] | None:
    """Each dated line with the short element that is beside them all, if loose text follows each."""
    lines = [(region.pages.units[page], line) for page, own in region.elements.items() for line in own]
    first = lines[0][1]
    if first.tag not in BLOCK_TAGS or (first.tag == "p" and not first.get("class")):
        return None
    if any(own[0].getparent() is not own[-1].getparent() for own in region.elements.values()):
        return None
    if not all(_is_line(unit, line) for unit, line in lines):
        return None
    if (
        fmean(
            any(is_dateline(leaf.text) for leaf in unit.leaves[slice(*unit.spans[line])])
            for unit, line in lines
        )
        < NEARLY_ALL
    ):
        return None
    rows = {line: [line] for _, line in lines}
    for is_before in (True, False):
        beside = [(unit, line.getprevious() if is_before else line.getnext()) for unit, line in lines]
        steps = {
            plain_step(own) if own is not None and own not in rows and _is_line(unit, own) else None
            for unit, own in beside
        }
        if (
            len(steps) == 1
            and None not in steps
            and not any(own is not None and _is_loose(own) for _, own in beside)
        ):
            for (_, line), (_, own) in zip(lines, beside, strict=True):
                rows[line].insert(0 if is_before else len(rows[line]), line if own is None else own)
    return rows if all(_opens_loose_text(own[-1]) for own in rows.values()) else None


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
