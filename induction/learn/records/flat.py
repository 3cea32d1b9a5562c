"""Threads with no element around each post: a line with a date, then loose text up to the next such line."""

from itertools import pairwise
from statistics import mean

from induction.learn.dates import DATELINE_CHARS, is_dateline
from induction.learn.records.byline import find_byline
from induction.learn.records.columns import Column, align
from induction.learn.records.headings import says
from induction.learn.records.kinds import Kinds, Route, named_step
from induction.learn.records.outline import TEXT_TAG, Node, Outline
from induction.learn.records.regions import Region
from induction.learn.records.rows import Record
from induction.learn.records.subject import is_thread
from induction.page.paths import tag_test
from induction.page.tags import BLOCK_TAGS
from induction.wrapper.records import Passage, Records

# A few bylines may have a date in words that are not known.
_DATED_SHARE = 0.8
# Posts average far more than this, even in a thread of thanks.
_MIN_POST_SIZE = 25


def flat_posts(outline: Outline, kinds: Kinds, on_forum: bool) -> Records | None:
    for lines in kinds.repeated():
        route = kinds.route_to(lines) if _are_bylines(lines, outline) else None
        if route and (layout := _layout(route, lines, outline, on_forum)):
            return layout
    return None


def _are_bylines(lines: list[Node], outline: Outline) -> bool:
    """Whether they are short, dated siblings, which a poster's own markup could not be taken for."""
    if not lines[0].words and (lines[0].tag == "p" or lines[0].tag not in BLOCK_TAGS):
        return False
    if any(a.page == b.page and (a.parent is not b.parent) for a, b in pairwise(lines)):
        return False
    if not all(_is_short(line, outline) for line in lines):
        return False
    return mean(any(is_dateline(t.text) for t in outline.texts_of(line)) for line in lines) >= _DATED_SHARE


def _layout(route: Route, lines: list[Node], outline: Outline, on_forum: bool) -> Records | None:
    offsets = [offset for offset in (-1, 1) if _is_byline_row([_beside(n, offset) for n in lines], outline)]
    rows = [{offset: row for offset in offsets if (row := _beside(line, offset))} for line in lines]
    firsts = [own.get(-1, line) for line, own in zip(lines, rows, strict=True)]
    stops = {f"self::{route[-1]}" if firsts == lines else _test(firsts[0]): None}
    starts = set(firsts)
    runs = [_run(own.get(1, line), starts) for line, own in zip(lines, rows, strict=True)]
    stops |= dict.fromkeys(_trim_last(runs, outline))
    loose = [[node for node in run if node.start < node.end] for run in runs]
    if not all(loose) or not any(len(run) > 1 or run[0].tag == TEXT_TAG for run in loose):
        return None
    if not all(any(_is_free(node) for node in run) for run in loose):
        return None
    parts = zip(lines, rows, firsts, loose, strict=True)
    records = [Record(line, own, first.start, run[-1].end) for line, own, first, run in parts]
    region = Region(route, "", records, likeness=1, score=0)
    size = mean(outline.mass(run[0].start, run[-1].end) for run in loose)
    if size < _MIN_POST_SIZE or not (on_forum or is_thread(region, outline)):
        return None
    tops = align(records, outline, region)
    top = tops[0]
    body = Column(top.step, None, dict(enumerate(loose)), outline, top.origins, top.records)
    byline = find_byline(tops, body)
    if not (byline.authors and byline.dates and (on_forum or byline.is_signed)):
        return None
    return Records(region.each, byline.fields, Passage(tops[-1].xpath(), up_to=" or ".join(stops)))


def _beside(node: Node, offset: int) -> Node | None:
    siblings = node.parent.children if node.parent else []
    return siblings[node.place + offset] if 0 <= node.place + offset < len(siblings) else None


def _is_byline_row(rows: list[Node | None], outline: Outline) -> bool:
    """Whether every dated line has the same short element beside it, such as a heading with the name."""
    found = [row for row in rows if row and row.start < row.end and not _is_free(row)]
    is_alike = len(found) == len(rows) and len(set(map(_test, found))) == 1
    return is_alike and all(_is_short(row, outline) for row in found)


def _run(last: Node, firsts: set[Node]) -> list[Node]:
    """The siblings from a byline's last row up to the next byline."""
    run: list[Node] = []
    while (node := _beside(last, len(run) + 1)) and node not in firsts:
        run.append(node)
    return run


def _trim_last(runs: list[list[Node]], outline: Outline) -> list[str]:
    """Cut from each page's last post what only follows last posts, such as a pager; give tests for that."""
    lasts = {run[0].page: run for run in runs if run}
    inner = {_test(node) for run in runs if run and run is not lasts[run[0].page] for node in run}
    tests = []
    for run in lasts.values():
        for place, node in enumerate(run):
            is_stock = node.start < node.end and not outline.mass(node.start, node.end)
            if node.tag != TEXT_TAG and (is_stock or (node.words and _test(node) not in inner)):
                tests.append(_test(node) if node.words else says(node.element))
                del run[place:]
                break
    return tests


def _test(node: Node) -> str:
    return f"self::{named_step(node.tag, node.names[0]) if node.names else tag_test(node.tag)}"


def _is_free(node: Node) -> bool:
    return not node.words and (node.tag in ("p", TEXT_TAG) or node.tag not in BLOCK_TAGS)


def _is_short(node: Node, outline: Outline) -> bool:
    return (
        node.end - node.start < DATELINE_CHARS
        and sum(len(t.text) for t in outline.texts_of(node)) <= 2 * DATELINE_CHARS
    )
