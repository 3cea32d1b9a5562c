import pytest

from induction.content.separators import Limits, segment
from induction.page.blocks import text_blocks
from induction.page.parse import parse, parse_html
from tests.content.pages import article, links, paragraphs, prose, results
from tests.sites import bookshop, forum, news

SIDE, MAIN = f"<ul>{links()}</ul>", paragraphs(prose("the wall"))


@pytest.mark.parametrize(
    "markup",
    [
        f'<table><tr><td width="25%">{SIDE}</td><td>{MAIN}</td></tr></table>',
        f'<div style="float: left; width: 320px">{SIDE}</div><div>{MAIN}</div>',
        f'<div class="col-md-3">{SIDE}</div><div class="col-md-9">{MAIN}</div>',
        f"<aside>{SIDE}</aside><main>{MAIN}</main>",
    ],
)
def test_columns_stand_side_by_side(markup):
    root = segment(parse_html(markup)).root
    assert root.separator.direction == "vertical"
    assert [(child.box.left, child.box.right, child.box.top) for child in root.children] == [
        (0, 320, 0),
        (320, 1280, 0),
    ]


def test_a_rule_is_a_heavier_bar_than_a_heading_and_paragraphs_have_none():
    root = segment(parse_html(f"{MAIN}<h2>More</h2>{MAIN}<hr>{MAIN}")).root
    upper, lower = root.children
    assert (len(upper.children), len(lower.children)) == (2, 0)
    assert root.separator.weight > upper.separator.weight
    assert upper.box.bottom == lower.box.top


@pytest.mark.parametrize(
    "limits", [Limits(max_blocks=2), Limits(min_text=9000), Limits(min_width=1300), Limits(min_height=9000)]
)
def test_each_limit_stops_the_cutting(limits):
    document = parse_html("<hr>".join([MAIN] * 3))
    assert len(segment(document).leaf_blocks()) == 3
    assert len(segment(document, limits).leaf_blocks()) == 1


def test_the_leaves_hold_every_block_once():
    document = parse(news.article(1).page)
    found = [block.text for leaf in segment(document).leaf_blocks() for block in leaf]
    assert found == [block.text for block in text_blocks(document.body)]


def test_content_pages_and_index_pages():
    assert segment(results()).kind == "index"
    assert segment(article(MAIN, f"<ul>{links(20)}</ul>")).kind == "content"


@pytest.mark.parametrize("site", [news, bookshop, forum])
def test_the_kinds_of_the_bundled_pages(site):
    for sample in site.pages():
        kind = "index" if sample.kind in ("index", "listing", "board") else "content"
        assert segment(parse(sample.page)).kind == kind, sample.name
