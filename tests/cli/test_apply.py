import gzip
import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pandas
import psutil
import pytest
from lxml import etree

from induction.page.model import MAX_PAGE_BYTES
from tests.archives import by_record, put, sample_records
from tests.sites import news

APPLY = [sys.executable, "-m", "induction", "apply"]


@pytest.fixture(autouse=True)
def wrapper(run):
    run("induce", "news")


@pytest.fixture
def crawl(workspace):
    """Enough pages to be a part of their own."""
    return put(workspace / "crawl.warc", b"".join(sample_records(news.pages(30)) * 2))


@contextmanager
def started(*arguments, **options):
    """The command in a process group of its own, as a shell would start it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen([*APPLY, *arguments], start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.005)
    raise TimeoutError


def test_rows_go_to_standard_output_and_the_summary_to_standard_error(run):
    done = run("apply", "news")
    assert [row["source"] for row in done.rows] == sorted(map(str, Path("corpora/news").glob("*.html")))
    assert re.match(r"32 pages: \d+ ok.* pages/s\)\n", done.stderr)


def test_a_bad_page_is_a_failed_row_and_the_run_goes_on(run, workspace):
    for name, content in {"1": b"", "2": bytes(range(256)), "3": b" " * (MAX_PAGE_BYTES + 1)}.items():
        put(workspace / "bad" / f"{name}.html", content)
    rows = run("apply", "news", "bad", "corpora/news/0001.html").rows
    assert [(row["site"], row["status"], *row["problems"]) for row in rows] == [
        ("news", "failed", "the page is empty"),
        ("news", "failed", "the page is binary data, not HTML"),
        ("news", "failed", "the page is larger than the limit of 32 MB"),
        ("news", "ok"),
    ]


def test_a_cut_archive_gives_its_good_rows_names_the_place_and_exits_3(run, workspace):
    records = sample_records(news.pages(3)[:3])
    put(workspace / "cut.warc.gz", by_record(records)[:-50])
    done = run("apply", "news", "cut.warc.gz", status=3)
    assert [row["offset"] for row in done.rows] == [0, len(by_record(records[:1]))]
    assert f"cut.warc.gz: bytes {len(by_record(records[:2]))} to the end" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "SITE"),
        (["--all"], 1, "Name the archives"),
        (["--all", "a.warc", "--version", "1"], 2, "cannot go with --all"),
        (["shop"], 1, "has no wrapper"),
        (["../x"], 1, "not a site name"),
        (["news", "--version", "9"], 1, "no such version"),
        (["news", "nowhere"], 1, "nowhere: no such file or folder"),
        (["news", "wrappers"], 1, "found no HTML pages"),
        (["news", "-o", "rows.xlsx"], 1, "does not say a format"),
        (["news", "-o", "corpora"], 1, "holds other files"),
        (["news", "corpora", "-o", "corpora/rows/"], 1, "lies inside the source"),
        (["news", "-o", "/dev/full"], 1, "/dev/full: cannot write: No space left"),
        (["news", "--format", "xml", "--rows", "records"], 1, "Leave out --rows"),
    ],
)
def test_bad_input_gets_a_message_and_no_rows(run, arguments, status, message):
    done = run("apply", *arguments, status=status)
    assert (message in done.stderr, done.stdout) == (True, "")


def test_a_folder_of_shards_loads_as_one_table(run):
    run(
        "apply",
        "news",
        *(shutil.copytree("corpora/news", f"copy-{number}") for number in range(10)),
        "-o",
        "out/",
        "--format",
        "parquet",
        "--shard-pages",
        1,
        "-j",
        1,
    )
    assert len(list(Path("out").glob("part-*.parquet"))) > 1
    assert len(pandas.read_parquet("out")) == 320


def test_the_name_of_the_output_chooses_its_format(run):
    run("apply", "news", "-o", "rows.xml.gz")
    with gzip.open("rows.xml.gz") as stream:
        assert len(etree.parse(stream).getroot()) == 32


def test_posts_become_rows(run):
    run("induce", "forum")
    run("apply", "forum", "corpora/forum/0001.html", "--rows", "records", "-o", "posts.csv")
    [page] = run("apply", "forum", "corpora/forum/0001.html").rows
    posts = pandas.read_csv("posts.csv")
    assert len(posts) > 1
    assert list(zip(posts.author, posts.text, strict=True)) == [
        (p["author"], p["text"]) for p in page["records"]
    ]


def test_records_are_refused_where_the_wrapper_has_none(run):
    run("induce", "articles", "corpora/news/0*.html")
    assert "no list of records" in run("apply", "articles", "corpora", "--rows", "records", status=1).stderr


def test_pages_of_another_layout_bring_advice(run):
    assert "induction nightly" in run("apply", "news", "corpora/forum", status=3).stderr
    assert "induction nightly" not in run("apply", "news").stderr


@pytest.mark.parametrize(("jobs", "message"), [("1", b"rows.csv: cannot write"), ("2", b"Set TMPDIR")])
def test_a_full_disk_is_named_and_costs_no_earlier_output(crawl, workspace, jobs, message):
    put(workspace / "out/rows.csv", b"earlier")
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (2**15, 2**15))
    with started("news", *[crawl] * 16, "-o", "out/rows.csv", "-j", jobs, preexec_fn=full) as process:
        [line] = process.stderr.readlines()
        assert (message in line, process.wait()) == (True, 1)
    assert [path.read_bytes() for path in Path("out").iterdir()] == [b"earlier"]


def test_a_folder_refuses_other_settings(run):
    run("apply", "news", "-o", "out/")
    assert "content" in run("apply", "news", "-o", "out/", "--content", "html", status=1).stderr


def test_after_kill_9_the_same_command_finishes_with_the_version_it_began_with(run, crawl):
    crawls = [put(Path(f"{number}.warc"), Path(crawl).read_bytes()) for number in range(16)]
    expected = run("apply", "news", *crawls).stdout
    # Standard input stays open and comes last, so the run cannot finish before it is killed.
    arguments = ["news", *crawls, crawls[0], "-", "-o", "out/", "--shard-pages", "1", "--jobs", "2"]
    with started(*arguments, stdin=subprocess.PIPE) as process:
        wait_until(Path("out/part-000001.jsonl").exists)
        process.kill()
        # This returns only when the orphaned workers have let go of the pipes.
        assert process.communicate(timeout=60) == (b"", b"")
    assert not json.loads(Path("out/_manifest.json").read_text())["complete"]
    run("induce", "news", "corpora/bookshop")
    assert "An earlier run did" in run("apply", *arguments).stderr
    assert "".join(path.read_text() for path in sorted(Path("out").glob("part-*"))) == expected
    assert not list(Path("out").glob(".*.part"))


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_cleanly_and_keeps_the_earlier_output(crawl, workspace, jobs):
    put(workspace / "out/rows.jsonl", b"earlier")
    with started("news", *[crawl] * 500, "-o", "out/rows.jsonl", "--jobs", jobs) as process:
        wait_until(lambda: list(Path("out").glob(".*.part")))
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"Interrupted.\n", 130)
        wait_until(lambda: not any(w.is_running() and w.status() != psutil.STATUS_ZOMBIE for w in workers))
    assert [path.read_bytes() for path in Path("out").iterdir()] == [b"earlier"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(crawl, jobs):
    with started("news", *[crawl] * 500, "--jobs", jobs) as process:
        assert json.loads(process.stdout.readline())["status"] == "ok"
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 0)


def test_a_terminal_gets_a_progress_bar(crawl):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with started("news", *[crawl] * 500, "-o", "rows.jsonl", "--jobs", "1", stderr=terminal):
        os.close(terminal)
        shown = b""
        while not re.search(rb"[\d,]+ pages: +\d+%\|", shown):
            shown += os.read(screen, 1000)
    os.close(screen)


def test_a_small_job_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *APPLY[1:], "news"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))
    assert "lxml" in imported
    assert not imported & {"joblib", "numpy", "fsspec", "tqdm", "warcio", "pyarrow"}
