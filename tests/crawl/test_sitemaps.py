import gzip
import random

import pytest

from induction.crawl.sitemaps import MAX_ADDRESSES, read_sitemap
from tests.crawl.web import Reply, crawl_site, kept_paths, page


def sitemap(tag, *addresses):
    entries = "".join(f"<{tag}><loc> {address} </loc></{tag}>" for address in addresses)
    return f'<?xml version="1.0"?><set xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</set>'


def test_unlinked_pages_are_found_through_an_index_that_robots_names(web, other_web, site):
    web.routes |= {"/": page("Home"), "/a": page("A"), "/robots.txt": f"Sitemap: {web.url('/index.xml')}"}
    web.routes["/index.xml"] = sitemap("sitemap", web.url("/index.xml"), web.url("/part.xml.gz"))
    web.routes["/part.xml.gz"] = Reply(gzip.compress(sitemap("url", web.url("/a"), other_web.url()).encode()))
    crawl_site(site, web.url())
    assert kept_paths(site) == ["/", "/a"]
    assert other_web.requests == []


def test_the_usual_place_is_tried_when_robots_names_none(web, site):
    web.routes |= {"/": page("Home"), "/a": page("A"), "/sitemap.xml": sitemap("url", web.url("/a"))}
    assert crawl_site(site, web.url()).pages == 2


@pytest.mark.parametrize(
    "text", ["\ufeff\n" + sitemap("url", "http://a.test/"), "\ufeffhttp://a.test/\r\n\r\n"]
)
def test_forms_of_a_sitemap(text):
    assert read_sitemap(text.encode()).pages == ["http://a.test/"]


RSS = """<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><link>http://a.test/</link>
<image><url>http://a.test/logo</url><link>http://a.test/</link></image>
<item><atom:link href="http://a.test/feed"/><link> <![CDATA[http://a.test/blog/1?b&a]]> </link></item>
<item><guid>http://a.test/blog/2</guid></item>
<item><guid isPermaLink="false">http://a.test/?p=3</guid></item><item><guid>4</guid></item>
</channel></rss>"""
RDF = """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
<item><link>http://a.test/blog/1?b&amp;a</link></item><item><link>/blog/2</link></item></r:RDF>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><link href="http://a.test/"/>
<entry><link rel="replies" href="comments"/><link href="1?b&amp;a"/></entry>
<entry><link type="application/pdf" href="paper"/><link rel="alternate" type="text/html" href="2"/></entry>
<entry><source><link href="http://a.test/elsewhere"/></source></entry></feed>"""
TEXT = "http://a.test/blog/1?b&a\r# more\r\n\n http://a.test/blog/2 "


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("text", [RSS, RDF, ATOM, TEXT], ids=["RSS 2", "RSS 1", "Atom", "text"])
def test_a_feed_gives_the_page_of_each_entry(text, pack):
    found = read_sitemap(pack(text.encode()), "http://a.test/feeds/all")
    assert found.pages == ["http://a.test/blog/1?b&a", "http://a.test/blog/2"]


def test_a_feed_that_robots_names_is_crawled(web, site):
    web.routes |= {"/": page("Home"), "/blog/1?b&a": page("One"), "/blog/2": page("Two")}
    web.routes["/robots.txt"] = f"Sitemap: {web.url('/feed.rss?type=all&page=1')}"
    web.routes["/feed.rss?type=all&page=1"] = Reply(ATOM, headers={"Content-Type": "application/atom+xml"})
    assert crawl_site(site, web.url()).pages == 3


def test_entities_read_no_file(tmp_path):
    (tmp_path / "secret").write_text("http://a.test/secret")
    doctype = f'<!DOCTYPE s [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert read_sitemap(f"{doctype}<s><url><loc>&e;</loc></url></s>".encode()).pages == []


def test_addresses_past_the_limit_are_not_read():
    assert len(read_sitemap(b"http://a.test/\n" * (MAX_ADDRESSES + 1)).pages) == MAX_ADDRESSES


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_bytes_past_the_limit_are_not_read(web, site, pack):
    padding = " " * 2**20
    lines = [web.url("/early"), padding * 49, web.url("/late"), padding, web.url("/past")]
    web.routes |= {"/": page("Home"), "/early": page("Early"), "/late": page("Late"), "/past": page("Past")}
    web.routes["/sitemap.xml"] = Reply(pack("\n".join(lines).encode()))
    crawl_site(site, web.url())
    assert kept_paths(site) == ["/", "/early", "/late"]


def test_a_damaged_sitemap_gives_what_it_can():
    whole, chance = sitemap("url", *(f"http://a.test/{n}" for n in range(9))).encode(), random.Random(0)
    for _ in range(200):
        cut = chance.randrange(len(whole))
        assert len(read_sitemap(whole[:cut] + chance.randbytes(3)).pages) >= whole[:cut].count(b"</url>")
