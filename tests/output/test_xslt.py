import random
import subprocess

import pytest
from lxml import etree

from induction.learn.induce import induce
from induction.output.export import stylesheet
from induction.page.parse import parse, parse_html
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format
from induction.wrapper.model import ContentRule, Provenance, Template, Wrapper
from induction.wrapper.profile import Profile
from induction.wrapper.records import Passage, Records
from tests.learn.records.boards import BOARDS, thread
from tests.learn.records.helpers import learn
from tests.learn.records.test_posts import FLAT
from tests.learn.records.test_table import spanned
from tests.output.processors import applied, transformed
from tests.sites import bookshop, forum, news


def wrapper_of(*templates, **parts):
    templates = templates or (Template("page", (), **parts),)
    return Wrapper(site="shop", templates=templates, provenance=Provenance("taught"))


def field(name, xpath, **options):
    cuts = {key: options.pop(key) for key in list(options) if key in Rule.__struct_fields__}
    return Field(name, (Rule(xpath, **cuts),), **options)


def same_as_apply(wrapper, documents, folder):
    expected = [applied(wrapper, document) for document in documents]
    assert transformed(wrapper, documents, folder) == expected
    return expected


@pytest.mark.parametrize("site", [bookshop, forum, news])
def test_an_induced_wrapper_gives_the_values_of_apply(site, tmp_path):
    pages = [sample.page for sample in site.pages()]
    wrapper = induce("site", pages).wrapper
    rows = same_as_apply(wrapper, [parse(page) for page in pages], tmp_path)
    assert sum(row is not None for row in rows) > 20


@pytest.mark.parametrize("name", ["phpbb2", "drupal", "bbpress", "threaded", "discuz"])
def test_posts_give_the_values_of_apply(name, tmp_path):
    documents = [thread(BOARDS[name], seed, 6)[0] for seed in range(3)]
    rows = same_as_apply(wrapper_of(records=learn(documents)), documents, tmp_path)
    assert len(rows[0][1][-1][2]) == 6


@pytest.mark.parametrize("name", FLAT)
def test_posts_with_no_element_around_each_give_the_values_of_apply(name, tmp_path):
    documents = [thread(FLAT[name], seed, 6)[0] for seed in range(3)]
    rows = same_as_apply(wrapper_of(records=learn(documents)), documents, tmp_path)
    assert len(rows[0][1][-1][2]) == 6


def test_cells_that_span_rows_give_the_values_of_apply(tmp_path):
    documents = [spanned(seed) for seed in range(3)]
    wrapper = wrapper_of(content=ContentRule(("//table",)), records=learn(documents))
    assert len(same_as_apply(wrapper, documents, tmp_path)[0][1][-1][2]) == 12


SHOP = """<html xmlns="http://www.w3.org/1999/xhtml" xmlns:fb="x"><title>Dune</title>
<script type="application/ld+json">{"@type": "Book", "isbn": "12",
"author": [{"name": "A"}, {"name": "B"}]}</script>
<body @click="x" a:b:c="1"><fb:like data-n="7">liked</fb:like>
<p id="at">1 High St,&nbsp;Flat 2, Leeds, LS1</p>
<p id="price">Price: 1.234,50 € (was "9" or 'so')</p><p id="day">3 May 2020</p><a href="../b?x=1&y=2">b</a>
<p id="bare">by <b>Ann</b> Lee<br>next</p><i>x</i><i>y</i><u>same</u><u>same</u><s>N/A</s>
<div class="offer"><b>9</b><p class="seller"><span>S</span></p></div><div class="offer"></div>
<div class="offer"><b>7</b></div></body></html>"""
ALWAYS = Profile(9, 1.0, (2, 4), always=True, firm=("digits",))
FIELDS = (
    field("isbn", "//script", json="Book.isbn"),
    field("authors", "//script/text()", json="Book.author.name", many=True),
    field("2 \"odd' names", '//*[name()="fb:like"]/@data-n'),
    field("parts", '//p[@id="at"]', split=",", many=True),
    field("street", '//p[@id="at"]', split=",", part=1, through=-3),
    field("postcode", '//p[@id="at"]', split=", ", part=-1),
    field("no_such_part", '//p[@id="at"]', split=",", part=9),
    field("price", '//p[@id="price"]', after="Price:", before='(was "9" or \'', format=Format("price", ",")),
    field("no_caption", '//p[@id="price"]', after="Cost:"),
    field("day", '//p[@id="day"]', format=Format("date", languages=("en",))),
    field("not_a_number", '//p[@id="bare"]', format=Format("number")),
    field("link", "//a/@href", format=Format("url")),
    field("joined", '//p[@id="bare"]/node()[following-sibling::br]', join=True),
    field("computed", 'substring(//p[@id="day"], 3, 3)'),
    field("counted", "count(//p)"),
    field("ambiguous", "//i"),
    field("twice", "//u"),
    field("blank", "//s", blanks=("N/A", "-")),
    field("refused", "//i[1]", profile=ALWAYS),
    Field("spare", (Rule("//q"), Rule("//em"), Rule("//u[1]"), Rule("//u"))),
    Field("disputed", (Rule("//q"), Rule("//i[1]"), Rule("//i[2]"))),
    Field("lost", ()),
    Field(
        "offer",
        (Rule("//aside"), Rule('//div[has-class("offer")]'), Rule("//p")),
        many=True,
        members=(field("price", "b"), field("seller", "p", members=(field("name", "span"),))),
    ),
    field("strict", "//div", many=True, members=(field("price", "b", profile=ALWAYS),)),
    field("one_of_many", "//div", members=(field("price", "b"),)),
    field("the_filled_one", "//p", members=(field("name", "span"),)),
)


