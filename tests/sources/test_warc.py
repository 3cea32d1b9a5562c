import gzip
import io
import random
import re
import zlib
from contextlib import suppress
from itertools import accumulate

import brotli
import pytest
from warcio import StatusAndHeaders, WARCWriter

from induction.page.model import MAX_PAGE_BYTES
from induction.sources.http import decode_body
from induction.sources.streams import DamagedDataError
from induction.sources.warc import MAX_FAILURES_IN_A_ROW, MAX_HEADER_BYTES
from tests.archives import DATE, bodies, by_record, html, http, page_records, put, read, record
from tests.sources.codecs import zstd

PAGE = html(1) * 20


def chunked(body):
    return (
        b"a;name=value\r\n"
        + body[:10]
        + b"\r\n%X\r\n" % (len(body) - 10)
        + body[10:]
        + b"\r\n0\r\nA: b\r\n\r\n"
    )


def written_by_warcio(count, *, compressed):
    stream = io.BytesIO()
    writer = WARCWriter(stream, gzip=compressed)
    for number in range(count):
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
        payload = io.BytesIO(html(number))
        url = f"https://a.example/{number}"
        writer.write_record(writer.create_warc_record(url, "response", payload, http_headers=headers))
    return stream.getvalue()


@pytest.mark.parametrize("compressed", [False, True])
def test_what_warcio_writes_is_read(tmp_path, compressed):
    pages, tally = read(put(tmp_path / "crawl", written_by_warcio(3, compressed=compressed)))
    assert (bodies(pages), tally.damage) == ([html(0), html(1), html(2)], [])


@pytest.mark.parametrize("layout", ["plain", "by record", "whole"])
def test_pages_carry_their_place_address_and_time(tmp_path, layout):
    records = page_records(3)
    pieces = [by_record([one]) for one in records] if layout == "by record" else records
    path = put(
        tmp_path / "a.warc", gzip.compress(b"".join(pieces)) if layout == "whole" else b"".join(pieces)
    )
    offsets = [0, *accumulate(map(len, pieces[:-1]))]
    assert [(page.source, page.offset, page.url, page.captured, page.body) for page in read(path)[0]] == [
        (f"{path}#{offset}", offset, f"https://a.example/{n}", DATE, html(n))
        for n, offset in enumerate(offsets)
    ]


@pytest.mark.parametrize("pack", [b"".join, by_record])
@pytest.mark.parametrize("extra", ["", " 200 - - 0 a.arc"], ids=["version 1", "version 2"])
def test_arc(tmp_path, pack, extra):
    def arc(url, block):
        return f"{url} 192.0.2.1 20240506070809 text/html{extra} {len(block)}\n".encode() + block + b"\n"

    records = [arc("filedesc://a.arc", b"1 0 x\nURL\n"), arc("http://a.example/", http(html(1)))]
    [page], tally = read(put(tmp_path / "crawl", pack(records)))
    assert (page.body, page.url, page.captured, tally.damage) == (html(1), "http://a.example/", DATE, [])


def test_every_record_is_a_page_or_a_count(tmp_path):
    records = [
        record(b"software: x", kind="warcinfo"),
        record(b"GET / HTTP/1.1\r\n\r\n", kind="request"),
        record(http(html(1)), "<https://a.example/1>"),
        record(http(html(2), content_type=None)),
        record(html(3), "https://a.example/", "resource", "Content-Type: text/html"),
        record(http(b"GIF89a", content_type=None)),
        record(http(b"p {}", content_type="text/css")),
        record(
            b"20240506\na.example. 1 IN A 192.0.2.1", "dns:a.example", "response", "Content-Type: text/dns"
        ),
        record(http(html(4), status=404)),
        record(http(html(5), status=301)),
        record(http(b""), kind="revisit"),
    ]
    pages, tally = read(put(tmp_path / "a.warc.gz", by_record(records)))
    assert bodies(pages) == [html(1), html(2), html(3)]
    assert pages[0].url == "https://a.example/1"
    assert tally.skipped == {
        "not a response": 2,
        "not HTML": 3,
        "error status": 1,
        "redirect": 1,
        "revisit": 1,
    }


ENCODERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": lambda body: zlib.compress(body, wbits=-15),
    "br": lambda body: brotli.compress(body, quality=1),
    "zstd": zstd.compress,
    "gzip, br": lambda body: brotli.compress(gzip.compress(body)),
}


