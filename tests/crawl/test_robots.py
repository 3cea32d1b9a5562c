import msgspec
import pytest

from induction.crawl.hosts import Robots
from induction.crawl.state import Entry
from tests.crawl.web import crawl_site, page, problems, redirect


@pytest.mark.parametrize(
    ("rule", "barred", "free"),
    [
        (b"/w?title=Special:", "/w?title=Special:Log&a=1", "/w?a=1&title=Special:Log"),
        (b"/w?title=Special%3a", "/w?title=Special:Log", "/w?title=Kettle"),
        (b"/w?title=Special:", "/w?title=Special%3ALog", "/w?title=special:Log"),
        (b"/*&add=", "/shop?id=1&add=2", "/shop?add=2&id=1"),
        (b"/*?*sort=*&page=1$", "/a?sort=up&page=1", "/a?sort=up&page=10"),
        (b"/*?f[]=", "/a?f%5B%5D=1", "/a?f=1"),
        (b"/go?to=https://a.b", "/go?to=https%3A%2F%2Fa.b", "/go?to=https%3A%2F%2Fc.d"),
        (b"/go?to=%2fcart", "/go?to=/cart", "/go?to=cart"),
        (b"/a%2Fb", "/a%2fb", "/a/b"),
        (b"/%7Eann", "/~ann", "/ann"),
        (b"/star-%2A", "/star-*", "/star-a"),
        ("/?q=é".encode(), "/?q=%c3%a9", "/?q=%C3%A8"),
        (b"/?q=%E9", "/?q=%e9", "/?q=%E8"),
        (b"/?q=\xe9", "/?q=%E9", "/?q=%E8"),
        (b"/private", "/open/../private", "/private/../open"),
    ],
)
def test_a_rule_bars_one_address_and_not_its_neighbour(rule, barred, free):
    robots = Robots(b"User-agent: *\nDisallow: " + rule)
    assert (robots.allow(f"http://a.test{barred}"), robots.allow(f"http://a.test{free}")) == (False, True)


def test_links_are_judged_and_asked_for_as_written_and_only_once(web, site):
    web.routes["/robots.txt"] = "User-agent: *\nDisallow: /w?title=Special:\nDisallow: /w?action="
    links = ["/w?title=Special:Log&page=2", "/w?title=%7eTea&action=view", "/w?action=view&title=~Tea"]
    web.routes |= {"/?z=1&a=2": page("Home", *links), links[1]: page("Tea")}
    assert problems(crawl_site(site, web.url("/?z=1&a=2"))) == {"forbidden by robots.txt": 1}
    assert web.paths == ["/?z=1&a=2", links[1]]


def test_the_spelling_outlives_the_run(web, site):
    web.routes |= {"/": page("Home", "/a?z=1&b=2"), "/a?z=1&b=2": page("A")}
    crawl_site(site, web.url(), max_pages=1)
    assert crawl_site(site, web.url()).pages == 2


def test_a_server_that_sorts_the_query_is_no_redirect_loop(web, site):
    web.routes |= {"/?z=1&a=2": redirect(web.url("/?a=2&z=1"), 301), "/?a=2&z=1": page("Home")}
    assert crawl_site(site, web.url("/?z=1&a=2")).pages == 1


def test_a_stored_entry_with_no_spelling_is_asked_for_by_its_key():
    stored = msgspec.msgpack.encode({"url": "http://a.test/?a=1"})
    assert msgspec.msgpack.decode(stored, type=Entry).address == "http://a.test/?a=1"