def test_every_kind_of_rule_gives_the_values_of_apply(tmp_path):
    document = parse_html(SHOP, "https://shop.example/a/c")
    ((_, (title, _, fields, _)),) = same_as_apply(wrapper_of(fields=FIELDS), [document], tmp_path)
    values = {tag: value for tag, _, value in fields[2]}
    assert title[2] == "Dune"
    assert [values[name] for name in ("street", "price", "day", "link", "joined", "spare")] == [
        "1 High St, Flat 2",
        "1234.50",
        "2020-05-03",
        "https://shop.example/b?x=1&y=2",
        "by Ann Lee",
        "same",
    ]


def test_each_group_has_a_template_of_its_own():
    sheet = etree.fromstring(stylesheet(wrapper_of(fields=FIELDS[-4:-3])).encode())
    names = sheet.xpath("*[local-name() = 'template']/@name")
    assert {"template-1.fields", "template-1.1", "template-1.1.2"} <= set(names)


def random_markup(rng, depth=0):
    texts = ["word", " two words ", "\n", "\xa0", "日本\u3000語", "a &lt; b", "----", "\n  indented\n", ""]
    tags = "p div b span pre br td tr table li script noscript".split()
    parts = []
    for _ in range(rng.randint(1, 5)):
        tag = rng.choice(tags)
        inside = random_markup(rng, depth + 1) if depth < 3 and tag != "script" else rng.choice(texts)
        marked = ' class="x"' * (rng.random() < 0.15)
        row = f"<table><tr><td>{inside}</td><td>{rng.choice(texts)}</td><th>h</th></tr></table>"
        element = rng.choice([f"<{tag}{marked}>{inside}</{tag}>"] * 8 + [row, '<a href="#h">¶</a>'])
        parts += (rng.choice(texts), element)
    return "".join(parts)


def test_text_is_set_out_as_apply_sets_it_out_whatever_the_markup(tmp_path):
    rng = random.Random(5)
    documents = [parse_html(f"<body><main>start{random_markup(rng)}</main>") for _ in range(60)]
    wrapper = wrapper_of(
        content=ContentRule(("//main",), optional=True, drop=('.//*[@class="x"]',), drop_lines=("start",)),
        fields=(field("line", "//main"), field("joined", "//main/node()", join=True)),
        records=(Records("//main/*", text=Passage(".", ('.//*[@class="x"]',), "----")),),
    )
    same_as_apply(wrapper, documents, tmp_path)


def test_a_text_of_more_lines_than_the_processor_nests_calls(tmp_path):
    document = parse_html("<main>" + "".join(f"<p>line {number}</p>" for number in range(4000)))
    same_as_apply(wrapper_of(content=ContentRule(("//main",))), [document], tmp_path)


def test_pages_go_to_the_templates_that_apply_chooses(tmp_path):
    wrapper = wrapper_of(
        Template("new", ("//a", "//b"), unless=("//s",)),
        Template("story", ("//a", "//i", "//u"), content=ContentRule(("//p",), most=1)),
    )
    bodies = [
        "<a></a><b></b>",
        "<a></a><i></i><p>x",
        "<a></a><b></b><s></s>",
        "<i></i><u></u><p>x<p>y",
        "<q>",
    ]
    rows = same_as_apply(wrapper, [parse_html(f"<title>t</title>{body}") for body in bodies], tmp_path)
    assert [row and row[0] for row in rows] == ["new", "story", None, None, None]


