"""A table as the grid that a reader sees, with a cell in every place that a row spans or leaves out."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import dropwhile, islice
from statistics import mode

from lxml import etree

from induction.page.blocks import shown_text
from induction.page.model import Document, Element
from induction.page.tags import CELL_TAGS
from induction.page.xpath import exists, select_elements
from induction.wrapper.profile import shape_of

ADDED = "data-induction-added"
"""The attribute of a cell that the page does not have."""
MAX_ADDED = 200_000
"""Elements added to one table. Later rows stay as they are, so that a few bytes cannot fill the memory."""

_FILLED = "data-induction-filled"
_SPANS = 'descendant::*/@rowspan[. != "1"] or descendant::*/@colspan[. != "1"]'
_IS_HEADING_ROW = "parent::thead[../tbody or ../tr] or (th and not(td[normalize-space()]))"
_IS_TITLE = "self::th or @colspan > 1 or .//h2 or .//h3 or .//h4 or .//b or .//strong"
# A title, the names of groups of columns, and the columns' own.
_MAX_HEADING_ROWS = 3
_MODEL_ROWS = 50
# HTML's own bounds.
_MAX_SPAN = {"colspan": 1000, "rowspan": 65534}
_NUMBER = re.compile(r"\s*(\d{1,9})")


def ragged_tables(rows: Iterable[Element]) -> list[Element]:
    """Of the tables that these are rows of, those in which a cell spans or a row lacks its last cells."""
    groups = dict.fromkeys(row.getparent() for row in rows if row.tag == "tr")
    tables = (t for g in groups if g is not None for t in select_elements(g, "ancestor-or-self::table[1]"))
    return [table for table in dict.fromkeys(tables) if _FILLED not in table.attrib and _is_ragged(table)]


def as_grid(rows: list[Element]) -> list[Element]:
    """Each row as it is in a filled copy of its table; the row itself where nothing is missing."""
    twins: dict[Element, Element] = {}
    for table in ragged_tables(rows):
        copy = deepcopy(table)
        twins.update(zip(_rows(table), _rows(copy), strict=True))
        _fill(copy)
    return [twins.get(row, row) for row in rows]


def filled_document(document: Document, each: str) -> Document:
    """A copy of the page in which the tables of the rows that `each` selects are filled."""
    if not ragged_tables(select_elements(document.root, each)):
        return document
    root = deepcopy(document.root)
    for table in ragged_tables(select_elements(root, each)):
        _fill(table)
    return replace(document, root=root, body=root[document.root.index(document.body)])


def heading_rows(table: Element) -> list[Element]:
    """The rows at the top that hold only headings. A pager or a note across the table may be above them."""
    top = islice(_own_rows(table), 2 * _MAX_HEADING_ROWS)
    found: list[Element] = []
    for row in dropwhile(is_across, top):
        if len(found) == _MAX_HEADING_ROWS or not exists(row, _IS_HEADING_ROW):
            break
        found.append(row)
    return found


def is_across(row: Element) -> bool:
    """Whether it is one plain cell that spans the columns."""
    return (
        len(row) == 1
        and row[0].tag == "td"
        and _span(row[0], "colspan") > 1
        and not exists(row, _IS_HEADING_ROW)
    )


def _own_rows(table: Element) -> Iterator[Element]:
    """Not those of a table in one of its cells."""
    return (row for row in table.iter("tr") if next(row.iterancestors("table")) is table)


def _rows(table: Element) -> list[Element]:
    rows: list[Element] = []
    for child in table.iterchildren("tr", "thead", "tbody", "tfoot"):
        rows += [child] if child.tag == "tr" else child.iterchildren("tr")
    return rows


def _is_ragged(table: Element) -> bool:
    return len(set(map(len, _rows(table)))) > 1 or exists(table, _SPANS)


def _fill(table: Element) -> None:
    """Repeat a cell in the rows that it spans, and a heading in its columns too. Short rows get blanks."""
    table.set(_FILLED, "")
    headings, room = heading_rows(table), MAX_ADDED
    titles: list[Element] = []
    carried: dict[int, tuple[Element, int]] = {}
    group = None
    shapes: dict[int, list[set[str]]] = {}
    usual_width = mode(map(len, _rows(table)))
    for row in _rows(table):
        if row.getparent() is not group:
            group, carried = row.getparent(), {}
        cells = [cell for cell in row if cell.tag in CELL_TAGS]
        # A lone cell is a title or a note across the table, and in no column.
        if len(cells) == 1 and not carried and (not titles or exists(cells[0], _IS_TITLE)):
            continue
        places = list(
            islice(_places(cells, carried, None if row in headings else titles), room + len(cells) + 1)
        )
        width = len(titles) or usual_width
        # Where most rows are longer than the headings, it is the headings that lack a cell.
        is_cut = len(titles) == usual_width < len(places)
        if (0 < len(places) < width or is_cut) and row not in headings:
            if width not in shapes:
                shapes[width] = _column_shapes(table, width)
            if shapes[width] and _starts_in_place([cell for cell, _ in places], shapes[width]):
                places = places[:width] + [(etree.Element("td"), False)] * (width - len(places))
        added = [cell for cell, is_own in places if not is_own]
        if (room := room - sum(1 for cell in added for _ in cell.iter())) < 0:
            return
        if added or is_cut:
            row[:] = [cell if is_own else _added(cell) for cell, is_own in places]
        if row in headings:
            titles = [cell for cell, _ in places]


def _column_shapes(table: Element, width: int) -> list[set[str]]:
    """The shapes of each column's values in the first rows that are whole; nothing if no row is."""
    whole = (row for row in _rows(table) if len(row) == width and not exists(row, _IS_HEADING_ROW))
    models = list(islice(whole, _MODEL_ROWS))
    shapes: list[set[str]] = [{""} for _ in range(width)] if models else []
    for row in models:
        for column, cell in zip(shapes, row, strict=True):
            column.add(shape_of(shown_text(cell)))
    return shapes


