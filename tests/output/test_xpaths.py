import json

import pytest
from lxml import etree
from parsel import Selector

from induction.learn.induce import induce
from induction.output.export import portable, rule_list
from induction.page.parse import parse, parse_html
from induction.page.xpath import select
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Provenance, Template, Wrapper
from tests.learn.records.boards import BOARDS, thread
from tests.learn.records.helpers import learn
from tests.sites import bookshop


def shown(nodes):
    return [" ".join((node.xpath("string()").get() or node.get()).split()) for node in nodes]


def test_the_listed_rules_find_the_values_of_apply_in_parsel():
    books = [sample for sample in bookshop.pages() if sample.kind == "book"]
    wrapper = induce("shop", [book.page for book in books]).wrapper
    (template,) = json.loads(rule_list(wrapper))["templates"]
    plain = {
        name: field["rules"][0]["xpath"]
        for name, field in template["fields"].items()
        if field["rules"][0].keys() == {"xpath"} and field.keys() <= {"rules", "many"}
    }
    assert len(plain) >= 4
    for book in books:
        fields = Extractor(wrapper).extract(parse(book.page)).fields
        for name, xpath in plain.items():
            expected = fields[name] if isinstance(fields[name], list) else [fields[name]] * bool(fields[name])
            assert shown(Selector(book.html).xpath(xpath)) == expected


@pytest.mark.parametrize("name", ["phpbb2", "vbulletin3", "discuz", "bare_table"])
def test_rules_for_tables_work_on_pages_that_a_browser_saved(name):
    (layout,) = learn([thread(BOARDS[name], seed, 6)[0] for seed in (0, 1)])
    page, posts = thread(BOARDS[name], 70, 3)
    for table in list(page.root.iter("table")):
        rows = list(table)
        etree.SubElement(table, "tbody").extend(rows)
    records = Selector(etree.tostring(page.root, encoding="unicode", method="html")).xpath(
        portable(layout.each)
    )
    author = portable(next(field for field in layout.fields if field.name == "author").rules[0].xpath)
    assert [shown(record.xpath(author)) for record in records] == [[post["author"]] for post in posts]


@pytest.mark.parametrize(
    "body", ["{}", "<tbody>{}</tbody>", "<thead><tr><td>h</td></tr></thead><tbody>{}</tbody>"]
)
@pytest.mark.parametrize(
    "xpath",
    [
        '//table[@id="t"]/tr[2]/td[1]/text()',
        '//table[tr/td="a"]/tr[last()]/td/table/tr/td/text()',
        '//tr[td="a"]/following-sibling::tr[1]/td[1]/text()',
        '//table[@id="t"]/tr/td[. = "x/tr/y"]/text()',
    ],
)
def test_a_rule_selects_the_same_with_or_without_tbody(body, xpath):
    inner = "<table><tbody><tr><td>c</td></tr></tbody></table>"
    rows = f"<tr><td>a</td><td>x/tr/y</td></tr><tr><td>b</td><td>{inner}</td></tr>"
    html = f'<table id="t">{body.format(rows)}</table>'
    expected = select(parse_html(html).root, xpath)
    assert expected
    assert Selector(html).xpath(portable(xpath)).getall() == expected


def test_the_list_names_the_steps_for_json_and_struck_text():
    size = Field("size", (Rule(".", json="size"),))
    fields = (
        Field("price", (Rule("//p", unstruck=True),)),
        Field("sizes", (Rule("//form/@data-item", json="sizes"),), members=(size,)),
    )
    wrapper = Wrapper(
        site="shop", templates=(Template("page", (), fields=fields),), provenance=Provenance("taught")
    )
    assert json.loads(rule_list(wrapper))["templates"][0]["fields"] == {
        "price": {"rules": [{"xpath": "//p", "unstruck": True}]},
        "sizes": {
            "rules": [{"xpath": "//form/@data-item", "json": "sizes"}],
            "members": {"size": {"rules": [{"xpath": ".", "json": "size"}]}},
        },
    }
