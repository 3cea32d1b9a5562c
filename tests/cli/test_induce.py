import re
import shutil
import subprocess
import sys

import pytest

import induction
from tests.sites import news
from tests.sites.sample import write


def test_induce_then_apply(run, workspace):
    assert "version 1 written" in run("induce", "news").stderr
    rows = {row["source"].rpartition("/")[2]: row for row in run("apply", "news").rows}
    for sample in news.pages():
        if sample.kind == "article":
            row = rows[sample.name]
            assert (row["status"], row["url"], row["title"], row["text"]) == (
                "ok",
                sample.url,
                sample.title,
                sample.text,
            )
    assert rows["index.html"]["template"] != rows["0001.html"]["template"]
    assert (workspace / "reports/news/induction-v0001.html").exists()


@pytest.mark.parametrize("site", ["news", "bookshop", "forum"])
def test_the_same_pages_give_the_same_bytes_in_any_process(workspace, monkeypatch, site):
    written = []
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        subprocess.run([sys.executable, "-m", "induction", "induce", site], check=True, capture_output=True)
        written.append(
            re.sub(rb"created: .*", b"", (workspace / "wrappers" / site / "v0001.yaml").read_bytes())
        )
        shutil.rmtree(workspace / "wrappers")
    assert written[0] == written[1]


@pytest.mark.parametrize("site", ["news", "bookshop", "forum"])
def test_nothing_changed_means_no_new_version(run, site):
    run("induce", site)
    assert "version 1 is unchanged" in run("induce", site).stderr


def test_pages_of_another_site_are_unmatched(run):
    run("induce", "news")
    assert {
        row["status"] for row in run("apply", "news", "corpora/bookshop", "corpora/forum", status=3).rows
    } == {"unmatched"}


def test_site_yaml_names_sources_hosts_and_settings(run, workspace):
    (workspace / "corpora/both").mkdir()
    (workspace / "corpora/both/site.yaml").write_text(
        "sources: [../news, ../forum]\nhosts: [HarbourPost.example]\nsettings: {sample_size: 8}\n"
    )
    assert "25 from another host" in run("induce", "both").stderr
    wrapper = induction.load_wrapper(workspace / "wrappers/both/v0001.yaml")
    assert (wrapper.hosts, len(wrapper.provenance.sample)) == (("harbourpost.example",), 8)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["induce", "news", "empty"], "no HTML pages"),
        (["induce", "news", "one"], "only one distinct page"),
        (["induce", "nowhere"], "corpora/nowhere: no such folder"),
        (["induce", "../x", "corpora/news"], "not a site name"),
        (["apply", "forum"], "has no wrapper"),
        (["apply", "news", "--version", "9"], "no such version"),
        (["wrappers", "rollback", "news"], "nothing to roll back"),
        (["wrappers", "list", "forum"], "has no wrapper"),
    ],
)
def test_bad_input_leaves_the_store_as_it_was(run, workspace, arguments, message):
    def stored():
        return {path: path.is_file() and path.read_bytes() for path in (workspace / "wrappers").rglob("*")}

    (workspace / "empty").mkdir()
    write(workspace / "one", [news.article(1)])
    run("induce", "news")
    before = stored()
    assert message in run(*arguments, status=1).stderr
    assert stored() == before


def test_list_show_diff_and_rollback(run, workspace):
    run("induce", "news")
    first = (workspace / "wrappers/news/v0001.yaml").read_text()
    assert run("wrappers", "show", "news").stdout == first
    (workspace / "wrappers/news/v0002.yaml").write_text(first.replace('has-class("share")', 'has-class("x")'))
    run("wrappers", "rollback", "news", "--to", "2")
    assert re.search(r"\n +news +1 .*\n\* +news +2 ", run("wrappers", "list", "news").stdout)
    assert re.search(r'\n\+.*has-class\("x"\)', run("wrappers", "diff", "news", "1").stdout)
    assert run("apply", "news", "--version", "1").rows[0]["wrapper"] == 1
    assert "version 1 is now current" in run("wrappers", "rollback", "news").stderr


def test_demo_in_an_empty_folder(run, workspace):
    outcome = run("demo", "try")
    assert [row["status"] for row in outcome.rows] == ["ok"] * 3
    assert (workspace / outcome.stderr.split()[-1]).is_file()


def test_python_api(workspace):
    induced = induction.induce("news")
    first = next(induction.apply("news"))
    assert (induced.is_new, first.title) == (True, news.article(1).title)
    assert induction.Extractor(induced.wrapper)(news.article(40).page).text == news.article(40).text
    assert all(hasattr(induction, name) for name in induction.__all__)
