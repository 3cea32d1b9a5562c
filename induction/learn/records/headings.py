"""The headings of a table's columns, and the tests that tie a cell to its heading."""

import re
from collections.abc import Iterator

from induction.learn.records.outline import XML_SPACE, Node, Outline
from induction.page.blocks import shown_text
from induction.page.model import Element
from induction.page.paths import literal
from induction.page.tags import CELL_TAGS
from induction.wrapper.grid import heading_rows

_XML_SPACES = re.compile(f"[{XML_SPACE}]+")


def says(element: Element) -> str:
    """An XPath test for this element's text."""
    return f"normalize-space()={literal(_XML_SPACES.sub(' ', ''.join(element.itertext())).strip(' '))}"


def heading_of(row: Node, outline: Outline) -> list[Element]:
    """The rows of headings above a row: those marked as such, else a first row of the template's words."""
    table = next(row.element.iterancestors("table"), None)
    if table is None:
        return []
    if marked := heading_rows(table):
        return marked
    first = outline.nodes.get(next(table.iter("tr")))
    is_stock = first and first.start < first.end and not outline.mass(first.start, first.end)
    return [first.element] if first and is_stock else []


def headed_cells(siblings: list[Node], outline: Outline) -> Iterator[tuple[Node, int, str, str]]:
    """Each cell of a row with its place, its heading, and a test that fails under another heading."""
    cells = [node for node in siblings if node.tag in CELL_TAGS]
    if len(cells) < 2 or not (row := cells[0].parent) or len(row.element) != len(cells):
        return
    above = heading_of(row, outline)
    if row.element in above:
        return
    levels = [(number, heading) for number, heading in enumerate(above, 1) if len(heading) == len(cells)]
    for place, cell in enumerate(cells if levels else (), 1):
        # "Goals" above "Home"; a heading that spans both rows is said once.
        titles = {shown_text(heading[place - 1]): (number, heading[place - 1]) for number, heading in levels}
        tests = (
            f"ancestor::table[1]/descendant::tr[{number}]/*[{place}][{says(title)}]"
            for number, title in titles.values()
        )
        yield cell, place, " ".join(titles).strip(), " and ".join([f"count(../*)={len(cells)}", *tests])
