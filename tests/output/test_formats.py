import csv
import gzip
import io
import json
import random
from pathlib import Path

import duckdb
import pandas
import pytest
from msgspec.structs import replace
from pyarrow import parquet

from induction.errors import InductionError
from induction.output.formats import Writer, choose_format
from induction.page.row import Extraction
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Provenance, Template, Wrapper
from induction.wrapper.records import Records


def field(name, **options):
    return Field(name, (Rule("."),), **options)


def wrapper(*templates, site="shop"):
    return Wrapper(site=site, templates=templates, provenance=Provenance("induced"))


BOOK = Template(
    "book",
    (),
    fields=(
        field("isbn"),
        field("Title"),
        field("authors", many=True),
        field("offers", many=True, members=(field("seller"), field("prices", many=True))),
    ),
    records=(Records("//li", (field("url"), field("text"))),),
)
ROW = Extraction(
    site="shop",
    source="1.html",
    wrapper=1,
    status="ok",
    title="Dune",
    text='Sand, "spice"\nand 蠕虫',
    fields={
        "isbn": "0306406152",
        "Title": "DUNE",
        "authors": ["A", "B"],
        "offers": [{"seller": "S", "prices": ["1"]}],
    },
    records=[{"url": "/a", "text": "first"}, {"url": None, "text": "second"}],
)
FAILED = Extraction(source="2.html", status="failed", problems=["the page is empty"], offset=7)


def written(form, rows=(ROW, FAILED), unit="page", wrappers=None):
    stream = io.BytesIO()
    Writer(form, unit, wrappers or [wrapper(BOOK)]).write(iter(rows), stream)
    return stream.getvalue()


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("form", ["jsonl", "jsonl.gz", "csv", "csv.gz", "parquet"])
@pytest.mark.parametrize(("unit", "texts"), [("page", [ROW.text, None]), ("record", ["first", "second"])])
def test_pandas_and_duckdb_load_it_as_it_is(tmp_path, form, unit, texts):
    path = tmp_path / f"rows.{form}"
    path.write_bytes(written(form, unit=unit))
    load = {
        "jsonl": lambda p: pandas.read_json(p, lines=True),
        "csv": pandas.read_csv,
        "parquet": pandas.read_parquet,
    }
    frame = load[form.removesuffix(".gz")](path)
    assert [None if pandas.isna(text) else text for text in frame["text"]] == texts
    assert frame["site"][0] == "shop"
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        assert [text for text, _ in database.sql(f"SELECT text, site FROM '{path}'").fetchall()] == texts


def test_parquet_keeps_lists_and_groups():
    first, second = parquet.read_table(io.BytesIO(written("parquet"))).to_pylist()
    assert (first["isbn"], first["authors"], first["offers"]) == (
        "0306406152",
        ["A", "B"],
        ROW.fields["offers"],
    )
    assert (first["title"], first["field_Title"]) == ("Dune", "DUNE")
    assert (second["authors"], second["problems"], second["offset"]) == (None, FAILED.problems, 7)


def test_a_name_with_two_shapes_becomes_text():
    wrappers = [wrapper(BOOK, Template("film", (), fields=(field("authors"),)))]
    content = written("parquet", [ROW, replace(ROW, fields={"authors": "C"})], wrappers=wrappers)
    assert parquet.read_table(io.BytesIO(content))["authors"].to_pylist() == ['["A","B"]', "C"]


def test_columns_do_not_depend_on_the_rows():
    assert (
        len({parquet.read_schema(io.BytesIO(written("parquet", rows))) for rows in ([], [ROW], [FAILED])})
        == 1
    )


def test_several_sites_share_one_column_of_fields():
    first, _ = csv_rows(written("csv", wrappers=[wrapper(BOOK), wrapper(site="news")]))
    assert json.loads(first["fields"]) == ROW.fields
    assert "isbn" not in first


def test_a_record_row_says_which_page_it_is_from():
    first, second = map(json.loads, written("jsonl", unit="record").splitlines())
    assert (first["source"], first["page_title"], first["record_url"]) == ("1.html", "Dune", "/a")
    assert (second["position"], second["text"]) == (2, "second")


def test_csv_is_marked_as_utf8_and_holds_lists_as_json():
    content = written("csv")
    assert content.startswith(b"\xef\xbb\xbf")
    assert json.loads(csv_rows(content)[0]["authors"]) == ["A", "B"]


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " \n=1", "＝1", "-1+cmd|x"]
)
def test_page_text_is_never_a_formula(text):
    wrappers = [wrapper(Template("book", (), fields=(field(text),)))]
    [row] = csv_rows(written("csv", [replace(ROW, title=text, fields={text: text})], wrappers=wrappers))
    assert row["title"] == row[f"'{text}"] == f"'{text}"


@pytest.mark.parametrize("text", ["-5", "+3.5%", "-1,200.50"])
def test_a_signed_number_stays_as_it_is(text):
    assert csv_rows(written("csv", [replace(ROW, title=text)]))[0]["title"] == text


def test_any_text_comes_back_from_csv():
    rng = random.Random(4)
    texts = ["a" + "".join(rng.choices("a,;\"'\n\r\t\\=é\u2028 ", k=12)) for _ in range(200)]
    assert [row["text"] for row in csv_rows(written("csv", [replace(ROW, text=t) for t in texts]))] == texts


def test_gzip_holds_no_time():
    content = written("jsonl.gz")
    assert (gzip.decompress(content), content[4:8]) == (written("jsonl"), bytes(4))


@pytest.mark.parametrize(
    ("name", "asked", "chosen"),
    [
        ("a.CSV", None, "csv"),
        ("a.ndjson.gz", "jsonl", "jsonl.gz"),
        ("a", None, "jsonl"),
        ("a.txt", "xml", "xml"),
    ],
)
def test_the_name_chooses_the_format(name, asked, chosen):
    assert choose_format(Path(name), asked) == chosen


@pytest.mark.parametrize(("name", "asked"), [("a.xlsx", None), ("a.csv", "xml")])
def test_a_name_that_would_mislead_is_refused(name, asked):
    with pytest.raises(InductionError, match=name):
        choose_format(Path(name), asked)
