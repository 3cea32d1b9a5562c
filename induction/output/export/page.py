"""A page as well-formed XML: the tree that a wrapper's rules run on, with notes for its stylesheet.

XSLT 1.0 has no regular expressions and no parser for JSON, dates or addresses. The stylesheet selects and
cuts every field itself, and looks up in the notes what those would have made of it. The notes also say
how the page reads: what is hidden, and the text of the content and of each post.
"""

import re
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from induction.output.export.groups import NOTES, numbered_fields, numbered_layouts, numbered_templates
from induction.output.export.readings import PASSAGE, PLACE, Readings
from induction.output.xml import writable
from induction.page.links import host_in
from induction.page.metadata import headline
from induction.page.model import Document, Element
from induction.page.origin import Origin
from induction.wrapper.content import read_content
from induction.wrapper.executor import read_title
from induction.wrapper.fields import Field, checked_value, containers, field_texts
from induction.wrapper.grid import filled_document
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import read_passage
from induction.wrapper.routing import Fit, route
from induction.wrapper.scope import Scope
from induction.wrapper.xpath import select_elements

_NAME = re.compile(r"(?!xmlns)(?:(?!xml:)([a-z_][\w.-]*):)?[a-z_][\w.-]*|xml:lang", re.ASCII | re.IGNORECASE)
_NAMELESS = "_"


def page_xml(document: Document, wrapper: Wrapper) -> str:
    fit = route(wrapper.templates, document.root)
    facts = _facts(document, wrapper, fit)
    for layout in fit.template.records if fit else ():
        document = filled_document(document, layout.each) if layout.grid else document
    readings = Readings(document.root)
    values = _template_notes(document, wrapper, fit.template, readings) if fit else []
    notes = _note("notes", "".join([*dict.fromkeys(values), *_found_notes(readings)]), **facts)
    prefixes: set[str] = set()
    parts: list[str] = []
    for event, element in etree.iterwalk(document.root, events=("start", "end")):
        tag = str(element.tag) if _is_name(str(element.tag), prefixes) else _NAMELESS
        if event == "start":
            attributes = {name: value for name, value in element.items() if _is_name(name, prefixes)}
            attributes |= readings.attributes.get(element, {})
            parts += (f"<{tag}{_attributes(attributes)}", ">", _text(element.text))
        elif element is document.root:
            parts += (notes, f"</{tag}>\n")
        else:
            parts += (f"</{tag}>", _text(element.tail))
    # Rules find `<fb:like>` by its name, which XML allows only if the prefix is declared.
    parts[0] += _attributes(
        {f"xmlns:{prefix}": f"urn:induction:prefix:{prefix}" for prefix in sorted(prefixes)}
    )
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "".join(parts)


def _is_name(name: str, prefixes: set[str]) -> bool:
    """Whether XML can write the name; its prefix is added to `prefixes`."""
    if (match := _NAME.fullmatch(name)) and match[1]:
        prefixes.add(match[1])
    return match is not None


def _text(text: str | None) -> str:
    return escape(writable(text), {"\r": "&#13;"}) if text else ""


def _attributes(attributes: dict[str, str]) -> str:
    return "".join(f" {name}={quoteattr(writable(value))}" for name, value in attributes.items())


def _note(kind: str, inside: str = "", **attributes: str) -> str:
    """Notes hold no text, so that they change no element's string value."""
    return f"<{kind}{_attributes({'xmlns': NOTES, **attributes})}>{inside}</{kind}>"


def _found_notes(readings: Readings) -> Iterator[str]:
    for key, texts in readings.texts.items():
        yield _note("found", "".join(_note("text", value=text) for text in texts), by=key)
    for key, places in readings.objects.items():
        yield _note("found", "".join(_note("object", "", **{PLACE: place}) for place in places), by=key)


def _facts(document: Document, wrapper: Wrapper, fit: Fit | None) -> dict[str, str]:
    facts = {
        "source": document.page.source,
        "url": document.url or "",
        "host": host_in(document.url or "") or "",
        "headline": headline(document) or "",
        "wrapper": f"{wrapper.site} {wrapper.version}",
    }
    if fit and (rule := fit.template.content):
        facts["text"] = read_content(rule, fit.roots, read_title(fit.template.title, document)).text
    return facts


def _template_notes(
    document: Document, wrapper: Wrapper, template: Template, readings: Readings
) -> list[str]:
    owner = next(owner for owner, other in numbered_templates(wrapper) if other is template)
    origin = Origin.of(document)
    readings.add(template.title, Scope(document.root))
    values = list(_value_notes(owner, template.fields, document.root, origin, readings))
    for name, layout in numbered_layouts(owner, template):
        for record in select_elements(document.root, layout.each):
            values += _value_notes(name, layout.fields, record, origin, readings)
            if layout.text:
                readings.attributes[record].setdefault(PASSAGE, read_passage(layout.text, record) or "")
    return values


def _value_notes(
    owner: str, fields: Sequence[Field], context: Element, origin: Origin, readings: Readings
) -> Iterator[str]:
    """A note for each text that a field's profile refuses or its type converts."""
    scope = Scope(context)
    for name, field in numbered_fields(owner, fields):
        if field.members:
            readings.add_containers(field.rules, scope)
            for container in containers(field, scope):
                yield from _value_notes(name, field.members, container, origin, readings)
            continue
        readings.add(field.rules, scope)
        try:
            texts = field_texts(field, scope)
        except ValueError:
            continue  # The stylesheet sees for itself that the rules are ambiguous.
        for text in texts:
            if outcome := _outcome(field, text, origin):
                yield _note("value", field=name, text=text, **outcome)


def _outcome(field: Field, text: str, origin: Origin) -> dict[str, str]:
    try:
        value = checked_value(field, text, origin)
    except ValueError as reason:
        return {"refused": str(reason)}
    return {} if value == text else {"value": value}
