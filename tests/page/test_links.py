import random

import pytest
from ada_url import join_url, normalize_url

from induction.page.links import absolute_url
from induction.page.metadata import Origin
from induction.page.model import Page
from induction.page.parse import parse

BASE = "https://shop.example/a//b/page?x=1"


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("img//c.jpg", "https://shop.example/a//b/img//c.jpg"),
        ("resize/https://cdn.example/c.jpg", "https://shop.example/a//b/resize/https://cdn.example/c.jpg"),
        ("../c", "https://shop.example/a//c"),
        ("\\img\\c.jpg", "https://shop.example/img/c.jpg"),
        (" /one\n/two ", "https://shop.example/one/two"),
        ("//cdn.example/x/../c", "https://cdn.example/c"),
        ("?y=2", "https://shop.example/a//b/page?y=2"),
        ("/café au lait", "https://shop.example/café au lait"),
        ("https://other.example", "https://other.example"),
        ("mailto:ann@shop.example", "mailto:ann@shop.example"),
        ("http://[broken", "http://[broken"),
    ],
)
def test_a_link_leads_where_it_does_in_a_browser(link, address):
    assert absolute_url(BASE, link) == address


def test_a_link_stays_relative_on_a_page_with_no_address():
    assert absolute_url("", "../img//c.jpg") == "../img//c.jpg"
    assert absolute_url("/shop/", "c.jpg") == "/shop/c.jpg"


@pytest.mark.parametrize(
    ("encoding", "link", "address"),
    [
        ("windows-1251", "/чай?q=чай&n=1#чай", "https://shop.example/чай?q=%F7%E0%E9&n=1#чай"),
        ("shift_jis", "/?q=茶", "https://shop.example/?q=%92%83"),
        ("windows-1252", "/?q=&#1103;é", "https://shop.example/?q=%26%231103%3B%E9"),
        ("windows-1252", "mailto:a@shop.example?subject=é", "mailto:a@shop.example?subject=é"),
        ("utf-8", "/?q=чай", "https://shop.example/?q=чай"),
    ],
)
def test_a_query_is_in_the_encoding_of_its_page(encoding, link, address):
    html = f'<meta charset="{encoding}"><a href="{link}">Tea</a>'
    document = parse(Page(html.encode(encoding), "page", BASE))
    assert Origin.of(document).resolve(document.root.find(".//a").get("href")) == address


def test_any_spelling_that_is_kept_means_the_standard_address():
    rng = random.Random(0)
    pieces = ["/", "//", "..", ".", "a", "é", " ", "?", "#", "\\", "%2e", ";", "=", "\t"]
    for _ in range(3000):
        link = "x" * rng.randint(0, 1) + "".join(rng.choices(pieces, k=rng.randint(0, 6)))
        try:
            standard = join_url(BASE, link)
        except ValueError:
            continue
        assert normalize_url(absolute_url(BASE, link)) == standard, link
