import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import html

from induction.store.workspace import Site
from tests.crawl.web import Web, page
from tests.maintain.shop import book_wrapper, books, right_fields
from tests.sites.sample import write

ROOT = Path(__file__).parents[2]
NUMBERS = range(17, 29)


@pytest.fixture
def shop(workspace):
    site = Site("shop")
    site.store.save(book_wrapper())
    write(site.corpus, books(NUMBERS))
    return site


@pytest.fixture
def redesigned(shop):
    write(shop.corpus, books(NUMBERS, redesign=True))
    return shop


def verdicts():
    return {
        site["site"]: site for site in json.loads(Path("reports/nightly.json").read_text("utf-8"))["sites"]
    }


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def start(*arguments, prelude=""):
    code = f"{prelude}\nfrom induction.cli.main import main; main()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments], env=os.environ | {"PYTHONPATH": str(ROOT)}
    )


def test_a_newcomer_can_watch_the_bundled_shop_being_repaired(run):
    run("induce", "bookshop", "--examples", "corpora/bookshop/examples.yaml")
    before = run("apply", "bookshop").rows
    assert "bookshop: healthy" in run("nightly").stderr
    shutil.copytree("corpora/bookshop-redesign", "corpora/bookshop", dirs_exist_ok=True)
    assert "bookshop: repaired (version 1 to 2" in run("nightly").stderr
    after = run("apply", "bookshop").rows
    for old, new in zip(before[:36], after[:36], strict=True):
        assert (new["status"], new["template"]) == ("ok", old["template"])
        assert new["fields"] | {"published": None} == old["fields"] | {"published": None}
    assert "bookshop: healthy (version 2" in run("nightly").stderr


def test_the_dashboard_shows_verdicts_history_rules_and_values_as_text(run, shop):
    run("nightly")
    samples = books(NUMBERS, redesign=True)
    for sample in samples:
        (shop.corpus / sample.name).write_text(sample.html.replace("</h1>", " &lt;script&gt;</h1>"), "utf-8")
    run("nightly")
    board = html.parse("reports/nightly.html")
    assert board.xpath("//section/h2/span/text()") == ["repaired"]
    assert len(board.xpath("//polyline")[0].get("points").split()) == 2
    assert "Imprint" in "".join(board.xpath("//pre//text()"))
    assert set(board.xpath("//table[@class='values']//td/text()")) & {s.fields["isbn"] for s in samples}
    assert "<script>" in board.getroot().text_content()
    assert not board.xpath("//script")
    run("nightly")
    assert "The last repair, from version 1 to 2" in Path("reports/nightly.html").read_text("utf-8")


def test_the_dashboard_shows_a_repair_before_and_after(run, shop):
    samples = books(range(1, 17), redesign=True)
    shutil.rmtree(shop.corpus)
    write(shop.corpus, samples)
    assert "The format of published has changed" in run("nightly").stderr
    board = html.parse("reports/nightly.html")
    text = board.getroot().text_content()
    assert ("0% → 100%" in text, "+++ shop version 2" in text, "new format" in text) == (True, True, True)
    isbns = {sample.name: sample.fields["isbn"] for sample in samples}
    lines = [
        [cell.text_content() for cell in line[-4:]] for line in board.xpath("//table[@class='values']/tr")
    ]
    own = [(isbns[page], earlier, now) for page, earlier, _, now in lines if now in isbns.values()]
    assert own and all(len(set(values)) == 1 for values in own)


def test_a_dry_run_changes_nothing(run, redesigned):
    before = files()
    outcome = run("nightly", "--dry-run", "--json")
    assert outcome.rows[0]["sites"][0]["verdict"] == "repaired"
    assert files() == before


@pytest.mark.parametrize("choice", ["rollback", "pin"])
def test_a_night_does_not_undo_a_persons_choice_until_they_promote(run, redesigned, choice):
    if choice == "rollback":
        run("nightly")
    run("wrappers", choice, "shop")
    assert "wrappers promote shop" in run("nightly", status=3).stderr
    assert (verdicts()["shop"]["verdict"], redesigned.store.current_version()) == ("held", 1)
    assert "Imprint" in run("wrappers", "promote", "shop", "--dry-run").stdout
    assert redesigned.store.current_version() == 1
    run("wrappers", "promote", "shop")
    assert [row["fields"] for row in run("apply", "shop").rows] == right_fields(books(NUMBERS, redesign=True))
    assert "no candidate" in run("wrappers", "promote", "shop", status=1).stderr
    run("nightly")


def test_unpin_lets_the_next_night_repair(run, redesigned):
    run("wrappers", "pin", "shop")
    run("wrappers", "unpin", "shop")
    run("nightly")
    assert redesigned.store.current_version() == 2


def test_one_sites_failure_does_not_stop_the_rest(run, redesigned):
    for name in ("broken", "empty"):
        Site(name).store.save(book_wrapper())
    Site("broken").store.path(1).write_text("templates: [")
    assert "Needs a person: broken, empty" in run("nightly", "--jobs", 2, status=3).stderr
    assert {name: site["verdict"] for name, site in verdicts().items()} == {
        "broken": "failed",
        "empty": "failed",
        "shop": "repaired",
    }


def test_no_wrapper_is_a_failure_that_says_what_to_do(run):
    assert "induction induce" in run("nightly", status=1).stderr
    assert "induction induce typo" in run("nightly", "typo", status=1).stderr
    assert not Path("wrappers/typo").exists()
    assert not Path("reports/typo").exists()


def test_the_newest_files_are_checked_and_known_pages_join_them(run, shop):
    (shop.corpus / "site.yaml").write_text("settings: {sample_size: 8}\nsources: [old, new]")
    for path in write(shop.corpus / "old", books(range(1, 37))).iterdir():
        os.utime(path, (1e9, 1e9))
    write(shop.corpus / "new", books(NUMBERS, redesign=True))
    run("nightly")
    assert (verdicts()["shop"]["verdict"], verdicts()["shop"]["pages"]) == ("repaired", 8)


def test_a_crawl_section_brings_fresh_pages(run, shop):
    samples = books(NUMBERS, redesign=True)
    routes = {f"/{sample.name}": sample.html for sample in samples}
    shutil.rmtree(shop.corpus)
    shop.corpus.mkdir()
    with Web({"/": page("Home", *routes), **routes}) as web:
        (shop.corpus / "site.yaml").write_text(f"crawl: {{seeds: ['{web.url()}'], max_pages: 13, delay: 0}}")
        run("nightly")
    assert verdicts()["shop"]["verdict"] == "repaired"


def test_overlapping_runs_make_one_version(redesigned):
    runs = [start("nightly"), start("nightly")]
    assert [process.wait() for process in runs] == [0, 0]
    assert redesigned.store.versions() == [1, 2]
    nights = json.loads(Path("reports/shop/nights.json").read_text("utf-8"))["nights"]
    assert sorted(night["verdict"] for night in nights) == ["healthy", "repaired"]


@pytest.mark.parametrize("target", ["v0002.yaml", "current", "nightly.json"])
def test_a_kill_before_any_write_lands_leaves_a_whole_store(run, redesigned, target):
    prelude = f"""import os, sys
sys.addaudithook(lambda event, args: event == "os.rename" and str(args[1]).endswith({target!r})
                 and os.kill(os.getpid(), 9))"""
    assert start("nightly", prelude=prelude).wait() == -signal.SIGKILL
    assert redesigned.store.load().version == (2 if target == "nightly.json" else 1)
    run("nightly")
    assert [row["fields"] for row in run("apply", "shop").rows] == right_fields(books(NUMBERS, redesign=True))
