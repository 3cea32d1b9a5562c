import zipfile
from pathlib import Path

import pytest

from induction import clean
from induction.content.browser import chromium
from induction.errors import InductionError
from tests.content.pages import paragraphs, prose
from tests.sites import news

PAGE = "corpora/news/0001.html"


def test_rows_are_those_of_apply(run):
    [row] = run("clean", PAGE, "--content", "markdown").rows
    sample = news.article(1)
    assert (row["status"], row["title"], row["text"], row["url"]) == (
        "ok",
        sample.title,
        sample.text,
        sample.url,
    )
    assert (row["site"], row["wrapper"], row["fields"], row["records"]) == (None, None, {}, [])
    assert sample.text[:40] in row["content"]


@pytest.mark.parametrize("method", ["filters", "vips"])
def test_workers_give_the_same_rows(run, method):
    sources = [f"corpora/news/000{number}.html" for number in range(1, 4)]
    alone, shared = (run("clean", *sources, "-m", method, "--jobs", jobs).rows for jobs in (1, 2))
    assert alone == shared
    assert [row["status"] for row in alone] == ["ok"] * 3


def test_rows_that_are_not_ok_say_why(workspace):
    Path("blank.html").write_text("<img src=a.png>")
    Path("empty.html").write_text("")
    Path("wrong.html").write_text('<meta charset="latin1"><p>Été sur la jetée, déjà passé.</p>', "utf-8")
    rows = list(clean(["blank.html", "empty.html", "wrong.html"]))
    assert [(row.status, len(row.problems)) for row in rows] == [
        ("partial", 1),
        ("failed", 1),
        ("failed", 1),
    ]
    assert next(clean(["wrong.html"], encoding="utf-8")).text == "Été sur la jetée, déjà passé."


def test_a_saved_page_looks_like_the_original(run):
    [row] = run("clean", PAGE, "--method", "filters", "--save", "out").rows
    look = """() => [...document.querySelectorAll("h1, figure img, figure svg")].map(e => {
        const box = e.getBoundingClientRect();
        return [box.left, box.width, box.height, getComputedStyle(e).font];
    })"""
    seen = []
    with chromium() as browser:
        tab = browser.new_page()
        for file in (PAGE, row["fields"]["file"]):
            tab.goto(Path(file).absolute().as_uri())
            seen.append((tab.evaluate(look), "Most read" in tab.content()))
    assert seen[1] == (seen[0][0], False)
    assert seen[0][1]


def test_pages_of_one_name_are_saved_apart(run):
    rows = run("clean", "corpora/bookshop/0001.html", PAGE, "--save", "out").rows
    assert len(list(Path("out").iterdir())) == 2
    assert f"<h1>{rows[1]['title']}</h1>" in Path(rows[1]["fields"]["file"]).read_text("utf-8")


def test_a_sites_noise_set_removes_what_one_page_cannot_tell(run):
    stock = "Get the day's stories from along the coast"
    options = ("--keep", "navigation,adverts,forms")
    run("induce", "news")
    [plain], [row] = run("clean", PAGE, *options).rows, run("clean", PAGE, *options, "--site", "news").rows
    assert stock in plain["text"]
    assert stock not in row["text"]
    assert (row["site"], row["wrapper"]) == ("news", 1)


def test_vips_reads_style_sheets_from_the_archive_and_not_from_outside_the_source(run):
    story, other = prose("the wall"), prose("the ferry")
    boxes = f'<div id="a">{paragraphs(other)}</div><div>{paragraphs(story)}</div>'
    page = f'<link rel="stylesheet" href="../a.css">{boxes}'
    with zipfile.ZipFile("site.zip", "w") as archive:
        archive.writestr("pages/1.html", page)
        archive.writestr("a.css", "#a {display: none}")
        archive.extractall("site")
    for source, wanted in [("site.zip", story), ("site", story), ("site/pages", other + story)]:
        assert run("clean", source, "-m", "vips").rows[0]["text"].split("\n") == wanted


def test_mistakes(run, monkeypatch):
    assert "need --method filters" in run("clean", PAGE, "-m", "fft", "--keep", "forms", status=2).stderr
    assert "no filter is called 'form'" in run("clean", PAGE, "--keep", "form", status=1).stderr
    assert "both" in run("clean", PAGE, "--keep", "forms", "--remove", "Forms", status=2).stderr
    monkeypatch.setenv("INDUCTION_BROWSER", "absent")
    assert "names no program" in run("clean", PAGE, "-m", "vips", status=1).stderr
    with pytest.raises(InductionError, match="No method is called 'best'"):
        clean([PAGE], method="best")
