"""Running an export with the tools that it is meant for."""

import io
import subprocess

from lxml import etree

from induction.output.export import page_xml, stylesheet
from induction.output.xml import write_xml
from induction.wrapper.executor import Extractor

_VALUES = ("title", "text", "fields", "records")


def outline(element):
    """An element as nested tuples, in which indentation does not count."""
    return element.tag, dict(element.attrib), [outline(child) for child in element] or element.text or ""


def values_in(page):
    if page.get("template") is None:
        return None
    return page.get("template"), [outline(child) for child in page if child.tag in _VALUES]


def applied(wrapper, document):
    stream = io.BytesIO()
    write_xml([Extractor(wrapper).extract(document)], stream)
    return values_in(etree.fromstring(stream.getvalue())[0])


def transformed(wrapper, documents, folder):
    """What xsltproc makes of each page."""
    (folder / "site.xsl").write_text(stylesheet(wrapper), "utf-8")
    names = [f"{number}.xml" for number in range(len(documents))]
    for name, document in zip(names, documents, strict=True):
        (folder / name).write_bytes(page_xml(document, Extractor(wrapper)).encode())
    done = subprocess.run(
        ["xsltproc", "--nonet", "--huge", "site.xsl", *names], cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    outputs = done.stdout.split(b'<?xml version="1.0" encoding="UTF-8"?>\n')[1:]
    return [values_in(etree.fromstring(output)) for output in outputs]
