"""What is kept: the examples file, the version, and unsaved marks."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.teach.examples import read_teaching
from induction.marking.view import page_to_fix
from induction.store.versions import same_rules
from induction.store.workspace import Site
from tests.marking.client import Client, cell

EXAMPLES = Path("corpora/bookshop/examples.yaml")
DRAFT = Path("wrappers/bookshop/.marks.json")


@pytest.mark.parametrize("name", ["marks.yaml", "marks.json"])
def test_the_command_line_gives_the_same_wrapper_from_the_file(untaught, run, name):
    client = Client("bookshop", examples=Path(name))
    client.open("0005.html")
    client.teach("cost", cell("Price"))
    client.teach("unmarked")
    review = client.post("review")
    assert any("cost" in line for line in review["examples"]) and "+  - name: cost" in review["wrapper"]
    assert not Path(name).exists() and Site("bookshop").store.versions() == []

    assert client.save()["version"] == 1
    saved = Site("bookshop").store.load()
    shutil.rmtree("wrappers")
    run(*client.get("api/site").json["command"].split()[1:])
    assert same_rules(saved, Site("bookshop").store.load())
    # The found field with the same values was on show, so it stays.
    assert list(saved.teaching.schema) == ["cost", "price"]


def test_an_existing_examples_file_is_opened_and_added_to(workspace):
    before = read_teaching(EXAMPLES)
    client = Client("bookshop")
    client.teach("format", cell("Format"))
    client.save()
    after = read_teaching(EXAMPLES)
    assert after.examples[0].fields.pop("format")
    assert [example.fields for example in after.examples] == [example.fields for example in before.examples]


def test_nothing_is_saved_that_was_not_reviewed(shop):
    shop.teach("title", "//h1")
    seal = shop.post("review")["seal"]
    EXAMPLES.write_text("discover: true\n")
    assert "changed after the review" in shop.post(shop.here("save"), {"seal": seal}, 422)
    assert EXAMPLES.read_text() == "discover: true\n"


def test_unsaved_marks_survive_a_restart_until_they_are_saved(shop):
    shop.teach("title", "//h1")
    again = Client("bookshop")
    assert again.teaching == shop.teaching and again.view["unsaved"]
    assert "restored" in again.editor.notes[0]
    assert not again.save()["unsaved"] and not DRAFT.exists()


def test_a_draft_in_format_1_is_restored(untaught):
    example = {"page": "0002.html", "fields": {"cost": "£22.50"}}
    DRAFT.parent.mkdir(parents=True)
    DRAFT.write_text(json.dumps({"format": 1, "teaching": {"schema": {"cost": {}}, "examples": [example]}}))
    client = Client("bookshop")
    assert (client.view["columns"], client.texts("cost")["0002.html"]) == ([["cost"]], ["£22.50"])


def test_a_file_that_is_edited_while_the_page_is_open_is_not_overwritten(shop):
    shop.teach("title", "//h1")
    EXAMPLES.write_text("examples:\n- page: 0002.html\n  fields: {house: Northlight Books}\n")
    assert "has changed since this page was opened" in shop.post("review", status=422)
    assert Client("bookshop").view["columns"] == [["title"], ["house"]]


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 3}', "format 3"), ('{"format": 1, "teach', "damaged")]
)
def test_an_unreadable_draft_is_named_and_left_alone(shop, content, message):
    DRAFT.write_text(content)
    with pytest.raises(InductionError, match=rf"\.marks\.json: .*{message}"):
        Client("bookshop")
    assert DRAFT.read_text() == content


def test_a_field_whose_example_pages_are_gone_keeps_its_rules(workspace, run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    before = run("apply", "bookshop", "corpora/bookshop/0009.html").rows[0]["fields"]
    for name in ("0001.html", "0002.html"):
        Path("corpora/bookshop", name).unlink()
    changed = Path("corpora/bookshop/0003.html")
    changed.write_text(changed.read_text("utf-8").replace("Last Almanac", "Another Book"), "utf-8")
    client = Client("bookshop")
    assert "0001.html is not among the pages" in client.editor.notes[-1]
    assert "0003.html does not show “Last Almanac”" in client.editor.notes[-1]
    client.save()
    assert run("apply", "bookshop", "corpora/bookshop/0009.html").rows[0]["fields"] == before


def test_pages_in_an_archive_are_marked_with_its_styles(untaught, run):
    with zipfile.ZipFile("shop.zip", "w") as archive:
        for path in Path("corpora/bookshop").iterdir():
            archive.write(path, f"site/{path.name}")
    client = Client("zipped", "shop.zip")
    assert any(".brand" in node.get("css", "") for node in client.get("api/pages/0/nodes").json)
    client.teach("cost", cell("Price"))
    client.save()
    rows = {Path(row["source"]).name: row for row in run("apply", "zipped", "shop.zip").rows}
    assert rows["0002.html"]["fields"]["cost"] == "£22.50"


def test_a_field_that_nightly_could_not_repair_is_fixed_here(untaught, run):
    run("induce", "bookshop")
    names = list(run("apply", "bookshop", "corpora/bookshop/0001.html").rows[0]["fields"])
    store = Site("bookshop").store
    wrapper = store.load()
    lost = [
        replace(
            own,
            fields=tuple(replace(f, name="cost", rules=()) if f.name == "price" else f for f in own.fields),
        )
        for own in wrapper.templates
    ]
    store.save(replace(wrapper, templates=tuple(lost)))

    client = Client("bookshop")
    client.page = page_to_fix(client.editor, "cost")
    assert client.column("cost")[client.page.name]["flag"] == "refused"
    client.click("cost", cell("Price"))
    assert client.save()["version"] == 3
    row = run("apply", "bookshop", "corpora/bookshop/0002.html").rows[0]
    assert (row["status"], row["fields"]["cost"]) == ("ok", "£22.50")
    assert set(row["fields"]) == {*names, "cost"}


def test_a_save_keeps_comments_and_edits_and_says_that_it_ends_a_pin(workspace, run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    path = Site("bookshop").store.path(1)
    text = path.read_text("utf-8").replace("- xpath: //h1\n  content", "- xpath: //title\n  content")
    path.write_text(text.replace("name: isbn\n", "name: ean\n"), "utf-8")
    run("wrappers", "pin", "bookshop")
    before, typed = (
        run("apply", "bookshop", "corpora/bookshop/0001.html").rows[0],
        EXAMPLES.read_text("utf-8"),
    )

    client = Client("bookshop")
    client.open("0001.html")
    client.teach("format", cell("Format"))
    assert client.get(f"api/{client.here('output/json')}").json.count('"ean"') == 1
    assert client.post("review")["notes"] == ["Version 1 is pinned. Saving ends the pin."]
    client.save()
    assert "wrappers pin bookshop --to 1" in client.get("api/site").json["notes"][0]
    after = run("apply", "bookshop", "corpora/bookshop/0001.html").rows[0]
    assert after["fields"].pop("format")
    assert (after["title"], after["fields"]) == (before["title"], before["fields"])
    assert set(typed.splitlines()) <= set(EXAMPLES.read_text("utf-8").splitlines())
