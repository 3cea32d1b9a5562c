import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from induction.learn.schema.files import built_in_names
from induction.store.workspace import Site
from tests.sites import bookshop, ironmonger, news
from tests.sites.sample import write


def by_name(outcome):
    return {Path(row["source"]).name: row for row in outcome.rows}


def schema_file(schema, **more):
    Path("schema.json").write_text(json.dumps({"schema": schema, **more}))
    return "schema.json"


def check_ironmonger(run):
    rows = by_name(run("apply", "ironmonger"))
    for sample in ironmonger.pages():
        row = rows[sample.name]
        assert row["status"] == "ok"
        assert {key: row["fields"][key] for key in sample.fields} == sample.fields
        assert bool(row["fields"]) == bool(sample.fields)
        assert [{key: own[key] for key in sample.records[0]} for own in row["records"]] == sample.records


def test_product_fills_detail_pages_and_lists_and_leaves_other_pages_empty(run):
    run("induce", "ironmonger", "--schema", "product")
    check_ironmonger(run)


def test_a_book_with_no_price_does_not_get_a_related_books(run):
    run("induce", "bookshop", "--schema", "Product")
    rows = by_name(run("apply", "bookshop"))
    for sample in bookshop.pages()[: bookshop.BOOKS]:
        fields, price = rows[sample.name]["fields"], sample.fields["price"]
        assert (fields["price"], fields["currency"]) == ((price[1:], "GBP") if price else (None, None))


def test_the_schema_outlives_later_inductions_and_nights(run):
    run("induce", "ironmonger", "--schema", "product")
    for again in (("induce", "ironmonger"), ("induce", "ironmonger", "--schema", "product"), ("nightly",)):
        run(*again)
        assert Site("ironmonger").store.versions() == [1]


def test_a_redesign_is_repaired_under_a_schema(run):
    run("induce", "bookshop", "--schema", "product")
    write(Site("bookshop").corpus, bookshop.pages(redesign=True))
    run("nightly")
    rows = by_name(run("apply", "bookshop"))
    for sample in bookshop.pages(redesign=True)[: bookshop.BOOKS]:
        fields, price = rows[sample.name]["fields"], sample.fields["price"]
        assert (fields["name"], fields["price"]) == (sample.title, price and price[1:])


def test_site_yaml_may_name_a_copy_of_a_built_in_schema(run):
    Path("corpora/ironmonger/mine.yaml").write_text(run("schemas", "product").stdout, "utf-8")
    Path("corpora/ironmonger/site.yaml").write_text("Schema: mine.yaml\n")
    run("induce", "ironmonger")
    check_ironmonger(run)


@pytest.mark.parametrize(
    "text",
    [
        "schema:\n  writer: [text]\n  imprint:\n  cost: price\n",
        "writer: {many: yes}\r\nimprint: Text\r\ncost: {type: Price}\r\n",
        '\ufeff{"schema": {"writer": {"many": true}, "imprint": {}, "cost": "price"}}',
    ],
)
def test_other_words_find_the_columns_however_the_file_is_typed(run, text):
    Path("mine.yaml").write_text(text, "utf-8")
    run("induce", "bookshop", "--schema", "mine.yaml")
    fields, right = by_name(run("apply", "bookshop"))["0002.html"]["fields"], bookshop.book(2).details
    assert fields == {"writer": right["author"], "imprint": right["publisher"], "cost": right["price"][1:]}


def test_a_field_that_nothing_fits_is_null_with_a_reason_and_calls_for_a_person(run):
    schema = {"isbn": {}, "deadline": "date", "wingspan": {"optional": True}}
    said = run("induce", "bookshop", "--examples", schema_file(schema), status=3).stderr
    assert "field deadline: no column clearly fits" in said
    assert "wingspan" not in said
    row = by_name(run("apply", "bookshop"))["0002.html"]
    assert row["fields"] == {"isbn": bookshop.book(2).details["isbn"], "deadline": None, "wingspan": None}
    assert [problem.partition(":")[0] for problem in row["problems"]] == ["deadline"]


def test_an_alias_finds_what_the_name_does_not(run):
    run("induce", "bookshop", "--examples", schema_file({"x1": {"aliases": "pages"}}))
    assert by_name(run("apply", "bookshop"))["0002.html"]["fields"] == {
        "x1": bookshop.book(2).details["pages"]
    }


