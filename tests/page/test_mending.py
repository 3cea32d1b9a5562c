import random

import pytest
from lxml import etree

from induction.page.blocks import join_blocks, text_blocks
from induction.page.parse import parse_html
from tests.oracle import lost_or_glued, standard_body


def text_of(html):
    return join_blocks(text_blocks(parse_html(html).body))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div>one</p>two</div>", "one\ntwo"),
        ("<div>one</P ><b>two</b></div>", "one\ntwo"),
        ("<p>one<div>two</div>three</p>four", "one\ntwo\nthree\nfour"),
        ("<p>one</br>two</br></p>", "one\ntwo"),
        ("<h1>one</h2>two", "one\ntwo"),
        ("<h3><span>one</h4>two", "one\ntwo"),
        ("<section><div>one</section>two", "one\ntwo"),
        ("<ul><li><div>one</li><li>two</ul>three", "one\ntwo\nthree"),
        ("<body><noscript><div>Turn scripts on</noscript>one", "one"),
        ("<body><template><div>{{name}}</template>one", "one"),
        ("<object><div>plugin</object>one", "one"),
        ("<section hidden><div>secret</section>one", "one"),
        ("<p hidden>one<section>two</section>", "one\ntwo"),
        ("<div>one<svg><g><path><p>two</p>three</g>four</div>five", "one\ntwo\nthreefour\nfive"),
        ("<div><svg><text>label</text><svg></svg><p>one</div>", "one"),
        ("<p>one <math><mi>x</mi><p>two", "one $x$\ntwo"),
    ],
)
def test_broken_markup_reads_as_in_a_browser(html, text):
    assert text_of(html) == text


def test_a_stray_end_of_the_page_ends_nothing():
    body = parse_html("<body><div id=story><p>one</p></body></html><p>two</p></div><p>footer").body
    assert body.xpath("div/p/text()") == ["one", "two"]


def test_a_heading_ends_at_any_heading_tag():
    body = parse_html("<h1>Title</h2><div id=story><p>one</p></div>").body
    assert [element.tag for element in body] == ["h1", "div"]


def test_end_tags_in_scripts_comments_and_attributes_stay():
    html = '<script>a="x</p>y</br>"</script><!-- </p>x --><div title="x</p>y">one</p>two</br>three</div>'
    root = parse_html(html).root
    assert root.xpath("//script/text() | //div/@title") == ['a="x</p>y</br>"', "x</p>y"]
    assert text_of(html) == "one\ntwo\nthree"


def test_a_harmless_stray_tag_leaves_the_tree_as_it_is():
    sound, sloppy = (
        parse_html(f"<div><p>one</p>{stray}<p>two</p></div>").root for stray in ("", "</p></br>")
    )
    assert etree.tostring(sound) == etree.tostring(sloppy)


def test_stray_tags_past_the_number_that_libxml2_reports_are_mended():
    assert text_of("<div>" + "</font>" * 150 + "one</p>two") == "one\ntwo"


@pytest.mark.parametrize("seed", range(4))
def test_tag_soup_loses_and_glues_no_word_that_a_standard_parser_shows(seed):
    rng = random.Random(seed)
    tags = "body html div div p p br h1 h2 section article blockquote ul li dl dd b span a font".split()
    drawings = ["<svg><path><p>", "<noscript><div>x</noscript>", "<wbr>"]
    for _ in range(500):
        soup = "<!doctype html><body>"
        for number in range(8):
            tag = f"<{rng.choice(['', '/'])}{rng.choice(tags)}>"
            soup += (rng.choice(drawings) if rng.random() < 0.05 else tag) + f"w{number}"
        soup += "<br>"
        assert not lost_or_glued(parse_html(soup).body, standard_body(soup)), soup


@pytest.mark.parametrize(("box", "item"), [("ul", "li"), ("dl", "dd")])
def test_an_item_ends_the_box_that_was_left_open_in_it(box, item):
    items = "".join(f"<{item}><div><b>{word}</b></{item}>" for word in ("flour", "milk", "salt"))
    body = parse_html(f"<body><{box}>{items}</{box}><p>Stir.</p></body>").body
    assert body.xpath(f"{box}/{item}/div/b/text()") == ["flour", "milk", "salt"]
    assert body.xpath("p/text()") == ["Stir."]
