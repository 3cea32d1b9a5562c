import csv
import io
from pathlib import Path
from random import Random

import pytest

from induction.classify import labels
from induction.classify.labels import Labelled, Labels, match_pages, read_labels
from induction.errors import InductionError
from induction.page.model import Page

CLEAN = "page,label\na.html,café\nb.html,café\nc.html,no\nd.html,no\n"
ROWS = [("a.html", "café"), ("b.html", "café"), ("c.html", "no"), ("d.html", "no")]


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content):
        path = tmp_path / "labels.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labels(path)

    return saved_and_read


def pairs(table):
    return [(row.page, row.label) for row in table.rows]


VARIANTS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title above": 'Pages for the 12" shelf, March\n,\n' + CLEAN,
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,\n\n"),
    "capitals and spaces": CLEAN.replace("page,label", " Page , LABEL ").replace(
        "b.html,café", "b.html, Café "
    ),
    "header repeated": CLEAN.replace("c.html", "page,label\nc.html"),
    "padded with NUL": CLEAN.replace("no\n", "no\0\0\n"),
    "other columns": "id,label,page\n" + "".join(f"7,{label},{page}\n" for page, label in ROWS),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_spreadsheets_save_them_read_alike(read, variant):
    assert pairs(read(VARIANTS[variant])) == ROWS


def test_chinese_excel_saves_gbk(read):
    rows = [("a.html", "体育新闻"), ("b.html", "体育新闻"), ("c.html", "财经报道"), ("d.html", "财经报道")]
    assert (
        pairs(read(("page,label\n" + "".join(f"{p},{label}\n" for p, label in rows)).encode("gbk"))) == rows
    )


def test_a_row_with_no_label_is_counted_and_left_out(read):
    table = read(CLEAN + "e.html,\nf.html\n")
    assert (pairs(table), table.unlabelled) == (ROWS, 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        (CLEAN.replace("label", "topic"), "no 'label' column; the file starts with 'page,topic'"),
        (CLEAN.replace("page", "file"), "no 'page' column; "),
        ("page,label,Label\n", "line 1: two columns have the same name"),
        ("page,label\n", "no page has a label"),
        (CLEAN.replace("no", "CAFÉ"), r"only one class \('café' on 4\)"),
        (CLEAN.replace("d.html,no", "d.html,yes"), "too few pages"),
        (CLEAN + "e.html,arts, crafts\n", "line 6: more cells than the header"),
        (CLEAN + ",no\n", "line 6: the label 'no' has no page"),
        (CLEAN + 'e.html,"no\nf.html,no\n', "line 6: .* quotation marks"),
        (b"PK\x03\x04rest", "a workbook, not CSV"),
        (CLEAN + "".join(f"{n}.html,{n}\n" for n in range(999)), "1,001 different labels"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_used_names_the_cause(read, content, message):
    with pytest.raises(InductionError, match=f"labels.csv: .*{message}"):
        read(content)


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(labels, "MAX_LABELS_BYTES", len(CLEAN) - 1)
    with pytest.raises(InductionError, match="larger than the limit"):
        read(CLEAN)


@pytest.mark.parametrize("seed", range(25))
def test_whatever_a_csv_writer_writes_is_read_back(read, seed):
    rng = Random(seed)
    names = ["x".join([str(n), *rng.choices(',;|" é体', k=5), ""]) for n in range(8)]
    rows = [(name, names[place % 2]) for place, name in enumerate(names)]
    stream = io.StringIO()
    writer = csv.writer(
        stream, delimiter=rng.choice(",;\t|"), quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    )
    writer.writerows([("page", "label"), *rows])
    assert pairs(read(stream.getvalue())) == rows


def test_mangled_files_are_read_or_refused(read):
    rng, outcomes = Random(0), set()
    for _ in range(300):
        raw = bytearray(CLEAN.encode())
        for _ in range(rng.randint(1, 4)):
            raw[rng.randrange(len(raw))] = rng.choice(b'",;\r\n\0\xff\x1b ')
        try:
            outcomes.add(len(read(bytes(raw)).rows))
        except InductionError:
            outcomes.add("refused")
    assert outcomes == {4, "refused"}


PAGES = [
    Page(b"", "site/a/index.html"),
    Page(b"", "site/index.html"),
    Page(b"", "site/a/one.html"),
    Page(b"", "site/b/one.html"),
    Page(b"", "site/b/Two.html"),
    Page(b"", "site/b/two.html"),
    Page(b"", "site/b/cafe\u0301.html"),
    Page(b'<link rel="canonical" href="https://site.example/saved"><p>Hi', "site/saved.html"),
    Page(b"", "site/old.warc#0", "https://site.example/page", offset=0),
    Page(b"", "site/old.warc#90", "https://site.example/page", offset=90),
]


def match(*rows, pages=PAGES):
    labels = Labels(Path("labels.csv"), [Labelled(*row, line) for line, row in enumerate(rows, 2)], 0)
    return [place.source for place in match_pages(labels, pages, ["site"])]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("index.html", "site/index.html"),
        ("./a/one.html", "site/a/one.html"),
        ("site/a/one.html", "site/a/one.html"),
        (r"b\one.html", "site/b/one.html"),
        ("A/ONE.HTML", "site/a/one.html"),
        ("two.html", "site/b/two.html"),
        ("café.html", "site/b/cafe\u0301.html"),
        ("https://site.example/saved", "site/saved.html"),
        ("https://site.example/page", "site/old.warc#0"),
        ("site/old.warc#90", "site/old.warc#90"),
    ],
)
def test_a_page_is_found_by_any_of_its_names(name, source):
    assert match((name, "x")) == [source]


def test_an_absolute_path_is_found():
    assert match((str(Path("site/a/one.html").absolute()), "x")) == ["site/a/one.html"]


def test_a_name_that_fits_two_pages_is_not_guessed():
    with pytest.raises(
        InductionError, match=r"line 2: 'one.html' could be site/a/one.html or site/b/one.html"
    ):
        match(("one.html", "x"))


def test_a_page_may_be_listed_twice_but_not_with_two_labels():
    assert match(("a/one.html", "x"), ("site/a/one.html", "x")) == ["site/a/one.html"]
    with pytest.raises(InductionError, match=r"line 3: .* labelled 'y' here and 'x' on line 2"):
        match(("a/one.html", "x"), ("site/a/one.html", "y"))


def test_unknown_pages_are_listed_with_the_nearest_name():
    with pytest.raises(
        InductionError, match=r"'saved' \(line 2\), 'ne.html' \(line 3\).*such as 'saved.html'"
    ):
        match(("saved", "x"), ("ne.html", "x"))


def test_an_empty_source_is_blamed_rather_than_the_labels():
    with pytest.raises(InductionError, match="site: found no HTML pages"):
        match(("index.html", "x"), pages=[])
