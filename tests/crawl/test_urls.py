import random

import pytest

from induction.crawl import urls
from induction.crawl.urls import CrawlScope, could_be_page, key_of, looks_endless, normalise, url_pattern


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("HTTP://Shop.Test:80", "http://shop.test/"),
        ("https://shop.test:443/a/../b/./c#top", "https://shop.test/b/c"),
        ("http://shop.test:8080/%7euser/%2f", "http://shop.test:8080/~user/%2F"),
        ("http://bücher.test/é b", "http://xn--bcher-kva.test/%C3%A9%20b"),
        ("http://shop.test/?b=2&a=9&a=1&utm_source=mail&", "http://shop.test/?a=9&a=1&b=2"),
        ("http://shop.test/a;jsessionid=F00?PHPSESSID=1&id=7", "http://shop.test/a?id=7"),
        ("http://shop.test/?sid=0123456789abcdef0123&t=4", "http://shop.test/?t=4"),
        (
            "http://shop.test/?sid=42&s=internationalisation",
            "http://shop.test/?s=internationalisation&sid=42",
        ),
        ("http://shop.test/?print", "http://shop.test/?print"),
        ("http://[::1]:81/", "http://[::1]:81/"),
    ],
)
def test_one_spelling(written, normal):
    assert key_of(written) == normal


@pytest.mark.parametrize(
    "query", ["b=2&a=1", "t=Special:Search&&q=a+b%20c", "f[]=%7e|%e9&a", "u=http://a/?b"]
)
def test_the_query_to_ask_for_is_as_written(query):
    assert normalise(f"http://a.test/?utm_source=x&{query}#top") == f"http://a.test/?{query}"


def test_a_key_is_spelled_as_stored_crawls_have_it():
    assert key_of("http://a.test/?z=%7e%e9&&f[]=a|'é") == "http://a.test/?f%5B%5D=a%7C%27%C3%A9&z=~%E9"


@pytest.mark.parametrize(
    "written",
    [
        "mailto:a@shop.test",
        "file:///x",
        "/relative",
        "http://",
        "http://[bad",
        "http://a:99999/",
        "http://u:p@a/",
    ],
)
def test_what_cannot_be_crawled(written):
    assert normalise(written) is None


def test_any_text_is_refused_or_reaches_a_fixed_spelling():
    pieces = [*"/?&=#%:;[]@. \\é\t", "..", "%2e", "%41", "%zz", "xn--", "a", "9", "sid=", "utm_a=", "\ud800"]
    chance = random.Random(0)
    for _ in range(3000):
        start = chance.choice(["http://", "https://a.test/"])
        if url := normalise(start + "".join(chance.choices(pieces, k=chance.randrange(9)))):
            assert normalise(url) == url
            assert key_of(key_of(url)) == key_of(url)
            assert url_pattern(url)


@pytest.mark.parametrize(
    ("longest", "more"),
    [
        ("a" * (urls.MAX_URL_LENGTH - len("http://a.test/")), "a"),
        ("/".join(map(str, range(urls.MAX_PATH_DEPTH))), "/a"),
        ("a/b/" * urls.MAX_SEGMENT_REPEATS, "a"),
        ("?" + "&".join(["a=1"] * urls.MAX_PARAMETERS), "&a=1"),
    ],
)
def test_limits_on_an_address(longest, more):
    assert not looks_endless(f"http://a.test/{longest}")
    assert looks_endless(f"http://a.test/{longest}{more}")


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/news/2024/a-story?p=2", "/news/9/*?p"),
        ("/about/", "/*"),
        ("/a-long-slug-of-words/index.html", "/*/*"),
        ("/book/17.html", "/book/9"),
    ],
)
def test_patterns(path, pattern):
    assert url_pattern(f"http://a.test{path}") == f"a.test{pattern}"


def test_downloads_are_not_pages():
    assert not could_be_page("http://a.test/scan.PDF")
    assert could_be_page("http://a.test/wiki/Node.js")


def test_scope():
    scope = CrawlScope(["www.a.test", "*.b.test", "[::1]:81"])
    assert all(host in scope for host in ("a.test", "www.a.test", "www.b.test", "x.b.test", "[::1]:81"))
    assert not any(host in scope for host in ("x.a.test", "a.test:81", "a.test.c.test", "notb.test"))
