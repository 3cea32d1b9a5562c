"""Refreshing a sample."""

import pytest

from induction.errors import InductionError
from induction.jobs.crawl import refresh
from induction.sources.read import read_pages
from induction.store.workspace import Site
from tests.archives import read
from tests.crawl.web import Reply, Web, captures, kept_paths, name_of, page, redirect


@pytest.fixture
def web():
    stories = {f"/story/{n}": page(name_of(n)) for n in range(12)}
    with Web({"/": page("Home", *stories), **stories}) as served:
        yield served


@pytest.fixture
def site(tmp_path, web):
    site = Site("site", tmp_path)
    site.corpus.mkdir(parents=True)
    (site.corpus / "site.yaml").write_text(f"crawl: {{seeds: ['{web.url()}'], max_pages: 10, delay: 0}}")
    assert refresh(site).new == 10
    web.requests.clear()
    return site


def files(site):
    return {path.name: path.read_bytes() for path in site.corpus.glob("*.gz")}


def test_an_unchanged_site_answers_304_and_no_file_changes(web, site):
    before, result = files(site), refresh(site)
    assert [request.status for request in web.requests if request.path in web.routes] == [304] * 10
    assert (result.unchanged, len(result.current), result.needs_person) == (10, 10, False)
    assert files(site) == before


def test_last_modified_is_sent_back_and_the_same_body_is_no_change(web, site):
    date = "Wed, 21 Oct 2015 07:28:00 GMT"
    web.routes["/story/0"] = Reply(page("Dated"), headers={"Last-Modified": date})
    assert [refresh(site).changed, refresh(site).changed] == [1, 0]
    assert [r.headers["If-Modified-Since"] for r in web.requests if r.path == "/story/0"] == [None, date]


def test_commands_read_only_the_newest_capture_and_the_old_one_is_kept(web, site):
    old, web.routes["/story/1"] = web.routes["/story/1"], page("Redesigned")
    assert refresh(site).changed == 1
    bodies = [found.body.decode() for found in read_pages(site.sources())]
    assert (len(bodies), page("Redesigned") in bodies, old in bodies) == (10, True, False)
    assert captures(site.corpus / ".crawl" / "earlier") == [(web.url("/story/1"), old.encode())]


def test_damage_in_a_file_stops_no_refresh_and_stays_in_sight(web, site):
    path = site.corpus / "crawl-00001.warc.gz"
    whole, at = path.read_bytes(), read(path)[0][-2].offset
    path.write_bytes(whole[:at] + bytes(20) + whole[at + 20 :])
    web.routes["/story/1"] = page("Redesigned")
    assert refresh(site).changed == 1
    pages, tally = read(site.corpus)
    assert (len(pages), tally.damaged) == (9, 1)


def test_pages_that_have_gone_or_moved_are_made_up_for(web, site):
    web.routes |= {"/story/1": None, "/story/2": redirect("/moved", 301), "/moved": web.routes["/story/2"]}
    assert refresh(site).gone == 2
    paths = kept_paths(site)
    assert (len(paths), "/moved" in paths, {"/story/1", "/story/2"} & set(paths)) == (10, True, set())


def test_a_few_newly_linked_pages_join(web, site):
    web.routes |= {
        "/": page("Home", "/story/50", "/story/51"),
        "/story/50": page("New"),
        "/story/51": page("Newer"),
    }
    assert refresh(site).new == 1
    assert "/story/50" in kept_paths(site)


def test_an_outage_loses_nothing_and_needs_a_person(web, site):
    before, web.routes["/robots.txt"] = files(site), Reply(status=501)
    result = refresh(site)
    assert (result.needs_person, result.current, files(site)) == (True, frozenset(), before)


def test_a_site_that_answers_404_everywhere_keeps_its_sample(web, site):
    before, web.routes = files(site), {}
    assert refresh(site).needs_person
    assert files(site) == before


def test_no_crawl_section(tmp_path):
    with pytest.raises(InductionError, match="no crawl section"):
        refresh(Site("site", tmp_path))
