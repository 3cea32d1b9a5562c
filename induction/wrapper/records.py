"""A page's main list: where its records are, and the values of each."""

from collections.abc import Mapping
from copy import deepcopy
from itertools import takewhile

from induction.page.blocks import join_blocks, shown_text, text_blocks
from induction.page.metadata import Origin
from induction.page.model import Element
from induction.page.paths import in_document_order, outermost
from induction.page.row import Value
from induction.page.xpath import check_xpath, exists, select_elements
from induction.wrapper.base import Stored
from induction.wrapper.baseline import Trace
from induction.wrapper.fields import Field
from induction.wrapper.grid import as_grid
from induction.wrapper.scope import Scope
from induction.wrapper.teaching import RECORDS
from induction.wrapper.witnesses import read_witnessed

TEXT_KEY = "text"
_POST_KEYS = ("author", "date", TEXT_KEY)


class Passage(Stored, frozen=True):
    """The text of a post, one paragraph a line."""

    keep: str
    """Selects the elements that hold the text, from the record's element."""
    drop: tuple[str, ...] = ()
    """XPath, relative to each kept element, of what is left out: a signature, buttons."""
    until: str = ""
    """The text ends before a line that is exactly this, such as the rule above a signature."""
    up_to: str = ""
    """For posts with no element around each: the text follows the kept element, up to the first sibling
    that passes this XPath test."""

    def __post_init__(self) -> None:
        for xpath in (self.keep, *self.drop, f"*[{self.up_to or 1}]"):
            check_xpath(xpath)
        if self.up_to and self.drop:
            raise ValueError("a text with `up_to` cannot also have `drop`")


class Records(Stored, frozen=True):
    """One layout of record. A template has several where, say, the first post differs from the replies."""

    each: str
    """Selects one element for each record. Rules start there, and reach a record's other rows as siblings."""
    fields: tuple[Field, ...] = ()
    text: Passage | None = None
    always: bool = False
    """Whether a page with no record is reported, as every sampled page had one."""
    only: bool = False
    """Whether `each` selected only records in the sample, so that one with text but no value is reported."""
    grid: bool = False
    """Whether records are rows of a table, read with a cell in every place that a spanning cell covers."""
    hidden: bool = False
    """Whether records that are hidden count too."""

    def __post_init__(self) -> None:
        check_xpath(self.each)
        if self.text and any(field.name == TEXT_KEY for field in self.fields):
            raise ValueError(f"records with a `text` rule cannot also have a field named {TEXT_KEY!r}")


def record_keys(layouts: tuple[Records, ...]) -> list[str]:
    """The keys that every record has, whichever layout it is in. A post has its three even with no rule."""
    keys = [field.name for layout in layouts for field in layout.fields]
    is_thread = any(layout.text for layout in layouts)
    return list(dict.fromkeys([*_POST_KEYS, *keys] if is_thread else keys))


def read_records(
    layouts: tuple[Records, ...],
    root: Element | Scope,
    origin: Origin,
    problems: list[str],
    remarks: list[str] | None = None,
    traces: Mapping[str, Trace] | None = None,
) -> list[dict[str, Value]]:
    """The records in document order. Doubts go to `problems`, and those of minor fields to `remarks`."""
    blank: dict[str, Value] = dict.fromkeys(record_keys(layouts))
    records: list[dict[str, Value]] = []
    traces, prefix = traces or {}, f"{RECORDS}."
    for element, layout in _find(layouts, Scope.of(root)):
        doubts: list[str] = []
        minor_doubts: list[str] = []
        record, scope = dict(blank), Scope(element)
        for field in layout.fields:
            reasons = minor_doubts if field.spares_its_row else doubts
            record[field.name] = read_witnessed(traces, prefix, field, scope, origin, reasons)
        if layout.text:
            record[TEXT_KEY] = read_passage(layout.text, element)
            if not record[TEXT_KEY] and not select_elements(element, layout.text.keep):
                doubts.append(f"{TEXT_KEY}: its element is missing")
        if any(record.values()):
            records.append(record)
            problems += (f"records[{len(records)}].{doubt}" for doubt in doubts)
            if minor_doubts and remarks is not None:
                remarks += (f"records[{len(records)}].{doubt}" for doubt in minor_doubts)
        elif layout.only and shown_text(element):
            problems.append(f"records: left out an item after record {len(records)}: no rule fits its text")
    if not records and any(layout.always for layout in layouts):
        problems.append("records: none found, though every sampled page had some")
    return records


def read_passage(passage: Passage, record: Element) -> str | None:
    blocks = []
    for kept in outermost(select_elements(record, passage.keep)):
        holder = _following(kept, passage.up_to) if passage.up_to else kept
        dropped = {element for xpath in passage.drop for element in select_elements(holder, xpath)}
        blocks += text_blocks(holder, dropped)
    return join_blocks(takewhile(lambda block: block.text != passage.until, blocks)) or None


def _following(start: Element, up_to: str) -> Element:
    """An element that holds copies of what follows `start`."""
    holder = start.makeelement("div")
    holder.text = start.tail
    siblings = takewhile(lambda sibling: not exists(sibling, f"self::*[{up_to}]"), start.itersiblings())
    holder.extend(map(deepcopy, siblings))
    return holder


def _find(layouts: tuple[Records, ...], page: Scope) -> list[tuple[Element, Records]]:
    """Each record's element, with the first layout that selects it."""
    found: dict[Element, tuple[Element, Records]] = {}
    for layout in layouts:
        elements = page.elements(layout.each) if layout.hidden else page.shown(layout.each)
        for element, start in zip(elements, as_grid(elements) if layout.grid else elements, strict=True):
            found.setdefault(element, (start, layout))
    if len(layouts) < 2 or not found:
        return list(found.values())
    return [found[element] for element in in_document_order(found, page.element)]
