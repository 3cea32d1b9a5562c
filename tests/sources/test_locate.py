import gzip
import io
import os
import sys
import threading
from pathlib import Path

import pytest

from induction.errors import InductionError
from induction.page.model import MAX_PAGE_BYTES
from induction.redaction import without_secrets
from induction.sources.read import read_pages
from tests.archives import bodies, by_record, html, page_records, put, read


def names(pages, folder):
    return [str(Path(page.source).relative_to(folder)) for page in pages]


def test_a_mirror_gives_its_pages_in_order_and_counts_the_rest(tmp_path):
    pages = {
        "A.HTML": html(1),
        "Node.js": html(0),
        "about": b"\n<!-- saved -->\n<!DOCTYPE html>" + html(2),
        "b.htm": b"no tags at all",
        "deep/er/c.html.gz": gzip.compress(html(3)),
        "html_files/d.html": html(4),
        "item.php?id=3": b"Warning: deprecated\n" + html(5),
        "item.php?img=a.css": html(6),
        "wide": html(7).decode().encode("utf-16"),
    }
    others = {
        "A.HTML.orig": html(1),
        "logo.png": b"\x89PNG\r\n",
        "style.css?v=2": b"p { color: red }",
        "app.js": b"document.write('<html>')",
        "feed": b"<?xml version='1.0'?><rss><item><![CDATA[<html>]]></item></rss>",
        "icon": b"<svg><title>x</title></svg>",
        "rows.jsonl": b'{"source": "a", "text": "b"}\n',
    }
    silent = {"site.yaml": b"{}", ".crawl/old.html": html(8), "b_files/frame.html": html(9)}
    for name, content in (pages | others | silent).items():
        put(tmp_path / name, content)
    found, tally = read(tmp_path)
    assert names(found, tmp_path) == list(pages)
    assert found[4].body == html(3)
    assert (tally.skipped, tally.damage) == ({"not HTML": len(others)}, [])


def test_globs_are_sorted_and_read_each_file_once(tmp_path):
    for name in ("b/2.html", "a/1.html", "a/x/3.html"):
        put(tmp_path / name, html(name))
    assert names(read(f"{tmp_path}/**")[0], tmp_path) == ["a/1.html", "a/x/3.html", "b/2.html"]
    assert names(read(f"{tmp_path}/*/*.html")[0], tmp_path) == ["a/1.html", "b/2.html"]


def test_a_name_with_glob_signs_is_taken_as_it_is(tmp_path):
    assert bodies(read(put(tmp_path / "a[1].html", html(1)))[0]) == [html(1)]


@pytest.mark.parametrize("missing", ["nowhere", "*.warc"])
def test_a_missing_source_is_refused_before_anything_is_read(tmp_path, missing):
    with pytest.raises(InductionError, match="no such file or folder"):
        read_pages([put(tmp_path / "a.html", html(1)), str(tmp_path / missing)])


def test_links_are_followed_but_not_in_circles(tmp_path):
    put(tmp_path / "elsewhere/a.html", html(1))
    put(tmp_path / "site/b.html", html(2))
    (tmp_path / "site/a").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "site/loop").symlink_to(tmp_path / "site")
    (tmp_path / "site/gone.html").symlink_to(tmp_path / "gone")
    pages, tally = read(tmp_path / "site")
    assert bodies(pages) == [html(1), html(2), b""]
    assert "cannot be read" in pages[2].problem
    assert "gone.html" in tally.damage[0]


def test_a_name_that_is_not_utf8_is_spelt_out(tmp_path):
    put(tmp_path / os.fsdecode(b"caf\xe9.html"), html(1))
    assert names(read(tmp_path)[0], tmp_path) == ["caf\\xe9.html"]


def test_an_oversized_page_is_a_problem_not_a_body(tmp_path):
    [page], _ = read(put(tmp_path / "big.html", b"x" * (MAX_PAGE_BYTES + 1)))
    assert (page.body, page.problem) == (b"", "the page is larger than the limit of 32 MB")


@pytest.mark.parametrize("content", [html(0), by_record(page_records(1)), page_records(1)[0]])
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert bodies(read("-")[0]) == [html(0)]


def test_a_named_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=put, args=(tmp_path / "pipe", by_record(page_records(2))), daemon=True).start()
    assert bodies(read(tmp_path / "pipe")[0]) == [html(0), html(1)]


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("ftp://ann:secret@a.test/1.warc", "ftp://a.test/1.warc"),
        ("https://a.test/1.warc?X-Amz-Date=1&X-Amz-Signature=secret", "https://a.test/1.warc"),
        ("https://a.test/1.warc?sv=2024&sig=secret%3D", "https://a.test/1.warc"),
        ("https://a.test/1.warc?token=secret: not found", "https://a.test/1.warc: not found"),
        ("https://a.test/item.php?monkey=3", "https://a.test/item.php?monkey=3"),
    ],
)
def test_passwords_and_signatures_stay_out_of_rows_and_messages(address, shown):
    assert without_secrets(address) == shown
