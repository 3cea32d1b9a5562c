"""A list whose records are the rows of a table."""

from dataclasses import replace

from induction.learn.records.columns import Column, align
from induction.learn.records.headings import heading_of, says
from induction.learn.records.listing import list_fields
from induction.learn.records.outline import Node, Outline
from induction.learn.records.regions import Region
from induction.learn.records.rows import Record
from induction.page.model import Element
from induction.wrapper.grid import filled_document, ragged_tables
from induction.wrapper.records import Records
from induction.wrapper.xpath import exists, select_elements

GROUPED_ROWS = (
    "descendant::table[(tr | */tr)[1]/th[2]][not(.//table)]"
    "//tr[td/@rowspan > 1][following-sibling::tr[1]/self::*[*[2]][not(*/@colspan)]]"
)
"""Under headings, the rows with a cell that the next row shares, where that is a row of values too."""


def is_table(region: Region) -> bool:
    """Whether each record is one row, and rows are divided into cells."""
    records = region.records
    is_rows = all(record.node.tag == "tr" and not record.rows for record in records)
    return is_rows and sum(len(record.node.element) > 1 for record in records) > len(records) / 2


def table_layouts(region: Region, tops: list[Column]) -> tuple[Records, ...]:
    outline, each = tops[0].outline, region.each
    rows = [record.node for record in region.records]
    if ragged_tables(row.element for row in rows):
        outline = Outline([filled_document(document, each) for document in outline.documents])
        found = (row for page in outline.documents for row in select_elements(page.root, each))
        # A lone cell is a title or a note across the table.
        rows = [node for row in found if len(row) > 1 and (node := outline.nodes.get(row))]
    rows = [row for row in rows if row.element not in heading_of(row, outline)]
    if 2 * len(headed := [row for row in rows if _is_headed(row, outline)]) > len(rows):
        # Each rule checks its heading, so a row need show nothing else to be a record.
        rows, each = (
            headed,
            _without_headings(replace(region, anchor="").each, heading_of(headed[0], outline)),
        )
    records = [Record(row, {}, row.start, row.end) for row in rows if row.start < row.end]
    fields = list_fields(align(records, outline), len(records)) if records else ()
    return (Records(each, fields, grid=True),) if fields else ()


def _is_headed(row: Node, outline: Outline) -> bool:
    return any(len(heading) == len(row.element) for heading in heading_of(row, outline))


def _without_headings(each: str, headings: list[Element]) -> str:
    """The XPath of the rows, with a test that rows of headings fail."""
    if not any(exists(row, "td") for row in headings):
        return f"{each}[td]"
    named = [(place, cell) for place, cell in enumerate(headings[-1], 1) if exists(cell, "normalize-space()")]
    tests = " and ".join(f"*[{place}][{says(cell)}]" for place, cell in named[:2])
    return f"{each}[not({tests})]" if tests else each
