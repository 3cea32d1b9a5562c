"""Rows as XML shaped like the schema: a group is an element, and a list is its element repeated."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import BinaryIO

from lxml import etree
from msgspec import UNSET

from induction.page.model import Element
from induction.page.row import Extraction, Value

FORMAT = 1
XSI = "http://www.w3.org/2001/XMLSchema-instance"

_ATTRIBUTES = ("site", "source", "url", "wrapper", "template", "status", "label", "offset", "captured")
# File names and archive headers may hold characters that XML has no way to write.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_xml(rows: Iterable[Extraction], stream: BinaryIO) -> None:
    """One document, written a page at a time."""
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<pages format="{FORMAT}">\n'.encode())
    for row in rows:
        stream.write(etree.tostring(_page(row), encoding="utf-8", pretty_print=True))
    stream.write(b"</pages>\n")


@lru_cache(maxsize=4096)
def is_element_name(name: str) -> bool:
    """A field whose name is not one is written as `<field name="...">`."""
    try:
        return etree.QName(name).localname == name
    except ValueError:
        return False


def writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)


def _page(row: Extraction) -> Element:
    page = etree.Element("page", nsmap={"xsi": XSI})
    for name in _ATTRIBUTES:
        value = getattr(row, name)
        if value not in (None, UNSET):
            page.set(name, writable(str(value)))
    _add(page, "title", row.title)
    _add(page, "text", row.text)
    if row.content is not UNSET:
        _add(page, "content", row.content)
    _add(page, "fields", row.fields)
    _add(page, "records", {"record": list(row.records)})
    _add(page, "problems", {"problem": list(row.problems)})
    return page


def _add(parent: Element, name: str, value: Value) -> None:
    if isinstance(value, list):
        for item in value:
            _add(parent, name, item)
        return
    if is_element_name(name):
        element = etree.SubElement(parent, name)
    else:
        element = etree.SubElement(parent, "field", name=writable(name))
    if value is None:
        element.set(f"{{{XSI}}}nil", "true")
    elif isinstance(value, str):
        element.text = writable(value)
    else:
        for key, member in value.items():
            _add(element, key, member)
