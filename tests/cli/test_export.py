import json
import subprocess

from lxml import etree

from tests.output.processors import values_in

BOOK = "corpora/bookshop/0002.html"


def export(run, *arguments, status=0):
    return run("wrappers", "export", "bookshop", *arguments, status=status)


def test_xsltproc_gives_what_apply_writes(run):
    run("induce", "bookshop", "--examples", "corpora/bookshop/examples.yaml")
    export(run, "--format", "xslt", "-o", "shop.xsl")
    export(run, "--format", "page", BOOK, "-o", "book.xml")
    page = etree.fromstring(subprocess.check_output(["xsltproc", "shop.xsl", "book.xml"]))
    applied = etree.fromstring(run("apply", "bookshop", BOOK, "--format", "xml").stdout.encode())[0]
    assert values_in(page) == values_in(applied)
    assert len(page.findall("fields/author")) == 3
    assert "isbn" in json.loads(export(run, "--format", "xpath").stdout)["templates"][0]["fields"]


def test_several_pages_need_a_folder_and_a_bad_one_does_not_stop_the_rest(run, workspace):
    run("induce", "bookshop")
    (workspace / "empty.html").write_bytes(b"")
    assert "-o FOLDER/" in export(run, "--format", "page", "corpora/bookshop", status=1).stderr
    assert "empty.html: the page is empty" in export(run, "--format", "page", "empty.html", status=1).stderr
    assert "empty.html" in export(run, "--format", "page", "empty.html", BOOK, "-o", "xml/", status=3).stderr
    assert [path.name for path in (workspace / "xml").iterdir()] == ["000002-0002.html.xml"]


def test_wrong_usage_and_a_site_with_no_wrapper(run):
    assert "needs a PAGE" in export(run, "--format", "page", status=2).stderr
    assert "induction induce" in export(run, status=1).stderr
