"""Edits to a wrapper file, followed through inductions, nights and a redesign as a person would see them."""

import shutil
from pathlib import Path

import pytest
import yaml
from msgspec.structs import replace

from induction.maintain.merge.wrappers import merge_edits
from induction.sources.read import read_pages
from induction.sources.tally import Tally
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import ContentRule, Edit, Provenance, Template, Wrapper
from tests.sites import bookshop, forum
from tests.sites.redesigns import Redesign
from tests.sites.sample import write

STORE = Site("shop").store
EXAMPLES = "corpora/bookshop/examples.yaml"
HARDBACK = '//td[starts-with(., "Hardback")]'
CRUMB = '//div[has-class("path")]/a[1]'


def show(*, redesign=False, first=1, change=("", "")):
    shutil.rmtree("corpora/shop", ignore_errors=True)
    books = [bookshop.book_page(n, redesign=redesign) for n in range(first, first + 16)]
    write("corpora/shop", books + [bookshop.listing(n, redesign=redesign) for n in range(3)])
    for path in Path("corpora/shop").glob("*.html"):
        path.write_text(path.read_text("utf-8").replace(*change), "utf-8")


def edit(run, change, *, in_place=True, path=None):
    path = path or STORE.path(STORE.current_version())
    data = yaml.safe_load(path.read_text("utf-8"))
    change(data)
    number = max(STORE.versions()) + 1
    (path if in_place else STORE.path(number)).write_text(yaml.safe_dump(data, sort_keys=False), "utf-8")
    if not in_place:
        run("wrappers", "rollback", "shop", "--to", number)


def rows(run):
    found = run("apply", "shop").rows
    return [{key: value for key, value in row.items() if key != "wrapper"} for row in found]


def book_rows(run):
    return [row for row in rows(run) if Path(row["source"]).stem.isdecimal()]


def named(items, name):
    return next(item for item in items if item["name"] == name)


def book(data):
    return named(data["templates"], "book")


def shelf(data):
    return named(data["templates"], "shelf")


def field(data, name):
    return named(book(data)["fields"], name)


def columns(data):
    return shelf(data)["records"][0]["fields"]


def remove(items, name):
    items.remove(named(items, name))


def swap_names(data):
    one, other = field(data, "format"), field(data, "publisher")
    one["name"], other["name"] = "publisher", "format"


def add_template(data):
    fields = [{"name": "crumb", "rules": [{"xpath": CRUMB}]}]
    data["templates"].insert(0, {"name": "hardback", "marks": [HARDBACK], "fields": fields})


def add_field(data, xpath=CRUMB):
    book(data)["fields"].insert(1, {"name": "crumb", "rules": [{"xpath": xpath}]})


def drop_paragraph(data):
    book(data)["content"]["drop"] = ["(.//p)[1]"]


EDITS = {
    "mark added": lambda w: book(w)["marks"].append("//form"),
    "mark removed": lambda w: book(w)["marks"].pop(),
    "marks narrowed": lambda w: book(w).update(marks=[HARDBACK]),
    "unless": lambda w: book(w).update(unless=[HARDBACK]),
    "title": lambda w: book(w).update(title=[{"xpath": CRUMB}]),
    "title removed": lambda w: book(w).pop("title"),
    "keep changed": lambda w: book(w)["content"].update(keep=["//h1/following::td[1]"]),
    "keep added": lambda w: book(w)["content"]["keep"].append('//div[@id="bottom"]'),
    "drop added": drop_paragraph,
    "drop removed": lambda w: shelf(w)["content"].pop("drop"),
    "content keys": lambda w: book(w)["content"].update(most=9, optional=True, drop_lines=["Advert"]),
    "content removed": lambda w: book(w).pop("content"),
    "field removed": lambda w: remove(book(w)["fields"], "isbn"),
    "fields removed": lambda w: book(w).pop("fields"),
    "field renamed": lambda w: field(w, "publisher").update(name="imprint"),
    "names swapped": swap_names,
    "field added": add_field,
    "fields reordered": lambda w: book(w)["fields"].reverse(),
    "rule changed": lambda w: field(w, "price").update(rules=[{"xpath": CRUMB}], profile=None),
    "type given": lambda w: field(w, "price").update(format={"type": "price"}, required=True),
    "column removed": lambda w: remove(columns(w), "price"),
    "column renamed": lambda w: named(columns(w), "author").update(name="writer"),
    "column added": lambda w: columns(w).append({"name": "kind", "rules": [{"xpath": "@class"}]}),
    "records changed": lambda w: shelf(w)["records"][0].update(each='(//li[has-class("product")])[1]'),
    "records removed": lambda w: shelf(w).pop("records"),
    "template renamed": lambda w: book(w).update(name="item"),
    "template removed": lambda w: remove(w["templates"], "shelf"),
    "main template removed": lambda w: remove(w["templates"], "book"),
    "template added": add_template,
    "templates reordered": lambda w: w["templates"].reverse(),
    "noise": lambda w: w.update(noise=[*w["noise"][1:], "//form"]),
    "hosts": lambda w: w.pop("hosts"),
    "encoding": lambda w: w.update(encoding="utf-8"),
}


