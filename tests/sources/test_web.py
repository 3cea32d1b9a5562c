"""http:// sources, against a server on loopback."""

import gzip
import json
import zlib

import brotli
import pytest

from induction.errors import InductionError
from induction.page.metadata import Origin
from induction.page.model import MAX_PAGE_BYTES
from induction.page.parse import parse
from tests.archives import bodies, by_record, html, page_records, read, tarred, zipped
from tests.crawl.web import Reply, Web, redirect
from tests.sources.codecs import zstd

ENCODERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda body: brotli.compress(body, quality=4),
    "zstd": zstd.compress,
}


@pytest.fixture
def web():
    with Web() as served:
        yield served


def served(web, path, body, content_type="text/html", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    web.routes[path] = Reply(body, headers={"Content-Type": content_type, **named})
    return read(web.url(path))


def test_an_archive_is_asked_for_once_and_the_password_is_not_shown(web):
    web.routes["/a.warc.gz"] = Reply(by_record(page_records(2)))
    pages, _ = read(f"http://user:secret@{web.host}/a.warc.gz")
    assert bodies(pages) == [html(0), html(1)]
    assert (pages[0].source, pages[0].url) == (web.url("/a.warc.gz#0"), "https://a.example/0")
    assert [request.headers["Authorization"] for request in web.requests] == ["Basic dXNlcjpzZWNyZXQ="]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "not found"),
        (Reply(status=403), "cannot be read: HTTP 403"),
        (Reply("<p>Half", status=206), "cannot be read: HTTP 206"),
        (Reply("<p>Half", headers={"Content-Length": "99"}), "cannot be read: peer closed"),
        (redirect("/a?token=secret"), "cannot be read: Exceeded"),
        (redirect("mailto:a@a.example"), "cannot be read"),
    ],
)
def test_a_failure_stops_the_run_and_shows_no_secret(web, reply, cause):
    web.routes["*"] = reply
    with pytest.raises(InductionError, match=f"^{web.url('/a')}: {cause}") as raised:
        read(f"http://user:secret@{web.host}/a?token=secret")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("content_type", ["text/html", "text/plain"])
def test_the_headers_charset_outranks_the_pages(web, content_type):
    body = "<meta charset=utf-8><p>Привет".encode("koi8-r")
    [page], _ = served(web, "/a.html", body, f"{content_type}; charset=KOI8-R")
    assert parse(page).body.findtext("p") == "Привет"


@pytest.mark.parametrize(
    ("path", "content_type", "is_page"),
    [
        ("/wiki/Node.js", "text/html", True),
        ("/wiki/File:Maps.zip", "TEXT/HTML; charset=utf-8", True),
        ("/about/format.warc", "application/xhtml+xml", True),
        ("/a.html", "binary/octet-stream", True),
        ("/about", "", True),
        ("/a.html", "application/json", False),
        ("/logo", "image/svg+xml", False),
        ("/notes", "text/plain", False),
    ],
)
def test_the_type_says_whether_it_is_a_page(web, path, content_type, is_page):
    pages, tally = served(web, path, b"<p>Words</p>", content_type)
    assert (len(pages), tally.skipped["not HTML"], tally.damage) == (is_page, not is_page, [])


@pytest.mark.parametrize("content_type", ["text/html", "application/x-anything"])
def test_a_container_is_known_by_its_bytes_whatever_the_type(web, content_type):
    rows = json.dumps([{"html": html(0).decode()}]).encode()
    for content in (page_records(1)[0], zipped({"a.html": html(0)}), tarred({"a.html": html(0)}), rows):
        assert bodies(served(web, "/download", content, content_type)[0]) == [html(0)]
    [page], _ = served(web, "/a.html.gz", gzip.compress(html(0)), content_type)
    assert (page.body, page.url) == (html(0), web.url("/a.html.gz"))


def test_the_address_is_where_the_redirects_end_less_its_secrets(web):
    web.routes["/old?id=1"] = redirect("/new/page?signature=secret")
    web.routes["/new/page?signature=secret"] = '<link rel="canonical" href="https://b.example/"><p>A</p>'
    [page], _ = read(f"http://user:secret@{web.host}/old?id=1#top")
    assert page.url == Origin.of(parse(page)).base == web.url("/new/page")


@pytest.mark.parametrize("coding", ENCODERS)
def test_the_content_encoding_is_undone(web, coding):
    encode = ENCODERS[coding]
    assert bodies(served(web, "/a", encode(html(1)) + b"\n", Content_Encoding=coding)[0]) == [html(1)]
    archive = encode(b"".join(page_records(3000)))
    pages, tally = served(web, "/a.warc", archive, "application/warc", Content_Encoding=coding)
    assert (bodies(pages), tally.damage) == ([html(n) for n in range(3000)], [])


@pytest.mark.parametrize("coding", ENCODERS)
@pytest.mark.parametrize("content_type", ["text/html", "application/octet-stream"])
def test_a_cut_encoding_is_never_a_page(web, coding, content_type):
    cut = ENCODERS[coding](html(1) * 20)[:-6]
    [page], tally = served(web, "/a.html", cut, content_type, Content_Encoding=coding)
    assert "cut short" in page.problem
    assert tally.damaged == 1


def test_a_page_that_expands_past_the_limit_is_refused(web):
    [page], _ = served(web, "/a", gzip.compress(bytes(MAX_PAGE_BYTES + 1), 1), Content_Encoding="gzip")
    assert "larger than the limit" in page.problem
