from pathlib import Path

import pytest

from induction.classify.labels import Labelled, Labels, match_pages
from induction.errors import InductionError
from induction.page.model import Page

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