def only_page(tmp_path, *arguments):
    [page], _ = read(put(tmp_path / "a.warc", record(http(*arguments))))
    return page


@pytest.mark.parametrize("coding", ENCODERS)
def test_bodies_are_decoded_whether_or_not_the_crawler_did(tmp_path, coding):
    headers = (f"Content-Encoding: {coding}", "transfer-encoding: Chunked")
    encoded = ENCODERS[coding](PAGE)
    for stored in (chunked(encoded), encoded, PAGE):
        assert only_page(tmp_path, stored, *headers).body == PAGE


@pytest.mark.parametrize("coding", ENCODERS)
def test_a_cut_body_is_never_a_page(tmp_path, coding):
    assert (
        "cut short"
        in only_page(tmp_path, ENCODERS[coding](PAGE)[:-12], f"Content-Encoding: {coding}").problem
    )


TRAILING = [b"\n", b"\r\n<!-- cached -->", bytes(7), b"\xff\x1f\x8b", b"x" * 70_000]


@pytest.mark.parametrize("coding", ENCODERS)
def test_bytes_after_a_compressed_body_are_left_out(tmp_path, coding):
    for trailing in TRAILING:
        stored = ENCODERS[coding](PAGE) + trailing
        assert only_page(tmp_path, stored, f"Content-Encoding: {coding}").body == PAGE


@pytest.mark.parametrize("coding", ["gzip", "zstd"])
def test_a_body_in_several_members_is_read_whole_or_not_at_all(tmp_path, coding):
    stored = ENCODERS[coding](PAGE[:99]) + ENCODERS[coding](PAGE[99:])
    assert only_page(tmp_path, stored + b"\n", f"Content-Encoding: {coding}").body == PAGE
    assert "cut short" in only_page(tmp_path, stored[:-9], f"Content-Encoding: {coding}").problem


@pytest.mark.parametrize("coding", ["gzip", "deflate", "zstd"])
def test_a_corrupt_body_with_a_checksum_never_gives_other_text(coding):
    checked = {zstd.CompressionParameter.checksum_flag: 1}
    whole = zstd.compress(PAGE, options=checked) if coding == "zstd" else ENCODERS[coding](PAGE)
    for at in range(4, len(whole)):
        stored = bytearray(whole + b"<!-- cached -->")
        stored[at] ^= 0x10
        with suppress(DamagedDataError):
            assert decode_body(bytes(stored), coding) == PAGE


@pytest.mark.parametrize("coding", ["Deflate", "br"])
def test_a_body_with_no_checksum_that_ends_early_is_corrupt(tmp_path, coding):
    stored = ENCODERS[coding](b"<html>" + b"<p>Half a pa" * 50) + b"\x93\xc1\x07\xee"
    assert "corrupt" in only_page(tmp_path, stored, f"Content-Encoding: {coding}").problem


@pytest.mark.parametrize("coding", ["deflate", "br"])
def test_a_decoded_body_is_not_taken_for_a_short_compressed_one(coding):
    for first in range(128):
        assert decode_body(bytes([first]) + PAGE, coding) == bytes([first]) + PAGE


def test_a_cut_chunked_body_is_never_a_page(tmp_path):
    assert "cut short" in only_page(tmp_path, chunked(PAGE)[:-40], "Transfer-Encoding: chunked").problem


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd"])
def test_a_body_that_expands_past_the_limit_is_refused(tmp_path, coding):
    bomb = ENCODERS[coding](bytes(MAX_PAGE_BYTES + 2**20))
    assert "larger than the limit" in only_page(tmp_path, bomb, f"Content-Encoding: {coding}").problem


def test_a_page_that_the_crawler_cut_says_so(tmp_path):
    cut = record(http(PAGE), "https://a.example/", "response", "WARC-Truncated: length")
    assert read(put(tmp_path / "a.warc", cut))[0][0].problem == "the crawler cut the page short (length)"


def test_an_oversized_record_costs_only_itself(tmp_path):
    records = [record(http(b"x" * (MAX_PAGE_BYTES + 2**20))), *page_records(1)]
    pages, tally = read(put(tmp_path / "a.warc.gz", by_record(records)))
    assert "larger than the limit" in pages[0].problem
    assert (pages[1].body, tally.damage) == (html(0), [])


