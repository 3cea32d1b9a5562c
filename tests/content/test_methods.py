"""What every method promises."""

import random
import subprocess
import sys

import pytest

from induction.cli.clean import command
from induction.content.methods import NAMES, extract
from induction.page.blocks import text_blocks
from induction.page.parse import parse, parse_html
from tests.content.pages import article, lines, links, paragraphs, prose
from tests.sites import news

each_method = pytest.mark.parametrize("method", NAMES)


@each_method
def test_an_article_comes_without_its_headline_and_boilerplate(method):
    story = prose("the wall")
    share = '<div class="share-box"><p>Tell your friends about this story, if you liked it.</p></div>'
    comments = f'<div id="comments">{paragraphs(prose("parking", 9))}</div>'
    document = article(paragraphs(story[:2]) + share + paragraphs(story[2:]), f"<ul>{links()}</ul>{comments}")
    assert lines(extract(document, method)) == story


@each_method
def test_code_and_tables_stay(method):
    code = '<pre><span class="comment"># mend it</span>\n  mend(wall)</pre>'
    table = '<table><tr><td>Stone</td><td class="date">3 May</td></tr></table>'
    text = extract(
        article(paragraphs(prose("stone")) + code + table + paragraphs(prose("sand"))), method
    ).text
    assert "# mend it\n  mend(wall)\nStone\t3 May" in text


@each_method
def test_chinese_text(method):
    story = [
        f"港口委员会第{n}次开会，同意在冬天之前修好海堤，工程将从下个月开始，预计需要三个月。"
        for n in range(4)
    ]
    assert lines(extract(article(paragraphs(story)), method)) == story


@each_method
def test_hidden_words_inside_a_line_go(method):
    first, *rest = prose("the wall")
    marked = first.replace("board", 'board<span style="display: none"> (buy pills)</span>')
    assert lines(extract(article(paragraphs([marked, *rest])), method)) == [first, *rest]


@each_method
def test_pages_with_little_or_no_text(method):
    assert extract(parse_html("<p>Closed today.</p>"), method).text == "Closed today."
    assert extract(parse_html('<img src="a.png">'), method).text == ""


@each_method
def test_a_tree_as_deep_as_the_parser_allows(method):
    story = prose("depth", 2)
    assert lines(extract(parse_html("<div>" * 2000 + paragraphs(story)), method)) == story


@pytest.mark.parametrize("method", [name for name in NAMES if name != "vips"])
def test_any_markup_gives_text_of_the_page_in_its_order(method):
    rng = random.Random(6)
    tags = "div p ul li table tr td a span h1 section pre nav form br".split()
    names = ["", "", ' class="post"', ' class="comments"', ' href="/a"', " hidden", ' width="30%"']
    for _ in range(150):
        pieces = [
            rng.choice([f"<{tag}{rng.choice(names)}>", f"<{tag}>", f"</{tag}>", "word 1 ", prose(tag)[0]])
            for tag in rng.choices(tags, k=rng.randint(1, 80))
        ]
        document = parse_html("<body>" + "".join(pieces))
        remaining = iter(slot for block in text_blocks(document.body) for slot in block.slots)
        assert all(slot in remaining for block in extract(document, method).blocks for slot in block.slots)


@pytest.mark.parametrize("method", ["auto", "blocks"])
def test_the_bundled_articles_come_out_exactly(method):
    for sample in news.pages(10):
        if sample.text:
            assert extract(parse(sample.page), method).text == sample.text


def test_the_command_offers_every_method():
    [option] = [parameter for parameter in command.params if parameter.name == "method"]
    assert tuple(option.type.choices) == NAMES


def test_cleaning_needs_no_heavy_package():
    code = "import sys, induction.jobs.clean, induction.content.auto; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "playwright"} & set(loaded)
