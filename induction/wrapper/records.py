"""A page's main list: where its records are, and the fields of each."""

from induction.page.model import Element
from induction.page.row import Value
from induction.wrapper.base import Stored
from induction.wrapper.fields import Field, read_fields
from induction.wrapper.xpath import check_xpath, select_elements


class Records(Stored, frozen=True):
    """One layout of record. A template has several where, say, the first post differs from the replies."""

    each: str
    """Selects the first element of each record."""
    fields: tuple[Field, ...]

    def __post_init__(self) -> None:
        check_xpath(self.each)


def read_records(
    layouts: tuple[Records, ...], root: Element, base: str, problems: list[str]
) -> list[dict[str, Value]]:
    return [
        read_fields(layout.fields, start, base, problems)
        for layout in layouts
        for start in select_elements(root, layout.each)
    ]
