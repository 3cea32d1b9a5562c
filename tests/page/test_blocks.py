import random

import pytest

from induction.page.blocks import Content, join_blocks, link_density, shown_text, text_blocks
from induction.page.decoding import garble_problems
from induction.page.markup import render
from induction.page.metadata import headline
from induction.page.parse import parse_html
from induction.page.paths import class_test, common_ancestor, literal, tag_test
from induction.page.tokens import terms, text_size, tokens
from induction.page.xpath import select


def blocks_of(html):
    return text_blocks(parse_html(html).body)


def rendered(html, form):
    document = parse_html(html, "https://a.example/x/page")
    return render(document, Content(text_blocks(document.body)), form)


def test_lines_cells_and_code():
    html = "<p>a\n <b>b</b>&nbsp;c<br>d</p><table><tr><td>1<td>2<tr><td>3</table><pre>if x:\n    y</pre>"
    assert join_blocks(blocks_of(html)) == "a b c\nd\n1\t2\n3\nif x:\n    y"


def test_a_block_is_held_by_the_innermost_element_around_it():
    blocks = blocks_of("<div><span> <i>a</i> </span><br><span>b</span> c</div>")
    assert [(block.holder.tag, block.box.tag) for block in blocks] == [("i", "div"), ("div", "div")]


def test_skipping_an_element_keeps_its_tail():
    body = parse_html("<p>a <span>b</span> c</p>").body
    assert shown_text(body, {body.find(".//span")}) == "a c"


def test_an_anchor_without_a_target_is_no_link():
    assert link_density(blocks_of("<p><a href=x>abcd</a><a name=y>efgh</a>")) == 0.5


def test_tokens_in_several_scripts():
    assert tokens("Ｃafé, 港口 हिन्दी") == ["café", "港", "口", "हिन्दी"]
    assert terms("新港口 quay") == ["新港", "港口", "quay"]
    assert text_size("港口a") == 7


def test_any_text_is_a_safe_xpath_literal():
    rng, body = random.Random(2), parse_html("<p>x").body
    for _ in range(300):
        text = "".join(rng.choices(["'", '"', "]", " or ", "a", 'has-class("b")', ")"], k=rng.randint(1, 6)))
        assert select(body, f"string({literal(text)})") == [text]


def test_odd_tags_and_classes_can_be_selected():
    body = parse_html("""<fb:like class="a it&quot;'s">x</fb:like><p class="ab">y""").body
    for test in (tag_test("fb:like"), f"*[{class_test('a')}]", "*[" + class_test("it\"'s") + "]"):
        assert [element.text for element in select(body, test)] == ["x"]


def test_common_ancestor():
    body = parse_html("<div><p><b>a</b><i>b</i></p><p><u>c</u></p></div>").body
    assert common_ancestor(body.xpath("//b | //i")).tag == "p"
    assert common_ancestor(body.xpath("//b | //i | //u")).tag == "div"


@pytest.mark.parametrize(
    "html",
    [
        "<title>The ferry is back | Post</title><h1>Post</h1><h2>The ferry is back</h2>",
        "<h1>The ferry is back</h1>",
    ],
)
def test_headline(html):
    assert headline(parse_html(html)) == "The ferry is back"


def test_markdown_keeps_structure_and_makes_links_absolute():
    html = (
        "<h2>Head</h2><p>See <a href='../y'>this</a><img src=i.png alt=I></p><ul><li>one<li>two</ul>"
        "<table><tr><th>a<th>b<tr><td>1<td>2</table><pre>x = 1\n  y</pre>"
    )
    assert rendered(html, "markdown").split("\n\n") == [
        "## Head",
        "See [this](https://a.example/y)![I](https://a.example/x/i.png)",
        "- one\n- two",
        "| a | b |\n| --- | --- |\n| 1 | 2 |",
        "```\nx = 1\n  y\n```",
    ]


def test_rendered_content_is_inert():
    html = "<p onclick=x()>&lt;script&gt;a <a href='javascript:b()'>c</a><script>d</script></p>"
    assert rendered(html, "html") == "<p>&lt;script&gt;a <a>c</a></p>"
    assert rendered(html, "markdown") == r"\<script>a c"


def test_deep_nesting_is_rendered_whole():
    assert rendered("<div>x " * 1500, "markdown").count("x") == 1500


@pytest.mark.parametrize("codec", ["cp1252", "cp1251", "gbk"])
def test_utf8_read_in_another_encoding_looks_garbled(codec):
    text = "Die Fähre fährt früh. Паром ходит по расписанию. 渡轮今天恢复了。" * 3
    assert garble_problems(text.encode().decode(codec, "replace"))
    assert not garble_problems(text + "NÃO")


def test_a_picture_outlives_its_dropped_caption():
    body = (document := parse_html("<p>a</p><figure><img src=i.png><figcaption>b</figcaption></figure>")).body
    skip = {body.find("figure")}
    assert render(document, Content(text_blocks(body, skip), [body], skip), "markdown") == "a\n\n![](i.png)"
