from random import Random

import pytest
from lxml import etree, html

from induction.report.html import _environment, line_chart


def rendered(source, **context):
    return _environment().from_string(source).render(context)


def test_the_base_page_escapes_values_and_may_load_nothing():
    source = (
        '{% extends "base.html" %}{% block title %}{{ name }}{% endblock %}{% block content %}{% endblock %}'
    )
    page = html.fromstring(rendered(source, name="</title><b>&"))
    assert (page.findtext(".//title"), page.findtext(".//h1")) == ("</title><b>& · induction", "</title><b>&")
    [policy] = page.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none'; style-src 'unsafe-inline';")


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_only_all_is_a_hundred_percent(share, text):
    assert html.fromstring(rendered("<p>{{ share | percent }}", share=share)).text == text


def drawn(*arguments, **options):
    return etree.fromstring(str(line_chart(*arguments, **options)))


def test_a_share_is_drawn_level_with_its_grid_line():
    chart = drawn("Health", {"matched": [(0, 1.0), (1, 0.5)]}, shares=True, x_names=["Mon", "Tue"])
    heights = {text.text: text.get("y") for text in chart.xpath("//text[@class='y']")}
    assert list(heights) == ["0%", "25%", "50%", "75%", "100%"]
    assert chart.xpath("//circle/@cy") == [heights["100%"], heights["50%"]]
    assert chart.xpath("//text[@class='x']/text()") == ["Mon", "Tue"]


def test_names_stay_text():
    name = '"><script>&'
    chart = drawn(name, {name: [(0, 1)]}, x_names=[name])
    assert chart.xpath("//b/text() | //span/text() | //@aria-label | //text[@class='x']/text()") == [name] * 4


def test_no_points_says_so():
    assert "nothing to draw" in line_chart("Harvest", {"best": []})


def test_a_long_line_is_thinned_but_keeps_its_ends():
    [short], [long] = (
        drawn("Harvest", {"best": line}).xpath("//polyline/@points")
        for line in ([(0, 0), (99_999, 99_999)], [(n, n) for n in range(100_000)])
    )
    assert len(long.split()) <= 601
    assert [long.split()[0], long.split()[-1]] == short.split()


@pytest.mark.parametrize("seed", range(40))
def test_points_stay_inside_and_x_labels_are_distinct(seed):
    rng = Random(seed)
    scale = rng.choice([0, 0.001, 1, 1e6])
    line = [(x + 3, rng.uniform(-0.2, 1) * scale) for x in range(seed + 1)]
    chart = drawn("Any", {"a": line})
    places = [place.split(",") for place in chart.xpath("string(//polyline/@points)").split()]
    assert all(0 <= float(x) <= 640 and 0 <= float(y) <= 220 for x, y in places)
    labels = chart.xpath("//text[@class='x']/text()")
    assert 1 <= len(labels) == len(set(labels)) <= 5