def test_xml_written_for_no_wrapper_is_refused_with_advice(tmp_path):
    (tmp_path / "site.xsl").write_text(stylesheet(wrapper_of()), "utf-8")
    (tmp_path / "page.xml").write_text("<html/>")
    done = subprocess.run(["xsltproc", "site.xsl", "page.xml"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "--format page" in done.stderr


def test_a_field_of_more_values_than_the_processor_nests_calls(tmp_path):
    document = parse_html("".join(f"<i>{number}</i>" for number in range(4000)))
    same_as_apply(wrapper_of(fields=(field("item", "//i", many=True),)), [document], tmp_path)


SHOWN = """<title>Lamp</title><p id="cost">Cost: $19 <sup>99</sup> <s hidden>$39</s></p><u hidden>K-1</u>
<p id="spoken"><i class="sr-only">Size:</i> 10<sup>3</sup></p><b class="md:hidden">small</b><b>large</b>
<em class="sr-only">spoken</em><img data-src="/p.jpg"><ul><li>a<li hidden>b<li class="d-md-none">c</ul>"""


def test_hidden_and_raised_parts_give_the_values_of_apply(tmp_path):
    learned = {"profile": Profile(9, 0.5)}
    fields = (
        field("whole", '//p[@id="cost"]', **learned),
        field("own_text", '//p[@id="cost"]/text()[1]', **learned),
        field("joined", '//p[@id="cost"]/node()', join=True, **learned),
        field("hidden", "//u", **learned),
        field("meant", "//u", hidden=True, **learned),
        field("by_hand", "//u"),
        field("hidden_caption", '//p[@id="spoken"]', after="Size:", hidden=True, **learned),
        field("desktop", "//b", **learned),
        field("only_copy", "//em", **learned),
        field("picture", "//img/@src", **learned),
    )
    wrapper = wrapper_of(fields=fields, records=(Records("//li", (field("item", "."),)),))
    ((_, (_, _, values, records)),) = same_as_apply(wrapper, [parse_html(SHOWN)], tmp_path)
    expected = ["Cost: $19.99"] * 3 + ["", "K-1", "K-1", "10³", "large", "spoken", "/p.jpg"]
    assert ([value for _, _, value in values[2]], len(records[2])) == (expected, 1)


SALE = """<title>Cap</title><script>window.shop = {name: "Cap | Hats", sizes: [
{size: "S", price: "9,50", stores: [{town: "Hull"}, {town: "York"}]}, {id: 2}, {size: "M", price: "x"}]}
</script><script type="application/ld+json">{"@type": "Product", "offers": [{"price": 9}, {"price": 7}]}
</script><p>Now <del><b>$30</b></del> <b>$20</b></p>
<ul><li data-item='{"n": 1}'><s>4</s> 3</li><li data-item='{"n": 2}'>5</li></ul>"""


def test_struck_text_and_embedded_json_give_the_values_of_apply(tmp_path):
    shop = '//script[contains(., "window.shop")]'
    size = (
        field("size", ".", json="size"),
        field("price", ".", json="price", format=Format("price", ",")),
        field("stores", ".", json="stores", many=True, members=(field("town", ".", json="town"),)),
    )
    price = (field("price", ".", json="price"),)
    fields = (
        field("price", "//p", unstruck=True, after="Now"),
        field("both", "//p"),
        field("joined", "//p/node()", unstruck=True, join=True),
        field("former", "//del/b", unstruck=True),
        field("current", "//b", unstruck=True, members=(field("price", "."),)),
        field("numbers", "//li/@data-item", json="n", many=True),
        field("sizes", shop, json="shop.sizes", many=True, members=size),
        field("one_of_many", "//script", json="Product.offers", members=price),
        Field(
            "offers",
            (Rule(shop, json="shop.none"), Rule("//script", json="Product.offers"), Rule("//li")),
            many=True,
            members=price,
        ),
    )
    records = Records("//li", (field("n", "@data-item", json="n"), field("price", ".", unstruck=True)))
    title = (Rule(shop, json="shop.name", before="|"),)
    wrapper = wrapper_of(title=title, fields=fields, records=(records,))
    [(_, values)] = same_as_apply(wrapper, [parse_html(SALE)], tmp_path)
    names = [name for name, _, content in values[2][2] if content]
    assert names == "price both joined current numbers numbers sizes sizes offers offers".split()
