import gzip
import io
import json
import os
import random
import sys
import tarfile
import tracemalloc
import zipfile

import pyarrow
import pytest
from pyarrow import parquet

from induction.errors import InductionError
from induction.page.parse import parse
from induction.sources import streams, tables
from induction.sources.read import MAX_LAYERS, newest_pages
from induction.sources.tally import Tally
from tests import archives
from tests.archives import bodies, by_record, html, page_records, put, read, record, tarred, zipped
from tests.sources.codecs import COMPRESSORS

PAGES = [html(0), html(1), html(2)]
FILES = {f"site/{n}.html": page for n, page in enumerate(PAGES)}


def json_lines(pages):
    rows = ({"url": f"https://a.example/{n}", "html": page.decode()} for n, page in enumerate(pages))
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def parquet_file(**columns):
    buffer = io.BytesIO()
    parquet.write_table(pyarrow.table(columns), buffer, row_group_size=2, compression="zstd")
    return buffer.getvalue()


CONTAINERS = {
    "a.warc": b"".join(page_records(3)),
    "a.tar": tarred({**FILES, "logo.png": b"\x89PNG"}),
    "a.zip": zipped({**FILES, "__MACOSX/site/._0.html": b"\0", "site/0_files/ad.html": html(9)}),
    "a.wacz": zipped(
        {"archive/a.warc.gz": by_record(page_records(3)), "pages/pages.jsonl": b'{"id": "p"}\n'}
    ),
    "a.jsonl": json_lines(PAGES),
    "a.json": b"[" + b",".join(json_lines(PAGES).splitlines()) + b"]",
    "a.parquet": parquet_file(url=["a", "b", "c"], html=PAGES),
}


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("name", CONTAINERS)
def test_every_container_in_every_compression_from_a_folder_and_a_pipe(tmp_path, monkeypatch, name, suffix):
    content = COMPRESSORS[suffix](CONTAINERS[name])
    put(tmp_path / f"{name}{suffix}", content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    for pages, tally in (read(tmp_path), read("-")):
        assert (bodies(pages), tally.damage) == (PAGES, [])


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("name", CONTAINERS)
def test_a_cut_container_is_damage_and_gives_no_cut_page(tmp_path, name, suffix):
    content = COMPRESSORS[suffix](CONTAINERS[name])
    length = 2100 if name + suffix == "a.tar" else len(content) - 30
    pages, tally = read(put(tmp_path / f"{name}{suffix}", content[:length]))
    assert all(page.body in PAGES or page.problem for page in pages)
    assert name in tally.damage[0]


@pytest.mark.parametrize("name", CONTAINERS)
def test_random_damage_never_raises(tmp_path, name):
    rng = random.Random(2)
    for _ in range(200):
        content = bytearray(CONTAINERS[name])
        at = rng.randrange(min(len(content), 4000))
        content[at : at + rng.choice([0, 4])] = rng.randbytes(4)
        put(tmp_path / name, bytes(content))
        pages, tally = read(tmp_path)
        assert pages or tally.damage or tally.skipped


def test_a_members_source_ends_with_its_name(tmp_path):
    path = put(tmp_path / "a.zip", CONTAINERS["a.zip"])
    assert read(path)[0][1].source == f"{path}/site/1.html"


def test_a_corrupt_tar_header_costs_one_file(tmp_path):
    content = bytearray(tarred(FILES))
    content[1024:1040] = b"x" * 16
    pages, tally = read(put(tmp_path / "a.tar", bytes(content)))
    assert bodies(pages) == [html(0), html(2)]
    assert "bytes 1024 to 2048" in tally.damage[0]


def test_a_corrupt_zip_member_costs_one_file(tmp_path):
    content = bytearray(zipped(FILES))
    content[content.index(b"site/1.html") + 30] ^= 0xFF
    pages, tally = read(put(tmp_path / "a.zip", bytes(content)))
    assert bodies(pages) == [html(0), b"", html(2)]
    assert "a.zip/site/1.html" in tally.damage[0]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_zip_methods_read_right_and_within_bounds(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
        archive.writestr("a.html", html(1))
        archive.writestr("b.bin", bytes(16 * 2**20))
    tracemalloc.start()
    pages, tally = read(tmp_path / "a.zip")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (bodies(pages), tally.damage) == ([html(1)], [])
    assert method == zipfile.ZIP_LZMA or peak < 8 * 2**20


def test_an_endless_tar_header_is_damage(tmp_path):
    header = tarfile.TarInfo("a")
    header.type, header.size = tarfile.XHDTYPE, 2**32
    assert "corrupt" in read(put(tmp_path / "a.tar", header.tobuf(tarfile.USTAR_FORMAT)))[1].damage[0]


class Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("target", [io.BytesIO, Pipe])
def test_a_cut_zip_gives_the_files_before_the_cut(tmp_path, method, target):
    with zipfile.ZipFile(written := target(), "w", method) as archive:
        for name, content in FILES.items():
            archive.writestr(name, content)
    content = written.getvalue()
    pages, tally = read(put(tmp_path / "a.zip", content[: content.index(b"site/2.html") + 30]))
    assert [page.body or page.problem for page in pages] == [*PAGES[:2], "the compressed data is cut short"]
    assert "cut short" in tally.damage[0]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_zip_with_no_index_gives_no_changed_page(tmp_path, method):
    with zipfile.ZipFile(written := io.BytesIO(), "w", method) as archive:
        for name, content in FILES.items():
            archive.writestr(name, content)
    content = bytearray(written.getvalue().partition(b"PK\x01\x02")[0])
    content[content.index(b"site/1.html") + 30] ^= 0x01
    pages, tally = read(put(tmp_path / "a.zip", bytes(content)))
    assert bodies(pages) == [html(0), b"", html(2)]
    assert "a.zip/site/1.html" in tally.damage[1]


def test_json_lines_as_people_save_them(tmp_path):
    saved = b"\xef\xbb\xbf" + json_lines(PAGES).replace(b"\n", b"\r\n\r\n").replace(b'"html"', b'"HTML"')
    pages, tally = read(put(tmp_path / "a.jsonl", saved))
    assert (bodies(pages), tally.damage) == (PAGES, [])
    assert pages[1].url == "https://a.example/1"


def test_json_lines_as_spark_and_python_write_them(tmp_path):
    pages, _ = read(put(tmp_path / "a.jsonl", b'{"url": "a"}\n{"url": NaN, "html": "<p>\\ud83d"}'))
    assert [(page.url, page.body) for page in pages] == [("a", b""), (None, b"<p>?")]


def test_text_is_not_decoded_again_by_the_charset_that_it_declares(tmp_path):
    [page], _ = read(put(tmp_path / "a.jsonl", json_lines(["<meta charset=gbk><p>Привет".encode()])))
    assert parse(page).body.findtext("p") == "Привет"


def test_a_bad_line_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_LINE_BYTES", 200)
    lines = json_lines(PAGES[:1]) + b'{"html": \n{"html": null}\n' + json_lines([b"x" * 500, PAGES[1]])
    pages, tally = read(put(tmp_path / "a.jsonl", lines))
    assert [page.body or page.problem for page in pages] == [
        html(0),
        "the 'html' column holds no text",
        "the page is larger than the limit of 32 MB",
        html(1),
    ]
    assert tally.damage == [f"{tmp_path}/a.jsonl: line 2: not one JSON object in UTF-8"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", b'{"url": "a", "body": "b"}'), ("a.parquet", parquet_file(url=["a"], body=["b"]))],
)
def test_a_named_table_without_html_says_which_columns_it_has(tmp_path, name, content):
    with pytest.raises(InductionError, match="no 'html' column, only: url, body"):
        read(put(tmp_path / name, content))


def test_archives_nest_only_so_deep(tmp_path):
    content = html(1)
    for _ in range(MAX_LAYERS):
        content = gzip.compress(content)
    assert bodies(read(put(tmp_path / "a.html.gz", content))[0]) == [html(1)]
    assert "nested deeper" in read(put(tmp_path / "a.html.gz", gzip.compress(content)))[1].damage[0]


def test_a_bomb_is_refused_and_the_records_after_it_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BOMB_FLOOR_BYTES", 2**20)
    bomb = record(bytes(40 * 2**20), kind="metadata")
    pages, tally = read(put(tmp_path / "a.warc.gz", by_record([bomb, *page_records(3)])))
    assert bodies(pages) == PAGES
    assert "compression bomb" in tally.damage[0]


@pytest.mark.parametrize("name", ["a.tar.zst", "a.parquet"])
def test_a_container_that_is_a_bomb_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(streams, "BOMB_FLOOR_BYTES", 2**20)
    monkeypatch.setattr(tables, "BOMB_FLOOR_BYTES", 2**20)
    zeros = bytes(8 * 2**20)
    bomb = (
        parquet_file(html=[zeros]) if name == "a.parquet" else COMPRESSORS[".zst"](tarred({"a.bin": zeros}))
    )
    assert "compression bomb" in read(put(tmp_path / name, bomb))[1].damage[0]


def capture(url, year):
    block = archives.http(f"<html><p>{url} in {year}</p></html>".encode())
    return archives.record(block, f"http://a.example/{url}", date=f"{year}-01-01T00:00:00Z")


def test_the_newest_capture_of_each_address_counts_and_old_files_stay_shut(tmp_path):
    captures = [("a", 2021), ("b", 2015), ("a", 2020), ("c", 2012), ("d", 2018)]
    (tmp_path / "crawl.warc").write_bytes(b"".join(capture(*entry) for entry in captures))
    (tmp_path / "page.html").write_text("<html><p>a file of 2017</p></html>")
    (tmp_path / "cut.warc").write_bytes(capture("e", 2001)[:-30])
    os.utime(tmp_path / "page.html", (1.5e9, 1.5e9))
    os.utime(tmp_path / "cut.warc", (1e9, 1e9))
    tally = Tally()
    texts = [page.body[9:-11].decode() for page in newest_pages([str(tmp_path)], 3, tally)]
    assert (texts, tally.damaged) == (["a in 2021", "d in 2018", "a file of 2017"], 0)
    newest_pages([str(tmp_path)], 10, tally)
    assert tally.damaged == 1


def test_pages_of_other_names_stay_shut_but_archives_are_searched(tmp_path):
    archives.put(tmp_path / "a.html", archives.html(1))
    archives.put(tmp_path / "b.html", archives.html(2))
    archives.put(tmp_path / "c.warc", capture("c", 2020))
    pages = newest_pages([str(tmp_path)], 9, Tally(), names={"b.html"})
    assert [page.source for page in pages] == [f"{tmp_path}/b.html", f"{tmp_path}/c.warc#0"]
