import gzip
import random

import pytest
from lxml import etree

from induction.page.blocks import join_blocks, text_blocks
from induction.page.links import host_in
from induction.page.metadata import Origin
from induction.page.model import MAX_PAGE_BYTES, Page, UnreadablePageError
from induction.page.parse import parse, parse_html


def text_of(body, content_type=None):
    document = parse(Page(body if isinstance(body, bytes) else body.encode(), "p.html", None, content_type))
    assert not document.problems
    return join_blocks(text_blocks(document.body))


RUSSIAN = "Паром снова ходит по расписанию, сообщили в порту сегодня утром."


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("朱镕基今天上午参观了新码头。", "gbk", "gb2312"),
        ("港の工事は①月に終わります。", "cp932", "Shift_JIS"),
        (RUSSIAN, "cp1251", "windows-1251"),
        (RUSSIAN, "cp1251", None),
        ("“Café” costs €5", "cp1252", "iso-8859-1"),
        ("Zażółć 港 “quay”", "utf-16", None),
        ("Zażółć 港 “quay”", "utf-8", None),
        ("Zażółć 港 “quay”", "utf-8-sig", "iso-8859-1"),
    ],
)
def test_encodings(text, codec, label):
    meta = f'<meta charset="{label}">' if label else ""
    assert text_of(f"<html><head>{meta}</head><body><p>{text}</p>".encode(codec)) == text


def test_the_header_outranks_the_page():
    body = "<meta charset=utf-8><p>Да</p>".encode("cp1251")
    assert text_of(body, "text/html; charset=windows-1251") == "Да"


def test_a_bad_byte_costs_one_character():
    body = "<meta charset=gbk><p>码头".encode("gbk") + b"\xff" + "</p><p>结束</p>".encode("gbk")
    assert text_of(body) == "码头\ufffd\n结束"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<html><body><p>a</p></body></html><p>b</p>c", "a\nb\nc"),
        ("<html><body><p>a</p></body>b<p>c</p></html>", "a\nb\nc"),
        ("<html><head><title>t</title><main>a<p>b</p></main>", "a\nb"),
        ("<html><head><title>t</title></head><main>a</main>b<p>c</p>", "a\nb\nc"),
        ("<p>a\x01b&#2;c&#xFFFE;d\x0ce", "abcd e"),
        ("<p>a<!-- note -->b<script>c</script>d", "abd"),
        ("<p>" + "<font>x" * 300 + "end", "x" * 300 + "end"),
    ],
)
def test_no_text_is_lost(html, text):
    assert text_of(html) == text


def test_a_huge_text_node_is_whole():
    assert text_of("<p>" + "x" * 11_000_000 + "</p><p>end</p>").endswith("x\nend")


@pytest.mark.parametrize("tag", ["wbr", "source", "embed", "track"])
def test_void_elements_swallow_nothing(tag):
    body = parse_html(f"<div>a<{tag} src=x>b<p>c</p>d</div>").body
    assert body.xpath("div/text()") == ["a", "b", "d"]
    assert body.xpath(f"div/p/text() | div/{tag}/@src") == ["x", "c"]


def test_a_browser_saved_table_gives_the_same_tree():
    raw, saved = (
        parse_html(f"<table>{a}<tr><td>x</td></tr>{b}</table>")
        for a, b in [("", ""), ("<tbody>", "</tbody>")]
    )
    assert etree.tostring(raw.root) == etree.tostring(saved.root)


def test_nesting_past_the_limit_is_a_problem():
    assert "cut short" in parse_html("<div>" * 3000 + "lost").problems[0]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"<!-- only this -->", "empty"),
        (gzip.compress(random.Random(0).randbytes(2000)), "binary"),
        (b" " * (MAX_PAGE_BYTES + 1), "limit of 32 MB"),
    ],
    ids=["nothing", "blank", "comment", "binary", "oversized"],
)
def test_unreadable_pages(body, reason):
    with pytest.raises(UnreadablePageError, match=reason):
        parse(Page(body, "p.html"))


def test_the_url_is_the_archives_then_the_canonical_then_the_base():
    base, canonical = '<base href="https://a.example/x/">', '<link rel="Canonical" href="y.html">'
    assert parse_html(base + canonical, "https://b.example/").url == "https://b.example/"
    assert parse_html(base + canonical).url == "https://a.example/x/y.html"
    assert parse_html(base).url == "https://a.example/x/"
    assert Origin.of(parse_html('<base href="/z/">', "https://b.example/a/b")).base == "https://b.example/z/"


def test_a_mirrored_page_has_its_real_address_or_none():
    mirrored = '<link rel="canonical" href="index.html">'
    assert (
        parse_html(f'{mirrored}<meta property="og:url" content="https://a.example/x/">').url
        == "https://a.example/x/"
    )
    assert parse_html(f"{mirrored}<p>Hello").url is None


def test_hosts():
    assert host_in("https://Bücher.Example.:8080/a") == "xn--bcher-kva.example"
    assert host_in("http://[broken") is None


def test_tag_soup_keeps_every_word():
    rng = random.Random(1)
    tags = "html head body main p div table tbody tr td wbr embed font b ul li br".split()
    for _ in range(400):
        words = [f"w{n}" for n in range(12)]
        soup = "".join(f"<{rng.choice(['', '', '/'])}{rng.choice(tags)}> {word} " for word in words)
        assert sorted(text_of(soup + "<br>").split()) == sorted(words), soup


def test_noscript_is_read_only_when_it_is_the_page():
    post = "<p>A post that a script would have drawn.</p>" * 20
    assert text_of(f"<body><p>Menu</p><noscript>{post}</noscript>").count("A post") == 20
    assert text_of("<body><p>Menu</p><noscript><p>Turn scripts on.</p></noscript>") == "Menu"


@pytest.mark.parametrize("end", ["<p>The council met in", "<p>The council met.</p><div cla"])
def test_a_download_that_stopped_is_a_problem(end):
    assert "cut short" in parse_html(f"<!DOCTYPE html><body>{end}").problems[0]
    assert not parse_html(f"<!DOCTYPE html><body>{end}></body></html>Served in 2 ms").problems
