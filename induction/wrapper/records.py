"""A page's main list: where its records are, and the values of each."""

from itertools import takewhile

from induction.page.blocks import join_blocks, shown_text, text_blocks
from induction.page.model import Element
from induction.page.paths import outermost, tag_of
from induction.page.row import Value
from induction.wrapper.base import Stored
from induction.wrapper.fields import Field, read_fields
from induction.wrapper.xpath import check_xpath, select_elements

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

    def __post_init__(self) -> None:
        for xpath in (self.keep, *self.drop):
            check_xpath(xpath)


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
    layouts: tuple[Records, ...], root: Element, base: str, problems: list[str]
) -> list[dict[str, Value]]:
    """The records in document order. Links resolve against `base`; doubts are added to `problems`."""
    blank: dict[str, Value] = dict.fromkeys(record_keys(layouts))
    records: list[dict[str, Value]] = []
    for element, layout in _find(layouts, root):
        doubts: list[str] = []
        record = blank | read_fields(layout.fields, element, base, doubts)
        if layout.text:
            record[TEXT_KEY] = read_passage(layout.text, element)
            if not record[TEXT_KEY] and not select_elements(element, layout.text.keep):
                doubts.append(f"{TEXT_KEY}: its element is missing")
        if any(record.values()):
            records.append(record)
            problems += (f"records[{len(records)}].{doubt}" for doubt in doubts)
        elif layout.only and shown_text(element):
            problems.append(f"records: left out an item after record {len(records)}: no rule fits its text")
    if not records and any(layout.always for layout in layouts):
        problems.append("records: none found, though every sampled page had some")
    return records


def read_passage(passage: Passage, record: Element) -> str | None:
    blocks = []
    for holder in outermost(select_elements(record, passage.keep)):
        dropped = {element for xpath in passage.drop for element in select_elements(holder, xpath)}
        blocks += text_blocks(holder, dropped)
    return join_blocks(takewhile(lambda block: block.text != passage.until, blocks)) or None


def _find(layouts: tuple[Records, ...], root: Element) -> list[tuple[Element, Records]]:
    """Each record's element, with the first layout that selects it."""
    found: dict[Element, Records] = {}
    for layout in layouts:
        for element in select_elements(root, layout.each):
            found.setdefault(element, layout)
    if len(layouts) < 2 or not found:
        return list(found.items())
    in_order = root.iter(*{tag_of(element) for element in found})
    return [(element, found[element]) for element in in_order if element in found]
