"""Which links are followed: scope, nofollow, redirects, copies and traps."""

import pytest

from induction.crawl import reading, visits
from tests.crawl.web import Reply, crawl_site, kept_paths, name_of, page, problems, redirect

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


def test_other_hosts_are_visited_only_when_named(web, other_web, site):
    web.routes |= {"/": page("Home", other_web.url("/a"), "/away"), "/away": redirect(other_web.url("/b"))}
    other_web.routes["/a"] = page("A")
    assert problems(crawl_site(site, web.url())) == {"redirect to another host": 1}
    assert other_web.requests == []
    wider = type(site)("wider", site.workspace)
    crawl_site(wider, web.url(), hosts=(other_web.url(),))
    assert sorted(other_web.paths) == ["/a", "/b"]


def test_a_seed_that_has_moved_takes_the_crawl_along_in_every_run(web, other_web, site):
    web.routes["/"] = redirect(other_web.url("/new"), 301)
    other_web.routes |= {"/new": page("Home", "a", "b"), "/a": page("A"), "/b": page("B")}
    assert crawl_site(site, web.url(), max_pages=2).pages == 2
    assert crawl_site(site, web.url()).warnings == []
    assert kept_paths(site) == ["/a", "/b", "/new"]


@pytest.mark.parametrize(
    ("home", "follows"),
    [
        ('<a rel="ugc NoFollow" href="/a">A</a>', False),
        (page("Home", "/a", head='<meta name="ROBOTS" content="noindex, nofollow">'), False),
        (page("Home", "/a", head='<meta name="induction" content="none">'), False),
        (page("Home", "/a", head='<meta name="otherbot" content="nofollow">'), True),
        (page("Home", "/a", head='<meta name="robots" content="max-image-preview: none">'), True),
        (Reply(page("Home", "/a"), headers={"X-Robots-Tag": "nofollow"}), False),
        (Reply(page("Home", "/a"), headers={"X-Robots-Tag": "otherbot: nofollow"}), True),
        ('<meta http-equiv="Refresh" content="0; URL=\'/a\'">', True),
        ('<frameset><frame src="a"></frameset>', True),
        ('<base href="/x/y/"><a href="../../a"><img alt="A"></a>', True),
    ],
)
def test_what_counts_as_a_link(web, site, home, follows):
    web.routes["/"] = home
    crawl_site(site, web.url())
    assert web.paths == (["/", "/a"] if follows else ["/"])


def test_a_page_is_kept_under_the_address_that_redirects_end_at(web, site):
    web.routes |= {
        "/": page("Home", "/old", "/older"),
        "/new/": page("New", "next"),
        "/new/next": page("Next"),
    }
    web.routes |= {"/old": redirect("/new/#top"), "/older": redirect("/old")}
    crawl_site(site, web.url())
    assert kept_paths(site) == ["/", "/new/", "/new/next"]
    assert web.paths.count("/new/") == 1


@pytest.mark.parametrize(
    ("route", "requests"),
    [
        (lambda request: redirect("/x"), 1),
        (lambda request: redirect("/y" if request.path == "/x" else "/x"), 2),
        (lambda request: redirect(request.path + "x"), 1 + visits.MAX_REDIRECTS),
    ],
    ids=["to itself", "in a circle", "onwards for ever"],
)
def test_a_redirect_loop_ends(web, site, route, requests):
    web.routes |= {"/": page("Home", "/x"), "/robots.txt": "", "/sitemap.xml": "", "*": route}
    assert problems(crawl_site(site, web.url())) == {"redirect loop": 1}
    assert len(web.paths) == 1 + requests


def test_a_server_that_insists_on_a_session_id_gets_it(web, site):
    web.routes |= {"/": redirect("/?PHPSESSID=1"), "/?PHPSESSID=1": page("Home", "/?PHPSESSID=2")}
    crawl_site(site, web.url())
    assert kept_paths(site) == ["/"]


def test_session_ids_of_an_unknown_name_give_copies_whose_links_are_dropped(web, site):
    web.routes["*"] = lambda _: page("Home", f"/?visit={len(web.requests)}")
    assert problems(crawl_site(site, web.url())) == {"copy of another page": 1}


def test_a_canonical_address_makes_copies_only_of_the_same_content(web, site):
    canonical = '<link rel="canonical" href="/">'
    story, other = (
        "The ferry sailed at dawn, and was back by noon. " * 9,
        "The bridge is shut this week. " * 9,
    )
    web.routes["/"] = page("Ferry", "/?print", "/bridge", text=story, head=canonical)
    web.routes["/?print"] = page("Ferry", ("/", "Back"), text=story, head=canonical)
    web.routes["/bridge"] = page("Bridge", text=other, head=canonical)
    crawl_site(site, web.url())
    assert kept_paths(site) == ["/", "/bridge"]


def test_an_endless_calendar_is_left_and_the_rest_is_fetched(web, site):
    def calendar(request):
        if request.path.startswith("/calendar"):
            month = int(request.path.partition("=")[2])
            return page(f"{MONTHS[month % 12]} {month // 12}", *(f"/calendar?m={month + d}" for d in (1, -1)))
        return None

    web.routes |= {f"/story/{n}": page(name_of(n), f"/story/{(n + 1) % 30}") for n in range(30)}
    web.routes |= {"/": page("Home", "/calendar?m=24000", "/story/0"), "*": calendar}
    summary = crawl_site(site, web.url(), max_pages=500)
    assert (summary.stop, problems(summary)) == ("no link is left to follow", {"link trap": 2})
    assert summary.pages == 1 + 30 + len(MONTHS) + 2 + visits.MAX_BARREN_LINKS


def test_a_path_that_grows_is_left(web, site):
    web.routes["*"] = lambda request: page(request.path, "more/")
    assert problems(crawl_site(site, web.url())) == {"link trap": 1}


def test_numbered_pages_that_an_index_lists_are_no_trap(web, site):
    web.routes = {f"/{n}": page(f"Reading {n}") for n in range(30)}
    web.routes["/"] = page("Readings", *web.routes)
    assert crawl_site(site, web.url()).pages == 31


def test_a_series_of_data_tables_is_no_trap(web, site, monkeypatch):
    monkeypatch.setattr(visits, "MAX_BARREN_LINKS", 2)
    for day in range(9):
        levels = " ".join(f"{day}.{hour}" for hour in range(24))
        web.routes[f"/{day}"] = page("Tides", f"/{(day + 1) % 9}", text=levels)
    assert crawl_site(site, web.url("/0")).pages == 9


def test_links_past_the_limit_are_not_read(web, site, monkeypatch):
    monkeypatch.setattr(reading, "MAX_LINKS", 2)
    web.routes["/"] = '<a href="/a">A</a> <a href="/b">B</a> <a href="/c">C</a>'
    crawl_site(site, web.url())
    assert web.paths == ["/", "/a", "/b"]