def _starts_in_place(cells: list[Element], shapes: list[set[str]]) -> bool:
    """Whether a row with too few or too many cells differs only at its end, by its values' shapes."""
    found = [shape_of(shown_text(cell)) for cell in cells]
    gain = 0
    for back, place in enumerate(reversed(range(min(len(found), len(shapes)))), 1):
        gain += (found[-back] in shapes[-back]) - (found[place] in shapes[place])
        if gain > 0:
            return False
    return True


def _places(
    cells: list[Element], carried: dict[int, tuple[Element, int]], titles: list[Element] | None
) -> Iterator[tuple[Element, bool]]:
    """What stands in each column of a row, and whether it is the row's own cell.

    `carried` holds, by column, a cell from above and the rows that it has yet to cover.
    `titles` are the headings of the columns; None if this is a row of headings.
    """
    column, last, waiting = 0, max(carried, default=-1), cells[::-1]
    while waiting or column <= last:
        if column in carried or not waiting:
            cell, rows = carried.pop(column, (etree.Element("td"), 1))
            covered = [(cell, False)]
        else:
            cell = waiting.pop()
            covered, rows = _across(cell, column, titles), _span(cell, "rowspan")
        for cell, is_own in covered:
            if rows != 1:
                carried[column] = (cell, rows - 1)
            yield cell, is_own
            column += 1


def _across(cell: Element, column: int, titles: list[Element] | None) -> list[tuple[Element, bool]]:
    """A value stays in its first column. Under several headings ("Did not play") it is the value of none."""
    width = _span(cell, "colspan") or 1
    if titles is None or width == 1:
        return [(cell, True)] + [(cell, False)] * (width - 1)
    blank = (etree.Element("td"), False)
    is_unplaced = len(set(map(shown_text, titles[column : column + width])) - {""}) > 1
    return [blank if is_unplaced else (cell, True)] + [blank] * (width - 1)


def _span(cell: Element, attribute: str) -> int:
    """A `rowspan` of 0 reaches to the end of the group of rows."""
    number = _NUMBER.match(cell.get(attribute, ""))
    return min(int(number[1]), _MAX_SPAN[attribute]) if number else 1


def _added(cell: Element) -> Element:
    copy = deepcopy(cell)
    copy.tail = None
    copy.set(ADDED, "")
    return copy
