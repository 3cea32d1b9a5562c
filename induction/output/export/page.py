"""A page as well-formed XML: the tree that rules run on, and its row as notes for a stylesheet."""

import re
from collections.abc import Mapping
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from induction.output.xml import is_element_name, writable
from induction.page.model import Document
from induction.page.row import Value
from induction.wrapper.executor import Extractor
from induction.wrapper.grid import filled_document
from induction.wrapper.model import Wrapper
from induction.wrapper.routing import route

NOTES = "urn:induction:page:2"
"""The namespace of what a page's XML holds besides the page. It ends with the format's version."""

_NAME = re.compile(r"(?!xmlns)(?:(?!xml:)([a-z_][\w.-]*):)?[a-z_][\w.-]*|xml:lang", re.ASCII | re.IGNORECASE)
_NAMELESS = "_"


def wrapper_label(wrapper: Wrapper) -> str:
    """By this a stylesheet knows the XML that was written for it."""
    return f"{wrapper.site} {wrapper.version}"


def page_xml(document: Document, extractor: Extractor) -> str:
    notes, fit = _notes(document, extractor), route(extractor.wrapper.templates, document.root)
    for layout in fit.template.records if fit else ():
        document = filled_document(document, layout.each) if layout.grid else document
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
    facts = {"xmlns": NOTES, "wrapper": wrapper_label(extractor.wrapper), "source": row.source}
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
    if (match := _NAME.fullmatch(name)) and match[1]:
        prefixes.add(match[1])
    return match is not None


def _text(text: str | None) -> str:
    return escape(writable(text), {"\r": "&#13;"}) if text else ""


def _attributes(attributes: Mapping[str, str]) -> str:
    return "".join(f" {name}={quoteattr(writable(value))}" for name, value in attributes.items())
