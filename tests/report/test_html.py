import pytest
from lxml import html

from induction.report.html import _environment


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
