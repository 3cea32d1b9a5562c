"""The marking page in real Chromium."""

import json
from pathlib import Path

from playwright.sync_api import expect

from induction.page.parse import parse_html
from tests.sites import bookshop, forum

BOOKS = {sample.name: sample for sample in bookshop.pages() if sample.kind == "book"}


def value(caption):
    return f"td:text-is('{caption}:') + td"


def rows_by_name(outcome):
    return {Path(row["source"]).name: row for row in outcome.rows}


def test_the_shops_fields_are_taught_by_clicks_alone(visit, run):
    user = visit("bookshop")
    user.open("0002.html")
    user.press("Drop all")
    user.teach("title", "h1")
    user.teach("author", f"{value('Author')} a")
    user.pick(f"{value('Author')} a:nth-child(2)")
    user.press("Another item of author")
    for caption in ("Publisher", "Published", "ISBN", "Price"):
        user.pick(value(caption))
        user.press("Mark")  # under the name that the caption suggests
    user.save()

    names = ["title", "author", "publisher", "published", "isbn", "price"]
    rows = rows_by_name(run("apply", "bookshop"))
    assert {name: rows[name]["fields"] for name in BOOKS} == {
        name: {key: book.fields[key] for key in names} for name, book in BOOKS.items()
    }
    expect(user.tab.locator("#status")).to_have_text("version 1")


def test_the_forums_posts_are_taught_by_clicks_alone(visit, run):
    user = visit("forum")
    user.add("repeated", "records", "author, date, text")
    for selector in (".username", ".stamp", ".message"):
        user.pick(f"#p100 {selector}", position={"x": 5, "y": 5})
    user.select("records.author")
    user.pick("#p101 .username")
    user.save()

    assert "records.1.author" in Path("corpora/forum/examples.yaml").read_text()
    rows = rows_by_name(run("apply", "forum"))
    threads = [sample for sample in forum.pages() if sample.kind == "thread"]
    assert [rows[thread.name]["records"] for thread in threads] == [thread.records for thread in threads]


def test_a_wrong_mark_is_corrected_undone_redone_and_survives_a_reload(visit):
    user = visit("bookshop")
    right = BOOKS["0002.html"].fields["price"]
    user.teach("cost", ".offer b")
    expect(user.cell("0002.html", "cost")).to_have_text("£25.00")

    user.click(user.cell("0002.html", "cost"))
    user.press("Wrong")
    expect(user.tab.locator(".entry .notice.bad")).to_contain_text("0002.html")
    user.press("Save…")
    expect(user.tab.locator("#review")).to_contain_text("Correct or drop these first")
    user.keys("Escape")

    user.open("0001.html")
    user.pick(value("Price"))
    expect(user.cell("0002.html", "cost")).to_have_text(right)
    user.press("Undo")
    expect(user.cell("0002.html", "cost")).not_to_have_text(right)
    user.press("Redo")
    user.tab.reload()
    user.settle()
    expect(user.cell("0002.html", "cost")).to_have_text(right)
    expect(user.tab.locator("#status")).to_have_text("unsaved marks")


def test_a_value_is_mapped_by_selection_by_attribute_and_by_typing(visit):
    user = visit("bookshop")
    first, second = BOOKS["0001.html"].fields, BOOKS["0002.html"].fields
    user.drag_over(value("Published"), first["published"][-4:])
    user.type("year")
    user.teach("link", f"{value('Author')} a")
    user.press("@href")
    user.add("field", "number")
    user.tab.get_by_label("Type the value").fill(first["isbn"])
    user.keys("Enter")

    user.open("0002.html")
    fields = json.loads(user.show("JSON"))["fields"]
    assert (fields["year"], fields["number"]) == (second["published"][-4:], second["isbn"])
    user.show("Table")
    expect(user.cell("0001.html", "link")).to_have_text("https://inkwell.example/index.html?by=Hugo")
    assert second["isbn"] in user.show("XML")
    assert "xsl:template" in user.show("XSLT")


def test_a_rule_is_checked_as_it_is_typed(visit):
    user = visit("bookshop")
    user.add("field", "shelf")
    user.show("Rules")
    rule, verdict = user.tab.get_by_label("shelf xpath"), user.tab.locator("[data-field=shelf] output")
    rule.fill("//div[@class='path']/a[")
    expect(verdict).to_contain_text("not valid XPath")
    rule.fill("//div[@class='path']/a[2]")
    expect(verdict).to_contain_text("A value on 36 of 36 pages")
    expect(user.tab.locator(".box.trial")).to_have_count(1)
    user.keys("Enter")
    user.show("Table")
    expect(user.cell("0002.html", "shelf")).to_have_text("Fiction")


def test_the_panes_light_each_other_up_and_evidence_is_laid_over_the_page(visit):
    user = visit("bookshop")
    user.teach("heading", "h1")
    user.keys("Escape")
    user.page.locator("h1").hover()
    expect(user.tab.locator("[role=treeitem].lit")).to_contain_text("The Glass Cartographer")
    expect(user.tab.locator(".entry.lit")).to_have_attribute("data-field", "heading")

    user.tab.locator("#save").hover()
    expect(user.tab.locator(".box.lit")).to_have_count(0)
    user.tab.locator(".entry[data-field=heading]").hover()
    expect(user.tab.locator(".box.lit")).to_have_text("heading")

    user.tab.get_by_role("treeitem").filter(has_text="div.path").hover()
    expect(user.tab.locator("#node-path code")).to_have_text("/html/body/table/tr/td[2]/div[1]")
    expect(user.tab.locator(".box.hovered")).to_be_visible()

    for overlay in ("noise", "entropy"):
        user.tab.select_option("#overlay", overlay)
        expect(user.tab.locator(f".box.{overlay}").first).to_be_visible()


def test_it_can_be_worked_by_keyboard_alone(visit, run):
    user = visit("bookshop")
    user.keys("/")
    user.type(BOOKS["0001.html"].fields["price"])
    user.keys("Enter")
    user.type("cost")
    user.keys("n")
    expect(user.tab.locator("tr[aria-current] th")).to_have_text("0003.html")
    user.keys("x")
    expect(user.cell("0003.html", "cost")).to_have_text("absent")
    user.keys("r")
    user.type("amount")
    user.keys("Control+s", "Enter")

    assert user.clicks == 0
    rows = rows_by_name(run("apply", "bookshop"))
    assert [rows[name]["fields"]["amount"] for name in BOOKS] == [b.fields["price"] for b in BOOKS.values()]


def test_a_click_picks_the_node_that_lxml_sees(visit):
    """A browser would add a tbody, move the div out of the table and split the b in two."""
    Path("corpora/odd").mkdir()
    for n in range(4):
        Path(f"corpora/odd/{n}.html").write_text(
            f"<h1>Tool {n}</h1><table><div><p class=stray>Stray {n}</p></div>"
            f"<tr><td>Size</td><td id=size>{n} mm</td></tr></table><b>Bold<p id=half>half {n}</b> plain</p>"
            f"<p>The text about tool {n} goes on for a while.</p>"
        )
    user = visit("odd")
    root = parse_html(Path("corpora/odd/0.html").read_text()).root
    for selector, xpath in (
        (".stray", "//*[@class]"),
        ("#size", "//*[@id='size']"),
        ("#half", "//*[@id='half']"),
    ):
        user.pick(selector)
        user.tab.locator("#save").hover()
        expect(user.tab.locator("#node-path code")).to_have_text(
            root.getroottree().getpath(root.xpath(xpath)[0])
        )
        user.keys("Escape")
