"""What authors of documentation write again and again must not be taken for template."""

import pytest

from induction.learn.induce import induce_layout
from induction.wrapper.executor import Extractor
from tests.learn.small_site import article, framed, pages, paragraphs, prose


def lines(learned, unseen):
    wrapper = induce_layout("s", pages(learned)).wrapper
    return Extractor(wrapper)(pages([unseen])[0]).text.split("\n")


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ('<h3 class="title">Note</h3>', "Note"),
        ('<h2>Examples<a href="#examples">¶</a></h2>', "Examples"),
        ("<table><thead><tr><th>Name<th>Type</thead><tr><td>a{n}<td>b{n}</table>", "Name\tType"),
        ("<aside><pre>run --port {n}</pre></aside>", "run --port 9"),
    ],
)
def test_repeated_parts_of_a_text_survive(markup, line):
    def page(n):
        return article(n, markup.format(n=n) + paragraphs(-n - 1))

    assert line in lines(map(page, range(5)), page(9))


@pytest.mark.parametrize(
    "box",
    [
        '<div class="added">{}</div>',
        "<aside><p>{}</p></aside>",
        '<aside role="note"><a href=x>[1]</a><p>{}</aside>',
    ],
)
def test_a_note_on_some_pages_survives(box):
    def page(n):
        return article(n, box.format("New in version 2.") * (n % 3 == 0) + paragraphs(-n - 1))

    assert "New in version 2." in lines(map(page, range(7)), page(9))


def test_a_dropped_inline_element_never_leaves_a_hole_in_a_sentence():
    def page(n, extra=""):
        return article(n, f'<p><span class="date">{n} May</span></p>{extra}{paragraphs(-n - 1)}')

    found = lines(map(page, range(5)), page(9, '<p>It opened on <span class="date">3 June</span>.</p>'))
    assert found == [*prose(9), "It opened on 3 June.", *prose(-10)]


def test_only_the_first_headline_is_left_out():
    def page(n, extra=""):
        return f'<title>Part {n}</title><div id="doc"><h1>Part {n}</h1>{paragraphs(n)}{extra}</div>'

    assert lines(map(page, range(4)), page(9, "<h1>Annex</h1>")) == [*prose(9), "Annex"]


def test_a_table_of_contents_that_is_the_page_survives():
    def page(n):
        entries = "".join(f"<dt><a href=x>{n}.{k} {prose(k + 9 * n)[0]}</a></dt>" for k in range(1 + 3 * n))
        return framed(n, f'<div class="body"><div class="toc"><dl>{entries}</dl></div>{paragraphs(n)}</div>')

    assert len(lines(map(page, range(4)), page(5))) == 16 + 3


def test_a_page_of_links_does_not_make_its_footer_the_content():
    def page(n):
        entries = "".join(f"<dt><a href=x>{n}.{k} {prose(k + 9 * n)[0]}</a></dt>" for k in range(6))
        chapter = f'<div class="chapter"><h1>Chapter {n}</h1><div class="toc"><dl>{entries}</dl></div></div>'
        return f'{chapter}<div class="navfooter">{n}.9. The section before this one, in full</div>'

    assert [line[:3] for line in lines(map(page, range(4)), page(5))] == [f"5.{k}" for k in range(6)]


@pytest.mark.parametrize("box", ["<div>{}</div>", '<span class="byline">{}</span>'])
def test_a_dropped_box_that_holds_the_text_on_another_page_stays(box):
    def page(n, inside):
        return article(n, box.format(inside))

    long = "<br>".join(prose("long", 4))
    learned = [page(n, f'<a href="/{n}">By Writer {n}</a>') for n in range(5)]
    assert lines(learned, page(9, '<a href="/9">By Writer 9</a>')) == prose(9)
    assert lines(learned, page(9, long)) == [*prose(9), *prose("long", 4)]


def test_a_closing_line_on_some_pages_is_dropped():
    def page(n):
        return article(n, '<p class="plea">Follow the Post for more of this.</p>' * (n % 3 == 0))

    assert lines(map(page, range(7)), page(9)) == prose(9)
