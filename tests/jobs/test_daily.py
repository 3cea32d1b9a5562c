"""The daily routine on a crawl of several hosts: `nightly`, `apply` and `changes`, with no hand work."""

import json
import os
from dataclasses import replace

import pytest

from induction.store.workspace import present_sources, read_crawl
from tests.archives import by_record, http, put, record
from tests.sites import bookshop, forum, ironmonger, news

SHOP, TOOLS, NEWS = "inkwell.example", ironmonger.product_page(1).url.split("/")[2], "harbourpost.example"


def books(numbers, **options):
    return [bookshop.book_page(number, **options) for number in numbers]


def tools(numbers):
    return [ironmonger.product_page(number) for number in numbers]


def stories(numbers):
    return [news.article(number) for number in numbers]


def arrive(workspace, day, samples, gone=()):
    date = f"2026-05-{day:02}T03:00:00Z"
    records = [record(http(sample.html.encode()), sample.url, date=date) for sample in samples]
    records += [record(http(b"<p>No such page</p>", status=404), sample.url, date=date) for sample in gone]
    path = put(workspace / f"crawl/{day:02}.warc.gz", by_record(records))
    os.utime(path, (day * 86_400,) * 2)
    return path


def routine(run):
    """The night's verdicts, and the day's changes."""
    night = json.loads(run("nightly", "--json", "--jobs", 1).stdout)
    run("apply", "--all", "-o", "rows/", "--jobs", 1)
    return {own["site"]: own["verdict"] for own in night["sites"]}, run("changes", "rows/").rows


def listed(changes):
    return sorted((change["change"], change["url"]) for change in changes)


def added(samples):
    return sorted(("added", sample.url) for sample in samples)


def test_three_days_of_three_hosts(run, workspace):
    first = books(range(1, 17)) + tools(range(1, 13)) + stories(range(1, 13))
    arrive(workspace, 1, first)
    run("induce", "--all", "crawl/", "--jobs", 1)
    verdicts, changes = routine(run)
    assert verdicts == {SHOP: "healthy", TOOLS: "healthy", NEWS: "healthy"}
    assert listed(changes) == added(first)

    book, dropped, new = first[0], first[16], books([17]) + stories([13, 14])
    dearer = replace(book, html=book.html.replace(book.fields["price"], "£99.95"))
    arrive(workspace, 2, [dearer, *first[1:16], *first[17:], *new], gone=[dropped])
    verdicts, changes = routine(run)
    assert set(verdicts.values()) == {"healthy"}
    assert listed(changes) == [*added(new), ("changed", book.url), ("removed", dropped.url)]
    [changed] = [change["fields"] for change in changes if change["change"] == "changed"]
    assert changed == {"price": {"old": book.fields["price"], "new": "£99.95"}}

    redesigned = books(range(1, 19), redesign=True)
    redesigned[0] = replace(redesigned[0], html=redesigned[0].html.replace(book.fields["price"], "£99.95"))
    arrive(workspace, 3, [*redesigned, *first[17:]])
    verdicts, changes = routine(run)
    assert verdicts == {SHOP: "repaired", TOOLS: "healthy", NEWS: "healthy"}
    # The new theme writes its dates otherwise.
    before = books(range(1, 18))
    assert listed(changes) == [*added(redesigned[-1:]), *(("changed", own.url) for own in before)]
    assert [change["fields"] for change in changes[:-1]] == [
        {"published": {"old": old.fields["published"], "new": new.fields["published"]}}
        for old, new in zip(before, redesigned, strict=False)
    ]


@pytest.fixture
def two_hosts(run, workspace):
    arrive(workspace, 1, books(range(1, 9)) + stories(range(1, 9)) + forum.pages()[:2])
    run("induce", "--all", "crawl/01.warc.gz", "--jobs", 1)


