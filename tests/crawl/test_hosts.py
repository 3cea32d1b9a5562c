"""Politeness. Waits are checked as lower bounds, which no slow machine can break."""

import time
from itertools import pairwise

import pytest

from induction.crawl import hosts
from induction.crawl.state import open_database
from tests.crawl.web import Reply, crawl_site, in_turn, kept_paths, page, problems, redirect

FORBID_A = "User-agent: *\nDisallow: /a"


@pytest.fixture(autouse=True)
def three_pages(web):
    web.routes |= {"/": page("Home", "/a", "/b"), "/a": page("A"), "/b": page("B")}


def gaps(requests):
    return [later.time - earlier.time for earlier, later in pairwise(requests)]


@pytest.mark.parametrize(
    "rules",
    [
        FORBID_A,
        "\ufeff" + FORBID_A.replace("\n", "\r\n"),
        "User-agent: *\nDisallow: /\n\nUser-agent: Induction\nDisallow: /a",
        "User-agent: *\nDisallow: /\n\nUser-agent: induction/0.1 # us\nDisallow: /a",
        f"User-agent: in\nAllow: /\n\nUser-agent: inductionbot\nAllow: /\n\n{FORBID_A}",
        "User-agent: *\nDisallow: /\nAllow: /$\nAllow: /*b",
        "#" * 499 * 1024 + f"\n{FORBID_A}\n" + "#" * 2**20,
    ],
    ids=["plain", "bom", "own group", "with a version", "like names", "longest match", "huge"],
)
def test_robots_rules_are_obeyed(web, site, rules):
    web.routes["/robots.txt"] = rules
    assert problems(crawl_site(site, web.url())) == {"forbidden by robots.txt": 1}
    assert web.paths == ["/", "/b"]


def test_robots_is_followed_through_five_redirects(web, site):
    chain = ["/robots.txt", "/1", "/2", "/3", "/4", "/5"]
    web.routes |= {path: redirect(target) for path, target in pairwise(chain)} | {"/5": FORBID_A}
    crawl_site(site, web.url())
    assert kept_paths(site) == ["/", "/b"]


@pytest.mark.parametrize("reply", [Reply(FORBID_A, 401), Reply(FORBID_A, 403), redirect("/robots.txt")])
def test_an_unavailable_robots_file_allows_everything(web, site, reply):
    web.routes["/robots.txt"] = reply
    assert crawl_site(site, web.url()).pages == 3


@pytest.mark.parametrize("status", [429, 500, 501, 503])
def test_an_unreachable_robots_file_allows_nothing_until_it_is_back(web, site, status):
    web.routes["/robots.txt"] = Reply(status=status)
    assert f"robots.txt cannot be read: HTTP {status}" in crawl_site(site, web.url()).warnings[0]
    assert {request.path for request in web.requests} == {"/robots.txt"}
    del web.routes["/robots.txt"]
    assert crawl_site(site, web.url()).pages == 3


def test_a_redirect_does_not_get_round_robots(web, site):
    web.routes |= {"/robots.txt": FORBID_A, "/": page("Home", "/b"), "/b": redirect("/a")}
    crawl_site(site, web.url())
    assert web.paths == ["/", "/b"]


@pytest.mark.parametrize(("delay", "crawl_delay"), [(0.1, 0), (0, 0.1)])
def test_the_longer_of_the_two_delays_holds(web, site, delay, crawl_delay):
    web.routes["/robots.txt"] = f"User-agent: *\nCrawl-delay: {crawl_delay}"
    assert crawl_site(site, web.url(), delay=delay).pages == 3
    assert min(gaps(web.requests)) >= 0.099


def test_retry_after_holds_for_the_whole_host(web, site):
    web.routes["/a"] = in_turn(Reply(status=429, headers={"Retry-After": "1"}), page("A"))
    assert crawl_site(site, web.url()).pages == 3
    refused = next(index for index, request in enumerate(web.requests) if request.status == 429)
    assert gaps(web.requests)[refused] >= 0.999


def test_a_long_retry_after_ends_the_run_and_binds_the_next(web, site):
    web.routes["/a"] = Reply(status=503, headers={"Retry-After": str(hosts.MAX_WAIT + 100)})
    assert "asks for a wait" in crawl_site(site, web.url()).warnings[0]
    web.requests.clear()
    assert "take no requests" in crawl_site(site, web.url()).stop
    assert web.requests == []


def test_a_mistyped_retry_after_binds_for_a_week_at_most(web, site):
    web.routes["/a"] = Reply(status=503, headers={"Retry-After": "9" * 400})
    crawl_site(site, web.url())
    with open_database(site.corpus) as database:
        assert 6 < (database.note(f"rest {web.host}", float) - time.time()) / (24 * 3600) <= 7


def test_a_server_error_is_retried_with_backoff_and_again_by_the_next_run(web, site):
    web.routes["/a"] = Reply(status=500)
    assert problems(crawl_site(site, web.url())) == {"HTTP 500": 1}
    first, second = gaps([request for request in web.requests if request.path == "/a"])
    assert first >= 0.019
    assert second >= 0.039
    web.routes["/a"] = page("A")
    assert problems(crawl_site(site, web.url())) == {}
    assert kept_paths(site) == ["/", "/a", "/b"]


def test_a_host_that_is_down_is_left_alone(web, site):
    web.routes = {"/": page("Home", *(f"/{n}" for n in range(20)))}
    web.routes |= {f"/{n}": Reply(status=502) for n in range(20)}
    assert "in a row failed" in crawl_site(site, web.url()).warnings[0]
    assert len(web.paths) == 1 + hosts.MAX_FAILURES_IN_A_ROW * hosts.ATTEMPTS


def test_robots_is_read_again_when_it_has_aged(web, site, monkeypatch):
    monkeypatch.setattr(hosts, "_ROBOTS_LIFETIME", -1)
    web.routes["/robots.txt"] = in_turn("", FORBID_A)
    crawl_site(site, web.url())
    assert web.paths == ["/", "/b"]
