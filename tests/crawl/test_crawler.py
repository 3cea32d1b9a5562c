"""The loop, and what it leaves when it stops or is killed."""

import asyncio
import subprocess
import sys
import threading

import httpx
import pytest

from induction.crawl import archive, crawler
from induction.crawl.fetch import Fetcher
from induction.crawl.plan import Plan
from induction.crawl.state import open_database
from induction.crawl.strategies import PatternSampler, Strategy
from induction.errors import InductionError
from induction.jobs.crawl import crawl
from tests.crawl.web import captures, crawl_site, kept_paths, name_of, page, problems, tree


def test_hosts_are_fetched_at_once(web, other_web, site):
    both_asked = threading.Barrier(2, timeout=20)
    for served in (web, other_web):
        served.routes["/"] = lambda _: page(f"Home {both_asked.wait()}")
    summary = crawl_site(site, web.url(), other_web.url())
    assert (summary.pages, both_asked.broken) == (2, False)


def test_no_more_than_eight_hosts_are_asked_at_once(site):
    open_now, counts = set(), []

    async def resolve(host):
        return ["127.0.0.1"]

    async def answer(request):
        open_now.add(host := request.headers["host"])
        await asyncio.sleep(0)
        counts.append(len(open_now))
        open_now.remove(host)
        return httpx.Response(200, stream=httpx.ByteStream(page(host).encode()))

    seeds = [f"http://{name_of(number)}.test/" for number in range(12)]
    summary = crawl_site(site, *seeds, fetcher=Fetcher("test", 30, resolve, httpx.MockTransport(answer)))
    assert (summary.pages, max(counts)) == (12, 8)


def test_the_budget_is_exact_over_hosts_and_runs(web, other_web, site):
    web.routes["*"] = tree
    other_web.routes["*"] = lambda request: (html := tree(request)) and f"{html}<p>Elsewhere"
    seeds = (web.url("/1"), other_web.url("/1"))
    assert "--max-pages" in crawl_site(site, *seeds, max_pages=7).stop
    assert crawl_site(site, *seeds, max_pages=7).new_pages == 0
    assert crawl_site(site, *seeds, max_pages=12).new_pages == 5
    assert len(web.paths + other_web.paths) == len(captures(site.corpus)) == 12


def test_the_time_limit_ends_a_run(web, site):
    web.routes["*"] = tree
    assert "--max-minutes" in crawl_site(site, web.url("/1"), delay=300, max_minutes=0.005).stop


def test_a_site_that_gives_nothing_is_not_asked_for_ever(web, site, monkeypatch):
    monkeypatch.setattr(crawler, "MAX_FRUITLESS", 5)
    web.routes["/"] = page("Home", *(f"/{n}" for n in range(50)))
    assert "turned the crawler away" in crawl_site(site, web.url()).warnings[0]
    assert len(web.paths) <= 6


@pytest.mark.parametrize("topic", [[], ["--topic", "bake bebi"]], ids=["sample", "concept"])
def test_kill_and_resume(web, site, topic):
    def killing(request):
        if len(web.paths) in (9, 58) and request.path == web.paths[-1]:
            process.kill()
        return tree(request)

    web.routes["*"] = lambda request: (html := killing(request)) and html.replace("<p>", "<p>bake bebi bake")
    command = [sys.executable, "-m", "induction", "crawl", site.name, "--seed", web.url("/1"), *topic]
    statuses = []
    for _ in range(3):
        process = subprocess.Popen([*command, "--delay", "0", "--max-pages", "70"], cwd=site.workspace)
        statuses.append(process.wait())
        captures(site.corpus)
    assert statuses == [-9, -9, 0]
    assert len(web.paths) == 70 + 2
    assert kept_paths(site) == sorted(set(web.paths))
    subprocess.run([sys.executable, "-m", "warcio.cli", "check", *site.corpus.glob("*.gz")], check=True)


def test_a_crash_between_a_file_and_its_commit_repeats_no_page(web, site, monkeypatch):
    def write_and_die(*arguments):
        write(*arguments)
        raise OSError("power cut")

    web.routes["*"], write = tree, archive.Archive._write
    with monkeypatch.context() as patch:
        patch.setattr(archive.Archive, "_write", write_and_die)
        with pytest.raises(OSError, match="power cut"):
            crawl_site(site, web.url("/1"), max_pages=3)
    crawl_site(site, web.url("/1"), max_pages=5)
    assert kept_paths(site) == ["/1", "/2", "/3", "/4", "/5"]


def test_an_interrupt_leaves_the_pages_and_a_report(web, site):
    def interrupt(progress):
        if progress.pages == 3:
            raise KeyboardInterrupt

    web.routes["*"] = tree
    with pytest.raises(KeyboardInterrupt):
        crawl(site, Plan(seeds=(web.url("/1"),), delay=0), interrupt)
    assert kept_paths(site) == ["/1", "/2", "/3"]
    assert "it was interrupted" in (site.reports / "crawl.html").read_text()


def test_pages_of_a_deleted_file_are_fetched_again(web, site, monkeypatch):
    monkeypatch.setattr(archive, "FILE_BYTES", 1)
    web.routes["*"] = tree
    crawl_site(site, web.url("/1"), max_pages=3)
    (site.corpus / "crawl-00002.warc.gz").unlink()
    assert crawl_site(site, web.url("/1"), max_pages=3).new_pages == 1
    assert kept_paths(site) == ["/1", "/2", "/3"]


def test_files_that_the_state_does_not_know_are_never_overwritten(web, site):
    web.routes["/"] = page("Home")
    site.corpus.mkdir(parents=True)
    (site.corpus / "crawl-00001.warc.gz").write_bytes(b"mine")
    crawl_site(site, web.url())
    assert (site.corpus / "crawl-00001.warc.gz").read_bytes() == b"mine"


def test_one_crawl_at_a_time(web, site):
    with open_database(site.corpus), pytest.raises(InductionError, match="another crawl"):
        crawl_site(site, web.url())


def test_damaged_state_is_named(web, site):
    crawl_site(site, web.url())
    (site.corpus / ".crawl" / "frontier.sqlite").write_text("not a database, though long enough for one")
    with pytest.raises(InductionError, match=r"frontier\.sqlite.*start afresh"):
        crawl_site(site, web.url())


def test_a_page_that_trips_the_reader_stops_nothing(web, site, monkeypatch):
    def learn(self, entry, page):
        return Strategy.learn(self, entry, page) if entry.url != web.url("/2") else 1 / 0

    monkeypatch.setattr(PatternSampler, "learn", learn)
    web.routes["*"] = tree
    summary = crawl_site(site, web.url("/1"), max_pages=3)
    assert (summary.pages, problems(summary)) == (3, {"ZeroDivisionError while reading the page": 1})
