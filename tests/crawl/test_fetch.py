"""Limits on one request, against servers that misbehave."""

import gzip
import threading
import tracemalloc
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import repeat

import pytest

from induction.crawl.fetch import retry_after
from induction.page.model import MAX_PAGE_BYTES
from tests.crawl.web import Reply, captures, crawl_site, kept_paths, page, problems

GZIPPED = {"Content-Encoding": "gzip"}


def crawl_past(reply, web, site, **options):
    """Crawl a site with one bad page, which must not cost the good one after it."""
    web.routes |= {"/": page("Home", "/bad", "/good"), "/bad": reply, "/good": page("Good")}
    summary = crawl_site(site, web.url(), **options)
    assert kept_paths(site) == ["/", "/good"]
    return problems(summary)


@pytest.mark.parametrize("pause", [0.05, 30], ids=["dripping", "silent"])
def test_a_stalled_response_times_out(web, site, pause):
    over = threading.Event()

    def stall():
        while not over.wait(pause):
            yield b"x"

    try:
        assert crawl_past(lambda _: Reply(stall()), web, site, timeout=1) == {"timed out": 1}
    finally:
        over.set()


def test_an_endless_body_is_cut_off(web, site):
    assert crawl_past(Reply(repeat(b"x" * 2**16)), web, site) == {"too large": 1}


def test_a_gzip_bomb_is_never_unpacked(web, site):
    bomb = gzip.compress(bytes(2**24)) * 64
    tracemalloc.start()
    try:
        assert crawl_past(Reply(bomb, headers=GZIPPED), web, site) == {"too large": 1}
        assert tracemalloc.get_traced_memory()[1] < 4 * MAX_PAGE_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply("<p>Half a pa", headers={"Content-Length": "999"}), "connection failed"),
        (Reply(gzip.compress(b"<p>Half a page")[:-9], headers=GZIPPED), "damaged gzip"),
        (Reply("x", headers={"Content-Encoding": "br"}), "unrequested encoding"),
        (Reply("%PDF", headers={"Content-Type": "application/pdf"}), "not HTML"),
        (Reply(bytes(99)), "unreadable page"),
        (Reply(status=403), "HTTP 403"),
        (Reply(status=304), "HTTP 304"),
    ],
)
def test_what_is_not_a_whole_page_is_not_kept(web, site, reply, kind):
    assert crawl_past(reply, web, site) == {kind: 1}


def test_a_page_is_stored_decoded_and_without_its_cookie(web, site):
    html = page("Café", "/next").encode()
    web.routes["/"] = Reply(gzip.compress(html), headers={**GZIPPED, "Set-Cookie": "key=secret", "ETag": "é"})
    crawl_site(site, web.url())
    assert captures(site.corpus) == [(web.url(), html)]
    assert b"secret" not in gzip.decompress((site.corpus / "crawl-00001.warc.gz").read_bytes())
    assert not any(request.headers["Cookie"] for request in web.requests)


def test_bytes_after_a_gzip_body_are_left_out(web, site):
    html = page("Home").encode()
    web.routes["/"] = Reply(gzip.compress(html) + b"<!-- cached -->", headers=GZIPPED)
    crawl_site(site, web.url())
    assert captures(site.corpus) == [(web.url(), html)]


def test_the_user_agent_names_the_crawler_and_the_contact(web, site):
    crawl_site(site, web.url(), contact="ops@shop.test")
    (agent,) = {request.headers["User-Agent"] for request in web.requests}
    assert agent.startswith("induction/")
    assert agent.endswith("+ops@shop.test)")


def test_retry_after_is_seconds_or_a_date():
    assert retry_after(" 120 ") == 120
    assert 3500 < retry_after(format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)) <= 3600
    assert [retry_after(value) for value in ("", "soon", "-5", "Wed, 21 Oct 2015 07:28:00 GMT")] == [0] * 4