def test_examples_win_cover_only_some_fields_and_outlive_the_schema_being_given_again(run):
    right = bookshop.book(2).details
    examples = [{"page": "0002.html", "fields": {"brand": right["publisher"]}}]
    Path("brand.json").write_text(json.dumps({"examples": examples}))
    for more in (("--examples", "brand.json"), ()):
        run("induce", "bookshop", "--schema", "product", *more)
        rows = by_name(run("apply", "bookshop"))
        assert rows["0004.html"]["fields"]["brand"] == bookshop.book(4).details["publisher"]
        assert rows["0004.html"]["fields"]["price"] == bookshop.book(4).details["price"][1:]
        assert rows["index.html"]["records"][0]["name"] == bookshop.book(1).title


def test_a_schema_of_another_kind_fills_nothing(run):
    assert "fills nothing" in run("induce", "forum", "--schema", "recipe", status=3).stderr
    assert not any(row["fields"] or row["records"] for row in run("apply", "forum").rows)


def test_like_takes_another_sites_columns_and_types(run):
    right = bookshop.book(2)
    fields = {"what": right.title, "due": right.details["price"]}
    run(
        "induce",
        "bookshop",
        "--examples",
        schema_file({"due": "price"}, examples=[{"page": "0002.html", "fields": fields}]),
    )
    run("induce", "ironmonger", "--like", "bookshop")
    item = ironmonger.product(4)
    assert by_name(run("apply", "ironmonger"))["artikel-4.html"]["fields"] == {
        "due": item["price"],
        "what": item["name"],
    }


def test_article_gives_the_byline_the_language_and_the_address(run):
    run("induce", "news", "--schema", "article")
    run("apply", "news", "-o", "news.parquet")
    query = "SELECT canonical_url, author, published, language FROM 'news.parquet' WHERE author IS NOT NULL"
    found = {url: rest for url, *rest in duckdb.sql(query).fetchall()}
    articles = [sample for sample in news.pages() if sample.kind == "article"]
    assert found.keys() == {sample.url for sample in articles}
    for sample in articles:
        author, published, language = found[sample.url]
        assert (author, language) == (sample.fields["author"], "en")
        assert isinstance(published, date)
        assert f"{published.day} {published:%B %Y}" in sample.html


def test_two_shops_become_one_typed_table_with_a_report(run):
    sources = ("corpora/bookshop", "corpora/ironmonger")
    said = run("apply", "--all", *sources, "--schema", "product", "-o", "shops.parquet").stderr
    assert "brand: 1 (not inkwell.example)" in said
    query = "SELECT price, currency, brand FROM 'shops.parquet' WHERE name = ? LIMIT 1"
    item, book = ironmonger.product(4), bookshop.book(2)
    assert duckdb.execute(query, [item["name"]]).fetchall()[0] == (
        Decimal(item["price"]),
        "EUR",
        item["brand"],
    )
    assert duckdb.execute(query, [book.title]).fetchall()[0] == (
        Decimal(book.details["price"][1:]),
        "GBP",
        None,
    )
    listed = "SELECT records[1].price FROM 'shops.parquet' WHERE source LIKE '%werkstatt.html'"
    assert duckdb.execute(listed).fetchall()[0] == (Decimal(ironmonger.product(2)["price"]),)
    report = duckdb.sql("SELECT site, brand FROM 'reports/columns.csv' ORDER BY site").fetchall()
    assert report == [("eisenwaren.example", 100), ("inkwell.example", 0)]


def test_the_built_in_schemas_are_listed(run):
    assert run("schemas").stdout.split() == built_in_names()
    assert built_in_names() == ["article", "event", "job", "product", "property", "recipe"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("induce", "news", "--schema", "prodcut"), 1, "article, event"),
        (("induce", "news", "--like", "forum"), 1, "forum"),
        (("induce", "news", "--like", "forum", "--schema", "job"), 2, "Give one"),
        (("apply", "news", "--schema", "job"), 2, "--all"),
        (("schemas", "car"), 1, "no built-in schema"),
    ],
)
def test_slips_get_a_message(run, arguments, status, words):
    assert words in run(*arguments, status=status).stderr


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"a": {"of": "b"}}, "'b'"),
        ({"a": {"end": "low"}}, "`end`"),
        ({"a": {"type": "currency", "currency": "dollar"}}, "ISO code"),
    ],
)
def test_a_schema_that_contradicts_itself_is_refused(run, schema, words):
    assert words in run("induce", "news", "--schema", schema_file(schema), status=1).stderr
