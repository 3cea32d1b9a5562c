import pytest

from induction.cli import crawl
from tests.crawl.library import library
from tests.crawl.web import Web, page
from tests.sites import news


@pytest.fixture
def web():
    with Web({"*": library()}) as served:
        yield served


def test_from_an_address_to_rows(run, web):
    articles = {f"/{sample.name}": sample for sample in news.pages(12) if sample.kind == "article"}
    web.routes = {"/": page("Home", *articles)} | {path: sample.html for path, sample in articles.items()}
    crawled = run("crawl", "paper", "--seed", web.url(), "--delay", 0)
    assert crawled.stdout == ""
    assert "13 pages in corpora/paper" in crawled.stderr
    assert "stopped because no link is left" in crawled.stderr
    run("induce", "paper")
    texts = {row["url"]: row["text"] for row in run("apply", "paper").rows}
    assert all(texts[web.url(path)] == sample.text for path, sample in articles.items())


def test_a_saved_graph_starts_another_crawl(run, web, workspace):
    common = ("--seed", web.url("/0"), "--delay", 0, "--max-pages", 15)
    assert "on topic" in run("crawl", "first", *common, "--topic", "sail boat", "--exclude", "coal").stderr
    run("crawl", "second", *common, "--topic-file", "reports/first/topic.yaml", "--freeze")
    first, second = (
        (workspace / "reports" / name / "topic.yaml").read_text() for name in ("first", "second")
    )
    assert "origin: deeper" in first
    assert first == second


def test_the_site_file_gives_defaults_and_progress_is_logged(run, web, workspace, monkeypatch):
    monkeypatch.setattr(crawl, "_LOG_SECONDS", 0)
    (workspace / "corpora/shelf").mkdir()
    (workspace / "corpora/shelf/site.yaml").write_text(f"crawl: {{seeds: ['{web.url('/0')}'], delay: 0}}")
    assert "2 of 3 pages" in run("crawl", "shelf", "--max-pages", 3).stderr


def test_a_failed_seed_needs_a_person_and_no_page_at_all_is_a_failure(run, web):
    bad = ("--seed", web.url("/missing"), "--delay", 0, "--max-pages", 3)
    assert "gave no page: HTTP 404" in run("crawl", "shelf", *bad, status=1).stderr
    assert "gave no page: HTTP 404" in run("crawl", "shelf", *bad, "--seed", web.url("/0"), status=3).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--strategy", "concept"], "needs a topic"),
        (["--exclude", "toy"], "need a topic"),
        (["--topic", "boats.yaml"], "--topic-file boats.yaml"),
        (["--seed", "file:///pages"], "not an address"),
        (["--seed", "http://me:secret@127.0.0.1:99999/"], "'http://…@127.0.0.1:99999/'"),
        (["--delay", "nan"], "must be numbers"),
        (["--contact", "a\r\nb: c"], "one line"),
    ],
)
def test_wrong_usage_makes_no_request(run, web, arguments, message):
    assert message in run("crawl", "shelf", "--seed", web.url(), *arguments, status=2).stderr
    assert web.requests == []


def test_a_seed_is_needed(run):
    assert "--seed URL" in run("crawl", "shelf", status=2).stderr
