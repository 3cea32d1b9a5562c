from induction.learn.content.analysis import analyse
from induction.learn.induce import induce_layout
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Settings
from tests.learn.small_site import article, framed, pages, paragraphs, prose, sampled


def final(htmls, **settings):
    return [part.label for part in analyse(sampled(htmls), [], Settings(**settings)).final]


def misleading_first_page():
    """Its side box is longer than its article, so the page alone proposes the box."""
    side = '<table id="side"><tr><td>{}</td></tr></table>'
    first = framed(0, '<div class="body"><p>Brief.</p></div>') + side.format(paragraphs("side", 9))
    return [first, *(article(n) + side.format(f"Tide at {n}") for n in range(1, 6))]


def test_the_heaviest_queue_wins():
    analysis = analyse(sampled(misleading_first_page()), [], Settings())
    assert len(analysis.queues) == 2
    assert analysis.queues[0].weight > 3 * analysis.queues[1].weight
    assert analysis.template.content.keep == ('//div[has-class("body")]',)


def test_without_weights_the_first_page_decides():
    assert "td" in final(misleading_first_page(), without=("weights",))


def test_a_second_layout_of_the_body_is_merged_in():
    def page(n):
        name = "body" if n < 4 else "longread"
        return framed(
            n, f'<div class="{name}">{paragraphs(n)}</div><div class="share">Share this with a friend</div>'
        )

    assert final(map(page, range(7))) == ["div.body", "div.longread"]


def test_a_data_table_is_one_part():
    def page(n):
        cells = [prose(f"{n} {row}") for row in range(8)]
        rows = "".join(f"<tr><td class=a>{a}<td class=b>{b}<td class=c>{c}" for a, b, c in cells)
        share = "<p class=share>Share it with a friend, or with everybody on the quay</p>"
        return framed(n, f'<table class="data"><tr><th>A<th>B<th>C{rows}</table>{share}')

    assert final(map(page, range(3))) == ["table.data"]


def test_text_scattered_over_many_named_places_is_one_part():
    def page(n):
        places = "".join(f'<div id="s{k}x">{paragraphs(f"{n} {k}", 1)}</div>' for k in range(80))
        return framed(n, f'<div class="all">{places}</div>')

    assert final(map(page, range(3))) == ["div#page"]


def test_paragraphs_left_open_are_all_kept():
    def page(n):
        return framed(n, "".join(f"<div>{line}" for line in prose(n, 40)))

    wrapper = induce_layout("s", pages(map(page, range(3)))).wrapper
    assert Extractor(wrapper)(pages([page(9)])[0]).text.split("\n")[:40] == prose(9, 40)


def test_a_second_part_that_no_sampled_page_has_is_read():
    def page(n, more=""):
        tools = '<div class="tools"><a href="/print">Print this story</a></div>'
        return framed(n, f'<div class="story">{tools}<div id="first">{paragraphs(n)}</div>{more}</div>')

    wrapper = induce_layout("s", pages(map(page, range(4)))).wrapper
    row = Extractor(wrapper)(pages([page(9, f'<div id="second">{paragraphs(-9 - 1)}</div>')])[0])
    assert row.text.split("\n") == [*prose(9), *prose(-10)]
