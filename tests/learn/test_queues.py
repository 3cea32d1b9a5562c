from induction.learn.analysis import analyse
from induction.wrapper.model import Settings
from tests.learn.small_site import article, framed, paragraphs, sampled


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