@pytest.fixture
def induced(run):
    show()
    run("induce", "shop")


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_nothing_else_and_outlives_new_samples(run, induced, name):
    edit(run, EDITS[name], in_place=len(name) % 2)
    assert STORE.load_with_edits().wrapper.is_edited
    edited, versions = STORE.load(), STORE.versions()
    run("nightly", "shop")
    run("induce", "shop")
    assert STORE.versions() == versions

    # Another host makes sure of a new version, which has to carry the edit to the one after it.
    for first, host in ((17, "b.example"), (5, "c.example")):
        show(first=first, change=("inkwell.example", host))
        extract = Extractor(replace(edited, hosts=(), version=0))
        expected = [extract(page) for page in read_pages(["corpora/shop"], Tally())]
        run("induce", "shop")
        extract = Extractor(replace(STORE.load(), version=0))
        assert [extract(page) for page in read_pages(["corpora/shop"], Tally())] == expected
        assert "repaired" not in run("nightly", "shop").stderr
    assert STORE.load_with_edits().wrapper.is_edited


@pytest.mark.parametrize(
    "name",
    ["field removed", "field renamed", "field added", "fields reordered", "rule changed", "drop added"],
)
def test_an_edit_outlives_the_same_examples(run, name):
    show()
    run("induce", "shop", "--examples", EXAMPLES)
    edit(run, EDITS[name])
    run("induce", "shop", "--examples", EXAMPLES)
    run("induce", "shop")
    assert STORE.versions() == [1]


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        ("field removed", lambda row: "isbn" not in row["fields"]),
        ("field renamed", lambda row: "imprint" in row["fields"] and "publisher" not in row["fields"]),
        ("fields reordered", lambda row: next(iter(row["fields"])) == "price"),
        ("content removed", lambda row: row["text"] is None),
        ("template renamed", lambda row: row["template"] == "item"),
        ("type given", lambda row: "£" not in (row["fields"]["price"] or "")),
        ("drop added", lambda row: True),
    ],
)
def test_an_edit_outlives_a_redesign(run, name, holds):
    show()
    run("induce", "shop", "--examples", EXAMPLES)
    edit(run, EDITS[name])
    before = book_rows(run)
    show(redesign=True)
    assert "repaired" in run("nightly", "shop").stderr
    for command in (("nightly",), ("induce",), ("induce", "--seed", "3")):
        run(*command, "shop")
        for old, new in zip(before, book_rows(run), strict=True):
            assert holds(new) and new["text"] == old["text"]
            assert new["fields"] | {"published": ""} == old["fields"] | {"published": ""}


@pytest.mark.parametrize("command", ["nightly", "induce"])
@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("title", "title"),
        ("keep added", "content.keep"),
        ("field added", "crumb"),
        ("rule changed", "price"),
        ("template added", "hardback"),
        ("template removed", "shelf"),
    ],
)
def test_an_edit_that_a_redesign_defeats_is_named_and_spoils_no_row(run, induced, command, name, subject):
    edit(run, EDITS[name])
    show(redesign=True)
    said = run(command, "shop", status=3).stderr
    assert any(subject in line and "you" in line.lower() for line in said.splitlines())
    for number, row in enumerate(book_rows(run), 1):
        right = bookshop.book_page(number).fields
        assert (row["title"], row["fields"]["isbn"]) == (right["title"], right["isbn"])
        assert row["fields"]["price"] == (None if name == "rule changed" else right["price"])


def test_edits_to_posts_outlive_a_new_theme(run):
    write("corpora/shop", [forum.thread(n) for n in range(1, 13)])
    run("induce", "shop")

    def change(data):
        for layout in data["templates"][0]["records"]:
            named(layout["fields"], "author")["name"] = "poster"
            layout["text"].setdefault("drop", []).append(".//blockquote")

    edit(run, change)
    before = [row["records"] for row in rows(run)]
    pages = list(read_pages(["corpora/shop"], Tally()))
    theme = Redesign.of(pages)
    for page in pages:
        Path(page.source).write_bytes(theme.apply(page, ["classes", "wrappers"]).body)
    for command in ("nightly", "induce"):
        run(command, "shop")
        assert [row["records"] for row in rows(run)] == before


def test_an_edited_template_is_not_kept_beside_its_equal():
    field = Field("price", (Rule("//b"),))
    old = Template("page", ("//p",), fields=(field,), edits=(Edit("changed", ("content",)),))
    current = Wrapper(site="shop", templates=(old,), provenance=Provenance("induced"))
    new = replace(old, content=ContentRule(("//p",)), edits=())
    assert merge_edits(current, replace(current, templates=(new, old)), []).wrapper == current


