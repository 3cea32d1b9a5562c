import json
from pathlib import Path

import pytest
from lxml import etree

from tests.sites import news


def leaves(block):
    return [leaf for child in block["children"] for leaf in leaves(child)] if "children" in block else [block]


@pytest.mark.parametrize("method", ["separators", "vips"])
def test_the_tree_as_json_and_as_a_picture(run, method):
    tree = json.loads(run("segment", "corpora/news/0001.html", "--method", method).stdout)
    assert (tree["version"], tree["method"], tree["kind"]) == (1, method, "content")
    assert "\n".join(leaf["text"] for leaf in leaves(tree["root"]) if leaf["content"]) == news.article(1).text
    picture = etree.parse(f"reports/segments/0001-{method}.svg")
    titles = {title.split()[0] for title in picture.xpath("//*[local-name()='rect']/*/text()")}
    assert titles > {leaf["id"] for leaf in leaves(tree["root"])}


def test_an_index_page_with_a_limit_and_named_files(run):
    run("segment", "corpora/news/index.html", "--max-blocks", 1, "-o", "a.json", "--picture", "a.svg")
    tree = json.loads(Path("a.json").read_bytes())
    assert (tree["kind"], len(leaves(tree["root"]))) == ("index", 1)
    assert Path("a.svg").is_file()


def test_page_text_stays_text_in_the_picture(run):
    Path("a.html").write_text("<p>&lt;script>run()&lt;/script> &amp;</p>")
    run("segment", "a.html", "--picture", "a.svg")
    assert "<script>run()</script> &" in etree.parse("a.svg").xpath("//*[local-name()='text']/text()")


def test_a_page_with_no_text(run):
    Path("a.html").write_text("<img src=a.png>")
    assert json.loads(run("segment", "a.html").stdout)["root"]["letters"] == 0


def test_mistakes(run):
    page = "corpora/news/0001.html"
    assert "several pages" in run("segment", "corpora/news", status=1).stderr
    assert "no page has the URL" in run("segment", page, "--url", "https://a.example/", status=1).stderr
    assert "not for --method separators" in run("segment", page, "--coherence", 5, status=2).stderr
    assert ".svg" in run("segment", page, "--picture", "a.png", status=2).stderr
