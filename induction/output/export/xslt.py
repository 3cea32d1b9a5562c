"""A wrapper as an XSLT 1.0 stylesheet, with a named template for each page layout, group and main list.

XSLT 1.0 has no regular expressions and no parser for JSON, dates or addresses, so it cannot run a wrapper's
checks and types. The page's XML therefore holds the row as notes, and the stylesheet sets those out.
"""

from collections.abc import Iterator, Sequence

from lxml import etree
from lxml.builder import ElementMaker

from induction.output.export.page import NOTES, wrapper_label
from induction.output.xml import XSI
from induction.page.model import Element
from induction.page.paths import literal
from induction.wrapper.fields import Field
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import record_keys

_XSL = "http://www.w3.org/1999/XSL/Transform"
_xsl = ElementMaker(namespace=_XSL, nsmap={"xsl": _XSL})


def stylesheet(wrapper: Wrapper) -> str:
    """It turns what `page_xml` writes into that page's element of `apply --format xml`."""
    sheet = etree.Element(f"{{{_XSL}}}stylesheet", nsmap={"xsl": _XSL, "xsi": XSI, "note": NOTES})
    sheet.attrib.update({"version": "1.0", "exclude-result-prefixes": "note"})
    sheet.extend([_xsl("output", encoding="UTF-8", indent="yes"), _root(wrapper)])
    for number, template in enumerate(wrapper.templates, 1):
        sheet.extend(_layout(f"template-{number}", template))
    sheet.append(_value())
    etree.indent(sheet)
    return etree.tostring(sheet, encoding="UTF-8", xml_declaration=True).decode() + "\n"


def _root(wrapper: Wrapper) -> Element:
    command = f"induction wrappers export {wrapper.site} --version {wrapper.version} --format page PAGE"
    stop = _xsl("message", f"Write the page's XML with: {command}", terminate="yes")
    check = _xsl("if", stop, test=f"not(note:notes/@wrapper = {literal(wrapper_label(wrapper))})")
    page = etree.Element("page", site=wrapper.site, source="{@source}", wrapper=str(wrapper.version))
    page.append(_xsl("copy-of", select="@url | @template | @status"))
    for number in range(1, len(wrapper.templates) + 1):
        page.append(_xsl("if", _call(f"template-{number}"), test=f"@layout = {number}"))
    return _xsl("template", check, _xsl("for-each", page, select="note:notes"), match="/*")


def _layout(name: str, template: Template) -> Iterator[Element]:
    fields, records = etree.Element("fields"), etree.Element("records")
    fields.append(_each("fields", _call(f"{name}.fields")))
    members = {member.name: member for layout in reversed(template.records) for member in layout.fields}
    keys = [members.get(key) or Field(key, ()) for key in record_keys(template.records)]
    if keys:
        record = etree.Element("record")
        record.append(_call(f"{name}.record"))
        records.append(_each("record", record))
    yield _xsl("template", _column("title"), _column("text"), fields, records, name=name)
    yield from _columns(f"{name}.fields", name, template.fields)
    if keys:
        yield from _columns(f"{name}.record", f"{name}.record", keys)


def _columns(name: str, prefix: str, fields: Sequence[Field]) -> Iterator[Element]:
    """The template that writes these fields in order, and those of the groups among them."""
    lines, groups = [], list[Element]()
    for number, field in enumerate(fields, 1):
        if field.members:
            group = f"{prefix}.{number}"
            members = _xsl("if", _call(group), test="not(@nil)")
            lines.append(_each(field.name, _element(members)))
            groups += _columns(group, group, field.members)
        else:
            lines.append(_column(field.name))
    yield _xsl("template", *lines, name=name)
    yield from groups


def _value() -> Element:
    return _xsl("template", _element(_xsl("value-of", select="@text")), match="note:value")


def _element(content: Element) -> Element:
    """The element for the note at hand. One whose name XML forbids is `<field name="…">`."""
    name = _xsl("if", _xsl("copy-of", select="@name"), test="@element != @name")
    nil = _xsl("if", _xsl("attribute", "true", name="xsi:nil"), test="@nil")
    return _xsl("element", name, nil, content, name="{@element}")


def _column(name: str) -> Element:
    return _xsl("apply-templates", select=_notes_of(name))


def _each(name: str, content: Element) -> Element:
    return _xsl("for-each", content, select=_notes_of(name))


def _notes_of(name: str) -> str:
    return f"note:value[@name = {literal(name)}]"


def _call(template: str) -> Element:
    return _xsl("call-template", name=template)
