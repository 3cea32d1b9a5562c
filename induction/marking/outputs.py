"""The open page's row, and the wrapper, in the forms that the tabs show."""

import io
from collections.abc import Callable

import msgspec

from induction.output.export.xslt import stylesheet
from induction.output.xml import write_xml
from induction.page.model import Document
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Wrapper


def _json(wrapper: Wrapper, document: Document) -> str:
    return msgspec.json.format(msgspec.json.encode(Extractor(wrapper).extract(document))).decode()


def _xml(wrapper: Wrapper, document: Document) -> str:
    stream = io.BytesIO()
    write_xml([Extractor(wrapper).extract(document)], stream, [wrapper])
    return stream.getvalue().decode()


OUTPUTS: dict[str, Callable[[Wrapper, Document], str]] = {
    "json": _json,
    "xml": _xml,
    "xslt": lambda wrapper, _: stylesheet(wrapper),
}
