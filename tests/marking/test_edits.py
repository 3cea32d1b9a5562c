import pytest

from induction.wrapper.teaching import Example
from tests.marking.client import Client, cell
from tests.sites import bookshop

BOOKS = {sample.name: sample.fields for sample in bookshop.pages() if sample.kind == "book"}


def right(field):
    values = {name: fields[field] or [] for name, fields in BOOKS.items()}
    return {name: value if isinstance(value, list) else [value] for name, value in values.items()}


def test_it_opens_with_the_found_fields_to_keep_rename_or_drop(untaught, run):
    client = Client("bookshop")
    assert all(client.entry(name)["found"] for name in ("isbn", "price", "publisher"))
    client.edit("keep", "isbn")
    client.edit("rename", "price", name="list price")
    client.edit("drop", "publisher")
    names = {path[0] for path in client.view["columns"]}
    assert {"isbn", "list_price", "format"} <= names and names.isdisjoint({"price", "publisher"})

    client.edit("discover", on=False)
    client.save()
    first = run("apply", "bookshop", "corpora/bookshop/0001.html").rows[0]
    assert first["fields"] == {"isbn": BOOKS["0001.html"]["isbn"], "list_price": BOOKS["0001.html"]["price"]}


def test_a_corrected_found_field_does_not_come_back_under_another_name(untaught):
    client = Client("bookshop")
    before = client.view["columns"]
    client.click("price", "//li[@class='product'][1]/span[@class='price']")
    assert sorted(client.view["columns"]) == sorted(before)


def test_two_clicked_items_teach_the_whole_list(shop):
    shop.open("0002.html")
    shop.teach("author", f"{cell('Author')}/a[1]", f"{cell('Author')}/a[2]", many=True)
    assert shop.texts("author") == right("author")


def test_a_second_mark_replaces_a_single_value(shop):
    shop.teach("price", cell("ISBN"), cell("Price"))
    assert shop.texts("price") == right("price")


def test_a_group_holds_its_members_and_a_member_can_be_absent(shop):
    shop.teach("offer", members=["isbn", "price"])
    assert shop.entry("offer")["waiting"]
    shop.click("offer.isbn", cell("ISBN"))
    assert shop.texts("offer.isbn") == right("isbn")
    shop.click("offer.price", cell("Price"))
    shop.open("0003.html")
    shop.click("offer.isbn", cell("ISBN"))
    shop.edit("absent", "offer.price")
    assert shop.teaching.examples[1].fields == {"offer": {"isbn": BOOKS["0003.html"]["isbn"], "price": None}}
    assert shop.texts("offer.price") == right("price")


@pytest.mark.parametrize("verdict", ["absent", "wrong"])
def test_faulting_a_written_rule_has_the_field_learned_instead(shop, verdict):
    shop.teach("publisher")
    shop.edit("write", "publisher", rules=[{"xpath": "//table[@class='details']/tr[2]/td[2]"}])
    shop.open("0003.html")
    [neighbour] = shop.texts("publisher")["0003.html"]
    shop.edit(verdict, "publisher", **({"text": neighbour} if verdict == "wrong" else {}))
    assert shop.texts("publisher") == right("publisher")


def test_a_mark_that_agrees_with_written_rules_keeps_them(shop):
    shop.teach("title")
    shop.edit("write", "title", rules=[{"xpath": "//h1[1]"}])
    shop.click("title", "//h1")
    assert shop.entry("title")["rules"] == [{"xpath": "//h1[1]"}]


@pytest.mark.parametrize(
    ("xpath", "status"),
    [
        # Refused as the request is read.
        ("//h1[", 400),
        ("//h1[nothing()]", 400),
        ("//h1[$x]", 400),
        ("//h1[contains(.)]", 400),
        # Refused when tried on the pages.
        ("//h1[1 | 2]", 422),
        ("//h1/namespace::*", 422),
    ],
)
def test_a_rule_that_cannot_run_is_refused(shop, xpath, status):
    shop.teach("title")
    assert xpath in shop.post(shop.here("trial"), {"path": ["title"], "rule": {"xpath": xpath}})["error"]
    assert xpath in shop.edit("write", "title", status, rules=[{"xpath": xpath}])


def test_a_type_converts_the_column(shop):
    shop.teach("published", cell("Published"))
    shop.edit("configure", "published", many=False, type="date")
    assert shop.texts("published")["0001.html"] == ["2015-07-09"]


