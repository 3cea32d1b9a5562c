"""The recipes of docs/pipelines.md, each run with the real library."""

import csv
import gzip
import json
import subprocess
import sys
from decimal import Decimal

import pytest

from tests.crawl.web import Web
from tests.manual import ROOT, follow
from tests.sites import bookshop

BOOKS = [sample for sample in bookshop.pages() if sample.kind == "book"]


@pytest.fixture(autouse=True)
def recipes(workspace):
    follow(ROOT / "docs/pipelines.md", workspace)


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_scrapy_spider(workspace):
    with Web({f"/{sample.name}": sample.html for sample in bookshop.pages()}) as web:
        settings = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "COOKIES_ENABLED=0", "-s", "HTTPPROXY_ENABLED=0"]
        first = f"first={web.url('/index.html')}"
        python("-m", "scrapy", "runspider", "spider.py", "-a", first, "-O", "books.jsonl", *settings)
    rows = map(json.loads, (workspace / "books.jsonl").read_text().splitlines())
    names = {row["url"]: (row["status"], row["fields"]["name"]) for row in rows}
    assert names == {web.url(f"/{book.name}"): ("ok", book.title) for book in BOOKS}


def test_a_datatrove_step(workspace):
    python("corpus.py")
    with gzip.open(workspace / "corpus/00000.jsonl.gz") as lines:
        assert [json.loads(line)["text"] for line in lines] == [book.text for book in BOOKS]


def test_a_dask_dataframe(workspace):
    python("table.py")
    rows = csv.DictReader((workspace / "books.csv").read_text().splitlines())
    assert [(row["name"], Decimal(row["price"] or 0)) for row in rows] == [
        (book.title, Decimal((book.fields["price"] or "£0")[1:])) for book in BOOKS
    ]