def test_a_source_that_nightly_is_given_is_remembered(two_hosts, run, workspace):
    new = stories([9])
    arrive(workspace, 2, new)
    run("nightly", "crawl/02.warc.gz", "--dry-run", "--jobs", 1)
    assert len(run("apply", "--all").rows) == 16
    run("nightly", "crawl/02.warc.gz", "--jobs", 1)
    assert [row["url"] for row in run("apply", "--all").rows[16:]] == [new[0].url]
    assert {row["site"] for row in run("apply", NEWS).rows} == {NEWS}
    (workspace / "crawl/01.warc.gz").unlink()
    assert present_sources(read_crawl(workspace), workspace) == [str(workspace / "crawl/02.warc.gz")]


def test_an_encoding_holds_for_a_site_in_the_crawl(two_hosts, run):
    assert "£" in run("apply", SHOP).rows[0]["fields"]["price"]
    named = run("apply", SHOP, "crawl/01.warc.gz", "--encoding", "koi8-r", status=(0, 3)).rows
    assert run("apply", SHOP, "--encoding", "koi8-r", status=(0, 3)).rows == named[:8]
    assert "£" not in str(named[0]["fields"])


def test_a_host_that_reaches_enough_pages_gets_a_wrapper(two_hosts, run, workspace):
    threads = forum.pages()[2:6]
    arrive(workspace, 2, threads)
    host = threads[0].url.split("/")[2]
    assert f"{host}: new" in run("nightly", "crawl/02.warc.gz", "--dry-run", "--jobs", 1).stderr
    assert not (workspace / "wrappers" / host).exists()
    assert f"{host}: new" in run("nightly", "crawl/02.warc.gz", "--jobs", 1).stderr
    assert [row["status"] for row in run("apply", host).rows] == ["ok"] * 6


def test_a_site_of_its_own_makes_no_wrappers_for_other_hosts(run, workspace):
    arrive(workspace, 1, books(range(1, 9)))
    run("induce", "shop", "crawl/01.warc.gz")
    arrive(workspace, 2, books(range(9, 14)))
    assert "shop: healthy" in run("nightly").stderr
    assert "shop: healthy" in run("nightly", "shop", "crawl/02.warc.gz").stderr
    assert len(run("apply", "shop").rows) == 13
    assert not (workspace / "wrappers/crawl.yaml").exists()


def test_files_that_the_shell_listed_are_remembered_as_their_pattern(run, workspace):
    paths = [arrive(workspace, day, books(range(4 * day, 4 * day + 4))) for day in (1, 2)]
    run("induce", "--all", *paths)
    assert read_crawl(workspace).sources == ("crawl/*.warc.gz",)


def test_shards_that_the_old_version_read_badly_are_redone_on_request(run, workspace):
    def statuses():
        shards = sorted((workspace / "rows").glob("part-*"))
        rows = [[json.loads(line) for line in shard.read_text().splitlines()] for shard in shards]
        return [{(row["wrapper"], row["status"]) for row in own} for own in rows]

    arrive(workspace, 1, books(range(1, 17)))
    run("induce", "shop", "crawl/")
    run("apply", "shop", "-o", "rows/")
    arrive(workspace, 2, books(range(1, 17), redesign=True))
    run("apply", "shop", "-o", "rows/", status=3)
    run("nightly")
    arrive(workspace, 3, books([17], redesign=True))
    said = run("apply", "shop", "-o", "rows/").stderr
    assert "version 2 reads the new input; the earlier was read by version 1" in said
    assert "read badly: 1. --redo" in said
    assert statuses() == [{(1, "ok")}, {(1, "unmatched")}, {(2, "ok")}]
    run("apply", "shop", "-o", "rows/", "--redo")
    assert statuses() == [{(1, "ok")}, {(2, "ok")}, {(2, "ok")}]
    assert json.loads((workspace / "rows/_manifest.json").read_text())["statuses"] == {"ok": 33}
    assert "--redo" not in run("apply", "shop", "-o", "rows/").stderr
