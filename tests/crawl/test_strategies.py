from collections import Counter

import pytest

from induction.crawl.concept import MAX_DETOUR
from induction.crawl.topic import read_topic
from induction.crawl.visits import ENOUGH_PAGES
from induction.jobs.induce import induce_pages
from induction.store.versions import WrapperStore
from tests.crawl.library import CHINESE, ENGLISH, library, sailing_share
from tests.crawl.web import crawl_site, kept_paths, name_of, page, tree
from tests.sites import news

SAILING = "The sail of a boat is set to the wind, and the boat leans as the sail fills. " * 3


def sail(site, web, words="sail boat", **options):
    return crawl_site(site, web.url("/0"), topic=read_topic(words), **{"max_pages": 40, **options})


def test_a_sample_spreads_over_patterns_and_prefers_content_to_indexes(web, site):
    samples = news.pages(30)
    articles = [sample.html for sample in samples if sample.kind == "article"]
    index = next(sample.html for sample in samples if sample.kind == "index")
    for n in range(15):
        web.routes[f"/tag/{n}"] = index.replace("</body>", f"<p>{name_of(n)}</p></body>").replace(
            "canonical", ""
        )
    web.routes |= {f"/{('story', 'blog')[n // 15]}/{n}": html for n, html in enumerate(articles)}
    web.routes["/"] = page("Home", *web.routes)
    web.routes = {
        path: html.replace('href="', 'rel="nofollow" href="') if path != "/" else html
        for path, html in web.routes.items()
    }
    crawl_site(site, web.url(), max_pages=21)
    kinds = Counter(path.split("/")[1] for path in kept_paths(site))
    assert min(kinds["story"], kinds["blog"]) >= 8
    assert 1 <= kinds["tag"] <= 3


def test_breadth_first_takes_each_level_in_turn(web, site):
    web.routes["*"] = tree
    crawl_site(site, web.url("/1"), strategy="breadth", max_pages=9)
    assert web.paths == [f"/{n}" for n in range(1, 10)]


def test_best_first_follows_the_links_of_relevant_pages(web, site):
    web.routes |= {"/0": page("Home", "/off", "/on"), "/off": page("Off", "/x"), "/x": page("X")}
    web.routes |= {"/on": page("Boats", "/y", text=SAILING), "/y": page("Y")}
    sail(site, web, strategy="best")
    assert web.paths.index("/y") < web.paths.index("/x")


@pytest.mark.parametrize(("subjects", "words"), [(ENGLISH, "sails boats"), (CHINESE, "帆船 航海")])
def test_the_graph_learns_its_subject_and_the_crawl_keeps_to_it(web, site, subjects, words):
    web.routes["*"] = library(subjects)
    summary = sail(site, web, words)
    assert sailing_share(web.paths) >= 0.8
    learned = {concept.term for concept in summary.graph.concepts if concept.origin == "deeper"}
    assert set(subjects["sailing"].split()[2:]) <= learned
    assert learned.isdisjoint(f"{subjects['baking']} {subjects['mining']}".split())


def test_breadth_first_on_the_same_site_does_not(web, site):
    web.routes["*"] = library()
    sail(site, web, strategy="breadth")
    assert sailing_share(web.paths) < 0.5


def test_a_frozen_graph_stays_and_a_resumed_one_goes_on(web, site):
    web.routes["*"] = library()
    assert sail(site, web, max_pages=10, frozen=True).graph == read_topic("sail boat")
    grown = sail(site, web, max_pages=30).graph
    assert len(grown.concepts) > 2
    assert sail(site, web, max_pages=30).graph == grown
    assert sail(site, web, "bread", max_pages=30).graph == read_topic("bread")


@pytest.mark.parametrize(("gap", "is_reached"), [(MAX_DETOUR, True), (MAX_DETOUR + 1, False)])
def test_a_few_off_topic_pages_are_crossed(web, site, gap, is_reached):
    web.routes |= {f"/{n}": page(name_of(n), f"/{n + 1}") for n in range(gap + 1)}
    web.routes[f"/{gap + 1}"] = page("Boats", text=SAILING)
    summary = sail(site, web)
    assert (f"/{gap + 1}" in web.paths) == is_reached
    assert ("too far from the topic" in summary.stop) != is_reached


def test_a_host_gets_a_wrapper_that_masks_its_navigation(web, site):
    web.routes["*"] = library()
    sail(site, web, max_pages=ENOUGH_PAGES + 2)
    wrapper = WrapperStore(site.store.folder / "hosts" / web.host.replace(":", "_")).load()
    assert any("menu" in xpath for xpath in wrapper.noise)
    assert site.store.load().noise == wrapper.noise


def test_the_users_wrapper_is_never_replaced(web, site):
    own = induce_pages(site, [sample.page for sample in news.pages(6)]).wrapper
    web.routes["*"] = library()
    sail(site, web, max_pages=ENOUGH_PAGES + 2)
    assert (site.store.versions(), site.store.load()) == ([1], own)
    assert list(site.store.folder.glob("hosts/*/v0001.yaml"))


def test_a_host_with_poor_links_does_not_share_the_budget_equally(web, other_web, site):
    web.routes["*"], other_web.routes["*"] = library(), tree
    crawl_site(site, web.url("/0"), other_web.url("/1"), topic=read_topic("sail boat"), max_pages=20)
    assert len(other_web.paths) <= 3
