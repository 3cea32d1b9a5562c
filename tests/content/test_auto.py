import pytest

from induction.content.auto import extract
from induction.page.blocks import text_blocks
from induction.page.parse import parse, parse_html
from tests.content.pages import HEADLINE, article, lines, links, page, paragraphs, prose, results
from tests.sites import forum

STORY = prose("the wall")


def test_given_blocks_are_the_ones_returned():
    document = article(paragraphs(STORY))
    blocks = text_blocks(document.body)
    assert extract(document, blocks).blocks == [block for block in blocks if block.text in STORY]


def test_a_story_cut_into_boxes_is_joined():
    parts = [prose("stone", 5), prose("sand", 1), prose("lime", 2)]
    boxes = '<div class="ad">Buy a boat</div>'.join(
        f'<div class="row"><div class="words">{paragraphs(part)}</div></div>' for part in parts
    )
    assert lines(extract(article(boxes))) == [line for part in parts for line in part]


def test_unnamed_comments_do_not_outweigh_a_short_story():
    replies = "".join(
        f"<div><div><b>Ann</b></div><div><p>{line}</p></div></div>" for line in prose("cars", 6)
    )
    assert lines(extract(article(paragraphs(STORY), f"<div><ul>{links()}</ul>{replies}</div>"))) == STORY


@pytest.mark.parametrize("name", ["page-sidebar", "layout--withSidebar", "comments-open"])
def test_a_misnamed_frame_does_not_hide_the_story(name):
    assert lines(extract(page(f'<div class="{name}"><h1>{HEADLINE}</h1>{paragraphs(STORY)}</div>'))) == STORY


def test_related_links_go_and_an_authors_list_of_links_stays():
    own = '<ul><li><a href="/plan">The plan</a></li><li><a href="/bill">The bill</a></li></ul>'
    body = paragraphs(STORY[:1]) + own + paragraphs(STORY[1:2]) + f"<h3>Related:</h3><ul>{links()}</ul>"
    found = lines(extract(article(body + paragraphs(STORY[2:]))))
    assert found == [STORY[0], "The plan", "The bill", *STORY[1:]]


def test_a_manual_keeps_every_section_whatever_its_subject():
    sections = {
        "tools": prose("tools", 8),
        "comments": prose("comments", 1),
        "related-work": prose("work", 1),
    }
    inner = "".join(
        f'<section id="{name}"><h2>On {name}</h2>{paragraphs(text)}</section>'
        for name, text in sections.items()
    )
    note = '<aside class="footnote"><p>The wall is of granite.</p></aside>'
    found = lines(extract(page(f'<section id="top"><h1>{HEADLINE}</h1>{inner}{note}</section>')))
    wanted = [line for name, text in sections.items() for line in (f"On {name}", *text)]
    assert found == [*wanted, "The wall is of granite."]


def test_a_table_of_contents_is_the_content_of_its_page():
    found = lines(
        extract(article(f"<p>This chapter has the parts that follow here.</p><ul>{links(12)}</ul>"))
    )
    assert found[0].startswith("This chapter")
    assert len(found) == 13


def test_a_list_that_a_colon_announces_stays():
    found = lines(extract(article(paragraphs([*STORY, "The papers are:"]) + f"<ul>{links(2)}</ul>")))
    assert len(found) == len(STORY) + 3


def test_a_link_whose_title_starts_like_a_pointer_stays():
    body = paragraphs(
        [*STORY[:2], '<a href="/a">Popular songs</a>', '<a href="/b">Read more »</a>', *STORY[2:]]
    )
    assert lines(extract(article(body))) == [*STORY[:2], "Popular songs", *STORY[2:]]


@pytest.mark.parametrize("name", ["toc", "letter"])
def test_an_index_in_several_lists(name):
    lists = f'<ul class="{name}">{links(9)}</ul><ul class="{name}">{links(5)}</ul>'
    assert len(lines(extract(page(f"<h1>{HEADLINE}</h1>{lists}")))) == 14


def test_an_index_gives_its_entries():
    found = lines(extract(results(8)))
    assert found[::2] == [f"Story number {n} about the quay" for n in range(8)]


def test_a_brief_story_is_not_taken_for_the_list_beside_it():
    document = page(f"<article><h1>{HEADLINE}</h1><p>{STORY[0]}</p></article><ul>{links(30)}</ul>")
    assert lines(extract(document)) == STORY[:1]


def test_a_thread_gives_every_post_and_no_signature():
    posts = "".join(
        f'<div class="post"><div class="who"><a href="/u/{n}">Sailor</a> on {n} May</div>'
        f'<div class="said">{text}</div><div class="sig">Fair winds</div></div>'
        for n, text in enumerate([*STORY, "Thanks!"], 1)
    )
    assert lines(extract(page(f"<h1>{HEADLINE}</h1><div>{posts}</div>"))) == [*STORY, "Thanks!"]


def test_the_bundled_thread():
    sample = forum.thread(3, posts=6)
    text = " ".join(extract(parse(sample.page)).text.split())
    assert all(" ".join(post["text"].split()) in text for post in sample.records)


def test_a_list_inside_a_box_named_toc_is_the_content_of_its_own_page():
    titles = [f"4.{number} How the harbour was dredged, and who paid for it" for number in range(6)]
    entries = "".join(f'<dt><a href="{number}.html">{title}</a></dt>' for number, title in enumerate(titles))
    footer = '<div class="navfooter">3.9. The section before this one, in full</div>'
    page = parse_html(f'<div><h1>Chapter 4</h1><div class="toc"><dl>{entries}</dl></div></div>{footer}')
    assert extract(page).text.split("\n") == titles