def test_a_night_names_a_written_rule_that_alone_has_stopped_matching(run, induced):
    edit(run, add_field)
    show(change=('class="path"', 'class="trail"'))
    assert "the field crumb matches nothing" in run("nightly", "shop", status=3).stderr


def test_an_added_field_that_matches_nothing_is_a_null_column_and_is_named(run, induced):
    edit(run, lambda w: add_field(w, "//blink"))
    run("nightly", "shop")
    for options in ((), ("--examples", EXAMPLES)):
        assert "the field crumb matches nothing" in run("induce", "shop", *options, status=3).stderr
        assert {row["fields"]["crumb"] for row in book_rows(run)} == {None}


def test_marks_that_match_nothing_are_named_and_stay_as_written(run, induced):
    edit(run, lambda w: book(w).update(marks=["//blink"]))
    assert "marks //blink matches nothing" in run("induce", "shop", status=3).stderr
    assert STORE.versions() == [1]


def test_an_edit_is_taken_back_by_undoing_it_or_by_deleting_its_entry(run, induced):
    before = book_rows(run)
    edit(run, lambda w: (drop_paragraph(w), remove(book(w)["fields"], "isbn")))
    show(change=("inkwell.example", "b.example"))
    run("induce", "shop")
    assert [entry.action for entry in STORE.load().templates[0].edits] == ["removed", "added"]
    edit(run, lambda w: (book(w)["content"].pop("drop"), book(w)["edits"].pop(0)), in_place=False)
    show()
    run("induce", "shop")
    assert book_rows(run) == before and not STORE.load().is_edited


def test_new_examples_outrank_an_edit_and_say_so(run, induced):
    edit(run, EDITS["field removed"])
    said = run("induce", "shop", "--examples", EXAMPLES, status=3).stderr
    assert "your edit to the field isbn no longer applies" in said
    assert book_rows(run)[0]["fields"]["isbn"] == bookshop.book_page(1).fields["isbn"]
    run("induce", "shop", "--examples", EXAMPLES)


def test_examples_from_the_pages_of_a_removed_template_are_not_passed_over(run, induced):
    edit(run, EDITS["main template removed"])
    assert "field isbn was taught, but" in run("induce", "shop", "--examples", EXAMPLES, status=3).stderr


def test_edits_to_a_groups_members_outlive_the_examples_and_a_redesign(run):
    show()
    Path("group.yaml").write_text(
        "examples:\n- page: 0002.html\n  fields:\n    title: The Winter Harbour\n    isbn: '9781572795051'\n"
        "    related:\n    - {title: The Midnight Lantern, price: £29.50}\n"
        "    - {title: The Salt Clockmaker, price: £19.50}\n",
        "utf-8",
    )
    run("induce", "shop", "--examples", "group.yaml")

    def change(data):
        members = field(data, "related")["members"]
        remove(members, "price")
        members[0]["name"] = "book"

    edit(run, change)
    before = [row["fields"] for row in book_rows(run)]
    run("induce", "shop", "--examples", "group.yaml")
    assert STORE.versions() == [1]
    show(redesign=True)
    for command in (("nightly",), ("induce", "--examples", "group.yaml")):
        run(*command, "shop")
        assert [row["fields"] for row in book_rows(run)] == before


def test_copies_of_copies_are_traced_to_a_version_with_no_written_copy(run, induced):
    Path("wrappers/shop/.v0001.written").unlink()
    edit(run, drop_paragraph, in_place=False)
    edit(run, lambda w: (remove(book(w)["fields"], "isbn"), w.update(version=3)), in_place=False)
    run("induce", "shop")
    assert STORE.versions() == [1, 2, 3]


def test_a_promoted_candidate_has_the_edits_to_its_parent_and_to_itself(run, induced):
    run("wrappers", "pin", "shop")
    show(redesign=True)
    run("nightly", "shop", status=3)
    edit(run, EDITS["content removed"])
    assert "without the latest edits" in run("wrappers", "promote", "shop", status=1).stderr
    run("nightly", "shop", status=3)
    edit(run, lambda w: book(w).update(title=[{"xpath": "//title"}]), path=STORE.candidate_path)
    run("wrappers", "promote", "shop")
    before = [(row["title"], row["text"]) for row in book_rows(run)]
    run("induce", "shop")
    assert [(row["title"], None) for row in book_rows(run)] == before


@pytest.mark.parametrize("arguments", [("shop",), ("--all", "corpora/shop", "-j1")])
def test_induce_says_that_it_ended_a_pin(run, induced, arguments):
    run("wrappers", "pin", "shop")
    assert "pin" not in run("induce", "shop").stderr and STORE.is_pinned()
    edit(run, drop_paragraph)
    before = [row["text"] for row in book_rows(run)]
    show(redesign=True)
    said = run("induce", *arguments).stderr
    assert "ended the pin on version 1" in said and "wrappers pin shop --to 1" in said
    assert [row["text"] for row in book_rows(run)] == before
