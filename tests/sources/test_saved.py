"""Pages as people save and pack them give the rows of the clean files."""

import quopri
import re
from pathlib import Path

import pytest

from induction.page.model import Page
from induction.sources import bundles
from tests.archives import bodies, html, put, read, tarred, zipped

BLOCK_TAG = rb"(</?(?:div|p|li|ul|td|th|tr|table|h\d|dd|dt|dl)\b[^>]*>)"
COPIES = {
    "crlf": lambda page: page.replace(b"\n", b"\r\n"),
    "bom": lambda page: b"\xef\xbb\xbf" + page,
    "utf-16": lambda page: page.decode().encode("utf-16"),
    "upper case": lambda page: re.sub(rb'</?\w+| [a-z-]+="', lambda found: found[0].upper(), page),
    "minified": lambda page: re.sub(rb">\s*\n\s*<", b"><", page),
    "indented": lambda page: re.sub(BLOCK_TAG, rb"\n    \1\n      ", page),
    "saved from the DOM": lambda page: re.sub(rb"<table[^>]*>", rb"\g<0><tbody>", page),
}


def mhtml(page):
    lines = [
        "From: <Saved by a browser>",
        'Content-Type: multipart/related; type="text/html"; boundary="cut"',
        "",
    ]
    for name, part in {"page": page, "frame": html(9)}.items():
        lines += ["--cut", "Content-Type: text/html", "Content-Transfer-Encoding: quoted-printable"]
        lines += [f"Content-Location: https://a.example/{name}", "", quopri.encodestring(part).decode()]
    return "\r\n".join([*lines, "--cut--", ""]).encode()


def values(done):
    return [{key: value for key, value in row.items() if key != "source"} for row in done.rows]


def test_a_wrapper_learned_from_mixed_copies_reads_each_kind_like_the_clean_pages(run):
    run("induce", "bookshop")
    expected = values(run("apply", "bookshop"))
    kinds = list(COPIES)
    for number, path in enumerate(sorted(Path("corpora/bookshop").glob("*.html"))):
        for kind, copy in COPIES.items():
            put(Path("mes données", kind, path.name), copy(path.read_bytes()))
        path.write_bytes(COPIES[kinds[number % len(kinds)]](path.read_bytes()))
    run("induce", "bookshop")
    for kind in kinds:
        assert values(run("apply", "bookshop", f"mes données/{kind}")) == expected, kind


@pytest.mark.parametrize("folder", ["Été 1_files", "Été 1-Dateien", "Été 1_fichiers/inner"])
@pytest.mark.parametrize("source", ["saved", "saved/*", "saved/**/*.html", "saved.zip"])
def test_the_frames_of_a_saved_page_are_not_pages(tmp_path, folder, source):
    files = {"Été 1.html": html(1), f"{folder}/frame.html": html(9), "source_files/2.html": html(2)}
    for name, content in files.items():
        put(tmp_path / "saved" / name, content)
    put(tmp_path / "saved.zip", zipped(files))
    assert sorted(bodies(read(tmp_path / source)[0])) == [html(1), html(2)]


@pytest.mark.parametrize("order", [list, reversed])
def test_a_tar_file_may_have_the_frames_before_or_after_their_page(tmp_path, order):
    files = {"a.html": html(1), "source_files/2.html": html(2), "3.html": html(3), "a_files/f.html": html(9)}
    pages, _ = read(put(tmp_path / "a.tar", tarred(dict(order(files.items())))))
    assert bodies(pages) == list(order([html(1), html(2), html(3)]))


def test_only_so_much_of_a_tar_file_is_held_back(monkeypatch):
    monkeypatch.setattr(bundles, "MAX_HELD_BYTES", 5000)
    pages = ((f"html_files/{n}.html", Page(html(n))) for n in range(10))
    assert next(bundles.without_frames(pages)).body == html(0)
    assert len(list(pages)) >= 5


def test_a_page_saved_as_a_single_file(tmp_path):
    [page], _ = read(put(tmp_path / "a.mhtml", mhtml(html(1))))
    assert (page.body, page.url) == (html(1), "https://a.example/page")


def test_a_single_file_that_is_cut_never_gives_a_part_of_its_page(tmp_path):
    whole = mhtml(html(1))
    for cut in range(len(whole)):
        [page], _ = read(put(tmp_path / "a.mht", whole[:cut]))
        assert page.problem or page.body == html(1)


@pytest.mark.parametrize("written", [b"d\\\xc3\xa9t\xc3\xa9.html", b"d/\x82t\x82.html"], ids=["UTF-8", "DOS"])
def test_names_in_a_zip_keep_their_accents(tmp_path, written):
    stand_in = "x" * len(written)
    archive = zipped({stand_in: html(1)}).replace(stand_in.encode(), written)
    [page], _ = read(put(tmp_path / "a.zip", archive))
    assert page.source.endswith("a.zip/d/été.html")


def test_a_zip_member_whose_name_is_lost_is_still_accounted_for(tmp_path):
    archive = zipped({"x.html": html(1)}).replace(b"x.html", bytes(6))
    assert bodies(read(put(tmp_path / "a.zip", archive))[0]) == [html(1)]
