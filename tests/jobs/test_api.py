"""The Python API, with what callers are likely to have in hand."""

import csv
import json
import math
from decimal import Decimal

import pytest

import induction
from induction import InductionError, Page
from tests.sites import bookshop, forum

BOOKS = [bookshop.book_page(number) for number in range(1, 9)]
PAIRS = [(book.url, book.html) for book in BOOKS]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    return tmp_path / "empty"


@pytest.mark.parametrize(
    "given",
    [list, iter, dict, lambda pairs: [Page(html.encode(), url=url) for url, html in pairs]],
    ids=["pairs", "stream", "dict", "pages"],
)
def test_pages_in_memory_need_no_workspace(empty_folder, given):
    rows = induction.apply(induction.induce(given(PAIRS)), given(PAIRS))
    assert [(row.url, row.text) for row in rows] == [(book.url, book.text) for book in BOOKS]
    assert list(empty_folder.iterdir()) == []


def test_examples_and_schemas_may_be_dicts():
    examples = {"examples": [{"page": own.url, "fields": {"code": own.fields["isbn"]}} for own in BOOKS[:2]]}
    induced = induction.induce(PAIRS, examples=examples, schema={"price": {"type": "price"}})
    last = list(induction.apply(induced, PAIRS))[-1]
    assert last.fields == {"code": BOOKS[-1].fields["isbn"], "price": BOOKS[-1].fields["price"][1:]}


def test_text_is_not_decoded_by_the_charset_that_it_declares():
    page = BOOKS[0].html.replace("utf-8", "koi8-r").replace(BOOKS[0].title, "Café")
    [row] = induction.apply(induction.induce(PAIRS), [(BOOKS[0].url, page)])
    assert (row.status, row.title) == ("ok", "Café")


def test_a_pair_with_no_html_fails_alone():
    rows = induction.apply(induction.induce(PAIRS), [(BOOKS[0].url, None), (math.nan, math.nan), PAIRS[1]])
    assert [row.status for row in rows] == ["failed", "failed", "ok"]


def test_a_stream_with_no_pages_gives_no_rows(workspace):
    induction.induce("bookshop")
    assert list(induction.apply("bookshop", iter([]))) == []


def test_a_sites_wrapper_loads_by_name():
    induced = induction.induce("shop", PAIRS, workspace="home")
    assert induction.load_wrapper("shop", workspace="home") == induction.load_wrapper(str(induced.path))


def test_rows_become_a_typed_table_in_one_call():
    induced = induction.induce(PAIRS, schema="product")
    table = induction.to_arrow(induction.apply(induced, PAIRS))
    prices = [book.fields["price"] and Decimal(book.fields["price"][1:]) for book in BOOKS]
    assert table["price"].to_pylist() == prices
    frame = induction.to_pandas(list(induction.apply(induced, PAIRS)))
    assert list(frame["name"]) == [book.title for book in BOOKS]


def test_records_become_a_table_too():
    threads = [sample for sample in forum.pages() if sample.kind == "thread"]
    pairs = [(thread.url, thread.html) for thread in threads]
    frame = induction.to_pandas(induction.apply(induction.induce(pairs), pairs), records=True)
    assert list(frame["author"]) == [post["author"] for thread in threads for post in thread.records]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: induction.induce(PAIRS, colour="red"), "unexpected keyword"),
        (lambda: induction.induce(PAIRS, examples=3), "`examples` cannot be 3"),
        (lambda: induction.induce(PAIRS, schema={"price": {"type": "money"}}), "money"),
        (lambda: induction.induce(7), "give paths"),
        (lambda: induction.induce([html for _, html in PAIRS]), "HTML was given in place of a path"),
        (lambda: induction.induce([(html, url) for url, html in PAIRS]), "the URL first"),
        (lambda: Page(7), "body"),
        (lambda: induction.apply(None, PAIRS), "takes a wrapper"),
        (lambda: induction.apply("shop", PAIRS), "shop"),
        (lambda: induction.apply("shop", PAIRS, content="pdf"), "`content` cannot be 'pdf'"),
        (lambda: induction.apply("shop", PAIRS, jobs=0), "`jobs` cannot be 0"),
        (lambda: induction.clean(PAIRS, method="magic"), "magic"),
        (lambda: induction.load_wrapper(3), "a path or a site's name"),
        (lambda: induction.Extractor("shop"), "load_wrapper"),
        (lambda: induction.Extractor(induction.induce(PAIRS).wrapper)(7), "Page"),
        (lambda: induction.to_arrow([{"title": "a"}]), "made of the rows"),
    ],
)
def test_wrong_arguments_are_named(call, message):
    with pytest.raises(InductionError, match=message):
        call()


def table(run, workspace):
    run("apply", "bookshop", "corpora/bookshop/0001.html", "-o", "rows.csv")
    [line] = csv.DictReader((workspace / "rows.csv").read_text("utf-8-sig").splitlines())
    return line


def teach(run, workspace, **columns):
    examples = [
        {"page": book.name, "fields": {name: book.fields[key] for name, key in columns.items()}}
        for book in BOOKS[:2]
    ]
    (workspace / "examples.yaml").write_text(json.dumps({"examples": examples}))
    run("induce", "bookshop", "--examples", "examples.yaml")


def test_a_new_column_comes_after_those_that_were_there(run, workspace):
    teach(run, workspace, code="isbn")
    before = list(table(run, workspace))
    teach(run, workspace, cost="price", code="isbn")
    assert list(table(run, workspace)) == [*before, "cost"]


def test_a_taught_title_is_the_title_column(run, workspace):
    teach(run, workspace, title="isbn")
    line = table(run, workspace)
    assert (line["title"], "field_title" in line) == (BOOKS[0].fields["isbn"], False)
