"""In real Chromium: what a person has marked or kept reaches the rows of `apply`, and trouble is shown."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from induction.learn.schema.files import read_schema
from tests.learn.catalogue import name, word
from tests.maintain.stall import goods, stall_page
from tests.marking.test_browser import BOOKS, rows_by_name, value

EXAMPLES = Path("corpora/bookshop/examples.yaml")


def write_site(site, pages):
    Path("corpora", site).mkdir(exist_ok=True)
    for number, html in enumerate(pages):
        Path("corpora", site, f"{number}.html").write_text(html, "utf-8")


def frame(number, main):
    return f"""<html><head><meta charset="utf-8"><title>Shelf {word(number)}</title></head><body>
<nav><a href="/">Home</a> <a href="/help">Help</a></nav><h1>Shelf {word(number)}</h1>{main}</body></html>"""


def two_row_list(page):
    """Each record takes two rows of a table, and some have a dash for a maker."""
    rows = "".join(
        f'<tr class="head"><td class="name"><a href="/{n}">{goods(n)["name"]}</a></td>'
        f'<td class="price">{goods(n)["price"]}</td></tr>'
        f'<tr><td colspan="2"><i class="maker">{name(n) if n % 4 else "-"}</i> '
        f'<u class="size">{goods(n)["height"]}</u></td></tr>'
        for n in range(page * 8, page * 8 + 8)
    )
    return frame(page, f'<table class="stock">{rows}</table>')


def values_of(outcome):
    return [(row["fields"], row["records"]) for row in outcome.rows]


@pytest.fixture
def stock(run):
    """The records that are found with no labels."""
    write_site("stock", map(two_row_list, range(5)))
    run("induce", "stock")
    return [record for row in run("apply", "stock").rows for record in row["records"]]


@pytest.mark.parametrize(
    ("member", "selector", "source"),
    [
        ("price", ".size", "size"),
        ("maker", "tr:nth-child(4) .maker", "maker"),
        ("extra", ".size", "size"),
    ],
    ids=["corrected", "the same", "added"],
)
def test_a_click_in_a_kept_list_changes_one_member(stock, visit, run, member, selector, source):
    user = visit("stock")
    user.tool("Keep", "records")
    if member == "extra":
        user.pick(selector)
        user.tab.locator("#pick input[name=name]").fill("records.extra")
        user.press("Mark")
    else:
        user.select(f"records.{member}")
        user.pick(selector)
    user.save()
    records = [record for row in run("apply", "stock").rows for record in row["records"]]
    assert records == [record | {member: record[source]} for record in stock]


@pytest.mark.parametrize("site", ["stock", "forum", "bookshop"])
def test_keeping_changes_no_value(stock, visit, run, site):
    run("induce", site)
    before, user = values_of(run("apply", site)), visit(site)
    while (found := user.tab.locator("[data-key^='Keep ']")).count():
        user.tool("Keep", found.first.get_attribute("data-key").removeprefix("Keep "))
    user.save()
    assert values_of(run("apply", site)) == before


def test_part_of_the_headline_is_the_tables_title(visit, run):
    write_site("stall", (stall_page(n).body.decode().replace("</h1>", " | new</h1>") for n in range(8)))
    user = visit("stall")
    user.drag_over("h1", goods(0)["name"])
    expect(user.tab.locator("#pick input[name=name]")).to_have_value("title")
    user.press("Mark")
    user.save()
    run("apply", "stall", "-o", "rows.csv")
    lines = csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines())
    assert [line["title"] for line in lines] == [goods(n)["name"] for n in range(8)]


def test_a_chip_keeps_what_another_tab_has_marked_since(visit):
    user = visit("bookshop")
    user.press("Drop all")
    user.teach("writer", f"{value('Author')} a")
    user.second_tab().teach("code", value("ISBN"))
    user.press("@href")
    assert user.columns() == ["writer", "code"]
    expect(user.cell("0001.html", "writer")).to_contain_text("https://")
    user.press("whole text")
    assert user.columns() == ["writer", "code"]
    expect(user.cell("0001.html", "writer")).to_have_text(BOOKS["0001.html"].fields["author"][0])


@pytest.mark.parametrize("touches", [False, True])
def test_marks_outlast_a_start_without_their_page(visit, touches):
    visit("bookshop").teach("code", value("ISBN"))
    shutil.copytree("corpora/bookshop", "some", ignore=shutil.ignore_patterns("0001.html"))
    user = visit("bookshop", "some")
    expect(user.tab.locator("#toasts")).to_contain_text("0001.html is not among the pages")
    if touches:
        user.keys("Escape")
        user.tab.locator("#toasts").evaluate("toasts => toasts.replaceChildren()")
        user.tool("Drop", "format")
    user = visit("bookshop")
    expect(user.cell("0001.html", "code")).to_have_class("marked")


def test_unsaved_marks_hide_neither_hand_edits_nor_another_file(visit, run):
    EXAMPLES.write_text("examples:\n- page: 0002.html\n  fields: {cost: £22.50}\n", "utf-8")
    visit("bookshop").teach("code", value("ISBN"))
    Path("new.yaml").write_text("examples:\n- page: 0002.html\n  fields: {house: Northlight Books}\n")
    assert visit("bookshop", examples=Path("new.yaml")).columns() == ["house"]
    EXAMPLES.write_text(EXAMPLES.read_text("utf-8").replace("}", ", day: 22 August 2009}"), "utf-8")
    user = visit("bookshop")
    user.tab.locator("#toasts").evaluate("toasts => toasts.replaceChildren()")
    user.save()
    assert rows_by_name(run("apply", "bookshop"))["0002.html"]["fields"] == {
        "cost": "£22.50",
        "code": BOOKS["0002.html"].fields["isbn"],
        "day": "22 August 2009",
    }


def test_drop_all_reaches_every_template(visit, run):
    user = visit("bookshop")
    user.press("Drop all")
    user.teach("code", value("ISBN"))
    user.save()
    rows = run("apply", "bookshop").rows
    assert {key for row in rows for key in row["fields"]} == {"code"}
    assert not any(row["records"] for row in rows)


def test_a_save_does_not_end_the_reminder_of_a_lost_field(visit, run):
    write_site("stall", (stall_page(n).body.decode() for n in range(24)))
    examples = [{"page": f"{n}.html", "fields": goods(n)} for n in range(2)]
    Path("corpora/stall/examples.yaml").write_text(json.dumps(examples))
    run("induce", "stall", "--examples", "corpora/stall/examples.yaml")
    postage = (f"Postage: <b>{goods(n + 500)['price']}</b>" for n in range(24))
    write_site("stall", (stall_page(n, offer=own).body.decode() for n, own in enumerate(postage)))
    assert "--field price" in run("nightly", "stall", status=3).stderr
    user = visit("stall")
    user.tab.locator("#toasts").evaluate("toasts => toasts.replaceChildren()")
    user.tool("Drop", "height")
    user.save()
    assert "--field price" in run("nightly", "stall", status=3).stderr
    assert {row["fields"]["price"] for row in run("apply", "stall", status=(0, 3)).rows} == {None}


def tile(number):
    own = goods(number)
    return f'<div class="tile"><a href="/{number}">{own["name"]}</a> <b>{own["price"]}</b></div>'


def test_one_item_teaches_the_whole_list_that_induction_found(visit, run):
    def shelves(page):
        boxes = ("".join(map(tile, range(n, n + 4))) for n in range(page * 12, page * 12 + 12, 4))
        return frame(page, "".join(f'<div id="{"abc"[n] * 4}">{box}</div>' for n, box in enumerate(boxes)))

    write_site("tiles", map(shelves, range(5)))
    user = visit("tiles")
    user.add("repeated", "records", "name")
    user.pick(".tile a")
    user.save()
    names = [record["name"] for row in run("apply", "tiles").rows for record in row["records"]]
    assert names == [goods(number)["name"] for number in range(60)]


def test_items_that_look_alike_and_are_missed_are_shown(visit):
    def with_teasers(number):
        first, second = ("".join(map(tile, range(n, n + 3))) for n in (number * 6, number * 6 + 3))
        boxes = f'<div id="also">{first}</div>' * (number != 5) + f'<div id="seen">{second}</div><footer>'
        return stall_page(number + 100).body.decode().replace("<footer>", boxes)

    write_site("stall", map(with_teasers, range(6)))
    user = visit("stall")
    # Only the boxes in view are drawn.
    user.tab.set_viewport_size({"width": 1366, "height": 1400})
    user.add("repeated", "teasers", "name")
    user.pick("#also .tile a")
    user.open("5.html")
    user.select("teasers")
    user.press("Absent here")
    user.open("0.html")
    expect(user.tab.locator("#summary")).to_contain_text("with missed items")
    expect(user.tab.locator(".box.missed")).to_have_count(3)


def test_a_schemas_column_is_confirmed_with_one_click(visit, run):
    user = visit("bookshop", schema=read_schema("product"))
    book = BOOKS["0001.html"]
    user.press(f"Confirm {book.fields['isbn']} as gtin")
    prices = user.tab.locator('.entry[data-field="price"] .options button')
    assert prices.all_inner_texts() == [book.fields["price"][1:]]  # None is a teaser's.
    user.save()
    fields = rows_by_name(run("apply", "bookshop"))["0001.html"]["fields"]
    assert (fields["name"], fields["currency"], fields["gtin"]) == (book.title, "GBP", book.fields["isbn"])
    assert user.clicks == 3


def test_a_schemas_column_is_swapped_with_one_click(visit, run):
    def with_two_makers(number):
        rows = {"Brand": goods(number)["maker"], "Manufacturer": goods(number + 50)["maker"]}
        return stall_page(number, rows=rows).body.decode()

    write_site("stall", map(with_two_makers, range(8)))
    user = visit("stall", schema=read_schema("product"))
    options = user.tab.locator('.entry[data-field="brand"] .options button')
    expect(options).to_have_count(2)
    swapped = options.last.inner_text()
    user.click(options.last)
    user.save()
    assert rows_by_name(run("apply", "stall"))["0.html"]["fields"]["brand"] == swapped
    assert user.clicks == 3


def test_a_value_in_embedded_json_is_picked_in_the_tree(visit, run):
    def with_state(number):
        state = {"item": {"stock": {"left": 7 + number % 2 * number, "shelf": 7}}}
        script = f'<script id="state" type="application/json">{json.dumps(state)}</script></head>'
        return stall_page(number).body.decode().replace("</head>", script)

    write_site("stall", map(with_state, range(6)))
    user = visit("stall")
    user.tab.locator("#search").fill("stock.left")
    user.click(user.tab.get_by_role("treeitem"))
    user.press("Mark")
    user.save()
    assert [row["fields"]["left"] for row in run("apply", "stall").rows] == ["7", "8", "7", "10", "7", "12"]
