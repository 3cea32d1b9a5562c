import gzip
import io
import json
import random
import sys

import pytest

from induction.page.parse import parse
from induction.sources import compression
from tests.archives import bodies, html, page_records, put, read, sample_records, tarred, zipped
from tests.sites import news
from tests.sources.codecs import zstd

CHECKED = {zstd.CompressionParameter.checksum_flag: 1}
PAGES = [html(n) for n in range(5)]


def skippable(first_byte, content):
    return bytes([first_byte]) + b"\x2a\x4d\x18" + len(content).to_bytes(4, "little") + content


def with_dictionary(records, *, packed=False, between=b"", size=1024):
    dictionary = zstd.train_dict(page_records(200), size)
    content = zstd.compress(dictionary.dict_content, options=CHECKED) if packed else dictionary.dict_content
    compressed = [zstd.compress(one, options=CHECKED, zstd_dict=dictionary) for one in records]
    return skippable(0x5D, content) + between.join(compressed)


@pytest.mark.parametrize("packed", [False, True])
def test_a_dictionary_is_used_in_a_file_a_pipe_and_a_bundle(tmp_path, monkeypatch, packed):
    content = with_dictionary(page_records(5), packed=packed, between=skippable(0x50, b"padding"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    put(tmp_path / "a.warc.zst", content)
    put(tmp_path / "b.zip", zipped({"a.warc.zst": content}))
    put(tmp_path / "c.tar.zst", zstd.compress(tarred({"a.warc.zst": content})))
    pages, tally = read("-", tmp_path)
    assert (bodies(pages), tally.damage) == (PAGES * 4, [])


def test_joined_files_each_use_their_own_dictionary(tmp_path):
    records = page_records(5)
    content = with_dictionary(records[:2]) + with_dictionary(records[2:], size=512)
    assert bodies(read(put(tmp_path / "a.warc.zst", content))[0]) == PAGES


def test_workers_get_every_page_of_a_large_file(run, workspace):
    samples = news.pages(30) * 10
    content = with_dictionary(sample_records(samples), between=skippable(0x50, bytes(1000)))
    run("induce", "news")
    rows = run("apply", "news", put(workspace / "a.warc.zst", content), "--jobs", "2").rows
    assert [row["url"] for row in rows] == [sample.url for sample in samples]


@pytest.mark.parametrize("packed", [False, True])
def test_damage_is_never_silent_and_never_changes_a_page(tmp_path, packed):
    whole, rng = with_dictionary(page_records(5), packed=packed), random.Random(3)
    for _ in range(200):
        at = rng.randrange(4, len(whole))
        pages, tally = read(put(tmp_path / "a.warc.zst", whole[:at] + b"\xa5" + whole[at + 1 :]))
        assert bodies(pages) == PAGES[: len(pages)]
        assert tally.damage or len(pages) == len(PAGES)


@pytest.mark.parametrize("length", [6, 100, -3])
def test_a_cut_file_is_damage(tmp_path, length):
    _, tally = read(put(tmp_path / "a.warc.zst", with_dictionary(page_records(5))[:length]))
    assert "cut short" in tally.damage[-1]


def test_a_dictionary_with_no_record_after_it_is_damage(tmp_path):
    assert "cut short" in read(put(tmp_path / "a.warc.zst", with_dictionary([])))[1].damage[0]


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_a_dictionary_past_the_limit_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(compression, "MAX_DICTIONARY_BYTES", 2**20)
    content = skippable(0x5D, pack(bytes(2**20 + 1)))
    assert "larger than the limit of 1 MB" in read(put(tmp_path / "a.warc.zst", content))[1].damage[0]


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.tar.gz", "a.warc.gz"])
@pytest.mark.parametrize("piped", [False, True])
def test_no_page_of_a_file_that_fails_its_checksum_is_believed(tmp_path, monkeypatch, name, piped):
    contents = {
        "a.jsonl.gz": "".join(json.dumps({"html": html(n).decode()}) + "\n" for n in range(5)).encode(),
        "a.tar.gz": tarred({f"{n}.html": html(n) + b" " * 200_000 for n in range(5)}),
        "a.warc.gz": b"".join(page_records(1000)),
    }

    def doubts(content):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        pages, _ = read("-" if piped else put(tmp_path / name, content))
        return {bool(parse(page).problems) for page in pages if not page.problem}

    sound = gzip.compress(contents[name], compresslevel=0)
    at = sound.index(b"<body") + 1
    assert doubts(sound) == doubts(sound[:-20]) == {False}
    assert doubts(sound[:at] + b"B" + sound[at + 1 :]) == {True}
