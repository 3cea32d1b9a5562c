"""A wrapper for other tools: as an XSLT 1.0 stylesheet with the XML of a page, or as a list of XPath.

XSLT 1.0 has no regular expressions and no parser for JSON, dates or addresses, so it cannot run a wrapper's
checks and types. The page's XML therefore ends with its row as notes, and the stylesheet sets those out, with
a named template for each page layout, group and main list:

    <notes><value name="price" element="price" text="9.50"/></notes>   gives   <price>9.50</price>
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import msgspec
from lxml import etree
from lxml.builder import ElementMaker
from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import write_atomically
from induction.output.xml import XSI, is_element_name, writable
from induction.page.model import Document, Element, Page, UnreadablePageError
from induction.page.parse import parse
from induction.page.paths import literal
from induction.page.row import Value
from induction.page.xpath import standard_xpath
from induction.sources.read import read_pages
from induction.sources.tally import Tally
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.grid import filled_document
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import Records, record_keys
from induction.wrapper.routing import route

_XSL = "http://www.w3.org/1999/XSL/Transform"
_xsl = ElementMaker(namespace=_XSL, nsmap={"xsl": _XSL})

NOTES = "urn:induction:page:2"
"""The namespace of what a page's XML holds besides the page. It ends with the format's version."""

_NAME = re.compile(r"(?!xmlns)(?:(?!xml:)([a-z_][\w.-]*):)?[a-z_][\w.-]*|xml:lang", re.ASCII | re.IGNORECASE)
_NAMELESS = "_"

RULE_LIST_FORMAT = 1

# Strings are matched too, so that nothing in one is changed.
_CHILD_ROW = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.:@$-])(?<!//)(?<!thead/)(?<!tbody/)(tr)(?![\w.:(-])""")
# Rules are written for a tree with no bare <tbody>. This step reaches a table's rows with or without one: it
# goes to the first row, wherever that is, and from its parent to all of them, so positions still hold.
_ROW_STEP = "*[self::tr or self::tbody[not(@*)][count(../tbody)=1]][1]/descendant-or-self::tr[1]/../tr"

# Enough of a page's name to recognise it, and well under any file system's limit.
_NAME_CHARS = 40


def stylesheet(wrapper: Wrapper) -> str:
    """It turns what `page_xml` writes into that page's element of `apply --format xml`."""
    sheet = etree.Element(f"{{{_XSL}}}stylesheet", nsmap={"xsl": _XSL, "xsi": XSI, "note": NOTES})
    sheet.attrib.update({"version": "1.0", "exclude-result-prefixes": "note"})
    sheet.extend([_xsl("output", encoding="UTF-8", indent="yes"), _root(wrapper)])
    for number, template in enumerate(wrapper.templates, 1):
        sheet.extend(_layout(f"template-{number}", template))
    sheet.append(_xsl("template", _element(_xsl("value-of", select="@text")), match="note:value"))
    etree.indent(sheet)
    return etree.tostring(sheet, encoding="UTF-8", xml_declaration=True).decode() + "\n"


def _root(wrapper: Wrapper) -> Element:
    """The template that checks whose notes these are, and calls the one for the page's layout."""
    command = f"induction wrappers export {wrapper.site} --version {wrapper.version} --format page PAGE"
    stop = _xsl("message", f"Write the page's XML with: {command}", terminate="yes")
    check = _xsl("if", stop, test=f"not(note:notes/@wrapper = {literal(_wrapper_label(wrapper))})")
    page = etree.Element("page", site=wrapper.site, source="{@source}", wrapper=str(wrapper.version))
    page.append(_xsl("copy-of", select="@url | @template | @status"))
    for number in range(1, len(wrapper.templates) + 1):
        page.append(_xsl("if", _call(f"template-{number}"), test=f"@layout = {number}"))
    return _xsl("template", check, _xsl("for-each", page, select="note:notes"), match="/*")


def _layout(name: str, template: Template) -> Iterator[Element]:
    """The named templates for one page layout: its own, its fields' and its records'."""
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


def _wrapper_label(wrapper: Wrapper) -> str:
    """By this a stylesheet knows the XML that was written for it."""
    return f"{wrapper.site} {wrapper.version}"


def page_xml(document: Document, extractor: Extractor) -> str:
    """The tree that rules run on as well-formed XML, with the page's row as notes."""
    notes = _notes(document, extractor)
    fit = route(extractor.wrapper.templates, document.root)
    if fit:
        for layout in fit.template.records:
            if layout.grid:
                document = filled_document(document, layout.each)
    prefixes: set[str] = set()
    parts: list[str] = []
    for event, element in etree.iterwalk(document.root, events=("start", "end")):
        tag = str(element.tag) if _is_name(str(element.tag), prefixes) else _NAMELESS
        if event == "start":
            attributes = {name: value for name, value in element.items() if _is_name(name, prefixes)}
            parts += (f"<{tag}{_attributes(attributes)}", ">", _text(element.text))
        elif element is document.root:
            parts += (notes, f"</{tag}>\n")
        else:
            parts += (f"</{tag}>", _text(element.tail))
    # XPath finds `<fb:like>` by its name, which XML allows only if the prefix is declared.
    parts[0] += _attributes({f"xmlns:{own}": f"urn:induction:prefix:{own}" for own in sorted(prefixes)})
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "".join(parts)


