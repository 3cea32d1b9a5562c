"""Teaching the bundled shop through the command, and what later inductions keep."""

from pathlib import Path

import pytest

from tests.sites import bookshop
from tests.sites.sample import write

EXAMPLES = Path("corpora/bookshop/examples.yaml")
TAUGHT = ("title", "author", "publisher", "published", "isbn", "price")


def books(run, *source, status=0):
    return [
        row
        for row in run("apply", "bookshop", *source, status=status).rows
        if Path(row["source"]).stem.isdecimal()
    ]


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


def test_three_examples_give_every_book(run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    rows = books(run)
    wanted = [{name: bookshop.book_page(n).fields[name] for name in TAUGHT} for n in range(1, 37)]
    assert [row["fields"] for row in rows] == wanted
    assert {row["status"] for row in rows} == {"ok"}


def test_listings_do_not_take_the_fields_of_books(run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    (row,) = run("apply", "bookshop", "corpora/bookshop/index.html").rows
    assert "isbn" not in row["fields"]
    assert len(row["records"]) == 12


@pytest.mark.parametrize("options", [(), ("--examples", EXAMPLES)], ids=["found", "taught"])
def test_no_value_lands_in_another_field_when_rows_are_removed_or_swapped(run, options):
    run("induce", "bookshop", *options)
    variants = [tuple(row for row in bookshop.ROWS if row != gone) for gone in bookshop.ROWS]
    for number, shown in enumerate([*variants, bookshop.ROWS[::-1]]):
        samples = [bookshop.book_page(n, rows=shown) for n in range(37, 45)]
        for sample, row in zip(
            samples, books(run, write(f"unseen-{number}", samples), status=(0, 3)), strict=True
        ):
            assert [row["fields"][name] for name in TAUGHT[1:]] == [
                sample.fields[name] for name in TAUGHT[1:]
            ]
            assert "isbn" in shown or row["status"] == "partial"


def test_an_example_page_that_is_not_there_writes_no_version(run):
    edit(EXAMPLES, "0003.html", "0099.html")
    stderr = run("induce", "bookshop", "--examples", EXAMPLES, status=1).stderr
    assert "example page 0099.html: not among" in stderr
    assert not list(Path("wrappers").glob("*/v*.yaml"))


def test_a_field_that_cannot_be_learned_is_null_and_costs_no_other(run):
    edit(EXAMPLES, "Wicket Lane", "Wicket Line")
    stderr = run("induce", "bookshop", "--examples", EXAMPLES, status=3).stderr
    assert 'field publisher: "Wicket Line" is not on the page. The nearest text is "Wicket Lane"' in stderr
    row = books(run)[0]
    assert row["fields"] == {name: bookshop.book_page(1).fields[name] for name in TAUGHT} | {
        "publisher": None
    }
    assert (row["status"], row["problems"]) == ("partial", ["publisher: has no rule; teach it again"])


def test_a_slip_in_new_examples_leaves_the_field_as_it_was(run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    edit(EXAMPLES, "Wicket Lane", "Wicket Line")
    run("induce", "bookshop", "--examples", EXAMPLES, status=3)
    assert books(run)[0]["fields"]["publisher"] == "Wicket Lane"


def test_teaching_outlives_its_example_pages(run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    before = books(run)[3:]
    for number in (1, 2, 3):
        Path(f"corpora/bookshop/000{number}.html").unlink()
    run("induce", "bookshop")
    assert [row["fields"] for row in books(run)] == [row["fields"] for row in before]


def test_a_name_given_by_hand_survives_and_its_column_is_not_found_again(run):
    run("induce", "bookshop")
    edit("wrappers/bookshop/v0001.yaml", "name: publisher\n", "name: imprint\n")
    run("induce", "bookshop", "--seed", "5")
    fields = books(run)[0]["fields"]
    assert fields["imprint"] == "Wicket Lane"
    assert "publisher" not in fields


def test_a_rule_edited_by_hand_survives_teaching_another_field(run):
    run("induce", "bookshop", "--examples", EXAMPLES)
    edit("wrappers/bookshop/v0001.yaml", '="ISBN:"', '="ISBN:" or .="EAN:"')
    edit(
        EXAMPLES,
        "      price: £15.00\n",
        f"      price: £15.00\n      pages: {bookshop.book_page(1).fields['pages']}\n",
    )
    run("induce", "bookshop", "--examples", EXAMPLES)
    assert books(run)[5]["fields"]["pages"] == bookshop.book_page(6).fields["pages"]
    assert "EAN:" in Path("wrappers/bookshop/v0002.yaml").read_text("utf-8").partition("baseline")[0]


@pytest.mark.parametrize(
    ("entry", "name", "value"),
    [
        ("bay: {xpath: //blink}", "bay", None),
        ("bay: {xpath: //blink, type: date, required: true}", "bay", None),
        ("bay: {xpath: //blink, type: price, many: true}", "bay", None),
        ("bay: {xpath: //blink, many: true, fields: {row: {xpath: b}}}", "bay", None),
        (
            "bay: {xpath: //h1, fields: {name: {xpath: .}, row: {xpath: blink}}}",
            "bay.row",
            {"name": "The Glass Cartographer", "row": None},
        ),
    ],
)
@pytest.mark.parametrize("is_alone", [True, False])
def test_a_written_rule_that_matches_nothing_is_a_null_column_and_is_named(run, entry, name, value, is_alone):
    examples = "" if is_alone else EXAMPLES.read_text("utf-8")
    EXAMPLES.write_text(f"schema:\n  {entry}\n{examples}", "utf-8")
    for options in (("--examples", EXAMPLES), ()):
        assert f"Field {name}: its rule" in run("induce", "bookshop", *options, status=3).stderr
        assert books(run)[0]["fields"]["bay"] == value
    assert len(list(Path("wrappers").glob("*/v*.yaml"))) == 1


def test_a_written_group_that_few_pages_have_is_a_column(run):
    rare = """bay: {xpath: '//h1[.="Last Almanac"]', fields: {name: {xpath: .}}}"""
    EXAMPLES.write_text(f"schema:\n  {rare}\n{EXAMPLES.read_text('utf-8')}", "utf-8")
    run("induce", "bookshop", "--examples", EXAMPLES)
    assert [row["fields"]["bay"] for row in books(run)[1:3]] == [None, {"name": "Last Almanac"}]