def test_marks_follow_a_renamed_field_and_go_with_a_dropped_one(shop):
    shop.teach("price", cell("Price"))
    shop.edit("wrong", "price", text="£25.00")
    pin = shop.teaching.examples[0].at["price"]
    shop.edit("rename", "price", name="cost")
    expected = Example("0001.html", {"cost": "£15.00"}, {"cost": pin}, {"cost": ("£25.00",)})
    assert shop.teaching.examples == (expected,)
    shop.edit("drop", "cost")
    assert shop.view["columns"] == []
    assert (shop.teaching.schema, shop.teaching.examples) == ({}, ())


def test_a_refused_edit_says_why_and_changes_nothing(shop):
    shop.teach("title", "//h1")
    before = shop.teaching
    assert "nearest text is “The Glass Cartographer”" in shop.edit(
        "map", "title", 422, text="Glass Cartografer"
    )
    assert "holds no text" in shop.edit("map", "title", 422, text=" ")
    assert "already a field" in shop.edit("add", "title", 422)
    assert "cannot name a field" in shop.edit("rename", "title", 422, name="a.b")
    assert "not a group" in shop.edit("add", "title.part", 422)
    assert shop.teaching == before


def test_one_failing_field_leaves_the_others_working(shop):
    shop.teach("title", "//h1")
    shop.teach("offer", "//div[@class='offer']/b")
    shop.open("0002.html")
    shop.edit("wrong", "offer", text="£25.00")
    assert "0002.html" in shop.entry("offer")["error"]
    assert shop.texts("title") == right("title")


def test_a_found_lists_member_is_corrected_and_the_rest_stays(untaught):
    client = Client("forum")
    dates, texts = client.texts("records.date"), client.texts("records.text")
    client.click("records.author", "//div[@id='p101']//div[@class='posthead']/a")
    assert client.texts("records.author")["0001.html"] == ["#1", "#2", "#3", "#4"]
    assert (client.texts("records.date"), client.texts("records.text")) == (dates, texts)
    client.edit("drop", "records")
    assert not any(path[0] == "records" for path in client.view["columns"])


def test_a_repeated_group_with_an_inner_group_is_taught_from_two_items(shop):
    shop.teach("related", many=True, members=["title"])
    shop.teach("related.offer", members=["by", "price"])
    for item in ("//li[@class='product'][1]", "//li[@class='product'][2]"):
        shop.click("related.offer.price", f"{item}/span[@class='price']")
        shop.click("related.title", f"{item}//a")
        shop.click("related.offer.by", f"{item}/span[@class='by']")
    assert len(shop.teaching.examples[0].fields["related"]) == 2
    assert shop.texts("related.offer.price")["0002.html"] == ["£29.50", "£22.50", "£19.50"]
    assert shop.texts("related.title")["0002.html"][2] == "The Salt Clockmaker"


def test_a_click_outside_the_found_list_is_refused_until_the_list_is_started_again(untaught):
    client, link = Client("forum"), "//div[@class='navbar']/a[1]"
    before = client.view
    assert "Start over" in client.click("records.author", link, status=422)
    assert client.view == before
    client.edit("clear", "records")
    client.click("records.author", link)
    assert "Board index" in client.texts("records.author")["0002.html"]


@pytest.fixture
def related(shop):
    shop.teach("related", many=True, members=["title", "by", "price"])
    for item in ("//li[@class='product'][1]", "//li[@class='product'][2]"):
        shop.click("related.title", f"{item}//a")
        shop.click("related.by", f"{item}/span[@class='by']")
    return shop


def test_a_member_that_fails_says_why_and_leaves_the_others(related):
    titles = related.texts("related.title")
    related.edit("configure", "related.by", many=False, type="price")
    assert related.texts("related.title") == titles
    error = related.entry("related.by")["error"]
    assert (related.entry("related")["error"], "{" in error, error.startswith("example")) == (
        "",
        False,
        False,
    )
    assert "related.by: " in related.post("review", status=422)


def test_a_member_is_marked_absent_in_the_item_that_was_marked_last(related):
    related.click("related.price", "//li[@class='product'][1]/span[@class='price']")
    related.edit("absent", "related.price")
    first, second = related.teaching.examples[0].fields["related"]
    assert (bool(first["price"]), second["price"]) == (True, None)


def test_a_found_members_value_is_marked_absent_in_its_item(untaught):
    client = Client("forum")
    texts = client.texts("records.text")
    [_, second, *_] = [own for own in client.view["values"] if own["path"] == ["records", "date"]]
    client.edit("absent", "records.date", node=second["nodes"][0])
    items = client.teaching.examples[0].fields["records"]
    assert [item["author"] for item in items if item["date"] is None] == client.texts("records.author")[
        "0001.html"
    ][1:2]
    assert client.texts("records.text") == texts
