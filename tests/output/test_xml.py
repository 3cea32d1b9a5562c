import io

from lxml import etree

from induction.output.xml import XSI, write_xml
from induction.page.row import Extraction


def written(**values):
    stream = io.BytesIO()
    write_xml([Extraction(**{"source": "a.html", "status": "ok"} | values)], stream)
    return etree.fromstring(stream.getvalue())[0]


def test_groups_nest_and_lists_repeat():
    page = written(
        fields={"author": ["A", "B"], "offer": [{"price": "9", "seller": {"name": "S"}}, {"price": "7"}]},
        records=[{"text": "one\ntwo"}],
        problems=["isbn: missing"],
    )
    assert page.xpath("fields/author/text()") == ["A", "B"]
    assert page.xpath("fields/offer/price/text()") == ["9", "7"]
    assert page.xpath("fields/offer[1]/seller/name/text()") == ["S"]
    assert page.findtext("records/record/text") == "one\ntwo"
    assert page.findtext("problems/problem") == "isbn: missing"


def test_null_is_nil_and_what_was_not_asked_for_is_absent():
    page = written(fields={"price": None}, offset=0)
    assert page.find("fields/price").get(f"{{{XSI}}}nil") == "true"
    assert dict(page.attrib) == {"source": "a.html", "status": "ok", "offset": "0"}
    assert page.find("content") is None


def test_names_that_xml_forbids_go_in_an_attribute():
    fields = written(fields={"2nd price": "1", "{x}y": "2", "a:b": "3", "出版社": "4"}).find("fields")
    assert [(field.tag, field.get("name")) for field in fields] == [
        ("field", "2nd price"),
        ("field", "{x}y"),
        ("field", "a:b"),
        ("出版社", None),
    ]


def test_page_text_stays_text_and_unwritable_characters_are_replaced():
    page = written(title="</title><x/>]]>&amp;", source="caf\udce9\x01.html")
    assert page.findtext("title") == "</title><x/>]]>&amp;"
    assert page.get("source") == "caf\ufffd\ufffd.html"


def test_no_rows_make_a_whole_document():
    stream = io.BytesIO()
    write_xml([], stream)
    assert len(etree.fromstring(stream.getvalue())) == 0