@pytest.mark.parametrize("length", ["", "-1", "x", "5", "9" * 12, "9" * 15])
def test_a_wrong_length_costs_one_record(tmp_path, length):
    wrong = re.sub(rb"(?<=Content-Length: )\d+", length.encode(), record(http(PAGE)))
    pages, tally = read(put(tmp_path / "a.warc", wrong + page_records(1)[0]))
    assert (bodies(pages), tally.damaged) == ([html(0)], 1)


def test_an_endless_header_is_damage(tmp_path):
    endless = b"WARC/1.1\r\nWARC-Type: " + b"x" * MAX_HEADER_BYTES + b"\r\nContent-Length: 0\r\n\r\n"
    pages, tally = read(put(tmp_path / "a.warc", endless + page_records(1)[0]))
    assert (bodies(pages), tally.damaged) == ([html(0)], 1)


def test_a_file_of_nothing_but_false_starts_is_given_up(tmp_path):
    _, tally = read(put(tmp_path / "a.warc", b"WARC/1.1\r\n\r\n" * 5 * MAX_FAILURES_IN_A_ROW))
    assert tally.damaged == MAX_FAILURES_IN_A_ROW
    assert "to the end" in tally.damage[-1]


def test_changed_bytes_in_a_plain_file_are_found_by_the_digest(tmp_path):
    changed = written_by_warcio(3, compressed=False).replace(b"number 1", b"number 7")
    pages, tally = read(put(tmp_path / "a.warc", changed))
    assert bodies(pages) == [html(0), html(2)]
    assert "digest" in tally.damage[0]


def test_damage_names_the_file_and_the_bytes(tmp_path):
    first, second, third = (by_record([one]) for one in page_records(3))
    path = put(tmp_path / "a.warc.gz", first + second[:-30] + third)
    [place] = read(path)[1].damage
    assert place.startswith(f"{path}: bytes {len(first)} to {len(first) + len(second) - 30}: ")


def test_a_file_gzipped_as_a_whole_gives_the_records_before_its_cut(tmp_path):
    pages, tally = read(put(tmp_path / "a.warc.gz", gzip.compress(b"".join(page_records(200)))[:-200]))
    assert 150 < len(pages) < 200
    assert bodies(pages) == [html(n) for n in range(len(pages))]
    assert "cut short" in tally.damage[0]


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("piped", [False, True])
def test_damage_to_one_record_costs_no_other_and_is_never_silent(tmp_path, compressed, piped):
    marker = b"\x1f\x8b\x08" if compressed else b"WARC/1.0\r\n"
    whole = [marker + piece for piece in written_by_warcio(6, compressed=compressed).split(marker)[1:]]
    rng = random.Random(1)
    for _ in range(150):
        pieces, hit = list(whole), rng.randrange(6)
        at = rng.randrange(12, len(pieces[hit]) - 12)
        cut, zeroed = pieces[hit][:at], bytes(at) + pieces[hit][at:]
        garbled = pieces[hit][:-40] + rng.randbytes(20) + pieces[hit][-20:]
        pieces[hit] = rng.choice([cut, zeroed, garbled, pieces[hit][at:]])
        name, content = "a.warc.gz" if compressed else "a.warc", b"".join(pieces)
        path = put(
            tmp_path / (f"{name}.zst" if piped else name), zstd.compress(content) if piped else content
        )
        pages, tally = read(path)
        assert bodies(pages) == [html(n) for n in range(6) if n != hit], (hit, at)
        assert tally.damage


@pytest.mark.parametrize(
    "interim", [b"HTTP/1.1 100 Continue\r\n\r\n", b"HTTP/1.1 103\r\nLink: </a.css>\r\n\r\n"]
)
def test_interim_responses_do_not_hide_the_page(tmp_path, interim):
    pages, _ = read(put(tmp_path / "a.warc", record(interim * 2 + http(PAGE))))
    assert bodies(pages) == [PAGE]


def test_a_body_shorter_than_its_stated_length_is_not_a_page_unless_it_has_its_end(tmp_path):
    stated = "Content-Length: 999"
    records = record(http(html(1)[:30], stated)) + record(http(html(1), stated))
    pages, _ = read(put(tmp_path / "a.warc", records))
    assert [page.problem for page in pages] == ["the page is cut short: 30 of 999 bytes were captured", None]


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz", "a.jsonl.gz", "a.tar.zst", "a.zip", "a.parquet"])
def test_an_archive_with_no_bytes_is_damage(tmp_path, name):
    assert read(put(tmp_path / name, b""))[1].damaged == 1
