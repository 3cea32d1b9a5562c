"""Forecasts, from pages handed straight to the strategy."""

import pytest

from induction.crawl.concept import STARTING_WEIGHTS, ConceptGuided, ConceptState
from induction.crawl.reading import VisitedPage
from induction.crawl.state import Entry, LinkEvidence, combined
from induction.crawl.topic import Concept, Graph
from induction.page.parse import parse_html
from tests.crawl.web import page

GRAPH = Graph((Concept("sail"), Concept("boat")), (Concept("toy"),), (Concept("regatta"),))
ON, OFF = "A boat needs a sail, and a sail needs a boat. " * 9, "The oven is hot and the bread is in. " * 9


def read(strategy, html, entry=None, noise=()):
    """The entries of the page's links, by path."""
    entry = entry or Entry("http://a.test/", is_seed=True)
    reading = VisitedPage(entry.url, parse_html(html, entry.url), noise)
    found = zip(reading.links, strategy.learn(entry, reading), strict=True)
    return {link.url.removeprefix("http://a.test"): Entry(link.url, evidence=seen) for link, seen in found}


@pytest.fixture
def strategy():
    return ConceptGuided(ConceptState(GRAPH), frozen=True)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ('<a href="/1">Boats</a>', '<a href="/2">Goats</a>'),
        ('<a href="/boat">More</a>', '<a href="/goat">More</a>'),
        ('On sails: <a href="/1">More</a>', 'On nails: <a href="/2">More</a>'),
        ('<a href="/1">Regatta</a>', '<a href="/2">Sonata</a>'),
        ('<a href="/1">Tin boat</a>', '<a href="/2">Toy boat</a>'),
    ],
    ids=["anchor", "address", "context", "forecast node", "exclusive word"],
)
def test_what_raises_a_forecast(strategy, better, worse):
    first, second = map(strategy.priority, read(strategy, f"<p>{better}</p><p>{worse}</p>").values())
    assert first > second


def test_the_block_and_the_page_that_hold_a_link_count(strategy):
    blocks = [
        f'<section><p>{text}</p><p><a href="/{n}">More</a></p></section>' for n, text in enumerate((ON, OFF))
    ]
    links = read(strategy, "<hr>".join(blocks))
    assert strategy.priority(links["/0"]) > strategy.priority(links["/1"])
    elsewhere = read(strategy, page("Bread", "/2", text=OFF), Entry("http://a.test/bread"))
    assert strategy.priority(links["/1"]) > strategy.priority(elsewhere["/2"])


def test_fetches_teach_which_links_pay(strategy):
    links = read(strategy, page("Home", *(f"/{folder}/{n}" for folder in "xy" for n in range(4))))
    assert strategy.priority(links["/x/3"]) == strategy.priority(links["/y/3"])
    for n in range(3):
        read(strategy, page("One", text=OFF), links[f"/x/{n}"])
        read(strategy, page("Two", text=ON), links[f"/y/{n}"])
    assert strategy.priority(links["/y/3"]) > 2 * strategy.priority(links["/x/3"])
    assert strategy.state().weights != STARTING_WEIGHTS
    assert sum(band.pages for band in strategy.state().bands) == 6


def test_navigation_inherits_nothing_from_its_pages(strategy):
    html = f'<div id="menu"><a href="/1">More</a></div>{page("Boats", "/2", text=ON)}'
    before, after = read(strategy, html), read(strategy, html, noise=['//div[@id="menu"]'])
    menu = Entry(before["/1"].url, evidence=combined(before["/1"].evidence, after["/1"].evidence))
    assert menu.evidence.parents == 0
    assert strategy.priority(menu) < strategy.priority(after["/2"]) / 10


def test_evidence_stays_small_however_many_pages_link():
    total = LinkEvidence()
    for n in range(500):
        total = combined(total, LinkEvidence(anchor=(f"a{n}",), context=(f"c{n}",), blocks=(n,), parents=1))
    assert total.parents == 500
    assert len(total.anchor + total.context + total.blocks) <= 60
