"""Many sites in one archive."""

from pathlib import Path

import pytest

from induction import apply_all
from induction.errors import InductionError
from induction.jobs import shared_crawl as module
from induction.jobs.shared_crawl import induce_all
from induction.sources.tally import Tally
from tests.archives import by_record, html, http, put, record, sample_records
from tests.sites import bookshop, news

NEWS, SHOP = "harbourpost.example", "inkwell.example"


@pytest.fixture
def crawl(workspace):
    mixed = [sample for pair in zip(news.pages(8), bookshop.pages(8), strict=False) for sample in pair]
    stray = record(http(html(1)), "https://stray.example/")
    put(workspace / "crawl.warc.gz", by_record([stray, *sample_records(mixed)]))
    return mixed


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_host_with_enough_pages_is_induced_and_applied(crawl, run, jobs):
    tally = Tally()
    outcomes = list(induce_all(["crawl.warc.gz"], jobs=jobs, tally=tally))
    assert [(outcome.site, outcome.induced.wrapper.version) for outcome in outcomes] == [(NEWS, 1), (SHOP, 1)]
    assert tally.skipped == {"host with under 5 pages": 1}
    done = run("apply", "--all", "crawl.warc.gz")
    assert [(row["url"], row["site"]) for row in done.rows] == [(s.url, s.url.split("/")[2]) for s in crawl]
    assert [row["text"] for row in done.rows[:2]] == [sample.text for sample in crawl[:2]]
    assert "1 no wrapper" in done.stderr


def test_a_site_that_has_the_host_keeps_it(crawl, run):
    run("induce", "news")
    assert [outcome.site for outcome in induce_all(["crawl.warc.gz"], jobs=1)] == [SHOP, "news"]


def test_only_so_many_pages_of_a_host_are_kept_whatever_their_order(crawl, workspace, monkeypatch):
    monkeypatch.setattr(module, "KEPT_PAGES", 6)
    put(workspace / "reversed.warc", b"".join(sample_records(crawl[::-1] * 2)))
    first, second = (
        next(induce_all([name], jobs=1, workspace=workspace / f"{name}.d")).induced.wrapper.provenance.sample
        for name in ("crawl.warc.gz", "reversed.warc")
    )
    assert (first, len(first)) == (second, 6)


def test_no_host_with_enough_pages(crawl):
    with pytest.raises(InductionError, match="no host has 50 different pages"):
        list(induce_all(["crawl.warc.gz"], min_pages=50))


def test_files_are_routed_by_the_address_that_they_declare_with_or_without_www(run, workspace):
    run("induce", "news")
    page = news.pages(1)[0].html.replace("https://", "https://WWW.")
    assert [row.site for row in apply_all([put(workspace / "a.html", page.encode())])] == ["news"]


def test_a_host_of_two_sites_is_not_guessed(run):
    run("induce", "news")
    run("induce", "copy", "corpora/news")
    [row] = run("apply", "--all", "corpora/news/0001.html", status=3).rows
    assert "copy and news share this host" in row["problems"][0]
    Path("corpora/news/site.yaml").write_text(f"hosts: [{NEWS}]")
    assert run("apply", "--all", "corpora/news/0001.html").rows[0]["site"] == "news"