def _notes(document: Document, extractor: Extractor) -> str:
    """They hold no text, so that they change no element's string value."""
    row, templates = extractor.extract(document), extractor.wrapper.templates
    facts = {"xmlns": NOTES, "wrapper": _wrapper_label(extractor.wrapper), "source": row.source}
    if row.url:
        facts["url"] = row.url
    fit = route(templates, document.root) if row.template else None
    if fit is None:
        return f"<notes{_attributes(facts | {'status': 'unmatched'})}/>"
    facts |= {"template": fit.template.name, "layout": str(templates.index(fit.template) + 1)}
    values: dict[str, Value] = {"title": row.title, "text": row.text, "fields": row.fields}
    return f"<notes{_attributes(facts)}>{_values(values | {'record': list(row.records)})}</notes>"


def _values(values: Mapping[str, Value]) -> str:
    notes = []
    for name, value in values.items():
        naming = {"name": name, "element": name if is_element_name(name) else "field"}
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                notes.append(f"<value{_attributes(naming)}>{_values(item)}</value>")
            else:
                content = {"text": item} if isinstance(item, str) else {"nil": "true"}
                notes.append(f"<value{_attributes(naming | content)}/>")
    return "".join(notes)


def _is_name(name: str, prefixes: set[str]) -> bool:
    """Whether XML can write the name; its prefix is added to `prefixes`."""
    match = _NAME.fullmatch(name)
    if match and match[1]:
        prefixes.add(match[1])
    return match is not None


def _text(text: str | None) -> str:
    return escape(writable(text), {"\r": "&#13;"}) if text else ""


def _attributes(attributes: Mapping[str, str]) -> str:
    return "".join(f" {name}={quoteattr(writable(value))}" for name, value in attributes.items())


def rule_list(wrapper: Wrapper) -> str:
    """The rules as JSON, with XPath that parsel and Scrapy can run on a page as it was fetched."""
    listed = {
        "format": RULE_LIST_FORMAT,
        "site": wrapper.site,
        "version": wrapper.version,
        "templates": [_listed_template(template) for template in wrapper.templates],
    }
    return json.dumps(listed, ensure_ascii=False, indent=2) + "\n"


def portable(xpath: str) -> str:
    """Standard XPath 1.0 that selects the same nodes in a page that keeps its `<tbody>` elements."""
    return _CHILD_ROW.sub(lambda match: _ROW_STEP if match[1] else match[0], standard_xpath(xpath))


def _listed_template(template: Template) -> dict[str, Any]:
    content = template.content
    return {
        "name": template.name,
        "marks": list(map(portable, template.marks)),
        "unless": list(map(portable, template.unless)),
        "title": list(map(_listed_rule, template.title)),
        "text": content
        and {"keep": portable(" | ".join(content.keep)), "drop": list(map(portable, content.drop))},
        "fields": {field.name: _listed_field(field) for field in template.fields},
        "records": list(map(_listed_records, template.records)),
    }


def _listed_records(layout: Records) -> dict[str, Any]:
    listed: dict[str, Any] = {"each": portable(layout.each)}
    listed["fields"] = {field.name: _listed_field(field) for field in layout.fields}
    text = layout.text
    if text:
        drop = list(map(portable, text.drop))
        listed["text"] = {"keep": portable(text.keep), "drop": drop, "until": text.until}
        if text.up_to:
            listed["text"]["up_to"] = portable(text.up_to)
    if layout.grid:
        listed["grid"] = True
    return listed


def _listed_field(field: Field) -> dict[str, Any]:
    extras = {
        "many": field.many,
        "type": field.format and field.format.type,
        "blanks": field.blanks,
        "members": {member.name: _listed_field(member) for member in field.members},
    }
    return {"rules": list(map(_listed_rule, field.rules))} | {
        key: value for key, value in extras.items() if value
    }


def _listed_rule(rule: Rule) -> dict[str, Any]:
    listed: dict[str, Any] = msgspec.to_builtins(
        replace(rule, xpath=portable(rule.xpath), drop=portable(rule.drop))
    )
    return listed


def one_page_xml(extractor: Extractor, sources: Sequence[str], tally: Tally) -> str:
    pages = list(islice(read_pages(sources, tally), 2))
    if len(pages) != 1:
        found = "more than one page. Give one, or a folder to write to: -o FOLDER/" if pages else "no page."
        raise InductionError(f"{', '.join(sources)}: holds {found}")
    try:
        return _read_as_xml(pages[0], extractor)
    except UnreadablePageError as error:
        raise InductionError(f"{pages[0].source}: {error}. Give an HTML page.") from error


def write_page_xml(
    extractor: Extractor, sources: Sequence[str], folder: Path, tally: Tally
) -> tuple[int, list[str]]:
    """Write a file for each page, numbered in input order. Gives how many, and why any others were not."""
    written, failures = 0, []
    for number, page in enumerate(read_pages(sources, tally), 1):
        name = re.sub(r"[^\w.-]", "_", page.source.rpartition("/")[2])[-_NAME_CHARS:]
        try:
            write_atomically(folder / f"{number:06}-{name}.xml", _read_as_xml(page, extractor))
            written += 1
        except UnreadablePageError as error:
            failures.append(f"{page.source}: {error}")
    return written, failures


def _read_as_xml(page: Page, extractor: Extractor) -> str:
    return page_xml(parse(page.read_as(extractor.wrapper.encoding)), extractor)
